"""The cosine similarity of a bead's two sides under a multilingual sentence encoder."""

from collections.abc import Callable, Iterator

import numpy as np

from cotext.documents import Side
from cotext.normalizers.alignment.compiled import Floats

Encoder = Callable[[list[str]], Floats]  # a unit vector for each text
Spans = tuple[int, int, int, int]  # first and end source sentence, first and end target sentence

TYPICAL = 0.7  # the similarity of a loose translation
BEADS_A_BATCH = 2_000  # bounds the vectors held in memory


def describe(
    src: Side, tgt: Side, pairs: np.ndarray, posteriors: Floats, encode: Encoder
) -> tuple[Floats, Floats]:
    """A row for each of `pairs`, and one for each sentence as it would stand alone."""
    n, sentences = len(src.sentences), [*src.sentences, *tgt.sentences]
    beads = [(i, i + a, n + j, n + j + b) for _, _, i, j, a, b in pairs.tolist()]
    cosines = _cosines(beads, sentences, encode)
    own = np.array([cosines[bead] for bead in beads])
    usual = (own @ posteriors + 5 * TYPICAL) / (posteriors.sum() + 5)
    # What a sentence adds to the similarity of a bead that it begins or ends.
    added = [[cosines[bead] - cosines[rest] for rest in _trimmed(bead)] or [0.0] for bead in beads]
    best = np.full(len(sentences), 0.3)  # of the beads that hold a sentence
    for bead, cosine in zip(beads, own, strict=True):
        for span in (slice(*bead[:2]), slice(*bead[2:])):
            best[span] = np.maximum(best[span], cosine)
    lengths = np.array([len(text.encode()) for text in sentences])

    on_pairs = np.empty((len(beads), 14), np.float32)
    for row, (top, bottom, left, right) in enumerate(beads):
        members, cosine = [*range(top, bottom), *range(left, right)], own[row]
        centred, extra = 5 * (cosine - usual), len(members) - 2
        size = np.log(lengths[members].sum() + 10) - 5
        on_pairs[row] = (
            centred,
            5 * (cosine - TYPICAL),
            centred * extra,
            centred * size,
            min(centred, 0),
            np.tanh(10 * min(added[row])),
            10 * min(0, *added[row]),
            np.tanh(10 * max(added[row])),
            10 * (cosine - best[members].max()),
            10 * (cosine - best[members].mean()),
            size,
            extra,
            extra > 0,
            min(bottom - top, right - left) > 1,
        )
    on_singles = np.column_stack([5 * (best - usual), np.log(lengths + 5) - 4])
    return on_pairs, on_singles.astype(np.float32)


def _cosines(beads: list[Spans], sentences: list[str], encode: Encoder) -> dict[Spans, float]:
    cosines: dict[Spans, float] = {}
    for start in range(0, len(beads), BEADS_A_BATCH):
        texts = {
            each: (" ".join(sentences[slice(*each[:2])]), " ".join(sentences[slice(*each[2:])]))
            for bead in beads[start : start + BEADS_A_BATCH]
            for each in (bead, *_trimmed(bead))
        }
        distinct = sorted({text for pair in texts.values() for text in pair})
        vectors = dict(zip(distinct, encode(distinct), strict=True))
        cosines |= {bead: float(vectors[x] @ vectors[y]) for bead, (x, y) in texts.items()}
    return cosines


def _trimmed(bead: Spans) -> Iterator[Spans]:
    """The bead less one sentence at either end of either side."""
    top, bottom, left, right = bead
    if bottom - top > 1:
        yield from ((top + 1, bottom, left, right), (top, bottom - 1, left, right))
    if right - left > 1:
        yield from ((top, bottom, left + 1, right), (top, bottom, left, right - 1))
