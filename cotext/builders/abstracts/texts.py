"""Records to clean sections, in each language of the pair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast, get_args

from cotext.builders.abstracts.labels import CHARACTERS_TO_CHECK
from cotext.documents import (
    AlignedSection,
    Article,
    Division,
    DivisionName,
    Langs,
    ParallelDocument,
    Section,
    SectionOrigin,
    SectionTag,
)
from cotext.normalizers.cleaning import (
    clean,
    is_copyright_notice,
    is_placeholder,
    without_email_addresses,
)
from cotext.normalizers.headings.bodies import body_sections
from cotext.normalizers.headings.mapper import HeadingMapper
from cotext.normalizers.headings.sections import split_sections
from cotext.normalizers.languages import is_wrong_language

Bitext = tuple[list[Section], list[Section]]
MAX_SENTENCE_CHARACTERS = 10_000
_LONGEST_NOTICE = 6  # sentences


class ArticleText(NamedTuple):
    """A title, an abstract or a body."""

    sections: list[Section]
    drop_reason: str | None


def article_texts(article: Article, lang: str, mapper: HeadingMapper) -> list[ArticleText]:
    """The titles that the article has in `lang`, then its abstract, and then its body."""
    divisions = article.abstracts.get(lang, ())
    found = list(_sections(divisions, lang, mapper))
    # Some titles sit in the abstract.
    titles = [" ".join(section.sentences) for section in found if section.tag == "H1"]
    if title := clean(article.titles.get(lang, "")):
        titles.insert(0, without_email_addresses(title))
    texts: list[ArticleText] = []
    for title in titles:
        sections = [Section(None, "H1", "title", (title,), (0,), "title")]
        is_second = any(text.drop_reason is None for text in texts)
        texts.append(
            ArticleText(sections, "second title" if is_second else _drop_reason(sections, lang))
        )
    abstract, notice = _less_copyright([section for section in found if section.tag != "H1"])
    if abstract:
        texts.append(ArticleText(abstract, _drop_reason(abstract, lang)))
    if notice:
        texts.append(ArticleText([Section(None, "ABS", "none", notice)], "copyright notice"))
    passages = tuple(each.text for part in divisions for each in part.passages if each.text.strip())
    if passages and not found:
        texts.append(
            ArticleText([Section(None, "ABS", "none", tuple(map(clean, passages)))], "placeholder")
        )
    if article.bodies and (body := body_sections(article.bodies.get(lang, ()), lang, mapper)):
        # Its sentences are screened one by one, as it may open with a quotation in any language.
        is_missing = len(body) == 1 and is_placeholder(" ".join(body[0].sentences))
        texts.append(ArticleText(body, "placeholder" if is_missing else None))
    return texts


def kept_sections(texts: Sequence[ArticleText]) -> list[Section]:
    """Those of the texts that stay, their paragraphs numbered through the document."""
    numbers: dict[tuple[int, int], int] = {}
    sections = []
    for place, text in enumerate(texts):
        for section in () if text.drop_reason else text.sections:
            own = tuple([numbers.setdefault((place, n), len(numbers)) for n in section.paragraphs])
            sections.append(
                section if own == section.paragraphs else replace(section, paragraphs=own)
            )
    return sections


def _less_copyright(sections: list[Section]) -> tuple[list[Section], tuple[str, ...]]:
    """An abstract without the publisher's notice that closes it, and that notice."""
    for last in sections[-1:]:
        size = len(last.sentences)
        for start in range(max(size - _LONGEST_NOTICE, 0), size):
            if is_copyright_notice(last.sentences[start]):
                rest = replace(
                    last, sentences=last.sentences[:start], paragraphs=last.paragraphs[:start]
                )
                return sections[:-1] + [rest] * bool(start), last.sentences[start:]
    return sections, ()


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
        lines = tuple(without_email_addresses(clean(line)) for line in block.lines[side])
        division: DivisionName = "title" if tag == "H1" else "abstract"
        sections.append(
            Section(heading, tag, origin, lines, (), division, (heading,) if heading else ())
        )
    return sections[0], sections[1]


def _sections(divisions: Sequence[Division], lang: str, mapper: HeadingMapper) -> Iterator[Section]:
    first_paragraph = 0
    for division in divisions:
        outer: tuple[SectionTag, SectionOrigin] | None = None
        heading = clean(division.heading or "").rstrip(" :")
        if division.tag:
            outer = division.tag, "given"
        elif heading and not mapper.is_summary(heading, lang):
            outer = mapper.classify(heading, lang)
        for section in split_sections(division.passages, lang, mapper, first_paragraph):
            if outer and outer[1] in ("given", "heading", "administrative"):
                section = replace(section, tag=outer[0], origin=outer[1])
            if heading and heading != section.heading:
                section = replace(section, heading_path=(heading, *section.heading_path))
            yield section
        first_paragraph += len(division.passages)


def _drop_reason(sections: list[Section], lang: str) -> str | None:
    sentences = [sentence for section in sections for sentence in section.sentences]
    if max(map(len, sentences), default=0) > MAX_SENTENCE_CHARACTERS:
        return "overlong sentence"
    text = " ".join(sentences)
    if is_placeholder(text):
        return "placeholder"
    return "wrong language" if is_wrong_language(text[:CHARACTERS_TO_CHECK], lang) else None
