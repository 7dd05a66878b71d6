"""What a subtitle file's name and folders say: its film, its language and its kind of track."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import OneScript, is_wanted
from cotext.documents import Langs
from cotext.normalizers.languages import language_code, language_name

_PARTIAL = r"forced|foreign|signs(?:[ ._&]+songs)?|commentary"
_DESCRIBED = r"sdh|cc|hi|hoh"
_FLAG = re.compile(
    rf"(?:[._ -]+[\[(]?|[\[(])(?:(?P<partial>{_PARTIAL})|(?P<described>{_DESCRIBED})"
    r"|default|full|dialogue|orig|auto|simplified|traditional|(?<=[.(])\d)[\])]?$",
    re.IGNORECASE,
)
_FLAG_BEFORE = re.compile(
    r"(?<=[^/])\.(?:(?P<partial>forced)|(?P<described>(?i:sdh)|cc|hi|HI)|default)$"
)
_LABELS = [
    re.compile(rf"(?:^|(?<=/)|[._ &+-]+|(?=[\[(]))[\[(]?({label})[\])]?$", re.IGNORECASE)
    for label in (
        # With its twin, or the region of fr-FR passes for the language.
        r"([a-z]{2,})(?:[-_]\2)?",
        r"[a-z]{2,3}[-_](?:[a-z]{2}|han[st]|latn|cyrl|\d{3})",
    )
]
_ALIASES = {"chs": "zh-Hans", "cht": "zh-Hant", "jp": "ja", "pob": "pt-BR", "pb": "pt-BR"}
_TRACK_NUMBER = re.compile(r"(?:^|/)\d{1,2}$")
_SUBTITLE_FOLDER = re.compile(r"(?<=[^/])/sub(?:title)?s(?=/|$)", re.IGNORECASE)


class TrackName(NamedTuple):
    before: str  # the language
    after: str = ""  # where a folder gives the language
    lang: str | None = None
    label: str | None = None  # with any script or region
    is_partial: bool = False  # forced, or otherwise not the film's dialogue
    is_described: bool = False  # for the hard of hearing


def by_film(files: Sequence[InputFile], langs: Langs) -> list[list[InputFile]]:
    names = {file: track_name(file, langs) for file in files}
    in_folder = Counter((name.before, name.lang) for name in names.values() if name.after)
    numbered = _folders_of_numbered_tracks(list(names.values()))
    films, scripts = defaultdict(list), OneScript()
    for file, name in names.items():
        if name.label:
            scripts.require(file, name.label)
        film = name.before + name.after
        # `film/en/1.srt` goes with `film/ru/2.srt` if each is alone in its folder.
        if name.after and all(in_folder[name.before, lang] == 1 for lang in langs):
            film = name.before
        elif name.lang and _folder_of_number(name) in numbered:
            film = _TRACK_NUMBER.sub("", film)
        films[_folded(film.rstrip("/"))].append(file)
    return list(films.values())


def film_id(files: Sequence[InputFile], langs: Langs) -> str:
    """The id of the film whose files `by_film` put together."""
    names = [track_name(file, langs) for file in files]
    first = min(names, key=lambda name: (not name.lang, name.lang))
    names = [name for name in names if name.lang] or names
    if (
        any(_folded(name.before) != _folded(first.before) for name in names)
        and (folder := _folder_of_number(first)) is not None
    ):
        return _named_folder(folder, files[0]) + files[0].id_suffix
    is_shared = all(_folded(name.after) == _folded(first.after) for name in names)
    film = (first.before + first.after * is_shared).rstrip("/") or "film"
    return film + files[0].id_suffix if first.after else files[0].as_id(film)


@lru_cache(maxsize=1 << 12)
def track_name(file: InputFile, langs: Langs) -> TrackName:
    """Without a `lang` if the name gives neither of `langs`."""
    stem = _SUBTITLE_FOLDER.sub("", str(file.plain_name.with_suffix("")))
    in_folder = stem if "/" in stem else f"{file.path.absolute().parent.name}/{stem}"
    name = _by_suffix(stem, langs) or _by_folder(in_folder, langs)
    return name if name and name.label and is_wanted(file, name.label) else TrackName(stem)


def names_a_language(name: TrackName) -> bool:
    """Whether a name that gives neither language of a build ends in the code of another."""
    ending = re.search(r"[._]([a-z]{2,3}(?:-\w{2,4})?)$", name.before)
    return bool(ending and len(language_code(ending[1]) or "") == 2)


def _by_suffix(stem: str, langs: Langs) -> TrackName | None:
    flags: list[re.Match[str]] = []
    while True:
        flag, found = _FLAG.search(stem), _last_label(stem, langs)
        # `.hi` is Hindi, unless it follows a language.
        if found and not (flag and _ends_in_a_language(stem[: flag.start()], langs)):
            break
        if not flag:
            return None
        flags.append(flag)
        stem = stem[: flag.start()]
    before, label = found
    if stem[len(before) : len(before) + 1] in ("-", "&", "+") and (
        twin := _last_label(before, langs)
    ):
        before = twin[0] if twin[1] != label else before  # both languages, as in film.en-fr.srt
    while flag := _FLAG_BEFORE.search(before):
        flags.append(flag)
        before = before[: flag.start()]
    return _with_flags(TrackName(before.rstrip("/"), "", language_code(label), label), flags)


def _by_folder(path: str, langs: Langs) -> TrackName | None:
    flags = []
    while (flag := _FLAG_BEFORE.search(path)) is not None:
        flags.append(flag)
        path = path[: flag.start()]
    parts = path.split("/")
    for depth in reversed(range(len(parts) - 1)):
        if (found := _last_label(parts[depth], langs)) and not found[0]:
            before, after = "".join(f"{part}/" for part in parts[:depth]), parts[depth + 1 :]
            return _with_flags(
                TrackName(before, "/".join(after), language_code(found[1]), found[1]), flags
            )
    return None


def _with_flags(name: TrackName, flags: list[re.Match[str]]) -> TrackName:
    return name._replace(
        is_partial=any(flag["partial"] for flag in flags),
        is_described=any(flag["described"] for flag in flags),
    )


def _last_label(stem: str, langs: Langs) -> tuple[str, str] | None:
    """What precedes a closing label of one of `langs`, and that label as a language tag."""
    in_full = {language_name(lang): lang for lang in langs}
    for pattern in _LABELS:
        if match := pattern.search(stem):
            label = in_full.get(match[1].lower()) or _ALIASES.get(match[1].lower(), match[1])
            if language_code(label) in langs:
                return stem[: match.start()], label
    return None


def _ends_in_a_language(stem: str, langs: Langs) -> bool:
    return bool(_last_label(stem, langs)) or names_a_language(TrackName(stem))


def _folders_of_numbered_tracks(names: list[TrackName]) -> set[str]:
    """`2_English.srt` goes with `14_Russian.srt`, unless numbers recur, as those of episodes do."""
    langs_of: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name in names:
        if name.lang and (folder := _folder_of_number(name)) is not None:
            langs_of[folder][name.before].add(name.lang)
    return {
        folder
        for folder, numbers in langs_of.items()
        if all(len(langs) == 1 for langs in numbers.values())
        and len(set.union(*numbers.values())) > 1
    }


def _folder_of_number(name: TrackName) -> str | None:
    number = None if name.after else _TRACK_NUMBER.search(name.before)
    return name.before[: number.start()] if number else None


def _named_folder(folder: str, file: InputFile) -> str:
    """`folder`, or the one above it on disk if its name says nothing."""
    if _SUBTITLE_FOLDER.sub("", f"./{folder}").strip("./"):
        return folder
    above = _SUBTITLE_FOLDER.sub("", file.path.absolute().parent.as_posix())
    return above.rpartition("/")[2] or "film"


def _folded(name: str) -> str:
    """Systems differ in case, and in how they store accents."""
    return unicodedata.normalize("NFC", name).casefold()
