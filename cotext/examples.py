"""Rows to the examples that models see. Export renders their segments as text, training as ids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from msgspec import Struct

Protocol = Literal["sentences", "paper"]
ExportFormat = Literal["moses", "tagged", "eos", "jsonl", "chat", "lm-eval"]
Level = Literal["domain", "corpus", "section"]
Row = Mapping[str, Any]

TAG_COLUMNS: tuple[Level, ...] = ("domain", "corpus", "section")
HEADING_ID_SUFFIX = ":heading"


@dataclass(frozen=True, slots=True)
class Tag:
    """Never text, so that a sentence which spells `<M>` is not taken for one."""

    name: str

    def __str__(self) -> str:
        return f"<{self.name}>"


@dataclass(frozen=True, slots=True)
class Separator:
    """Stands between the sentences of a window."""

    def __str__(self) -> str:
        return "_eos"


SEPARATOR = Separator()
# How a sentence that spells the separator is written in a window, so that it stays one sentence.
ESCAPED_SEPARATOR = "_ eos"
BACK_TRANSLATED = Tag("BT")
Segment = str | Tag | Separator


@dataclass(frozen=True, slots=True)
class Example:
    source: tuple[Segment, ...]
    target: tuple[Segment, ...]


class Layout(Struct, frozen=True, forbid_unknown_fields=True):
    """What a model reads and writes. The form `context` is in the target language throughout."""

    source: str
    target: str
    form: Literal["sentence", "window", "context"] = "sentence"
    tags: Literal["none", "source", "target"] = "none"
    levels: tuple[Level, ...] = TAG_COLUMNS
    fixed_tags: dict[Level, str] = {}  # stand in for the rows' own, as a generic section does
    predicted_sections: bool = False  # prefer a row's `predicted_section`
    tag_synthetic: bool = True
    protocol: Protocol = "sentences"

    @property
    def tagged_levels(self) -> tuple[Level, ...]:
        return () if self.tags == "none" else self.levels

    @property
    def target_levels(self) -> tuple[Level, ...]:
        return self.levels if self.tags == "target" else ()

    def tag(self, row: Row, level: Level) -> Tag:
        return Tag(self.fixed_tags.get(level) or tag_name(row, level, self.predicted_sections))

    def source_of(self, row: Row) -> tuple[Segment, ...]:
        """Takes monolingual rows too, which is how they get back-translated."""
        if self.form == "context":
            return (sentence_of(row, self.target),)
        tags = [self.tag(row, level) for level in self.levels] if self.tags == "source" else []
        is_synthetic = self.tag_synthetic and row.get("synthetic") == self.source
        if is_synthetic and BACK_TRANSLATED not in tags:
            tags.insert(0, BACK_TRANSLATED)
        return (*tags, *self._text(row, self.source))

    def target_of(self, row: Row) -> tuple[Segment, ...]:
        if self.form == "context":
            is_monolingual = "text" in row
            context = (each if is_monolingual else each[self.target] for each in row["context"])
            return tuple(separated(context))
        tags = (self.tag(row, level) for level in self.target_levels)
        return (*tags, *self._text(row, self.target))

    def example(self, row: Row) -> Example:
        return Example(self.source_of(row), self.target_of(row))

    def _text(self, row: Row, lang: str) -> list[Segment]:
        if self.form == "sentence" or "context" not in row:
            return [sentence_of(row, lang)]
        if "text" in row:
            return separated([*row["context"], row["text"]])
        return separated(pair[lang] for pair in window_of(row))


def sentence_of(row: Row, lang: str) -> str:
    """The row's own sentence, whether the row is a pair or monolingual."""
    return str(row["text"] if "text" in row else row["translation"][lang])


def window_of(row: Row) -> list[Mapping[str, str]]:
    """A row's context, with the row's own pair in its slot."""
    context, slot = row["context"], row["slot"]
    return [*context[:slot], row["translation"], *context[slot:]]


def separated(sentences: Iterable[str]) -> list[Segment]:
    segments: list[Segment] = [each for sentence in sentences for each in (SEPARATOR, sentence)]
    return segments[1:]


def tag_name(row: Row, level: Level, predicted_sections: bool) -> str:
    predicted = level == "section" and predicted_sections and row.get("predicted_section")
    return str(predicted or row[level])


def render(segments: Iterable[Segment]) -> str:
    return " ".join(map(str, segments))


def is_heading(row: Row) -> bool:
    return bool(row["id"].endswith(HEADING_ID_SUFFIX))
