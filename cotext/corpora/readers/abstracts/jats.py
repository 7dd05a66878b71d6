"""JATS and SciELO PS articles: their titles and abstracts, in every language that they give."""

import re
from collections.abc import Iterator, Sequence

from cotext.corpora.identifiers import SCIELO_PID
from cotext.corpora.input_files import InputFile
from cotext.corpora.pieces import Files
from cotext.corpora.readers.markup import (
    Element,
    declared_language,
    local_name,
    passage_of,
    root_name,
    stream_elements,
    text_of,
)
from cotext.documents import Article, Division, Langs, Passage
from cotext.normalizers.languages import detect_language

_FILES_IN_A_PIECE = 200
_CREATIVE_COMMONS = re.compile(
    r"creativecommons\.org/(?:licenses/(by[a-z-]*)|publicdomain/(zero))/(\d\.\d)", re.IGNORECASE
)
_ASIDE = re.compile(
    "key|highlight|graphic|teaser|toc|plain|lay|video|precis|short|editor|author|web|synopsis|teach"
    "|executive|objectives|stereochem"
)
_NOT_PROSE = {"title", "label", "object-id", "kwd-group", "fig", "table-wrap", "fn-group"}


def claim(files: Sequence[InputFile], langs: Langs) -> Iterator[Files]:
    articles = [file for file in files if root_name(file) in ("article", "pmc-articleset")]
    for start in range(0, len(articles), _FILES_IN_A_PIECE):
        yield tuple(articles[start : start + _FILES_IN_A_PIECE])


def read(files: Files, langs: Langs, monolingual: bool) -> Iterator[Article]:
    for file in files:
        for number, article in enumerate(stream_elements(file, ["{*}article"]), 1):
            yield _article(article, fallback_id=f"{file.as_id(file.plain_name)}/{number}")


def _article(article: Element, fallback_id: str) -> Article:
    titles: dict[str, str] = {}
    abstracts: dict[str, list[Division]] = {}
    asides = 0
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
                    asides += 1
                else:
                    abstracts[lang] = _divisions(abstract)
    own_id = _own_id(article) or fallback_id
    return Article(
        own_id,
        own_id,
        titles,
        abstracts,
        original=declared_language(article),
        license=_license(versions),
        identifiers=tuple(each for version in versions for each in _identifiers(version)),
        asides=asides,
    )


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
    for child in abstract:
        if local_name(child) == "sec":
            heading = text_of(child.find("{*}title"))
            divisions.append(Division(list(_passages(child, heading)), heading))
        elif local_name(child) not in _NOT_PROSE:
            divisions.append(Division([passage_of(child)]))
    return divisions


def _passages(container: Element, label: str | None = None) -> Iterator[Passage]:
    if (container.text or "").strip():  # against the DTD, but not rare
        yield passage_of(container, label)
        return
    for child in container:
        name = local_name(child)
        if name == "sec":
            yield from _passages(child, text_of(child.find("{*}title")).strip() or label)
        elif name == "list":
            for item in child.iterfind("{*}list-item"):
                yield from _passages(item, label)
                label = None
        elif name not in _NOT_PROSE:
            yield passage_of(child, label)
        else:
            continue
        label = None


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
