"""The text of a TMX segment, whose inline codes hold the formatting of the original file."""

import html
import re
from collections.abc import Callable, Iterator

from cotext.corpora.readers.markup import Element, local_name, text_of
from cotext.normalizers.cleaning import subscript, superscript

_CODES = {"bpt", "ept", "it", "ph", "ut"}
# Each in TMX's own types, and in HTML, RTF, Word's XML and the tags of translation tools.
_BREAK = re.compile(
    r"^(?:x-)?(?:lb|pb|cb|br|tab|break)\b|</?(?:\w+:)?(?:br|p|div|li|td|th|tr|h\d|tab|cr)\b"
    r"|\\(?:line|par|tab|n)\b",
    re.IGNORECASE,
)
_SCRIPT = re.compile(
    r"(?:^(?:x-)?|[<\\])(su[pb])(?:er)?\b|\b(su[pb])(?:er)?script\b(?!=\W?(?:off|false|0))",
    re.IGNORECASE,
)
_FORMATTING = re.compile(r"</?(?:[abiu]|em|strong|span|font|cf|wbr)\b|bookmark|hyphen|shy", re.I)
_ENTITY = re.compile(r"&#?\w+;")
_UNKNOWN = "\0"  # stands for a picture, a field or the like until its neighbours are known
_SPACED = r"(?![\u0e00-\u0eff\u2e80-\u9fff])[^\W_]"  # a letter or digit of a script with spaces
_BETWEEN_WORDS = re.compile(rf"(?:(?<={_SPACED})|(?<=[.,;:!?])){_UNKNOWN}+(?={_SPACED})")


def segment_text(segment: Element) -> str:
    if not len(segment):
        return segment.text or ""
    done = ""
    # Text that is raised or lowered: how, the number of the code that opened it, and where.
    script: tuple[Callable[[str], str], str | None, int] | None = None
    for part in _parts(segment):
        if isinstance(part, str):
            done += part
            continue
        name, native = local_name(part), part.text or ""
        code = f"{part.get('type', '')} {native}"
        closes = name == "ept" or part.get("pos") == "end" or native.startswith("</")
        if script and closes and part.get("i") == script[1]:
            done, script = _with_script(done, script[0], script[2]), None
        elif not closes and (style := _script_of(code)):
            script = style, part.get("i"), len(done)
        elif _ENTITY.fullmatch(native):
            done += html.unescape(native)
        elif _BREAK.search(code) or native.isspace():
            done += " "
        elif name == "ph" and not _FORMATTING.search(code):
            done += _UNKNOWN
    if script:
        done = _with_script(done, script[0], script[2])
    return _BETWEEN_WORDS.sub(" ", done).replace(_UNKNOWN, "")


def _parts(element: Element) -> Iterator[str | Element]:
    """Text and codes, in order."""
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _CODES:
            yield child
        elif style := _script_of(child.get("type", name)):
            yield _with_script(text_of(child), style, 0)
        elif name == "br":
            yield " "
        else:
            yield from _parts(child)
        yield child.tail or ""


def _script_of(code: str) -> Callable[[str], str] | None:
    if not (match := _SCRIPT.search(code)):
        return None
    return superscript if (match[1] or match[2]).lower() == "sup" else subscript


def _with_script(text: str, style: Callable[[str], str], start: int) -> str:
    return text[:start] + style(text[start:]) if text[start:].strip() else text
