"""The parse stage: pieces of input to tables of links, and films that are yet to be aligned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import pyarrow as pa
from xxhash import xxh3_128_hexdigest

from cotext.builders.batch_files import BatchWriter
from cotext.builders.counts import DropCounts
from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles import READERS
from cotext.corpora.readers.subtitles.links import (
    LINKS_IN_A_BATCH,
    ContrastiveSet,
    Counted,
    Film,
    Found,
    Links,
    Part,
    Skipped,
)
from cotext.corpora.recipe import Source, Subtitles
from cotext.documents import Langs

PAIRS = "pairs"  # a table of one language is named after it
FILMS = "films"
_INDEX = "index"


class _Index(msgspec.Struct):
    """All of a cache entry but its tables of links and the text of its films."""

    counts: list[Counted] = []
    skipped: list[Skipped] = []
    sets: list[ContrastiveSet] = []
    films: list[tuple[str, list[int]]] = []  # the id and the lengths of each
    parts: list[tuple[str, list[int]]] = []  # the file of what each is given, and its `files`


@dataclass(frozen=True, slots=True)
class CueFilm:
    """A film that is yet to be aligned. Its text stays on disk."""

    source: Source
    folder: Path
    number: int  # among the films there
    id: str
    lengths: list[int]  # of its sides, in sentences

    def read(self) -> Film:
        return films_in(self.folder)[self.number]


@dataclass(frozen=True, slots=True)
class Parsed:
    """A cache entry that `save` wrote, and the source that it came from."""

    source: Source
    folder: Path
    films: list[CueFilm]
    sets: list[ContrastiveSet]


def parse(job: Job, corpus: Subtitles, pieces: Sequence[Piece], counts: DropCounts) -> list[Parsed]:
    """Cache entries in the order of their rows. What the readers left out goes to `counts`."""

    def run(stage: str, tasks: Sequence[Task]) -> Iterator[tuple[Path, _Index]]:
        for folder in job.workers.fill(stage, tasks):
            yield folder, msgspec.msgpack.decode((folder / _INDEX).read_bytes(), type=_Index)

    settings = corpus.pair, corpus.monolingual_langs
    wholes = list(run("parse", [job.parse_task(piece, _parse, *settings) for piece in pieces]))
    tasks = [
        job.parse_task(
            replace(piece, files=tuple(piece.files[place] for place in places)),
            partial(_parse_part, folder),
            given,
        )
        for piece, (folder, index) in zip(pieces, wholes, strict=True)
        for given, places in index.parts
    ]
    parts, parsed = run("parse films", tasks), []
    for piece, whole in zip(pieces, wholes, strict=True):
        for folder, index in [whole, *(next(parts) for _ in whole[1].parts)]:
            for counted in index.counts:
                counts.add(counted.unit, piece.source.name, counted.by_reason)
            job.skipped_files |= {each.name: each.cause for each in index.skipped}
            films = [CueFilm(piece.source, folder, n, *film) for n, film in enumerate(index.films)]
            parsed.append(Parsed(piece.source, folder, films, index.sets))
    return parsed


def _parse(piece: Piece, langs: Langs, monolingual: Sequence[str], key: str, folder: Path) -> None:
    save(READERS[piece.format].read(piece.files, langs, monolingual), folder)


def _parse_part(whole: Path, piece: Piece, given: str, key: str, folder: Path) -> None:
    save(READERS[piece.format].read_part(piece.files, (whole / given).read_bytes()), folder)


def save(found: Iterable[Found], folder: Path) -> None:
    """No document is divided between two batches of a table."""
    index, films = _Index(), []
    waiting: dict[str, list[pa.RecordBatch]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    with BatchWriter(folder) as writer:
        for each in found:
            match each:
                case Links():
                    name = each.lang or PAIRS
                    waiting[name] += each.table.to_batches()
                    sizes[name] += len(each.table)
                    if sizes[name] >= LINKS_IN_A_BATCH:
                        writer.write(name, pa.concat_batches(waiting.pop(name)))
                        del sizes[name]
                case Film():
                    films.append(each)
                    index.films.append((each.id, [len(side.sentences) for side in each.sides]))
                case Part():
                    # Named by its content, which thus becomes part of its task's key.
                    index.parts.append((name := xxh3_128_hexdigest(each.given), each.files))
                    (folder / name).write_bytes(each.given)
                case ContrastiveSet():
                    index.sets.append(each)
                case Counted():
                    index.counts.append(each)
                case Skipped():
                    index.skipped.append(each)
        for name in +sizes:
            writer.write(name, pa.concat_batches(waiting[name]))
    if films:
        (folder / FILMS).write_bytes(msgspec.msgpack.encode(films))
    (folder / _INDEX).write_bytes(msgspec.msgpack.encode(index))


def films_in(folder: Path) -> list[Film]:
    return msgspec.msgpack.decode((folder / FILMS).read_bytes(), type=list[Film])
