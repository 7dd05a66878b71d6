"""The stages of an abstracts build, in order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import cast

import pyarrow as pa

from cotext.builders.abstracts import decide, tables
from cotext.builders.abstracts.assemble import write_pairs, write_sentences
from cotext.builders.abstracts.decide import AS_A_DOCUMENT, RowBatch
from cotext.builders.abstracts.dropped import dropped_batches
from cotext.builders.abstracts.exclusions import apply_exclusions
from cotext.builders.abstracts.metadata import metadata_rows
from cotext.builders.abstracts.parse import ParseSettings, parse_piece
from cotext.builders.abstracts.select import (
    Entry,
    SelectedDocuments,
    read_exclusions,
    read_records,
    read_unreadable,
    select,
)
from cotext.builders.abstracts.tables import file_of
from cotext.builders.counts import DropCounts
from cotext.builders.engine import showing_progress, start_engine
from cotext.builders.job import Job
from cotext.builders.splits.plan import HeldOut, SplitPlan, in_order
from cotext.corpora.drop_reasons import DropReason, count_reasons
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.abstracts import READERS
from cotext.corpora.recipe import Abstracts, AbstractsSource
from cotext.documents import Langs
from cotext.normalizers.headings.mapper import HeadingMapper

# Reading these is a small part of parsing them, so several workers can each read one large file.
_CHEAP_TO_READ = {"bioc", "lines", "tsv"}
_AN_ARTICLE_A_FILE = {"jats", "revman"}
_BYTES_WORTH_A_SHARE = 4 << 20
_UNITS = ("documents", "titles and abstracts", "pairs", "monolingual sentences")


def plan(job: Job, corpus: Abstracts) -> list[Piece]:
    HeadingMapper(corpus.headings)  # a bad override fails here, before any work
    return job.inputs.pieces(corpus.sources, READERS, *corpus.pairs)


def build(job: Job, corpus: Abstracts, pieces: list[Piece]) -> None:
    counts = DropCounts(_UNITS)
    with start_engine(job.workers.count) as engine:
        parsed = _parse(job, corpus, pieces)
        with showing_progress(engine, "select"):
            records, exclusions = read_records(engine, parsed, counts), read_exclusions(engine)
        single_files = sum(
            len(piece.files) for piece in pieces if piece.format in _AN_ARTICLE_A_FILE
        )
        if single_files:
            job.skip_unreadable(read_unreadable(engine), single_files)
    excluded_ids = exclusions["own_id"].combine_chunks()
    selection = select(records, excluded_ids, corpus.pairs, job.earlier["abstracts"], counts)
    lone_pairs = [
        batch for langs in corpus.pairs for batch in decide.read_lone_pairs(parsed, langs)
    ]
    lone_pairs = apply_exclusions(exclusions, records, lone_pairs, counts)
    languages = _commonest(records["languages"])
    del records
    held = {batch.langs for batch in lone_pairs} | set(
        _pairs_with(parsed, corpus, tables.PAIRS, tables.TO_ALIGN)
    )
    if held and (absent := [langs for langs in corpus.pairs if langs not in held]):
        raise job.nothing_to_release(absent[0], DropCounts(()), _documents_are_in(languages))

    pairs, held_out = _align_and_draw(job, corpus, parsed, selection, lone_pairs)
    job.held_out["abstracts"] = held_out
    sets = decide.HeldOutSets(held_out, selection)
    pairs = list(map(sets.with_splits, pairs))
    held_keys = decide.held_out_keys(pairs)
    pairs = [decide.without_doubtful_held_out(batch, corpus.held_out_min_score) for batch in pairs]

    def screened(batches: Iterable[RowBatch]) -> list[RowBatch]:
        batches = [sets.without_leaks(batch, held_keys) for batch in decide.in_input_order(batches)]
        return decide.without_duplicates(batches, selection)

    by_pair = {langs: screened(b for b in pairs if b.langs == langs) for langs in corpus.pairs}
    by_lang = {
        lang: screened(decide.read_sentences(parsed, lang, selection))
        for lang in sorted(corpus.langs)
    }
    decided = [*chain(*by_pair.values(), *by_lang.values())]
    for batch in decided:
        _count_rows(batch, counts)
    # One side of documents in other languages is a sign of the wrong --langs, not a release.
    if not counts.kept("monolingual sentences") or any("+" in each for each in languages):
        for langs, batches in by_pair.items():
            if not any(batch.is_kept.any() for batch in batches):
                raise job.nothing_to_release(
                    langs, counts, *[_documents_are_in(languages)] * bool(languages)
                )

    for langs, batches in by_pair.items():
        write_pairs(job, batches, selection, langs, corpus.bodies)
    for lang, batches in by_lang.items():
        write_sentences(job, batches, selection, lang, corpus.bodies)
    for split in in_order({split for batch in decided for split in batch.splits}):
        job.staging.write_metadata(split, metadata_rows(decided, split, selection))
    job.staging.write_dropped(dropped_batches(parsed, decided, selection))
    job.record_sources(pieces, counts.tallies())


def _parse(job: Job, corpus: Abstracts, pieces: list[Piece]) -> list[Entry]:
    entries, tasks = [], []
    for place, share in _shares(pieces, job.workers.count):
        source = cast(AbstractsSource, pieces[place].source)
        settings = ParseSettings(
            corpus.pairs, corpus.pivot, corpus.headings, source.monolingual, corpus.bodies
        )
        tasks.append(job.parse_task(pieces[place], parse_piece, settings, share))
        entries.append(Entry(tasks[-1].entry, place, source))
    job.workers.fill("parse", tasks)
    return entries


def _shares(pieces: list[Piece], workers: int) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each piece's place, once for each of the workers among which it is shared."""
    sizes = [sum(file.size for file in piece.files) for piece in pieces]
    least = max(sum(sizes) / workers, _BYTES_WORTH_A_SHARE)
    for place, (piece, size) in enumerate(zip(pieces, sizes, strict=True)):
        count = max(round(size / least), 1) if piece.format in _CHEAP_TO_READ else 1
        yield from ((place, (number, count)) for number in range(count))


