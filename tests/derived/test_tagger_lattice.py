from itertools import pairwise, product

import numpy as np

from cotext.derived.tagger.lattice import CONTINUES, IS_FRAGMENT, SECTION, STATES, posterior


def is_possible(path):
    return not CONTINUES[path[0]] and all(
        IS_FRAGMENT[a] == IS_FRAGMENT[b] and CONTINUES[b] == (SECTION[a] == SECTION[b])
        for a, b in pairwise(path)
    )


def test_forward_backward_agrees_with_listing_every_path():
    generator, lengths = np.random.default_rng(0), np.array([3, 1, 2])
    scores, moves = generator.normal(size=(6, STATES)), generator.normal(size=(STATES, STATES))
    log_total, states, counts = 0.0, np.zeros_like(scores), np.zeros_like(moves)
    for rows in np.split(np.arange(6), np.cumsum(lengths)[:-1]):
        paths = np.array(list(filter(is_possible, product(range(STATES), repeat=len(rows)))))
        odds = np.exp(scores[rows, paths].sum(1) + moves[paths[:, :-1], paths[:, 1:]].sum(1))
        log_total += np.log(odds.sum())
        for path, share in zip(paths, odds / odds.sum(), strict=True):
            states[rows, path] += share
            np.add.at(counts, (path[:-1], path[1:]), share)
    found = posterior(scores, moves, lengths)
    np.testing.assert_allclose(found.log_total, log_total)
    np.testing.assert_allclose(found.states, states)
    np.testing.assert_allclose(found.transitions, counts)
