"""SRT and WebVTT files, which pair up by name: `film.en.srt`, `film_en.srt` or `en/film.srt`."""

import codecs
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import pysubs2

from cotext.corpora.input_files import InputFile
from cotext.corpora.language_labels import OneScript, asked_for, is_wanted, require_language
from cotext.corpora.pieces import Files
from cotext.corpora.readers.subtitles.links import Counted, Film, Found, Links, Skipped, links_of
from cotext.documents import Cue, Langs, Side
from cotext.errors import CotextError
from cotext.normalizers.cues import spoken_sentences
from cotext.normalizers.languages import language_code, language_name

NAMED_BY_TITLE = True
MAX_FILE_BYTES = 8 << 20  # a long film has 200 KiB
MAX_CUES = 50_000
MAX_CUE_CHARACTERS = 10_000
_ARROW = "-->"
_TIMES = re.compile(rf"\d:\d[\d:,. ]{{0,12}}{_ARROW}")
_WORD_TIME = re.compile(r"<[\d:.]{9,12}>")
_NAMES = [
    re.compile(form.format(lang), re.IGNORECASE)
    for form in (
        r"(?P<before>.*?)(?:^|[/._ -]+)[\[(]?{}[\])]?(?:\.(?:sdh|cc|hi))?",
        r"(?P<before>.*/)?{}/(?P<after>[^/]+)",
    )
    for lang in (
        # With its twin, or the region of fr-FR passes for the language.
        r"(?P<variant>(?P<lang>[a-z]{2,})(?:[-_](?P=lang))?)",
        r"(?P<variant>(?P<lang>[a-z]{2,3})[-_](?:[a-z]{2}|han[st]|latn|cyrl|\d{3}))",
    )
]
# pysubs2 would take these for the text of the cue before: comments, styles and cue identifiers.
_VTT_ASIDES = re.compile(r"\n\n(?:(?:NOTE|STYLE|REGION)\b(?:.+|\n(?!\n))*|(?!.*-->).+(?=\n.*-->))")


class _TrackName(NamedTuple):
    before: str  # the language
    after: str
    lang: str
    label: str  # with any script or region


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    """The files of each film; a file that is in neither language comes alone."""
    films = _films(list(filter(_holds_cues, files)), langs)
    return (tuple(group) for group in films.values())


def id_names(files: Files, langs: Langs) -> dict[str, InputFile]:
    names = {
        name.lang: name for file in _best_first(files, langs)[::-1] if (name := _name(file, langs))
    }
    return {_film_id(files[0], list(names.values())): files[0]} if names else {}


def read(files: Files, langs: Langs, monolingual: Sequence[str]) -> Iterator[Found]:
    by_lang: dict[str, InputFile] = {}
    wanted = [asked_for(files[0].variants, lang) for lang in langs]
    for file in _best_first(files, langs):
        if not (name := _name(file, langs)):
            cause = f"its name does not say that it is in {' or '.join(wanted)}"
            yield Skipped(file.name, f"{cause}, as film.{langs[0]}.srt does")
        elif (longest := by_lang.setdefault(name.lang, file)) is not file:
            yield Skipped(file.name, f"another version of {longest.name}")
    if not by_lang:
        return
    (film,) = id_names(files, langs)
    sides = {}
    for lang, file in sorted(by_lang.items()):
        if len(by_lang) == 1 and lang not in monolingual:
            other = langs[1 - langs.index(lang)]
            yield Skipped(file.name, f"has no {other} subtitles of the same name beside it")
            continue
        try:
            sides[lang], fates = _side(file, lang)
        except CotextError as error:
            yield Skipped.of(file, error)
            continue
        yield Counted("cues", fates)
        if lang in monolingual:
            starts, ends = zip(*sides[lang].times or (), strict=True)
            texts = pa.array(sides[lang].sentences, pa.string())
            table = links_of(texts, None, own_id=film, group_id=film, start_ms=starts, end_ms=ends)
            yield Links(table, lang)
    if len(sides) == 2:
        yield Film(film, (sides[langs[0]], sides[langs[1]]))
    else:
        yield Counted("films", {"unreadable" if len(by_lang) == 2 else "one language only": 1})


