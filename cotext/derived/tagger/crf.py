"""A linear-chain conditional random field over the sentences of an abstract."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse

from cotext.derived.tagger.abstracts import SECTIONS, Abstract
from cotext.derived.tagger.features import Features, features_of
from cotext.derived.tagger.lattice import (
    CONTINUES,
    IS_FRAGMENT,
    SECTION,
    STATES,
    contradicts,
    posterior,
    sharing,
)

_PENALTY = 10.0  # on the squares of the weights
_MARGIN = 2.0  # by which the right section must win in training
_ITERATIONS = 50
_TYPICAL_FEATURES = 60
_PRIOR_SENTENCES = 10
# For wording, openings and places: which states share a weight. A larger factor is penalised less.
_TIES = (
    sharing(SECTION),
    np.vstack([sharing(SECTION), sharing(SECTION, CONTINUES)]),
    2 * np.vstack([sharing(IS_FRAGMENT, SECTION), np.eye(STATES)]),
)
_TRANSITION_FACTOR = 5


class CRF:
    def __init__(self, abstracts: Sequence[Abstract]) -> None:
        """Learns from the sentences whose sections are known."""
        features = features_of(abstracts)
        self._known = [kind.seen(times) for kind, times in zip(features, (2, 2, 1), strict=True)]
        labels = np.concatenate([abstract.labels for abstract in abstracts])
        self._salience = _salience(features[0].matrix(self._known[0]), labels)
        matrices = self._matrices(features)
        lengths = np.array([len(abstract.labels) for abstract in abstracts])
        is_whole = np.repeat([each.has_opening and each.has_ending for each in abstracts], lengths)
        is_wrong = contradicts(labels)
        barred = np.where(is_wrong | (is_whole[:, None] == IS_FRAGMENT), -np.inf, 0)

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            scores, transitions = _scores(matrices, weights)
            free = posterior(scores + _MARGIN * is_wrong, transitions, lengths)
            right = posterior(scores + barred, transitions, lengths)
            errors = free.states - right.states
            parts = [x.T @ (errors @ ties.T) for x, ties in zip(matrices, _TIES, strict=True)]
            parts.append(_TRANSITION_FACTOR * (free.transitions - right.transitions))
            loss = free.log_total - right.log_total + _PENALTY / 2 * weights @ weights
            return loss, np.concatenate(parts, axis=None) + _PENALTY * weights

        start = np.zeros(sum(_sizes(matrices)) + STATES**2)
        options = {"maxiter": _ITERATIONS, "maxcor": 5}
        found = optimize.minimize(
            loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options
        )
        self._weights = found.x

    def scores(self, abstracts: Sequence[Abstract]) -> tuple[np.ndarray, np.ndarray]:
        """Of sentences by states, and of transitions."""
        return _scores(self._matrices(features_of(abstracts)), self._weights)

    def _matrices(self, features: Sequence[Features]) -> list[sparse.csr_matrix]:
        wording, *others = (x.matrix(known) for x, known in zip(features, self._known, strict=True))
        # A long sentence has more features, but is not that much surer.
        damping = (np.maximum(features[0].counts, 1) / _TYPICAL_FEATURES) ** -0.5
        wording.data *= (
            np.repeat(damping, np.diff(wording.indptr)) * self._salience[wording.indices]
        )
        return [wording, *others]


def _salience(matrix: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    """Larger for a feature whose sentences are spread over the sections unlike all sentences."""
    is_in = labels[:, None] == np.arange(len(SECTIONS))
    usual = (is_in.sum(0) + 1) / (is_in.sum() + len(SECTIONS))
    counts = matrix.T @ is_in + _PRIOR_SENTENCES * usual
    shares = counts / counts.sum(1, keepdims=True)
    divergence = (shares * np.log(shares / usual)).sum(1)
    salience: np.ndarray = 0.4 + 2 * np.sqrt(divergence.clip(0))
    return salience


def _sizes(matrices: Sequence[sparse.csr_matrix]) -> list[int]:
    return [matrix.shape[1] * len(ties) for matrix, ties in zip(matrices, _TIES, strict=True)]


def _scores(
    matrices: Sequence[sparse.csr_matrix], weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    *parts, transitions = np.split(weights, np.cumsum(_sizes(matrices)))
    scores = [
        matrix @ part.reshape(-1, len(ties)) @ ties
        for matrix, part, ties in zip(matrices, parts, _TIES, strict=True)
    ]
    return np.sum(scores, 0), _TRANSITION_FACTOR * transitions.reshape(STATES, STATES)
