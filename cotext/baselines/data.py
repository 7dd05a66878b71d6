"""The rows that an experiment names, from releases in folders or on the Hub."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

import pyarrow as pa

from cotext.baselines.experiment import MAIN_RELEASE, DataSource
from cotext.cache import key_of
from cotext.documents import ContrastiveItem
from cotext.errors import CotextError
from cotext.examples import Layout, Level, Protocol, Row, window_of
from cotext.release.protocols import under_protocol
from cotext.release.reader import Location, Release, open_release
from cotext.release.windows import with_slots

_KINDS = {
    "sentence": ("abstracts", "subtitles"),
    "window": ("abstracts", "subtitles"),
    "context": ("subtitles-monolingual",),
}
_USED_COLUMNS = {
    *("id", "translation", "text", "context", "slot", "synthetic", "doc_id", "position", "part"),
    *("domain", "corpus", "section", "predicted_section", "section_origin", "heading"),
}


def open_releases(data: Location | Mapping[str, Location]) -> dict[str, Release]:
    named = data if isinstance(data, Mapping) else {MAIN_RELEASE: data}
    return {name: open_release(location) for name, location in named.items()}


def named_release(releases: Mapping[str, Release], name: str) -> Release:
    if name not in releases:
        raise CotextError(f"the experiment needs a release named {name}: add --data {name}=RELEASE")
    return releases[name]


def fitting_config(release: Release, langs: Collection[str], columns: Collection[str] = ()) -> str:
    """The first config of pairs with those languages and tag columns, or else the first of all."""
    kinds = ("abstracts",) if columns else _KINDS["sentence"]
    configs = release.manifest.configs.items()
    fitting = (name for name, each in configs if each.kind in kinds and {*langs} <= {*each.langs})
    return next(fitting, release.default_config)


def matching_splits(release: Release, config: str, patterns: Sequence[str]) -> list[str]:
    splits = release.config(config).splits
    for pattern in patterns:
        if not any(fnmatchcase(split, pattern) for split in splits):
            known = ", ".join(splits)
            raise CotextError(f"{release.folder}: {config} has no split {pattern!r}, only {known}")
    return [split for split in splits if any(fnmatchcase(split, glob) for glob in patterns)]


@dataclass(frozen=True, slots=True)
class Selection:
    """Some rows of one split. Making one checks that they are there."""

    release: Release
    config: str
    split: str
    protocol: Protocol = "sentences"
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "config", self.release.config_name(self.config))
        self.release.files(self.config, self.split)
        self.require_columns(list(self.where))
        if self.protocol not in ("sentences", "paper"):
            raise CotextError(f"protocol must be sentences or paper, not {self.protocol!r}")
        if self.protocol == "paper" and self.kind != "abstracts":
            raise CotextError(f"{self}: protocol paper is for pairs from abstracts")

    def __str__(self) -> str:
        return f"{self.release.folder}: {self.config} {self.split}"

    @property
    def kind(self) -> str:
        return self.release.config(self.config).kind

    @property
    def langs(self) -> tuple[str, ...]:
        return self.release.config(self.config).langs

    @property
    def size(self) -> int:
        """Rows in the split, before any is left out or added."""
        return self.release.config(self.config).rows(self.split)

    @property
    def columns(self) -> list[str]:
        return list(next(self.release.batches(self.config, self.split)).column_names)

    @property
    def key(self) -> str:
        shards = self.release.config(self.config).splits[self.split]
        return key_of([shard.rows_sha256 for shard in shards], self.protocol, self.where)

    def narrowed(self, where: Mapping[str, Sequence[str]]) -> "Selection":
        """Those of its rows that `where` keeps too."""
        both = {
            column: tuple(value for value in values if value in self.where.get(column, values))
            for column, values in where.items()
        }
        return replace(self, where={**self.where, **both})

    def count(self) -> int:
        """Rows that `where` keeps."""
        if not self.where:
            return self.size
        batches = self.release.batches(self.config, self.split, list(self.where))
        return sum(len(self._selected(batch)) for batch in batches)

    def require_columns(self, names: Sequence[str]) -> None:
        if names and (absent := set(names) - set(self.columns)):
            raise CotextError(f"{self}: has no column {', '.join(sorted(absent))}")

    def require_language(self, lang: str) -> None:
        if lang not in self.langs:
            raise CotextError(f"{self}: has no language {lang!r}, only {', '.join(self.langs)}")

    def require_tags(self, layout: Layout, levels: Sequence[Level]) -> None:
        self.require_columns([level for level in levels if level not in layout.fixed_tags])

    def require_examples(self, layout: Layout) -> None:
        # Monolingual windows are all for training, so their model validates on one side of pairs.
        validates = layout.form == "context" and self.split.startswith("validation")
        if self.kind not in _KINDS[layout.form] + (("subtitles",) if validates else ()):
            raise CotextError(f"{self}: holds {self.kind}, which lack the form {layout.form}")
        self.require_language(layout.target)
        if layout.form != "context":
            self.require_language(layout.source)
        self.require_tags(layout, layout.tagged_levels)

    def rows(self, left_out: Counter[str | None] | None = None) -> Iterator[Row]:
        """Pairs from abstracts get a `context` and a `slot`, as subtitles have."""
        batches = under_protocol(self._kept(left_out), self.protocol, self.split)
        if self.kind != "abstracts":
            yield from (row for batch in batches for row in batch.to_pylist())
            return
        window: list[Row] = []
        for batch in with_slots(batches, self.protocol):
            for row in batch.to_pylist():
                row["context"] = window[len(window) - row["slot"] :]
                window = [*row["context"], row["translation"]]
                yield row

    def tag_names(self, level: Level) -> set[str]:
        """In any split of the config, so that a model has a token for each."""
        columns = [name for name in self.columns if name in (level, f"predicted_{level}")]
        batches = self.release.batches(self.config, None, columns) if columns else ()
        found = (column.unique().drop_null() for batch in batches for column in batch.columns)
        return {name for names in found for name in names.to_pylist()}

    def _selected(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        for column, values in self.where.items():
            keeps = [value in values for value in batch[column].to_pylist()]
            batch = batch.filter(pa.array(keeps, pa.bool_()))
        return batch

    def _kept(self, left_out: Counter[str | None] | None) -> Iterator[pa.RecordBatch]:
        columns = [name for name in self.columns if name in _USED_COLUMNS or name in self.where]
        for batch in self.release.batches(self.config, self.split, columns):
            kept = self._selected(batch)
            if left_out is not None and len(kept) < len(batch):
                left_out["not selected"] += len(batch) - len(kept)
            yield kept


def select(releases: Mapping[str, Release], source: DataSource, layout: Layout) -> Selection:
    release = named_release(releases, source.release)
    config = source.config or fitting_config(release, (layout.source, layout.target))
    selection = Selection(release, config, source.split, layout.protocol, source.where)
    selection.require_examples(layout)
    return selection


def contrastive_items(release: Release, config: str, split: str) -> list[ContrastiveItem]:
    if release.config(config).kind != "contrastive":
        raise CotextError(f"{release.folder}: {config} is not a contrastive set")
    return [
        ContrastiveItem(
            tuple(pair[row["original"]] for pair in window_of(row | {"slot": len(row["context"])})),
            tuple(map(tuple, row["candidates"])),
            row["correct"],
            row["distance"],
        )
        for row in release.table(config, split).to_pylist()
    ]


def require_direction(release: Release, config: str, layout: Layout) -> None:
    """A contrastive set tests one direction only."""
    source = next(release.batches(config, None, ["original"]))[0][0].as_py()
    if source != layout.source or layout.target not in release.config(config).langs:
        direction = f"{layout.source} to {layout.target}"
        raise CotextError(f"{release.folder}: {config} does not test {direction}")
