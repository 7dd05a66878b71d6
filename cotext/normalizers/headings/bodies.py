"""The paragraphs of an article's body to clean sections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cotext.documents import (
    BodyHeading,
    BodyParagraph,
    DivisionName,
    Section,
    SectionOrigin,
    SectionTag,
)
from cotext.normalizers.cleaning import clean, without_email_addresses
from cotext.normalizers.headings.heading_tables import heading_words
from cotext.normalizers.headings.mapper import (
    IMRAD,
    HeadingMapper,
    kind_of_section_type,
    section_of_kind,
)
from cotext.normalizers.sentences import split_sentences

# A longer heading names a topic, whatever words it has: "The problem of corruption in Brazil".
_MOST_WORDS_IN_A_NAME = 4
_LONGEST_BARE_HEADING = 40


def body_sections(
    paragraphs: Sequence[BodyParagraph], lang: str, mapper: HeadingMapper
) -> list[Section]:
    """A section for each run of paragraphs, or of captions, under the same headings."""
    sections = []
    number = 0
    headed = _with_bare_headings(paragraphs, lang, mapper)
    for (headings, is_caption), run in groupby(headed, lambda p: (p.headings, p.is_caption)):
        sentences: list[str] = []
        numbers: list[int] = []
        for paragraph in run:
            own = split_sentences(without_email_addresses(clean(paragraph.text)), lang)
            if any(map(str.isalnum, paragraph.text)) and own:
                sentences += own
                numbers += [number] * len(own)
                number += 1
        if not sentences:
            continue
        titles = (without_email_addresses(clean(each.title)).rstrip(" :") for each in headings)
        path = tuple(filter(None, titles))
        tag, origin = _section_under(headings, lang, mapper)
        division: DivisionName = "caption" if is_caption else "body"
        heading = path[-1] if path else None
        sections.append(
            Section(heading, tag, origin, tuple(sentences), tuple(numbers), division, path)
        )
    return _with_introduction(sections)


def _with_bare_headings(
    paragraphs: Sequence[BodyParagraph], lang: str, mapper: HeadingMapper
) -> Iterator[BodyParagraph]:
    """Older bodies have no sections, and a paragraph such as "Methods" in their place."""
    bare: dict[tuple[BodyHeading, ...], BodyHeading] = {}
    for paragraph in paragraphs:
        text, headings = paragraph.text, paragraph.headings
        if (
            len(text) <= _LONGEST_BARE_HEADING
            and not text.endswith(".")
            and not paragraph.is_caption
            and all(mapper.knows(word, lang) for word in heading_words(text))
        ):
            match = mapper.read(text, lang)
            kinds = ("administrative",) if headings else (*IMRAD, "administrative")
            if match.complete and match.strong and not match.respelt and match.kind in kinds:
                bare = {headings: BodyHeading(text, "")}
                continue
        if headings in bare and not paragraph.is_caption:
            paragraph = replace(paragraph, headings=(*headings, bare[headings]))
        yield paragraph


def _section_under(
    headings: Sequence[BodyHeading], lang: str, mapper: HeadingMapper
) -> tuple[SectionTag, SectionOrigin]:
    """The outermost heading that names a section decides, unless one within is administrative."""
    named = next(filter(None, (_named_section(each, lang, mapper) for each in headings)), None)
    if named and any(_is_administrative(each, lang, mapper) for each in headings[1:]):
        return section_of_kind("administrative")
    if named:
        return named
    return "ABS", "unmapped" if any(heading.title for heading in headings) else "none"


def _is_administrative(heading: BodyHeading, lang: str, mapper: HeadingMapper) -> bool:
    if "administrative" in map(kind_of_section_type, (heading.title, heading.section_type)):
        return True
    if len(heading_words(heading.title)) > _MOST_WORDS_IN_A_NAME:
        return False
    match = mapper.read(heading.title, lang)
    return match.kind == "administrative" and match.strong


def _named_section(
    heading: BodyHeading, lang: str, mapper: HeadingMapper
) -> tuple[SectionTag, SectionOrigin] | None:
    """A heading that plainly names a section outranks the `sec-type`, which has slips."""
    if kind_of_section_type(heading.title) == "administrative":
        return section_of_kind("administrative")
    match = mapper.read(heading.title, lang)
    by_title = mapper.classify(heading.title, lang)
    is_known = by_title[1] in ("heading", "administrative")
    if is_known and match.complete and match.strong:
        return by_title
    if kind := kind_of_section_type(heading.section_type):
        tag, origin = section_of_kind(kind)
        return (
            by_title if (tag, origin) == by_title else (tag, "given" if kind in IMRAD else origin)
        )
    is_short = len(heading_words(heading.title)) <= _MOST_WORDS_IN_A_NAME
    return by_title if is_known and (match.complete or is_short) else None


def _with_introduction(sections: list[Section]) -> list[Section]:
    """An untitled opening is the introduction of an article that goes on to methods or results."""
    tags = {section.tag for section in sections}
    if sections and sections[0].origin == "none" and "INT" not in tags and tags & {"MaM", "RES"}:
        sections[0] = replace(sections[0], tag="INT", origin="position")
    return sections
