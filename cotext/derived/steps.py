"""What the steps that add rows have in common."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cotext.cards.pages import commit_with_pages
from cotext.errors import CotextError
from cotext.release.derive import Derivation, deriving
from cotext.release.manifest import Tally
from cotext.release.reader import Release


def require_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise CotextError(f"{name} must be 1 or more, not {count}")


def derive_release(
    parent: Release,
    output: str | Path,
    step: str,
    add: Callable[[Derivation], Tally],
    **settings: Any,
) -> Release:
    """Writes `parent` with the rows that `add` gives it, and says how many those were."""
    with deriving(parent.folder, output) as child:
        if child.parent.digest != parent.digest:
            raise CotextError(f"{parent.folder}: has changed since it was opened")
        tally = add(child)
        release = commit_with_pages(child.writer, child.finish(step, **settings))
    dropped = "".join(f"; {reason}: {count:,}" for reason, count in tally.dropped.items())
    print(f"{step}: {tally.kept:,} of {tally.read:,} rows{dropped}", file=sys.stderr)
    return release
