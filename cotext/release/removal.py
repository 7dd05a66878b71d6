"""Takes removed rows out of what repeats them: documents, other configs, contexts and metadata."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.release.columns import hashes_of, with_columns

ORIGIN_COLUMNS = ("group_id", "source", "license")
_CONTEXT_COLUMNS = ("context", "context_origin", "context_ids")


class IdSet:
    """Ids as sorted hashes, which take eight bytes each."""

    def __init__(self, hashes: Iterable[np.ndarray] = ()) -> None:
        self._hashes = np.sort(np.concatenate([np.empty(0, np.uint64), *hashes]))

    @classmethod
    def of(cls, columns: Iterable[pa.Array]) -> Self:
        return cls(map(hashes_of, columns))

    def __len__(self) -> int:
        return len(self._hashes)

    def __or__(self, other: Self) -> Self:
        return type(self)([self._hashes, other._hashes])

    def has(self, ids: pa.Array) -> np.ndarray:
        if not len(self):
            return np.zeros(len(ids), bool)
        keys = hashes_of(ids)
        order = np.argsort(keys)  # a search in order is several times faster
        found = np.empty(len(keys), bool)
        nearest = self._hashes.take(np.searchsorted(self._hashes, keys[order]), mode="clip")
        found[order] = nearest == keys[order]
        return found


def without_pairs(documents: pa.RecordBatch, removed: IdSet) -> pa.RecordBatch:
    """Rows of a `-documents` config. A section or a document that is left empty goes too."""
    sections = documents["sections"].flatten()
    fields = dict(zip(sections.type.names, sections.flatten(), strict=True))
    pairs = fields["pairs"]
    fields["pairs"] = pairs = _filtered(pairs, ~removed.has(pairs.flatten().field("id")))
    sections = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    nested = pa.ListArray.from_arrays(_offsets(documents["sections"]), sections)
    nested = _filtered(nested, _lengths(pairs) > 0)
    return with_columns(documents, sections=nested).filter(_lengths(nested) > 0)


def without_context(rows: pa.RecordBatch, removed: IdSet) -> pa.RecordBatch:
    """Real context ends at a removed pair, since the pairs before it no longer lead to the row."""
    goes = removed.has(rows["context_ids"].flatten())
    if not goes.any():
        return rows
    starts = _offsets(rows["context"])
    is_real = np.asarray(pc.equal(rows["context_origin"].flatten(), "real").fill_null(False))
    gaps = np.append(0, np.cumsum(goes & is_real))
    goes |= is_real & (gaps[np.repeat(starts[1:], np.diff(starts))] > gaps[:-1])
    columns = {name: _filtered(rows[name], ~goes) for name in _CONTEXT_COLUMNS}
    left = np.append(0, np.cumsum(~goes)).astype(np.int32)
    slots = left[starts[:-1] + rows["slot"].to_numpy()] - left[starts[:-1]]
    return with_columns(rows, **columns, slot=pa.array(slots))


def following_metadata(
    metadata: Callable[[], Iterable[pa.RecordBatch]], rows: Callable[[], Iterable[pa.RecordBatch]]
) -> Iterator[pa.RecordBatch]:
    """The metadata of the groups that `rows` have. Each argument is called to read it anew.

    An article that was found twice takes the source and the licence of a copy that is left.
    """
    groups = IdSet.of(batch["group_id"].unique() for batch in rows())
    origins = IdSet.of(_origins(batch).unique() for batch in rows())

    def left() -> Iterator[pa.RecordBatch]:
        return (batch.filter(groups.has(batch["group_id"])) for batch in metadata())

    stale = IdSet.of(batch["group_id"].filter(~origins.has(_origins(batch))) for batch in left())
    firsts: dict[str, dict[str, str | None]] = {}
    for batch in rows() if stale else ():
        for row in batch.filter(stale.has(batch["group_id"])).to_pylist():
            firsts.setdefault(row["group_id"], row)
    for batch in left():
        if stale.has(batch["group_id"]).any():
            mended = [row | firsts.get(row["group_id"], {}) for row in batch.to_pylist()]
            yield pa.RecordBatch.from_pylist(mended, batch.schema)
        else:
            yield batch


def _origins(rows: pa.RecordBatch) -> pa.Array:
    columns = (rows[name] for name in ORIGIN_COLUMNS)
    return pc.binary_join_element_wise(*columns, "\t", null_handling="replace")


def _lengths(lists: pa.ListArray) -> np.ndarray:
    return np.asarray(lists.value_lengths().fill_null(0))


def _offsets(lists: pa.ListArray) -> np.ndarray:
    return np.append(0, np.cumsum(_lengths(lists))).astype(np.int32)


def _filtered(lists: pa.ListArray, stays: np.ndarray) -> pa.ListArray:
    """`stays` has an entry for each value of the lists."""
    left = np.append(0, np.cumsum(stays)).astype(np.int32)
    return pa.ListArray.from_arrays(left[_offsets(lists)], lists.flatten().filter(stays))
