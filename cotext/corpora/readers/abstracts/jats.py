"""JATS and SciELO PS articles: titles, abstracts and bodies, in every language they give."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from cotext.corpora.identifiers import SCIELO_PID
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.abstracts.jats_bodies import read_bodies
from cotext.corpora.readers.abstracts.metadata import jats_metadata
from cotext.corpora.readers.markup import (
    MAX_RECORD_BYTES,
    STRAY,
    Element,
    declared_language,
    flow_of,
    local_name,
    read_tree,
    require_well_formed,
    root_or_stray,
    stream_elements,
    text_of,
    unreadable,
)
from cotext.documents import (
    NO_TRANSLATION,
    Article,
    Aside,
    Division,
    Domain,
    Langs,
    Notice,
    Passage,
    SectionTag,
)
from cotext.errors import CotextError
from cotext.normalizers.domains import domain_of
from cotext.normalizers.headings.mapper import IMRAD, kind_of_section_type
from cotext.normalizers.languages import detect_language

ALL_LANGUAGES = HAS_BODIES = NAMED_BY_TITLE = True
_FILES_IN_A_PIECE = 500
_CORRECTIONS = ("correction", "erratum", "errata")
_SET = "pmc-articleset"
_CREATIVE_COMMONS = re.compile(
    r"creativecommons\.org/(?:licenses/(by[a-z-]*)|publicdomain/(zero))/(\d\.\d)", re.IGNORECASE
)
_ASIDE = re.compile(
    "key|highlight|graphic|teaser|toc|plain|lay|video|precis|short|editor|author|web|synopsis|teach"
    "|executive|objectives|stereochem"
)
_ASIDE_BYTES = re.compile(_ASIDE.pattern.encode())
_OTHER_LANGUAGE = re.compile(rb"""lang\s*=\s*["'](?![Ee][Nn][Gg]?\b)""")
_TRANSLATION = re.compile(rb"""article-type\s*=\s*["']translation""")
_ABSTRACT = re.compile(
    rb"abstract(?<=[<:]abstract)((?:\s[^>]*)?)(?<!/)>((?:[^<]++|<(?!/(?:\w+:)?abstract>))*+)"
)
_TITLE = re.compile(rb"article-title[^>]*>(.*?)</(?:\w+:)?article-title>", re.DOTALL)
_ENGLISH_WORD = re.compile(rb"\b(?:[Tt]he|of|and|with|from) ")


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    """Also takes stray files, so that they are counted among the unreadable ones."""
    articles = [file for file in files if root_or_stray(file) in ("article", _SET, STRAY)]
    for start in range(0, len(articles), _FILES_IN_A_PIECE):
        yield tuple(articles[start : start + _FILES_IN_A_PIECE])


def split_files(files: Files) -> Files:
    return files  # they share a piece only to be read together


linked_files = split_files


def read(
    files: Files, langs: Langs, monolingual: bool, bodies: bool = False
) -> Iterator[Article | Notice]:
    for file in files:
        if root_or_stray(file) == _SET:
            for number, article in enumerate(stream_elements(file, ["{*}article"]), 1):
                yield _article(file, number, article, langs, monolingual, bodies)
            continue
        try:
            content = file.content(MAX_RECORD_BYTES)
            if not monolingual and _is_english_only(content):
                require_well_formed(file, content)
                yield Notice(file.name, NO_TRANSLATION)
            else:
                yield _article(file, 1, read_tree(file, content), langs, monolingual, bodies)
        except CotextError as error:
            yield unreadable(file, error)


def _is_english_only(content: bytes) -> bool:
    """Whether an article's bytes show that it has no translation, as most of PMC has none."""
    end = content.find(b"front>", content.find(b"article-meta>"))
    front = content[: max(end, 0)]
    if end < 0 or b"trans-title" in front or b"trans-abstract" in front:
        return False
    if _OTHER_LANGUAGE.search(front) or (
        b"sub-article" in content and _TRANSLATION.search(content)
    ):
        return False
    abstracts = [each for each in _ABSTRACT.finditer(front) if not _ASIDE_BYTES.search(each[1])]
    # PMC declares no language, so each abstract must look English, or else the title.
    texts = [each[2] for each in abstracts] or _TITLE.findall(front)
    return all(map(_ENGLISH_WORD.search, texts)) or (len(texts) == 1 and b'lang="en' in front)


