"""`cotext marian`: a run as a model that `transformers` and CTranslate2 load."""

from pathlib import Path

import click

from cotext.errors import needing_extra


def export_marian(run: str | Path, *, output: str | Path) -> Path:
    """Writes the run's best weights and its tokeniser into the new folder `output`."""
    with needing_extra("transformers"):
        from cotext.baselines.models.marian import save_marian
        from cotext.baselines.runs import open_run
    save_marian(open_run(run), Path(output))
    return Path(output)


@click.command()
@click.argument("run", type=Path)
@click.option("-o", "--output", required=True, type=Path, metavar="FOLDER")
def command(run: Path, output: Path) -> None:
    """Export a run as a transformers Marian model.

    Example: cotext marian run -o model
    """
    click.echo(export_marian(run, output=output))
