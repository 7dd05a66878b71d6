"""Opening a release, with nothing but Arrow."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from cotext.cache import sha256_of
from cotext.errors import CotextError
from cotext.release.manifest import CARD, MANIFEST, Config, Manifest, Shard, read_manifest
from cotext.release.shards import RowDigest, read_shards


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
            if split != "train" and self.config(name).kind != "abstracts-documents":
                digest = RowDigest()
                for batch in self.batches(name, split, ["translation"]):
                    digest.update(batch)
                digests[name, split] = digest.hexdigest()
        return digests

    @property
    def default_config(self) -> str:
        return next(iter(self.manifest.configs))

    def config(self, name: str) -> Config:
        if name not in self.manifest.configs:
            known = ", ".join(self.manifest.configs)
            raise CotextError(f"{self.folder}: has no config {name!r}, only {known}")
        return self.manifest.configs[name]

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


def open_release(folder: str | Path) -> Release:
    folder = Path(folder)
    for name in (MANIFEST, CARD):
        if not (folder / name).is_file():
            raise CotextError(f"{folder}: not a cotext release: it has no {name}")
    return Release(folder, read_manifest(folder / MANIFEST))
