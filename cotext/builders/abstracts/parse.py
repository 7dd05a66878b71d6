"""The parse stage: one piece of input to records, and their text in sections."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.rows import (
    line_pairs,
    lists_by_owner,
    pair_rows,
    screened_pairs,
    screened_sentences,
    sentence_rows,
    sentences_of,
)
from cotext.builders.abstracts.tables import (
    SIDES,
    BitextRow,
    PairRow,
    RecordRow,
    SentenceRow,
    batch_of,
    with_columns,
)
from cotext.builders.abstracts.texts import Bitext, article_texts, parallel_texts
from cotext.builders.batch_files import BatchWriter
from cotext.builders.sampling import mix
from cotext.corpora.identifiers import canonical_identifier
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.abstracts import bioc, excluded, jats, lines, pubmed, revman, tmx, tsv
from cotext.documents import (
    Article,
    Bead,
    Langs,
    Notice,
    ParallelDocument,
    ParallelLines,
    Record,
    Section,
    Side,
)
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.fingerprints import fingerprints
from cotext.normalizers.headings.mapper import HeadingMapper

READERS: dict[str, Any] = {
    reader.__name__.rpartition(".")[2]: reader
    for reader in (pubmed, bioc, jats, revman, tmx, tsv, lines, excluded)
}
_BATCH_CHARACTERS = 2_000_000  # some 600 abstracts; a batch is one task of the align stage
_CHARACTERS_A_RECORD = 60  # what its row costs

_Unparsed = Article | ParallelDocument | Notice


class _SideTexts(NamedTuple):
    """The sentences of one language in a batch, and the index of each one's record."""

    texts: pa.Array
    owners: np.ndarray


def parse_piece(
    piece: Piece,
    langs: Langs,
    headings: dict[str, str],
    monolingual: bool,
    share: tuple[int, int],
    key: str,
    folder: Path,
) -> None:
    """With a `share` of (k, n), all batches are read and every nth, from the kth, is parsed."""
    records: Iterable[Record] = READERS[piece.format].read(piece.files, langs, monolingual)
    mapper = HeadingMapper(headings)
    with BatchWriter(folder) as writer:
        records_file = None  # in Parquet, for the engine
        for number, batch in islice(_batches(records), share[0], None, share[1]):
            if isinstance(batch, ParallelLines):
                parsed = _parse_lines(number, batch, langs)
            else:
                parsed = _DocumentBatch(number, batch, langs, mapper).tables()
            if rows := parsed.pop(tables.RECORDS, None):
                rows = with_columns(rows, piece=pa.repeat(key, len(rows)))
                records_file = records_file or writer.enter_context(
                    pq.ParquetWriter(folder / tables.RECORDS, rows.schema, compression="lz4")
                )
                records_file.write_batch(rows)
            for name, rows in parsed.items():
                writer.write(name, rows)


def _batches(records: Iterable[Record]) -> Iterator[tuple[int, ParallelLines | list[_Unparsed]]]:
    """Each batch, after the number of its first record. Each of its lines counts as a record."""
    number = size = 0
    waiting: list[_Unparsed] = []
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
    return sum(len(passage.text) for division in divisions for passage in division.passages)


def _parse_lines(
    first_number: int, batch: ParallelLines, langs: Langs
) -> dict[str, pa.RecordBatch]:
    texts = [clean_all(side.cast(pa.string())) for side in batch.texts]
    places = np.arange(len(batch.ids))
    if batch.groups is None:
        pairs = line_pairs(first_number + places, np.zeros_like(places), texts)
        original = pa.repeat(pa.scalar(batch.original, pa.string()), len(places))
        pairs = with_columns(pairs, own_id=batch.ids.cast(pa.string()), original=original)
        return {tables.LONE_PAIRS: screened_pairs(pairs, langs)}
    opens = np.append(True, pc.not_equal(batch.ids[1:], batch.ids[:-1]))
    starts, owners = np.flatnonzero(opens), np.cumsum(opens) - 1
    records = [
        _given_record(first_number + start, own_id, group, batch.original, langs, 2 * size)
        for start, own_id, group, size in zip(
            starts.tolist(),
            batch.ids.take(starts).to_pylist(),
            batch.groups.take(starts).to_pylist(),
            np.bincount(owners).tolist(),
            strict=True,
        )
    ]
    positions = places - starts[owners] if batch.positions is None else batch.positions
    pairs = line_pairs(first_number + starts[owners], positions, texts)
    return {
        tables.RECORDS: _keyed_records(records, [_SideTexts(side, owners) for side in texts]),
        tables.PAIRS: screened_pairs(pairs, langs),
    }


