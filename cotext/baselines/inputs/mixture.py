"""The order of training: an endless mix of corpora, which a position and the seed fix."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cotext.baselines.devices import ProcessGroup
from cotext.baselines.inputs.batches import Pack, Packer, Update, unpacked
from cotext.baselines.inputs.tokenised import Pair, TokenisedCorpus

# Examples are drawn a pool at a time, and packed within it.
_UPDATES_IN_A_POOL = 50
_LARGEST_POOL = 100_000
# A larger update takes a pack from each of several streams, which have their own pools. A process
# then packs its own streams alone, and the remainder of a pool is only one pack among many.
_LARGEST_PACK = 16_384


class Position(NamedTuple):
    pool: int = 0
    update: int = 0


class Mixture:
    def __init__(
        self,
        corpora: Sequence[TokenisedCorpus],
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
        # A power of two, so that the usual numbers of processes get equal work.
        self._streams = 1 << (ceil(update_tokens / _LARGEST_PACK) - 1).bit_length()
        pack_tokens = update_tokens // self._streams
        in_a_pack = pack_tokens / mean_target
        # No more than the data, lest copies of an example meet in one update.
        pool = min(_UPDATES_IN_A_POOL * in_a_pack, _LARGEST_POOL, sum(sizes) / self._streams)
        self._quotas = shares * max(pool, len(corpora))
        self._orders: dict[int, tuple[int, NDArray[np.int64]]] = {}
        self._group: Callable[[Sequence[Pair]], Iterator[Pack]] = (
            Packer.suiting(pack_tokens, mean_source, mean_target, longest)
            if packs
            else partial(unpacked, tokens=pack_tokens)
        )

    def updates(
        self, start: Position, processes: ProcessGroup
    ) -> Iterator[tuple[Update, Position]]:
        """Each with the position that follows it. They are the same for any number of processes."""
        streams = self._streams
        own = range(processes.rank % streams, streams, processes.size)
        replicas = ProcessGroup(
            processes.rank // streams, len(range(own[0], max(processes.size, streams), streams))
        )
        for pool in count(start.pool):
            packs = {stream: self._packed(pool * streams + stream) for stream in own}
            tokens = {stream: [pack.tokens for pack in packs[stream]] for stream in own}
            for theirs in processes.all_gather(tokens) if streams > 1 else ():
                tokens = tokens | theirs
            length = max(map(len, tokens.values()))
            for place in range(start.update if pool == start.pool else 0, length):
                # Streams start at different places, so that the shorter do not all run out at once.
                places = {
                    stream: own_place
                    for stream, sizes in tokens.items()
                    if (own_place := (place + stream * length // streams) % length) < len(sizes)
                }
                held = {stream: packs[stream][places[stream]] for stream in own if stream in places}
                total = sum(tokens[stream][places[stream]] for stream in places)
                yield Update(held, total, replicas), Position(pool, place + 1)

    def _packed(self, pool: int) -> list[Pack]:
        random = np.random.default_rng([self._seed, 0, pool])
        pairs = [pair for index in range(len(self._corpora)) for pair in self._draw(index, pool)]
        packs = list(self._group([pairs[index] for index in random.permutation(len(pairs))]))
        return [packs[index] for index in random.permutation(len(packs))]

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
