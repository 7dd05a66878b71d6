"""`cotext marian`: a run as a model that `transformers` and CTranslate2 load."""

from pathlib import Path

import click

import cotext


@click.command()
@click.argument("run", type=Path)
@click.option("-o", "--output", required=True, type=Path, metavar="FOLDER")
def command(run: Path, output: Path) -> None:
    """Export a run as a transformers Marian model.

    Example: cotext marian run -o model
    """
    click.echo(cotext.export_marian(run, output=output))
