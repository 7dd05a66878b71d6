"""The dev and test sets of an earlier release, which a rebuild keeps."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.splits.plan import (
    DRAWN_SPLITS,
    TRAIN,
    HeldOut,
    group_keys,
    text_groups,
    text_key,
)
from cotext.corpora.recipe import Recipe
from cotext.errors import CotextError
from cotext.normalizers.fingerprints import fingerprints
from cotext.release.manifest import MANIFEST, read_manifest
from cotext.release.reader import Release, local_path


@dataclass(frozen=True, slots=True)
class EarlierSplits:
    """Of one kind of corpus."""

    held_out: HeldOut = field(default_factory=dict)
    # The `group_id` and `translation` of the held-out rows, by which a renamed document is known.
    rows: Sequence[pa.Table] = ()
    sizes: Mapping[str, int] = field(default_factory=dict)  # that were asked for, by split


def earlier_splits(
    recipe: Recipe,
    output: Path | None,
    splits_from: str | Path | None,
    *,
    dev: int | None,
    test: int | None,
    seed: int | None,
) -> dict[str, EarlierSplits]:
    """By table of `recipe`: the sets of `splits_from`, or else of the release in `output`.

    `dev`, `test` and `seed` are as the caller gave them, if at all. A size of 0 drops that set.
    None of `output`'s is kept if a draw with another seed is asked for.
    """
    place = local_path(splits_from, ignore_patterns="data/*/train-*") if splits_from else output
    if place is None:
        return {}
    file = place if place.is_file() else place / MANIFEST
    if not file.is_file():
        if splits_from:
            raise CotextError(f"{place}: is neither a release nor its {MANIFEST}")
        return {}
    release = Release(file.parent, read_manifest(file))
    draws = any(corpus.dev or corpus.test for corpus in recipe.corpora.values())
    is_stated = seed is not None or recipe.seed != 0
    is_reseeded = is_stated and recipe.seed != release.manifest.recipe.get("seed")
    if draws and is_reseeded and not splits_from:
        return {}
    declined = {split for split, size in (("validation", dev), ("test", test)) if size == 0}
    earlier = {
        name: _of_corpus(release, name, corpus.pivot, declined)
        for name, corpus in recipe.corpora.items()
    }
    if splits_from and not any(each.held_out for each in earlier.values()):
        raise CotextError(
            f"{place}: has no dev or test set that --dev or --test drew, or is a manifest "
            "too old to list them; then give the release's folder"
        )
    return earlier


def _of_corpus(release: Release, name: str, pivot: str | None, declined: set[str]) -> EarlierSplits:
    manifest = release.manifest
    settings = manifest.recipe.get(name) or {}
    recorded = manifest.held_out.get(name, {})
    training = [name for name, each in manifest.recipe_sources.items() if each["split"] == TRAIN]
    held_out: dict[str, str] = {}
    tables = []
    for split, size in reversed(DRAWN_SPLITS.items()):
        if split in declined or not (split in recorded or settings.get(size)):
            continue
        held_out |= dict.fromkeys(recorded.get(split, ()), split)
        # Older releases do not list what they drew, which is then all that a training source gave.
        is_drawn = (
            pc.field("group_id").isin(recorded[split])
            if split in recorded
            else pc.field("source").isin(training)
        )
        for config, described in manifest.configs.items():
            if described.kind == name and config == "-".join(described.langs):
                with suppress(CotextError):  # a manifest alone has no rows
                    rows = release.table(config, split, ["source", "group_id", "translation"])
                    tables.append(rows := rows.filter(is_drawn))
                    held_out |= dict.fromkeys(_names(rows, pivot, split in recorded), split)
    return EarlierSplits(
        held_out, tables, {s: settings.get(key, 0) for s, key in DRAWN_SPLITS.items()}
    )


def _names(rows: pa.Table, pivot: str | None, is_recorded: bool) -> list[str]:
    """The groups of `rows`, and those that its lone pairs would have in this build."""
    groups = rows["group_id"].combine_chunks().dictionary_encode()
    names, numbers = groups.dictionary.to_pylist(), groups.indices.to_numpy()
    # Where draws are not recorded, a lone pair is named by its line.
    is_lone = np.array([text_key(name) is not None for name in names], bool)
    lone = rows.filter((is_lone if is_recorded else np.bincount(numbers) == 1)[numbers])
    langs = tuple(lone["translation"].type.names)
    if pivot and pivot not in langs:
        return list(names)
    sides = [fingerprints(side).loose for side in lone["translation"].flatten()]
    return [*names, *text_groups(group_keys(sides, langs, pivot)).to_pylist()]
