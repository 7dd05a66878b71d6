"""How well tags were predicted, and how they are written before a line of output."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

NO_TAG = "none"
_TAG = re.compile(r"\s*<(\w+)>")


@dataclass(frozen=True, slots=True)
class TagScore:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True, slots=True)
class TagReport:
    accuracy: float
    by_tag: dict[str, TagScore]
    confusion: dict[str, dict[str, int]]  # by the right tag, then the predicted


def split_tags(line: str, reference: str = "") -> tuple[list[str], str]:
    """The tags that open a line, and its text. What opens the reference too is text."""
    tags, start, own = [], 0, _TAG.match(reference)
    while (match := _TAG.match(line, start)) and not (own and own[1] == match[1]):
        tags.append(match[1])
        start = match.end()
    return tags, line[start:].strip()


def tag_report(predicted: Sequence[str], right: Sequence[str]) -> TagReport:
    pairs = Counter(zip(right, predicted, strict=True))
    supports, predictions = Counter(right), Counter(predicted)
    names = sorted({*right, *predicted})
    by_tag = {
        name: TagScore(
            precision=pairs[name, name] / max(predictions[name], 1),
            recall=pairs[name, name] / max(supports[name], 1),
            f1=2 * pairs[name, name] / (predictions[name] + supports[name]),
            support=supports[name],
        )
        for name in names
    }
    confusion = {name: {other: pairs[name, other] for other in names} for name in sorted(supports)}
    return TagReport(sum(pairs[name, name] for name in names) / len(right), by_tag, confusion)
