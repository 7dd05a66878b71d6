"""The rows of each cached table that a batch of documents gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts import tables
from cotext.builders.abstracts.labels import relabelled
from cotext.builders.abstracts.rows import (
    lists_by_owner,
    pair_rows,
    screened_pairs,
    screened_sentences,
    sentence_rows,
    sentences_of,
)
from cotext.builders.abstracts.tables import (
    PAIR_BITS,
    SIDES,
    BitextRow,
    DroppedTextRow,
    PairRow,
    RecordRow,
    SentenceRow,
    batch_of,
    file_of,
)
from cotext.builders.abstracts.texts import (
    ArticleText,
    Bitext,
    article_texts,
    kept_sections,
    parallel_texts,
)
from cotext.builders.sampling import mix
from cotext.corpora.identifiers import canonical_identifier
from cotext.corpora.pieces import languages_of
from cotext.corpora.readers.abstracts.metadata import completed
from cotext.documents import (
    Article,
    Bead,
    Langs,
    Metadata,
    Notice,
    ParallelDocument,
    Section,
    Side,
)
from cotext.normalizers.cleaning import clean
from cotext.normalizers.fingerprints import fingerprints
from cotext.normalizers.headings.mapper import HeadingMapper
from cotext.release.columns import with_columns

_NO_METADATA = Metadata()

Unparsed = Article | ParallelDocument | Notice


class SideTexts(NamedTuple):
    """The sentences of one language in a batch, and the index of each one's record."""

    texts: pa.Array
    owners: np.ndarray


class DocumentBatch:
    """The rows of each table that some records give."""

    def __init__(
        self,
        first_number: int,
        records: Sequence[Unparsed],
        pairs: dict[Langs, int],
        pivot: str | None,
        mapper: HeadingMapper,
    ) -> None:
        """`pairs` are those that the records are read for, each with its index in the build."""
        self._pairs, self._langs, self._mapper = pairs, languages_of(pairs), mapper
        self._pivot = pivot
        self._records: list[RecordRow] = []
        self._bitexts: dict[int, Bitext] = {}  # by the index of the record's row
        self._given: list[PairRow] = []
        self._to_align: dict[Langs, list[BitextRow]] = defaultdict(list)
        self._monolingual: dict[str, list[SentenceRow]] = defaultdict(list)
        self._dropped: list[DroppedTextRow] = []
        for count, record in enumerate(records, first_number):
            number = count << PAIR_BITS
            if isinstance(record, Notice):
                self._records.append(
                    RecordRow(number, record.id, record.version, record.reason, cause=record.cause)
                )
            elif isinstance(record, Article):
                self._add_article(number, relabelled(record, self._langs))
            else:
                self._add_parallel(number | pairs[self._langs], record)

    def tables(self) -> dict[str, pa.RecordBatch]:
        sides = []
        for side in (0, 1):
            texts = [sentences_of(bitext[side]) for bitext in self._bitexts.values()]
            owners = np.repeat(np.array(list(self._bitexts), int), list(map(len, texts)))
            flat = pa.array([text for each in texts for text in each], pa.string())
            sides.append(SideTexts(flat, owners))
        parsed = {
            tables.RECORDS: keyed_records(self._records, sides),
            tables.DROPPED_TEXTS: batch_of(DroppedTextRow, self._dropped),
        }
        if self._given:
            pairs = screened_pairs(batch_of(PairRow, self._given), self._langs)
            parsed[file_of(tables.PAIRS, self._langs)] = pairs
        for langs, bitexts in self._to_align.items():
            parsed[file_of(tables.TO_ALIGN, langs)] = batch_of(BitextRow, bitexts)
        for lang, rows in self._monolingual.items():
            if rows:
                parsed[lang] = screened_sentences(batch_of(SentenceRow, rows), lang)
        return parsed

    def _add_article(self, first_number: int, article: Article) -> None:
        texts = {lang: article_texts(article, lang, self._mapper) for lang in self._langs}
        kept = {lang: kept_sections(own) for lang, own in texts.items()}
        present = [p for p in self._pairs if all(kept[lang] for lang in p if lang != self._pivot)]
        parallel = {
            pair: _parallel_part((kept[pair[0]], kept[pair[1]]))
            for pair in present or list(self._pairs)[:1]
        }
        reasons: dict[Langs, list[str | None]] = {pair: [] for pair in parallel}
        first = next(iter(parallel))
        for aside in article.asides:
            reasons[first].append(aside.reason)
            number = first_number | self._pairs[first]
            lang, text = aside.lang or "und", clean(aside.text)
            self._dropped.append(DroppedTextRow(number, "aside", lang, aside.reason, text))
        for lang in self._langs:
            # A language's texts count once, with the pair that takes most of them.
            paired = {
                pair: parallel[pair][pair.index(lang)] if lang in pair else [] for pair in parallel
            }
            pair = max(paired, key=lambda pair: (len(paired[pair]), lang in pair))
            number = first_number | self._pairs[pair]
            reasons[pair] += [text.drop_reason for text in texts[lang]]
            self._dropped += _dropped_texts(number, lang, texts[lang])
            taken = {section.division for own in paired.values() for section in own}
            rest = [section for section in kept[lang] if section.division not in taken]
            start = len(sentences_of(paired[pair]))
            self._monolingual[lang] += sentence_rows(number, rest, start)

        languages = {lang for lang, title in article.titles.items() if title}
        languages.update(article.abstracts, article.bodies or ())
        titles = [article.titles.get(lang or "") for lang in (article.original, "en", *self._langs)]
        metadata = replace(
            article.metadata or Metadata(), title=clean(next(filter(None, titles), "")) or None
        )
        for pair, bitext in parallel.items():
            number, whole = first_number | self._pairs[pair], (kept[pair[0]], kept[pair[1]])
            if bitext[0]:
                self._to_align[pair].append(BitextRow(number, msgspec.msgpack.encode(bitext)))
            size = sum(len(sentences_of(side)) for side in bitext)
            row = record_row(
                number,
                article.id,
                article.group,
                article.original,
                sorted(languages),
                size,
                metadata,
                article.identifiers,
            )
            causes = filter(None, reasons[pair][len(article.asides) * (pair == first) :])
            self._bitexts[len(self._records)] = whole
            self._records.append(
                row._replace(
                    version=article.version,
                    dropped=None if any(whole) else next(causes, "no text in these languages"),
                    license=article.license,
                    domain=article.subject_domain,
                    text_reasons=reasons[pair],
                )
            )

    def _add_parallel(self, number: int, document: ParallelDocument) -> None:
        blocks = parallel_texts(document, self._langs, self._mapper)
        bitext = [first for first, _ in blocks], [second for _, second in blocks]
        self._bitexts[len(self._records)] = bitext
        self._given += pair_rows(number, bitext, _given_beads(blocks), self._langs, scored=False)
        size = sum(len(sentences_of(side)) for side in bitext)
        self._records.append(
            record_row(number, document.id, document.group, document.original, self._langs, size)
        )


