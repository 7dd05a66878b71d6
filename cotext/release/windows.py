"""The context of rows from abstracts, which is not stored: it is the rows just before."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.examples import Protocol

WINDOW_CONTEXT = 3  # sentences before the row's own, as in subtitles
PLACE_COLUMNS = ("doc_id", "position")


def with_slots(
    batches: Iterable[pa.RecordBatch], protocol: Protocol, size: int = WINDOW_CONTEXT
) -> Iterator[pa.RecordBatch]:
    """Adds `slot`: how many rows before, up to `size`, lead to the row within its document.

    A gap in `position`, where something was dropped, ends the context as a new document does.
    """
    least_step = 0 if protocol == "paper" else 1  # a heading has its first sentence's position
    document, position, slot = None, 0, 0
    for batch in filter(len, batches):
        documents, positions = batch["doc_id"], batch["position"].fill_null(-2).to_numpy()
        is_same = np.asarray(pc.equal(documents[1:], documents[:-1]).fill_null(False))
        steps = np.diff(positions, prepend=position)
        follows = (
            np.append(documents[0] == document, is_same) & (least_step <= steps) & (steps <= 1)
        )
        numbers = np.arange(len(batch))
        slots = np.minimum(
            numbers - np.maximum.accumulate(np.where(follows, -slot - 1, numbers)), size
        )
        document, position, slot = documents[-1], positions[-1], slots[-1]
        yield batch.append_column("slot", pa.array(slots, pa.int32()))


def with_context(
    batches: Iterable[pa.RecordBatch], protocol: Protocol, size: int = WINDOW_CONTEXT
) -> Iterator[pa.RecordBatch]:
    """Adds `slot` and `context`, as rows of subtitles have them."""
    earlier: list[pa.Array] = []
    for batch in with_slots(batches, protocol, size):
        own = batch["text" if "text" in batch.column_names else "translation"]
        texts = pa.concat_arrays([*earlier, own])
        slots = batch["slot"].to_numpy()
        offsets = np.append(0, np.cumsum(slots))
        rows = np.arange(len(texts) - len(own), len(texts))
        places = np.repeat(rows - offsets[1:], slots) + np.arange(offsets[-1])
        context = pa.ListArray.from_arrays(offsets.astype(np.int32), texts.take(places))
        earlier = [texts[max(len(texts) - size, 0) :]]
        yield batch.append_column("context", context)
