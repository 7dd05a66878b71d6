"""The order of training: an endless mix of corpora, which a position and the seed fix."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cotext.baselines.batches import Packer, Update, unpacked
from cotext.baselines.corpus import Corpus, Pair

# Examples are drawn a pool at a time, and packed within it.
_UPDATES_IN_A_POOL = 50
_LARGEST_POOL = 100_000


class Position(NamedTuple):
    pool: int = 0
    update: int = 0


class Mixture:
    def __init__(
        self,
        corpora: Sequence[Corpus],
        weights: Sequence[float | None],
        update_tokens: int,
        packs: bool,
        seed: int,
    ) -> None:
        self._corpora, self._seed = corpora, seed
        sizes = [len(corpus) for corpus in corpora]
        shares = np.array([weight or size for weight, size in zip(weights, sizes, strict=True)])
        shares = shares / shares.sum()
        mean_source, mean_target = shares @ [corpus.mean_lengths for corpus in corpora]
        longest = max(corpus.longest for corpus in corpora)
        in_an_update = update_tokens / mean_target
        # No more than the data, lest copies of an example meet in one update.
        pool = min(_UPDATES_IN_A_POOL * in_an_update, _LARGEST_POOL, sum(sizes))
        self._quotas = shares * max(pool, len(corpora))
        self._orders: dict[int, tuple[int, NDArray[np.int64]]] = {}
        self._group: Callable[[Sequence[Pair]], Iterator[Update]] = (
            Packer.suiting(update_tokens, mean_source, mean_target, longest)
            if packs
            else partial(unpacked, tokens=update_tokens)
        )

    def updates(self, start: Position) -> Iterator[tuple[Update, Position]]:
        """Each with the position that follows it."""
        for pool in count(start.pool):
            random = np.random.default_rng([self._seed, 0, pool])
            pairs = [
                pair for index in range(len(self._corpora)) for pair in self._draw(index, pool)
            ]
            updates = list(self._group([pairs[index] for index in random.permutation(len(pairs))]))
            order = random.permutation(len(updates))
            for place in range(start.update if pool == start.pool else 0, len(order)):
                yield updates[order[place]], Position(pool, place + 1)

    def _draw(self, index: int, pool: int) -> Iterator[Pair]:
        """A corpus gives every example once before it gives any again."""
        corpus = self._corpora[index]
        start, stop = (round(number * self._quotas[index]) for number in (pool, pool + 1))
        while start < stop:
            epoch, first = divmod(start, len(corpus))
            if index not in self._orders or self._orders[index][0] != epoch:
                random = np.random.default_rng([self._seed, 1 + index, epoch])
                self._orders[index] = epoch, random.permutation(len(corpus))
            numbers = self._orders[index][1][first : first + stop - start]
            yield from corpus.pairs(numbers)
            start += len(numbers)
