"""All the checks, in an order where each may rely on those before it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from cotext.builders.engine import start_engine
from cotext.checks import identity, integrity, leaks, versions
from cotext.checks.views import Views
from cotext.release.reader import Release
from cotext.release.schemas import METADATA

Subject = TypeVar("Subject")


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    problems: list[str]


def run_checks(release: Release) -> Iterator[Finding]:
    """Stops once the shards cannot be trusted, since all that followed would be about damage."""
    yield from _run(
        release,
        {
            "files match their hashes": integrity.check_hashes,
            "the card lists and counts the shards": integrity.check_card,
            "no token or local path": integrity.check_privacy,
        },
    )
    damage = list(integrity.check_shards(release))
    yield Finding("shards have their columns, counts and values", damage)
    if damage:
        return
    yield from _run(release, {"read = kept + dropped": integrity.check_counts})
    with start_engine(os.cpu_count() or 1) as engine:
        # Each join is written with its smaller side on the right. The planner underestimates
        # `unnest`, and would hold the larger side in memory.
        engine.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
        views = Views(release, engine)
        checks = {
            "ids are unique": identity.check_ids,
            "configs agree on their pairs": identity.check_agreement,
            "no held-out article or film in training": leaks.check_groups,
            "no version of one under another id": versions.check_versions,
        }
        if views.of_kind(METADATA):
            checks["metadata describes the rows that are there"] = identity.check_metadata
        if views.of_kind("abstracts", "abstracts-monolingual"):
            checks["no held-out sentence of an abstract in training"] = leaks.check_sentences
        if views.of_kind("subtitles"):
            checks["contexts trace back, and to nothing held out"] = leaks.check_contexts
        yield from _run(views, checks)


def _run(
    subject: Subject, checks: Mapping[str, Callable[[Subject], Iterable[str]]]
) -> Iterator[Finding]:
    for name, check in checks.items():
        yield Finding(name, list(check(subject)))
