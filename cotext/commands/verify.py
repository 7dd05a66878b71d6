"""`cotext verify`: checks a release, and says how it differs from another."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cotext.errors import CotextError

if TYPE_CHECKING:
    from collections.abc import Callable

    from cotext.checks.changes import Changes
    from cotext.checks.verdict import Finding
    from cotext.release.reader import Release

_PROBLEMS_SHOWN = 10


def verify(
    release: str | Path,
    *,
    against: str | Path | None = None,
    on_finding: Callable[[Finding], object] | None = None,
) -> Changes | None:
    """Raises `CotextError` unless every check passes; `on_finding` hears of each as it ends.

    Returns what changed since `against`, which is a release or its manifest, if that is given.
    """
    from cotext.checks.changes import compare, open_other
    from cotext.release.reader import open_release

    opened = open_release(release)
    other = None if against is None else open_other(Path(against))
    require_sound(opened, on_finding)
    return compare(other, opened) if other else None


def require_sound(release: Release, on_finding: Callable[[Finding], object] | None = None) -> None:
    from cotext.checks.verdict import run_checks
    from cotext.progress import progress_bar

    problems = []
    is_quiet = True if on_finding else None  # None shows progress on a terminal only
    for finding in progress_bar(
        run_checks(release), desc="verify", unit=" checks", leave=False, disable=is_quiet
    ):
        problems += finding.problems
        if on_finding:
            on_finding(finding)
    if problems:
        more = f" (and {len(problems) - 1:,} more)" * (len(problems) > 1)
        raise CotextError(f"{release.folder}: {problems[0]}{more}")


def _print(finding: Finding) -> None:
    status = click.style("FAIL", fg="red") if finding.problems else click.style("ok  ", fg="green")
    click.echo(f"{status} {finding.check}")
    for problem in finding.problems[:_PROBLEMS_SHOWN]:
        click.echo(f"       {problem}")
    if unshown := len(finding.problems[_PROBLEMS_SHOWN:]):
        click.echo(f"       and {unshown:,} more")


@click.command()
@click.argument("release", type=Path)
@click.option(
    "--against",
    type=Path,
    metavar="OTHER",
    help="A release or its manifest.json. Says what changed, and fails if any row did.",
)
def command(release: Path, against: Path | None) -> None:
    """Check a release's hashes, counts and ids, and look for leaks."""
    changes = verify(release, against=against, on_finding=_print)
    if changes is None:
        return
    click.echo(f"\n{'Not the' if changes.rows else 'The'} same rows as in {against}")
    for line in [*changes.rows, *changes.causes]:
        click.echo(f"  {line}")
    if changes.rows:
        raise CotextError(f"{release}: is sound, but its rows differ from those of {against}")
