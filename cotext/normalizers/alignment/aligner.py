"""Aligns sentences by their lengths, shared words, sections and times."""

import hashlib
import math
import re
import struct
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from cotext.documents import Bead, Side

LEARNING_SENTENCES = 100_000
PRIORS = {(1, 1): 0.0, (1, 2): -3.0, (2, 1): -3.0, (2, 2): -6.5, (1, 3): -5.5, (3, 1): -5.5}
PRIORS |= {(1, 0): -3.5, (0, 1): -3.5}
BAND = 30


@dataclass(frozen=True)
class Lexicon:
    ratio: float

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def to_bytes(self) -> bytes:
        return struct.pack("<d", self.ratio)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lexicon":
        return cls(*struct.unpack("<d", data))


def learn_lexicon(documents: Sequence[tuple[Side, Side]]) -> Lexicon:
    ratios = sorted(
        sum(map(len, tgt.sentences)) / sum(map(len, src.sentences))
        for src, tgt in documents
        if any(src.sentences) and any(tgt.sentences)
    )
    return Lexicon(ratios[len(ratios) // 2] if ratios else 1.0)


def align_documents(documents: Sequence[tuple[Side, Side]], lexicon: Lexicon) -> list[list[Bead]]:
    return [_align(src, tgt, lexicon) for src, tgt in documents]


def _words(sentence: str) -> set[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", sentence.lower()))
    return {word[:5] for word in re.findall(r"\d+|[a-z]{4,}", plain)}


def _align(src: Side, tgt: Side, lexicon: Lexicon) -> list[Bead]:
    n, m = len(src.sentences), len(tgt.sentences)
    words = [[_words(sentence) for sentence in side.sentences] for side in (src, tgt)]

    def score(i: int, j: int, a: int, b: int) -> float:
        if not a or not b:
            return PRIORS[a, b]
        for side, first, count in ((src, i, a), (tgt, j, b)):
            if side.parts and side.parts[first] != side.parts[first + count - 1]:
                return -1e9
        x = sum(map(len, src.sentences[i : i + a])) * lexicon.ratio + 10
        y = sum(map(len, tgt.sentences[j : j + b])) + 10
        total = PRIORS[a, b] + 1.5 - 4 * math.log1p((math.log(x / y) / 0.4) ** 2)
        total += 1.2 * len(set().union(*words[0][i : i + a]) & set().union(*words[1][j : j + b]))
        if src.tags and tgt.tags and "ABS" not in (src.tags[i], tgt.tags[j]):
            total += 0.5 if src.tags[i] == tgt.tags[j] else -1.5
        if src.times and tgt.times:
            gap = abs(src.times[i][0] - tgt.times[j][0])
            gap += abs(src.times[i + a - 1][1] - tgt.times[j + b - 1][1])
            total += 4 - 4 * math.log1p(gap / 1000)
        return total

    reach = BAND + m // max(n, 1)
    edges = [
        ((i, j), (i + a, j + b), score(i, j, a, b))
        for i in range(n + 1)
        for j in range(max(0, i * m // max(n, 1) - reach), min(m, i * m // max(n, 1) + reach) + 1)
        for a, b in PRIORS
        if i + a <= n and j + b <= m
    ]

    def add(x: float, y: float) -> float:
        return max(x, y) + math.log1p(math.exp(-abs(x - y)))

    forward, backward = {(0, 0): 0.0}, {(n, m): 0.0}
    best = {(0, 0): (0.0, (0, 0), 0.0)}
    for start, end, weight in edges:
        if start in forward:
            forward[end] = add(forward.get(end, -1e18), forward[start] + weight)
            if end not in best or best[start][0] + weight > best[end][0]:
                best[end] = (best[start][0] + weight, start, weight)
    for start, end, weight in reversed(edges):
        if end in backward:
            backward[start] = add(backward.get(start, -1e18), backward[end] + weight)
    beads, end = [], (n, m)
    while end != (0, 0):
        _, start, weight = best[end]
        posterior = math.exp(min(0, forward[start] + weight + backward[end] - forward[n, m]))
        spans = tuple(range(start[0], end[0])), tuple(range(start[1], end[1]))
        beads.append(Bead(*spans, posterior))
        end = start
    return beads[::-1]
