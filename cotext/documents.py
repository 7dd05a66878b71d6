"""The frozen types that flow between folders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

Langs = tuple[str, str]  # sorted, as in config names
SectionTag = Literal["H1", "INT", "OBJ", "MaM", "RES", "CON", "ABS", "US"]
DivisionName = Literal["title", "abstract", "body", "caption"]
Domain = Literal["M", "G"]  # medical or general
SectionOrigin = Literal[
    "title", "heading", "counterpart", "given", "position", "unmapped", "administrative", "none"
]


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of an abstract as a reader found it, not yet cleaned."""

    text: str
    label: str | None = None  # a heading that the format gives apart from the text
    emphasised: tuple[str, ...] = ()  # the bold or italic runs of `text`, which may be headings
    category: SectionTag | None = None  # the format's own word on the section that it opens
    opens_section: bool = False  # although it may have no label


@dataclass(frozen=True, slots=True)
class Division:
    """Passages that the markup groups. Its own tag or heading outranks the headings inside."""

    passages: Sequence[Passage]
    heading: str | None = None
    tag: SectionTag | None = None


@dataclass(frozen=True, slots=True)
class Aside:
    """Key points, a lay summary or the like: not the abstract, and so not read further."""

    lang: str | None
    text: str
    reason: str = "not the abstract"


@dataclass(frozen=True, slots=True)
class BodyHeading:
    """What a section of an article's body says of itself. Either may be empty."""

    title: str
    section_type: str  # JATS's `sec-type`


@dataclass(frozen=True, slots=True)
class BodyParagraph:
    """A paragraph or a caption as a reader found it, not yet cleaned."""

    text: str
    headings: tuple[BodyHeading, ...] = ()  # of the sections that hold it, outermost first
    is_caption: bool = False


@dataclass(frozen=True, slots=True)
class Metadata:
    """Who made an article or a film, and where it is found: a row of the `metadata` config."""

    year: int | None = None
    title: str | None = None
    journal: str | None = None
    authors: tuple[str, ...] | None = None  # names only, never addresses
    doi: str | None = None
    pmid: str | None = None
    url: str | None = None
    subjects: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Article:
    """A title, an abstract and maybe a body in any number of languages, not yet split."""

    id: str
    group: str  # the same for an article wherever it is found
    titles: Mapping[str, str]
    abstracts: Mapping[str, Sequence[Division]]
    original: str | None = None
    license: str | None = None
    version: int | None = None  # set where later records replace earlier ones
    identifiers: tuple[str, ...] = ()  # its DOI, PMID and the like, as written
    metadata: Metadata | None = None
    asides: Sequence[Aside] = ()
    bodies: Mapping[str, Sequence[BodyParagraph]] | None = None  # None unless they were asked for
    subject_domain: Domain | None = None  # where the article's journal or subjects tell


@dataclass(frozen=True, slots=True)
class AlignedSection:
    """A section that came aligned: in each language a heading and lines."""

    lines: tuple[Sequence[str], Sequence[str]]
    headings: tuple[str, str] | None = None  # None where the corpus has no structure
    tag: str | None = None


@dataclass(frozen=True, slots=True)
class ParallelDocument:
    """A document whose lines already translate each other."""

    id: str
    group: str
    blocks: Sequence[AlignedSection]
    original: str | None = None


@dataclass(frozen=True, slots=True)
class ParallelLines:
    """A batch of lines that translate each other and have no sections, as columns of strings.

    Most parallel text is of this kind, in tens of millions of lines, so no line is an object.
    The lines of a document are adjacent and in one batch.
    """

    texts: tuple[pa.Array, pa.Array]  # not yet cleaned
    ids: pa.Array  # of each line's document
    groups: pa.Array | None = None  # None for lone pairs, each of which is a document to itself
    original: str | None = None
    positions: np.ndarray | None = None  # in their documents, where the source numbers them


@dataclass(frozen=True, slots=True)
class Notice:
    """A record that gives no text, yet may replace or delete an earlier one."""

    id: str
    reason: str
    version: int | None = None
    cause: str | None = None  # of an unreadable file, whose name is the id


NO_TRANSLATION = "no translation"
UNREADABLE = "unreadable file"
DELETION = "deletion notice"
EXCLUSION = "id to exclude"
Record = Article | ParallelDocument | ParallelLines | Notice


@dataclass(frozen=True, slots=True)
class Section:
    """Clean sentences of one language under one heading, or under none."""

    heading: str | None  # as written, less its closing colon
    tag: SectionTag
    origin: SectionOrigin
    sentences: tuple[str, ...]
    paragraphs: tuple[int, ...] = ()  # the number of each sentence's, where they are known
    division: DivisionName = "abstract"
    heading_path: tuple[str, ...] = ()  # outermost first


@dataclass(frozen=True, slots=True)
class Cue:
    """What a subtitle file shows from `start` to `end`, in ms. Its lines are not yet cleaned."""

    start: int
    end: int
    text: str
    speaker: str | None = None  # where the format names one apart from the text
    drop_reason: str | None = None  # set once the cue is known to hold no speech


@dataclass(frozen=True, slots=True)
class Side:
    """One language of a document to align. Each optional field has an entry a sentence."""

    sentences: Sequence[str]
    parts: Sequence[int] | None = None  # rises wherever a section starts
    tags: Sequence[SectionTag] | None = None  # ABS where the section is unknown
    times: Sequence[tuple[int, int]] | None = None  # start and end in ms, on a shared clock
    turns: Sequence[bool] | None = None  # the file marks that another speaker starts here
    cue_starts: Sequence[bool] | None = None  # the sentence is the first thing in its cue


@dataclass(frozen=True, slots=True)
class Bead:
    """Sentences that translate each other. A sentence without a translation stands alone."""

    src: tuple[int, ...]
    tgt: tuple[int, ...]
    score: float  # the probability that the bead is right

    @property
    def numbers(self) -> str:
        """Such as `3+4-3`, as in a row's id."""
        return f"{'+'.join(map(str, self.src))}-{'+'.join(map(str, self.tgt))}"

    @property
    def shape(self) -> str:
        return f"{len(self.src)}-{len(self.tgt)}"

    def shifted(self, src: int, tgt: int) -> Bead:
        """The same bead after `src` and `tgt` earlier sentences."""
        return Bead(tuple(n + src for n in self.src), tuple(n + tgt for n in self.tgt), self.score)


@dataclass(frozen=True, slots=True)
class ContrastiveItem:
    """A window of source sentences, and translations of it of which one fits the context."""

    source: tuple[str, ...]
    candidates: tuple[tuple[str, ...], ...]
    correct: int
    distance: int  # in sentences, back to the one that decides
