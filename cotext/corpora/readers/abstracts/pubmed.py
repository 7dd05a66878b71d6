"""PubMed and MEDLINE: baseline and update files, and what E-utilities return."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.metadata import pubmed_metadata
from cotext.corpora.readers.markup import (
    Chunks,
    Element,
    passages_of,
    root_or_stray,
    stream_elements,
    text_of,
)
from cotext.documents import (
    DELETION,
    NO_TRANSLATION,
    Article,
    Aside,
    Division,
    Langs,
    Notice,
    SectionTag,
)
from cotext.normalizers.languages import detect_language, language_code

ALL_LANGUAGES = True
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_RECORDS_BY_ROOT = {
    "pubmedarticleset": ("PubmedArticle", "PubmedBookArticle", *_DELETIONS),
    "pubmedbookarticleset": ("PubmedBookArticle", *_DELETIONS),
    "bookdocumentset": ("BookDocument", *_DELETIONS),
    "medlinecitationset": ("MedlineCitation", *_DELETIONS),
    "pubmedarticle": ("PubmedArticle",),
}
_CATEGORIES: dict[str, SectionTag] = {
    "BACKGROUND": "INT",
    "OBJECTIVE": "OBJ",
    "METHODS": "MaM",
    "RESULTS": "RES",
    "CONCLUSIONS": "CON",
}
_RECORD_START = re.compile(
    rb'\s*<PubmedArticle>\s*<MedlineCitation[^>]*>\s*<PMID Version="(\d+)">(\d+)</PMID>'
)
_UNTRANSLATED = "cotext-untranslated"
_RECORD_END = b"</PubmedArticle>"
_QUOTED = re.compile(rb"<!--|<!\[CDATA|<!ENTITY")
_BRACKETED_TITLE = re.compile(r"\s*\[(.*)\](\W*)", re.DOTALL)
_TRANSLATOR_NOTE = re.compile(r"\s*\((?:author'?s?'? transl|proceedings)\.?\)", re.IGNORECASE)


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    return ((file,) for file in files if root_or_stray(file) in _RECORDS_BY_ROOT)


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[Article | Notice]:
    (file,) = files
    tags = (*_RECORDS_BY_ROOT[root_or_stray(file) or ""], _UNTRANSLATED)
    for record in stream_elements(file, tags, None if monolingual else _abridge_english):
        if record.tag == _UNTRANSLATED:
            version, own_id = (record.text or "").split()
            yield Notice(own_id, NO_TRANSLATION, int(version))
        elif record.tag in _DELETIONS:
            for pmid in record.iterfind("PMID"):
                own_id, deleted = _identity(file, record, pmid)
                yield Notice(own_id, DELETION, deleted)
        else:
            yield _record(file, record, langs, monolingual)


def _record(file: InputFile, record: Element, langs: Langs, monolingual: bool) -> Article | Notice:
    citation = next(record.iter("MedlineCitation", "BookDocument"), record)
    own_id, version = _identity(file, record, next(citation.iterchildren("PMID"), None))
    # Most of PubMed is in English alone, and splitting it would dwarf the rest of a build.
    if monolingual or _has_other_language(citation, langs):
        return _article(citation, own_id, version, _identifiers(record, citation))
    return Notice(own_id, NO_TRANSLATION, version)


def _abridge_english(chunks: Chunks) -> Chunks:
    """Puts one small element for each record whose bytes show that it has no translation."""
    stub = f"<{_UNTRANSLATED}>%b %b</{_UNTRANSLATED}>".encode()
    rest = b""
    for chunk in chunks:
        *records, rest = (rest + chunk).split(_RECORD_END)
        # An end tag in a comment ends nothing, and one in UTF-16 is never found.
        if len(rest) > 1 << 22 or any(b"!" in each and _QUOTED.search(each) for each in records):
            yield _RECORD_END.join([*records, rest])
            yield from chunks
            return
        for number, record in enumerate(records):
            start = _RECORD_START.match(record)
            if start and b"<OtherAbstract" not in record and b"<VernacularTitle" not in record:
                records[number] = stub % start.groups()
            else:
                records[number] += _RECORD_END
        yield b"".join(records)
    yield rest


def _identity(file: InputFile, record: Element, pmid: Element | None) -> tuple[str, int]:
    if pmid is not None:
        own_id, version = (pmid.text or "").strip(), pmid.get("Version", "1")
        if own_id and version.isdecimal():
            return own_id, int(version)
    raise file.error(f"a <{record.tag}> has no PMID, or one whose Version is not a number")


def _has_other_language(citation: Element, langs: Langs) -> bool:
    for element in citation.iter("OtherAbstract", "VernacularTitle"):
        if element.tag == "OtherAbstract":
            if element.get("Type", "Publisher") == "Publisher":
                return True
        elif (written := _written_in(citation) - {"en"}) & set(langs) or not written:
            return True
    return False


def _written_in(citation: Element) -> set[str]:
    codes = (language_code(element.text) for element in citation.iter("Language"))
    return {code for code in codes if code}


def _identifiers(record: Element, citation: Element) -> tuple[str, ...]:
    """The article's own. Those of its references lie deeper."""
    elements = [
        *record.iterfind("*/ArticleIdList/ArticleId"),
        *record.iterfind("ArticleIdList/ArticleId"),
        *citation.iterfind("Article/ELocationID"),
    ]
    values = ((each.text or "").strip() for each in elements if each.get("ValidYN") != "N")
    return tuple(value for value in values if not value.isdecimal())  # a `pii` is no PMID


