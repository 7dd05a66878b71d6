"""The parse stage: one piece of input to records, and their text in sections."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import msgspec

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.rows import Row, lone_pair_row, pair_rows, sentence_rows
from cotext.builders.abstracts.texts import Bitext, article_texts, parallel_texts
from cotext.builders.engine import TableWriter
from cotext.corpora.pieces import Piece
from cotext.corpora.readers import bioc, excluded, jats, lines, pubmed, revman, tmx, tsv
from cotext.documents import (
    Article,
    Bead,
    Block,
    Langs,
    Notice,
    ParallelDocument,
    ParallelLines,
    Record,
    Section,
    Side,
)
from cotext.normalizers.cleaning import clean
from cotext.normalizers.fingerprints import fingerprint
from cotext.normalizers.headings import HeadingMapper

READERS: dict[str, Any] = {
    reader.__name__.rpartition(".")[2]: reader
    for reader in (pubmed, bioc, jats, revman, tmx, tsv, lines, excluded)
}
_BITEXTS_IN_A_GROUP = 2_000  # a group is one task of the align stage


def parse_piece(
    piece: Piece,
    langs: Langs,
    headings: dict[str, str],
    monolingual: bool,
    share: tuple[int, int],
    key: str,
    folder: Path,
) -> None:
    """With a `share` of (k, n), all records are read and every nth, from the kth, is parsed."""
    records: Iterable[Record] = READERS[piece.format].read(piece.files, langs, monolingual)
    with ExitStack() as stack:
        parser = _Parser(langs, HeadingMapper(headings), stack, folder)
        for number, record in islice(enumerate(_documents(records)), share[0], None, share[1]):
            parser.add((key, number), record)


def _documents(records: Iterable[Record]) -> Iterable[Article | ParallelDocument | Notice]:
    for record in records:
        if not isinstance(record, ParallelLines):
            yield record
            continue
        columns = record.ids, record.groups or record.ids, *record.texts
        lines = zip(*(column.to_pylist() for column in columns), strict=True)
        for (own_id, group), run in groupby(lines, lambda line: line[:2]):
            *_, firsts, seconds = zip(*run, strict=True)
            yield ParallelDocument(own_id, group, [Block((firsts, seconds))], record.original)


class _Parser:
    def __init__(self, langs: Langs, mapper: HeadingMapper, stack: ExitStack, folder: Path) -> None:
        self._langs, self._mapper = langs, mapper
        self._records = stack.enter_context(TableWriter(folder / "records", tables.RECORDS))
        self._pairs = stack.enter_context(TableWriter(folder / "pairs", tables.PAIRS))
        self._sentences = stack.enter_context(TableWriter(folder / "sentences", tables.SENTENCES))
        self._to_align = stack.enter_context(
            TableWriter(folder / "to_align", tables.TO_ALIGN, _BITEXTS_IN_A_GROUP)
        )

    def add(self, name: Row, record: Article | ParallelDocument | Notice) -> None:
        if isinstance(record, Notice):
            self._records.append((*name, record.id, record.version, record.reason, *[None] * 7))
        elif isinstance(record, Article):
            self._add_article(name, record)
        else:
            self._add_parallel(name, record)

    def _add_article(self, name: Row, article: Article) -> None:
        bitext, fates = article_texts(article, self._langs, self._mapper)
        parallel = _parallel_part(bitext)
        if parallel[0]:
            self._to_align.append((*name, msgspec.msgpack.encode(parallel)))
        for lang, whole, paired in zip(self._langs, bitext, parallel, strict=True):
            for row in sentence_rows(whole[len(paired) :], lang, start=_count(paired)):
                self._sentences.append((*name, *row))
        languages = {lang for lang, title in article.titles.items() if title}
        flaws = [fate for fate in fates if fate not in (None, "not the abstract")]
        self._records.append(
            (
                *name,
                article.id,
                article.version,
                None if any(bitext) else next(iter(flaws), "no text in these languages"),
                article.group,
                article.license,
                article.original,
                "+".join(sorted(languages | set(article.abstracts))),
                fingerprint("".join(_sentences(bitext))),
                _count(parallel[0]) + _count(parallel[1]),
                fates,
            )
        )

    def _add_parallel(self, name: Row, document: ParallelDocument) -> None:
        rows, sentences = self._given_rows(document)
        for row in rows:
            self._pairs.append((*name, *row))
        self._records.append(
            (
                *name,
                document.id,
                None,
                None,
                document.group,
                None,
                document.original,
                "+".join(self._langs),
                fingerprint("".join(sentences)),
                len(sentences),
                None,
            )
        )

    def _given_rows(self, document: ParallelDocument) -> tuple[Iterable[Row], Sequence[str]]:
        """With the sentences of both languages."""
        match document.blocks:
            case [Block(([first], [second]), None, None)]:
                texts = clean(first), clean(second)
                return [lone_pair_row(texts, self._langs)], texts
        blocks = parallel_texts(document, self._langs, self._mapper)
        bitext = [first for first, _ in blocks], [second for _, second in blocks]
        rows = pair_rows(bitext, _given_beads(blocks), self._langs, scored=False)
        return rows, _sentences(bitext)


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


def _count(sections: Sequence[Section]) -> int:
    return sum(len(section.sentences) for section in sections)


def _sentences(bitext: Bitext) -> list[str]:
    return [text for side in bitext for each in side for text in each.sentences]
