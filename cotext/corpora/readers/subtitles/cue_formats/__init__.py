"""Files of cues in any format. A format is told by the content, since suffixes are often wrong."""

import codecs
import io
import re
from collections.abc import Callable
from functools import lru_cache, partial

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers.subtitles.cue_formats import subrip, substation, ttml
from cotext.documents import Cue

MAX_FILE_BYTES = 8 << 20  # a long film has 200 KiB
MAX_CUES = 50_000
MAX_CUE_CHARACTERS = 10_000
_SUFFIXES = {".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp", ".smi", ".sami", ".sbv", ".mpl"}
_SHARED_SUFFIXES = {".txt", ".sub", ".xml", ".json"}  # which other kinds of file have too
_HEAD_CHARACTERS = 2_000

# How each format shows at the start of a file, and its parser, which raises ValueError.
_FORMATS: list[tuple[re.Pattern[str], Callable[[str], list[Cue]]]] = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), parse)
    for pattern, parse in (
        (r"\A\W*WEBVTT", subrip.webvtt_cues),
        (r"^\W*\[(?:Script Info|V4\+? Styles|Events)\]", substation.substation_cues),
        (r"<(?:\w+:)?tt\s[^>]*w3\.org/(?:ns/ttml|2006/\d+/ttaf1)", ttml.ttml_cues),
        (r"<SAMI\b", partial(substation.converted_cues, "sami")),
        (r"\d:\d[\d:,. ]{0,12}-->|^[\d:]{7,8}\.\d+,[\d:]{7,8}\.\d+\s*$", subrip.subrip_cues),
        (r"\A\W*\{\d+\}\{\d*\}", partial(substation.converted_cues, "microdvd")),
        (r"\A\W*\[\d+\]\[\d+\]", partial(substation.converted_cues, "mpl2")),
        (r"\A\W*(?:\d\d?:\d\d:\d\d:.*\s+){2}", partial(substation.converted_cues, "tmp")),
        (r"\A\W*\[[\d:.]+ -> [\d:.]+\]", partial(substation.converted_cues, "whisper_jax")),
        (r'\A\W*"info": *\{[^{}]*\},\s*"styles"', partial(substation.converted_cues, "json")),
    )
]


def holds_cues(file: InputFile) -> bool:
    suffix = file.plain_name.suffix.lower()
    if suffix not in _SHARED_SUFFIXES:
        return suffix in _SUFFIXES
    with file.open() as stream:
        head = stream.read(_HEAD_CHARACTERS)
    return bool(_parser(head.replace(b"\0", b"").decode("ascii", "replace")))


def read_cues(file: InputFile) -> list[Cue]:
    """Every cue of the file, without markup. One that the format marks as no speech says why."""
    return _cues(file, file.content(MAX_FILE_BYTES))


# A build in several languages reads a film's English once for each pair.
@lru_cache(maxsize=4)
def _cues(file: InputFile, content: bytes) -> list[Cue]:
    text = _decode(file, content)
    if "\r" in text:
        text = io.StringIO(text.replace("\r\r\n", "\n"), newline=None).read()
    try:
        cues = (_parser(text[:_HEAD_CHARACTERS]) or subrip.subrip_cues)(text)
    except ValueError as error:
        raise file.error(str(error)) from None
    if not cues:
        raise file.error("holds no cue with times such as 00:01:02,500 --> 00:01:04,000")
    if len(cues) > MAX_CUES or max([len(cue.text) for cue in cues]) > MAX_CUE_CHARACTERS:
        raise file.error(
            f"has over {MAX_CUES:,} cues, or over {MAX_CUE_CHARACTERS:,} characters without one"
        )
    return cues


def _parser(head: str) -> Callable[[str], list[Cue]] | None:
    return next((parse for signature, parse in _FORMATS if signature.search(head)), None)


def _decode(file: InputFile, content: bytes) -> str:
    """Subtitles come in every code page, often side by side, and rarely say in which."""
    import chardet  # slow to import, and most builds have no cues

    encoding = chardet.detect(content, max_bytes=MAX_FILE_BYTES)["encoding"]
    # Unicode is told for certain, so a code page that the user names is meant for the others.
    is_named = not codecs.lookup(file.encoding).name.startswith("utf-8")
    if is_named and not (encoding or "").lower().startswith("utf"):
        encoding = file.encoding
    if not encoding:
        raise file.error("is not text in any known encoding")
    try:
        return content.decode(encoding).replace("\ufeff", "")  # joined files have several
    except (UnicodeError, LookupError):
        raise file.error(f"is not {encoding} text; save it as UTF-8") from None
