"""TER's count of edits (Snover et al. 2006), compiled. Its limits and ties are sacrebleu's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Int32Array = NDArray[np.int32]
_LONGEST_BLOCK, _FARTHEST_MOVE, _MOST_TRIALS = 10, 50, 1000
_BAND = 25  # words either side of the diagonal
_NEVER = 1 << 29


def count_edits(hypothesis: Sequence[str], reference: Sequence[str]) -> int:
    """Words added, removed and replaced, and blocks of words moved."""
    numbers: dict[str, int] = {}
    words, wanted = (
        np.array([numbers.setdefault(word, len(numbers)) for word in side], np.int32)
        for side in (hypothesis, reference)
    )
    return int(_edits(words, wanted)) if len(words) and len(wanted) else len(words) + len(wanted)


@njit(cache=True)
def _edits(words: Int32Array, wanted: Int32Array) -> Any:
    """Makes the move that helps most, for as long as one helps."""
    costs = np.full((len(words) + 1, len(wanted) + 1), _NEVER, np.int32)
    for column in range(len(wanted) + 1):
        costs[0, column] = column
    moves = trials = 0
    while True:
        distance = _distance(words, wanted, costs)
        gain, moved, trials = _best_move(words, wanted, costs, distance, trials)
        if gain <= 0 or trials >= _MOST_TRIALS:
            return moves + distance
        moves, words = moves + 1, moved


@njit(cache=True)
def _distance(words: Int32Array, wanted: Int32Array, costs: Int32Array) -> Any:
    """Levenshtein's, within a band. Cells of `costs` outside it are never written."""
    slope = len(wanted) / len(words)
    band = int(np.ceil(slope / 2 + _BAND)) if slope > 2 * _BAND else _BAND
    for row in range(1, len(words) + 1):
        middle = int(row * slope)
        end = len(wanted) + 1 if row == len(words) else min(len(wanted) + 1, middle + band)
        for column in range(max(0, middle - band), end):
            cost = costs[row - 1, column] + 1
            if column:
                replaced = costs[row - 1, column - 1] + (words[row - 1] != wanted[column - 1])
                cost = min(cost, replaced, costs[row, column - 1] + 1)
            costs[row, column] = cost
    return costs[-1, -1]


@njit(cache=True)
def _trace(words: Int32Array, wanted: Int32Array, costs: Int32Array) -> tuple[Any, Any, Any]:
    """Which words of either side are right, and how many `words` precede each gap in `wanted`."""
    right, met = np.zeros(len(words), np.bool_), np.zeros(len(wanted), np.bool_)
    places = np.zeros(len(wanted) + 1, np.int64)
    row, column = len(words), len(wanted)
    while column:
        places[column] = row
        is_same = row > 0 and words[row - 1] == wanted[column - 1]
        if row and costs[row, column] == costs[row - 1, column - 1] + (not is_same):
            row, column = row - 1, column - 1
            right[row] = met[column] = is_same
        elif row and costs[row, column] == costs[row - 1, column] + 1:
            row -= 1
        else:
            column -= 1
    return right, met, places


@njit(cache=True)
def _best_move(
    words: Int32Array, wanted: Int32Array, costs: Int32Array, distance: int, trials: int
) -> Any:
    """Of blocks that are wrong where they stand, to where the reference lacks them."""
    right, met, places = _trace(words, wanted, costs)
    best, best_words = (0, 0, 0, 0), words
    for start in range(len(words)):
        end = min(len(wanted), start + _FARTHEST_MOVE + 1)
        for goal in range(max(0, start - _FARTHEST_MOVE), end):
            longest = min(_LONGEST_BLOCK, len(words) - start, len(wanted) - goal)
            is_wrong = is_lacking = False
            for size in range(1, longest + 1):
                if words[start + size - 1] != wanted[goal + size - 1]:
                    break
                is_wrong |= not right[start + size - 1]
                is_lacking |= not met[goal + size - 1]
                if not (is_wrong and is_lacking) or start < places[goal + 1] <= start + size:
                    continue
                for gap in range(goal, goal + size + 1):
                    if gap == goal or places[gap] != places[gap - 1]:
                        moved = _moved(words, start, size, places[gap])
                        gain = distance - _distance(moved, wanted, costs)
                        trials += 1
                        rank = gain, size, -start, -places[gap]
                        if rank > best:
                            best, best_words = rank, moved
                if trials >= _MOST_TRIALS:
                    return 0, words, trials
    return best[0], best_words, trials


@njit(cache=True)
def _moved(words: Int32Array, start: int, size: int, place: int) -> Int32Array:
    before = min(place - size if place > start + size else place, len(words) - size)
    moved = np.empty_like(words)
    for index in range(len(words)):
        other = index if index < before else index - size  # among the words that stay
        is_in_block = before <= index < before + size
        moved[index] = words[
            start + index - before if is_in_block else other + size * (other >= start)
        ]
    return moved
