"""OPUS subtitles: XCES alignments and the documents that they link, in zips or in folders."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import (
    WrongLanguageError,
    require_language,
)
from cotext.corpora.pieces import Files
from cotext.corpora.readers.subtitles.links import (
    CorpusPart,
    Counted,
    Found,
    Links,
    Skipped,
    links_of,
)
from cotext.corpora.readers.subtitles.opus_alignments import (
    LinkGroup,
    UnreadableFilmError,
    link_groups,
)
from cotext.corpora.readers.subtitles.opus_documents import (
    UNKNOWN_TIME,
    Transcript,
    read_transcript,
)
from cotext.corpora.readers.subtitles.opus_files import (
    DocumentName,
    document_name,
    film_id,
    film_metadata,
    has_pair,
    id_names,
    in_variants,
    is_alignment,
    is_document,
    linked_files,
    longest_versions,
    own_name,
    separate_corpora,
    shelve,
    split_files,
)
from cotext.corpora.readers.subtitles.sentence_numbers import SentenceRanges, numbering
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES

__all__ = ["claim", "has_pair", "id_names", "linked_files", "read", "read_part", "split_files"]
ALL_LANGUAGES = True
_FILMS_IN_A_PART = 100
_BYTES_OF_LINKS_IN_A_PART = 2 << 20  # some 40,000 links
_DOCUMENTS_TO_TELL_LANGUAGE = 5
_SENTENCES_TO_SCREEN = 12


class _LinkedFilms(msgspec.Struct):
    """What a `CorpusPart` of pairs is given. One of monolingual text is given nothing."""

    alignment: str  # its name
    langs: Sequence[str]
    groups: list[LinkGroup]


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    claimed = in_variants([f for f in files if is_document(f) or is_alignment(f)], langs)
    for corpus in separate_corpora(claimed) if claimed else ():
        _require_languages(shelve(list(filter(is_document, corpus))), langs)
        yield corpus


def read(files: Files, langs: Sequence[str], monolingual: Sequence[str]) -> Iterator[Found]:
    """Only the alignments are read here. The documents are left to parts of some films each."""
    documents = dict.fromkeys(filter(is_document, files))
    shelf, places = shelve(list(documents)), {file: place for place, file in enumerate(files)}
    used: set[DocumentName] = set()

    def part(names: Sequence[DocumentName], given: bytes) -> CorpusPart:
        used.update(names)
        return CorpusPart([places[shelf[name]] for name in names], given)

    for alignment in (file for file in files if file not in documents):
        if not shelf:
            cause = "none of the documents that it aligns is among the inputs"
            yield Skipped(alignment.name, cause)
            continue
        try:
            for groups in _batches(alignment):
                names = [document_name(path) for group in groups for path in group.documents]
                linked = [name for name in names if name in shelf and name.lang in langs]
                films = _LinkedFilms(alignment.name, langs, groups)
                yield part(linked, msgspec.msgpack.encode(films))
        except UnreadableFilmError as error:
            yield Skipped.of(alignment, error)
            yield Counted("films", {"unreadable": 1})
    for lang in monolingual:
        chosen, others = longest_versions(shelf, lang)
        yield Counted("monolingual films", {"another version": others})
        for first in range(0, len(chosen), _FILMS_IN_A_PART):
            yield part(chosen[first : first + _FILMS_IN_A_PART], b"")
    unused = len(documents) - len(used)
    yield Counted("subtitle files", {None: len(used), "in no alignment of these languages": unused})


def read_part(files: Files, given: bytes) -> Iterator[Found]:
    shelf = shelve(files)
    if given:
        films = msgspec.msgpack.decode(given, type=_LinkedFilms)
        for group in films.groups:
            yield from _read_film(films.alignment, group, shelf, films.langs)
    else:
        for name, file in shelf.items():
            yield from _read_monolingual(file, name)


def _batches(alignment: InputFile) -> Iterator[list[LinkGroup]]:
    groups: list[LinkGroup] = []
    for group in link_groups(alignment):
        groups.append(group)
        size = sum(len(each.links) for each in groups)
        if size >= _BYTES_OF_LINKS_IN_A_PART or len(groups) == _FILMS_IN_A_PART:
            yield groups
            groups = []
    if groups:
        yield groups


def _require_languages(shelf: dict[DocumentName, InputFile], langs: Langs) -> None:
    """Refuses a corpus in which most of a few documents are in the wrong language."""
    for lang in langs:
        files = [file for name, file in shelf.items() if name.lang == lang]
        sample = files[:: 1 + len(files) // (_DOCUMENTS_TO_TELL_LANGUAGE + 1)]
        errors = []
        for file in sample:
            try:
                _transcript(file, lang)
            except WrongLanguageError as error:
                errors.append(error)
            except CotextError:
                continue  # its film will be skipped
        if 2 * len(errors) > len(sample):
            raise errors[0]


def _transcript(file: InputFile, lang: str) -> Transcript:
    transcript = read_transcript(file, lang)
    try:
        require_language(file, transcript.texts, lang, _SENTENCES_TO_SCREEN)
    except WrongLanguageError:
        require_language(file, transcript.texts, lang)
    return transcript


def _read_film(
    alignment: str, group: LinkGroup, shelf: dict[DocumentName, InputFile], langs: Sequence[str]
) -> list[Found]:
    """The links of a film, or why there are none."""

    def skip(skipped: Skipped, reason: str) -> list[Found]:
        return [skipped, Counted("films", {reason: 1})]

    label = f"{alignment} ({PurePosixPath(*PurePosixPath(group.documents[0]).parts[-4:])})"
    names = [name for path in group.documents if (name := document_name(path))]
    if len(names) != 2:
        cause = "fromDoc and toDoc must be LANG/YEAR/FILM/ID.xml or LANG/FILM.xml"
        return skip(Skipped(label, cause, is_unreadable=True), "unreadable")
    first, second = sorted(name.lang for name in names)
    if {first, second} not in ({langs[0], other} for other in langs[1:]):
        cause = f"aligns {names[0].lang} with {names[1].lang}"
        return skip(Skipped(alignment, cause), "other languages")
    transcripts = []
    for name in names:
        if name not in shelf:
            cause = f"its {name.lang} document {film_id(name)} is not among the inputs"
            return skip(Skipped(label, cause), "missing document")
        try:
            transcripts.append(_transcript(shelf[name], name.lang))
        except WrongLanguageError as error:
            return skip(Skipped.of(shelf[name], error), "wrong language")
        except CotextError as error:
            return skip(Skipped.of(shelf[name], error), "unreadable")
    names = [own_name(name, shelf[name]) for name in names]
    try:
        links = Links(_links(group, names, transcripts), pair=(first, second))
    except ValueError as error:
        return skip(Skipped(label, str(error), is_unreadable=bool(group.links)), "unreadable")
    named = min(names, key=lambda name: name.lang)  # which gives the `group_id`
    return [links, *(film_metadata(named, each.source) for each in transcripts)]


def _read_monolingual(file: InputFile, name: DocumentName) -> Iterator[Found]:
    try:
        transcript = _transcript(file, name.lang)
    except CotextError as error:
        yield Skipped.of(file, error)
        reason = "wrong language" if isinstance(error, WrongLanguageError) else "unreadable"
        yield Counted("monolingual films", {reason: 1})
        return
    name = own_name(name, file)
    times = _times(transcript.starts, transcript.ends)
    table = links_of(transcript.texts, None, own_id=film_id(name), group_id=name.film, **times)
    yield Links(table, name.lang)
    yield film_metadata(name, transcript.source)


def _links(group: LinkGroup, names: list[DocumentName], transcripts: list[Transcript]) -> pa.Table:
    if not group.links:
        raise ValueError("has no links")
    *halves, overlaps = group.columns()
    order = (0, 1) if names[0].lang < names[1].lang else (1, 0)
    spans = [SentenceRanges.of(halves[side], transcripts[side].ids) for side in order]
    texts = [
        _texts(span, transcripts[side], names[side].lang)
        for span, side in zip(spans, order, strict=True)
    ]
    timed = 0 if transcripts[order[0]].starts.max() != UNKNOWN_TIME else 1
    clock, span = transcripts[order[timed]], spans[timed]
    return links_of(
        texts[0],
        texts[1],
        own_id=film_id(names[order[0]], names[order[1]]),
        group_id=names[order[0]].film,
        overlap=overlaps,
        **numbering(spans[0], spans[1]),
        **_times(clock.starts[span.lowest], clock.ends[span.highest]),
    )


def _texts(spans: SentenceRanges, transcript: Transcript, lang: str) -> pa.Array:
    space = "" if lang in WRITTEN_WITHOUT_SPACES else " "
    texts = spans.join(transcript.texts.take(np.maximum(spans.places, 0)), space)
    # A sentence may be empty, or have held nothing but tags.
    has_empty = pc.min(pc.binary_length(transcript.texts)).as_py() == 0
    return clean_all(texts) if has_empty else texts


def _times(starts: np.ndarray, ends: np.ndarray) -> dict[str, pa.Array]:
    return {
        "start_ms": pa.array(starts, mask=starts == UNKNOWN_TIME),
        "end_ms": pa.array(ends, mask=ends == UNKNOWN_TIME),
    }
