"""Writes the shards of a split side by side. Arrow does the work, so threads are enough."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from cotext.builders.job import Job
from cotext.builders.subtitles.blocks import Block
from cotext.release import shards
from cotext.release.manifest import Shard
from cotext.release.schemas import schema_of
from cotext.release.writer import shard_prefix

ShardRows = Callable[[], shards.Batches]
_MOST_THREADS = 6  # each needs its share of the memory


def threads_of(job: Job) -> int:
    return min(job.workers.count, _MOST_THREADS)


def write_split(
    job: Job,
    config: str,
    split: str,
    kind: str,
    langs: Sequence[str],
    parts: Sequence[ShardRows],
    rows: int,
) -> None:
    """Each of `parts` gives the rows of one shard."""
    prefix, schema = shard_prefix(config, split), schema_of(kind, langs)

    def counted(part: ShardRows) -> shards.Batches:
        for batch in part():
            yield batch
            bar.update(len(batch))

    def write(number: int, part: ShardRows) -> list[Shard]:
        return shards.write_shards(job.staging.folder, prefix, schema, counted(part), number)

    with (
        tqdm(desc=config, total=rows, unit=" rows", unit_scale=True, delay=1) as bar,
        ThreadPoolExecutor(threads_of(job)) as pool,
    ):
        written = [shard for some in pool.map(write, range(len(parts)), parts) for shard in some]
    job.staging.add(config, split, kind, langs, written)


def shard_parts(
    blocks: Sequence[Block], split: str, make: Callable[[Block, np.ndarray], pa.RecordBatch]
) -> tuple[list[ShardRows], int]:
    """Shares the rows of a split among shards, and counts them. `make` gives rows of a block."""
    size = shards.ROWS_IN_A_GROUP * shards.GROUPS_IN_A_SHARD
    starts = np.cumsum([0, *(len(block.rows(split)) for block in blocks)]).tolist()

    def batches(first: int) -> Iterator[pa.RecordBatch]:
        for block, start, end in zip(blocks, starts, starts[1:], strict=False):
            if max(start, first) < min(end, first + size):
                yield make(block, block.rows(split)[max(0, first - start) : first + size - start])

    return [partial(batches, first) for first in range(0, starts[-1], size)], starts[-1]