def _article(
    file: InputFile, number: int, article: Element, langs: Langs, monolingual: bool, bodies: bool
) -> Article | Notice:
    titles: dict[str, str] = {}
    abstracts: dict[str, list[Division]] = {}
    asides: list[Aside] = []
    # Children only: a translation inside a review or a reply translates that, not the article.
    versions = [article, *article.iterfind("{*}sub-article[@article-type='translation']")]
    for version in versions:
        for front in _fronts(version):
            for title, inherited in _titles(front, declared_language(version)):
                titles.setdefault(inherited or _language_of(title), title)
            found = front.iterchildren("{*}abstract", "{*}trans-abstract")
            # A `summary` or the like is the abstract only where there is no other.
            for abstract in sorted(found, key=lambda e: e.get("abstract-type", "main") != "main"):
                lang = declared_language(abstract)
                if not lang and local_name(abstract) == "abstract":
                    lang = declared_language(version)
                lang = lang or _language_of(text_of(abstract))
                if lang in abstracts or _ASIDE.search(abstract.get("abstract-type", "").lower()):
                    asides.append(Aside(lang, text_of(abstract)))
                else:
                    abstracts[lang] = _divisions(abstract)
    languages = {*titles, *abstracts, *filter(None, map(declared_language, versions))}
    if not monolingual and languages <= {"en"} and len(versions) == 1:
        return Notice(file.name, NO_TRANSLATION)
    found_bodies = read_bodies(versions, langs) if bodies else None
    if found_bodies and article.get("article-type") in _CORRECTIONS:
        # Each language lists the errors of its own text, so these look parallel and are not.
        for lang, body in found_bodies.items():
            asides.append(Aside(lang, " ".join(each.text for each in body), "correction notice"))
        found_bodies = None
    own_id = _own_id(article) or f"{file.as_id(file.plain_name)}/{number}"
    return Article(
        own_id,
        own_id,
        titles,
        abstracts,
        original=declared_language(article),
        license=_license(versions),
        identifiers=tuple(each for version in versions for each in _identifiers(version)),
        metadata=jats_metadata(article),
        asides=asides,
        bodies=found_bodies,
        subject_domain=_domain(article) if bodies else None,
    )


def _domain(article: Element) -> Domain | None:
    """By its discipline, else by its journal's name, else by its being in PubMed or PMC."""
    groups = article.iterfind("{*}front//{*}subj-group")
    # A `heading` is the journal's own section, such as "Case Report".
    disciplines = [each for each in groups if each.get("subj-group-type", "heading") != "heading"]
    for elements in disciplines, article.iterfind("{*}front//{*}journal-title"):
        if domain := domain_of(
            " ".join(str(text) for each in elements for text in each.itertext())
        ):
            return domain
    kinds = {each.get("pub-id-type") for each in article.iterfind("{*}front//{*}article-id")}
    kinds |= {each.get("journal-id-type") for each in article.iterfind("{*}front//{*}journal-id")}
    return "M" if kinds & {"pmid", "pmc", "pmcid", "nlm-ta"} else None


def _identifiers(version: Element) -> Iterator[str]:
    for front in _fronts(version):
        for element in front.iterchildren("{*}article-id"):
            kind, value = element.get("pub-id-type"), (element.text or "").strip()
            if kind in ("pmc", "pmcid"):
                yield "PMC" + value.upper().removeprefix("PMC")
            elif kind == "pmid" or not value.isdecimal():  # a publisher's number is no PMID
                yield value


def _fronts(version: Element) -> list[Element]:
    return version.findall("{*}front/{*}article-meta") + version.findall("{*}front-stub")


