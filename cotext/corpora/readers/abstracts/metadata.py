"""Who wrote an article, and where and when it appeared, from each format that says."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from urllib.parse import quote

from cotext.corpora.identifiers import SCIELO_PID, canonical_identifier
from cotext.corpora.readers.markup import Element, local_name, text_of
from cotext.documents import Metadata
from cotext.normalizers.cleaning import clean

_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_ADDRESS = re.compile(r"\S*@\S*")
_PMID_DIGITS = 7  # a shorter number that is an id, and does not say of what, is a counter


def pubmed_metadata(citation: Element, pmid: str) -> Metadata:
    article = citation.find("Article")
    if article is None:  # a book
        article = citation
    years = ("Journal/JournalIssue/PubDate/*", "ArticleDate/Year", "Book/PubDate/Year")
    return Metadata(
        year=_earliest(each.text for path in years for each in article.iterfind(path)),
        journal=clean(article.findtext("Journal/Title") or "") or None,
        authors=_texts(
            _joined(author, "ForeName", "LastName", "Suffix", "CollectiveName")
            for authors in article.iterchildren("AuthorList")
            if authors.get("Type") != "editors"
            for author in authors
            if author.get("ValidYN") != "N"
        ),
        pmid=pmid,
        subjects=_texts(each.text for each in citation.iter("DescriptorName")),
    )


def jats_metadata(article: Element) -> Metadata:
    meta = article.find("{*}front/{*}article-meta")
    if meta is None:
        return Metadata()
    journal = article.find("{*}front/{*}journal-meta//{*}journal-title")
    dates = (
        date
        for date in meta.iterfind(".//{*}pub-date")
        if "pmc" not in date.get("pub-type", date.get("date-type", ""))  # when PMC put it online
    )
    contributors = meta.iterfind("{*}contrib-group/{*}contrib")
    return Metadata(
        year=_earliest(date.findtext("{*}year") or date.get("iso-8601-date") for date in dates),
        journal=clean(text_of(journal)) or None,
        authors=_texts(
            _jats_name(each)
            for each in contributors
            if each.get("contrib-type", "author") == "author"
        ),
        subjects=_texts(map(text_of, meta.iterfind("{*}article-categories//{*}subject"))),
    )


def revman_metadata(review: Element) -> Metadata:
    elements = [each for sheet in list(review)[:1] for each in sheet.iter("*")]  # the cover sheet
    named = {local_name(each): each for each in elements}
    issue = named.get("last_citation_issue", named.get("review_published"))
    return Metadata(
        year=None if issue is None else _earliest([issue.get("YEAR") or issue.get("year")]),
        journal="Cochrane Database of Systematic Reviews",
        authors=_texts(
            _joined(person, "FIRST_NAME", "MIDDLE_INITIALS", "LAST_NAME")
            for person in named.get("creators", ())
        ),
    )


def bioc_metadata(infons: Mapping[str, str]) -> Metadata:
    """From the keys that NCBI's BioC has. Those of WMT's files name only languages and sections."""
    names = (
        dict(part.partition(":")[::2] for part in value.split(";"))
        for key, value in infons.items()
        if key.startswith("name_")
    )
    authors = [f"{name.get('given-names', '')} {name.get('surname', '')}" for name in names]
    return Metadata(
        year=_earliest([infons.get("year")]),
        journal=clean(infons.get("journal-title") or infons.get("journal", "")) or None,
        authors=_texts(authors or re.split("[;,]", infons.get("authors", ""))),
    )


def completed(metadata: Metadata, group: str, identifiers: Iterable[str]) -> Metadata:
    """With what an article's identifiers tell: a DOI, a PMID, an address, and SciELO's year."""
    own = [] if group.isdecimal() and len(group) < _PMID_DIGITS else [group]
    known = list(filter(None, map(canonical_identifier, [*own, *identifiers])))
    doi = next((each for each in known if each.startswith("10.")), None)
    pmid = metadata.pmid or next(filter(str.isdecimal, known), None)
    pmc_id = next((each for each in known if each.startswith("PMC")), None)
    pid = next(filter(SCIELO_PID.fullmatch, known), None)
    addresses = (
        doi and f"https://doi.org/{quote(doi)}",
        pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
        pmc_id and f"https://pmc.ncbi.nlm.nih.gov/articles/{pmc_id}/",
    )
    year = metadata.year or (_earliest([pid[10:14]]) if pid else None)
    return replace(metadata, year=year, doi=doi, pmid=pmid, url=next(filter(None, addresses), None))


def _earliest(dates: Iterable[str | None]) -> int | None:
    """An article that was online before it was printed could be read, and trained on, from then."""
    return min((int(year[0]) for date in dates if (year := _YEAR.search(date or ""))), default=None)


def _jats_name(contributor: Element) -> str:
    for name in contributor.iter("{*}name", "{*}string-name", "{*}collab"):
        # A group's element also holds its members, with their addresses.
        if local_name(name) == "collab":
            return (name.text or "").strip() or text_of(next(iter(name), None))
        return _joined(name, "{*}given-names", "{*}surname", "{*}suffix") or text_of(name)
    return ""


def _joined(parent: Element, *tags: str) -> str:
    parts = {child.tag.rpartition("}")[2]: child for child in parent.iterchildren(*tags)}
    return " ".join(
        text_of(part) if len(part) else part.text or ""
        for tag in tags
        if (part := parts.get(tag.removeprefix("{*}"))) is not None
    )


def _texts(texts: Iterable[str | None]) -> tuple[str, ...] | None:
    cleaned = (clean(_ADDRESS.sub("", text) if "@" in text else text) for text in texts if text)
    return tuple(filter(None, cleaned)) or None
