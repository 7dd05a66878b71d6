"""Joins the lines of a sentence that was cut into cues, so that it matches the sentence whole."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MAX_LINES = 8  # a longer run is no sentence, but text without capitals


def join_continuations(
    texts: pa.Array | pa.ChunkedArray, documents: np.ndarray
) -> tuple[pa.Array, np.ndarray]:
    """A line that starts in lower case goes on the end of the one before, with no space between.

    `documents` has a number for each of `texts`, and is returned for each of the joined ones.
    """
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    texts = pc.fill_null(texts.cast(pa.large_string()), "")
    is_lower = pc.utf8_is_lower(pc.utf8_slice_codeunits(texts, 0, 1)).to_numpy(zero_copy_only=False)
    opens = ~is_lower | (np.diff(documents, prepend=-1) != 0)
    runs = np.cumsum(opens) - 1
    is_sentence = (np.bincount(runs) <= _MAX_LINES) & ~is_lower[opens]
    starts = np.flatnonzero(opens | ~is_sentence[runs])
    _, bounds, content = texts.buffers()
    offsets = np.frombuffer(bounds, np.int64)[texts.offset + np.append(starts, len(texts))]
    joined = pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets), content)
    return joined, documents[starts]
