"""XML, read as a stream and without fetching anything, and its inline markup as plain text."""

import html
import html.entities
import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import Any, TypeAlias, cast

from lxml import etree

from cotext.corpora.input_files import InputFile
from cotext.corpora.readers import citations
from cotext.corpora.readers.formulas import mathml_text, tex_text, without_tex_documents
from cotext.documents import UNREADABLE, Notice, Passage
from cotext.errors import CotextError
from cotext.normalizers.cleaning import from_symbol_font, subscript, superscript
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
# The usual way for a file to begin, which needs no parser.
_PLAIN_START = re.compile(rb"(?:<\?[^<>]*\?>\s*|<!DOCTYPE [^<>\[]*>\s*)*<([A-Za-z][\w-]*)[\s>]")
STRAY = "not XML"  # as no element is named
_LARGEST_STRAY = 4 << 20
_MANY_RECORDS = re.compile(
    rb"<(?:Pubmed(?:Book)?Article|MedlineCitation|collection|pmc-articleset|tmx)|^(?:pubmed|medline)\d"
)
_EMPHASIS = {"b", "bold", "strong", "i", "italic", "em", "u", "underline", "sc"}
_BREAKS = {"br", "break", "term", "td", "th", "verse-line", "speaker"}
_BLOCKS = {
    *("p", "li", "list", "list-item", "def-item", "title", "disp-quote", "attrib", "boxed-text"),
    *("verse-group", "speech", "statement"),
}
# Set apart from the text, which they interrupt.
_DISPLAYS = {"disp-formula", "disp-formula-group", "chem-struct-wrap", "code", "array", "table"}
# Floats and notes, around which the sentence goes on, and second renderings.
_NOT_TEXT = {
    *("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media"),
    *("graphic", "caption", "fn", "fn-group", "ref-list", "kwd-group", "sig-block", "sec-meta"),
    *("label", "alt-text", "long-desc", "object-id", "permissions", "annotation", "annotation-xml"),
}
_NOTE_TYPES = {"fn", "table-fn", "aff", "author-notes", "corresp"}
_CITATION_TYPES = {"bibr", "ref", "bib"}
_PARAGRAPH_BREAK = "\ufdd1"  # a noncharacter; U+2029 turns up in mid-sentence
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
    root, cause = _start_of(file, file.path.stat().st_mtime_ns)
    if cause:
        raise CotextError(cause)
    return root


def root_or_stray(file: InputFile) -> str | None:
    """As `root_name`, but STRAY for an `.xml` file in a folder that does not even begin as XML.

    One that shows signs of holding many records is an error all the same.
    """
    root, cause = _start_of(file, file.path.stat().st_mtime_ns)
    if not cause:
        return root
    if file.named or not file.name.lower().endswith(("xml", ".rm5")) or file.size > _LARGEST_STRAY:
        raise CotextError(cause)
    if _MANY_RECORDS.search(
        file.name.rpartition("/")[2].encode(errors="replace")
    ) or _MANY_RECORDS.search(file.content(MAX_RECORD_BYTES)):
        raise CotextError(cause)
    return STRAY


# Every reader asks in turn about the same files.
@lru_cache(maxsize=1 << 20)
def _start_of(file: InputFile, _modified: int) -> tuple[str | None, str | None]:
    """The root's name, or else the error of a file that should have one."""
    with suppress(CotextError):
        if plain := _PLAIN_START.match(file.xml_start(1024)):
            return sys.intern(plain[1].decode().lower()), None
    parser = etree.XMLPullParser(events=("start",), **PARSER_OPTIONS)
    try:
        with naming_xml_errors(file), file.open() as stream:
            while chunk := stream.read(256):
                parser.feed(chunk)
                for _, root in parser.read_events():
                    return local_name(cast(Element, root)), None
            return local_name(parser.close()), None
    except CotextError as error:
        for _, root in parser.read_events():  # the damage lies further on, for its reader to find
            return local_name(cast(Element, root)), None
        return None, str(error) if file.plain_name.suffix.lower() in _XML_SUFFIXES else None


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


def read_tree(file: InputFile, content: bytes | None = None) -> Element:
    """The root of a file that is one record."""
    content = file.content(MAX_RECORD_BYTES) if content is None else content
    if len(content) > MAX_RECORD_TAGS:
        _require_within_limits(file, len(content), content.count(b"<"))
    with naming_xml_errors(file):
        return _expanded(etree.fromstring(content, etree.XMLParser(**PARSER_OPTIONS)), file)


def require_well_formed(file: InputFile, content: bytes) -> None:
    with naming_xml_errors(file):
        etree.fromstring(content, _checker())


def unreadable(file: InputFile, error: CotextError) -> Notice:
    """For a file of one article, which a build may skip unless the user named it."""
    if file.named:
        raise error
    return Notice(file.name, UNREADABLE, cause=str(error).removeprefix(f"{file}: "))


