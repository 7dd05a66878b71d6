"""The only writer of releases. It replaces one whole, and touches no file but its own."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import pyarrow as pa

from cotext.cache import sha256_of
from cotext.errors import CotextError
from cotext.files import fsync, locking
from cotext.release.dropped import DROPPED, append_dropped
from cotext.release.manifest import (
    CARD,
    MANIFEST,
    REPORT,
    Config,
    FileName,
    Manifest,
    Shard,
    read_manifest,
)
from cotext.release.reader import Release
from cotext.release.schemas import METADATA, PREDICTION, has_divisions, metadata_schema
from cotext.release.shards import Batches, read_shards, write_shards

# Hidden, so that `datasets` takes none of them for data.
_STAGING = ".cotext-staging"
_JOURNAL = ".cotext-journal"

_Owned = dict[FileName, set[str]]  # each file that cotext wrote, with the hashes it may have


class Staging:
    """Shards on their way into a release. Configs keep the order in which they first got rows."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.configs: dict[str, Config] = {}

    def write(
        self,
        config: str,
        split: str,
        kind: str,
        langs: Sequence[str],
        schema: pa.Schema,
        batches: Batches,
    ) -> None:
        shards = write_shards(self.folder, shard_prefix(config, split), schema, batches)
        predicted = PREDICTION.keys() <= set(schema.names)
        self.add(config, split, kind, langs, shards, predicted, has_divisions(schema))

    def write_metadata(self, split: str, batches: Batches) -> None:
        """Adds rows to a split of the `metadata` config, which all corpora of a recipe share."""
        earlier = self.configs[METADATA].splits.get(split, []) if METADATA in self.configs else []
        prefix = shard_prefix(METADATA, split)
        shards = write_shards(self.folder, prefix, metadata_schema(), batches, len(earlier))
        self.add(METADATA, split, METADATA, (), earlier + shards)

    def write_dropped(self, batches: Batches) -> None:
        """Adds to the list of dropped rows, which keeps the order of the calls."""
        append_dropped(self.folder, batches)

    def add(
        self,
        config: str,
        split: str,
        kind: str,
        langs: Sequence[str],
        shards: list[Shard],
        predicted: bool = False,
        divisions: bool = False,
    ) -> None:
        """Lists shards that are already in the folder. A split without rows would not load."""
        if shards:
            described = Config(kind, tuple(langs), {}, predicted, divisions)
            self.configs.setdefault(config, described).splits[split] = shards
            if METADATA in self.configs:  # it goes last, since the first config is the default
                self.configs[METADATA] = self.configs.pop(METADATA)

    def batches(self, config: str, split: str) -> Iterator[pa.RecordBatch]:
        return read_shards(self.folder / shard.path for shard in self.configs[config].splits[split])


def shard_prefix(config: str, split: str) -> str:
    return f"data/{config}/{split}"


class ReleaseWriter(Staging):
    def __init__(self, destination: Path) -> None:
        super().__init__(destination / _STAGING)
        self._destination = destination
        self._owned_files([CARD, MANIFEST, REPORT])  # refuse now, not after hours of work
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    def commit(self, manifest: Manifest, pages: Mapping[str, str]) -> Release:
        """Moves the shards in, then the manifest and last the card, and removes the old ones."""
        contents = {name: text.encode() for name, text in pages.items()}
        manifest = manifest.with_pages(contents)
        contents[MANIFEST] = manifest.to_json()
        for name, content in contents.items():
            (self.folder / name).write_bytes(content)
        new = manifest.file_hashes | {MANIFEST: sha256_of(self.folder / MANIFEST)}

        # Whoever finishes an interrupted commit must know both the old files and the new.
        owned = self._owned_files(list(new))
        for name, sha256 in new.items():
            owned.setdefault(name, set()).add(sha256)
        (self.folder / _JOURNAL).write_bytes(msgspec.json.encode(owned))
        moves = [_JOURNAL, *sorted(new, key=lambda name: (name == CARD, name == MANIFEST))]
        for name in moves:
            fsync(self.folder / name)
        # The old list goes first and the new one last, so that none lies beside the wrong rows.
        with suppress(FileNotFoundError):
            (self._destination / DROPPED).rename(self.folder / f"{DROPPED}-before")
        for name in moves:
            (self._destination / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).replace(self._destination / name)
        with suppress(FileNotFoundError):
            (self.folder / DROPPED).rename(self._destination / DROPPED)

        # Shards alone: a published `recipe.toml` is listed too, and is now the user's input.
        for name in (name for name in owned.keys() - new.keys() if name.endswith(".parquet")):
            (self._destination / name).unlink(missing_ok=True)
            with suppress(OSError):  # only empty folders go
                os.removedirs((self._destination / name).parent)
        (self._destination / _JOURNAL).unlink()
        return Release(self._destination, manifest)

    def _owned_files(self, to_write: Sequence[str]) -> _Owned:
        """What cotext wrote here. Refuses if anything else stands where it is about to write."""
        owned = _listed_files(self._destination)
        for name in to_write:
            file = self._destination / name
            if file.exists() and name not in owned:
                raise CotextError(
                    f"{file}: cotext did not write this file, and will not replace it"
                )
            if file.exists() and name in (CARD, REPORT) and sha256_of(file) not in owned[name]:
                raise CotextError(f"{file}: was edited; move it away to have it written anew")
        return owned


@contextmanager
def writing_release(destination: str | Path) -> Iterator[ReleaseWriter]:
    """Until `commit` is called on the writer, what `destination` held stays as it is."""
    destination = Path(destination)
    with locking(destination):
        try:
            yield ReleaseWriter(destination)
        finally:
            shutil.rmtree(destination / _STAGING, ignore_errors=True)


def _listed_files(folder: Path) -> _Owned:
    if (folder / _JOURNAL).exists():
        return msgspec.json.decode((folder / _JOURNAL).read_bytes(), type=_Owned)
    if not (folder / MANIFEST).exists():
        return {}
    manifest = read_manifest(folder / MANIFEST)
    return {name: {sha256} for name, sha256 in manifest.file_hashes.items()} | {MANIFEST: set()}
