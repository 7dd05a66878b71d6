"""The learn and align stages, for films that came as cues."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from cotext.builders.executors import Task, Workers
from cotext.builders.lexicons import cached_lexicon, load_lexicon, sample_size
from cotext.builders.subtitles.parse import FILMS, CueFilm, films_in, save
from cotext.cache import cache_entry, key_of
from cotext.corpora.readers.subtitles.links import Film, Links, links_of
from cotext.documents import Bead, Langs
from cotext.normalizers.alignment.timed import align_subtitles, on_one_clock
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES


def align_films(
    workers: Workers, films: Sequence[CueFilm], training: Sequence[CueFilm], langs: Langs
) -> dict[Path, Path]:
    """For each folder of `films`, the folder of their links.

    The lexicon is learnt from as many of the first `training` films as it needs.
    """
    sample = training[: sample_size(sum(film.lengths) for film in training)]
    lexicon = cached_lexicon(
        [(film.folder.name, film.number) for film in sample],
        lambda: [on_one_clock(*film.read().sides) for film in sample],
    )
    folders = list(dict.fromkeys(film.folder for film in films))
    tasks = [_align_task(folder, lexicon, langs) for folder in folders]
    return dict(zip(folders, workers.fill("align", tasks), strict=True))


def _align_task(parsed: Path, lexicon: Path, langs: Langs) -> Task:
    entry = cache_entry("aligned", key_of(parsed.name, lexicon.parent.name))
    # A byte of a film takes far longer to align than one of XML to parse.
    work = 20 * (parsed / FILMS).stat().st_size
    return Task(entry, partial(_align, parsed, lexicon, langs), work)


def _align(parsed: Path, lexicon: Path, langs: Langs, folder: Path) -> None:
    learnt = load_lexicon(lexicon)
    films = films_in(parsed)
    save((_links(langs, film, align_subtitles(*film.sides, learnt)) for film in films), folder)


def _links(langs: Langs, film: Film, beads: Sequence[Bead]) -> Links:
    texts = []
    for lang, side, spans in zip(
        langs, film.sides, ([bead.src for bead in beads], [bead.tgt for bead in beads]), strict=True
    ):
        space = "" if lang in WRITTEN_WITHOUT_SPACES else " "
        texts.append(pa.array(space.join(side.sentences[n] for n in span) for span in spans))
    times = film.sides[0].times or ()
    return Links(
        links_of(
            *texts,
            own_id=film.id,
            group_id=film.id,
            numbers=[bead.numbers for bead in beads],
            bead=[bead.shape for bead in beads],
            score=[bead.score for bead in beads],
            start_ms=[times[bead.src[0]][0] if bead.src else None for bead in beads],
            end_ms=[times[bead.src[-1]][1] if bead.src else None for bead in beads],
        )
    )
