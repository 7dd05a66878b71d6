"""The paragraphs of an abstract to clean sections."""

import re
from collections.abc import Iterator, Sequence

from cotext.documents import Passage, Section
from cotext.normalizers.cleaning import clean, is_placeholder
from cotext.normalizers.headings import HeadingMapper
from cotext.normalizers.run_in import RunIn, find_run_in_headings
from cotext.normalizers.sentences import split_sentences

_TRUNCATION_NOTE = re.compile(r"\s?\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)\.?", re.IGNORECASE)
_ADDED_STOP = re.compile(r"(?<=[。！？]) ?\.(?!\.)")


def split_sections(passages: Sequence[Passage], lang: str, mapper: HeadingMapper) -> list[Section]:
    """The sections of one abstract in one language, their headings taken out of the text."""
    passages = [_clean_passage(passage) for passage in passages]
    drafts: list[tuple[str | None, list[str]]] = [(None, [])]
    for passage, run_ins in zip(
        passages, find_run_in_headings(passages, lang, mapper), strict=True
    ):
        for heading, text in _cut(passage, run_ins):
            previous, paragraphs = drafts[-1]
            if heading is None:
                if paragraphs and previous and mapper.classify(previous, lang)[0] == "H1":
                    drafts.append((None, []))
            elif paragraphs or not _keeps(previous, heading, lang, mapper):
                drafts.append((heading, []))
            if text and not is_placeholder(text):
                drafts[-1][1].append(text)
    sections: list[Section] = []
    for heading, texts in drafts:
        if texts:
            sections.append(_section(heading, texts, sections, lang, mapper))
    return sections


def _clean_passage(passage: Passage) -> Passage:
    text = clean(passage.text)
    if text.endswith((")", ").")):
        text = _TRUNCATION_NOTE.sub("", text)
    if not text.isascii():
        text = _ADDED_STOP.sub("", text)
    label = clean(passage.label or "").rstrip(" :：") or None
    return Passage(text, label, tuple(clean(run) for run in passage.emphasised))


def _cut(passage: Passage, run_ins: Sequence[RunIn]) -> Iterator[tuple[str | None, str]]:
    heading, start = passage.label, 0
    for run_in in run_ins:
        yield heading, passage.text[start : run_in.start].strip()
        heading, start = run_in.heading, run_in.end
    yield heading, passage.text[start:].strip()


def _keeps(first: str | None, second: str, lang: str, mapper: HeadingMapper) -> bool:
    """Of two headings with no text between them, whether the first says more."""
    if first is None or mapper.classify(first, lang)[1] in ("none", "unmapped", "title"):
        return False
    return mapper.classify(second, lang)[1] == "none"


def _section(
    heading: str | None, texts: list[str], before: list[Section], lang: str, mapper: HeadingMapper
) -> Section:
    tag, origin = mapper.classify(heading or "", lang)
    if heading and mapper.is_summary(heading, lang):
        concludes = any(section.tag != "H1" and section.heading for section in before)
        tag, origin = ("CON", "heading") if concludes else ("ABS", "none")
    if tag != "H1":
        texts = [sentence for text in texts for sentence in split_sentences(text, lang)]
    return Section(None if origin == "none" else heading, tag, origin, tuple(texts))
