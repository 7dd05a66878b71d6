"""Rows to Parquet shards whose bytes depend on the rows alone."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cotext.cache import sha256_of
from cotext.errors import CotextError
from cotext.release.manifest import Shard

# Small row groups and a page index let the Hub's viewer, and streaming, read a little at a time.
ROWS_IN_A_GROUP = 10_000
GROUPS_IN_A_SHARD = 50
_SELDOM_REPEATED = ("id", "text", "translation", "context", "context_ids", "candidates", "title")

Batches = Iterable[pa.RecordBatch | pa.Table]


class RowDigest:
    """SHA-256 of values, column by column, so that where batches end makes no difference."""

    def __init__(self) -> None:
        self._streams: dict[str, hashlib._Hash] = defaultdict(hashlib.sha256)

    def update(self, batch: pa.RecordBatch) -> None:
        for name, column in zip(batch.column_names, batch.columns, strict=True):
            self._add(name, column)

    def hexdigest(self) -> str:
        lines = (f"{name} {stream.hexdigest()}\n" for name, stream in sorted(self._streams.items()))
        return hashlib.sha256("".join(lines).encode()).hexdigest()

    def _add(self, name: str, array: pa.Array) -> None:
        self._add_numbers(f"{name} null", array.is_null().cast(pa.uint8()))
        if array.null_count:
            array = array.drop_null()
        if pa.types.is_struct(array.type):
            for field, child in zip(array.type, array.flatten(), strict=True):
                self._add(f"{name}.{field.name}", child)
        elif pa.types.is_list(array.type):
            self._add_numbers(f"{name} length", array.value_lengths())
            self._add(f"{name}[]", array.flatten())
        elif pa.types.is_string(array.type):
            self._add_numbers(f"{name} length", pc.binary_length(array))
            stream, (_, offsets, text) = self._streams[name], array.buffers()
            if len(array) and text:
                bounds = (
                    memoryview(offsets).cast("B")[: 4 * (array.offset + len(array) + 1)].cast("i")
                )
                stream.update(text[bounds[array.offset] : bounds[-1]])
        else:
            self._add_numbers(name, array.cast(pa.uint8()) if array.type == pa.bool_() else array)

    def _add_numbers(self, name: str, array: pa.Array) -> None:
        stream, width = self._streams[name], array.type.byte_width
        if len(array):
            stream.update(array.buffers()[1].slice(array.offset * width, len(array) * width))


def write_shards(
    folder: Path, prefix: str, schema: pa.Schema, batches: Batches, first_number: int = 0
) -> list[Shard]:
    """Writes `folder/prefix-NUMBER-HASH.parquet`, as many as the rows need; none for no rows.

    `datasets` caches a folder by its card, so the names that the card lists must tell the content.
    """
    shards: list[Shard] = []
    groups, labels = in_row_groups(schema, batches), list(_label_paths(schema))
    for first_group in groups:
        stem = f"{prefix}-{first_number + len(shards):05d}"
        unnamed = folder / f"{stem}.unfinished"
        unnamed.parent.mkdir(parents=True, exist_ok=True)
        digest, rows = RowDigest(), 0
        with pq.ParquetWriter(
            unnamed, schema, compression="zstd", use_dictionary=labels, write_page_index=True
        ) as writer:
            for group in chain([first_group], islice(groups, GROUPS_IN_A_SHARD - 1)):
                writer.write_batch(group)
                digest.update(group)
                rows += len(group)
        sha256 = sha256_of(unnamed)
        path = f"{stem}-{sha256[:16]}.parquet"
        shards.append(Shard(path, rows, unnamed.stat().st_size, sha256, digest.hexdigest()))
        unnamed.replace(folder / path)
    return shards


def _label_paths(fields: Iterable[pa.Field], prefix: str = "") -> Iterator[str]:
    """The Parquet columns that gain from a dictionary. Trying one on text is wasted time."""
    for field in (each for each in fields if each.name not in _SELDOM_REPEATED):
        path, kind = prefix + field.name, field.type
        if pa.types.is_list(kind):
            path, kind = f"{path}.list.element", kind.value_type
        yield from _label_paths(kind, f"{path}.") if pa.types.is_struct(kind) else [path]


def read_shards(
    files: Iterable[Path], columns: Sequence[str] | None = None
) -> Iterator[pa.RecordBatch]:
    for file in files:
        try:
            with pq.ParquetFile(file) as shard:
                yield from shard.iter_batches(ROWS_IN_A_GROUP, columns=columns)
        except (OSError, pa.ArrowInvalid) as error:
            raise CotextError(f"{file}: missing or damaged: {error}") from None


def in_row_groups(schema: pa.Schema, batches: Batches) -> Iterator[pa.RecordBatch]:
    waiting = pa.Table.from_batches([], schema)
    for batch in batches:
        table = pa.table(batch).select(schema.names).cast(schema)
        waiting = pa.concat_tables([waiting, table])
        while len(waiting) >= ROWS_IN_A_GROUP:
            yield pa.concat_batches(waiting[:ROWS_IN_A_GROUP].to_batches())
            waiting = waiting[ROWS_IN_A_GROUP:]
    if len(waiting):
        yield pa.concat_batches(waiting.to_batches())
