"""Operations on Arrow columns that building and deriving share."""

from typing import Any

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest


def with_columns(batch: pa.RecordBatch, **columns: Any) -> pa.RecordBatch:
    """Each of `columns` replaces the one of its name, or is added last."""
    return pa.record_batch(dict(zip(batch.column_names, batch.columns, strict=True)) | columns)


def hashes_of(texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A null is an empty text."""
    values = texts.fill_null("").cast(pa.large_binary()).to_numpy(zero_copy_only=False)
    return np.fromiter(map(xxh3_64_intdigest, values), np.uint64, len(values))
