"""`cotext train`: an experiment and a release to a run."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cotext.errors import CotextError, needing_extra

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from cotext.baselines.experiment import Experiment
    from cotext.baselines.runs import Run
    from cotext.release.reader import Location


def _preparing_process(_: click.Context, __: click.Parameter, device: str) -> str:
    """A command that runs a model has the process to itself, which a function does not."""
    from cotext.baselines.training.allocator import reuse_freed_memory

    reuse_freed_memory()
    return device


device_option = click.option(
    "--device",
    default="auto",
    show_default=True,
    callback=_preparing_process,
    help="auto, cpu, cuda or cuda:N.",
)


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
    from cotext.baselines.data import open_releases
    from cotext.baselines.experiment import load_experiment

    loaded, releases = load_experiment(experiment, overrides), open_releases(data)
    with needing_extra("baselines"):
        from cotext.baselines.runs import open_run
        from cotext.baselines.training.trainer import train_run
    return train_run(loaded, releases, Path(output), open_run(parent) if parent else None, device)


@click.command()
@click.argument("experiment")
@click.option(
    "--data",
    required=True,
    multiple=True,
    metavar="[NAME=]RELEASE",
    help="A folder, or hf:ORG/NAME. Name those after the first, as the experiment's sources do.",
)
@click.option("-o", "--output", required=True, type=Path, metavar="RUN", help="Resumed if begun.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Such as seed=2.")
@click.option("--from", "parent", type=Path, metavar="RUN", help="A run to fine-tune.")
@device_option
def command(data: Sequence[str], settings: Sequence[str], **arguments: Any) -> None:
    """Train a translation model.

    EXPERIMENT is built-in names or TOML files, joined by +, such as biomed+srctag+small.
    """
    import os

    from cotext.baselines.experiment import MAIN_RELEASE, parse_overrides

    releases: dict[str, str] = {}
    for given in data:
        named = re.fullmatch(r"([\w-]+)=(.+)", given)
        name, location = named.groups() if named else (MAIN_RELEASE, given)
        if releases.setdefault(name, location) != location:
            raise CotextError(f"two releases are named {name}: write --data NAME={location}")
    run = train(data=releases, overrides=parse_overrides(settings), **arguments)
    if os.environ.get("RANK", "0") == "0":
        click.echo(run.weights_file)
