"""Sentence embeddings as evidence. They are slow, so only beads in doubt get them."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cotext.documents import Side
from cotext.errors import CotextError, needing_extra
from cotext.normalizers.alignment.compiled import Floats, Ints
from cotext.normalizers.alignment.lattice import marginals

Encoder = Callable[[list[str]], Floats]  # a unit vector for each text
Span = tuple[int, int]  # first sentence and end

COLUMNS = 14
# A bead is in doubt unless this sure either way, once the scores are softened.
DOUBT = 0.01
SOFTENING = 0.6
RULED_OUT = -50.0


class Doubts(NamedTuple):
    base: Floats  # [edge]: the score of one that is settled, and zero for the others
    open: Ints  # the edges in doubt
    evidence: Floats  # a row for each of those


def load_encoder(name: str) -> Encoder:
    """`name` is a sentence-transformers model or its folder. The weights were fitted for LaBSE."""
    with needing_extra("embeddings"):
        from sentence_transformers import SentenceTransformer
    import torch

    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise CotextError(f"{name}: cannot load the embedding model: {cause}") from error
    # Half precision is several times faster where the processor has it, and slower elsewhere.
    if model.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        model.bfloat16()

    def encode(texts: list[str]) -> Floats:
        vectors = model.encode(texts, batch_size=16, convert_to_tensor=True)
        return np.asarray(torch.nn.functional.normalize(vectors.float()).cpu())

    return encode


def rescore(
    edges: np.ndarray, scores: Floats, src: Side, tgt: Side, encode: Encoder, weights: Floats
) -> Floats:
    doubts = find_doubts(edges, scores, src, tgt, encode)
    doubts.base[doubts.open] = doubts.evidence @ weights
    return doubts.base


def find_doubts(edges: np.ndarray, scores: Floats, src: Side, tgt: Side, encode: Encoder) -> Doubts:
    probabilities = np.exp(marginals(edges, SOFTENING * scores, True)[0])
    paired = edges["a"] * edges["b"] > 0
    doubtful = np.flatnonzero(~paired | ((probabilities > DOUBT) & (probabilities < 1 - DOUBT)))
    base = np.where(paired & (probabilities <= DOUBT), RULED_OUT, 0.0)
    base[probabilities >= 1 - DOUBT] = -RULED_OUT
    beads = [((i, i + a), (j, j + b)) for _, _, i, j, a, b in edges[doubtful].tolist()]

    def texts(bead: tuple[Span, Span]) -> tuple[str, str]:
        return " ".join(src.sentences[slice(*bead[0])]), " ".join(tgt.sentences[slice(*bead[1])])

    wanted = sorted(
        {
            text
            for bead, is_pair in zip(beads, paired[doubtful], strict=True)
            if is_pair
            for variant in (bead, *_trimmed(bead))
            for text in texts(variant)
        }
    )
    vectors = dict(zip(wanted, encode(wanted), strict=True)) if wanted else {}

    def similarity(bead: tuple[Span, Span]) -> float:
        first, second = texts(bead)
        return float(vectors[first] @ vectors[second])

    evidence = np.zeros((len(beads), COLUMNS))
    evidence[:, 0] = scores[doubtful] / 4
    for row, bead, is_pair in zip(evidence, beads, paired[doubtful], strict=True):
        size = math.log(sum(map(len, texts(bead))) + 10) - 5
        if not is_pair:
            row[1:3] = 1, size
            continue
        a, b = (end - first for first, end in bead)
        extra, likeness = a + b - 2, 5 * (similarity(bead) - 0.7)
        # What the sentence that helps least adds to the likeness.
        added = 10 * (similarity(bead) - max(map(similarity, _trimmed(bead)))) if extra else 0.0
        row[3:8] = 1, extra, extra > 0, min(a, b) > 1, size
        row[8:] = (
            likeness,
            likeness * extra,
            likeness * size,
            min(likeness, 0),
            math.tanh(added),
            min(added, 0),
        )
    return Doubts(base, doubtful, evidence)


def _trimmed(bead: tuple[Span, Span]) -> Iterator[tuple[Span, Span]]:
    """The bead less one sentence at either end of either side."""
    (top, bottom), (left, right) = src, tgt = bead
    if bottom - top > 1:
        yield from (((top + 1, bottom), tgt), ((top, bottom - 1), tgt))
    if right - left > 1:
        yield from ((src, (left + 1, right)), (src, (left, right - 1)))
