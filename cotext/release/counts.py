"""Which tally of a source counts the rows of which config, and keeping the two in step."""

from collections import Counter

import pyarrow.compute as pc

from cotext.release.manifest import Manifest, Tally
from cotext.release.reader import Release

# For each kind: what follows the languages in the name of the config as built, and its unit.
_COUNTED = {
    "abstracts": ("", "pairs"),
    "abstracts-monolingual": ("-monolingual", "monolingual sentences"),
    "subtitles": ("", "pairs"),
    "subtitles-monolingual": ("-monolingual", "monolingual windows"),
    "contrastive": ("-contrastive", "contrastive examples"),
}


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
    units = {unit for _, unit in _COUNTED.values()}
    return Counter(
        {
            (source, unit): tally.kept
            for source, account in manifest.sources.items()
            for unit, tally in account.counts.items()
            if unit in units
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
    fates: Counter[str | None] = Counter({None: kept})
    fates.update(tally.dropped)
    if kept < tally.kept:
        fates[reason] += tally.kept - kept
    return Tally.of(fates)
