"""Checks that the files, the manifest and the card tell one story. Each yields its problems."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from cotext.cache import sha256_of
from cotext.cards.card import config_listing, read_card
from cotext.errors import CotextError
from cotext.release.counts import kept_by_counts, kept_in_rows
from cotext.release.manifest import CARD, MANIFEST, Config, Shard
from cotext.release.reader import Release
from cotext.release.shards import RowDigest, read_shards

_MAX_THREADS = 8
_PRIVATE = {
    "a Hugging Face token": r"\bhf_[A-Za-z0-9]{30,}",
    "an address with a password": r"://[^/\s:@]+:[^/\s@]+@",
    "an address with a key": r"(?i)[?&](api_?key|(access_)?token|password)=[^&\s\"]",
    "a local path": (
        r"(?<![\w/.*\]}-])(file://)?/(home|Users|root|tmp|var|mnt|media|scratch|work|data)/\w"
        r"|\b[A-Z]:(\\\\|/)\w"
    ),
}


def check_hashes(release: Release) -> Iterator[str]:
    manifest = release.manifest
    if CARD not in manifest.pages:
        yield f"{MANIFEST}: has no hash for {CARD}"
    for name, sha256 in manifest.file_hashes.items():
        if not (release.folder / name).is_file():
            yield f"{name}: is missing"
        elif sha256_of(release.folder / name) != sha256:
            yield f"{name}: has changed since it was written"


def check_shards(release: Release) -> Iterator[str]:
    """Columns, counts and the hash of the values, on which comparing two manifests relies."""
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        for config in release.manifest.configs.values():
            shards = [shard for split in config.splits.values() for shard in split]
            faults = threads.map(partial(_fault_of, release, config), shards)
            for shard, fault in zip(shards, faults, strict=True):
                if fault:
                    yield f"{shard.path}: {fault}"
    finally:
        threads.shutdown(cancel_futures=True)  # or Ctrl-C would wait for every shard


def _fault_of(release: Release, config: Config, shard: Shard) -> str | None:
    file, schema = release.folder / shard.path, config.schema
    digest, rows = RowDigest(), 0
    try:
        if not pq.read_schema(file).equals(schema):
            return f"does not have the columns of {config.kind}"
        for batch in read_shards([file]):
            digest.update(batch)
            rows += len(batch)
    except (OSError, pa.ArrowException, CotextError):
        return "cannot be read as Parquet"
    if not rows:
        return "has no rows, which stops its config from loading"
    if rows != shard.rows:
        return f"has {rows:,} rows, and the manifest says {shard.rows:,}"
    if digest.hexdigest() != shard.rows_sha256:
        return "its values are not those that the manifest hashed"
    return None


def check_card(release: Release) -> Iterator[str]:
    listing, stated = read_card((release.folder / CARD).read_text("utf-8", "replace"))
    if listing != config_listing(release.manifest):
        yield f"{CARD}: does not list the configs and shards of the manifest"
    held = release.manifest.row_counts
    for name, split in held | stated:
        rows, claimed = held.get((name, split), 0), stated.get((name, split), 0)
        if rows != claimed:
            yield f"{CARD}: gives {name} {split} {claimed:,} rows, and it has {rows:,}"


def check_counts(release: Release) -> Iterator[str]:
    for source, counted in release.manifest.sources.items():
        for unit, tally in counted.counts.items():
            if tally.read != tally.kept + (dropped := sum(tally.dropped.values())):
                yield (
                    f"{MANIFEST}: {source} read {tally.read:,} {unit}, "
                    f"but kept {tally.kept:,} and dropped {dropped:,}"
                )
    stated, held = kept_by_counts(release.manifest), kept_in_rows(release)
    for source, unit in dict.fromkeys([*stated, *held]):
        if stated[source, unit] != held[source, unit]:
            yield (
                f"{MANIFEST}: {source} kept {stated[source, unit]:,} {unit}, "
                f"and the shards hold {held[source, unit]:,}"
            )


def check_privacy(release: Release) -> Iterator[str]:
    """The card and the report repeat the manifest, so looking there covers all three."""
    lines = (release.folder / MANIFEST).read_text("utf-8").split("\n")
    for what, pattern in _PRIVATE.items():
        search = re.compile(pattern).search
        # Only the place is named, since this message may well end up in a log.
        yield from (f"{MANIFEST}:{n}: holds {what}" for n, x in enumerate(lines, 1) if search(x))
