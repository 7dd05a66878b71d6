"""The states that a sentence may be in, and their probabilities given a whole abstract.

A state is a section, whether the sentence opens it, and whether the abstract is whole. Corpora that
came aligned are full of fragments, which teach wording but would mislead about order and place.
"""

from dataclasses import dataclass

import numpy as np

from cotext.derived.tagger.abstracts import SECTIONS, UNKNOWN

IS_FRAGMENT, SECTION, CONTINUES = np.indices((2, len(SECTIONS), 2)).reshape(3, -1)
STATES = len(SECTION)
_CAN_FOLLOW = (IS_FRAGMENT[:, None] == IS_FRAGMENT) & ((SECTION[:, None] == SECTION) == CONTINUES)


def sharing(*traits: np.ndarray) -> np.ndarray:
    """Combinations of `traits` by states: 1 where the state has that combination."""
    _, combinations = np.unique(np.column_stack(traits), axis=0, return_inverse=True)
    return np.eye(combinations.max() + 1)[:, combinations]


def contradicts(labels: np.ndarray) -> np.ndarray:
    """Sentences by states: True where the sentence is known to be in another section."""
    found: np.ndarray = (labels[:, None] != SECTION) & (labels[:, None] != UNKNOWN)
    return found


@dataclass(frozen=True, slots=True)
class Posterior:
    log_total: float  # over all paths, summed over the abstracts
    states: np.ndarray  # [sentences, states]
    transitions: np.ndarray  # [states, states], expected counts


def posterior(scores: np.ndarray, transitions: np.ndarray, lengths: np.ndarray) -> Posterior:
    """Forward-backward on all abstracts at once. `scores` has their sentences end to end."""
    starts = np.cumsum(lengths) - lengths
    steps = [starts[lengths > place] + place for place in range(lengths.max())]
    scores = scores.copy()
    scores[starts] = np.where(CONTINUES, -np.inf, scores[starts])
    peaks = scores.max(1, keepdims=True)
    odds, moves = np.exp(scores - peaks), np.exp(transitions) * _CAN_FOLLOW

    forward, scales = np.empty_like(odds), np.empty_like(peaks)
    for place, rows in enumerate(steps):
        reached = odds[rows] * (forward[rows - 1] @ moves if place else 1)
        scales[rows] = reached.sum(1, keepdims=True)
        forward[rows] = reached / scales[rows]
    backward, counts = np.ones_like(odds), np.zeros_like(moves)
    for rows in reversed(steps[1:]):
        ahead = odds[rows] * backward[rows] / scales[rows]
        backward[rows - 1] = ahead @ moves.T
        counts += forward[rows - 1].T @ ahead
    return Posterior(float(np.log(scales).sum() + peaks.sum()), forward * backward, counts * moves)
