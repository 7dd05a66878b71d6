"""What a build read, kept and dropped, by unit and by source."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import pyarrow as pa

from cotext.release.manifest import Tally


class DropCounts:
    def __init__(self, units: Sequence[str]) -> None:
        self._counts: dict[str, dict[str, Counter[str | None]]] = {
            unit: defaultdict(Counter) for unit in units
        }

    def add(self, unit: str, source: str, by_reason: Mapping[str | None, int]) -> None:
        """The reason is None for what was kept."""
        self._counts[unit][source].update(by_reason)

    def add_column(self, unit: str, sources: pa.Array, reasons: pa.Array) -> None:
        table = pa.table({"source": sources, "reason": reasons})
        grouped = table.group_by(table.column_names, use_threads=False).aggregate(
            [([], "count_all")]
        )
        for row in grouped.to_pylist():
            self.add(unit, row["source"], {row["reason"]: row["count_all"]})

    def kept(self, unit: str) -> int:
        return sum(by_reason[None] for by_reason in self._counts[unit].values())

    def tallies(self) -> dict[str, dict[str, Tally]]:
        return {
            unit: {source: Tally.of(+each) for source, each in by_source.items() if +each}
            for unit, by_source in self._counts.items()
        }

    def describe_drops(self) -> list[str]:
        return [
            f"{source}: {count:,} {unit} dropped as {reason}"
            for unit, tallies in self.tallies().items()
            for source, tally in sorted(tallies.items())
            for reason, count in tally.dropped.items()
        ]
