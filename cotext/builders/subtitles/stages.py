"""The stages of a subtitles build, in order. None changes what an earlier one gave."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.builders.splits.plan import HeldOut, SplitPlan
from cotext.builders.subtitles.assemble import write_completions, write_real_context, write_windows
from cotext.builders.subtitles.blocks import Screened, read_blocks, screen
from cotext.builders.subtitles.contrastive import read_sets, write_sets
from cotext.builders.subtitles.counts import SourceCount, tallies_of
from cotext.builders.subtitles.documents import Documents
from cotext.builders.subtitles.films import Films, find_films
from cotext.builders.subtitles.held_out import Sentences, count_shared, last_pairs
from cotext.builders.subtitles.opus_tasks import opus_work
from cotext.builders.subtitles.parse import (
    FILMS,
    PAIRS,
    READERS,
    Parsed,
    cue_films_in,
    parse_piece,
    remarks_in,
)
from cotext.builders.subtitles.select import Sifted, select_pairs, select_windows, sift
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles.links import Counted, Skipped
from cotext.corpora.recipe import Source, Subtitles
from cotext.errors import CotextError
from cotext.release.manifest import Tally

_TABLE = "subtitles"  # of the recipe
SHARED_PAIRS = "training pairs that also end a dev, test or contrastive example"


def plan(job: Job, corpus: Subtitles) -> list[Piece]:
    return job.inputs.pieces(corpus.sources, READERS, corpus.pair)


def build(job: Job, corpus: Subtitles, pieces: list[Piece]) -> None:
    langs = corpus.pair
    sets = read_sets(job, [piece for piece in pieces if piece.format == "contrastive"], langs)
    parsed, counts = _parse(job, corpus, [p for p in pieces if p.format != "contrastive"])
    films = _find_films(job, corpus, parsed)
    sifted, held_out = _align_and_draw(job, corpus, parsed, films)
    pairs = select_pairs(sifted, films, held_out, corpus, job.seed)
    held = list(last_pairs(pairs.rows, [each.examples for each in sets], langs))
    windows = {
        lang: select_windows(
            _monolingual(corpus, parsed, lang),
            films,
            held_out,
            Sentences([pair[langs.index(lang)] for pair in held]),
        )
        for lang in corpus.monolingual_langs
    }
    counts += [each.count for each in sets]
    counts += [count for each in (pairs, *windows.values()) for count in each.counts]
    tallies = tallies_of(counts)
    _refuse_if_empty(job, corpus, tallies)

    write_real_context(job, pairs.rows, langs)
    write_completions(job, corpus.completions, langs)
    for lang, each in windows.items():
        write_windows(job, each.rows, lang)
    write_sets(job, sets, langs)
    job.held_out[_TABLE] = held_out
    job.account(pieces, tallies)
    for source, shared in count_shared(pairs.rows, held).items():
        notes = job.sources[source].notes | {SHARED_PAIRS: shared}
        job.sources[source] = msgspec.structs.replace(job.sources[source], notes=notes)


def _parse(
    job: Job, corpus: Subtitles, pieces: Sequence[Piece]
) -> tuple[list[Parsed], list[SourceCount]]:
    """Cache entries in the order of their rows, and what the readers left out."""
    tasks: list[tuple[Source, Task]] = []
    counts = []
    for piece in pieces:
        settings = corpus.pair, corpus.monolingual_langs
        if piece.format != "opus":
            tasks.append((piece.source, job.parse_task(piece, parse_piece, *settings)))
            continue
        work = opus_work(job, piece, *settings)
        tasks += [(piece.source, task) for task in work.tasks]
        counts += [
            SourceCount(piece.source.name, c) for c in work.remarks if isinstance(c, Counted)
        ]
        job.skipped_files |= {s.name: s.cause for s in work.remarks if isinstance(s, Skipped)}
    job.workers.fill("parse", [task for _, task in tasks])
    for source, task in tasks:
        remarks = remarks_in(task.entry)
        counts += [SourceCount(source.name, counted) for counted in remarks.counts]
        job.skipped_files |= remarks.skipped
    return [Parsed(source, task.entry) for source, task in tasks], counts


def _pairs(corpus: Subtitles, parsed: Sequence[Parsed]) -> list[Screened]:
    limits = corpus.max_pause, corpus.min_overlap, corpus.min_score
    return [screen(block, *limits) for block in read_blocks(parsed, PAIRS)]


def _monolingual(corpus: Subtitles, parsed: Sequence[Parsed], lang: str) -> Documents:
    blocks = read_blocks(parsed, lang)
    return Documents.of([screen(block, corpus.monolingual_max_pause) for block in blocks])


def _find_films(job: Job, corpus: Subtitles, parsed: Sequence[Parsed]) -> Films:
    # Beside pairs or films, a table of one language only repeats their text.
    unpaired = [p for p in parsed if not any((p.folder / n).exists() for n in (PAIRS, FILMS))]
    return find_films(
        Documents.of(_pairs(corpus, parsed)),
        cue_films_in(parsed),
        {lang: _monolingual(corpus, unpaired, lang) for lang in corpus.monolingual_langs},
        corpus.pair,
        job.earlier[_TABLE],
    )


def _align_and_draw(
    job: Job, corpus: Subtitles, parsed: Sequence[Parsed], films: Films
) -> tuple[Sifted, HeldOut]:
    split_plan, cue_films = SplitPlan.of(corpus, job.seed, films.kept), cue_films_in(parsed)
    training = {films.of(f.id): f for f in cue_films if films.of(f.id) not in films.given}

    def align_and_sift(learnable: list[str]) -> tuple[Sifted, list[str]]:
        aligned = {}
        if cue_films:
            from cotext.builders.subtitles.align import align_films  # the aligner is slow to import

            sample = [training[film] for film in learnable]
            aligned = align_films(job.workers, cue_films, sample, corpus.pair)
        links = [replace(each, folder=aligned.get(each.folder, each.folder)) for each in parsed]
        return sift(_pairs(corpus, links), films, split_plan)

    return split_plan.align_and_draw(training, align_and_sift)


def _refuse_if_empty(job: Job, corpus: Subtitles, counts: dict[str, dict[str, Tally]]) -> None:
    def kept(unit: str) -> int:
        return sum(tally.kept for tally in counts[unit].values())

    # Text in one language is a release only where nothing was meant to be paired.
    tried_pairs = counts["films"] or counts["pairs"] or job.skipped_files
    if kept("pairs") or kept("contrastive examples"):
        return
    if kept("monolingual windows") and not tried_pairs:
        return
    causes = [f"{name}: {reason}" for name, reason in list(job.skipped_files.items())[:3]]
    causes += [
        f"{source}: {count:,} {unit} dropped as {reason}"
        for unit in ("subtitle files", "films", "pairs")
        for source, tally in sorted(counts[unit].items())
        for reason, count in tally.dropped.items()
    ]
    raise CotextError(
        f"no {'-'.join(corpus.pair)} sentence pairs to release: "
        + ("; ".join(causes) or "the input holds no text")
    )
