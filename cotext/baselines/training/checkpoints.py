"""Saves checkpoints while training goes on."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from time import perf_counter
from typing import Self

from safetensors import SafetensorError
from torch import Tensor

from cotext.baselines.runs import Progress, Run
from cotext.errors import CotextError


class CheckpointWriter:
    """Training waits for a copy of the state to the host, and a thread writes that copy."""

    def __init__(self, run: Run) -> None:
        self._run, self._saved_at = run, perf_counter()
        self._thread = ThreadPoolExecutor(1, "checkpoints")
        self._writing: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """An interrupted run also gets the checkpoint that was under way."""
        with self._thread:
            self.wait()

    def is_due(self) -> bool:
        """Also raises the error of a write that has failed since."""
        if self._writing and not self._writing.done():
            return False
        self.wait()
        return perf_counter() - self._saved_at >= self._run.experiment.training.checkpoint_seconds

    def save(
        self,
        weights: Mapping[str, Tensor],
        optimiser: Mapping[str, Tensor],
        progress: Progress,
        is_best: bool,
    ) -> None:
        self.wait()  # so that there is one copy at a time, however slow the disk
        snapshot = _copied(weights), _copied(optimiser), copy(progress)
        self._writing = self._thread.submit(self._write, *snapshot, is_best)
        self._saved_at = perf_counter()

    def wait(self) -> None:
        writing, self._writing = self._writing, None
        try:
            if writing:
                writing.result()
        except (OSError, SafetensorError) as error:
            raise CotextError(f"{self._run.folder}: a checkpoint was not saved: {error}") from None

    def _write(
        self,
        weights: dict[str, Tensor],
        optimiser: dict[str, Tensor],
        progress: Progress,
        is_best: bool,
    ) -> None:
        if is_best:  # first, since a run that resumes from the checkpoint will not write it again
            self._run.save_best(weights)
        self._run.save_checkpoint(weights, optimiser, progress)


def _copied(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
