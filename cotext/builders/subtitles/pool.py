"""The training pairs, in files from which any of them can be taken without loading the rest."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa

from cotext.documents import Langs


class Pool:
    """Arrow takes from a column only once it is in one piece, which its own files do not give."""

    def __init__(self, batches: Iterable[pa.RecordBatch], langs: Langs, folder: Path) -> None:
        """`batches` have an `id` and a `translation`. `folder` must outlive the pool."""
        self._langs = langs
        files = [(folder / f"{n}.offsets", folder / f"{n}.text") for n in range(3)]
        with ExitStack() as stack:
            streams = [[stack.enter_context(file.open("wb")) for file in pair] for pair in files]
            for offsets, _ in streams:
                offsets.write(np.int64(0).tobytes())
            for batch in batches:
                columns = batch["id"], *batch["translation"].flatten()
                for column, (offsets, text) in zip(columns, streams, strict=True):
                    _, bounds, data = column.buffers()
                    own = np.frombuffer(bounds, np.int32, len(column) + 1, 4 * column.offset)
                    offsets.write((own[1:] + np.int64(text.tell() - int(own[0]))).tobytes())
                    text.write(data[int(own[0]) : int(own[-1])])
        self._ids, *self._texts = (_mapped(*pair) for pair in files)

    def __len__(self) -> int:
        return len(self._ids)

    def texts(self, lang: str) -> pa.Array:
        return self._texts[self._langs.index(lang)]

    def take(self, rows: np.ndarray) -> tuple[pa.StructArray, pa.Array]:
        """The pairs, and their ids."""
        texts = [column.take(rows).cast(pa.string()) for column in self._texts]
        return pa.StructArray.from_arrays(texts, self._langs), self._ids.take(rows)


def _mapped(*files: Path) -> pa.Array:
    buffers = []
    for file in files:
        with pa.memory_map(str(file)) as mapped:
            buffers.append(mapped.read_buffer())
    return pa.LargeStringArray.from_buffers(buffers[0].size // 8 - 1, *buffers)
