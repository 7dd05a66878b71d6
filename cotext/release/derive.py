"""A release made from a parent release, with no raw files.

For example:

    with deriving(parent, output) as child:
        child.replace("en-fr", "train", retag(child.parent.batches("en-fr", "train")))
        release = commit_with_pages(child.writer, child.finish("tag", threshold=0.9))
"""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from cotext.errors import CotextError
from cotext.release.counts import counted_configs, kept_by_counts, kept_in_rows, recounted
from cotext.release.dropped import DROPPED, as_dropped, dropped_files, next_file
from cotext.release.manifest import Config, Manifest, Shard, SourceCounts, Tally
from cotext.release.reader import Release, open_release
from cotext.release.removal import (
    ORIGIN_COLUMNS,
    IdSet,
    following_metadata,
    without_context,
    without_pairs,
)
from cotext.release.schemas import METADATA
from cotext.release.shards import Batches, read_shards
from cotext.release.writer import ReleaseWriter, Staging, writing_release

_SplitKey = tuple[str, str]  # a config and one of its splits


class Derivation(Staging):
    """Starts as the parent. Each split that is written replaces the parent's, or is added.

    A row that a step removes from a config as built also leaves every config that repeats it,
    and every context. Metadata stays for the articles and films that still have a row.
    """

    def __init__(self, parent: Release, writer: ReleaseWriter, in_place: bool) -> None:
        super().__init__(writer.folder)
        self.parent, self.writer, self._in_place = parent, writer, in_place
        self._replaced: set[_SplitKey] = set()
        self._masks: dict[_SplitKey, np.ndarray] = {}
        self._tallies: dict[tuple[str, str], Tally] = {}
        if (parent.folder / DROPPED).is_dir():
            self.write_dropped([])
            for file in dropped_files(parent.folder):
                self._copy(file, next_file(self.folder))

    def write(
        self,
        config: str,
        split: str,
        kind: str,
        langs: Sequence[str],
        schema: pa.Schema,
        batches: Batches,
    ) -> None:
        earlier = self.configs[config].splits.get(split) if config in self.configs else None
        super().write(config, split, kind, langs, schema, batches)
        if earlier and self.configs[config].splits[split] is earlier:  # no rows this time
            del self.configs[config].splits[split]
        self._replaced.add((config, split))
        self._masks.pop((config, split), None)

    def replace(self, config: str, split: str, batches: Batches) -> None:
        """Gives a split of the parent new rows, with the same columns. No rows remove it."""
        config = self.parent.config_name(config)
        self.write_like(config, config, split, batches)

    def keep(self, config: str, split: str, mask: np.ndarray) -> None:
        """Keeps the rows of the parent's split for which `mask` is true."""
        config = self.parent.config_name(config)
        if len(mask) != self.parent.config(config).rows(split) or (config, split) in self._replaced:
            raise ValueError(f"the mask does not fit the rows of {config} {split}")
        if not mask.all():
            self._masks[config, split] = mask & self._masks.get((config, split), True)

    def write_like(self, model: str, config: str, split: str, batches: Batches) -> None:
        """Writes a split of `config`, which has the kind and columns of the parent's `model`."""
        described = self.parent.config(model)
        self.write(config, split, described.kind, described.langs, described.schema, batches)

    def remove(self, config: str) -> None:
        """Leaves out the parent's splits of `config`, if it has any."""
        if described := self.parent.manifest.configs.get(config):
            self._replaced.update((config, split) for split in described.splits)

    def add_tally(self, source: str, unit: str, tally: Tally) -> None:
        """Adds a tally in a unit of the step's own, such as `back-translations`."""
        self._tallies[source, unit] = tally

    def finish(self, step: str, dropped_as: str | None = None, **settings: object) -> Manifest:
        """Brings in all that was not replaced, and returns the manifest to commit.

        Rows that the parent counted and the child lacks are dropped as `dropped_as`, or else as
        `step`. The `settings` go in the manifest, so they must name no local path.
        """
        parent, reason = self.parent.manifest, dropped_as or step
        removed = self._list_removed(reason)
        shrunk = removed.keys() | self._masks.keys()
        self._remove_repeats(removed)
        self._follow_with_metadata(shrunk)
        record = {
            "step": step,
            "parent": self.parent.digest,
            "cotext_version": version("cotext"),
            "configs": sorted({config for config, _ in self._replaced}),
            "settings": settings,
            **({"dropped_as": reason} if removed else {}),
        }
        configs = self._merged_configs()
        for name, config in configs.items():
            for split, shards in config.splits.items():
                for shard in () if (name, split) in self._replaced else shards:
                    self._copy(self.parent.folder / shard.path, self.folder / shard.path)
        manifest = msgspec.structs.replace(
            parent, configs=configs, derivations=[*parent.derivations, record], pages={}
        )
        if not manifest.text_configs:
            raise CotextError(f"{self.parent.folder}: the {step} leaves no rows")
        sources = self._recounted_sources(Release(self.folder, manifest), reason)
        return msgspec.structs.replace(manifest, sources=sources)

    def _list_removed(self, reason: str) -> dict[_SplitKey, IdSet]:
        """The rows that the configs as built have lost, which join the list of dropped rows."""
        removed = {}
        for name, unit in counted_configs(self.parent.manifest).items():
            config = self.parent.config(name)
            for split in config.splits:
                if (name, split) in self._replaced:
                    left = IdSet.of(rows["id"] for rows in self._rows(name, split, ["id"]))
                    ids = self.parent.batches(name, split, ["id"])
                    stays = np.concatenate([left.has(rows["id"]) for rows in ids])
                else:
                    stays = self._masks.get((name, split), np.ones(0, bool))
                if stays.all():
                    continue
                ids = _masked(self.parent.batches(name, split, ["id"]), ~stays)
                removed[name, split] = IdSet.of(rows["id"] for rows in ids)
                columns = ["id", "source", "translation" if len(config.langs) > 1 else "text"]
                texts = _masked(self.parent.batches(name, split, columns), ~stays)
                self.write_dropped(as_dropped(rows, config.langs, unit, reason) for rows in texts)
        return removed

    def _remove_repeats(self, removed: dict[_SplitKey, IdSet]) -> None:
        built = counted_configs(self.parent.manifest)
        for name, config in self._merged_configs().items():
            for split in config.splits:
                pairs = originals = IdSet()
                for (other, other_split), ids in removed.items():
                    base = self.parent.config(other)
                    if other_split != split:
                        continue
                    if base.langs == config.langs and config.kind.startswith(base.kind):
                        pairs = ids
                    elif base.kind == f"{config.kind}-monolingual" and name not in built:
                        originals |= ids if base.langs[0] in config.langs else IdSet()
                if name in built and config.kind != "subtitles":
                    pairs = IdSet()  # it has no context to mend
                if pairs or originals or (name, split) in self._masks:
                    rows = self._rows(name, split)
                    rows = (_without(each, config.kind, pairs, originals) for each in rows)
                    self.write(name, split, config.kind, config.langs, config.schema, rows)

    def _follow_with_metadata(self, shrunk: Collection[_SplitKey]) -> None:
        configs = self._merged_configs()

        def origins(split: str) -> Iterator[pa.RecordBatch]:
            for name, config in configs.items():
                if name != METADATA and split in config.splits:
                    yield from self._rows(name, split, ORIGIN_COLUMNS)

        gone = {(name, split) for name, split in self._replaced if split not in self._staged(name)}
        splits = {split for _, split in gone.union(shrunk)}
        for split in configs[METADATA].splits if METADATA in configs else ():
            if split in splits:
                rows = following_metadata(
                    partial(self._rows, METADATA, split), partial(origins, split)
                )
                self.write(METADATA, split, METADATA, (), configs[METADATA].schema, rows)

    def _rows(
        self, config: str, split: str, columns: Sequence[str] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Those of the child, as it stands."""
        if (config, split) in self._replaced:
            shards = self._staged(config).get(split, [])
            return read_shards([self.folder / shard.path for shard in shards], columns)
        rows = self.parent.batches(config, split, columns)
        return _masked(rows, self._masks[config, split]) if (config, split) in self._masks else rows

    def _staged(self, config: str) -> dict[str, list[Shard]]:
        return self.configs[config].splits if config in self.configs else {}

    def _merged_configs(self) -> dict[str, Config]:
        """In the parent's order, so that its default config stays the default."""
        merged: dict[str, Config] = {}
        inherited = self.parent.manifest.configs
        for name, config in (inherited | self.configs).items():
            old, new = inherited[name].splits if name in inherited else {}, self._staged(name)
            splits = {
                split: shards
                for split, shards in (old | new).items()
                if split in new or (name, split) not in self._replaced
            }
            if splits:
                merged[name] = msgspec.structs.replace(config, splits=splits)
        return dict(sorted(merged.items(), key=lambda item: item[0] == METADATA))

    def _copy(self, old: Path, new: Path) -> None:
        new.parent.mkdir(parents=True, exist_ok=True)
        if self._in_place and not old.is_symlink():
            with suppress(OSError):  # not every file system has links
                new.hardlink_to(old)
        if not new.exists():
            shutil.copyfile(old, new)

    def _recounted_sources(self, child: Release, reason: str) -> dict[str, SourceCounts]:
        before, after = kept_by_counts(self.parent.manifest), kept_in_rows(child)
        sources = child.manifest.sources
        counts = {name: dict(source.counts) for name, source in sources.items()}
        if unknown := {source for source, _ in [*after, *self._tallies]} - sources.keys():
            raise CotextError(f"{self.parent.folder}: has no source {min(unknown)!r}")
        for name, unit in sorted(before.keys() | after.keys()):
            tally = counts[name].get(unit, Tally.of({}))
            counts[name][unit] = recounted(tally, after[name, unit], reason)
        for (name, unit), tally in self._tallies.items():
            counts[name][unit] = tally
        return {
            name: msgspec.structs.replace(source, counts=counts[name])
            for name, source in sources.items()
        }


def _masked(batches: Iterator[pa.RecordBatch], mask: np.ndarray) -> Iterator[pa.RecordBatch]:
    start = 0
    for batch in batches:
        yield batch.filter(mask[start : (start := start + len(batch))])


def _without(rows: pa.RecordBatch, kind: str, pairs: IdSet, originals: IdSet) -> pa.RecordBatch:
    """A back-translation has the id of its original, and goes when that does."""
    if kind == "abstracts-documents":
        return without_pairs(rows, pairs)
    if pairs or originals:
        is_synthetic = np.asarray(rows["synthetic"].is_valid())
        rows = rows.filter(
            ~np.where(is_synthetic, originals.has(rows["id"]), pairs.has(rows["id"]))
        )
    return without_context(rows, pairs) if kind == "subtitles" else rows


@contextmanager
def deriving(parent: str | Path, output: str | Path) -> Iterator[Derivation]:
    """`output` may be `parent`, which stays whole and readable until the child is committed."""
    with writing_release(output) as writer:
        opened = open_release(parent)  # under the lock, in case it is the output
        # Damage must not pass into the child under a fresh hash.
        if file := next(opened.damaged(opened.manifest.shards), None):
            raise CotextError(f"{file}: missing, or changed since it was written")
        yield Derivation(opened, writer, opened.folder.samefile(output))
