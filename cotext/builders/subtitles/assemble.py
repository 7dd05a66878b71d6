"""The assemble stage: the config with real context, and one for each way of completing it."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from cotext.builders.job import Job
from cotext.builders.splits import in_order
from cotext.builders.subtitles.blocks import TRAIN, Block, splits_of
from cotext.builders.subtitles.completion import complete
from cotext.builders.subtitles.pool import Pool
from cotext.builders.subtitles.rows import pair_rows
from cotext.builders.subtitles.writing import shard_parts, threads_of, write_split
from cotext.cache import scratch_folder
from cotext.corpora.links import CONTEXT_SIZE
from cotext.corpora.recipe import Completion
from cotext.documents import Langs
from cotext.release.manifest import Shard
from cotext.release.shards import read_shards
from cotext.release.writer import shard_prefix

_KIND = "subtitles"


def write_real_context(job: Job, blocks: Sequence[Block], langs: Langs) -> None:
    for split in in_order(splits_of(blocks)):
        parts, rows = shard_parts(blocks, split, partial(pair_rows, langs))
        write_split(job, "-".join(langs), split, _KIND, langs, parts, rows)


def write_completions(job: Job, strategies: Sequence[Completion], langs: Langs) -> None:
    name, staging = "-".join(langs), job.staging
    splits = staging.configs[name].splits if name in staging.configs else {}
    if TRAIN not in splits or not strategies:
        return
    files = [staging.folder / shard.path for shard in splits[TRAIN]]
    firsts = accumulate((shard.rows for shard in splits[TRAIN]), initial=0)
    shards = list(zip(files, firsts, strict=False))
    with scratch_folder() as folder:
        pool = Pool(read_shards(files, ["id", "translation"]), langs, folder)
        for strategy in dict.fromkeys(strategies):
            matches = _retrieve(job, pool, langs) if strategy == "retrieved" else None

            def completed(
                file: Path, first: int, strategy: Completion, matches: np.ndarray | None
            ) -> Iterator[pa.RecordBatch]:
                for batch in read_shards([file]):
                    yield complete(batch, first, strategy, pool, job.seed, matches)
                    first += len(batch)

            config = f"{name}-{strategy}"
            parts = [partial(completed, *shard, strategy, matches) for shard in shards]
            write_split(job, config, TRAIN, _KIND, langs, parts, len(pool))
            for split in (split for split in splits if split != TRAIN):
                copies = [_copy(staging.folder, shard, config) for shard in splits[split]]
                staging.add(config, split, _KIND, langs, copies)


def _retrieve(job: Job, pool: Pool, langs: Langs) -> np.ndarray:
    from cotext.builders.retrieval import best_matches  # SciPy is slow to import

    texts = pool.texts("en" if "en" in langs else langs[0])
    return best_matches(texts, CONTEXT_SIZE, threads=threads_of(job))


def _copy(folder: Path, shard: Shard, config: str) -> Shard:
    copy = replace(shard, path=shard_prefix(config, Path(shard.path).name))
    shutil.copyfile(folder / shard.path, folder / copy.path)
    return copy
