"""The parse stage: pieces of input to tables of links, and films that are yet to be aligned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow as pa
from xxhash import xxh3_128_hexdigest

from cotext.builders.batch_files import BatchWriter
from cotext.builders.counts import DropCounts
from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles import READERS
from cotext.corpora.readers.subtitles.links import (
    LINKS_IN_A_BATCH,
    ContrastiveSet,
    CorpusPart,
    Counted,
    Film,
    FilmMetadata,
    Found,
    Links,
    Skipped,
)
from cotext.corpora.recipe import Source, Subtitles
from cotext.documents import Langs

_INDEX = "index"


class _Index(msgspec.Struct):
    """All of a cache entry but its tables of links and the text of its films."""

    counts: list[Counted] = []
    skipped: list[Skipped] = []
    sets: list[ContrastiveSet] = []
    metadata: list[FilmMetadata] = []
    films: list[tuple[Langs, int, str, list[int]]] = []  # the last fields of each `CueFilm`
    parts: list[tuple[str, list[int]]] = []  # the file of what each is given, and its `files`


class _Reading(NamedTuple):
    """One call of a reader."""

    files: list[int]  # among those of the task
    langs: tuple[str, ...]
    monolingual: list[str]


@dataclass(frozen=True, slots=True)
class CueFilm:
    """A film that is yet to be aligned. Its text stays on disk."""

    source: Source
    folder: Path
    langs: Langs
    number: int  # among the films there in these languages
    id: str
    lengths: list[int]  # of its sides, in sentences

    def read(self) -> Film:
        return films_in(self.folder, self.langs)[self.number]


@dataclass(frozen=True, slots=True)
class Parsed:
    """A cache entry that `save` wrote, and the source that it came from."""

    source: Source
    folder: Path
    films: Sequence[CueFilm] = ()
    sets: Sequence[ContrastiveSet] = ()
    metadata: Sequence[FilmMetadata] = ()


def parse(job: Job, corpus: Subtitles, pieces: Sequence[Piece], counts: DropCounts) -> list[Parsed]:
    """Cache entries in the order of their rows. What the readers left out goes to `counts`."""

    def run(stage: str, tasks: Sequence[Task]) -> Iterator[tuple[Path, _Index]]:
        for folder in job.workers.fill(stage, tasks):
            yield folder, msgspec.msgpack.decode((folder / _INDEX).read_bytes(), type=_Index)

    merged = [_merged(some, corpus) for some in _sharing_files(pieces)]
    wholes = list(run("parse", [job.parse_task(piece, _parse, calls) for piece, calls in merged]))
    tasks = []
    files_read: set[InputFile] = set()
    for (piece, _), (folder, index) in zip(merged, wholes, strict=True):
        files_read.update(() if index.parts else piece.files)
        for given, places in index.parts:
            part = replace(piece, files=tuple(piece.files[place] for place in places))
            tasks.append(job.parse_task(part, partial(_parse_part, folder), given))
            files_read.update(part.files)
    parts, parsed, skipped = run("parse films", tasks), [], []
    for (piece, _), whole in zip(merged, wholes, strict=True):
        for folder, index in [whole, *(next(parts) for _ in whole[1].parts)]:
            for counted in index.counts:
                counts.add(counted.unit, piece.source.name, counted.by_reason)
            skipped += index.skipped
            films = [CueFilm(piece.source, folder, *film) for film in index.films]
            parsed.append(Parsed(piece.source, folder, films, index.sets, index.metadata))
    job.skipped_files |= {each.name: each.cause for each in skipped}
    unreadable = {each.name: each.cause for each in skipped if each.is_unreadable}
    job.skip_unreadable(unreadable, len({file.name for file in files_read} | unreadable.keys()))
    return parsed


def _sharing_files(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces of several pairs that share a file go to one task, which need decode it once."""
    groups: list[list[Piece]] = []
    by_file: dict[tuple[InputFile, str], list[Piece]] = {}
    for piece in pieces:
        keys = [(file, piece.source.split) for file in piece.files]
        group = next((by_file[key] for key in keys if key in by_file), [])
        if not group or any(other.pairs == piece.pairs for other in group):
            groups.append(group := [])
        group.append(piece)
        by_file |= dict.fromkeys(keys, group)
    return groups


def _merged(pieces: Sequence[Piece], corpus: Subtitles) -> tuple[Piece, list[_Reading]]:
    places: dict[InputFile, int] = {}
    readings, wanted = [], corpus.monolingual_langs
    for piece in pieces:
        langs = piece.pairs[0] if len(piece.pairs) == 1 else corpus.langs
        files = [places.setdefault(file, len(places)) for file in piece.files]
        readings.append(_Reading(files, langs, [lang for lang in wanted if lang in langs]))
        wanted = [lang for lang in wanted if lang not in langs]
    return replace(pieces[0], files=tuple(places)), readings


def _parse(piece: Piece, readings: Sequence[_Reading], key: str, folder: Path) -> None:
    def found() -> Iterator[tuple[tuple[str, ...], Found]]:
        for places, langs, monolingual in readings:
            files = tuple(piece.files[place] for place in places)
            for each in READERS[piece.format].read(files, langs, monolingual):
                yield langs, each

    save(found(), folder)


def _parse_part(whole: Path, piece: Piece, given: str, key: str, folder: Path) -> None:
    found = READERS[piece.format].read_part(piece.files, (whole / given).read_bytes())
    save(((piece.pairs[0], each) for each in found), folder)


def save(found: Iterable[tuple[tuple[str, ...], Found]], folder: Path) -> None:
    """Each comes with the languages that it was read for. No document spans two batches."""
    index = _Index()
    films: dict[Langs, list[Film]] = defaultdict(list)
    waiting: dict[str, list[pa.RecordBatch]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    with BatchWriter(folder) as writer:
        for (first, second, *_), each in found:
            match each:
                case Links():
                    name = each.lang or "-".join(each.pair or (first, second))
                    waiting[name] += each.table.to_batches()
                    sizes[name] += len(each.table)
                    if sizes[name] >= LINKS_IN_A_BATCH:
                        writer.write(name, pa.concat_batches(waiting.pop(name)))
                        del sizes[name]
                case Film():
                    own, lengths = films[first, second], [len(s.sentences) for s in each.sides]
                    index.films.append(((first, second), len(own), each.id, lengths))
                    own.append(each)
                case CorpusPart():
                    # Named by its content, which thus becomes part of its task's key.
                    index.parts.append((name := xxh3_128_hexdigest(each.given), each.files))
                    (folder / name).write_bytes(each.given)
                case FilmMetadata():
                    index.metadata.append(each)
                case ContrastiveSet():
                    index.sets.append(each)
                case Counted():
                    index.counts.append(each)
                case Skipped():
                    index.skipped.append(each)
        for name in +sizes:
            writer.write(name, pa.concat_batches(waiting[name]))
    for langs, own in films.items():
        films_file(folder, langs).write_bytes(msgspec.msgpack.encode(own))
    (folder / _INDEX).write_bytes(msgspec.msgpack.encode(index))


def links_file(folder: Path, langs: Sequence[str]) -> Path:
    """Of a pair of languages, or of one."""
    return folder / "-".join(langs)


def films_file(folder: Path, langs: Langs) -> Path:
    return folder / "-".join(["films", *langs])


def films_in(folder: Path, langs: Langs) -> list[Film]:
    return msgspec.msgpack.decode(films_file(folder, langs).read_bytes(), type=list[Film])
