from collections import Counter
from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cotext.baselines.batches import Packer, Shape, as_batch, unpacked
from cotext.baselines.mixture import Mixture, Position

lengths = st.lists(st.tuples(st.integers(1, 300), st.integers(1, 300)), min_size=1, max_size=60)


class Numbered:
    """A corpus whose examples hold their own numbers."""

    longest = 8
    mean_lengths = np.array([3.0, 4.0])

    def __init__(self, first, size):
        self.first, self.size = first, size

    def __len__(self):
        return self.size

    def pairs(self, numbers):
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
    stream = mixture.updates(Position())
    updates = []
    while (step := next(stream))[1].pool < 2:
        updates.append(step[0])
    counts = Counter(numbers_in(updates))
    assert {counts[n] for n in range(100)} == {8}
    assert [count for n, count in counts.items() if n >= 1000] == [1] * 800


def test_a_position_and_the_seed_fix_what_follows():
    def stream(seed, position):
        return Mixture([Numbered(0, 70)], [None], 64, True, seed).updates(position)

    whole = list(islice(stream(1, Position()), 20))
    for done in range(1, 12):
        assert list(islice(stream(1, whole[done - 1][1]), 20 - done)) == whole[done:]
    assert list(islice(stream(2, Position()), 20)) != whole
