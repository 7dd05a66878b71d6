"""Stops a rebuild that could not keep an earlier set, and would train on its text."""

from collections.abc import Iterator

import numpy as np

from cotext.builders.splits.earlier import EarlierSplits
from cotext.builders.splits.plan import DRAWN_SPLITS, TRAIN
from cotext.corpora.recipe import Corpus
from cotext.errors import CotextError
from cotext.normalizers.fingerprints import fingerprints, is_among
from cotext.release.shards import read_shards
from cotext.release.writer import Staging

_TELLING_BYTES = 20  # a shorter line may well be in training by chance


def refuse_lost_sets(earlier: EarlierSplits, corpus: Corpus, staging: Staging) -> None:
    """An earlier group is lost if the input now divides or words its text in another way."""
    released = {
        split
        for split, key in DRAWN_SPLITS.items()
        if 0 < getattr(corpus, key) < earlier.sizes.get(split, 0)
        or (split == "test" and corpus.test_from_year)
    }
    for rows in earlier.rows:
        config = "-".join(rows["translation"].type.names)
        if not rows or config not in staging.configs:
            continue
        groups = rows["group_id"].combine_chunks().dictionary_encode()
        split, numbers = earlier.held_out[groups[0].as_py()], groups.indices.to_numpy()
        if split in released:
            continue
        sides = [fingerprints(side, _TELLING_BYTES) for side in rows["translation"].flatten()]
        keys = np.stack([side.loose for side in sides])
        is_held = _found(keys, _keys(staging, config, held_out=True))
        is_lost = np.bincount(numbers, is_held)[numbers] == 0
        if not is_lost.any():
            continue
        is_telling = np.isin(np.arange(len(rows)), np.concatenate([s.owners for s in sides]))
        trains = is_lost & is_telling & _found(keys, _keys(staging, config, held_out=False))
        leaked = (2 * np.bincount(numbers, trains) >= np.bincount(numbers))[numbers]
        if count := int((trains & leaked).sum()):
            raise CotextError(
                f"{count:,} pairs of the earlier {split} set would be trained on, since the input "
                "now divides or words them differently. To keep that set, export it and give its "
                f"files, named {DRAWN_SPLITS[split]}.*, beside the input. To draw a new one, build "
                "into a new folder without --splits-from"
            )


def _keys(staging: Staging, config: str, held_out: bool) -> Iterator[np.ndarray]:
    splits = staging.configs[config].splits
    shards = (each for split in splits if (split != TRAIN) == held_out for each in splits[split])
    for batch in read_shards((staging.folder / shard.path for shard in shards), ["translation"]):
        yield from (fingerprints(side).loose for side in batch["translation"].flatten())


def _found(keys: np.ndarray, batches: Iterator[np.ndarray]) -> np.ndarray:
    """For each column of `keys`, whether any of `batches` has one of them."""
    sought = np.unique(keys)
    seen = [np.empty(0, np.uint64), *(np.unique(own[is_among(own, sought)]) for own in batches)]
    return np.asarray(np.isin(keys, np.concatenate(seen)).any(axis=0))
