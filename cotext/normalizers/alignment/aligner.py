"""Aligns documents: scores their candidate beads, and picks the likeliest."""

from collections.abc import Sequence

import numpy as np

from cotext.documents import Bead, Side
from cotext.normalizers.alignment.bitext import TokenisedBitext, tokenise
from cotext.normalizers.alignment.candidates import find_candidates
from cotext.normalizers.alignment.compiled import Floats
from cotext.normalizers.alignment.embeddings import Encoder, rescore
from cotext.normalizers.alignment.lattice import choose_beads
from cotext.normalizers.alignment.layout import SentenceLayout, read_layout
from cotext.normalizers.alignment.lexicon import Lexicon
from cotext.normalizers.alignment.model import AlignerModel, apply, fitted_model


def align_documents(
    documents: Sequence[tuple[Side, Side]],
    lexicon: Lexicon,
    model: AlignerModel | None = None,
    encoder: Encoder | None = None,
) -> list[list[Bead]]:
    """Every sentence is in exactly one bead, in order. Documents do not affect each other."""
    model = model or fitted_model()
    return [_align(src, tgt, lexicon, model, encoder) for src, tgt in documents]


def _align(
    src: Side, tgt: Side, lexicon: Lexicon, model: AlignerModel, encoder: Encoder | None
) -> list[Bead]:
    layout = read_layout(src, tgt)
    n, m = len(src.sentences), len(tgt.sentences)
    if not n or not m:
        return [Bead((i,), (), 1.0) for i in range(n)] + [Bead((), (j,), 1.0) for j in range(m)]
    edges, scores = score_beads(tokenise(src, tgt), layout, lexicon, model)
    if encoder:
        scores = rescore(edges, scores, src, tgt, encoder, model.embeddings)
    spans, probabilities = choose_beads(edges, scores, n, m)
    numbers = tuple(range(max(n, m)))
    return [
        Bead(numbers[top:bottom], numbers[left:right], score)
        for (top, bottom, left, right), score in zip(
            spans.tolist(), probabilities.tolist(), strict=True
        )
    ]


def score_beads(
    bitext: TokenisedBitext, layout: SentenceLayout, lexicon: Lexicon, model: AlignerModel
) -> tuple[np.ndarray, Floats]:
    found = find_candidates(bitext, layout, lexicon, model.shortlist)
    if not model.pairs:
        return found.edges, found.linear_scores
    corrections = apply(model.pairs, found.pairs), apply(model.singles, found.singles)
    return found.edges, found.linear_scores + np.concatenate(corrections)[found.rows]
