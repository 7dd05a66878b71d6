"""The beads that a document may have, and the evidence on each."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.band import Band, find_band
from cotext.normalizers.alignment.bitext import TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled
from cotext.normalizers.alignment.evidence import (
    form,
    sections,
    singles,
    surroundings,
    times,
    words,
)
from cotext.normalizers.alignment.lattice import prune
from cotext.normalizers.alignment.layout import SentenceLayout
from cotext.normalizers.alignment.lexicon import Lexicon, source_folds
from cotext.normalizers.alignment.links import find_links
from cotext.normalizers.alignment.model import Evidence
from cotext.normalizers.alignment.shortlist import Cells, score_band, sort_links

_BOUNDS = list(
    accumulate((s.COLUMNS for s in (words, form, sections, times, surroundings)), initial=0)
)
_WORDS, _FORM, _SECTIONS, _TIMES, _SURROUNDINGS = (np.s_[:, x:y] for x, y in pairwise(_BOUNDS))
PAIR_COLUMNS = _BOUNDS[-1]
SINGLE_COLUMNS = singles.COLUMNS + surroundings.COLUMNS


class Candidates(NamedTuple):
    edges: np.ndarray
    scores: Floats  # [edge]: before the evidence is weighed
    evidence: Evidence


def link_band(
    bitext: TokenisedBitext, layout: SentenceLayout, lexicon: Lexicon
) -> tuple[Band, Cells, Floats]:
    """Return the band, the word links in it, and how likely each token is to have one."""
    folds = source_folds(bitext)
    band = find_band(bitext, lexicon.dictionary, folds, layout.times)
    found = find_links(bitext, lexicon.dictionary, folds, band.low, band.high, len(bitext.tokens))
    return band, sort_links(bitext, band, found), found.expected


def score_linearly(
    bitext: TokenisedBitext, layout: SentenceLayout, lexicon: Lexicon, weights: Floats
) -> tuple[np.ndarray, Floats]:
    """Return the edges of the band, and their scores on the assumption that it is a translation."""
    linked = link_band(bitext, layout, lexicon)
    return score_band(bitext, layout, *linked, lexicon.priors.length_ratio, weights)


def find_candidates(
    bitext: TokenisedBitext, layout: SentenceLayout, lexicon: Lexicon, weights: Floats
) -> Candidates:
    n, ratio = bitext.n, lexicon.priors.length_ratio
    band, cells, expected = link_band(bitext, layout, lexicon)
    edges, scores = score_band(bitext, layout, band, cells, expected, ratio, weights)
    edges, scores, path = prune(edges, scores, band.low, band.origin)
    pairs, rows = number_rows(edges, n)

    around = surroundings.describe(path, bitext, cells, expected, layout.times, lexicon.priors)
    on_pairs = np.zeros((len(pairs), PAIR_COLUMNS), np.float32)
    words.fill(on_pairs[_WORDS], pairs, bitext, band, cells, expected)
    form.fill(on_pairs[_FORM], pairs, bitext, ratio)
    if layout.sectioned:
        sections.fill(on_pairs[_SECTIONS], pairs, layout, n)
    if len(layout.times):
        times.fill(on_pairs[_TIMES], pairs, layout.times, n)
    surroundings.fill(on_pairs[_SURROUNDINGS], pairs, around, n)
    on_singles = np.zeros((n + bitext.m, SINGLE_COLUMNS), np.float32)
    singles.fill(on_singles, path, bitext, expected, layout.times)
    on_singles[:, singles.COLUMNS :] = around
    return Candidates(edges, scores, Evidence(on_pairs, on_singles, rows))


@compiled
def number_rows(edges: np.ndarray, n: int) -> tuple[np.ndarray, Ints]:
    """The edges with two sides, and `Evidence.rows`."""
    total = 0
    for edge in edges:
        total += edge["a"] * edge["b"] > 0
    pairs, rows, count = np.empty(total, edges.dtype), np.empty(len(edges), np.int64), 0
    for index, edge in enumerate(edges):
        if edge["a"] * edge["b"]:
            pairs[count], rows[index] = edge, count
            count += 1
        else:
            rows[index] = total + (edge["i"] if edge["a"] else n + edge["j"])
    return pairs, rows
