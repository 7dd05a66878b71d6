"""The stages of a subtitles build, in order. None changes what an earlier one gave."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from cotext.builders.counts import DropCounts
from cotext.builders.job import Job
from cotext.builders.splits.plan import HeldOut, SplitPlan
from cotext.builders.subtitles.assemble import write_completions, write_real_context, write_windows
from cotext.builders.subtitles.blocks import Screened, SplitRows, read_blocks, screen
from cotext.builders.subtitles.contrastive import write_sets
from cotext.builders.subtitles.documents import Documents
from cotext.builders.subtitles.drops import record_drops
from cotext.builders.subtitles.films import Films, find_films
from cotext.builders.subtitles.held_out import Sentences, TextsByLanguage, count_shared, last_pairs
from cotext.builders.subtitles.metadata import merge_metadata, write_metadata
from cotext.builders.subtitles.parse import Parsed, links_file, parse
from cotext.builders.subtitles.select import Sifted, select_pairs, select_windows, sift
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles import READERS
from cotext.corpora.readers.subtitles.links import FilmMetadata
from cotext.corpora.recipe import Subtitles
from cotext.documents import Langs
from cotext.errors import CotextError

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
    pieces = job.inputs.pieces(corpus.sources, READERS, *corpus.pairs)
    for langs in corpus.pairs if corpus.pivot else ():
        if not any(langs in each.pairs and _has_pair(each, langs) for each in pieces):
            (other,) = set(langs) - {corpus.pivot}
            raise CotextError(f"no file holds text in {other} beside its {corpus.pivot} text")
    return pieces


def build(job: Job, corpus: Subtitles, pieces: list[Piece]) -> None:
    counts = DropCounts(_UNITS)
    parsed = parse(job, corpus, pieces, counts)
    films = _find_films(job, corpus, parsed)
    metadata = merge_metadata((found for each in parsed for found in each.metadata), films)
    sifted, held_out = _align_and_draw(job, corpus, parsed, films, metadata)

    pairs = select_pairs(sifted, films, held_out, corpus, job.seed)
    record_drops(job, counts, pairs, "films", "pairs")
    held = list(last_pairs(pairs.rows, [found for each in parsed for found in each.sets]))
    held_films = {*held_out, *films.given, *_too_recent(corpus, metadata)}
    windows = {}
    for lang in corpus.monolingual_langs:
        sentences = Sentences([texts[lang] for texts in held if lang in texts])
        documents = Documents.of(_monolingual(corpus, parsed, [lang]))
        selected = select_windows(documents, films, held_films, sentences)
        record_drops(job, counts, selected, "monolingual films", "monolingual windows")
        windows[lang] = selected.rows
    _refuse_if_empty(job, corpus, counts, pairs.rows, held)

    for langs in corpus.pairs:
        write_real_context(job, [rows for rows in pairs.rows if rows.block.langs == langs], langs)
        write_completions(job, corpus.completions, langs)
    for lang, rows in windows.items():
        write_windows(job, rows, lang)
    for langs in corpus.pairs:
        write_sets(job, parsed, langs)
    configs = ["-".join(langs) + end for end in ("", "-contrastive") for langs in corpus.pairs]
    write_metadata(job.staging, configs + [f"{lang}-monolingual" for lang in windows], metadata)
    job.held_out[_TABLE] = held_out
    job.record_sources(pieces, counts.tallies())
    for source, shared in count_shared(pairs.rows, held).items():
        notes = job.sources[source].notes | {SHARED_PAIRS: shared}
        job.sources[source] = msgspec.structs.replace(job.sources[source], notes=notes)


def _has_pair(piece: Piece, langs: Langs) -> bool:
    reader = READERS[piece.format]
    return not hasattr(reader, "has_pair") or bool(reader.has_pair(piece.files, langs))


def _pairs(corpus: Subtitles, parsed: Sequence[Parsed]) -> list[Screened]:
    limits = corpus.max_pause, corpus.min_overlap, corpus.min_score
    return [screen(each, *limits) for langs in corpus.pairs for each in read_blocks(parsed, langs)]


def _monolingual(corpus: Subtitles, parsed: Sequence[Parsed], langs: list[str]) -> list[Screened]:
    blocks = (block for lang in langs for block in read_blocks(parsed, (lang,)))
    return [screen(block, corpus.monolingual_max_pause) for block in blocks]


def _find_films(job: Job, corpus: Subtitles, parsed: Sequence[Parsed]) -> Films:
    # Beside pairs or films, a table of one language only repeats their text.
    unpaired = [
        each
        for each in parsed
        if not (each.films or any(links_file(each.folder, pair).exists() for pair in corpus.pairs))
    ]
    return find_films(
        Documents.of(_pairs(corpus, parsed)),
        [film for each in parsed for film in each.films],
        Documents.of(_monolingual(corpus, unpaired, corpus.monolingual_langs)),
        corpus.langs,
        job.earlier[_TABLE],
    )


def _align_and_draw(
    job: Job,
    corpus: Subtitles,
    parsed: Sequence[Parsed],
    films: Films,
    metadata: Mapping[str, FilmMetadata],
) -> tuple[Sifted, HeldOut]:
    dated = (film for film in metadata if film in films.paired and film not in films.given)
    plan = SplitPlan.of(corpus, job.seed, films.kept, ((f, metadata[f].year) for f in dated))
    cue_films = [film for each in parsed for film in each.films]
    training = {(films.of(film.id), film.langs): film for film in cue_films}

    def align_and_sift(learnable: list[str]) -> tuple[Sifted, *tuple[Iterable[str], ...]]:
        aligned = defaultdict(list)
        for langs in sorted({film.langs for film in cue_films}):
            from cotext.builders.subtitles.align import align_films  # the aligner is slow to import

            own = [film for film in cue_films if film.langs == langs]
            sample = [training[film, langs] for film in learnable if (film, langs) in training]
            folders = align_films(job.workers, own, sample, langs, corpus.embeddings)
            for folder, links in folders.items():
                aligned[folder].append(links)
        entries = [Parsed(p.source, at) for p in parsed for at in (p.folder, *aligned[p.folder])]
        sifted, candidates = sift(_pairs(corpus, entries), films, plan, corpus)
        return sifted, *candidates

    return plan.align_and_draw({film for film, _ in training} - set(films.given), align_and_sift)


def _too_recent(corpus: Subtitles, metadata: Mapping[str, FilmMetadata]) -> list[str]:
    """A test set of all recent films keeps those without pairs out of the windows too."""
    if corpus.test_from_year is None or corpus.test:
        return []
    return [film for film, each in metadata.items() if (each.year or 0) >= corpus.test_from_year]


def _refuse_if_empty(
    job: Job,
    corpus: Subtitles,
    counts: DropCounts,
    rows: Sequence[SplitRows],
    held: list[TextsByLanguage],
) -> None:
    # Text in one language is a release only where nothing was meant to be paired.
    tallies = counts.tallies()
    tried_pairs = tallies["films"] or tallies["pairs"] or job.skipped_files
    if counts.kept("monolingual windows") and not tried_pairs:
        return
    found = {some.block.langs for some in rows if len(some)}
    found |= {tuple(sorted(texts)) for texts in held if len(texts[min(texts)])}
    for langs in corpus.pairs:
        if langs not in found:
            raise job.nothing_to_release(langs, counts)
