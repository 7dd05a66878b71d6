"""`cotext translate`: lines of text, or a split of a release, through a run's model."""

import sys
from pathlib import Path
from typing import Any

import click

import cotext
from cotext.commands.options import allow_trained_option, decoding_options, protocol_option
from cotext.errors import CotextError
from cotext.examples import Tag, render


@click.command()
@click.argument("run", type=Path)
@click.option("--data", metavar="RELEASE", help="Translate a split of it, not standard input.")
@click.option("--config", help="[default: the release's first in the run's languages]")
@click.option("--split")
@protocol_option
@allow_trained_option
@click.option("--tags", default="", help="Such as M,MED,RES, or section=ABS.")
@click.option("--prefix", type=click.IntRange(0, 3), help="How many target tags to force.")
@click.option("--keep-tags", is_flag=True, help="Print the target's tags before its text.")
@click.option("--length-penalty", type=float)
@click.option("--sample/--no-sample", default=None)
@decoding_options
def command(run: Path, tags: str, keep_tags: bool, **arguments: Any) -> None:
    """Translate standard input, or a split of a release, a line for a line.

    Example: cotext translate run --data release --split test > test.fr
    """
    from cotext.baselines.metrics.system_output import read_lines

    opened = cotext.open_run(run)
    if arguments["data"] is None and (arguments["split"] or arguments["config"]):
        raise CotextError("--split and --config need --data RELEASE")
    names = tags.replace(",", " ").split()
    by_level: Any = dict(name.partition("=")[::2] for name in names) if "=" in tags else names
    lines = read_lines("-") if arguments["data"] is None else None
    results = cotext.translate(opened, lines, tags=by_level, **arguments)
    writes_context = opened.experiment.examples.form == "context"
    for result in results:
        text = "\t".join(result.sentences) if writes_context else result.text
        line = render([*map(Tag, result.tags if keep_tags else ()), text])
        click.echo(line.encode())  # as bytes, which no locale can change
    if cut := sum(result.is_cut for result in results):
        print(f"{cut:,} of {len(results):,} lines reached the limit of length", file=sys.stderr)
