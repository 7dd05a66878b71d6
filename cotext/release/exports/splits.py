"""The rows that an export reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Self, get_args

import pyarrow as pa

from cotext.errors import CotextError
from cotext.examples import Protocol
from cotext.progress import progress_bar
from cotext.release.counts import counted_configs
from cotext.release.protocols import protocol_columns, under_protocol
from cotext.release.reader import Release
from cotext.release.windows import PLACE_COLUMNS, with_context

_STORED_CONTEXT = ("context", "slot", "candidates", "original")


@dataclass(frozen=True, slots=True)
class ExportedSplit:
    """Making one checks that the split is there, and has what the options need."""

    release: Release
    config: str
    split: str
    protocol: Protocol
    predicted_sections: bool

    def __post_init__(self) -> None:
        name, folder = self.config, self.release.folder
        self.release.files(name, self.split)
        if self.protocol not in get_args(Protocol):
            raise CotextError(f"protocol must be sentences or paper, not {self.protocol!r}")
        if self.protocol == "paper" and self.kind != "abstracts":
            raise CotextError(f"{folder}: protocol paper is for pairs from abstracts, not {name}")
        if self.predicted_sections and not self.release.config(name).predicted:
            raise CotextError(f"{folder}: {name} has no predicted sections; cotext tag adds them")

    def __str__(self) -> str:
        return f"{self.release.folder}: {self.config} {self.split}"

    @classmethod
    def of_tasks(
        cls,
        release: Release,
        config: str | None,
        pattern: str | None,
        protocol: Protocol,
        predicted_sections: bool,
    ) -> list[Self]:
        """The splits that match `pattern`, of `config` or else of every config as built."""
        names = [release.config_name(config)] if config else counted_configs(release.manifest)
        pairs = [name for name in names if len(release.config(name).langs) == 2]
        splits = [(name, split) for name in pairs for split in release.config(name).splits]
        chosen = [(name, split) for name, split in splits if fnmatchcase(split, pattern or "test*")]
        if not chosen:
            known = ", ".join(dict.fromkeys(split for _, split in splits))
            raise CotextError(f"{release.folder}: has no split {pattern or 'test'!r}, only {known}")
        return [cls(release, *each, protocol, predicted_sections) for each in chosen]

    @property
    def kind(self) -> str:
        return self.release.config(self.config).kind

    @property
    def langs(self) -> tuple[str, ...]:
        return self.release.config(self.config).langs

    def language(self, wanted: str | None) -> str:
        """`wanted`, or else English, or else the first."""
        if wanted and wanted not in self.langs:
            raise CotextError(f"{self}: has no language {wanted!r}, only {', '.join(self.langs)}")
        return wanted or ("en" if "en" in self.langs else self.langs[0])

    def direction(self, source: str | None) -> tuple[str, str]:
        source = self.language(source)
        return source, next(lang for lang in self.langs if lang != source)

    def require_text(self, lines: pa.Array) -> pa.Array:
        if lines.null_count:
            raise CotextError(f"{self}: has a row without its text or its tags; use jsonl")
        return lines

    def batches(
        self, columns: Sequence[str] | None = None, context: int = 0
    ) -> Iterator[pa.RecordBatch]:
        """Every column, or the text and those of `columns` that the config has.

        With `context`, rows have theirs: as stored, or for abstracts up to that many rows.
        """
        is_flat = self.kind.startswith("abstracts")
        if columns is not None:
            wanted = {"translation", "text", *columns, *protocol_columns(self.protocol)}
            wanted.update(["predicted_section"] * self.predicted_sections)
            wanted.update((PLACE_COLUMNS if is_flat else _STORED_CONTEXT) if context else ())
            names = self.release.config(self.config).schema.names
            columns = [name for name in names if name in wanted]
        batches = under_protocol(self._stored(columns), self.protocol, self.split)
        return with_context(batches, self.protocol, context) if context and is_flat else batches

    def _stored(self, columns: Sequence[str] | None) -> Iterator[pa.RecordBatch]:
        total = self.release.config(self.config).rows(self.split)
        with progress_bar(desc="export", total=total, unit=" rows") as bar:
            for batch in self.release.batches(self.config, self.split, columns):
                yield batch
                bar.update(len(batch))
