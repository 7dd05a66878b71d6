"""How OPUS names its files: which are alignments, and each document's language and film."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import (
    OneScript,
    asked_for,
    chosen_label,
    same_variant,
)
from cotext.corpora.pieces import Files
from cotext.corpora.readers.markup import root_name
from cotext.corpora.readers.subtitles.links import FilmMetadata
from cotext.corpora.readers.subtitles.opus_alignments import UnreadableFilmError, link_groups
from cotext.documents import Langs
from cotext.errors import CotextError
from cotext.normalizers.cleaning import clean
from cotext.normalizers.languages import language_code

# LANG/YEAR/FILM/SUBTITLE.xml in OpenSubtitles, LANG/FILM.xml elsewhere.
# A language is no film: `raw/2018/en/a.xml` has the second form, under two other folders.
_LAYOUT = re.compile(
    r"(?:^|/)(?P<lang>[a-z]{2,3}(?:_[a-z0-9]{2,4})?)/"
    r"(?:(?P<year>\d+)/(?![a-z]{2}(?:_[a-z]{2,4})?/)(?P<film>[^/]+)/)?(?P<stem>[^/]+)\.xml(?:\.gz)?\Z",
    re.IGNORECASE,
)
# v2024 may add the series, season and number to an episode, and has it under the bare id too.
_YEAR = re.compile(r"\s*(?:18|19|20)\d\d\s*")  # an unknown one is 0 in a path
_EPISODE = re.compile(r"(\d+)(?:_\d+){3}")


@dataclass(frozen=True, slots=True)
class DocumentName:
    lang: str
    film: str
    stem: str
    year: str | None = field(default=None, compare=False)  # in OpenSubtitles' layout alone


def document_name(path: str) -> DocumentName | None:
    if not (match := _LAYOUT.search(path.replace("\\", "/"))):
        return None
    # `ze_en` and `ze_zh` are the halves of subtitles that show both languages.
    lang = language_code(match["lang"].removeprefix("ze_").partition("_")[0]) or match["lang"]
    episode = _EPISODE.fullmatch(match["film"] or "")
    film = episode[1] if episode else match["film"] or match["stem"]
    return DocumentName(lang, film, match["stem"], match["year"])


def film_id(first: DocumentName, second: DocumentName | None = None) -> str:
    stems = dict.fromkeys(name.stem for name in (first, second) if name)
    return "/".join(dict.fromkeys([first.film, "-".join(stems)]))


def film_metadata(name: DocumentName, source: Mapping[str, str]) -> FilmMetadata:
    """From a document's path, and else from the `source` in its `<meta>`."""
    years = (_YEAR.fullmatch(text or "") for text in (name.year, source.get("year")))
    number = name.film.lstrip("0") if name.year and name.film.isdecimal() else None
    genres = map(clean, source.get("genre", "").split(","))
    return FilmMetadata(
        name.film,
        next((int(year[0]) for year in years if year), None),
        f"https://www.imdb.com/title/tt{number:0>7}/" if number else None,
        tuple(genre for genre in genres if genre not in ("", "N/A")) or None,
    )


def has_pair(files: Files, langs: Langs) -> bool:
    """By the first film of each alignment."""
    firsts = (next(_linked_paths(file), ()) for file in split_files(files))
    return any({n.lang for n in map(document_name, both) if n} == set(langs) for both in firsts)


def split_files(files: Files) -> Files:
    return tuple(file for file in files if not is_document(file))


def linked_files(files: Files) -> Files:
    """The alignments and the documents that they link. Other documents are not held out."""
    alignments = split_files(files)
    paths = (path for file in alignments for both in _linked_paths(file) for path in both)
    names = set(map(document_name, paths))
    return tuple(f for f in files if f in alignments or document_name(_whole_name(f)) in names)


def id_names(files: Files, langs: Langs) -> dict[str, InputFile]:
    """Those of the films that have a name alone. OpenSubtitles' ids are the same everywhere."""
    shelf = shelve(list(filter(is_document, files)))
    return {
        own_name(name, file).film: file for name, file in shelf.items() if name.film == name.stem
    }


def is_document(file: InputFile) -> bool:
    """By its name where that is enough: a zip has too many members to look into each."""
    match = _LAYOUT.search(_whole_name(file))
    if match and match["film"] and match["stem"].isdecimal():
        return True
    try:
        return bool(match) and root_name(file) == "document"
    except CotextError:
        return True  # a broken document costs only its own film


def is_alignment(file: InputFile) -> bool:
    return file.plain_name.suffix.lower() == ".xml" and root_name(file) == "cesalign"


def _linked_paths(alignment: InputFile) -> Iterator[tuple[str, str]]:
    with suppress(UnreadableFilmError):  # reading it will report that
        yield from (group.documents for group in link_groups(alignment))


def _whole_name(file: InputFile) -> str:
    return file.member or file.path.absolute().as_posix()


def own_name(name: DocumentName, file: InputFile) -> DocumentName:
    return replace(name, film=name.film + file.id_suffix) if name.film == name.stem else name


def in_variants(files: list[InputFile], langs: Langs) -> Files:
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
        paths = next(_linked_paths(file), ())
    return [match["lang"] for path in paths if (match := _LAYOUT.search(path))]


def separate_corpora(files: Files) -> list[Files]:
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
