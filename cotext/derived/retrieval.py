"""A config of the general-domain pairs that are most like medical titles."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from cotext.derived.retrieved import Query, add_retrieved
from cotext.derived.steps import derive_release, require_counts
from cotext.errors import CotextError
from cotext.release.reader import Location, Release, open_release


def generate_retrieved(
    release: Location,
    *,
    output: str | Path,
    limit: int | None = None,
    matches: int = 2,
    titles: Collection[str] = ("MED",),
    among: Collection[str] = (),
    config: str | None = None,
) -> Release:
    """Adds the config `LANGS-retrieved`: the best `matches` for each training title, tagged `IR`.

    `titles` and `among` are corpus tags: whose titles are the queries, and what is searched in
    place of the general domain. `limit` is how many titles to use, evenly spaced.
    """

    require_counts(limit=limit, matches=matches)
    parent = open_release(release)
    name = config or parent.default_config
    described = parent.config(name)
    if described.kind != "abstracts":
        raise CotextError(f"{parent.folder}: {name} holds no pairs from abstracts")
    lang = "en" if "en" in described.langs else described.langs[0]
    settings: dict[str, Any] = {"titles": _listed(titles), "among": _listed(among)}
    query = Query(lang, matches=matches, limit=limit, **settings)
    return derive_release(
        parent,
        output,
        "retrieval",
        lambda child: add_retrieved(child, name, query, os.cpu_count() or 1),
        matches=matches,
        limit=limit,
        **settings,
    )


def _listed(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else sorted(names)
