"""Learns a lexicon from documents that are not aligned yet, by aligning them."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from cotext.documents import Side
from cotext.normalizers.alignment.bitext import TokenisedBitext, tokenise
from cotext.normalizers.alignment.candidates import score_linearly
from cotext.normalizers.alignment.compiled import Floats, Ints
from cotext.normalizers.alignment.dictionary import learn_dictionary
from cotext.normalizers.alignment.lattice import choose_beads
from cotext.normalizers.alignment.layout import read_layout
from cotext.normalizers.alignment.lexicon import Lexicon, Priors
from cotext.normalizers.alignment.model import AlignerModel, fitted_model

MIN_POSTERIOR = 0.5  # beads that words are learnt from
CONVERGED = 0.93  # the mean probability of beads at which another round is not worth its time
DEFAULT_PRIORS = Priors(length_ratio=1.0, unaligned=0.04, merged=0.1, pairs=0.0)
PSEUDO_COUNT = 30  # the weight of the default priors against a corpus's own


def learn_lexicon(
    documents: Sequence[tuple[Side, Side]], model: AlignerModel | None = None, rounds: int = 3
) -> Lexicon:
    model = model or fitted_model()
    documents = [(src, tgt) for src, tgt in documents if src.sentences and tgt.sentences]
    bitexts = [tokenise(src, tgt) for src, tgt in documents]
    layouts = [read_layout(src, tgt) for src, tgt in documents]
    dictionary = learn_dictionary(bitexts, [np.empty((0, 4), np.int64)] * len(bitexts))
    lexicon = Lexicon(
        dictionary, DEFAULT_PRIORS._replace(length_ratio=_guess_length_ratio(bitexts))
    )
    for _ in range(rounds if documents else 0):
        aligned = [
            choose_beads(
                *score_linearly(bitext, layout, lexicon, model.shortlist), bitext.n, bitext.m
            )
            for bitext, layout in zip(bitexts, layouts, strict=True)
        ]
        pairs = [_confident_pairs(path, probabilities) for path, probabilities in aligned]
        priors = _estimate_priors(bitexts, [path for path, _ in aligned], pairs, lexicon.priors)
        lexicon = Lexicon(learn_dictionary(bitexts, pairs), priors)
        if np.concatenate([probabilities for _, probabilities in aligned]).mean() > CONVERGED:
            break
    return lexicon


def _guess_length_ratio(bitexts: Sequence[TokenisedBitext]) -> float:
    """Whole sides mislead where text is missing, and mean sentences where they are cut apart."""
    guesses = []
    for bitext in bitexts:
        n, m, offsets = bitext.n, bitext.m, bitext.offsets
        whole = float((offsets[-1] - offsets[n]) / offsets[n])
        guesses.append(math.log(median([1.0, whole, whole * n / m])))
    sentences = sum(min(bitext.n, bitext.m) for bitext in bitexts)
    return math.exp(median(guesses) * sentences / (sentences + 5)) if guesses else 1.0


def _confident_pairs(beads: Ints, probabilities: Floats) -> Ints:
    sure: Ints = beads[
        (beads[:, 1::2] > beads[:, ::2]).all(axis=1) & (probabilities > MIN_POSTERIOR)
    ]
    return sure


def _estimate_priors(
    bitexts: Sequence[TokenisedBitext], paths: Sequence[Ints], pairs: Sequence[Ints], before: Priors
) -> Priors:
    spans = np.concatenate(
        [
            bitext.offsets[rows + np.array([0, 0, bitext.n, bitext.n])]
            for bitext, rows in zip(bitexts, pairs, strict=True)
        ]
    )
    src, tgt = (spans[:, 1::2] - spans[:, ::2]).sum(axis=0).tolist()
    sizes = np.concatenate(paths) @ np.array([-1, 1, -1, 1])
    beads = len(sizes) + PSEUDO_COUNT
    return Priors(
        length_ratio=(tgt + 500 * before.length_ratio) / (src + 500),
        unaligned=(int((sizes == 1).sum()) + PSEUDO_COUNT * DEFAULT_PRIORS.unaligned) / beads,
        merged=(int((sizes > 2).sum()) + PSEUDO_COUNT * DEFAULT_PRIORS.merged) / beads,
        pairs=float(len(spans)),
    )
