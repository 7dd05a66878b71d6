"""A config as row groups, of which a caller reads only the columns and the groups it needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from cotext.release.reader import Release

# Columns of few values, which are several times faster to read and to count as dictionaries.
_LABELS = {name: name for name in ("source", "license", "section", "section_origin", "bead")} | {
    "context_origin": "context_origin.list.element"
}


@dataclass(frozen=True, slots=True)
class RowGroup:
    file: Path
    metadata: pq.FileMetaData
    number: int
    split: str
    rows: range  # counted through the whole config

    def read(self, columns: Sequence[str]) -> pa.Table:
        labels = [_LABELS[column] for column in columns if column in _LABELS]
        with pq.ParquetFile(self.file, metadata=self.metadata, read_dictionary=labels) as shard:
            return shard.read_row_group(self.number, columns, use_threads=False)


def row_groups(release: Release, config: str) -> list[RowGroup]:
    splits = release.config(config).splits
    return row_groups_in((file, split) for split in splits for file in release.files(config, split))


def row_groups_in(files: Iterable[tuple[Path, str]]) -> list[RowGroup]:
    """Each file comes with its split."""
    groups: list[RowGroup] = []
    for file, split in files:
        metadata = pq.read_metadata(file)
        for number in range(metadata.num_row_groups):
            start = groups[-1].rows.stop if groups else 0
            rows = range(start, start + metadata.row_group(number).num_rows)
            groups.append(RowGroup(file, metadata, number, split, rows))
    return groups


def read_rows(
    groups: Sequence[RowGroup], rows: range, columns: Sequence[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Those of `rows` that exist, each with its number."""
    for group in groups:
        start, stop = max(rows.start, group.rows.start), min(rows.stop, group.rows.stop)
        if start < stop:
            table = group.read(columns).slice(start - group.rows.start, stop - start)
            yield from enumerate(table.to_pylist(), start)