def _require_within_limits(file: InputFile, size: int, tag_count: int) -> None:
    if size > MAX_RECORD_BYTES or tag_count > MAX_RECORD_TAGS:
        limits = f"{MAX_RECORD_BYTES >> 20} MB, or of over {MAX_RECORD_TAGS:,} tags"
        raise file.error(f"has a record of over {limits}")


def _free(element: Element) -> None:
    element.clear()
    while (earlier := element.getprevious()) is not None:
        cast(Element, element.getparent()).remove(earlier)


def _checker() -> etree.XMLParser:
    """A parser that builds nothing, and so is several times as fast."""
    return etree.XMLParser(target=SimpleNamespace(close=tuple), **PARSER_OPTIONS)


def _checked(chunks: Chunks) -> Chunks:
    checker = _checker()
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
    return (
        "" if element is None else _finished(_content(element, [])).replace(_PARAGRAPH_BREAK, " ")
    )


def passages_of(element: Element, label: str | None = None) -> list[Passage]:
    """Its paragraphs and list items, of which there is at least one. The first has the `label`."""
    emphasised: list[str] = []
    first, *rest = list(_paragraphs(_content(element, emphasised), emphasised)) or [Passage("")]
    return [replace(first, label=label if label and label.strip() else None), *rest]


def flow_of(container: Element) -> Iterator[Passage | Element]:
    """What stands under a JATS element's title: paragraphs, in a `p` or not, and each `sec`."""
    emphasised: list[str] = []
    pieces = [container.text or ""]
    for child in container:
        name = local_name(child)
        if name not in ("sec", "title"):
            pieces.append(_render(child, emphasised, pieces[-1]))
        if name == "sec" or name in _BLOCKS:
            yield from _paragraphs("".join(pieces), emphasised)
            pieces, emphasised = [], []
        if name == "sec":
            yield child
        pieces.append(child.tail or "")
    yield from _paragraphs("".join(pieces), emphasised)


def _paragraphs(content: str, emphasised: list[str]) -> Iterator[Passage]:
    texts = [text for text in _finished(content).split(_PARAGRAPH_BREAK) if text.strip()]
    # The runs are in the order of the text, so each paragraph takes those at the front.
    runs = deque(map(_finished, emphasised))
    for number, text in enumerate(texts, 1):
        own = []
        while runs and (number == len(texts) or runs[0].strip() in text):
            own.append(runs.popleft())
        yield Passage(text, None, tuple(own))


def _finished(content: str) -> str:
    if "\\documentclass" in content:
        content = without_tex_documents(content)
    return citations.without_marks(content) if citations.MARK in content else content


def _content(element: Element, emphasised: list[str]) -> str:
    pieces = [element.text or ""]
    for child in element:
        pieces += (_render(child, emphasised, pieces[-1]), child.tail or "")
    return "".join(pieces)


def _render(element: Element, emphasised: list[str], before: str) -> str:
    name = local_name(element)
    if name == "xref":
        return _cross_reference(element, before)
    if name in _NOT_TEXT:
        return " " * (name != "fn" and (element.tail or "")[:1].isalnum())
    if name in _DISPLAYS:
        return _PARAGRAPH_BREAK
    if name in ("math", "tex-math", "alternatives", "inline-formula"):
        if (formula := next(element.iter("{*}math"), None)) is not None:
            return mathml_text(formula)
        if (formula := next(element.iter("{*}tex-math"), None)) is not None:
            return tex_text(formula.text or "")
    text = _content(element, emphasised)
    if name in _BLOCKS:
        return f"{_PARAGRAPH_BREAK}{text}{_PARAGRAPH_BREAK}"
    if name in ("sup", "sub") and text.strip():
        if citations.is_only_marks(text):
            return citations.MARK
        return superscript(text) if name == "sup" else subscript(text)
    if name == "font" and element.get("face", "").lower() == "symbol":
        return from_symbol_font(text)
    if name in _EMPHASIS and text.strip() and _PARAGRAPH_BREAK not in text:
        emphasised.append(text)
    return f" {text} " if name in _BREAKS else text


def _cross_reference(link: Element, before: str) -> str:
    """A mark is not part of its sentence; "Table 2" and a citation that is written out are."""
    kind = link.get("ref-type")
    if kind in _NOTE_TYPES:
        return citations.MARK
    text = "".join(link.itertext()) if len(link) else link.text or ""  # type: ignore[arg-type]
    is_raised = len(link) > 0 and local_name(link[0]) == "sup"
    is_citation = kind in _CITATION_TYPES or (kind is None and (is_raised or before[-1:].isalpha()))
    if is_citation and citations.is_numbered(text):
        return citations.MARK if is_raised else citations.citation_mark(text, before)
    return " " * (is_citation and before[-1:].isalpha()) + _content(link, [])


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
