"""Fits the shortlist and the networks that every document goes through."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np
import torch

from benchmarks.alignment.gold import Gold, sides
from cotext.documents import Side
from cotext.normalizers.alignment.aligner import last_stage
from cotext.normalizers.alignment.bitext import tokenise
from cotext.normalizers.alignment.candidates import link_band
from cotext.normalizers.alignment.compiled import Floats
from cotext.normalizers.alignment.evidence.similarities import Encoder
from cotext.normalizers.alignment.lattice import marginals
from cotext.normalizers.alignment.layout import read_layout
from cotext.normalizers.alignment.learning import learn_lexicon
from cotext.normalizers.alignment.lexicon import Lexicon
from cotext.normalizers.alignment.model import AlignerModel, Rescorer
from cotext.normalizers.alignment.shortlist import WEIGHTS, score_band
from tools.aligner.crf import Example, Schedule, as_example, fit_rescorer, penalise, train

BEADS_A_CORPUS = 500  # more go into its lexicon only, or large corpora would drown small ones

Problem = tuple[Gold, Lexicon]


def fit_shortlist(problems: Sequence[Problem], start: Floats) -> Floats:
    examples = []
    translations = [p for p in problems if any(map(all, p[0].beads)) and len(p[0].beads) < 250]
    for gold, lexicon in Random(0).sample(translations, min(800, len(translations))):
        bitext, layout = tokenise(gold.src, gold.tgt), read_layout(gold.src, gold.tgt)
        linked = link_band(bitext, layout, lexicon)
        # The score is linear in the weights, so a weight of one gives that weight's feature.
        (edges, base), *units = (
            score_band(bitext, layout, *linked, lexicon.priors.length_ratio, weights)
            for weights in (start, *np.eye(WEIGHTS))
        )
        near = np.flatnonzero(marginals(edges, base, False)[0] > -25)
        features = torch.from_numpy(np.stack([scores[near] for _, scores in units], axis=1)).float()
        edges = edges[near]
        examples.append(
            Example(edges, penalise(edges, gold), base[near], (features,), torch.arange(len(near)))
        )
    linear = torch.nn.Linear(WEIGHTS, 1, bias=False)
    torch.nn.init.zeros_(linear.weight)
    train([linear], examples, Schedule(epochs=8, rate=0.03))
    fitted: Floats = (start + linear.weight.detach().numpy()[0]).round(4)
    return fitted


def gather_examples(
    problems: Iterable[Problem], model: AlignerModel, encoder: Encoder | None = None
) -> list[Example]:
    """For the last stage that the documents go through, after the earlier stages of `model`."""
    return [
        as_example(last_stage(gold.src, gold.tgt, lexicon, model, encoder)[0], gold)
        for gold, lexicon in problems
    ]


def fit_general(examples: Sequence[Example], epochs: int) -> Rescorer:
    return fit_rescorer(examples, ([64, 32], [32]), Schedule(epochs, rate=0.01, decay=0.08))


def pose_problems(corpora: Sequence[list[Gold]], model: AlignerModel) -> Iterator[Problem]:
    """Each document with the lexicon that `model` learns from its corpus."""
    random = Random(0)
    for corpus in corpora:
        # Some documents are aligned by a lexicon that has not seen them, or has seen nothing.
        seen = random.choices([corpus, corpus[len(corpus) // 3 + 1 :], []], [16, 3, 1])[0]
        lexicon = learn_lexicon(sides(seen), model)
        beads = 0
        for gold in corpus:
            if beads < BEADS_A_CORPUS:
                yield gold, lexicon
            beads += len(gold.beads)


def mirror(gold: Gold) -> Gold:
    return Gold(gold.tgt, gold.src, frozenset((tgt, src) for src, tgt in gold.beads))


def vary_gold(corpus: list[Gold]) -> list[list[Gold]]:
    """A real gold set is scarce, so it is used both ways round, whole and in pieces."""
    pieces = [piece for gold in corpus for piece in cut_gold(gold, 30)]
    corpora = [corpus, pieces, *(pieces[k : k + 3] for k in range(0, len(pieces), 3))]
    return corpora + [[mirror(gold) for gold in corpus] for corpus in corpora]


def cut_gold(gold: Gold, pairs: int) -> list[Gold]:
    firsts = sorted((src[0], tgt[0]) for src, tgt in gold.beads if src and tgt)
    cuts = [(0, 0), *firsts[pairs::pairs], (len(gold.src.sentences), len(gold.tgt.sentences))]
    return [
        Gold(
            Side(gold.src.sentences[top:bottom]),
            Side(gold.tgt.sentences[left:right]),
            frozenset(
                (tuple(i - top for i in src), tuple(j - left for j in tgt))
                for src, tgt in gold.beads
                if (top <= src[0] < bottom if src else left <= tgt[0] < right)
            ),
        )
        for (top, left), (bottom, right) in itertools.pairwise(cuts)
    ]
