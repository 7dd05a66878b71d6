"""What a training shows as it goes: a progress bar, `log.jsonl` and TensorBoard's curves."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack

import msgspec
from torch.utils.tensorboard import SummaryWriter

from cotext.baselines.runs import LOG, Progress, Run
from cotext.progress import progress_bar


class TrainingLog(ExitStack):
    def __init__(self, run: Run, progress: Progress) -> None:
        """Forgets what was logged after the checkpoint that `progress` comes from."""
        super().__init__()
        self._progress = progress
        self._log = self.enter_context((run.folder / LOG).open("a+b", buffering=0))
        lines = (run.folder / LOG).read_bytes().splitlines(keepends=True)
        self._log.truncate(sum(map(len, lines[: progress.log_lines])))
        curves = SummaryWriter(run.folder / "tensorboard", purge_step=progress.update + 1)
        self._curves = self.enter_context(curves)
        bar = progress_bar(
            desc="train",
            total=run.experiment.training.updates,
            initial=progress.update,
            unit=" updates",
        )
        self.bar = self.enter_context(bar)

    def write(self, stage: str, figures: Mapping[str, float]) -> None:
        progress = self._progress
        place = {"update": progress.update, "tokens": progress.tokens, "seconds": progress.seconds}
        self._log.write(msgspec.json.encode({"stage": stage, **place, **figures}) + b"\n")
        progress.log_lines += 1
        for name, value in figures.items():
            self._curves.add_scalar(f"{stage}/{name}", value, progress.update)
        if stage == "train":
            speed = f"{figures['tokens_per_second']:,.0f} tokens/s"
            self.bar.set_postfix_str(f"loss {figures['loss']:.3f}, {speed}", refresh=False)
        else:
            shown = (f"{name} {value:.2f}" for name, value in figures.items() if "/" not in name)
            self.bar.write(f"update {progress.update}: {', '.join(shown)}", sys.stderr)
