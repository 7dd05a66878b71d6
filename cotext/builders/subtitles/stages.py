"""The stages of a subtitles build, in order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from cotext.builders.engine import Engine, start_engine
from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.builders.subtitles.assemble import write_completions, write_real_context
from cotext.builders.subtitles.blocks import TRAIN, Block, Limits, count_fates, read_blocks
from cotext.builders.subtitles.contrastive import read_sets, write_sets
from cotext.builders.subtitles.held_out import Sentences, count_shared, last_pairs
from cotext.builders.subtitles.monolingual import select_windows, window_fates, write_windows
from cotext.builders.subtitles.opus_tasks import opus_work
from cotext.builders.subtitles.parse import FILMS, PAIRS, READERS, parse_piece, remarks_in
from cotext.builders.subtitles.select import select
from cotext.corpora.links import Counted, Role, Skipped
from cotext.corpora.pieces import Piece
from cotext.corpora.recipe import Source, Subtitles
from cotext.errors import CotextError
from cotext.release.manifest import Tally

_Parts = list[tuple[Source, Path]]  # cache entries, in the order of their rows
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


class _Counts:
    def __init__(self) -> None:
        self._fates: dict[str, dict[str, Counter[str | None]]] = {
            unit: defaultdict(Counter) for unit in _UNITS
        }

    def add(self, counts: Iterable[tuple[str, Counted]]) -> None:
        for source, counted in counts:
            self._fates[counted.unit][source].update(counted.fates)

    def tallies(self) -> dict[str, dict[str, Tally]]:
        return {
            unit: {source: Tally.of(+fates) for source, fates in by_source.items() if +fates}
            for unit, by_source in self._fates.items()
        }


def plan(job: Job, corpus: Subtitles) -> list[Piece]:
    return job.inputs.pieces(corpus.sources, READERS, corpus.pair)


def build(job: Job, corpus: Subtitles, pieces: list[Piece]) -> None:
    langs, counts = corpus.pair, _Counts()
    given = read_sets(job, [piece for piece in pieces if piece.format == "contrastive"], langs)
    counts.add(
        (each.piece.source.name, Counted("contrastive examples", {None: len(each.examples.items)}))
        for each in given
    )
    parts = _parse(job, corpus, [p for p in pieces if p.format != "contrastive"], counts)
    windows: dict[str, list[Block]] = {}
    with start_engine(job.workers.count) as engine:
        limits = Limits(corpus.max_pause, corpus.min_overlap, corpus.min_score)
        blocks = list(read_blocks(_align(job, corpus, engine, parts), PAIRS, limits))
        counts.add(select(engine, blocks, corpus, job.seed))
        held = list(last_pairs(blocks, [each.examples for each in given], langs))
        for lang in corpus.monolingual_langs:
            windows[lang] = list(read_blocks(parts, lang, Limits(corpus.monolingual_max_pause)))
            sentences = Sentences([pair[langs.index(lang)] for pair in held])
            counts.add(select_windows(engine, windows[lang], sentences))
    counts.add(
        (block.source.name, Counted("pairs", count_fates(block.fates[block.roles != Role.CONTEXT])))
        for block in blocks
    )
    counts.add(
        (block.source.name, Counted("monolingual windows", count_fates(window_fates(block))))
        for each in windows.values()
        for block in each
    )
    _refuse_if_empty(job, corpus, counts.tallies())

    write_real_context(job, blocks, langs)
    write_completions(job, corpus.completions, langs)
    for lang, each in windows.items():
        write_windows(job, each, lang)
    write_sets(job, given, langs)
    job.account(pieces, counts.tallies())
    for source, shared in count_shared(blocks, held).items():
        notes = job.sources[source].notes | {SHARED_PAIRS: shared}
        job.sources[source] = msgspec.structs.replace(job.sources[source], notes=notes)


def _parse(job: Job, corpus: Subtitles, pieces: Sequence[Piece], counts: _Counts) -> _Parts:
    tasks: list[tuple[Source, Task]] = []
    for piece in pieces:
        settings = corpus.pair, corpus.monolingual_langs
        if piece.format != "opus":
            tasks.append((piece.source, job.parse_task(piece, parse_piece, *settings)))
            continue
        work = opus_work(job, piece, *settings)
        tasks += [(piece.source, task) for task in work.tasks]
        counts.add((piece.source.name, each) for each in work.remarks if isinstance(each, Counted))
        job.skipped_files |= {s.name: s.cause for s in work.remarks if isinstance(s, Skipped)}
    job.workers.fill("parse", [task for _, task in tasks])
    for source, task in tasks:
        remarks = remarks_in(task.entry)
        counts.add((source.name, counted) for counted in remarks.counts)
        job.skipped_files |= remarks.skipped
    return [(source, task.entry) for source, task in tasks]


def _align(job: Job, corpus: Subtitles, engine: Engine, parts: _Parts) -> _Parts:
    """`parts`, with each that holds films of cues replaced by their links."""
    unaligned = [(source, folder) for source, folder in parts if (folder / FILMS).exists()]
    if not unaligned:
        return parts
    from cotext.builders.subtitles.align import align_task, learn  # numba is slow to import

    training = [folder for source, folder in unaligned if source.split == TRAIN]
    lexicon = learn(engine, training, job.seed, corpus.dev + corpus.test)
    tasks = {folder: align_task(folder, lexicon, corpus.pair) for _, folder in unaligned}
    job.workers.fill("align", list(tasks.values()))
    return [(source, tasks[f].entry if f in tasks else f) for source, f in parts]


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
