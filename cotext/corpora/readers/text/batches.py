"""Rows of aligned text, cut into batches at places that depend on the rows alone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.text.text_lines import is_filled
from cotext.release.columns import hashes_of

Columns = Sequence[pa.Array]  # of strings, and of one length
LINES_IN_A_BATCH = 50_000
BYTES_IN_A_BATCH = 16 << 20
MAX_LINES_IN_A_DOCUMENT = 500_000
MAX_BYTES_IN_A_DOCUMENT = 256 << 20


@dataclass(frozen=True, slots=True)
class DocumentRuns:
    """A batch of whole documents."""

    columns: Columns
    numbers: np.ndarray  # of each line's document, from 0
    ids: pa.Array  # one for each document

    @property
    def opens(self) -> np.ndarray:
        return np.diff(self.numbers, prepend=-1).astype(bool)


def rows_between(columns: Columns, start: int, stop: int | None = None) -> Columns:
    return [column[start:stop] for column in columns]


def filled_rows(columns: Columns) -> Columns:
    """Less the rows in which every cell is blank."""
    filled = np.zeros(len(columns[0]), bool)
    for column in columns:
        if (filled := filled | is_filled(column)).all():
            return columns
    return [column.filter(filled) for column in columns]


def in_batches(parts: Iterable[Columns]) -> Iterator[Columns]:
    waiting: list[Columns] = []
    lines = size = 0
    for part in parts:
        while len(part[0]):
            room = LINES_IN_A_BATCH - lines
            waiting.append(taken := rows_between(part, 0, room))
            part = rows_between(part, room)
            lines, size = lines + len(taken[0]), size + _bytes(taken)
            if lines == LINES_IN_A_BATCH or size >= BYTES_IN_A_BATCH:
                yield _concatenated(waiting)
                waiting, lines, size = [], 0, 0
    if waiting:
        yield _concatenated(waiting)


def whole_documents(file: InputFile, batches: Iterable[Columns]) -> Iterator[DocumentRuns]:
    """The last column, which is taken off, holds the id of each row's document."""
    seen = _SeenIds()

    def documents_of(columns: Columns) -> DocumentRuns:
        opens = _opens(columns[-1])
        ids = columns[-1].filter(opens)
        if (repeated := seen.add(ids)) is not None:
            raise file.error(
                f"the lines of document {repeated!r} are not together; sort the file by document"
                if repeated
                else "some lines have no document id; give one on every line"
            )
        return DocumentRuns(columns[:-1], np.cumsum(opens) - 1, ids)

    unfinished: list[Columns] = []
    for (*texts, ids), has_more in pairwise(chain(batches, [[]])):
        columns = _concatenated([*unfinished, [*texts, pc.utf8_trim_whitespace(ids)]])
        starts = np.flatnonzero(_opens(columns[-1]))
        first = rows_between(columns, 0, starts[1] if len(starts) > 1 else None)
        if len(first[0]) > MAX_LINES_IN_A_DOCUMENT or _bytes(first) > MAX_BYTES_IN_A_DOCUMENT:
            limits = f"{MAX_LINES_IN_A_DOCUMENT:,} lines or {MAX_BYTES_IN_A_DOCUMENT >> 20} MiB"
            raise file.error(f"document {first[-1][0].as_py()!r} has over {limits}")
        # Only the next batch can tell whether the last document goes on.
        end = starts[-1] if has_more else len(columns[0])
        if end:
            yield documents_of(rows_between(columns, 0, end))
        unfinished = [rows_between(columns, end)]


class _SeenIds:
    """Hashes in sorted runs of falling size: eight bytes an id, as there may be millions."""

    def __init__(self) -> None:
        self._runs: list[np.ndarray] = []

    def add(self, ids: pa.Array) -> str | None:
        """Gives the first of `ids` that has come before."""
        hashes = hashes_of(ids)
        new, firsts = np.unique(hashes, return_index=True)
        repeated = np.ones(len(ids), bool)
        repeated[firsts] = False
        for run in self._runs:
            repeated[firsts] |= run.take(np.searchsorted(run, new), mode="clip") == new
        while self._runs and len(self._runs[-1]) <= 2 * len(new):
            new = np.sort(np.append(self._runs.pop(), new))
        self._runs.append(new)
        return ids[int(repeated.argmax())].as_py() if repeated.any() else None


def _opens(ids: pa.Array) -> np.ndarray:
    return np.append(True, pc.not_equal(ids[1:], ids[:-1]).to_numpy(zero_copy_only=False))


def _bytes(columns: Columns) -> int:
    return sum(pc.sum(pc.binary_length(column)).as_py() for column in columns)


def _concatenated(parts: Sequence[Columns]) -> Columns:
    return [pa.concat_arrays(list(arrays)) for arrays in zip(*parts, strict=True)]
