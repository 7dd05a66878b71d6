"""`cotext verify`: checks a release, and says how it differs from another."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import cotext
from cotext.errors import CotextError

if TYPE_CHECKING:
    from cotext.checks.verdict import Finding

_PROBLEMS_SHOWN = 10


def _print(finding: Finding) -> None:
    status = click.style("FAIL", fg="red") if finding.problems else click.style("ok  ", fg="green")
    click.echo(f"{status} {finding.check}")
    for problem in finding.problems[:_PROBLEMS_SHOWN]:
        click.echo(f"       {problem}")
    if unshown := len(finding.problems[_PROBLEMS_SHOWN:]):
        click.echo(f"       and {unshown:,} more")


@click.command()
@click.argument("release")
@click.option(
    "--against",
    metavar="OTHER",
    help="A release or its manifest.json. Says what changed, and fails if any row did.",
)
def command(release: str, against: str | None) -> None:
    """Check a release's hashes, counts and ids, and look for leaks.

    Example: cotext verify release --against hf:ORG/NAME@v1
    """
    changes = cotext.verify(release, against=against, on_finding=_print)
    if changes is None:
        return
    click.echo(f"\n{'Not the' if changes.rows else 'The'} same rows as in {against}")
    for line in [*changes.rows, *changes.causes]:
        click.echo(f"  {line}")
    if changes.rows:
        raise CotextError(f"{release}: is sound, but its rows differ from those of {against}")
