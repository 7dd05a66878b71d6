"""The assemble stage: real context, each way of completing it, and monolingual windows."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from cotext.builders.job import Job
from cotext.builders.splits.plan import TRAIN, in_order
from cotext.builders.subtitles.blocks import SplitRows
from cotext.builders.subtitles.completion import complete
from cotext.builders.subtitles.pool import Pool
from cotext.builders.subtitles.rows import pair_rows, window_rows
from cotext.builders.writing import PendingRows, threads_of, write_split
from cotext.cache import scratch_folder
from cotext.corpora.readers.subtitles.links import CONTEXT_SIZE
from cotext.corpora.recipe import Completion
from cotext.documents import Langs
from cotext.release.manifest import Shard
from cotext.release.shards import read_shards
from cotext.release.writer import shard_prefix

_KIND = "subtitles"


class _TrainingRowGroup(NamedTuple):
    """Training rows with real context, in a shard that is already written."""

    file: Path
    metadata: pq.FileMetaData
    number: int
    first: int  # among all training rows
    size: int


def write_real_context(job: Job, rows: Sequence[SplitRows], langs: Langs) -> None:
    for split in in_order({some.split for some in rows}):
        own = [
            PendingRows(len(some), partial(pair_rows, some)) for some in rows if some.split == split
        ]
        write_split(job, "-".join(langs), split, _KIND, langs, own)


def write_windows(job: Job, rows: Sequence[SplitRows], lang: str) -> None:
    windows = [PendingRows(len(some), partial(window_rows, some)) for some in rows]
    write_split(job, f"{lang}-monolingual", TRAIN, f"{_KIND}-monolingual", [lang], windows)


def write_completions(job: Job, strategies: Sequence[Completion], langs: Langs) -> None:
    name, staging = "-".join(langs), job.staging
    splits = staging.configs[name].splits if name in staging.configs else {}
    if TRAIN not in splits or not strategies:
        return
    files = [staging.folder / shard.path for shard in splits[TRAIN]]
    groups = list(_row_groups(files))
    with scratch_folder() as folder:
        pool = Pool(read_shards(files, ["id", "translation"]), langs, folder)
        for strategy in dict.fromkeys(strategies):
            matches = _retrieve(job, pool, langs) if strategy == "retrieved" else None
            completed = partial(_completed, strategy, pool, job.seed, matches)
            rows = [PendingRows(group.size, partial(completed, group)) for group in groups]
            config = f"{name}-{strategy}"
            write_split(job, config, TRAIN, _KIND, langs, rows)
            for split in (split for split in splits if split != TRAIN):
                copies = [_copy(staging.folder, shard, config) for shard in splits[split]]
                staging.add(config, split, _KIND, langs, copies)


def _row_groups(files: Sequence[Path]) -> Iterator[_TrainingRowGroup]:
    first = 0
    for file in files:
        metadata = pq.read_metadata(file)
        for number in range(metadata.num_row_groups):
            count = metadata.row_group(number).num_rows
            yield _TrainingRowGroup(file, metadata, number, first, count)
            first += count


def _completed(
    strategy: Completion,
    pool: Pool,
    seed: int,
    matches: np.ndarray | None,
    group: _TrainingRowGroup,
) -> pa.RecordBatch:
    with pq.ParquetFile(group.file, metadata=group.metadata) as shard:
        rows = pa.concat_batches(shard.read_row_group(group.number).to_batches())
    return complete(rows, group.first, strategy, pool, seed, matches)


def _retrieve(job: Job, pool: Pool, langs: Langs) -> np.ndarray:
    from cotext.builders.retrieval.search import best_matches  # numba and SciPy are slow to import

    texts = pool.texts("en" if "en" in langs else langs[0])
    return best_matches(texts, CONTEXT_SIZE, threads=threads_of(job))


def _copy(folder: Path, shard: Shard, config: str) -> Shard:
    copy = replace(shard, path=shard_prefix(config, Path(shard.path).name))
    shutil.copyfile(folder / shard.path, folder / copy.path)
    return copy
