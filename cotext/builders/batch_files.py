"""Tables that the parallel stages leave in the cache, read back by batch and by column."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

_WRITE_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class BatchWriter(ExitStack):
    """Appends batches to named files in a folder. A table without rows has no file."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._writers: dict[str, pa.ipc.RecordBatchFileWriter] = {}

    def write(self, name: str, batch: pa.RecordBatch) -> None:
        if not len(batch):
            return
        if name not in self._writers:
            writer = pa.ipc.new_file(self._folder / name, batch.schema, options=_WRITE_OPTIONS)
            self._writers[name] = self.enter_context(writer)
        self._writers[name].write_batch(batch)


@dataclass(frozen=True, slots=True)
class CachedBatch:
    file: Path
    index: int
    names: list[str]  # of its columns

    def read(self, *columns: str) -> pa.RecordBatch:
        """All columns, unless some are named."""
        fields = sorted(map(self.names.index, columns))
        options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
        with pa.OSFile(str(self.file)) as stream:
            return pa.ipc.open_file(stream, options=options).get_batch(self.index)


def cached_batches(file: Path) -> Iterator[CachedBatch]:
    if file.exists():
        with pa.OSFile(str(file)) as stream:
            reader = pa.ipc.open_file(stream)
            count, names = reader.num_record_batches, reader.schema.names
        yield from (CachedBatch(file, index, names) for index in range(count))
