"""The parse stage: one piece of input to tables of links, and films that are yet to be aligned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from cotext.builders.batch_files import BatchWriter
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles import contrastive, cue_files, dialogue_tsv, moses, opus
from cotext.corpora.readers.subtitles.links import (
    LINKS,
    LINKS_IN_A_BATCH,
    Counted,
    Film,
    Found,
    Links,
    Role,
    links_of,
)
from cotext.corpora.recipe import Source
from cotext.documents import Langs

READERS: dict[str, Any] = {
    "opus": opus,
    "srt": cue_files,
    "contrastive": contrastive,
    "tsv": dialogue_tsv,
    "moses": moses,
}
PAIRS = "pairs"  # a table of one language is named after it
FILMS = "films"
_REMARKS = "remarks"


@dataclass(frozen=True, slots=True)
class Parsed:
    """A cache entry that `save` wrote, and the source that it came from."""

    source: Source
    folder: Path


@dataclass(frozen=True, slots=True)
class CueFilm:
    """A film that is yet to be aligned. Its text stays on disk."""

    parsed: Parsed
    number: int  # among the films there
    id: str
    lengths: tuple[int, ...]  # of its sides, in sentences

    def read(self) -> Film:
        return films_in(self.parsed.folder)[self.number]


class Remarks(msgspec.Struct):
    counts: list[Counted] = []
    skipped: dict[str, str] = {}


def parse_piece(
    piece: Piece, langs: Langs, monolingual: Sequence[str], key: str, folder: Path
) -> None:
    found = READERS[piece.format].read(piece.files, langs, monolingual)
    # Files of cues give each language apart, with the sentences that have no translation.
    save(found if piece.format == "srt" else _with_sides(found, langs, monolingual), folder)


def save(found: Iterable[Found], folder: Path) -> None:
    """No document is divided between two batches of a table."""
    remarks, films = Remarks(), []
    waiting: dict[str, list[pa.Table]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    with BatchWriter(folder) as writer:

        def flush(name: str) -> None:
            batches = [batch for table in waiting.pop(name) for batch in table.to_batches()]
            writer.write(name, pa.concat_batches(batches))
            del sizes[name]

        for each in found:
            if isinstance(each, Links):
                name = each.lang or PAIRS
                waiting[name].append(each.table)
                sizes[name] += len(each.table)
                if sizes[name] >= LINKS_IN_A_BATCH:
                    flush(name)
            elif isinstance(each, Film):
                films.append(each)
            elif isinstance(each, Counted):
                remarks.counts.append(each)
            else:
                remarks.skipped[each.name] = each.cause
        for name in list(waiting):
            flush(name)
    if films:
        (folder / FILMS).write_bytes(msgspec.msgpack.encode(films))
    (folder / _REMARKS).write_bytes(msgspec.msgpack.encode(remarks))


def remarks_in(folder: Path) -> Remarks:
    return msgspec.msgpack.decode((folder / _REMARKS).read_bytes(), type=Remarks)


def films_in(folder: Path) -> list[Film]:
    return msgspec.msgpack.decode((folder / FILMS).read_bytes(), type=list[Film])


def cue_films_in(parsed: Iterable[Parsed]) -> list[CueFilm]:
    return [
        CueFilm(each, number, film.id, tuple(len(side.sentences) for side in film.sides))
        for each in parsed
        if (each.folder / FILMS).exists()
        for number, film in enumerate(films_in(each.folder))
    ]


def _with_sides(batches: Iterable[Links], langs: Langs, wanted: Sequence[str]) -> Iterator[Links]:
    for links in batches:
        yield links
        if (links.table["role"].to_numpy() == np.uint8(Role.DIALOGUE)).all():
            columns = {name: links.table[name].combine_chunks() for name in LINKS.names}
            kept = {name: columns[name] for name in ("opens", "own_id", "group_id", "position")}
            for lang, side in zip(langs, ("first", "second"), strict=True):
                if lang in wanted:
                    yield Links(links_of(columns[side], None, **kept), lang)
