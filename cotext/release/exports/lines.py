"""Columns of rows as lines of text, a batch at a time."""

from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.examples import ESCAPED_SEPARATOR, SEPARATOR, TAG_COLUMNS, Tag


def sentences_of(batch: pa.RecordBatch, lang: str) -> pa.Array:
    is_monolingual = "text" in batch.column_names
    return batch["text"] if is_monolingual else pc.struct_field(batch["translation"], lang)


def tag_names(batch: pa.RecordBatch, level: str) -> pa.Array:
    """Predicted ones come first, if their column was read."""
    if (predicted := f"predicted_{level}") in batch.column_names:
        return pc.coalesce(batch[predicted], batch[level])
    return batch[level]


def tag_columns(batch: pa.RecordBatch) -> Iterator[pa.Array]:
    for level in TAG_COLUMNS:
        labels = tag_names(batch, level).dictionary_encode()
        written = [str(Tag(name)) for name in labels.dictionary.to_pylist()]
        yield pa.array(written, pa.string()).take(labels.indices)


def window_lines(batch: pa.RecordBatch, lang: str) -> pa.Array:
    return _joined(windows_of(batch, lang))


def windows_of(batch: pa.RecordBatch, lang: str) -> pa.LargeListArray:
    """The row's own sentence goes in its `slot`, or last where there is no such column."""
    context, offsets = batch["context"].flatten(), offsets_of(batch["context"])
    if pa.types.is_struct(context.type):
        context = pc.struct_field(context, lang)
    slots = offsets[:-1] + batch["slot"].to_numpy() if "slot" in batch.column_names else offsets[1:]
    order = np.insert(np.arange(len(context)), slots, len(context) + np.arange(len(batch)))
    sentences = pa.concat_arrays([context, sentences_of(batch, lang)]).take(order)
    return pa.LargeListArray.from_arrays(offsets + np.arange(len(offsets)), sentences)


def candidate_lines(batch: pa.RecordBatch, lang: str) -> pa.Array:
    """A contrastive example takes a line for each candidate, as scorers of such sets expect."""
    examples, windows = pc.list_parent_indices(batch["candidates"]), batch["candidates"].flatten()
    return pc.if_else(
        pc.equal(batch["original"], lang).take(examples),
        window_lines(batch, lang).take(examples),
        _joined(windows),
    )


def offsets_of(lists: pa.ListArray) -> np.ndarray:
    """Where each list starts in `lists.flatten()`, and where the last ends."""
    return np.append(0, np.cumsum(lists.value_lengths().fill_null(0).to_numpy()))


def _joined(windows: pa.ListArray) -> pa.Array:
    escaped = pc.replace_substring(windows.flatten(), str(SEPARATOR), ESCAPED_SEPARATOR)
    lists = pa.LargeListArray.from_arrays(offsets_of(windows), escaped)
    return pc.binary_join(lists, f" {SEPARATOR} ")


def json_lines(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Array]:
    import duckdb

    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as engine:
        for batch in batches:
            rows = engine.from_arrow(pa.table(batch)).set_alias("rows")
            yield from rows.project("to_json(rows)::VARCHAR").to_arrow_table()[0].chunks


def write_lines(stream: IO[bytes], lines: pa.Array) -> None:
    if len(lines):
        ended = pc.binary_join_element_wise(lines, "", "\n")
        stream.write(ended.buffers()[2][: pc.sum(pc.binary_length(ended)).as_py()])
