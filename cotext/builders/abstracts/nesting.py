"""Sentence pairs, in document order, nested by document and section."""

from collections.abc import Iterable, Iterator

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc


def nest_by_document(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []  # the last document seen may go on in the next batch
    for batch in batches:
        last_start = int(np.flatnonzero(_changes(batch["doc_id"]))[-1])
        if last_start:
            yield _nest(pa.concat_batches([*waiting, batch[:last_start]]), schema)
            waiting = []
        waiting.append(batch[last_start:])
    if waiting:
        yield _nest(pa.concat_batches(waiting), schema)


def _nest(rows: pa.RecordBatch, schema: pa.Schema) -> pa.Table:
    new_document = _changes(rows["doc_id"])
    part_starts = np.flatnonzero(new_document | _changes(rows["part"]))
    parts = rows.take(part_starts)
    section_type = schema.field("sections").type.value_type
    pair_type = section_type.field("pairs").type.value_type

    pairs = rows.select(pair_type.names).to_struct_array()
    parts = parts.append_column("pairs", _lists(pairs, part_starts))
    document_starts = np.flatnonzero(new_document[part_starts])
    sections = _lists(parts.select(section_type.names).to_struct_array(), document_starts)
    documents = parts.take(document_starts).drop_columns("id")
    return pa.table(
        documents.append_column("id", documents["doc_id"]).append_column("sections", sections)
    )


def _changes(column: pa.Array) -> npt.NDArray[np.bool_]:
    """True for the first row, and for each that differs from the one before."""
    return np.append(True, pc.not_equal(column[1:], column[:-1]).to_numpy(zero_copy_only=False))


def _lists(values: pa.Array, starts: npt.NDArray[np.intp]) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(starts, len(values)).astype(np.int32), values)
