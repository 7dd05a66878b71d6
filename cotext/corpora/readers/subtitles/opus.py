"""OPUS subtitles: XCES alignments and the documents that they link, in zips or in folders."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import (
    OneScript,
    WrongLanguageError,
    asked_for,
    chosen_label,
    require_language,
    same_variant,
)
from cotext.corpora.pieces import Files
from cotext.corpora.readers.markup import root_name
from cotext.corpora.readers.subtitles.links import Counted, Found, Links, Skipped, links_of
from cotext.corpora.readers.subtitles.opus_alignments import LinkGroup, link_groups
from cotext.corpora.readers.subtitles.opus_documents import (
    UNKNOWN_TIME,
    Transcript,
    read_transcript,
)
from cotext.corpora.readers.subtitles.sentence_numbers import Spans, numbering
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.bulk import clean_all
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES, language_code

# LANG/YEAR/FILM/SUBTITLE.xml in OpenSubtitles, LANG/FILM.xml elsewhere.
# A language is no film: `raw/2018/en/a.xml` has the second form, under two other folders.
_LAYOUT = re.compile(
    r"(?:^|/)(?P<lang>[a-z]{2,3}(?:_[a-z0-9]{2,4})?)/"
    r"(?:\d+/(?![a-z]{2}(?:_[a-z]{2,4})?/)(?P<film>[^/]+)/)?(?P<stem>[^/]+)\.xml(?:\.gz)?\Z",
    re.IGNORECASE,
)
# v2024 may add the series, season and number to an episode, and has it under the bare id too.
_EPISODE = re.compile(r"(\d+)(?:_\d+){3}")
_DOCUMENTS_TO_TELL_LANGUAGE = 5
_SENTENCES_TO_SCREEN = 12


@dataclass(frozen=True, slots=True)
class DocumentName:
    lang: str
    film: str
    stem: str


def document_name(path: str) -> DocumentName | None:
    if not (match := _LAYOUT.search(path.replace("\\", "/"))):
        return None
    # `ze_en` and `ze_zh` are the halves of subtitles that show both languages.
    lang = language_code(match["lang"].removeprefix("ze_").partition("_")[0]) or match["lang"]
    episode = _EPISODE.fullmatch(match["film"] or "")
    film = episode[1] if episode else match["film"] or match["stem"]
    return DocumentName(lang, film, match["stem"])


def film_id(first: DocumentName, second: DocumentName | None = None) -> str:
    stems = dict.fromkeys(name.stem for name in (first, second) if name)
    return "/".join(dict.fromkeys([first.film, "-".join(stems)]))


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    claimed = _in_variants([f for f in files if is_document(f) or _is_alignment(f)], langs)
    for corpus in _corpora(claimed) if claimed else ():
        _require_languages(shelve(list(filter(is_document, corpus))), langs)
        yield corpus


def split_files(files: Files) -> Files:
    return tuple(file for file in files if not is_document(file))


def linked_files(files: Files) -> Files:
    """The alignments and the documents that they link. Other documents are not held out."""
    alignments = split_files(files)
    paths = (path for file in alignments for group in link_groups(file) for path in group.documents)
    names = set(map(document_name, paths))
    return tuple(f for f in files if f in alignments or document_name(_whole_name(f)) in names)


def id_names(files: Files, langs: Langs) -> dict[str, InputFile]:
    """Those of the films that have a name alone. OpenSubtitles' ids are the same everywhere."""
    shelf = shelve(list(filter(is_document, files)))
    return {_own(name, file).film: file for name, file in shelf.items() if name.film == name.stem}


def is_document(file: InputFile) -> bool:
    """By its name where that is enough: a zip has too many members to look into each."""
    match = _LAYOUT.search(_whole_name(file))
    if match and match["film"] and match["stem"].isdecimal():
        return True
    try:
        return bool(match) and root_name(file) == "document"
    except CotextError:
        return True  # a broken document costs only its own film


def _is_alignment(file: InputFile) -> bool:
    return file.plain_name.suffix.lower() == ".xml" and root_name(file) == "cesalign"


def _whole_name(file: InputFile) -> str:
    return file.member or file.path.absolute().as_posix()


def _own(name: DocumentName, file: InputFile) -> DocumentName:
    return replace(name, film=name.film + file.id_suffix) if name.film == name.stem else name


