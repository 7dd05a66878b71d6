"""A model's work on many rows, cut into chunks that are kept, so that it is shared and resumed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from tqdm import tqdm

from cotext.cache import cached, key_of
from cotext.examples import Row
from cotext.release.derive import Derivation
from cotext.release.manifest import Tally

ROWS_IN_A_CHUNK = 2000
OVER_THE_LIMIT = "over the limit"

Outcome = list[str] | str  # the sentences made for a row, or why there are none


@dataclass(frozen=True, slots=True)
class Task:
    """Monolingual rows to work on. `batches` can be called again, and gives `total` rows."""

    name: str
    batches: Callable[[], Iterable[pa.RecordBatch]]
    total: int
    limit: int | None
    work: Callable[[list[Row]], list[Outcome]]
    key: str  # names all that `work` depends on, but the rows

    def outcomes(self) -> Iterator[Outcome]:
        """One for each row, in order."""
        made = chain.from_iterable(map(self._done, self._chunks()))
        for number in range(self.total):
            yield next(made) if within_limit(number, self.total, self.limit) else OVER_THE_LIMIT

    def do_share(self, number: int, shares: int) -> None:
        """Leaves every `shares`th chunk in the cache, from chunk `number` on."""
        for chunk in islice(self._chunks(), number, None, shares):
            self._done(chunk)

    def _chunks(self) -> Iterator[list[Row]]:
        chosen = spread(self.batches(), self.total, self.limit)
        rows = (row for batch in chosen for row in batch.to_pylist())
        total = min(self.total, self.limit or self.total)
        with tqdm(desc=self.name, total=total, unit=" rows", delay=1) as bar:
            while chunk := list(islice(rows, ROWS_IN_A_CHUNK)):
                yield chunk
                bar.update(len(chunk))

    def _done(self, rows: list[Row]) -> list[Outcome]:
        def write(folder: Path) -> None:
            (folder / "outcomes.json").write_bytes(msgspec.json.encode(self.work(rows)))

        folder = cached("generated", key_of(self.key, rows), write)
        return msgspec.json.decode((folder / "outcomes.json").read_bytes(), type=list[Outcome])


class Fates:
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
