"""`cotext.train`. It can be imported without PyTorch, and then says what to install."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cotext.baselines.data import open_releases
from cotext.baselines.experiment import Experiment, load_experiment, order_hint
from cotext.errors import needing_extra
from cotext.release.reader import Location

if TYPE_CHECKING:
    from cotext.baselines.runs import Run


def train(
    experiment: str | Path | Experiment,
    *,
    data: Location | Mapping[str, Location],
    output: str | Path,
    overrides: Mapping[str, Any] | None = None,
    parent: str | Path | Run | None = None,
    device: str = "auto",
) -> Run:
    """Trains, resumes, or returns at once if `output` holds this run finished.

    `data` is a release, or several by the names that the experiment's sources give them.
    `parent` is a run to fine-tune.
    """
    loaded, releases = load_experiment(experiment, overrides), open_releases(data)
    if isinstance(experiment, str) and (hint := order_hint(experiment, overrides)):
        print(hint, file=sys.stderr)
    with needing_extra("baselines"):
        from cotext.baselines.runs import open_run
        from cotext.baselines.training.loop import train_run
    return train_run(loaded, releases, Path(output), open_run(parent) if parent else None, device)