class _DocumentBatch:
    """The rows of each table that some documents give."""

    def __init__(
        self, first_number: int, documents: Sequence[_Unparsed], langs: Langs, mapper: HeadingMapper
    ) -> None:
        self._langs, self._mapper = langs, mapper
        self._records: list[RecordRow] = []
        self._pairs: list[PairRow] = []
        self._to_align: list[BitextRow] = []
        self._monolingual: dict[str, list[SentenceRow]] = {lang: [] for lang in langs}
        self._bitexts: dict[int, Bitext] = {}  # by the index of the record
        for number, document in enumerate(documents, first_number):
            if isinstance(document, Notice):
                record = RecordRow(number, document.id, document.version, document.reason)
            elif isinstance(document, Article):
                record = self._add_article(number, document)
            else:
                record = self._add_parallel(number, document)
            self._records.append(record)

    def tables(self) -> dict[str, pa.RecordBatch]:
        sides = []
        for side in (0, 1):
            texts = [sentences_of(bitext[side]) for bitext in self._bitexts.values()]
            owners = np.repeat(np.array(list(self._bitexts), int), list(map(len, texts)))
            flat = pa.array([text for each in texts for text in each], pa.string())
            sides.append(_SideTexts(flat, owners))
        parsed = {
            tables.RECORDS: _keyed_records(self._records, sides),
            tables.TO_ALIGN: batch_of(BitextRow, self._to_align),
        }
        if self._pairs:
            parsed[tables.PAIRS] = screened_pairs(batch_of(PairRow, self._pairs), self._langs)
        for lang, rows in self._monolingual.items():
            if rows:
                parsed[lang] = screened_sentences(batch_of(SentenceRow, rows), lang)
        return parsed

    def _add_article(self, number: int, article: Article) -> RecordRow:
        bitext, reasons = article_texts(article, self._langs, self._mapper)
        self._bitexts[len(self._records)] = bitext
        parallel = _parallel_part(bitext)
        if parallel[0]:
            self._to_align.append(BitextRow(number, msgspec.msgpack.encode(parallel)))
        sizes = [len(sentences_of(side)) for side in parallel]
        for lang, whole, paired, size in zip(self._langs, bitext, parallel, sizes, strict=True):
            self._monolingual[lang] += sentence_rows(number, whole[len(paired) :], start=size)
        languages = {lang for lang, title in article.titles.items() if title}
        causes = (reason for reason in reasons if reason not in (None, "not the abstract"))
        return RecordRow(
            number,
            article.id,
            article.version,
            dropped=None if any(bitext) else next(causes, "no text in these languages"),
            group_id=article.group,
            identifiers=_identifiers(article.group, *article.identifiers),
            license=article.license,
            original=article.original,
            languages="+".join(sorted(languages | set(article.abstracts))),
            parallel_sentences=sum(sizes),
            text_reasons=reasons,
        )

    def _add_parallel(self, number: int, document: ParallelDocument) -> RecordRow:
        blocks = parallel_texts(document, self._langs, self._mapper)
        bitext = [first for first, _ in blocks], [second for _, second in blocks]
        self._bitexts[len(self._records)] = bitext
        self._pairs += pair_rows(number, bitext, _given_beads(blocks), self._langs, scored=False)
        size = sum(len(sentences_of(side)) for side in bitext)
        return _given_record(
            number, document.id, document.group, document.original, self._langs, size
        )


def _given_record(
    number: int, own_id: str, group: str, original: str | None, langs: Langs, sentences: int
) -> RecordRow:
    return RecordRow(
        number,
        own_id,
        group_id=group,
        identifiers=_identifiers(group),
        original=original,
        languages="+".join(langs),
        parallel_sentences=sentences,
    )


def _identifiers(group: str, *others: str) -> list[str]:
    return sorted(set(filter(None, map(canonical_identifier, (group, *others)))) - {group})


def _keyed_records(records: Sequence[RecordRow], sides: Sequence[_SideTexts]) -> pa.RecordBatch:
    """With a key of each one's whole text, and those of its long sentences in each language."""
    batch = batch_of(RecordRow, records)
    is_parallel = pc.fill_null(batch["parallel_sentences"], 0).to_numpy() > 0
    whole, columns = np.zeros(len(batch), np.uint64), {}
    for salt, (name, side) in enumerate(zip(SIDES, sides, strict=True)):
        keys = fingerprints(side.texts)
        places = np.arange(len(side.owners)) - np.searchsorted(side.owners, side.owners)
        np.add.at(whole, side.owners, mix(keys.strict + places.astype(np.uint64), salt))
        owners = side.owners[keys.owners]
        compared = is_parallel[owners]  # monolingual text is screened sentence by sentence
        columns[name] = lists_by_owner(keys.sentences[compared], owners[compared], len(batch))
    return with_columns(batch, duplicate_key=whole, **columns)


def _parallel_part(bitext: Bitext) -> Bitext:
    """All of it if both languages have an abstract, else the titles if both have one.

    What is left over is monolingual text.
    """
    if all(sections and sections[-1].tag != "H1" for sections in bitext):
        return bitext
    if all(sections and sections[0].tag == "H1" for sections in bitext):
        return bitext[0][:1], bitext[1][:1]
    return [], []


def _given_beads(blocks: Sequence[tuple[Section, Section]]) -> list[Bead]:
    beads, src, tgt = [], 0, 0
    for first, second in blocks:
        if len(first.sentences) == len(second.sentences):
            beads += [Bead((src + n,), (tgt + n,), 1.0) for n in range(len(first.sentences))]
        else:
            beads += [bead.shifted(src, tgt) for bead in _repair(first, second)]
        src, tgt = src + len(first.sentences), tgt + len(second.sentences)
    return beads


def _repair(first: Section, second: Section) -> list[Bead]:
    """Beads for a section in which one language has a line too many."""
    from cotext.normalizers.alignment import align_documents, learn_lexicon  # slow to import

    sides = [(Side(first.sentences), Side(second.sentences))]
    (beads,) = align_documents(sides, learn_lexicon(sides))
    if any(bead.src and bead.tgt for bead in beads):
        return beads
    # The source says that the two are translations, even if the aligner cannot see where.
    return [Bead(tuple(range(len(first.sentences))), tuple(range(len(second.sentences))), 1.0)]
