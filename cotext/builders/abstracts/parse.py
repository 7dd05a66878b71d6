"""The parse stage: one piece of input to records, and their text in sections."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.document_batch import (
    DocumentBatch,
    SideTexts,
    Unparsed,
    keyed_records,
    record_row,
)
from cotext.builders.abstracts.rows import (
    line_pairs,
    screened_pairs,
)
from cotext.builders.abstracts.tables import PAIR_BITS, file_of
from cotext.builders.batch_files import BatchWriter
from cotext.corpora.pieces import Piece, languages_of
from cotext.corpora.readers.abstracts import READERS
from cotext.documents import (
    Article,
    Langs,
    Notice,
    ParallelDocument,
    ParallelLines,
    Record,
)
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.headings.mapper import HeadingMapper
from cotext.release.columns import with_columns

_BATCH_CHARACTERS = 2_000_000  # some 600 abstracts; a batch is one task of the align stage
_CHARACTERS_A_RECORD = 60  # what its row costs


class ParseSettings(NamedTuple):
    pairs: list[Langs]  # of the whole build
    pivot: str | None
    headings: dict[str, str]
    monolingual: bool
    bodies: bool = False


def parse_piece(
    piece: Piece, settings: ParseSettings, share: tuple[int, int], key: str, folder: Path
) -> None:
    """With a `share` of (k, n), all batches are read and every nth, from the kth, is parsed."""
    langs = languages_of(piece.pairs)
    reader = READERS[piece.format]
    options = {"bodies": settings.bodies} if hasattr(reader, "HAS_BODIES") else {}
    records: Iterable[Record] = reader.read(piece.files, langs, settings.monolingual, **options)
    pairs = {pair: settings.pairs.index(pair) for pair in piece.pairs}
    mapper = HeadingMapper(settings.headings)
    with BatchWriter(folder) as writer:
        records_file = None  # in Parquet, for the engine
        for number, batch in islice(_batches(records), share[0], None, share[1]):
            if isinstance(batch, ParallelLines):
                parsed = _parse_lines(number, batch, langs, settings)
            else:
                parsed = DocumentBatch(number, batch, pairs, settings.pivot, mapper).tables()
            if rows := parsed.pop(tables.RECORDS, None):
                rows = with_columns(rows, piece=pa.repeat(key, len(rows)))
                records_file = records_file or writer.enter_context(
                    pq.ParquetWriter(folder / tables.RECORDS, rows.schema, compression="lz4")
                )
                records_file.write_batch(rows)
            for name, rows in parsed.items():
                writer.write(name, rows)


def _batches(records: Iterable[Record]) -> Iterator[tuple[int, ParallelLines | list[Unparsed]]]:
    """Each batch, after the number of its first record. Each of its lines counts as a record."""
    number = size = 0
    waiting: list[Unparsed] = []
    for record in records:
        if waiting and (size >= _BATCH_CHARACTERS or isinstance(record, ParallelLines)):
            yield number, waiting
            number, waiting, size = number + len(waiting), [], 0
        if not isinstance(record, ParallelLines):
            waiting.append(record)
            size += _CHARACTERS_A_RECORD + (0 if isinstance(record, Notice) else _length(record))
        elif len(record.ids):
            yield number, record
            number += len(record.ids)
    if waiting:
        yield number, waiting


def _length(document: Article | ParallelDocument) -> int:
    if isinstance(document, ParallelDocument):
        return sum(len(line) for each in document.blocks for side in each.lines for line in side)
    divisions = (division for each in document.abstracts.values() for division in each)
    size = sum(len(passage.text) for division in divisions for passage in division.passages)
    return size + sum(len(each.text) for each in chain(*(document.bodies or {}).values()))


def _parse_lines(
    first_number: int, batch: ParallelLines, langs: Langs, settings: ParseSettings
) -> dict[str, pa.RecordBatch]:
    texts = [clean_all(side.cast(pa.string())) for side in batch.texts]
    places = np.arange(len(batch.ids))
    numbers = (first_number + places) << PAIR_BITS | settings.pairs.index(langs)
    if batch.groups is None:
        pairs = line_pairs(numbers, np.zeros_like(places), texts)
        original = pa.repeat(pa.scalar(batch.original, pa.string()), len(places))
        pairs = with_columns(pairs, own_id=batch.ids.cast(pa.string()), original=original)
        return {file_of(tables.LONE_PAIRS, langs): screened_pairs(pairs, langs, settings.pivot)}
    opens = np.append(True, pc.not_equal(batch.ids[1:], batch.ids[:-1]))
    starts, owners = np.flatnonzero(opens), np.cumsum(opens) - 1
    records = [
        record_row(number, own_id, group, batch.original, langs, 2 * size)
        for number, own_id, group, size in zip(
            numbers[starts].tolist(),
            batch.ids.take(starts).to_pylist(),
            batch.groups.take(starts).to_pylist(),
            np.bincount(owners).tolist(),
            strict=True,
        )
    ]
    positions = places - starts[owners] if batch.positions is None else batch.positions
    pairs = line_pairs(numbers[starts[owners]], positions, texts)
    return {
        tables.RECORDS: keyed_records(records, [SideTexts(side, owners) for side in texts]),
        file_of(tables.PAIRS, langs): screened_pairs(pairs, langs),
    }
