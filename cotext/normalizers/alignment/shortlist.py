"""A linear score of every bead in the band, which prunes the lattice for the networks."""

import math
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.band import Band
from cotext.normalizers.alignment.bitext import COLON, LOWER_CASE, TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled, inlined
from cotext.normalizers.alignment.lattice import EDGE
from cotext.normalizers.alignment.layout import SentenceLayout
from cotext.normalizers.alignment.links import TokenLinks

# The weight that stands for each shape, by source and target sentences; -1 where there is none.
SHAPES = np.array(
    [
        [-1, 0, -1, -1, -1, -1, -1],
        [0, 1, 2, 3, 4, 5, 5],
        [-1, 2, 6, 7, 8, 9, -1],
        [-1, 3, 7, 9, 9, -1, -1],
        [-1, 4, 8, 9, -1, -1, -1],
        [-1, 5, 9, -1, -1, -1, -1],
        [-1, 5, -1, -1, -1, -1, -1],
    ]
)
LONGEST = len(SHAPES) - 1
WIDEST = np.array([np.flatnonzero(row >= 0)[-1] for row in SHAPES])
(
    LENGTH_GAP,
    SIZE,
    SHARED,
    SHARED_IN_BLOCK,
    EXPECTED,
    WEAK_BREAKS,
    TAGS_DIFFER,
    TIMED,
    TIME_GAP,
    SINGLE_LENGTH,
    WEIGHTS,
) = range(10, 21)
# By the sentences in a bead: how far the lengths of its sides may differ.
MAX_LENGTH_GAPS = np.array([np.inf, np.inf, np.inf, 6.5, 4.0, 3.0, 2.5, 2.5])


class Cells(NamedTuple):
    """Links by sentence pair. Sentences i and j are cell origin[i] + j of the band."""

    links: np.ndarray
    first_link: Ints
    log_ratios: Floats  # the log likelihood ratio of its links against chance
    origin: Ints


@compiled
def sort_links(bitext: TokenisedBitext, band: Band, found: TokenLinks) -> Cells:
    n, tokens, first_token, links = bitext.n, bitext.tokens, bitext.first_token, found.links
    origin = np.zeros(n + 1, np.int64)
    for i in range(n):
        origin[i + 1] = origin[i] + band.high[i + 1] - band.low[i + 1]
    size = origin[n] + bitext.m
    first_link, cells = np.zeros(size + 2, np.int32), np.empty(len(links), np.int32)
    ratios, last_source = np.ones(size), np.full(size, -1, np.int32)
    last_row = np.full(len(tokens), -1, np.int32)
    inverse_sizes = 1 / (first_token[1:] - first_token[:-1] + 4)
    for index, link in enumerate(links):
        i, j = tokens[link["src"]]["sentence"], tokens[link["tgt"]]["sentence"]
        cells[index] = cell = origin[i] + j - n
        first_link[cell + 2] += 1
        # A token counts once in a cell, however many links it has there.
        forward = (last_source[cell] != link["src"]) * link["src_odds"] * inverse_sizes[j]
        backward = (last_row[link["tgt"]] != i) * link["tgt_odds"] * inverse_sizes[i]
        ratios[cell] = min(1e200, ratios[cell] * (1 + forward) * (1 + backward))
        last_source[cell], last_row[link["tgt"]] = link["src"], i
    for cell in range(size):
        first_link[cell + 2] += first_link[cell + 1]
    ordered = np.empty_like(links)
    for index, cell in enumerate(cells):
        ordered[first_link[cell + 1]] = links[index]
        first_link[cell + 1] += 1
    return Cells(ordered, first_link, np.log(ratios), origin)


