"""A model's work on many rows, cut into chunks that are kept, so that it is shared and resumed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

import msgspec
import pyarrow as pa

from cotext.cache import cached, key_of
from cotext.derived.steps import Outcome, evenly_spaced, within_limit
from cotext.errors import CotextError
from cotext.examples import Row
from cotext.progress import progress_bar

# A GPU needs this many rows to fill its batches. Precision stands for the device, since shards and
# the command that collects them must cut the rows alike wherever they run.
ROWS_IN_A_CHUNK = {"fp32": 2000, "bf16": 32_768}
OVER_THE_LIMIT = "over the limit"


@dataclass(frozen=True, slots=True)
class ChunkedWork:
    """Monolingual rows to work on. `batches` can be called again, and gives `total` rows."""

    name: str
    batches: Callable[[], Iterable[pa.RecordBatch]]
    total: int
    limit: int | None
    work: Callable[[list[Row]], list[Outcome]]
    key: str  # names all that `work` depends on, but the rows
    precision: str

    def outcomes(self) -> Iterator[Outcome]:
        """One for each row, in order."""
        files = [self._done(chunk) for chunk in self._chunks()]
        decode = partial(msgspec.json.decode, type=list[Outcome])
        made = chain.from_iterable(decode(file.read_bytes()) for file in files)
        for number in range(self.total):
            yield next(made) if within_limit(number, self.total, self.limit) else OVER_THE_LIMIT

    def do_shard(self, number: int, shards: int) -> None:
        """Leaves every `shards`th chunk in the cache, from chunk `number` on, counting from 1."""
        if not 1 <= number <= shards:
            raise CotextError(f"there is no shard {number} of {shards}: they count from 1")
        for chunk in islice(self._chunks(), number - 1, None, shards):
            self._done(chunk)

    def _chunks(self) -> Iterator[list[Row]]:
        chosen = evenly_spaced(self.batches(), self.total, self.limit)
        rows = (row for batch in chosen for row in batch.to_pylist())
        total = min(self.total, self.limit or self.total)
        with progress_bar(desc=self.name, total=total, unit=" rows") as bar:
            while chunk := list(islice(rows, ROWS_IN_A_CHUNK[self.precision])):
                yield chunk
                bar.update(len(chunk))

    def _done(self, rows: list[Row]) -> Path:
        def write(folder: Path) -> None:
            (folder / "outcomes.json").write_bytes(msgspec.json.encode(self.work(rows)))

        return cached("generated", key_of(self.key, rows), write) / "outcomes.json"