def _language_of(text: str) -> str:
    """For text without `xml:lang`. JATS takes English by default, yet PMC omits it for any."""
    return detect_language(text) or "en"


def _titles(front: Element, lang: str | None) -> Iterator[tuple[str, str | None]]:
    for group in front.iterfind("{*}title-group"):
        for holder in [group, *group.iterfind("{*}trans-title-group")]:
            subtitle = text_of(next(holder.iterchildren("{*}subtitle", "{*}trans-subtitle"), None))
            for title in holder.iterchildren("{*}article-title", "{*}trans-title"):
                text = text_of(title).strip()
                is_main = local_name(title) == "article-title"
                if subtitle.strip() and (is_main or holder is not group):
                    text += f" {subtitle}" if text.endswith(tuple(":.?!")) else f": {subtitle}"
                # JATS 1.4 repeats the title-group, once for each language.
                declared = declared_language(title) or declared_language(holder)
                yield text, declared or (lang if is_main else None)


def _divisions(abstract: Element) -> list[Division]:
    """One division, unless sections nest: then an outer heading speaks for those within."""
    if abstract.find("{*}sec/{*}sec") is None:
        return [Division(list(_passages(abstract)))]
    divisions = []
    for part in flow_of(abstract):
        if isinstance(part, Passage):
            divisions.append(Division([part]))
        else:
            heading = text_of(part.find("{*}title"))
            divisions.append(Division(list(_passages(part, heading)), heading))
    return divisions


def _passages(container: Element, label: str | None = None) -> Iterator[Passage]:
    is_first = local_name(container) == "sec"
    for part in flow_of(container):
        if not isinstance(part, Passage):
            yield from _passages(part, text_of(part.find("{*}title")).strip() or label)
        elif is_first:
            kind = kind_of_section_type(container.get("sec-type", ""))
            category = cast(SectionTag, kind) if kind in IMRAD else None
            yield replace(part, label=label or None, category=category, opens_section=True)
        else:
            yield part
        label, is_first = None, False


def _own_id(article: Element) -> str | None:
    """The id by which other sources know the article, where it has one."""
    ids = {
        (element.get("pub-id-type"), element.get("specific-use")): (element.text or "").strip()
        for element in article.iterfind("{*}front/{*}article-meta/{*}article-id")
    }
    current = {key: value for key, value in ids.items() if key[1] != "previous-pid"}
    if pid := next(filter(SCIELO_PID.fullmatch, current.values()), None):
        return pid
    by_type = {kind: value for (kind, _), value in current.items()}
    if pmc := by_type.get("pmc") or by_type.get("pmcid"):
        by_type["pmc"] = "PMC" + pmc.removeprefix("PMC")
    if (own := by_type.get("publisher-id")) and (issn := article.findtext("{*}front//{*}issn")):
        by_type["publisher-id"] = f"{issn.strip()}/{own}"  # publishers each count from one
    return next(filter(None, map(by_type.get, ("pmid", "doi", "pmc", "publisher-id"))), None)


def _license(versions: list[Element]) -> str | None:
    """The article's licence; `other` if a translation has a different one."""
    own, *others = map(_stated_license, versions)
    return "other" if own and set(others) - {own, None} else own


def _stated_license(version: Element) -> str | None:
    """The Hub's id for a Creative Commons licence; `other` for any other."""
    # Not any descendant: a figure or a supplement may have a licence of its own.
    paths = ("{*}permissions/{*}license", "{*}license")
    found = [each for front in _fronts(version) for path in paths for each in front.findall(path)]
    if not found:
        return None
    license = found[0]
    # The prose may also link to other terms, such as a CC0 waiver for the data.
    named = [*license.attrib.values(), *map(text_of, license.iterfind("{*}license_ref"))]
    links = [link for element in license.iter("*") for link in element.attrib.values()]
    if match := _CREATIVE_COMMONS.search(" ".join(map(str, [*named, *links, text_of(license)]))):
        return f"{'cc0' if match[2] else 'cc-' + match[1].lower()}-{match[3]}"
    return "other"
