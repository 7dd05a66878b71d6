"""Records to clean sections, in each language of the pair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast, get_args

from cotext.builders.abstracts.labels import CHARACTERS_TO_CHECK
from cotext.documents import (
    AlignedSection,
    Article,
    Division,
    Langs,
    ParallelDocument,
    Section,
    SectionOrigin,
    SectionTag,
)
from cotext.normalizers.cleaning import clean, is_placeholder
from cotext.normalizers.headings.mapper import HeadingMapper
from cotext.normalizers.headings.sections import split_sections
from cotext.normalizers.languages import is_wrong_language

Bitext = tuple[list[Section], list[Section]]
MAX_SENTENCE_CHARACTERS = 10_000


class Text(NamedTuple):
    """A title or an abstract."""

    sections: list[Section]
    drop_reason: str | None


def article_texts(article: Article, lang: str, mapper: HeadingMapper) -> list[Text]:
    """The titles that the article has in `lang`, and then its abstract."""
    divisions = article.abstracts.get(lang, ())
    found = list(_sections(divisions, lang, mapper))
    # Some titles sit in the abstract.
    titles = [" ".join(section.sentences) for section in found if section.tag == "H1"]
    if title := clean(article.titles.get(lang, "")):
        titles.insert(0, title)
    texts: list[Text] = []
    for title in titles:
        sections = [Section(None, "H1", "title", (title,))]
        is_second = any(text.drop_reason is None for text in texts)
        texts.append(Text(sections, "second title" if is_second else _drop_reason(sections, lang)))
    if abstract := [section for section in found if section.tag != "H1"]:
        texts.append(Text(abstract, _drop_reason(abstract, lang)))
    passages = tuple(each.text for part in divisions for each in part.passages if each.text.strip())
    if passages and not found:
        texts.append(
            Text([Section(None, "ABS", "none", tuple(map(clean, passages)))], "placeholder")
        )
    return texts


def parallel_texts(
    document: ParallelDocument, langs: Langs, mapper: HeadingMapper
) -> list[tuple[Section, Section]]:
    blocks = (part for block in document.blocks for part in _cut_at_headings(block, langs, mapper))
    return [_block_texts(block, langs, mapper) for block in blocks]


def _cut_at_headings(
    block: AlignedSection, langs: Langs, mapper: HeadingMapper
) -> Iterator[AlignedSection]:
    """A line that is a one-word heading in both languages has lost the blank line before it."""
    first, second = block.lines
    start, headings, tag = 0, block.headings, block.tag
    for number in range(len(first) - 1 if headings and len(first) == len(second) else 0):
        words = first[number].strip(" .:\xa0"), second[number].strip(" .:\xa0")
        if all(map(str.isalpha, words)) and all(
            mapper.classify(word, lang)[1] == "heading"
            for word, lang in zip(words, langs, strict=True)
        ):
            yield AlignedSection((first[start:number], second[start:number]), headings, tag)
            start, headings, tag = number + 1, words, None
    yield AlignedSection((first[start:], second[start:]), headings, tag) if start else block


def _block_texts(
    block: AlignedSection, langs: Langs, mapper: HeadingMapper
) -> tuple[Section, Section]:
    """A section that came aligned. Its lines are cleaned, but neither split nor dropped."""
    sections = []
    for side, lang in enumerate(langs):
        heading = clean(block.headings[side]).rstrip(" :") if block.headings else None
        tag, origin = mapper.classify(heading, lang) if heading else ("US", "none")
        if origin in ("title", "none"):
            heading = None
        given = block.tag in get_args(SectionTag) and block.tag not in ("H1", "ABS", "US")
        # The given tags have slips, such as conclusions tagged INT, that the heading shows up.
        if given and (block.tag == tag or origin in ("unmapped", "none")):
            tag, origin = cast(SectionTag, block.tag), "given"
        sections.append(Section(heading, tag, origin, tuple(map(clean, block.lines[side]))))
    return sections[0], sections[1]


def _sections(divisions: Sequence[Division], lang: str, mapper: HeadingMapper) -> Iterator[Section]:
    for division in divisions:
        outer: tuple[SectionTag, SectionOrigin] | None = None
        if division.tag:
            outer = division.tag, "given"
        elif division.heading and not mapper.is_summary(heading := clean(division.heading), lang):
            outer = mapper.classify(heading, lang)
        for section in split_sections(division.passages, lang, mapper):
            if outer and outer[1] in ("given", "heading", "administrative"):
                section = replace(section, tag=outer[0], origin=outer[1])
            yield section


def _drop_reason(sections: list[Section], lang: str) -> str | None:
    sentences = [sentence for section in sections for sentence in section.sentences]
    if max(map(len, sentences), default=0) > MAX_SENTENCE_CHARACTERS:
        return "overlong sentence"
    text = " ".join(sentences)
    if is_placeholder(text):
        return "placeholder"
    return "wrong language" if is_wrong_language(text[:CHARACTERS_TO_CHECK], lang) else None
