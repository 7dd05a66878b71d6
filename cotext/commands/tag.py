"""`cotext tag`: predicts the sections of abstracts that have no headings."""

from pathlib import Path
from typing import Any

import click

import cotext
from cotext.derived import MOST_ABSTRACTS


@click.command()
@click.argument("release")
@click.option("-o", "--output", required=True, type=Path, help="It may be RELEASE itself.")
@click.option("--source", metavar="LANG", help="All that is read of held-out rows.  [default: en]")
@click.option("--limit", default=MOST_ABSTRACTS, show_default=True, help="Abstracts to learn from.")
@click.option("--seed", default=1, show_default=True)
def command(**arguments: Any) -> None:
    """Predict sections where an abstract has no headings.

    Example: cotext tag release -o tagged
    """
    cotext.tag(**arguments)
