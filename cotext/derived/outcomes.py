"""What becomes of the rows that a step works on, and which rows a limit leaves it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from cotext.release.derive import Derivation
from cotext.release.manifest import Tally

Outcome = list[str] | str  # the sentences made for a row, or why there are none


class DropReasons:
    """What became of each source's rows."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str | None]] = defaultdict(Counter)

    def count(self, sources: Iterable[str], outcomes: Iterable[Outcome]) -> None:
        for source, outcome in zip(sources, outcomes, strict=True):
            self._counts[source][outcome if isinstance(outcome, str) else None] += 1

    @property
    def total(self) -> Tally:
        return Tally.of(sum(self._counts.values(), Counter()))

    def enter(self, child: Derivation, unit: str) -> None:
        for source, fates in self._counts.items():
            child.account(source, unit, Tally.of(fates))


def made_of(outcomes: Sequence[Outcome]) -> tuple[np.ndarray, list[list[str]]]:
    """The places of the outcomes that are sentences, and those sentences."""
    places = np.flatnonzero([not isinstance(each, str) for each in outcomes])
    return places, [each for each in outcomes if not isinstance(each, str)]


def within_limit(numbers: int | np.ndarray, total: int, limit: int | None) -> bool | np.ndarray:
    """True for `limit` of the numbers below `total`, evenly spaced, so every source has a part."""
    return numbers * (limit or total) % total < (limit or total)


def spread(
    batches: Iterable[pa.RecordBatch], total: int, limit: int | None
) -> Iterator[pa.RecordBatch]:
    first = 0
    for batch in batches:
        if len(batch):
            yield batch.filter(within_limit(first + np.arange(len(batch)), total, limit))
        first += len(batch)