def _in_variants(files: list[InputFile], langs: Langs) -> Files:
    """Less the documents and alignments of another script or region than the one asked for."""
    labels = {file: _labels(file) for file in files}
    found = {
        label: file for file in files for label in labels[file] if language_code(label) in langs
    }
    unwanted, scripts = set(), OneScript()
    for label, file in found.items():
        lang = language_code(label) or label
        if asked_for(file.variants, lang) == lang:
            scripts.require(file, label)
        elif not (best := chosen_label(file, tuple(found), lang)) or not same_variant(label, best):
            unwanted.add(label)
    return tuple(file for file in files if unwanted.isdisjoint(labels[file]))


def _labels(file: InputFile) -> list[str]:
    """The names of the language folders that a file is in, or that its first film links."""
    paths: Sequence[str] = [_whole_name(file)]
    if not is_document(file):
        paths = next((group.documents for group in link_groups(file)), ())
    return [match["lang"] for path in paths if (match := _LAYOUT.search(path))]


def _corpora(files: Files) -> list[Files]:
    """One, unless folders that each have an alignment hold documents of the same names."""
    homes = {PurePosixPath(file.name).parent for file in files if not is_document(file)}
    if len(homes) < 2:
        return [files]
    by_home = defaultdict(list)
    for file in files:
        above = (folder for folder in PurePosixPath(file.name).parents if folder in homes)
        by_home[next(above, None)].append(file)
    shelves = [shelve(list(filter(is_document, each))) for each in by_home.values()]
    if None in by_home or not all(shelves) or sum(map(len, shelves)) == len(set().union(*shelves)):
        return [files]
    return list(map(tuple, by_home.values()))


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


def shelve(documents: Sequence[InputFile]) -> dict[DocumentName, InputFile]:
    """Documents by the name that alignments give them; raw ones before tokenised ones."""
    shelf: dict[DocumentName, InputFile] = {}
    # Counted, because a folder above both kinds may be called `raw` too.
    for file in sorted(
        documents, key=lambda file: -str(file).replace("\\", "/").split("/").count("raw")
    ):
        if name := document_name(_whole_name(file)):
            shelf.setdefault(name, file)
    return shelf


def longest_versions(
    shelf: dict[DocumentName, InputFile], lang: str
) -> tuple[list[DocumentName], int]:
    """Each film's largest document in `lang`, and how many others there are."""
    films = defaultdict(list)
    for name in shelf:
        if name.lang == lang:
            films[name.film].append(name)
    chosen = [max(names, key=lambda name: shelf[name].size) for _, names in sorted(films.items())]
    return chosen, sum(map(len, films.values())) - len(chosen)


def read_film(
    alignment: InputFile, group: LinkGroup, shelf: dict[DocumentName, InputFile], langs: Langs
) -> list[Found]:
    """The links of a film, or why there are none."""

    def skip(skipped: Skipped, reason: str) -> list[Found]:
        return [skipped, Counted("films", {reason: 1})]

    label = f"{alignment.name} ({PurePosixPath(*PurePosixPath(group.documents[0]).parts[-4:])})"
    names = [name for path in group.documents if (name := document_name(path))]
    if len(names) != 2:
        cause = "fromDoc and toDoc must be LANG/YEAR/FILM/ID.xml or LANG/FILM.xml"
        return skip(Skipped(label, cause), "unreadable")
    if sorted(name.lang for name in names) != list(langs):
        cause = f"aligns {names[0].lang} with {names[1].lang}"
        return skip(Skipped(alignment.name, cause), "other languages")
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
    try:
        return [Links(_links(group, [_own(name, shelf[name]) for name in names], transcripts))]
    except ValueError as error:
        return skip(Skipped(label, str(error)), "unreadable")


def read_monolingual(file: InputFile, name: DocumentName) -> Iterator[Found]:
    try:
        transcript = _transcript(file, name.lang)
    except CotextError as error:
        yield Skipped.of(file, error)
        reason = "wrong language" if isinstance(error, WrongLanguageError) else "unreadable"
        yield Counted("monolingual films", {reason: 1})
        return
    name = _own(name, file)
    times = _times(transcript.starts, transcript.ends)
    table = links_of(transcript.texts, None, own_id=film_id(name), group_id=name.film, **times)
    yield Links(table, name.lang)


def _links(group: LinkGroup, names: list[DocumentName], transcripts: list[Transcript]) -> pa.Table:
    if not group.links:
        raise ValueError("has no links")
    *halves, overlaps = group.columns()
    order = (0, 1) if names[0].lang < names[1].lang else (1, 0)
    spans = [Spans.of(halves[side], transcripts[side].ids) for side in order]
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


def _texts(spans: Spans, transcript: Transcript, lang: str) -> pa.Array:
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
