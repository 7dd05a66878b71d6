"""Holding out whole articles or films, chosen by a seeded hash of their ids."""

import hashlib
import heapq
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

import numpy as np
import pyarrow as pa

from cotext.builders.sampling import mix
from cotext.corpora.recipe import Corpus
from cotext.documents import Langs
from cotext.errors import CotextError

Aligned = TypeVar("Aligned")
HeldOut = Mapping[str, str]  # the split of each `group_id` that was drawn

TRAIN = "train"
# The recipe's key for each size. Test is drawn first, so that a larger dev set leaves it as it was.
DRAWN_SPLITS = {"test": "test", "validation": "dev"}
_TEXT_GROUP = "text/"
_ALIGNMENT_ROUNDS = 3


@dataclass(frozen=True, slots=True)
class SplitPlan:
    seed: int
    sizes: Mapping[str, int]  # by split; 0 takes as many as are `kept`
    kept: HeldOut  # what an earlier release held out
    recent: frozenset[str] | None = None  # the groups that a test set by year takes

    @classmethod
    def of(
        cls, corpus: Corpus, seed: int, kept: HeldOut, years: Iterable[tuple[str, int | None]] = ()
    ) -> "SplitPlan":
        """`years` has each training group's year. It is read only for a test set by year."""
        sizes = {split: getattr(corpus, key) for split, key in DRAWN_SPLITS.items()}
        if (first := corpus.test_from_year) is None:
            return cls(seed, sizes, kept)
        dated = {group: year for group, year in years if year is not None}
        if not (recent := frozenset(group for group in dated if dated[group] >= first)):
            latest = f"the latest is of {max(dated.values())}" if dated else "none has a year"
            raise CotextError(f"no article or film is of {first} or later: {latest}")
        kept = {group: split for group, split in kept.items() if split != "test" or group in recent}
        if not corpus.test:
            kept |= dict.fromkeys(recent, "test")
        return cls(seed, sizes, kept, recent)

    @property
    def total(self) -> int:
        """The most groups that can be drawn."""
        splits = list(self.kept.values())
        return sum(max(size, splits.count(split)) for split, size in self.sizes.items())

    def rank(self, group: str) -> int:
        if (key := text_key(group)) is not None:
            return int(mix(np.array([key], np.uint64), self.seed)[0])
        digest = hashlib.md5(f"{self.seed:d}:{group}".encode(), usedforsecurity=False).digest()
        return int.from_bytes(digest[:8])

    def lone_candidates(self, keys: np.ndarray) -> list[str]:
        """Of the lone pairs with these `pair_keys`, the groups of the few that may be drawn."""
        if not self.total:
            return []
        kept = np.array([key for key in map(text_key, self.kept) if key is not None], np.uint64)
        ranks, chosen = mix(keys, self.seed), keys
        wanted = most = self.total + len(kept) + 1  # one more shows that some are left to train on
        while most < len(keys):
            chosen = np.unique(keys[ranks <= np.partition(ranks, most)[most]])
            if len(chosen) >= wanted:
                break
            most, chosen = 4 * most, keys  # the first few were copies of each other
        present = kept[np.isin(kept, keys)] if len(kept) else kept
        groups: list[str] = text_groups(np.union1d(chosen, present)).to_pylist()
        return groups

    def draw(self, *pools: Iterable[str]) -> HeldOut:
        """First the groups that are kept, then others by rank.

        Each pair of languages has a pool of the training groups that have its pairs, and gets
        at least the size of each set. What a small pool draws counts for the larger ones.
        """
        if not self.total:
            return {}
        by_size = sorted(map(set, pools), key=len)
        present = [group for group in self.kept if any(group in pool for pool in by_size)]
        held_out: dict[str, str] = {}
        for split, size in self.sizes.items():
            kept = sorted((group for group in present if self.kept[group] == split), key=self.rank)
            held_out |= dict.fromkeys(kept[: size if size and len(pools) == 1 else None], split)
        if self.recent and not self.sizes["test"]:
            held_out |= dict.fromkeys(self.recent, "test")  # one without pairs has monolingual text
        for (split, size), pool in product(self.sizes.items(), by_size):
            if (vacant := size - sum(held_out[g] == split for g in pool & held_out.keys())) > 0:
                free = pool - held_out.keys()
                free &= self.recent if self.recent and split == "test" else free
                held_out |= dict.fromkeys(heapq.nsmallest(vacant, free, key=self.rank), split)
        for pool in by_size if self.recent or any(self.sizes.values()) else ():
            if pool and pool <= held_out.keys():
                test = self.sizes["test"] or list(held_out.values()).count("test")
                raise CotextError(
                    f"holding out {self.sizes['validation']:,} for dev and {test:,} for test "
                    f"leaves nothing to train on: only {len(pool):,} articles or films have "
                    "sentence pairs" + " in one of the pairs of languages" * (len(pools) > 1)
                )
        return held_out

    def align_and_draw(
        self,
        groups: Collection[str],
        align: Callable[[list[str]], tuple[Aligned, *tuple[Iterable[str], ...]]],
    ) -> tuple[Aligned, HeldOut]:
        """Draws the held-out groups so that the aligner has learnt from none of them.

        Only aligning tells which groups have pairs, and so can be drawn. `align` is given those of
        the training `groups` that it may learn from, in a seeded order. It returns its result and
        the pools to draw from. It is called again if the draw goes past those set aside for it.
        """
        ranked = sorted(set(groups), key=self.rank)

        def learnable(plan: SplitPlan) -> list[str]:
            reserved = plan.total + (plan.total + 3) // 4  # a quarter more, for those without pairs
            return [group for group in ranked[reserved:] if group not in plan.kept]

        plan = self
        for _ in range(_ALIGNMENT_ROUNDS):
            learnt_from = learnable(plan)
            aligned, *pools = align(learnt_from)
            # Whoever builds from the recorded draw starts with this plan, and must get these bytes.
            plan = replace(plan, kept=plan.draw(*pools))
            if learnable(plan) == learnt_from:
                break
        return aligned, plan.kept


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One key for each pair, from the fingerprints of its sides."""
    return mix(mix(first, 0) ^ second, 1)


def group_keys(sides: Sequence[np.ndarray], langs: Langs, pivot: str | None) -> np.ndarray:
    """The keys by which lone pairs are drawn, from the loose fingerprints of their sides.

    Among several pairs of languages the shared one decides, so that its text has one split.
    """
    return sides[langs.index(pivot)] if pivot else pair_keys(*sides)


def text_groups(keys: np.ndarray) -> pa.Array:
    """The `group_id`s of lone pairs, which their text decides and not their line numbers."""
    digits = np.frombuffer(keys.astype(">u8").tobytes().hex().encode(), np.uint8).reshape(-1, 16)
    prefix = np.frombuffer(_TEXT_GROUP.encode(), np.uint8)
    names = np.hstack([np.broadcast_to(prefix, (len(keys), len(prefix))), digits])
    offsets = np.arange(len(keys) + 1, dtype=np.int32) * names.shape[1]
    return pa.StringArray.from_buffers(
        len(keys), pa.py_buffer(offsets), pa.py_buffer(names.ravel())
    )


def text_key(group: str) -> int | None:
    """The key from which `text_groups` made `group`, if it did."""
    digits = group.removeprefix(_TEXT_GROUP)
    is_key = digits != group and len(digits) == 16 and not digits.strip("0123456789abcdef")
    return int(digits, 16) if is_key else None


def in_order(splits: Iterable[str]) -> list[str]:
    kinds = [TRAIN, "validation", "test"]
    return sorted(splits, key=lambda split: (kinds.index(split.partition(".")[0]), split))
