"""Which tally of a source counts the rows of which config, and keeping the two in step."""

from collections import Counter

import pyarrow.compute as pc

from cotext.release.manifest import Manifest, SourceCounts, Tally
from cotext.release.reader import Release

# For each kind: what follows the languages in the name of the config as built, and its unit.
_COUNTED = {
    "abstracts": ("", "pairs"),
    "abstracts-monolingual": ("-monolingual", "monolingual sentences"),
    "subtitles": ("", "pairs"),
    "subtitles-monolingual": ("-monolingual", "monolingual windows"),
    "contrastive": ("-contrastive", "contrastive examples"),
}
_ROW_UNITS = {unit for _, unit in _COUNTED.values()}
RESTRICTED = "restricted licence"  # the reason under which the licence filter counts its drops


def counted_configs(manifest: Manifest) -> dict[str, str]:
    """The configs whose rows a tally counts, with its unit. The others repeat or rework those."""
    units = {}
    for name, config in manifest.configs.items():
        if config.kind in _COUNTED:
            suffix, unit = _COUNTED[config.kind]
            if name == "-".join(config.langs) + suffix:
                units[name] = unit
    return units


def kept_by_counts(manifest: Manifest) -> Counter[tuple[str, str]]:
    """By source and unit, the rows that the manifest says were kept."""
    return Counter(
        {
            (source, unit): tally.kept
            for source, counted in manifest.sources.items()
            for unit, tally in counted.counts.items()
            if unit in _ROW_UNITS
        }
    )


def kept_in_rows(release: Release) -> Counter[tuple[str, str]]:
    """By source and unit, the rows that the shards hold."""
    counts: Counter[tuple[str, str]] = Counter()
    for config, unit in counted_configs(release.manifest).items():
        for batch in release.batches(config, columns=["source"]):
            for each in pc.value_counts(batch["source"]).to_pylist():
                counts[each["values"], unit] += each["counts"]
    return counts


def recounted(tally: Tally, kept: int, reason: str) -> Tally:
    """`tally` once `kept` rows are left: those that went are dropped, and new ones were read."""
    by_reason: Counter[str | None] = Counter({None: kept})
    by_reason.update(tally.dropped)
    if kept < tally.kept:
        by_reason[reason] += tally.kept - kept
    return Tally.of(by_reason)


def current_counts(manifest: Manifest) -> dict[str, SourceCounts]:
    """Each source's counts, less those that a later step outdated by removing rows.

    Rows are counted again after each step. Files, documents and notes are counted only once.
    """
    reasons = {step.get("dropped_as") for step in manifest.derivations} | {RESTRICTED}
    current = dict(manifest.sources)
    for name, source in manifest.sources.items():
        rows = {unit: tally for unit, tally in source.counts.items() if unit in _ROW_UNITS}
        if any(reasons & tally.dropped.keys() for tally in rows.values()):
            current[name] = SourceCounts(source.inputs, rows)
    return current
