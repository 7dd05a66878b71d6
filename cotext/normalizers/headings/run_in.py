"""Deciding which of the would-be headings in the text of an abstract are headings.

Some are sure ("Methods: ..."). Others may be text ("Treatment: ...", "Design Thinking is..."), and
count only where the abstract's other headings are written alike and their order makes sense.
"""

from collections.abc import Sequence

from cotext.documents import Passage
from cotext.normalizers.headings.forms import Confidence, HeadingFinder, RunIn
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
            # In a labelled abstract, "Conclusion:" in the text is a label that the source missed.
            missed_label = passage.label and run_in.style[0] == "colon" and run_in.reading.strong
            if run_in.confidence == Confidence.HIGH or (
                (run_in.style in styles or missed_label) and _may_follow(run_in, current)
            ):
                accepted[-1].append(run_in)
                current = run_in.reading.kind
    return accepted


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
