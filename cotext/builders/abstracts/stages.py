"""The stages of an abstracts build, in order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.abstracts import decide, tables
from cotext.builders.abstracts.assemble import write_pairs, write_sentences
from cotext.builders.abstracts.decide import RowBatch
from cotext.builders.abstracts.parse import READERS, parse_piece
from cotext.builders.abstracts.select import (
    Entry,
    SelectedDocuments,
    names_of,
    read_exclusions,
    read_records,
    select,
)
from cotext.builders.abstracts.tables import DropReason
from cotext.builders.counts import DropCounts
from cotext.builders.engine import showing_progress, start_engine
from cotext.builders.job import Job
from cotext.builders.splits.plan import HeldOut, SplitPlan
from cotext.corpora.pieces import Piece
from cotext.corpora.recipe import Abstracts, AbstractsSource
from cotext.documents import EXCLUSION
from cotext.errors import CotextError
from cotext.normalizers.headings.mapper import HeadingMapper

# Reading these is a small part of parsing them, so several workers can each read one large file.
_CHEAP_TO_READ = {"bioc", "lines", "tsv"}
_BYTES_WORTH_A_SHARE = 4 << 20
_UNITS = ("documents", "titles and abstracts", "pairs", "monolingual sentences")
# A lone pair is a document too, and these are reasons to drop a document.
_AS_A_DOCUMENT = (DropReason.DUPLICATE, DropReason.EXCLUDED_BY_THE_RECIPE)


def plan(job: Job, corpus: Abstracts) -> list[Piece]:
    HeadingMapper(corpus.headings)  # a bad override fails here, before any work
    return job.inputs.pieces(corpus.sources, READERS, corpus.pair)


def build(job: Job, corpus: Abstracts, pieces: list[Piece]) -> None:
    langs, counts = corpus.pair, DropCounts(_UNITS)
    with start_engine(job.workers.count) as engine:
        parsed = _parse(job, corpus, pieces)
        with showing_progress(engine, "select"):
            records, exclusions = read_records(engine, parsed, counts), read_exclusions(engine)
    excluded_ids = exclusions["own_id"].combine_chunks()
    selection = select(records, excluded_ids, langs, job.earlier["abstracts"], counts)
    lone_pairs = _apply_exclusions(exclusions, records, decide.read_lone_pairs(parsed), counts)
    languages = Counter(
        {each["values"]: each["counts"] for each in records["languages"].value_counts().to_pylist()}
    )
    del records

    pairs, held_out = _align_and_draw(job, corpus, parsed, selection, lone_pairs)
    job.held_out["abstracts"] = held_out
    sets = decide.HeldOutSets(held_out, selection)
    pairs = list(map(sets.with_splits, pairs))
    held_keys = decide.held_out_keys(pairs)

    def screened(batches: Sequence[RowBatch], unit: str) -> list[RowBatch]:
        batches = [sets.without_leaks(batch, held_keys) for batch in decide.in_input_order(batches)]
        batches = decide.without_duplicates(batches, selection)
        for batch in batches:
            _count_rows(batch, unit, counts)
        return batches

    pairs = screened(pairs, "pairs")
    sentences = {
        lang: screened(decide.read_sentences(parsed, lang, selection), "monolingual sentences")
        for lang in langs
    }
    _refuse_if_empty(
        job,
        corpus,
        counts,
        [
            name
            for name, _ in sorted(languages.items(), key=lambda item: (-item[1], item[0]))
            if name
        ],
    )

    write_pairs(job, pairs, selection, langs)
    for lang, batches in sentences.items():
        write_sentences(job, batches, selection, lang)
    job.account(pieces, counts.tallies())


def _parse(job: Job, corpus: Abstracts, pieces: list[Piece]) -> list[Entry]:
    entries, tasks = [], []
    for place, share in _shares(pieces, job.workers.count):
        source = cast(AbstractsSource, pieces[place].source)
        settings = corpus.pair, corpus.headings, source.monolingual, share
        tasks.append(job.parse_task(pieces[place], parse_piece, *settings))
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


def _apply_exclusions(
    exclusions: pa.Table, records: pa.RecordBatch, lone_pairs: list[RowBatch], counts: DropCounts
) -> list[RowBatch]:
    """Counts the ids that name nothing apart, and drops the lone pairs that the others name."""
    if not exclusions:
        return lone_pairs
    ids = exclusions["own_id"].combine_chunks()
    names, _ = names_of(records)
    found = names.filter(pc.is_in(names, ids)).to_pylist()
    if pc.match_substring(ids, "/").true_count:  # as every name of a lone pair has
        results = [decide.exclude_lone_pairs(batch, ids) for batch in lone_pairs]
        lone_pairs = [batch for batch, _ in results]
        found += [name for _, own in results for name in own]
    is_found = pc.is_in(ids, pa.array(found, pa.string()))
    counts.add_column(
        "documents", exclusions["source"], pc.if_else(is_found, EXCLUSION, "id of no document")
    )
    return lone_pairs


def _align_and_draw(
    job: Job,
    corpus: Abstracts,
    parsed: list[Entry],
    selection: SelectedDocuments,
    lone_pairs: list[RowBatch],
) -> tuple[list[RowBatch], HeldOut]:
    plan = SplitPlan.of(corpus, job.seed, selection.kept)
    given = decide.read_pairs(parsed, selection, corpus.min_score) + lone_pairs
    lone_groups = decide.lone_candidates(lone_pairs, plan)

    def with_groups(pairs: list[RowBatch]) -> tuple[list[RowBatch], list[str]]:
        return pairs, decide.drawable_groups(pairs, selection) + lone_groups if plan.total else []

    if not any((entry.folder / tables.TO_ALIGN).exists() for entry in parsed):
        return given, plan.draw(with_groups(given)[1])
    from cotext.builders.abstracts.align import align, learn  # the aligner is slow to import

    def aligned(learnable: list[str]) -> tuple[list[RowBatch], list[str]]:
        entries = align(job, parsed, learn(parsed, selection, learnable), corpus.pair)
        return with_groups(given + decide.read_pairs(entries, selection, corpus.min_score))

    is_parallel = selection.documents["parallel_sentences"].to_numpy() > 0
    groups = selection.documents["group_id"].filter(is_parallel & ~selection.is_held)
    return plan.align_and_draw(groups.to_pylist() + lone_groups, aligned)


def _count_rows(batch: RowBatch, unit: str, counts: DropCounts) -> None:
    by_reason = {DropReason(code): int(n) for code, n in enumerate(np.bincount(batch.reasons))}
    by_reason.pop(DropReason.DOCUMENT_DROPPED, None)
    if batch.documents is None:
        documents = {reason.label: by_reason.pop(reason, 0) for reason in _AS_A_DOCUMENT}
        counts.add("documents", batch.source.name, documents | {None: sum(by_reason.values())})
    counts.add(unit, batch.source.name, {reason.label: n for reason, n in by_reason.items()})


def _refuse_if_empty(job: Job, corpus: Abstracts, counts: DropCounts, languages: list[str]) -> None:
    """`languages` are those that the documents have, such as `en+fr`, the most common first."""
    # One side of documents in other languages is a sign of the wrong --langs, not a release.
    all_monolingual = not any("+" in combination for combination in languages)
    if counts.kept("pairs") or (counts.kept("monolingual sentences") and all_monolingual):
        return
    causes = [f"the documents are in {', '.join(languages[:8])}"] * bool(languages)
    causes += counts.describe_drops()
    causes += [f"{name}: {reason}" for name, reason in list(job.skipped_files.items())[:3]]
    raise CotextError(
        f"no {'-'.join(corpus.pair)} sentence pairs to release: "
        + ("; ".join(causes) or "the input holds no documents")
    )
