"""The stages of a subtitles build, in order. None changes what an earlier one gave."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from cotext.builders.counts import DropCounts
from cotext.builders.job import Job
from cotext.builders.splits.plan import HeldOut, SplitPlan
from cotext.builders.subtitles.assemble import write_completions, write_real_context, write_windows
from cotext.builders.subtitles.blocks import Screened, read_blocks, screen
from cotext.builders.subtitles.contrastive import write_sets
from cotext.builders.subtitles.documents import Documents
from cotext.builders.subtitles.films import Films, find_films
from cotext.builders.subtitles.held_out import Sentences, count_shared, last_pairs
from cotext.builders.subtitles.parse import FILMS, PAIRS, Parsed, parse
from cotext.builders.subtitles.select import Sifted, select_pairs, select_windows, sift
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles import READERS
from cotext.corpora.recipe import Subtitles

_TABLE = "subtitles"  # of the recipe
_UNITS = (
    "subtitle files",
    "cues",
    "films",
    "pairs",
    "monolingual films",
    "monolingual windows",
    "contrastive examples",
)
SHARED_PAIRS = "training pairs that also end a dev, test or contrastive example"


def plan(job: Job, corpus: Subtitles) -> list[Piece]:
    return job.inputs.pieces(corpus.sources, READERS, corpus.pair)


def build(job: Job, corpus: Subtitles, pieces: list[Piece]) -> None:
    langs = corpus.pair
    counts = DropCounts(_UNITS)
    parsed = parse(job, corpus, pieces, counts)
    films = _find_films(job, corpus, parsed)
    sifted, held_out = _align_and_draw(job, corpus, parsed, films)
    pairs = select_pairs(sifted, films, held_out, corpus, job.seed, counts)
    held = list(last_pairs(pairs, [found for each in parsed for found in each.sets], langs))
    windows = {
        lang: select_windows(
            _monolingual(corpus, parsed, lang),
            films,
            held_out,
            Sentences([pair[langs.index(lang)] for pair in held]),
            counts,
        )
        for lang in corpus.monolingual_langs
    }
    _refuse_if_empty(job, corpus, counts)

    write_real_context(job, pairs, langs)
    write_completions(job, corpus.completions, langs)
    for lang, each in windows.items():
        write_windows(job, each, lang)
    write_sets(job, parsed, langs)
    job.held_out[_TABLE] = held_out
    job.account(pieces, counts.tallies())
    for source, shared in count_shared(pairs, held).items():
        notes = job.sources[source].notes | {SHARED_PAIRS: shared}
        job.sources[source] = msgspec.structs.replace(job.sources[source], notes=notes)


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
        [film for each in parsed for film in each.films],
        {lang: _monolingual(corpus, unpaired, lang) for lang in corpus.monolingual_langs},
        corpus.pair,
        job.earlier[_TABLE],
    )


def _align_and_draw(
    job: Job, corpus: Subtitles, parsed: Sequence[Parsed], films: Films
) -> tuple[Sifted, HeldOut]:
    split_plan = SplitPlan.of(corpus, job.seed, films.kept)
    cue_films = [film for each in parsed for film in each.films]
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


def _refuse_if_empty(job: Job, corpus: Subtitles, counts: DropCounts) -> None:
    # Text in one language is a release only where nothing was meant to be paired.
    tallies = counts.tallies()
    tried_pairs = tallies["films"] or tallies["pairs"] or job.skipped_files
    if counts.kept("pairs") or counts.kept("contrastive examples"):
        return
    if counts.kept("monolingual windows") and not tried_pairs:
        return
    raise job.nothing_to_release(corpus.pair, counts)
