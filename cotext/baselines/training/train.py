"""`cotext.train`: from the names of an experiment and its data to a run."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cotext.baselines.data import open_releases
from cotext.baselines.experiment import Experiment, load_experiment, order_hint
from cotext.baselines.runs import Run, open_run
from cotext.baselines.training.loop import train_run
from cotext.release.reader import Location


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
    return train_run(loaded, releases, Path(output), open_run(parent) if parent else None, device)
