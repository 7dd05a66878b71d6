"""`cotext reproduce`: a release to the papers' tables, with their figures beside ours."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

import cotext
from cotext.commands.train import device_option, set_option


def _listed(_: click.Context, __: click.Parameter, values: Sequence[str]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


_narrowing = partial(click.option, multiple=True, callback=_listed, metavar="A,B")


@click.command()
@click.argument("tables", nargs=-1, required=True, metavar="TABLE...")
@click.option("--data", required=True, metavar="RELEASE", help="A folder, or hf:ORG/NAME.")
@click.option("-o", "--output", required=True, type=Path, metavar="DIR")
@click.option(
    "--scale",
    type=click.Choice(["tiny", "small", "medium", "paper"]),
    default="small",
    show_default=True,
)
@_narrowing("--systems", help="Only these, such as baseline,partial-copy.")
@_narrowing("--directions", help="Only these, such as en-fr.")
@_narrowing("--test-sets", help="Only these biomedical ones, such as medline20.")
@set_option("For every run.")
@click.option("--work", type=Path, metavar="DIR", help="Where runs are kept.  [default: DIR/work]")
@click.option("--spacy-pipeline", metavar="NAME", help="For the parts of speech of biomed-8.")
@click.option("--force", is_flag=True, help="Replace tables that cotext did not write.")
@device_option
def command(**arguments: Any) -> None:
    """Reproduce the papers' tables.

    TABLE is biomed or subtitles for all of that paper's, or one of:

    \b
    biomed-3, -5, -6, -7, -8, -9, -a10, -a11, -b12, -c13, -ablation, -best
    subtitles-2, -3, -4, -5, -6, -7, -ru-en, -figure-1

    Example: cotext reproduce subtitles-3 --data release --scale tiny -o tables
    """
    for report in cotext.reproduce(**arguments):
        click.echo(arguments["output"] / f"{report.name}.md")
