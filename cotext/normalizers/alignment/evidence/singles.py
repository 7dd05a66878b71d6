"""Whether a sentence looks like one that has no translation."""

import math

import numpy as np

from cotext.normalizers.alignment.bitext import ENDINGS, LOWER_CASE, TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, compiled

COLUMNS = 10 + ENDINGS


@compiled
def fill(
    out: Floats, path: np.ndarray, bitext: TokenisedBitext, expected: Floats, times: Floats
) -> None:
    """A row for each sentence. `path` is a first alignment."""
    n, sentences, first_token = bitext.n, bitext.sentences, bitext.first_token
    alone = np.zeros(len(sentences))
    for bead in path:
        if bead["a"] * bead["b"] == 0:
            alone[bead["i"] if bead["a"] else n + bead["j"]] = 1
    for s, sentence in enumerate(sentences):
        first, end = (0, n) if s < n else (n, len(sentences))
        expectation = 0.0
        for token in range(first_token[s], first_token[s + 1]):
            expectation += expected[token]
        out[s, 0] = s >= n
        out[s, 1] = math.log(bitext.offsets[s + 1] - bitext.offsets[s]) - 4
        out[s, 2] = math.sqrt(expectation) / 2
        out[s, 3] = 2 - 2 * sentence["letters"]
        out[s, 4] = sentence["opening"] == LOWER_CASE
        out[s, 5] = s + 1 < end and sentences[s + 1]["opening"] == LOWER_CASE
        out[s, 6] = s == first or s == end - 1
        out[s, 7] = (alone[s - 1] if s > first else 0) + (alone[s + 1] if s + 1 < end else 0)
        out[s, 8] = abs(sentence["brackets"])
        out[s, 9] = math.log1p(times[s, 1] - times[s, 0]) if len(times) else 0.0
        out[s, 10 + sentence["ending"]] = 1
