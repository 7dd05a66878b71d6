"""The learn and align stages, for films that came as cues."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cotext.builders.executors import Task, Workers
from cotext.builders.lexicons import cached_lexicon, load_lexicon, sample_size
from cotext.builders.subtitles.parse import CueFilm, films_file, films_in, save
from cotext.cache import cache_entry, key_of
from cotext.corpora.readers.subtitles.cue_files import film_links
from cotext.documents import Langs
from cotext.normalizers.alignment.embeddings import load_encoder
from cotext.normalizers.alignment.timed import align_subtitles, on_one_clock


def align_films(
    workers: Workers,
    films: Sequence[CueFilm],
    training: Sequence[CueFilm],
    langs: Langs,
    embeddings: str | None,
) -> dict[Path, Path]:
    """For each folder of `films`, the folder of their links.

    The lexicon is learnt from as many of the first `training` films as it needs.
    """
    sample = training[: sample_size(sum(film.lengths) for film in training)]
    lexicon = cached_lexicon(
        [(film.folder.name, langs, film.number) for film in sample],
        lambda: [on_one_clock(*film.read().sides) for film in sample],
    )
    folders = list(dict.fromkeys(film.folder for film in films))
    tasks = [_align_task(folder, lexicon, langs, embeddings) for folder in folders]
    return dict(zip(folders, workers.fill("align", tasks), strict=True))


def _align_task(parsed: Path, lexicon: Path, langs: Langs, embeddings: str | None) -> Task:
    entry = cache_entry("aligned", key_of(parsed.name, langs, lexicon.parent.name, embeddings))
    # A byte of a film takes far longer to align than one of XML to parse.
    work = 20 * films_file(parsed, langs).stat().st_size
    return Task(entry, partial(_align, parsed, lexicon, langs, embeddings), work)


def _align(parsed: Path, lexicon: Path, langs: Langs, embeddings: str | None, folder: Path) -> None:
    learnt, encoder = load_lexicon(lexicon), load_encoder(embeddings) if embeddings else None
    films = films_in(parsed, langs)
    links = (
        film_links(film, align_subtitles(*film.sides, learnt, encoder), langs) for film in films
    )
    save(((langs, each) for each in links), folder)
