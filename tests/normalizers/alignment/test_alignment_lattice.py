"""The dynamic programme, against a list of every path."""

import itertools

import numpy as np
import pytest

from cotext.normalizers.alignment.lattice import EDGE, RUN_BONUS, choose_beads, marginals

N, M = 3, 4
SHAPES = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (2, 2)]
EDGES = np.array(
    [
        (i * (M + 1) + j, (i + a) * (M + 1) + j + b, i, j, a, b)
        for i, j, (a, b) in itertools.product(range(N + 1), range(M + 1), SHAPES)
        if i + a <= N and j + b <= M
    ],
    EDGE,
)
SCORES = np.random.default_rng(0).normal(size=len(EDGES)) - 2 * (EDGES["a"] * EDGES["b"] == 0)


def paths(node=0):
    onward = np.flatnonzero(EDGES["start"] == node)
    return [[k, *rest] for k in onward for rest in paths(EDGES["end"][k])] or [[]]


def score(path):
    single = EDGES["a"][path] * EDGES["b"][path] == 0
    return SCORES[path].sum() + RUN_BONUS * (single[1:] & single[:-1]).sum()


PATHS = [(path, score(path)) for path in paths()]


@pytest.mark.parametrize(("summed", "combine"), [(True, np.logaddexp.reduce), (False, max)])
def test_marginals(summed, combine):
    total = combine([value for _, value in PATHS])
    through = [combine([value for path, value in PATHS if k in path]) for k in range(len(EDGES))]
    found, found_total = marginals(EDGES, SCORES, summed)
    assert found_total == pytest.approx(total)
    assert found == pytest.approx(np.array(through) - total, abs=1e-5)


def test_a_score_is_the_probability_of_the_paths_that_hold_the_bead():
    def sentences(top, bottom, left, right):
        return range(top, bottom), range(left, right)

    beads = [sentences(i, i + a, j, j + b) for _, _, i, j, a, b in EDGES.tolist()]
    total = sum(np.exp(value) for _, value in PATHS)
    for row, probability in zip(*choose_beads(EDGES, SCORES, N, M), strict=True):
        holding = [value for path, value in PATHS if sentences(*row) in [beads[k] for k in path]]
        assert probability == pytest.approx(np.exp(holding).sum() / total, abs=1e-4)
