"""What a subtitles build read, kept and dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cotext.corpora.readers.subtitles.links import Counted
from cotext.release.manifest import Tally

_UNITS = (
    "subtitle files",
    "cues",
    "films",
    "pairs",
    "monolingual films",
    "monolingual windows",
    "contrastive examples",
)


class SourceCount(NamedTuple):
    source: str
    counted: Counted


def tallies_of(counts: Iterable[SourceCount]) -> dict[str, dict[str, Tally]]:
    """By unit, and then by source."""
    sums: dict[str, dict[str, Counter[str | None]]] = {
        unit: defaultdict(Counter) for unit in _UNITS
    }
    for source, counted in counts:
        sums[counted.unit][source].update(counted.by_reason)
    return {
        unit: {source: Tally.of(+each) for source, each in by_source.items() if +each}
        for unit, by_source in sums.items()
    }
