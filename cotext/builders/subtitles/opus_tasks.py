"""Cuts OPUS's few huge files into tasks of some films each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from cotext.builders.executors import Task
from cotext.builders.job import Job
from cotext.builders.subtitles.parse import save
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Piece
from cotext.corpora.readers.subtitles import opus
from cotext.corpora.readers.subtitles.links import Counted, Skipped
from cotext.corpora.readers.subtitles.opus_alignments import LinkGroup, link_groups
from cotext.documents import Langs

_FILMS_IN_A_TASK = 100
_BYTES_OF_LINKS_IN_A_TASK = 2 << 20  # some 40,000 links
_DocumentPaths = list[tuple[str, str]]  # fromDoc and toDoc of each film of a batch


@dataclass
class OpusWork:
    tasks: list[Task] = field(default_factory=list)
    remarks: list[Counted | Skipped] = field(default_factory=list)


def opus_work(job: Job, piece: Piece, langs: Langs, monolingual: Sequence[str]) -> OpusWork:
    documents = dict.fromkeys(filter(opus.is_document, piece.files))
    shelf = opus.shelve(list(documents))
    work, used = OpusWork(), set()
    for alignment in (file for file in piece.files if file not in documents):
        if not shelf:
            cause = "none of the documents that it aligns is among the inputs"
            work.remarks.append(Skipped(alignment.name, cause))
            continue
        indexing = job.parse_task(replace(piece, files=(alignment,)), _index, "index")
        (index,) = job.workers.fill("read the alignment", [indexing])
        batches = msgspec.json.decode((index / "documents").read_bytes(), type=list[_DocumentPaths])
        for number, films in enumerate(batches):
            names = [opus.document_name(path) for paths in films for path in paths]
            linked = [shelf[name] for name in names if name in shelf and name.lang in langs]
            used.update(linked)
            # The alignment's size is no measure of the work, but its content is part of the key.
            part = replace(piece, files=(replace(alignment, size=0), *linked))
            work.tasks.append(job.parse_task(part, _parse_films, langs, str(index / str(number))))
    for lang in monolingual:
        chosen, others = opus.longest_versions(shelf, lang)
        files = [shelf[name] for name in chosen]
        used.update(files)
        work.remarks += [Counted("monolingual films", {"another version": others})] * bool(others)
        for first in range(0, len(files), _FILMS_IN_A_TASK):
            part = replace(piece, files=tuple(files[first : first + _FILMS_IN_A_TASK]))
            work.tasks.append(job.parse_task(part, _parse_monolingual, "monolingual"))
    fates = {None: len(used), "in no alignment of these languages": len(documents) - len(used)}
    work.remarks.append(Counted("subtitle files", fates))
    return work


def _index(piece: Piece, _stage: str, key: str, folder: Path) -> None:
    """Writes the links of each batch of films to a file, and lists the films' documents."""
    documents: list[_DocumentPaths] = []
    for number, groups in enumerate(_batches(piece.files[0])):
        documents.append([group.documents for group in groups])
        (folder / str(number)).write_bytes(msgspec.msgpack.encode(groups))
    (folder / "documents").write_bytes(msgspec.json.encode(documents))


def _batches(alignment: InputFile) -> Iterator[list[LinkGroup]]:
    groups: list[LinkGroup] = []
    for group in link_groups(alignment):
        groups.append(group)
        size = sum(len(each.links) for each in groups)
        if size >= _BYTES_OF_LINKS_IN_A_TASK or len(groups) == _FILMS_IN_A_TASK:
            yield groups
            groups = []
    if groups:
        yield groups


def _parse_films(piece: Piece, langs: Langs, batch: str, key: str, folder: Path) -> None:
    alignment, *documents = piece.files
    shelf = opus.shelve(documents)
    groups = msgspec.msgpack.decode(Path(batch).read_bytes(), type=list[LinkGroup])
    found = (each for group in groups for each in opus.read_film(alignment, group, shelf, langs))
    save(found, folder)


def _parse_monolingual(piece: Piece, _stage: str, key: str, folder: Path) -> None:
    shelf = opus.shelve(piece.files)
    found = (each for name, file in shelf.items() for each in opus.read_monolingual(file, name))
    save(found, folder)
