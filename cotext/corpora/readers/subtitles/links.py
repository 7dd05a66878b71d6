"""What the subtitle readers give: links between sentences, as columns, and what they left out.

A corpus has tens of millions of short links, so none is ever an object of its own. Text in one
language has the same columns, with a sentence for a link and no `second`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.drop_reasons import DropReason
from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import WrongLanguageError
from cotext.documents import ContrastiveItem, Langs, Side
from cotext.errors import CotextError

LINKS_IN_A_BATCH = 50_000
CONTEXT_SIZE = 3
SIDES = ("first", "second")  # the columns of text


class Role(IntEnum):
    DIALOGUE = 0  # a link of a film, or of another document in order
    ALONE = auto()  # a pair without context
    CONTEXT = auto()  # an earlier pair of an `_eos` window, which is no row itself
    WINDOW = auto()  # the last pair of an `_eos` window


LINKS = pa.schema(
    {
        "opens": pa.bool_(),  # the first link of its document
        "role": pa.uint8(),
        "own_id": pa.string(),
        "group_id": pa.string(),
        "position": pa.int32(),  # rises by more than 1 wherever something is missing
        "numbers": pa.string(),
        "bead": pa.string(),
        "first": pa.string(),
        "second": pa.string(),
        "reason": pa.uint8(),
        "score": pa.float32(),
        "overlap": pa.float32(),
        "start_ms": pa.int64(),
        "end_ms": pa.int64(),
    }
)


@dataclass(frozen=True, slots=True)
class Links:
    """Whole documents."""

    table: pa.Table
    lang: str | None = None  # set for text in one language
    pair: Langs | None = None  # set by a reader of `ALL_LANGUAGES`


@dataclass(frozen=True, slots=True)
class Film:
    """Sentences with their times, each language on its own clock, not yet aligned."""

    id: str
    sides: tuple[Side, Side]


@dataclass(frozen=True, slots=True)
class FilmMetadata:
    group_id: str
    year: int | None
    url: str | None
    subjects: tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class ContrastiveSet:
    name: str  # which its ids start with
    split: str  # `deixis_dev.json` is `validation.deixis`
    direction: tuple[str, str]
    items: list[ContrastiveItem]


@dataclass(frozen=True, slots=True)
class CorpusPart:
    """Some films of a corpus too large for one task, which `read_part` reads in another."""

    files: list[int]  # among those that `read` was given
    given: bytes  # all else that `read_part` needs


@dataclass(frozen=True, slots=True)
class Counted:
    unit: str
    by_reason: Mapping[str | None, int]  # for dropping, which is None for what was kept


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file that gave nothing. The build reports it and goes on."""

    name: str
    cause: str
    is_unreadable: bool = False  # too many such files stop the build, or any with --strict

    @classmethod
    def of(cls, file: InputFile, error: CotextError) -> Self:
        cause = str(error).removeprefix(f"{file}: ")  # a manifest names no path
        return cls(file.name, cause, not isinstance(error, WrongLanguageError))


Found = Links | Film | FilmMetadata | ContrastiveSet | CorpusPart | Counted | Skipped


def links_of(first: pa.Array, second: pa.Array | None, **columns: Any) -> pa.Table:
    """A table of `LINKS`, by default one film's. A column may be one value for all, or absent."""
    count = len(first)
    reason = np.broadcast_to(np.asarray(columns.pop("reason", 0), np.uint8), count).copy()
    for texts in [first] if second is None else [first, second]:
        empty = DropReason.NO_TEXT if second is None else DropReason.UNALIGNED
        reason[(reason == 0) & (pc.binary_length(texts).to_numpy() == 0)] = empty
        damaged = pc.match_substring_regex(texts, "\N{REPLACEMENT CHARACTER}")
        reason[(reason == 0) & damaged.to_numpy(zero_copy_only=False)] = DropReason.DAMAGED_TEXT
    places = np.arange(count, dtype=np.int32)
    given = {"opens": places == 0, "role": Role.DIALOGUE, "position": places, **columns}
    given |= {"first": first, "second": second, "reason": reason}
    return pa.Table.from_arrays(
        [_column(given.get(field.name), field.type, count) for field in LINKS], schema=LINKS
    )


def _column(value: Any, kind: pa.DataType, count: int) -> pa.Array:
    if value is None:
        return pa.nulls(count, kind)
    if isinstance(value, str | int):
        return pa.repeat(pa.scalar(value, kind), count)
    return value.cast(kind) if isinstance(value, pa.Array) else pa.array(value, kind)
