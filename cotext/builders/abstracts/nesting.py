"""Sentence pairs, in document order, nested by document and section."""

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc


def nest_by_document(rows: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """`rows` are those of whole documents."""
    new_document = _changes(rows["doc_id"])
    part_starts = np.flatnonzero(new_document | _changes(rows["part"]))
    section_type = schema.field("sections").type.value_type
    pair_type = section_type.field("pairs").type.value_type

    def first_rows(names: list[str], starts: npt.NDArray[np.intp]) -> pa.RecordBatch:
        columns = rows.select([name for name in names if name in rows.column_names])
        return columns if len(starts) == len(rows) else columns.take(starts)

    pairs = _lists(rows.select(pair_type.names).to_struct_array(), part_starts)
    parts = first_rows(section_type.names, part_starts).append_column("pairs", pairs)
    sections = _lists(parts.to_struct_array(), np.flatnonzero(new_document[part_starts]))
    documents = first_rows(schema.names, np.flatnonzero(new_document)).drop_columns("id")
    return documents.append_column("id", documents["doc_id"]).append_column("sections", sections)


def _changes(column: pa.Array) -> npt.NDArray[np.bool_]:
    """True for the first row, and for each that differs from the one before."""
    return np.append(True, pc.not_equal(column[1:], column[:-1]).to_numpy(zero_copy_only=False))


def _lists(values: pa.Array, starts: npt.NDArray[np.intp]) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(starts, len(values)).astype(np.int32), values)
