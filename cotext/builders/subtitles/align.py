"""The learn and align stages, for films that came as cues."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from cotext.builders.engine import Engine, table_of
from cotext.builders.executors import Task
from cotext.builders.lexicons import cached_lexicon, load_lexicon, reserved_groups
from cotext.builders.splits import by_lot
from cotext.builders.subtitles.parse import FILMS, films_in, save
from cotext.cache import cache_entry, key_of
from cotext.corpora.links import Film, Links, links_of
from cotext.documents import Bead, Langs
from cotext.normalizers.alignment import LEARNING_SENTENCES
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES
from cotext.normalizers.timed_alignment import align_subtitles, on_one_clock

_CANDIDATES = pa.schema({"place": pa.int64(), "group_id": pa.string(), "sentences": pa.int64()})


def learn(engine: Engine, folders: Sequence[Path], seed: int, held_out: int) -> Path:
    """The file of a lexicon learnt from a bounded sample of the training films in `folders`."""
    rows = [
        (place, film.id, sum(len(side.sentences) for side in film.sides))
        for place, folder in enumerate(folders)
        for film in films_in(folder)
    ]
    engine.register("candidates", table_of(rows, _CANDIDATES))
    places = engine.sql(f"""
        WITH drawn AS (
            SELECT *, row_number() OVER (ORDER BY {by_lot(seed, "group_id")}, place) AS lot
            FROM candidates
        )
        SELECT place FROM drawn WHERE lot > {reserved_groups(held_out)}
        QUALIFY sum(sentences) OVER (ORDER BY lot) - sentences < {LEARNING_SENTENCES} ORDER BY lot
        """).fetchall()
    sample = [folders[place] for (place,) in places]
    return cached_lexicon(
        [folder.name for folder in sample],
        lambda: [on_one_clock(*film.sides) for folder in sample for film in films_in(folder)],
    )


def align_task(parsed: Path, lexicon: Path, langs: Langs) -> Task:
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
