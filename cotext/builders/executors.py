"""Runs the parallel stages: in this process, in local processes, or on any other executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import loky
from tqdm import tqdm

from cotext.cache import make_entry
from cotext.errors import CotextError

Result = TypeVar("Result")

# Less input than this is done before a worker would have started.
_BYTES_WORTH_A_WORKER = 4 << 20


@dataclass(frozen=True, slots=True)
class Task:
    """Work that fills a cache entry."""

    entry: Path
    make: Callable[[Path], object]  # picklable
    bytes: int  # of input, as a measure of the work


class Workers:
    def __init__(self, count: int, stack: ExitStack, executor: Executor | None) -> None:
        self.count = count
        self._stack = stack
        self._executor = executor

    def fill(self, stage: str, tasks: Sequence[Task]) -> list[Path]:
        """The entry of each task, made unless it was there."""
        missing = {task.entry: task for task in tasks if not task.entry.is_dir()}.values()
        calls = [partial(make_entry, task.entry, task.make) for task in missing]
        self.run(stage, calls, [task.bytes for task in missing])
        return [task.entry for task in tasks]

    def run(
        self, stage: str, calls: Sequence[Callable[[], Result]], sizes: Sequence[int]
    ) -> list[Result]:
        """The result of each call. `sizes` are the bytes of input that each has to get through."""
        # Whatever the largest call does could not have been shared anyway.
        shareable = sum(sizes) - max(sizes, default=0)
        if self._executor is None and self.count > 1 and shareable > _BYTES_WORTH_A_WORKER:
            pool = loky.ProcessPoolExecutor(self.count)
            self._stack.callback(pool.shutdown, kill_workers=True)
            self._executor = pool
        with tqdm(desc=stage, total=sum(sizes), unit="B", unit_scale=True, delay=1) as bar:
            if self._executor is None:
                results = []
                for call, size in zip(calls, sizes, strict=True):
                    results.append(call())
                    bar.update(size)
                return results
            futures = dict(zip(map(self._executor.submit, calls), sizes, strict=True))
            try:
                for future in as_completed(futures):
                    future.result()
                    bar.update(futures[future])
            except loky.BrokenProcessPool:
                raise CotextError(
                    f"{stage}: a worker died, perhaps for lack of memory; run the same command "
                    "again, with fewer --workers, to go on from here"
                ) from None
            return [future.result() for future in futures]


@contextmanager
def start_workers(count: int | None = None, executor: Executor | None = None) -> Iterator[Workers]:
    """`count` local processes, all cores by default, started when there is enough to share."""
    if count is not None and count < 1:
        raise CotextError(f"workers must be at least 1, not {count}")
    with ExitStack() as stack:
        yield Workers(count or loky.cpu_count(), stack, executor)
