"""`cotext publish`: a verified release to the Hugging Face Hub, privately unless asked."""

from pathlib import Path
from typing import Any

import click

import cotext


@click.command()
@click.argument("release")
@click.argument("repository", metavar="ORG/NAME")
@click.option("--tag", metavar="NAME", help="Of this version.  [default: v1, then v2...]")
@click.option("--public", is_flag=True, help="Publish openly the rows that have an open licence.")
@click.option(
    "--allow-license",
    multiple=True,
    metavar="ID",
    help="Count this licence as open too, such as cc-by-nc-4.0. Repeatable.",
)
@click.option(
    "--include-restricted",
    is_flag=True,
    help="With --public: publish every row. You answer for having the right to.",
)
@click.option("--recipe-only", is_flag=True, help="Send recipe, manifest and card, and no text.")
@click.option("--keep-filtered", type=Path, metavar="DIR", help="Keep the filtered release here.")
@click.option("--overwrite", is_flag=True, help="Replace a card that cotext did not write.")
@click.option("--dry-run", is_flag=True, help="List what would be sent, without going online.")
def command(**arguments: Any) -> None:
    """Upload a release to the Hugging Face Hub, privately by default.

    Log in first with `hf auth login`, or set HF_TOKEN.

    Example: cotext publish release ORG/NAME --public --dry-run
    """
    from tqdm import tqdm

    done = cotext.publish(**arguments)
    for split, rows in done.withheld.items():
        click.echo(f"withheld for their licence: {rows:,} rows of {split}", err=True)
    size = tqdm.format_sizeof(sum(done.files.values()), "B")
    summary = f"{len(done.files):,} files, {size}, {'public' if arguments['public'] else 'private'}"
    if done.url is None:
        click.echo("\n".join(done.files))
        click.echo(f"would send {summary}", err=True)
    else:
        click.echo(f"published {summary}", err=True)
        click.echo(f"{done.url} {done.tag}")
