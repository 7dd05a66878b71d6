"""The part of the table of sentences that is searched, which keeps the work linear."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.bitext import TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled
from cotext.normalizers.alignment.lexicon import Dictionary
from cotext.normalizers.alignment.links import find_links

REACH = 40  # sentences either side of the diagonal, where nothing better is known
MARGIN = 4  # sentences around an anchor
RARE = 4  # occurrences of a word that can anchor
STRONG = 200.0  # the summed odds of an anchor's links
SPAN = 3  # the band joins anchors this far apart, so that one wrong anchor does no harm


class Band(NamedTuple):
    """Node (i, j) stands after i source and j target sentences. Row i has j = low[i]..high[i]."""

    low: Ints
    high: Ints
    origin: Ints  # node (i, j) is number origin[i] + j


def find_band(bitext: TokenisedBitext, dictionary: Dictionary, folds: Ints, times: Floats) -> Band:
    n, m = bitext.n, bitext.m
    anchors: Ints = np.empty((0, 2), np.int64)
    if min(n, m) > REACH:
        anchors = (
            _time_anchors(times, n) if len(times) else _word_anchors(bitext, dictionary, folds)
        )
    return Band(*_surround(anchors, bitext.offsets, n, m))


def _time_anchors(times: Floats, n: int) -> Ints:
    # Sorted, since a stray time must not turn the band back.
    nearest = np.searchsorted(np.sort(times[n:, 0]), np.sort(times[:n, 0]))
    return np.stack([np.arange(n), nearest], axis=1)[::2]


def _word_anchors(bitext: TokenisedBitext, dictionary: Dictionary, folds: Ints) -> Ints:
    """The longest rising chain of sentence pairs that share rare words."""
    n, m = bitext.n, bitext.m
    links = find_links(bitext, dictionary, folds, np.zeros(n + 1, int), np.full(n + 1, m), RARE)[0]
    sentence = bitext.tokens["sentence"].astype(np.int64)
    # Columns fall within a row, so that the chain takes one cell of it at most.
    cells, inverse = np.unique(
        sentence[links["src"]] * m + (n + m - 1 - sentence[links["tgt"]]), return_inverse=True
    )
    strength = np.bincount(inverse, np.minimum(links["src_odds"], links["tgt_odds"]))
    cells = cells[strength > STRONG]
    points = np.stack([cells // m, m - 1 - cells % m], axis=1)
    chain: Ints = points[_longest_increasing_subsequence(points[:, 1].tolist())]
    if len(chain) < 3:
        return chain[:0]
    # Chance also makes chains, but not ones that keep to a diagonal.
    steps = np.diff(chain, axis=0)
    straight = np.abs(steps[:, 0] - steps[:, 1]) <= 1 + 0.3 * steps.min(axis=1)
    return chain[1:-1].compress(straight[:-1] & straight[1:], axis=0)


def _longest_increasing_subsequence(values: list[int]) -> list[int]:
    ends: list[int] = []  # of the best chain of each length
    before = []
    for index, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    chain = ends[-1:]
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return chain[::-1]


@compiled
def _surround(anchors: Ints, offsets: Floats, n: int, m: int) -> tuple[Ints, Ints, Ints]:
    low, high = np.full(n + 1, m), np.zeros(n + 1, np.int64)
    for first in range(-SPAN, len(anchors)):
        top, left = (anchors[first, 0], anchors[first, 1]) if first >= 0 else (0, 0)
        last = first + SPAN
        bottom, right = (anchors[last, 0], anchors[last, 1]) if last < len(anchors) else (n, m)
        whole = min(bottom - top, right - left) <= REACH
        slope = (offsets[n + right] - offsets[n + left]) / max(1.0, offsets[bottom] - offsets[top])
        for i in range(max(0, top - MARGIN), min(n, bottom + MARGIN) + 1):
            start, end = left, right
            if not whole:
                place = offsets[n + left] + (offsets[i] - offsets[top]) * slope
                centre = min(max(np.searchsorted(offsets, place) - n, left), right)
                start, end = max(left, centre - REACH), min(right, centre + REACH)
            low[i], high[i] = (
                min(low[i], max(0, start - MARGIN)),
                max(high[i], min(m, end + MARGIN)),
            )
    low[0], high[n] = 0, m
    for i in range(n - 1, -1, -1):
        low[i] = min(low[i], low[i + 1])
    origin = np.zeros(n + 1, np.int64)
    for i in range(n):
        high[i] = max(high[i], low[i + 1])  # rows must touch
        high[i + 1] = max(high[i + 1], high[i])
        origin[i + 1] = origin[i] + high[i] + 1 - low[i + 1]
    return low, high, origin
