"""XML, read as a stream and without fetching anything, and its inline markup as plain text."""

import html
import html.entities
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import Any, TypeAlias, cast

from lxml import etree

from cotext.corpora.input_files import InputFile
from cotext.documents import Passage
from cotext.errors import CotextError
from cotext.normalizers.cleaning import subscript, superscript
from cotext.normalizers.languages import language_code

Element: TypeAlias = etree._Element
Chunks: TypeAlias = Iterator[bytes]
MAX_RECORD_BYTES = 64 << 20
MAX_RECORD_TAGS = 3_000_000  # each takes far more memory than its bytes
_CHUNK_BYTES = 1 << 16
# Not `collect_ids=False`, with which libxml2 loads the DTD after all.
PARSER_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
_XML_SUFFIXES = {".xml", ".nxml", ".rm5", ".tmx"}
_EMPHASIS = {"b", "bold", "strong", "i", "italic", "em", "u", "underline", "sc"}
_BREAKS = {"br", "break", "p", "li", "list-item", "title", "label", "term", "def", "td", "th"}
# Notes, and second renderings of a formula.
_NOT_TEXT = {"fn", "annotation", "annotation-xml", "alt-text", "object-id"}
# ISO 8879's Greek, which JATS has beside HTML's: &agr; and &Agr; to &ohgr; and &OHgr;.
_GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_ENTITIES = {name[:-1]: text for name, text in html.entities.html5.items() if name[-1] == ";"}
for _code, _name in enumerate(_GREEK_NAMES.split(), ord("\N{GREEK SMALL LETTER ALPHA}")):
    _ENTITIES |= {f"{_name}gr": chr(_code), f"{_name.upper()}gr": chr(_code).upper()}


@contextmanager
def naming_xml_errors(file: InputFile) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        failure = file.error(f"ill-formed XML: {' '.join(error.msg.split())}")
        try:
            raise failure from None
        finally:
            failure.__context__ = None  # lxml's errors cannot be pickled, as Dask needs them to be


def root_name(file: InputFile) -> str | None:
    """The name of the root element in lower case, or None for a file that is not XML."""
    return _root_name(file, file.path.stat().st_mtime_ns)


# Every reader asks in turn about the same files.
@lru_cache(maxsize=1 << 20)
def _root_name(file: InputFile, _modified: int) -> str | None:
    parser = etree.XMLPullParser(events=("start",), **PARSER_OPTIONS)
    try:
        with naming_xml_errors(file), file.open() as stream:
            while chunk := stream.read(256):
                parser.feed(chunk)
                for _, root in parser.read_events():
                    return local_name(cast(Element, root))
            return local_name(parser.close())
    except CotextError:
        if file.plain_name.suffix.lower() in _XML_SUFFIXES:
            raise
        return None


def stream_elements(
    file: InputFile, tags: Collection[str], abridge: Callable[[Chunks], Chunks] | None = None
) -> Iterator[Element]:
    """Each element with one of `tags`. It is freed when the next is asked for.

    `abridge` may leave out bytes that are not worth a tree. They must be well-formed all the same.
    """
    parser = etree.XMLPullParser(events=("end",), tag=list(tags), **PARSER_OPTIONS)
    with naming_xml_errors(file), file.open() as stream:
        chunks: Chunks = iter(partial(stream.read, _CHUNK_BYTES), b"")
        size = tag_count = 0  # of the unfinished record
        for chunk in abridge(_checked(chunks)) if abridge else chunks:
            parser.feed(chunk)
            size, tag_count = size + len(chunk), tag_count + chunk.count(b"<")
            for _, element in parser.read_events():
                yield _expanded(cast(Element, element), file)
                _free(cast(Element, element))
                size = tag_count = 0
            _require_within_limits(file, size, tag_count)
        parser.close()
        yield from (_expanded(cast(Element, element), file) for _, element in parser.read_events())


def read_tree(file: InputFile) -> Element:
    """The root of a file that is one record."""
    content = file.content(MAX_RECORD_BYTES)
    _require_within_limits(file, len(content), content.count(b"<"))
    with naming_xml_errors(file):
        return _expanded(etree.fromstring(content, etree.XMLParser(**PARSER_OPTIONS)), file)


