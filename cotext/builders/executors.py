"""Runs the parallel stages: in this process, in local processes, or on any other executor."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

import loky

from cotext.cache import code_version, is_intact, make_entry
from cotext.corpora.input_files import InputFile
from cotext.errors import CotextError, needing_extra
from cotext.progress import polled_bar

Result = TypeVar("Result")

# Less input than this is done before a worker would have started.
_BYTES_WORTH_A_WORKER = 4 << 20
_WAIT_FOR_CLUSTER_SECONDS = 600
_IDLE_SECONDS = 20  # after which a worker leaves, so that none outlives a killed build for long
_WORKER_DIED = "a worker died, perhaps for lack of memory; run the same command again"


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
        self._is_borrowed = executor is not None

    def fill(self, stage: str, tasks: Sequence[Task]) -> list[Path]:
        """The entry of each task, made unless it was there and intact."""
        missing = {task.entry: task for task in tasks if not is_intact(task.entry)}.values()
        calls = [partial(make_entry, task.entry, task.make) for task in missing]
        self.run(stage, calls, [task.bytes for task in missing])
        if lost := next((task.entry for task in missing if not is_intact(task.entry)), None):
            raise CotextError(
                f"{lost}: a worker made this, but it is not here; set COTEXT_CACHE to a folder "
                "that all machines share"
            )
        return [task.entry for task in tasks]

    def run(
        self, stage: str, calls: Sequence[Callable[[], Result]], sizes: Sequence[int]
    ) -> list[Result]:
        """The result of each call. `sizes` are the bytes of input that each has to get through."""
        # Whatever the largest call does could not have been shared anyway.
        shareable = sum(sizes) - max(sizes, default=0)
        if self._executor is None and self.count > 1 and shareable > _BYTES_WORTH_A_WORKER:
            # loky replaces a worker whose memory has grown, which loses no work.
            warnings.filterwarnings("ignore", "A worker (stopped|was restarted)", module="loky")
            pool = loky.ProcessPoolExecutor(self.count, timeout=_IDLE_SECONDS)
            self._stack.callback(pool.shutdown, kill_workers=True)
            self._executor = pool
        done = running = 0  # in bytes: of the calls that have returned, and of the one in hand
        read_before = InputFile.bytes_read

        def position() -> int:
            return done + min(running, InputFile.bytes_read - read_before)

        with polled_bar(position, desc=stage, total=sum(sizes), unit="B", unit_scale=True):
            if self._executor is None:
                results = []
                for call, running in zip(calls, sizes, strict=True):
                    results.append(call())
                    done, read_before = done + running, InputFile.bytes_read
                return results
            futures: dict[Future[Result | CotextError], int] = {}
            try:
                for call, size in zip(calls, sizes, strict=True):
                    futures[self._executor.submit(_result_or_error, call)] = size
                for future in as_completed(futures):
                    if isinstance(error := future.result(), CotextError):
                        raise error
                    done += futures[future]
            except BrokenExecutor:
                raise CotextError(
                    f"{stage}: {_WORKER_DIED}, with fewer --workers, to go on from here"
                ) from None
            finally:
                # A caller's executor outlives a failed build, and would work through its queue.
                if self._is_borrowed:
                    for future in futures:
                        future.cancel()
            return [cast(Result, future.result()) for future in futures]


def _result_or_error(call: Callable[[], Result]) -> Result | CotextError:
    """Only the message travels back. A raised error would take along the one that it was raised
    from, which may not pickle (lxml's do not), and Dask would log it with a traceback.
    """
    try:
        return call()
    except CotextError as error:
        return CotextError(str(error))


@contextmanager
def start_workers(
    count: int | None = None, executor: Executor | None = None, scheduler: str | None = None
) -> Iterator[Workers]:
    """`count` local processes, all cores by default, started when there is enough to share."""
    if count is not None and count < 1:
        raise CotextError(f"workers must be at least 1, not {count}")
    with ExitStack() as stack:
        if scheduler:
            executor = _dask_executor(scheduler, stack)
            stack.enter_context(_naming_dask_errors(scheduler))
        yield Workers(count or loky.cpu_count(), stack, executor)


def _dask_executor(scheduler: str, stack: ExitStack) -> Executor:
    with needing_extra("dask"):
        from distributed import Client
    try:
        client = stack.enter_context(Client(scheduler, set_as_default=False))
        client.wait_for_workers(1, timeout=_WAIT_FOR_CLUSTER_SECONDS)
    except (OSError, ValueError) as error:
        raise CotextError(f"{scheduler}: no Dask scheduler with workers: {error}") from None
    # What a worker makes is cached as the work of this code.
    try:
        versions = set(client.run(code_version).values())
    except ImportError as error:
        raise CotextError(f"{scheduler}: its workers cannot import cotext: {error}") from None
    if versions - {code_version()}:
        raise CotextError(
            f"{scheduler}: its workers have another version of cotext or its libraries"
        )
    return cast(Executor, client.get_executor(pure=False))


@contextmanager
def _naming_dask_errors(scheduler: str) -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker:
        raise CotextError(f"{scheduler}: {_WORKER_DIED} to go on from here") from None
    except CancelledError:  # what becomes of every task when the scheduler is lost
        raise CotextError(
            f"{scheduler}: the scheduler went away or cancelled the work; run the same command "
            "again to go on from here"
        ) from None
