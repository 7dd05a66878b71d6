"""A release made from a parent release, with no raw files.

For example:

    with deriving(parent, output) as child:
        child.replace("en-fr", "train", retag(child.parent.batches("en-fr", "train")))
        release = commit_with_pages(child.writer, child.finish("tag", threshold=0.9))
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import msgspec

from cotext.errors import CotextError
from cotext.release.counts import kept_by_counts, kept_in_rows, recounted
from cotext.release.manifest import Config, Manifest, Shard, SourceCounts, Tally
from cotext.release.reader import Release, open_release
from cotext.release.schemas import schema_of
from cotext.release.shards import Batches
from cotext.release.writer import ReleaseWriter, Staging, writing_release


class Derivation(Staging):
    """Starts as the parent. Each split that is written replaces the parent's, or is added."""

    def __init__(self, parent: Release, writer: ReleaseWriter, in_place: bool) -> None:
        super().__init__(writer.folder)
        self.parent, self.writer, self._in_place = parent, writer, in_place
        self._replaced: set[tuple[str, str]] = set()
        self._tallies: dict[tuple[str, str], Tally] = {}

    def add(
        self, config: str, split: str, kind: str, langs: Sequence[str], shards: list[Shard]
    ) -> None:
        self._replaced.add((config, split))
        super().add(config, split, kind, langs, shards)

    def replace(self, config: str, split: str, batches: Batches) -> None:
        """Gives a split of the parent new rows, with the same columns. No rows remove it."""
        self.write_like(config, config, split, batches)

    def write_like(self, model: str, config: str, split: str, batches: Batches) -> None:
        """Writes a split of `config`, which has the kind and columns of the parent's `model`."""
        described = self.parent.config(model)
        schema = schema_of(described.kind, described.langs, described.predicted)
        self.write(config, split, described.kind, described.langs, schema, batches)

    def remove(self, config: str) -> None:
        """Leaves out the parent's splits of `config`, if it has any."""
        if described := self.parent.manifest.configs.get(config):
            self._replaced.update((config, split) for split in described.splits)

    def account(self, source: str, unit: str, tally: Tally) -> None:
        """Adds a tally in a unit of the step's own, such as `back-translations`."""
        self._tallies[source, unit] = tally

    def finish(self, step: str, dropped_as: str | None = None, **settings: object) -> Manifest:
        """Brings in all that was not replaced, and returns the manifest to commit.

        Rows that the parent counted and the child lacks are dropped as `dropped_as`, or else as
        `step`. The `settings` go in the manifest, so they must name no local path.
        """
        parent = self.parent.manifest
        record = {
            "step": step,
            "parent": self.parent.digest,
            "cotext_version": version("cotext"),
            "configs": sorted({config for config, _ in self._replaced}),
            "settings": settings,
        }
        manifest = msgspec.structs.replace(
            parent,
            configs=self._merged_configs(),
            derivations=[*parent.derivations, record],
            pages={},
        )
        if not manifest.configs:
            raise CotextError(f"{self.parent.folder}: the {step} leaves no rows")
        sources = self._accounts(Release(self.folder, manifest), dropped_as or step)
        return msgspec.structs.replace(manifest, sources=sources)

    def _merged_configs(self) -> dict[str, Config]:
        """In the parent's order, so that its default config stays the default."""
        merged: dict[str, Config] = {}
        inherited = self.parent.manifest.configs
        for name, config in (inherited | self.configs).items():
            old = inherited[name].splits if name in inherited else {}
            new = self.configs[name].splits if name in self.configs else {}
            splits = {
                split: new.get(split) or [self._bring(shard) for shard in shards]
                for split, shards in (old | new).items()
                if split in new or (name, split) not in self._replaced
            }
            if splits:
                merged[name] = msgspec.structs.replace(config, splits=splits)
        return merged

    def _bring(self, shard: Shard) -> Shard:
        old, new = self.parent.folder / shard.path, self.folder / shard.path
        new.parent.mkdir(parents=True, exist_ok=True)
        if self._in_place and not old.is_symlink():
            with suppress(OSError):  # not every file system has links
                new.hardlink_to(old)
        if not new.exists():
            shutil.copyfile(old, new)
        return shard

    def _accounts(self, child: Release, reason: str) -> dict[str, SourceCounts]:
        before, after = kept_by_counts(self.parent.manifest), kept_in_rows(child)
        sources = child.manifest.sources
        counts = {source: dict(account.counts) for source, account in sources.items()}
        if unknown := {source for source, _ in [*after, *self._tallies]} - sources.keys():
            raise CotextError(f"{self.parent.folder}: has no source {min(unknown)!r}")
        for source, unit in sorted(before.keys() | after.keys()):
            tally = counts[source].get(unit, Tally.of({}))
            counts[source][unit] = recounted(tally, after[source, unit], reason)
        for (source, unit), tally in self._tallies.items():
            counts[source][unit] = tally
        return {
            source: msgspec.structs.replace(account, counts=counts[source])
            for source, account in sources.items()
        }


@contextmanager
def deriving(parent: str | Path, output: str | Path) -> Iterator[Derivation]:
    """`output` may be `parent`, which stays whole and readable until the child is committed."""
    with writing_release(output) as writer:
        opened = open_release(parent)  # under the lock, in case it is the output
        # Damage must not pass into the child under a fresh hash.
        if file := next(opened.damaged(opened.manifest.shards), None):
            raise CotextError(f"{file}: missing, or changed since it was written")
        yield Derivation(opened, writer, opened.folder.samefile(output))