def read_cues(file: InputFile) -> list[Cue]:
    text = io.StringIO(_decode(file).replace("\r\r\n", "\n"), newline=None).read()
    stretches = text.split(_ARROW)
    if len(stretches) > MAX_CUES or max(map(len, stretches)) > MAX_CUE_CHARACTERS:
        raise file.error(
            f"has over {MAX_CUES:,} cues, or over {MAX_CUE_CHARACTERS:,} characters without one"
        )
    if is_vtt := text.lstrip().startswith("WEBVTT"):
        text = _VTT_ASIDES.sub("\n", _WORD_TIME.sub("", text))
    events = pysubs2.SSAFile.from_string(text, "vtt" if is_vtt else "srt")
    if not events:
        raise file.error("holds no cue with times such as 00:01:02,500 --> 00:01:04,000")
    # pysubs2 takes a line of times that it cannot read for more text of the cue before.
    if unread := next((n for n, each in enumerate(events, 2) if _TIMES.search(each.text)), None):
        raise file.error(f"the times of cue {unread} cannot be read")
    return [Cue(event.start, event.end, event.plaintext) for event in events]


def _holds_cues(file: InputFile) -> bool:
    suffix = file.plain_name.suffix.lower()
    if suffix != ".txt":
        return suffix in (".srt", ".vtt")
    with file.open() as stream:
        return bool(_TIMES.search(stream.read(500).replace(b"\0", b"").decode("latin-1")))


def _decode(file: InputFile) -> str:
    """Subtitles come in every code page, often side by side, and rarely say in which."""
    import chardet  # slow to import, and most builds have no cues

    content = file.content(MAX_FILE_BYTES)
    encoding = chardet.detect(content, max_bytes=MAX_FILE_BYTES)["encoding"]
    # Unicode is told for certain, so a code page that the user names is meant for the others.
    is_named = not codecs.lookup(file.encoding).name.startswith("utf-8")
    if is_named and not (encoding or "").lower().startswith("utf"):
        encoding = file.encoding
    if not encoding:
        raise file.error("is not text in any known encoding")
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise file.error(f"is not {encoding} text; save it as UTF-8") from None


def _side(file: InputFile, lang: str) -> tuple[Side, Counter[str | None]]:
    side, fates = spoken_sentences(read_cues(file), lang)
    if not side.sentences:
        raise file.error("holds no speech")
    require_language(file, side.sentences, lang)
    return side, fates


def _films(files: Sequence[InputFile], langs: Langs) -> dict[str, list[InputFile]]:
    names = {file: _name(file, langs) for file in files}
    in_folder = Counter((name.before, name.lang) for name in names.values() if name and name.after)
    films, scripts = defaultdict(list), OneScript()
    for file, name in names.items():
        if not name:
            films[file.name].append(file)
        else:
            scripts.require(file, name.label)
            # `film/en/1.srt` goes with `film/ru/2.srt` if each is alone in its folder.
            alone = all(in_folder[name.before, lang] == 1 for lang in langs)
            film = name.before if alone and name.after else name.before + name.after
            films[_folded(film.rstrip("/"))].append(file)
    return films


def _best_first(files: Files, langs: Langs) -> list[InputFile]:
    """The variant asked for before files that name none, and then the longest."""

    def rank(file: InputFile) -> tuple[bool, int]:
        name = _name(file, langs)
        return bool(
            name and name.label.isalpha() and asked_for(file.variants, name.lang) != name.lang
        ), -file.size

    return sorted(files, key=rank)


def _folded(name: str) -> str:
    """Systems differ in case, and in how they store accents."""
    return unicodedata.normalize("NFC", name).casefold()


def _film_id(file: InputFile, names: list[_TrackName]) -> str:
    before, after, *_ = min(names, key=lambda name: name.lang)
    is_shared = all(_folded(name.after) == _folded(after) for name in names)
    film = (before + after * is_shared).rstrip("/") or "film"
    return film + file.id_suffix if after else file.as_id(film)


def _name(file: InputFile, langs: Langs) -> _TrackName | None:
    stem = str(file.plain_name.with_suffix(""))
    in_folder = stem if "/" in stem else f"{file.path.absolute().parent.name}/{stem}"
    in_full = {language_name(lang): lang for lang in langs}
    for pattern in _NAMES:
        if match := pattern.fullmatch(in_folder if "after" in pattern.groupindex else stem):
            lang = in_full.get(match["lang"].lower()) or language_code(match["lang"])
            if lang and lang in langs:
                variant = match.groupdict().get("variant")
                label = variant if variant and language_code(variant) else lang
                name = _TrackName(
                    match["before"] or "", match.groupdict().get("after", ""), lang, label
                )
                return name if is_wanted(file, label) else None
    return None
