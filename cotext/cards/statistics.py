"""Counts taken from a release's own rows."""

from collections import Counter
from typing import Any

import pyarrow as pa

from cotext.release.reader import Release


def count_by(release: Release, config: str, *columns: str) -> Counter[tuple[Any, ...]]:
    """The number of rows, over all splits, for each combination of values in `columns`."""
    counts: Counter[tuple[Any, ...]] = Counter()
    for batch in release.batches(config, columns=columns):
        groups = pa.table(batch).group_by(columns, use_threads=False).aggregate([([], "count_all")])
        for group in groups.to_pylist():
            counts[tuple(group[column] for column in columns)] += group["count_all"]
    return counts


def licenses(release: Release) -> dict[str, Counter[str | None]]:
    """For each source, the licences that its rows carry."""
    by_source: dict[str, Counter[str | None]] = {}
    for config in release.manifest.configs:
        for (source, license), count in count_by(release, config, "source", "license").items():
            by_source.setdefault(source, Counter())[license] += count
    return by_source
