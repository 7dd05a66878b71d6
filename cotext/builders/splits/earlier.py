"""The dev and test sets of an earlier release, which a rebuild keeps."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.builders.splits.plan import DRAWN_SPLITS, TRAIN, HeldOut, pair_keys, text_groups
from cotext.corpora.recipe import Recipe
from cotext.errors import CotextError
from cotext.normalizers.fingerprints import fingerprints
from cotext.release.manifest import MANIFEST, Manifest, read_manifest
from cotext.release.reader import Release


@dataclass(frozen=True, slots=True)
class EarlierSplits:
    """Of one kind of corpus."""

    held_out: HeldOut = field(default_factory=dict)
    # The `group_id` and `translation` of the held-out rows, by which a renamed document is known.
    rows: pa.Table | None = None


def earlier_splits(
    recipe: Recipe, output: Path, splits_from: Path | None, declined: set[str]
) -> dict[str, EarlierSplits]:
    """By table of `recipe`: the sets of `splits_from`, or else of the release in `output`.

    The splits in `declined` are not kept. Nor is any of `output`'s if the seed is another.
    """
    place = splits_from or output
    file = place if place.is_file() else place / MANIFEST
    if not file.is_file():
        if splits_from:
            raise CotextError(f"{splits_from}: is neither a release nor its {MANIFEST}")
        return {}
    release = Release(file.parent, read_manifest(file))
    if not splits_from and release.manifest.recipe.get("seed") != recipe.seed:
        return {}
    earlier = {name: _of_corpus(release, name, declined) for name in recipe.corpora}
    if splits_from and not any(each.held_out for each in earlier.values()):
        raise CotextError(
            f"{splits_from}: has no dev or test set that --dev or --test drew, or is a manifest "
            "too old to list them; then give the release's folder"
        )
    return earlier


def _of_corpus(release: Release, name: str, declined: set[str]) -> EarlierSplits:
    manifest = release.manifest
    held_out: dict[str, str] = {}
    tables = []
    for split, key in DRAWN_SPLITS.items():
        if split in declined or not manifest.recipe.get(name) or not manifest.recipe[name][key]:
            continue
        groups = manifest.held_out.get(name, {}).get(split)
        with suppress(CotextError):  # a manifest alone has no rows
            config = "-".join(manifest.recipe[name]["langs"])
            rows = release.table(config, split, ["source", "group_id", "translation"])
            if groups is None:
                rows, groups = _unrecorded(manifest, rows)
            tables.append(rows.filter(pc.field("group_id").isin(groups)).drop_columns("source"))
        held_out |= dict.fromkeys(groups or (), split)
    return EarlierSplits(held_out, pa.concat_tables(tables) if tables else None)


def _unrecorded(manifest: Manifest, rows: pa.Table) -> tuple[pa.Table, list[str]]:
    """The drawn rows and groups of a release that does not list them.

    Such a release names a lone pair by its line, so a group of one row also goes by its text.
    """
    training = [name for name, s in manifest.recipe_sources.items() if s["split"] == TRAIN]
    rows = rows.filter(pc.field("source").isin(training))
    groups = rows["group_id"].combine_chunks().dictionary_encode()
    numbers = groups.indices.to_numpy()
    lone = rows.filter(np.bincount(numbers)[numbers] == 1)["translation"].flatten()
    by_text = text_groups(pair_keys(*(fingerprints(side).loose for side in lone))).to_pylist()
    return rows, [*groups.dictionary.to_pylist(), *by_text]
