"""`cotext dropped`: the text that a build or a filter left out, and why."""

import sys

import click

import cotext


@click.command()
@click.argument("release")
@click.option("--reason", metavar="R", help="Only what was dropped for this reason.")
def command(release: str, reason: str | None) -> None:
    """List what was dropped, as JSON lines.

    Each line has the id, source, unit, reason and text. Records without a translation are only
    counted. The list stays in the release's folder, and is never published.

    Example: cotext dropped release --reason "low score"
    """
    from msgspec.json import encode

    row = None
    for row in cotext.dropped(release, reason):
        sys.stdout.buffer.write(encode(row) + b"\n")
    if row is None and reason:
        click.echo(f"what was dropped as {reason!r} is only counted", err=True)
