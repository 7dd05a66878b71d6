"""The tables that the parallel stages leave in the cache. `number` names a document of a piece."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from cotext.corpora.recipe import MAX_LANGUAGES

# The files of a cache entry. Monolingual sentences are in one named after their language.
RECORDS, DROPPED_TEXTS = "records", "dropped_texts"
TO_ALIGN, PAIRS, LONE_PAIRS = "to_align", "pairs", "lone_pairs"  # one for each pair of languages
STRUCTURE = ("division", "first_path", "second_path", "paragraph")  # which lines lack
SIDES = ("first", "second")
# A record gives a document for each pair of languages, whose index is the low bits of `number`.
PAIR_BITS = (MAX_LANGUAGES - 1).bit_length()


def file_of(table: str, langs: Sequence[str]) -> str:
    return f"{table}.{'-'.join(langs)}"


class RecordRow(NamedTuple):
    number: int
    own_id: str
    version: int | None = None
    dropped: str | None = None
    group_id: str | None = None  # None for a notice
    identifiers: Sequence[str] | None = None
    license: str | None = None
    original: str | None = None
    languages: str | None = None
    parallel_sentences: int | None = None
    domain: str | None = None  # where the article's own outranks its source's
    cause: str | None = None  # for a file that cannot be read
    text_reasons: Sequence[str | None] | None = None  # why each title and abstract was dropped
    year: int | None = None  # and the other fields of `Metadata`
    title: str | None = None
    journal: str | None = None
    authors: Sequence[str] | None = None
    doi: str | None = None
    pmid: str | None = None
    url: str | None = None
    subjects: Sequence[str] | None = None


class PairRow(NamedTuple):
    number: int
    position: int
    numbers: str
    first: str
    second: str
    bead: str
    score: float | None
    section: str | None = None
    section_origin: str | None = None
    part: int | None = None
    first_heading: str | None = None
    second_heading: str | None = None
    division: str | None = None
    first_path: Sequence[str | None] | None = None  # of headings, and as long as the second
    second_path: Sequence[str | None] | None = None
    paragraph: int | None = None


class SentenceRow(NamedTuple):
    number: int
    position: int
    text: str
    section: str
    section_origin: str
    part: int
    heading: str | None
    division: str
    heading_path: Sequence[str]
    paragraph: int


class DroppedTextRow(NamedTuple):
    """A title, an abstract or a body."""

    number: int
    name: str  # such as `title`
    lang: str
    reason: str
    text: str


class BitextRow(NamedTuple):
    number: int
    bitext: bytes


_NOT_STRINGS = {
    **dict.fromkeys(("number", "parallel_sentences"), pa.int64()),
    **dict.fromkeys(("version", "position", "part", "year", "paragraph"), pa.int32()),
    **dict.fromkeys(("identifiers", "text_reasons", "authors", "subjects"), pa.list_(pa.string())),
    **dict.fromkeys(("first_path", "second_path", "heading_path"), pa.list_(pa.string())),
    "score": pa.float32(),
    "bitext": pa.binary(),
}


def schema_for(kind: Any) -> pa.Schema:
    return pa.schema({name: _NOT_STRINGS.get(name, pa.string()) for name in kind._fields})


def batch_of(kind: Any, rows: Sequence[Sequence[Any]]) -> pa.RecordBatch:
    """Rows of one of the types above, as columns."""
    schema = schema_for(kind)
    return pa.record_batch(list(zip(*rows, strict=True)) or [() for _ in schema], schema=schema)
