"""Deciding which of the would-be headings in the text of an abstract are headings.

Some are sure ("Methods: ..."). Others may be text ("Treatment: ...", "Design Thinking is..."), and
count only where the abstract's other headings are written alike and their order makes sense.
"""

from collections.abc import Sequence

from cotext.documents import Passage
from cotext.normalizers.headings.forms import Confidence, HeadingFinder, RunIn
from cotext.normalizers.headings.heading_tables import heading_table, heading_words
from cotext.normalizers.headings.mapper import IMRAD, HeadingMapper


def find_run_in_headings(
    passages: Sequence[Passage], lang: str, mapper: HeadingMapper
) -> list[list[RunIn]]:
    """The headings in each of an abstract's clean paragraphs."""
    found = [list(HeadingFinder(passage, lang, mapper).candidates()) for passage in passages]
    if not any(found):
        return found
    styles = _established_styles([run_in for run_ins in found for run_in in run_ins])
    if any(mark in ("bare", "emphasis") for mark, _ in styles):
        found = [list(HeadingFinder(p, lang, mapper, unmarked=True).candidates()) for p in passages]
    named = _named_sections(passages, found, lang, mapper)
    accepted: list[list[RunIn]] = []
    current = None
    for index, (passage, run_ins) in enumerate(zip(passages, found, strict=True)):
        accepted.append([])
        is_continued = index + 1 < len(passages) and not passages[index + 1].label
        if passage.label:
            current = mapper.read(passage.label, lang).kind
        for run_in in run_ins:
            is_last = run_in.end == len(passage.text) and not is_continued
            if is_last and not (run_in.reading.strong and run_in.style[0] == "colon"):
                continue  # nothing stands under it
            if _leads_into_prose(run_in, passage, named, lang):
                continue
            # In a labelled abstract, "Conclusion:" in the text is a label that the source missed.
            missed_label = passage.label and run_in.style[0] == "colon" and run_in.reading.strong
            if run_in.confidence == Confidence.HIGH or (
                (run_in.style in styles or missed_label) and _may_follow(run_in, current)
            ):
                accepted[-1].append(run_in)
                current = run_in.reading.kind
    return accepted


def _named_sections(
    passages: Sequence[Passage], found: Sequence[Sequence[RunIn]], lang: str, mapper: HeadingMapper
) -> set[str | None]:
    """The kinds that have a label, or a heading after which a sentence plainly starts."""
    kinds = {mapper.read(passage.label, lang).kind for passage in passages if passage.label}
    for passage, run_ins in zip(passages, found, strict=True):
        kinds |= {each.reading.kind for each in run_ins if not _goes_on(each, passage)}
    return kinds.intersection(IMRAD)


def _goes_on(run_in: RunIn, passage: Passage) -> bool:
    return passage.text[run_in.end : run_in.end + 1].islower()


def _leads_into_prose(run_in: RunIn, passage: Passage, named: set[str | None], lang: str) -> bool:
    """Whether the words before a colon open their sentence: "Findings included: more beds"."""
    words, table = heading_words(run_in.heading), heading_table(lang)
    if run_in.style != ("colon", False) or words == heading_words(passage.label or ""):
        return False
    if not table.verbs.isdisjoint(words[1:]) and words[0] != "what":
        return True
    if not _goes_on(run_in, passage) or len(named) < 2:
        return False
    if len(words) == 1 and not passage.label:
        return False
    is_name = run_in.reading.strong and not table.is_connective(words[0])
    return run_in.reading.kind in named or (run_in.start > 0 and not is_name)


def _established_styles(run_ins: Sequence[RunIn]) -> set[tuple[str, bool]]:
    """The styles with a sure heading, or with names of two different sections."""
    styles = set()
    named: dict[tuple[str, bool], str] = {}
    for run_in in run_ins:
        kind, style = run_in.reading.kind, run_in.style
        if kind in IMRAD and run_in.reading.complete:
            is_second = run_in.reading.strong and named.setdefault(style, kind) != kind
            if is_second or run_in.confidence == Confidence.HIGH:
                styles.add(style)
    return styles


def _may_follow(run_in: RunIn, current: str | None) -> bool:
    kind = run_in.reading.kind
    if kind not in IMRAD or current not in IMRAD:
        return True
    step = IMRAD.index(kind) - IMRAD.index(current)
    return step > 0 or (step == 0 and run_in.confidence == Confidence.MEDIUM)
