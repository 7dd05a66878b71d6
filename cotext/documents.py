"""The frozen types that flow between folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

SectionTag = Literal["H1", "INT", "OBJ", "MaM", "RES", "CON", "ABS", "US"]
SectionOrigin = Literal[
    "title", "heading", "counterpart", "given", "unmapped", "administrative", "none"
]


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of an abstract as a reader found it, not yet cleaned."""

    text: str
    label: str | None = None  # a heading that the format gives apart from the text
    emphasised: tuple[str, ...] = ()  # the bold or italic runs of `text`, which may be headings


@dataclass(frozen=True, slots=True)
class Section:
    """Clean sentences of one language under one heading, or under none."""

    heading: str | None  # as written, less its closing colon
    tag: SectionTag
    origin: SectionOrigin
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Side:
    """One language of a document to align. Each optional field has an entry a sentence."""

    sentences: Sequence[str]
    parts: Sequence[int] | None = None  # rises wherever a section starts
    tags: Sequence[SectionTag] | None = None  # ABS where the section is unknown
    times: Sequence[tuple[int, int]] | None = None  # start and end in ms, on a shared clock


@dataclass(frozen=True, slots=True)
class Bead:
    """Sentences that translate each other. A sentence without a translation stands alone."""

    src: tuple[int, ...]
    tgt: tuple[int, ...]
    score: float  # the probability that the bead is right
