"""The stages of an abstracts build, in order."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from cotext.builders.abstracts.assemble import judge_rows, write_configs
from cotext.builders.abstracts.parse import READERS, parse_piece
from cotext.builders.abstracts.select import select
from cotext.builders.engine import Engine, showing_progress, start_engine, tallies
from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.corpora.pieces import Piece
from cotext.corpora.recipe import Abstracts, AbstractsSource
from cotext.errors import CotextError
from cotext.normalizers.headings import HeadingMapper
from cotext.release.manifest import Tally

# Reading these is a small part of parsing them, so several workers can each read one large file.
_CHEAP_TO_READ = {"bioc", "lines", "tmx", "tsv"}
_BYTES_WORTH_A_SHARE = 4 << 20
_FATES = {
    "documents": "FROM documents",
    "titles and abstracts": """
        SELECT source, unnest(text_fates) AS dropped FROM documents WHERE dropped IS NULL""",
    "pairs": "FROM pair_fates",
    "monolingual sentences": "FROM sentence_fates",
}


def plan(job: Job, corpus: Abstracts) -> list[Piece]:
    HeadingMapper(corpus.headings)  # a bad override fails here, before any work
    return job.inputs.pieces(corpus.sources, READERS, corpus.pair)


def build(job: Job, corpus: Abstracts, pieces: list[Piece]) -> None:
    shares = list(_shares(pieces, job.workers.count))
    tasks = [_parse_task(job, corpus, pieces[place], share) for place, share in shares]
    parsed = job.workers.fill("parse", tasks)
    with start_engine(job.workers.count) as engine:
        with showing_progress(engine, "select"):
            select(engine, pieces, [place for place, _ in shares], parsed)
        aligned = _align(job, corpus, engine, parsed)
        with showing_progress(engine, "assemble"):
            judge_rows(engine, parsed + aligned, corpus, job.seed)
            counts = {unit: tallies(engine, query) for unit, query in _FATES.items()}
            _refuse_if_empty(job, corpus, engine, counts)
            write_configs(engine, corpus.pair, job.staging)
    job.account(pieces, counts)


def _shares(pieces: list[Piece], workers: int) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each piece's place, once for each of the workers among which it is shared."""
    sizes = [sum(file.size for file in piece.files) for piece in pieces]
    least = max(sum(sizes) / workers, _BYTES_WORTH_A_SHARE)
    for place, (piece, size) in enumerate(zip(pieces, sizes, strict=True)):
        count = max(round(size / least), 1) if piece.format in _CHEAP_TO_READ else 1
        yield from ((place, (number, count)) for number in range(count))


def _parse_task(job: Job, corpus: Abstracts, piece: Piece, share: tuple[int, int]) -> Task:
    monolingual = cast(AbstractsSource, piece.source).monolingual
    return job.parse_task(piece, parse_piece, corpus.pair, corpus.headings, monolingual, share)


def _align(job: Job, corpus: Abstracts, engine: Engine, parsed: list[Path]) -> list[Path]:
    files = [file for folder in dict.fromkeys(parsed) if (file := folder / "to_align").exists()]
    if not files:
        return []
    from cotext.builders.abstracts.align import align_tasks, learn  # numba is slow to import

    lexicon = learn(engine, job.seed, corpus.dev + corpus.test)
    return job.workers.fill("align", align_tasks(files, lexicon, corpus.pair))


def _refuse_if_empty(
    job: Job, corpus: Abstracts, engine: Engine, counts: dict[str, dict[str, Tally]]
) -> None:
    kept = {unit: sum(tally.kept for tally in each.values()) for unit, each in counts.items()}
    found = engine.sql("""
        SELECT languages FROM documents WHERE languages != ''
        GROUP BY ALL ORDER BY count(*) DESC, languages""").fetchall()
    languages = [combination for (combination,) in found]
    # One side of documents in other languages is a sign of the wrong --langs, not a release.
    all_monolingual = not any("+" in combination for combination in languages)
    if kept["pairs"] or (kept["monolingual sentences"] and all_monolingual):
        return
    causes = [f"the documents are in {', '.join(languages[:8])}"] * bool(languages)
    causes += [
        f"{source}: {count:,} {unit} dropped as {reason}"
        for unit, each in counts.items()
        for source, tally in sorted(each.items())
        for reason, count in tally.dropped.items()
    ]
    causes += [f"{name}: {reason}" for name, reason in list(job.skipped_files.items())[:3]]
    raise CotextError(
        f"no {'-'.join(corpus.pair)} sentence pairs to release: "
        + ("; ".join(causes) or "the input holds no documents")
    )
