"""`cotext filter`: a release of the rows that meet a condition."""

from pathlib import Path
from typing import Any

import click

import cotext


@click.command()
@click.argument("release")
@click.option(
    "--where",
    required=True,
    multiple=True,
    metavar="EXPRESSION",
    help="If repeated, all must hold.",
)
@click.option("-o", "--output", required=True, type=Path, help="It may be RELEASE itself.")
@click.option("--held-out", is_flag=True, help="Filter the dev and test sets too.")
def command(where: tuple[str, ...], **arguments: Any) -> None:
    """Derive a release of the rows that meet a condition.

    EXPRESSION has Python's syntax, and names columns (score), languages (en) and metadata (year).
    A row goes if it is false or depends on a null: `score is None or score > 0.9` keeps the pairs
    that came aligned. Its functions are:

    \b
    length(en), words(en)   characters or items of a list; words
    length_ratio()          the longer side's characters over the shorter's
    numbers_agree()         both sides have the same numbers
    matches(en, "regex")    the text holds this pattern

    Example: cotext filter release --where "year >= 2020 and score > 0.9" -o recent
             cotext filter release --where "length_ratio() < 2 and numbers_agree()" -o clean
    """
    joined = " and ".join(f"({each})" for each in where) if where[1:] else where[0]
    cotext.filter(where=joined, **arguments)