@inlined
def _sentence_sums(
    bitext: TokenisedBitext, expected: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """Running totals of what a sentence adds to any pair, and of what joining it on adds."""
    sentences, first_token = bitext.sentences, bitext.first_token
    own, joins = np.zeros(len(sentences) + 1), np.zeros(len(sentences) + 1)
    for s in range(len(sentences)):
        total = 0.0
        for token in range(first_token[s], first_token[s + 1]):
            total += expected[token]
        own[s + 1] = own[s] + weights[EXPECTED] * total
        weak = sentences[s]["ending"] >= COLON or sentences[s]["brackets"] > 0
        weak |= s + 1 < len(sentences) and sentences[s + 1]["opening"] == LOWER_CASE
        joins[s + 1] = joins[s] + weights[WEAK_BREAKS] * weak
    return own, joins


@compiled
def score_band(
    bitext: TokenisedBitext,
    layout: SentenceLayout,
    band: Band,
    cells: Cells,
    expected: Floats,
    length_ratio: float,
    weights: Floats,
) -> tuple[np.ndarray, Floats]:
    """Return the edges of the band, and their scores."""
    n, m, offsets = bitext.n, bitext.m, bitext.offsets
    (low, high, origin), (parts, tags, times, _) = band, layout
    log_ratios, cell_origin = cells.log_ratios, cells.origin
    own, joins = _sentence_sums(bitext, expected, weights)
    scale, shrink = length_ratio**0.5, length_ratio**-0.5
    capacity = (origin[n] + m + 1) * (SHAPES >= 0).sum()
    edges, scores = np.empty(capacity, EDGE), np.empty(capacity)
    columns = np.empty(LONGEST + 1)
    tolerance = 3.0 if len(times) else 1.0  # subtitles are condensed
    count = 0
    for i in range(n + 1):
        for j in range(low[i], high[i] + 1):
            t = n + j
            for a in range(min(LONGEST, n - i) + 1):
                if a > 1 and parts[i + a - 1] != parts[i]:
                    break
                x = (offsets[i + a] - offsets[i]) * scale
                shared = 0.0
                for b in range(int(a != 1), min(WIDEST[a], high[i + a] - j) + 1):
                    if b > 1 and parts[t + b - 1] != parts[t]:
                        break
                    y = (offsets[t + b] - offsets[t]) * shrink
                    if a * b == 0:
                        score = weights[0] + weights[SINGLE_LENGTH] * math.sqrt(x + y)
                    else:
                        if low[i + a - 1] > j or high[i + 1] < j + b:
                            break
                        shared += log_ratios[cell_origin[i + a - 1] + j + b - 1]
                        columns[b] = shared if a == 1 else columns[b] + shared
                        if (x - y) ** 2 > MAX_LENGTH_GAPS[a + b] ** 2 * (x + y + 10) * tolerance:
                            continue
                        size = math.sqrt(x + y + 10)
                        gap = abs(x - y) / size
                        score = weights[SHAPES[a, b]] + weights[LENGTH_GAP] * min(gap, 6.0)
                        score += weights[SIZE] * size + weights[SHARED] * columns[b]
                        if min(a, b) > 1:
                            score += weights[SHARED_IN_BLOCK] * columns[b]
                        score += own[i + a] - own[i] + own[t + b] - own[t]
                        score += joins[i + a - 1] - joins[i] + joins[t + b - 1] - joins[t]
                        if tags[i] != tags[t] and tags[i] * tags[t] != 0:
                            score += weights[TAGS_DIFFER]
                        if len(times):
                            early = abs(times[i, 0] - times[t, 0])
                            late = abs(times[i + a - 1, 1] - times[t + b - 1, 1])
                            apart = math.log((0.5 + early) * (0.5 + late))
                            score += weights[TIMED] + weights[TIME_GAP] * apart
                    if j + b >= low[i + a]:
                        edge = edges[count]
                        edge["start"], edge["end"] = origin[i] + j, origin[i + a] + j + b
                        edge["i"], edge["j"], edge["a"], edge["b"] = i, j, a, b
                        scores[count] = score
                        count += 1
    return edges[:count], scores[:count]