def _dropped_texts(
    number: int, lang: str, texts: Iterable[ArticleText]
) -> Iterator[DroppedTextRow]:
    for sections, reason in texts:
        if reason:
            name = "notice" if reason == "copyright notice" else sections[0].division
            yield DroppedTextRow(number, name, lang, reason, " ".join(sentences_of(sections)))


def record_row(
    number: int,
    own_id: str,
    group: str,
    original: str | None,
    languages: Sequence[str],
    parallel_sentences: int,
    metadata: Metadata = _NO_METADATA,
    identifiers: Sequence[str] = (),
) -> RecordRow:
    metadata = completed(metadata, group, identifiers)
    return RecordRow(
        number,
        own_id,
        group_id=group,
        identifiers=sorted(
            set(filter(None, map(canonical_identifier, (group, *identifiers)))) - {group}
        ),
        original=original,
        languages="+".join(languages),
        parallel_sentences=parallel_sentences,
        **{name: getattr(metadata, name) for name in Metadata.__slots__},
    )


def keyed_records(records: Sequence[RecordRow], sides: Sequence[SideTexts]) -> pa.RecordBatch:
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
    """The divisions that both languages have. What is left over is monolingual text.

    A title goes with any other text that has a translation, and captions with their body.
    """
    shared = {each.division for each in bitext[0]} & {each.division for each in bitext[1]}
    shared.update(["title"] * bool(shared), ["caption"] * ("body" in shared))
    first, second = ([each for each in side if each.division in shared] for side in bitext)
    return first, second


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