def _align_and_draw(
    job: Job,
    corpus: Abstracts,
    parsed: list[Entry],
    selection: SelectedDocuments,
    lone_pairs: list[RowBatch],
) -> tuple[list[RowBatch], HeldOut]:
    documents, learnable = selection.documents, ~selection.is_held

    def years() -> Iterator[tuple[str, int | None]]:
        training = documents.select(["group_id", "year"]).filter(learnable)
        yield from zip(*training.to_pydict().values(), strict=True)

    def read_pairs(entries: Sequence[Entry], langs: Langs) -> list[RowBatch]:
        return decide.read_pairs(entries, langs, selection, corpus.min_score)

    def with_pools(pairs: list[RowBatch]) -> tuple[list[RowBatch], *tuple[list[str], ...]]:
        pools = (
            decide.drawable_groups([b for b in pairs if b.langs == langs], selection) + groups
            for langs, groups in lone_groups.items()
        )
        return pairs, *(list(pools) if plan.total else [])

    plan = SplitPlan.of(corpus, job.seed, selection.kept, years())
    given = [batch for langs in corpus.pairs for batch in read_pairs(parsed, langs)] + lone_pairs
    lone_groups = {
        langs: decide.lone_candidates([b for b in lone_pairs if b.langs == langs], plan)
        for langs in corpus.pairs
    }
    if not (unaligned := _pairs_with(parsed, corpus, tables.TO_ALIGN)):
        return given, plan.draw(*with_pools(given)[1:])
    from cotext.builders.abstracts.align import align, learn  # the aligner is slow to import

    def aligned(groups: list[str]) -> tuple[list[RowBatch], *tuple[list[str], ...]]:
        pairs = list(given)
        for langs in unaligned:
            lexicon = learn(parsed, selection, groups, langs)
            pairs += read_pairs(align(job, parsed, lexicon, langs, corpus.embeddings), langs)
        return with_pools(pairs)

    is_parallel = documents["parallel_sentences"].to_numpy() > 0
    groups = documents["group_id"].filter(is_parallel & learnable).to_pylist()
    return plan.align_and_draw([*groups, *chain(*lone_groups.values())], aligned)


def _pairs_with(parsed: Sequence[Entry], corpus: Abstracts, *names: str) -> list[Langs]:
    """The pairs of languages that have rows in any of these tables."""
    return [
        langs
        for langs in corpus.pairs
        if any((entry.folder / file_of(name, langs)).exists() for entry in parsed for name in names)
    ]


def _count_rows(batch: RowBatch, counts: DropCounts) -> None:
    by_reason = count_reasons(batch.reasons[batch.reasons != DropReason.DOCUMENT_DROPPED])
    if batch.documents is None:
        documents = {reason.label: by_reason.pop(reason.label, 0) for reason in AS_A_DOCUMENT}
        counts.add("documents", batch.source.name, documents | {None: by_reason.total()})
    counts.add(batch.unit, batch.source.name, by_reason)


def _commonest(languages: pa.Array) -> list[str]:
    """The combinations that documents have, such as `en+fr`."""
    counts = {each["values"]: each["counts"] for each in languages.value_counts().to_pylist()}
    return sorted(filter(None, counts), key=lambda name: (-counts[name], name))


def _documents_are_in(languages: list[str]) -> str:
    return f"the documents are in {', '.join(languages[:8]) or 'other languages'}"
