"""`cotext train`: an experiment and a release to a run."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import cotext
from cotext.errors import CotextError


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


def _named_releases(_: click.Context, __: click.Parameter, data: Sequence[str]) -> dict[str, str]:
    from cotext.baselines.experiment import MAIN_RELEASE

    releases: dict[str, str] = {}
    for given in data:
        named = re.fullmatch(r"([\w-]+)=(.+)", given)
        name, location = named.groups() if named else (MAIN_RELEASE, given)
        if releases.setdefault(name, location) != location:
            raise CotextError(f"two releases are named {name}: write --data NAME={location}")
    return releases


def _overrides(_: click.Context, __: click.Parameter, settings: Sequence[str]) -> dict[str, Any]:
    from cotext.baselines.experiment import parse_overrides

    return parse_overrides(settings)


def set_option(description: str) -> Any:
    return click.option(
        "--set",
        "overrides",
        multiple=True,
        callback=_overrides,
        metavar="KEY=VALUE",
        help=description,
    )


@click.command()
@click.argument("experiment")
@click.option(
    "--data",
    required=True,
    multiple=True,
    callback=_named_releases,
    metavar="[NAME=]RELEASE",
    help="A folder, or hf:ORG/NAME. Name those after the first, as the experiment's sources do.",
)
@click.option("-o", "--output", required=True, type=Path, metavar="RUN", help="Resumed if begun.")
@set_option("Such as seed=2.")
@click.option("--from", "parent", type=Path, metavar="RUN", help="A run to fine-tune.")
@device_option
def command(**arguments: Any) -> None:
    """Train a translation model.

    EXPERIMENT is built-in names or TOML files, joined by +. Later ones win, so the paper comes
    first and the size last.

    Example: cotext train biomed+srctag+tiny --data release -o run
    """
    run = cotext.train(**arguments)
    if os.environ.get("RANK", "0") == "0":
        click.echo(run.weights_file)
