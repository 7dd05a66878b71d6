"""A bead's shape, lengths and punctuation."""

import math

import numpy as np

from cotext.normalizers.alignment.bitext import COLON, ENDINGS, LOWER_CASE, TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, compiled

SIDE_COLUMNS = 10 + 2 * ENDINGS
COLUMNS = 2 * SIDE_COLUMNS + 6


@compiled
def fill(out: Floats, pairs: np.ndarray, bitext: TokenisedBitext, length_ratio: float) -> None:
    n, sentences, offsets = bitext.n, bitext.sentences, bitext.offsets
    scale = math.sqrt(length_ratio)
    for row, pair in enumerate(pairs):
        i, t, a, b = pair["i"], n + pair["j"], pair["a"], pair["b"]
        for side in range(2):
            first, end = (t, t + b) if side else (i, i + a)
            side_start, side_end = (n, len(sentences)) if side else (0, n)
            at = side * SIDE_COLUMNS
            shortest, letters, brackets, unbalanced = np.inf, 1.0, 0, 0
            for s in range(first, end):
                shortest = min(shortest, offsets[s + 1] - offsets[s])
                letters = min(letters, sentences[s]["letters"])
                brackets += sentences[s]["brackets"]
                unbalanced += abs(sentences[s]["brackets"])
                out[row, at + 10 + ENDINGS * (s == end - 1) + sentences[s]["ending"]] += 1
                out[row, at + (s == first)] += sentences[s]["opening"] == LOWER_CASE
            out[row, at + 2] = end < side_end and sentences[end]["opening"] == LOWER_CASE
            out[row, at + 3] = first > side_start and sentences[first - 1]["ending"] >= COLON
            out[row, at + 4] = end - first > 1
            out[row, at + 5] = (end - first - 1) / 2
            out[row, at + 6] = math.log(shortest) - 4
            out[row, at + 7] = 2 - 2 * letters
            out[row, at + 8] = min(1, abs(brackets))
            out[row, at + 9] = unbalanced > abs(brackets)
        x, y = (offsets[i + a] - offsets[i]) * scale, (offsets[t + b] - offsets[t]) / scale
        gap = max(-8.0, min(8.0, (x - y) / math.sqrt(x + y + 10)))
        at = 2 * SIDE_COLUMNS
        out[row, at] = gap / 2
        out[row, at + 1] = abs(gap) / 2
        out[row, at + 2] = 4 * abs(x - y) / (x + y + 10)
        out[row, at + 3] = math.log(x + y) - 5
        out[row, at + 4] = sentences[i + a - 1]["ending"] == sentences[t + b - 1]["ending"]
        out[row, at + 5] = sentences[i]["opening"] == sentences[t]["opening"]
