"""The tables that the parallel stages leave in the cache. `number` names a record of a piece."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Any, NamedTuple

import pyarrow as pa

# The files of a cache entry. Monolingual sentences are in one named after their language.
RECORDS, TO_ALIGN, PAIRS, LONE_PAIRS = "records", "to_align", "pairs", "lone_pairs"
SIDES = ("first", "second")


class DropReason(IntEnum):
    """Why a pair or a monolingual sentence is dropped, if it is."""

    KEPT = 0
    UNALIGNED = auto()
    OVERLONG_SENTENCE = auto()
    DAMAGED_TEXT = auto()
    PLACEHOLDER = auto()
    WRONG_LANGUAGE = auto()
    UNTRANSLATED = auto()
    LOW_SCORE = auto()
    IN_A_HELD_OUT_SET = auto()
    HELD_OUT_ARTICLE = auto()
    DUPLICATE = auto()
    EXCLUDED_BY_THE_RECIPE = auto()
    DOCUMENT_DROPPED = auto()  # and counted as a document

    @property
    def label(self) -> str | None:
        return self.name.lower().replace("_", " ").replace("held out", "held-out") if self else None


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
    text_reasons: Sequence[str | None] | None = None  # why each title and abstract was dropped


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


class SentenceRow(NamedTuple):
    number: int
    position: int
    text: str
    section: str
    section_origin: str
    part: int
    heading: str | None


class BitextRow(NamedTuple):
    number: int
    bitext: bytes


_NOT_STRINGS = {
    **dict.fromkeys(("number", "parallel_sentences"), pa.int64()),
    **dict.fromkeys(("version", "position", "part"), pa.int32()),
    **dict.fromkeys(("identifiers", "text_reasons"), pa.list_(pa.string())),
    "score": pa.float32(),
    "bitext": pa.binary(),
}


def schema_for(kind: Any) -> pa.Schema:
    return pa.schema({name: _NOT_STRINGS.get(name, pa.string()) for name in kind._fields})


def batch_of(kind: Any, rows: Sequence[Sequence[Any]]) -> pa.RecordBatch:
    """Rows of one of the types above, as columns."""
    schema = schema_for(kind)
    return pa.record_batch(list(zip(*rows, strict=True)) or [[] for _ in schema], schema=schema)


def with_columns(batch: pa.RecordBatch, **columns: Any) -> pa.RecordBatch:
    return pa.record_batch(dict(zip(batch.column_names, batch.columns, strict=True)) | columns)
