from collections import Counter
from itertools import islice
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotext.baselines.devices import ProcessGroup
from cotext.baselines.inputs.batches import Packer, Shape, as_batch, unpacked
from cotext.baselines.inputs.mixture import Mixture, Position

lengths = st.lists(st.tuples(st.integers(1, 300), st.integers(1, 300)), min_size=1, max_size=60)


class Numbered:
    """A corpus whose examples hold their own numbers."""

    longest, given = 8, 0
    mean_lengths = np.array([3.0, 4.0])

    def __init__(self, first, size):
        self.first, self.size = first, size

    def __len__(self):
        return self.size

    def pairs(self, numbers):
        self.given += len(numbers)
        return [([self.first + n] * 3, [self.first + n] * 4) for n in numbers]


def numbers_in(updates):
    return [source[0] for update in updates for row in update.rows for source, _ in row]


@given(lengths, st.integers(1, 2000), st.booleans())
def test_every_example_is_placed_once_and_fits(sizes, tokens, packs):
    pairs = [([n] * source, [n] * target) for n, (source, target) in enumerate(sizes)]
    updates = list(Packer(tokens, 24, 32)(pairs) if packs else unpacked(pairs, tokens))
    assert sorted(numbers_in(updates)) == list(range(len(pairs)))
    for update in updates:
        batch = as_batch(update.rows, update.shape)
        assert (batch.target.examples > 0).sum() == update.tokens
        assert update.tokens <= tokens or len(update.rows) == 1


def test_a_packed_row():
    batch = as_batch([[([5, 6], [7]), ([8], [9, 4])]], Shape(2, 4, 3))
    assert batch.source.ids.tolist() == [[5, 6, 8, 0], [0, 0, 0, 0]]
    assert batch.source.examples.tolist() == [[1, 1, 2, 0], [0, 0, 0, 0]]
    assert batch.target.positions.tolist() == [[0, 0, 1], [0, 0, 0]]


def test_rows_are_nearly_full():
    random = np.random.default_rng(0)
    targets = random.lognormal(3.3, 0.5, 4000).astype(int) + 1
    sources = (targets * random.normal(0.85, 0.1, 4000)).astype(int) + 1
    pairs = [([0] * source, [0] * target) for source, target in zip(sources, targets, strict=True)]
    updates = list(Packer.suiting(4096, sources.mean(), targets.mean(), 256)(pairs))
    assert targets.sum() / sum(len(u.rows) * u.shape.target_width for u in updates) > 0.93


def test_weights_are_shares_and_each_corpus_goes_round_evenly():
    mixture = Mixture([Numbered(0, 100), Numbered(1000, 900)], [1, 1], 64, True, seed=1)
    stream = mixture.updates(Position(), ProcessGroup())
    updates = []
    while (step := next(stream))[1].pool < 2:
        updates += step[0].packs.values()
    counts = Counter(numbers_in(updates))
    assert {counts[n] for n in range(100)} == {8}
    assert [count for n, count in counts.items() if n >= 1000] == [1] * 800


class Gathering(ProcessGroup):
    """One process of a group, which hears from the others what a lone process worked out."""

    heard: ClassVar = []

    def all_gather(self, own):
        if self.size == 1:
            self.heard.append(own)
        return self.heard[:1]


@pytest.fixture
def large(monkeypatch):
    """Updates of 16 packs, and pools whose remainder is a sixtieth of a pack."""
    monkeypatch.setattr("cotext.baselines.inputs.mixture._LARGEST_PACK", 256)
    monkeypatch.setattr("cotext.baselines.inputs.mixture._LARGEST_POOL", 20 * 64 + 1)
    monkeypatch.setattr(Gathering, "heard", [])
    return lambda corpus: Mixture([corpus], [None], 16 * 256, True, seed=1)


def test_the_remainder_of_a_pool_never_makes_an_update_of_its_own(large):
    stream = large(Numbered(0, 2 * 16 * (20 * 64 + 1))).updates(Position(), ProcessGroup())
    updates = [update for update, _ in islice(stream, 42)]
    assert min(update.tokens for update in updates) > 0.7 * 16 * 256
    numbers = numbers_in(pack for update in updates for pack in update.packs.values())
    assert sorted(numbers) == list(range(2 * 16 * (20 * 64 + 1)))


@pytest.mark.parametrize("size", [3, 8, 32])
def test_a_process_packs_its_own_share_of_the_same_update(large, size):
    corpus, position = Numbered(0, 3000), Position(0, 1)
    whole, _ = next(large(corpus).updates(position, Gathering()))
    holders = Counter()
    for rank in range(size):
        corpus.given = 0
        share, _ = next(large(corpus).updates(position, Gathering(rank, size)))
        assert corpus.given <= 1.15 * 3000 / min(size, 16)
        assert share.tokens == whole.tokens
        assert all(pack == whole.packs[stream] for stream, pack in share.packs.items())
        holders.update((stream, share.replicas) for stream in share.packs)
    sharing = max(1, size // 16)
    assert holders == {
        (n, ProcessGroup(rank, sharing)): 1 for n in range(16) for rank in range(sharing)
    }


def test_the_order_of_small_updates_is_that_of_the_published_results():
    stream = Mixture([Numbered(0, 70)], [None], 64, True, seed=1).updates(
        Position(), ProcessGroup()
    )
    firsts = [numbers_in(update.packs.values())[0] for update, _ in islice(stream, 8)]
    assert firsts == [59, 28, 67, 50, 42, 64, 4, 28]


def test_a_position_and_the_seed_fix_what_follows():
    def stream(seed, position):
        return Mixture([Numbered(0, 70)], [None], 64, True, seed).updates(position, ProcessGroup())

    whole = list(islice(stream(1, Position()), 20))
    for done in range(1, 12):
        assert list(islice(stream(1, whole[done - 1][1]), 20 - done)) == whole[done:]
    assert list(islice(stream(2, Position()), 20)) != whole
