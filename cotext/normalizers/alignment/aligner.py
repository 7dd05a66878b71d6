"""Aligns documents: scores their candidate beads, and picks the likeliest."""

from collections.abc import Sequence

import numpy as np

from cotext.documents import Bead, Side
from cotext.normalizers.alignment.bitext import tokenise
from cotext.normalizers.alignment.candidates import Candidates, find_candidates
from cotext.normalizers.alignment.embeddings import PROSE_BEAM, SUBTITLE_BEAM, embed_doubts
from cotext.normalizers.alignment.evidence import cues
from cotext.normalizers.alignment.evidence.similarities import Encoder
from cotext.normalizers.alignment.lattice import choose_beads
from cotext.normalizers.alignment.layout import read_layout
from cotext.normalizers.alignment.lexicon import Lexicon
from cotext.normalizers.alignment.model import (
    AlignerModel,
    Evidence,
    Rescorer,
    fitted_model,
    rescore,
)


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
    n, m = len(src.sentences), len(tgt.sentences)
    if not n or not m:
        read_layout(src, tgt)  # refuses fields of the wrong length
        return [Bead((i,), (), 1.0) for i in range(n)] + [Bead((), (j,), 1.0) for j in range(m)]
    stage, rescorer = last_stage(src, tgt, lexicon, model, encoder)
    scores = rescore(stage.scores, stage.evidence, rescorer)
    spans, probabilities = choose_beads(stage.edges, scores, n, m)
    if _are_subtitles(src, tgt):
        probabilities = (model.segmentation_accuracy * probabilities).round(4)
    numbers = tuple(range(max(n, m)))
    return [
        Bead(numbers[top:bottom], numbers[left:right], score)
        for (top, bottom, left, right), score in zip(
            spans.tolist(), probabilities.tolist(), strict=True
        )
    ]


def last_stage(
    src: Side, tgt: Side, lexicon: Lexicon, model: AlignerModel, encoder: Encoder | None = None
) -> tuple[Candidates, Rescorer | None]:
    """Runs the stages that these sides call for, up to the rescorer of the last."""
    layout, subtitles = read_layout(src, tgt), _are_subtitles(src, tgt)
    edges, scores, evidence = find_candidates(tokenise(src, tgt), layout, lexicon, model.shortlist)
    rescorer = model.general
    if subtitles:
        scores = rescore(scores, evidence, rescorer)
        pairs, singles = cues.describe(src, tgt, layout.times, edges[edges["a"] * edges["b"] > 0])
        pairs, singles = np.hstack([evidence.pairs, pairs]), np.hstack([evidence.singles, singles])
        evidence, rescorer = Evidence(pairs, singles, evidence.rows), model.subtitles
    if encoder:
        scores, beam = (
            rescore(scores, evidence, rescorer),
            SUBTITLE_BEAM if subtitles else PROSE_BEAM,
        )
        edges, scores, evidence = embed_doubts(edges, scores, src, tgt, encoder, beam)
        rescorer = model.subtitle_embeddings if subtitles else model.prose_embeddings
    return Candidates(edges, scores, evidence), rescorer


def _are_subtitles(*sides: Side) -> bool:
    return all(side.times is not None and side.cue_starts is not None for side in sides)