def _article(citation: Element, own_id: str, version: int, identifiers: tuple[str, ...]) -> Article:
    article = citation.find("Article")
    if article is None:  # a book
        article = citation
    abstracts, asides = _abstracts(article.find("Abstract"), citation.findall("OtherAbstract"))
    written = _written_in(article)
    # Only a chapter has an ArticleTitle; a whole book has none.
    title = text_of(article.find("ArticleTitle")) or text_of(article.find("Book/BookTitle"))
    titles = {"en": _english_title(title)}
    if vernacular := text_of(article.find("VernacularTitle")):
        # It has no language of its own, and the article's may be English or unknown.
        possible = written - {"en"} or set(abstracts) - {"en"}
        lang = possible.pop() if len(possible) == 1 else detect_language(vernacular)
        titles.setdefault(lang or "und", vernacular)
    original = written.pop() if len(written) == 1 else None
    return Article(
        own_id,
        own_id,
        titles,
        abstracts,
        original,
        version=version,
        identifiers=identifiers,
        metadata=pubmed_metadata(citation, own_id),
        asides=asides,
    )


def _abstracts(
    main: Element | None, others: list[Element]
) -> tuple[dict[str, list[Division]], list[Aside]]:
    """The abstracts by language, and the others, which are not translations of them."""
    chosen: dict[str, Element] = {}
    for other in others:
        if other.get("Type", "Publisher") == "Publisher":
            lang = language_code(other.get("Language")) or detect_language(text_of(other))
            chosen.setdefault(lang or "und", other)
    if main is not None:
        # Beside an English OtherAbstract, the main one may be the original.
        lang = detect_language(text_of(main)) if "en" in chosen else "en"
        chosen[lang or "en"] = main
    asides = [
        Aside(language_code(other.get("Language")), text_of(other))
        for other in others
        if other not in chosen.values()
    ]
    return {lang: _divisions(abstract) for lang, abstract in chosen.items()}, asides


def _divisions(abstract: Element) -> list[Division]:
    passages = []
    for part in abstract.iterfind("AbstractText"):
        first, *rest = passages_of(part, part.get("Label"))
        category = _CATEGORIES.get(part.get("NlmCategory", ""))
        passages += [replace(first, category=category, opens_section=True), *rest]
    return [Division(passages)]


def _english_title(title: str) -> str:
    """NLM puts a translated title in brackets, with its full stop outside."""
    title = _TRANSLATOR_NOTE.sub("", title)
    if (match := _BRACKETED_TITLE.fullmatch(title)) and _is_balanced(inner := match[1].strip()):
        return inner if inner.endswith((".", "?", "!")) else inner + match[2].strip()
    return title


def _is_balanced(text: str) -> bool:
    """False for the inside of "[11C]choline and [18F]", whose outer brackets are no pair."""
    return text.find("[") <= text.find("]") and ("[" in text) == ("]" in text)
