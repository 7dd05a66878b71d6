"""`cotext export`: a split of a release as the text files that other toolkits read."""

from typing import Any, get_args

import click

import cotext
from cotext.commands.options import protocol_option
from cotext.examples import ExportFormat


@click.command()
@click.argument("release")
@click.option("--config", help="Such as en-fr.  [default: the release's first]")
@click.option("--split", default="train", show_default=True)
@click.option(
    "--format", type=click.Choice(get_args(ExportFormat)), default="moses", show_default=True
)
@protocol_option
@click.option("--tagged-lang", metavar="LANG", help="Whose lines get the tags.  [default: en]")
@click.option("--predicted-sections", is_flag=True, help="Tag with what `cotext tag` predicted.")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="PREFIX",
    help="End it in .gz to compress the files. For a single file, - is standard output.",
)
@click.option("--force", is_flag=True, help="Replace files that cotext did not write.")
def command(**arguments: Any) -> None:
    """Write a split as text files, a line a segment.

    Example: cotext export release --split test --format tagged -o out/test
    """
    from cotext.files import is_stream

    for file in cotext.export(**arguments):
        click.echo(file, err=is_stream(file))
