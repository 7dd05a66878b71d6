"""Verifying a release: every check, and the first problem as an error."""

from collections.abc import Callable
from pathlib import Path

from cotext.checks.changes import Changes, compare, open_other
from cotext.checks.verdict import Finding, run_checks
from cotext.errors import CotextError
from cotext.progress import progress_bar
from cotext.release.reader import Location, Release, local_path, open_release


def verify(
    release: Location,
    *,
    against: str | Path | None = None,
    on_finding: Callable[[Finding], object] | None = None,
) -> Changes | None:
    """Raises `CotextError` unless every check passes; `on_finding` hears of each as it ends.

    Returns what changed since `against`, which is a release or its manifest, if that is given.
    """
    opened = open_release(release)
    other = None if against is None else open_other(local_path(against))
    require_sound(opened, on_finding)
    return compare(other, opened) if other else None


def require_sound(release: Release, on_finding: Callable[[Finding], object] | None = None) -> None:
    problems = []
    for finding in progress_bar(
        run_checks(release), desc="verify", unit=" checks", leave=False, disable=bool(on_finding)
    ):
        problems += finding.problems
        if on_finding:
            on_finding(finding)
    if problems:
        more = f" (and {len(problems) - 1:,} more)" * (len(problems) > 1)
        raise CotextError(f"{release.folder}: {problems[0]}{more}")
