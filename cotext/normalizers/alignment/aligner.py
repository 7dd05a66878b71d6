"""Aligns documents: scores their candidate beads, and picks the likeliest."""

from collections.abc import Sequence

import numpy as np

from cotext.documents import Bead, Side
from cotext.normalizers.alignment.bitext import Bitext, tokenise
from cotext.normalizers.alignment.candidates import find_candidates
from cotext.normalizers.alignment.compiled import Floats, compiled
from cotext.normalizers.alignment.embeddings import Encoder, rescore
from cotext.normalizers.alignment.lattice import bead_probabilities, best_path, marginals
from cotext.normalizers.alignment.layout import Layout, read_layout
from cotext.normalizers.alignment.lexicon import Lexicon
from cotext.normalizers.alignment.model import Model, apply, fitted_model

# A wrong bead costs precision, so one adds to the expected F1 only if it is likelier than this.
BREAK_EVEN = 0.3


def align_documents(
    documents: Sequence[tuple[Side, Side]],
    lexicon: Lexicon,
    model: Model | None = None,
    encoder: Encoder | None = None,
) -> list[list[Bead]]:
    """Every sentence is in exactly one bead, in order. Documents do not affect each other."""
    model = model or fitted_model()
    return [_align(src, tgt, lexicon, model, encoder) for src, tgt in documents]


def _align(
    src: Side, tgt: Side, lexicon: Lexicon, model: Model, encoder: Encoder | None
) -> list[Bead]:
    layout = read_layout(src, tgt)
    n, m = len(src.sentences), len(tgt.sentences)
    if not n or not m:
        return [Bead((i,), (), 1.0) for i in range(n)] + [Bead((), (j,), 1.0) for j in range(m)]
    edges, scores = score_beads(tokenise(src, tgt), layout, lexicon, model)
    if encoder:
        scores = rescore(edges, scores, src, tgt, encoder, model.embeddings)
    path, probabilities = choose_beads(edges, scores, n, m)
    numbers = tuple(range(max(n, m)))
    return [
        Bead(numbers[i : i + a], numbers[j : j + b], score)
        for (_, _, i, j, a, b), score in zip(
            path.tolist(), probabilities.round(4).tolist(), strict=True
        )
    ]


def score_beads(
    bitext: Bitext, layout: Layout, lexicon: Lexicon, model: Model
) -> tuple[np.ndarray, Floats]:
    found = find_candidates(bitext, layout, lexicon, model.shortlist)
    corrections = apply(model.pairs, found.pairs), apply(model.singles, found.singles)
    return found.edges, found.quick_scores + np.concatenate(corrections)[found.rows]


def choose_beads(edges: np.ndarray, scores: Floats, n: int, m: int) -> tuple[np.ndarray, Floats]:
    """The path with the most right beads to be expected, and the probability of each."""
    probabilities = bead_probabilities(edges, marginals(edges, scores, True)[0], n, m)
    path = best_path(edges, _gains(edges, probabilities))
    return edges.take(path), probabilities[path]


@compiled
def _gains(edges: np.ndarray, probabilities: Floats) -> Floats:
    # Two sentences left alone count for as much as one pair.
    return (probabilities - BREAK_EVEN) * np.where(edges["a"] * edges["b"] > 0, 1.0, 0.5)