def _require_within_limits(file: InputFile, size: int, tag_count: int) -> None:
    if size > MAX_RECORD_BYTES or tag_count > MAX_RECORD_TAGS:
        limits = f"{MAX_RECORD_BYTES >> 20} MB, or of over {MAX_RECORD_TAGS:,} tags"
        raise file.error(f"has a record of over {limits}")


def _free(element: Element) -> None:
    element.clear()
    while (earlier := element.getprevious()) is not None:
        cast(Element, element.getparent()).remove(earlier)


def _checked(chunks: Chunks) -> Chunks:
    """Passes `chunks` through a parser that builds nothing, and so is several times as fast."""
    checker = etree.XMLParser(target=SimpleNamespace(close=tuple), **PARSER_OPTIONS)
    for chunk in chunks:
        checker.feed(chunk)
        yield chunk
    checker.close()


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def language_tag(element: Element) -> str:
    return element.get("{http://www.w3.org/XML/1998/namespace}lang") or element.get("lang") or ""


def declared_language(element: Element) -> str | None:
    return language_code(language_tag(element))


def text_of(element: Element | None) -> str:
    """The text of an element, its superscripts and formulas still readable."""
    return "" if element is None else _content(element, [])


def passage_of(element: Element, label: str | None = None) -> Passage:
    emphasised: list[str] = []
    text = _content(element, emphasised)
    return Passage(text, label if label and label.strip() else None, tuple(emphasised))


def _content(element: Element, emphasised: list[str]) -> str:
    pieces = [element.text or ""]
    for child in element:
        pieces += (_render(child, emphasised), child.tail or "")
    return "".join(pieces)


def _render(element: Element, emphasised: list[str]) -> str:
    name = local_name(element)
    if name in _NOT_TEXT or _is_note_mark(element, name):
        return ""
    if name == "math":
        return _formula(element)
    if name == "alternatives" and (formula := element.find("{*}math")) is not None:
        return _formula(formula)
    text = _content(element, emphasised)
    if name in ("sup", "sub") and text.strip():
        return superscript(text) if name == "sup" else subscript(text)
    if name in _EMPHASIS and text.strip():
        emphasised.append(text)
    return f" {text} " if name in _BREAKS else text


def _is_note_mark(element: Element, name: str) -> bool:
    """A footnote's mark is not part of its sentence; a citation that is written out is."""
    return name == "xref" and element.get("ref-type") in ("fn", "aff", "author-notes", "corresp")


def _formula(element: Element) -> str:
    """MathML on one line. The white space between its elements means nothing."""
    name = local_name(element)
    if name in _NOT_TEXT:
        return ""
    parts = [_formula(child) for child in element]
    match name, parts:
        case "msup", [base, power]:
            return base + superscript(power)
        case "msub", [base, index]:
            return base + subscript(index)
        case "msubsup", [base, index, power]:
            return base + subscript(index) + superscript(power)
        case "mfrac", [_, _]:
            return "/".join(part if part.isalnum() else f"({part})" for part in parts)
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mfenced", _:
            return element.get("open", "(") + ",".join(parts) + element.get("close", ")")
        case "mspace", _:
            return " "
    return (element.text or "").strip() + "".join(parts)


def _expanded(element: Element, file: InputFile) -> Element:
    """With entities as text. Those that the unread DTDs of these formats define are known."""
    entities: list[Any] = list(element.iter(etree.Entity))
    if not entities:
        return element
    dtd: Any = element.getroottree().docinfo.internalDTD
    declared = {each.name: each.content for each in dtd.iterentities() if not each.system_url}
    for entity in entities:
        if entity.name in declared:
            text = html.unescape(declared[entity.name])
        elif (plain := entity.name.removeprefix("b.")) in _ENTITIES:  # &b.alpha; is only bold
            text = _ENTITIES[plain]
        else:
            raise file.error(f"{entity.text} is defined outside the file, where nothing is read")
        entity.tail = text + (entity.tail or "")
    etree.strip_tags(element, cast(Any, etree.Entity))
    return element
