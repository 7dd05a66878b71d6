"""The paragraphs of an abstract to clean sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cotext.documents import Passage, Section, SectionOrigin, SectionTag
from cotext.normalizers.cleaning import clean, is_placeholder, without_email_addresses
from cotext.normalizers.headings.forms import RunIn
from cotext.normalizers.headings.mapper import IMRAD, HeadingMapper
from cotext.normalizers.headings.run_in import find_run_in_headings
from cotext.normalizers.sentences import split_sentences

_TRUNCATION_NOTE = re.compile(r"\s?\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)\.?", re.IGNORECASE)
_ADDED_STOP = re.compile(r"(?<=[。！？]) ?\.(?!\.)")


@dataclass(slots=True)
class _Draft:
    heading: str | None
    tag: SectionTag = "ABS"
    origin: SectionOrigin = "none"
    paragraphs: list[tuple[int, str]] = field(default_factory=list)


def split_sections(
    passages: Sequence[Passage], lang: str, mapper: HeadingMapper, first_paragraph: int = 0
) -> list[Section]:
    """The sections of one abstract in one language, their headings taken out of the text."""
    passages = [_clean_passage(passage) for passage in passages]
    outline = _Outline(lang, mapper, first_paragraph)
    found = find_run_in_headings(passages, lang, mapper)
    for passage, run_ins in zip(passages, found, strict=True):
        outline.start_paragraph(passage)
        start = 0
        for run_in in run_ins:
            outline.add_text(passage.text[start : run_in.start])
            outline.add_run_in(run_in)
            start = run_in.end
        outline.add_text(passage.text[start:])
    return outline.sections()


class _Outline:
    """Gathers headings and the text under them, in reading order."""

    def __init__(self, lang: str, mapper: HeadingMapper, first_paragraph: int) -> None:
        self._lang = lang
        self._mapper = mapper
        self._drafts = [_Draft(None)]
        self._has_sections = False
        self._paragraph = first_paragraph - 1
        self._labelled = self._drafts[0]  # the section that a label opened, while it lasts

    def start_paragraph(self, passage: Passage) -> None:
        last = self._drafts[-1]
        self._paragraph += 1
        if passage.label or passage.category:
            draft = self._draft(passage.label) if passage.label else _Draft(None)
            if passage.category and draft.origin in ("unmapped", "none"):
                draft.tag, draft.origin = passage.category, "given"
            self._labelled = draft
            self._drafts.append(draft)
        elif last.paragraphs and (
            last.tag == "H1"
            or (passage.opens_section and last is self._labelled and last.origin != "none")
        ):
            self._labelled = self._drafts[0]
            self._drafts.append(_Draft(None))

    def add_run_in(self, run_in: RunIn) -> None:
        draft, last = self._draft(run_in.heading), self._drafts[-1]
        if draft.origin == "none" and last.origin == "heading" and not last.paragraphs:
            return  # "Abstract" says less than the label above it
        if self._is_subheading(run_in, draft):
            draft.tag, draft.origin = self._labelled.tag, "heading"
        else:
            self._labelled = self._drafts[0]
        self._drafts.append(draft)

    def add_text(self, text: str) -> None:
        text = text.strip()
        last = self._drafts[-1]
        # Under "Setting" or "Intervention", "None." is an answer.
        if text and (last.origin in ("heading", "given", "unmapped") or not is_placeholder(text)):
            last.paragraphs.append((self._paragraph, text))
            self._has_sections |= last.origin == "heading"

    def sections(self) -> list[Section]:
        return [self._section(draft) for draft in self._drafts if draft.paragraphs]

    def _is_subheading(self, run_in: RunIn, draft: _Draft) -> bool:
        """Bold words under a label belong to its section, unless they name a later one."""
        if self._labelled.origin != "heading" or run_in.style[0] != "emphasis":
            return False
        if draft.tag in IMRAD and run_in.reading.strong:
            return IMRAD.index(draft.tag) < IMRAD.index(self._labelled.tag)
        return draft.origin != "administrative"

    def _draft(self, heading: str) -> _Draft:
        tag, origin = self._mapper.classify(heading, self._lang)
        if self._mapper.is_summary(heading, self._lang):
            tag, origin = ("CON", "heading") if self._has_sections else ("ABS", "none")
        return _Draft(None if origin == "none" else heading, tag, origin)

    def _section(self, draft: _Draft) -> Section:
        sentences, numbers = [], []
        for number, text in draft.paragraphs:
            own = [text] if draft.tag == "H1" else split_sentences(text, self._lang)
            sentences += own
            numbers += [number] * len(own)
        path = (draft.heading,) if draft.heading else ()
        return Section(
            draft.heading,
            draft.tag,
            draft.origin,
            tuple(sentences),
            tuple(numbers),
            heading_path=path,
        )


def _clean_passage(passage: Passage) -> Passage:
    text = without_email_addresses(clean(passage.text))
    if text.endswith((")", ").")):
        text = _TRUNCATION_NOTE.sub("", text)
    if not text.isascii():
        text = _ADDED_STOP.sub("", text)
    label = clean(passage.label or "").rstrip(" :：") or None
    return replace(
        passage, text=text, label=label, emphasised=tuple(map(clean, passage.emphasised))
    )
