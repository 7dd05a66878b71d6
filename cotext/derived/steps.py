"""What the steps that add rows share: limits, counts of their outcomes, and the commit."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from cotext.cards.pages import commit_with_pages
from cotext.errors import CotextError
from cotext.release.derive import Derivation, deriving
from cotext.release.manifest import Tally
from cotext.release.reader import Release

Outcome = list[str] | str  # the sentences made for a row, or why there are none


class OutcomeCounts:
    """What became of each source's rows."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str | None]] = defaultdict(Counter)

    def count(self, sources: Iterable[str], outcomes: Iterable[Outcome]) -> None:
        for source, outcome in zip(sources, outcomes, strict=True):
            self._counts[source][outcome if isinstance(outcome, str) else None] += 1

    @property
    def total(self) -> Tally:
        return Tally.of(sum(self._counts.values(), Counter()))

    def record(self, child: Derivation, unit: str, config: str) -> None:
        """Where a corpus has several language pairs, `unit` also names that of `config`."""
        own = child.configs[config]
        configs = [*child.parent.manifest.configs.values(), own]
        if len({each.langs for each in configs if each.kind == own.kind}) > 1:
            unit += f" in {'-'.join(own.langs)}"
        for source, counts in self._counts.items():
            child.add_tally(source, unit, Tally.of(counts))


def successes(outcomes: Sequence[Outcome]) -> tuple[np.ndarray, list[list[str]]]:
    """The indices of the outcomes that are sentences, and those sentences."""
    indices = np.flatnonzero([not isinstance(each, str) for each in outcomes])
    return indices, [each for each in outcomes if not isinstance(each, str)]


def within_limit(numbers: int | np.ndarray, total: int, limit: int | None) -> bool | np.ndarray:
    """True for `limit` of the numbers below `total`, evenly spaced, so every source has a part."""
    return numbers * (limit or total) % total < (limit or total)


def evenly_spaced(
    batches: Iterable[pa.RecordBatch], total: int, limit: int | None
) -> Iterator[pa.RecordBatch]:
    first = 0
    for batch in batches:
        if len(batch):
            yield batch.filter(within_limit(first + np.arange(len(batch)), total, limit))
        first += len(batch)


def require_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise CotextError(f"{name} must be 1 or more, not {count}")


def derive_release(
    parent: Release,
    output: str | Path,
    step: str,
    add: Callable[[Derivation], Tally],
    **settings: Any,
) -> Release:
    """Writes `parent` with the rows that `add` gives it, and says how many those were."""
    with deriving(parent.folder, output) as child:
        if child.parent.digest != parent.digest:
            raise CotextError(f"{parent.folder}: has changed since it was opened")
        tally = add(child)
        release = commit_with_pages(child.writer, child.finish(step, **settings))
    dropped = "".join(f"; {reason}: {count:,}" for reason, count in tally.dropped.items())
    print(f"{step}: {tally.kept:,} of {tally.read:,} rows{dropped}", file=sys.stderr)
    return release
