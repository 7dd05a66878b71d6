"""Writes the shards of a split side by side. Arrow does the work, so threads are enough."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate

import pyarrow as pa

from cotext.builders.job import Job
from cotext.progress import progress_bar
from cotext.release import shards
from cotext.release.manifest import Shard
from cotext.release.schemas import schema_of
from cotext.release.writer import shard_prefix

_MAX_THREADS = 6  # each needs its share of the memory


@dataclass(frozen=True, slots=True)
class PendingRows:
    """Rows that are counted, and made only when their shard is written."""

    count: int
    make: Callable[[], pa.RecordBatch | pa.Table]


def threads_of(job: Job) -> int:
    return min(job.workers.count, _MAX_THREADS)


def write_split(
    job: Job,
    config: str,
    split: str,
    kind: str,
    langs: Sequence[str],
    rows: Sequence[PendingRows],
    divisions: bool = False,
) -> None:
    prefix, schema = shard_prefix(config, split), schema_of(kind, langs, divisions=divisions)
    size = shards.ROWS_IN_A_GROUP * shards.GROUPS_IN_A_SHARD
    starts = list(accumulate((each.count for each in rows), initial=0))

    def batches(first: int) -> Iterator[pa.RecordBatch | pa.Table]:
        for each, start in zip(rows, starts, strict=False):
            if max(start, first) < min(start + each.count, first + size):
                yield (batch := each.make()[max(0, first - start) : first + size - start])
                bar.update(len(batch))

    def write(first: int) -> list[Shard]:
        return shards.write_shards(
            job.staging.folder, prefix, schema, batches(first), first // size
        )

    with (
        progress_bar(desc=config, total=starts[-1], unit=" rows", unit_scale=True) as bar,
        ThreadPoolExecutor(threads_of(job)) as pool,
    ):
        written = [shard for some in pool.map(write, range(0, starts[-1], size)) for shard in some]
    job.staging.add(config, split, kind, langs, written, divisions=divisions)
