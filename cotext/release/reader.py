"""Opening a release, in a folder or on the Hub."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from cotext.cache import sha256_of
from cotext.errors import CotextError
from cotext.release.manifest import CARD, MANIFEST, Config, Manifest, Shard, read_manifest
from cotext.release.shards import RowDigest, read_shards

_HUB_NAME = re.compile(r"hf:(?://?datasets/)?([\w.-]+/[\w.-]+)(?:@(.+))?")


@dataclass(frozen=True, slots=True)
class Release:
    folder: Path
    manifest: Manifest

    @property
    def digest(self) -> str:
        """Names the rows, whatever library wrote them and whatever the card says."""
        lines = (
            f"{name} {split} {each}\n"
            for (name, split), hashes in self.manifest.row_hashes.items()
            for each in hashes
        )
        return hashlib.sha256("".join(lines).encode()).hexdigest()

    def held_out_digests(self) -> dict[tuple[str, str], str]:
        """By config and split, a hash of the text of each dev and test set."""
        digests = {}
        for name, split in self.manifest.row_counts:
            if split != "train" and self.config(name).kind not in (
                "abstracts-documents",
                "metadata",
            ):
                digest = RowDigest()
                for batch in self.batches(name, split, ["translation"]):
                    digest.update(batch)
                digests[name, split] = digest.hexdigest()
        return digests

    @property
    def default_config(self) -> str:
        return next(iter(self.manifest.configs))

    def config_name(self, name: str | None) -> str:
        """The stored name of a config whose languages come in either order, or else the first."""
        configs = self.manifest.configs
        if not name or name in configs:
            return name or self.default_config
        for stored, config in configs.items():
            if name == stored.replace("-".join(config.langs), "-".join(config.langs[::-1]), 1):
                return stored
        raise CotextError(f"{self.folder}: has no config {name!r}, only {', '.join(configs)}")

    def config(self, name: str) -> Config:
        return self.manifest.configs[self.config_name(name)]

    def files(self, config: str, split: str | None = None) -> list[Path]:
        """The shards of a split, or of all splits."""
        splits = self.config(config).splits
        if split is not None and split not in splits:
            known = ", ".join(splits)
            raise CotextError(f"{self.folder}: {config} has no split {split!r}, only {known}")
        chosen = [split] if split else splits
        return [self.folder / shard.path for name in chosen for shard in splits[name]]

    def damaged(self, shards: Iterable[Shard]) -> Iterator[Path]:
        """The files of `shards` that are missing, or are not as they were written."""
        for shard in shards:
            file = self.folder / shard.path
            if not file.is_file() or sha256_of(file) != shard.sha256:
                yield file

    def batches(
        self, config: str, split: str | None = None, columns: Sequence[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        return read_shards(self.files(config, split), columns)

    def table(
        self, config: str, split: str | None = None, columns: Sequence[str] | None = None
    ) -> pa.Table:
        return pa.Table.from_batches(self.batches(config, split, columns))


Location = str | Path | Release


def open_release(location: Location) -> Release:
    """A folder, or `hf:ORG/NAME[@REVISION]` on the Hub."""
    if isinstance(location, Release):
        return location
    folder = local_path(location)
    for name in (MANIFEST, CARD):
        if not (folder / name).is_file():
            raise CotextError(f"{location}: not a cotext release: it has no {name}")
    return Release(folder, read_manifest(folder / MANIFEST))


def local_path(location: str | Path, **download_options: Any) -> Path:
    """`location` itself, or the folder into which it was downloaded from the Hub."""
    if not (match := _HUB_NAME.fullmatch(str(location))):
        if str(location).startswith("hf:") and not Path(location).exists():
            raise CotextError(f"{location}: a release on the Hub is written hf:ORG/NAME[@REVISION]")
        return Path(location)
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(match[1], repo_type="dataset", revision=match[2], **download_options)
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CotextError(f"{location}: could not be fetched from the Hub: {cause}") from None
