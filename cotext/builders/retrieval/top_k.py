"""The largest entries in each row of a product of sparse matrices, which is never held whole."""

import numpy as np
from numba import njit
from scipy import sparse

NO_MATCH = -1
_Csr = tuple[np.ndarray, np.ndarray, np.ndarray]  # row offsets, columns and values


def top_k_product(left: sparse.csr_matrix, right: sparse.csr_matrix, k: int) -> np.ndarray:
    """For each row of `left @ right`, the columns of its `k` largest entries, or `NO_MATCH`.

    The largest comes first. All stored values must be positive. Other threads run meanwhile.
    """
    columns = np.full((left.shape[0], k), NO_MATCH, np.int32)
    scores = np.zeros(columns.shape, np.float32)
    sums, touched = np.zeros(right.shape[1], np.float32), np.empty(right.shape[1] + 1, np.uint32)
    _fill_heaps(_arrays(left), _arrays(right), sums, touched, scores, columns)
    return np.take_along_axis(columns, np.argsort(-scores, axis=1, kind="stable"), axis=1)


def _arrays(matrix: sparse.csr_matrix) -> _Csr:
    # Numba checks every signed index for being negative.
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


@njit(cache=True, nogil=True)
def _fill_heaps(
    left: _Csr,
    right: _Csr,
    sums: np.ndarray,
    touched: np.ndarray,
    scores: np.ndarray,
    columns: np.ndarray,
) -> None:
    """Gustavson's product, a row at a time. Each row of `scores` and `columns` is a min-heap."""
    left_offsets, left_columns, left_values = left
    right_offsets, right_columns, right_values = right
    for row in range(len(scores)):
        count = 0
        for entry in range(left_offsets[row], left_offsets[row + 1]):
            inner, value = left_columns[entry], left_values[entry]
            for other in range(right_offsets[inner], right_offsets[inner + 1]):
                column = right_columns[other]
                touched[np.uint64(count)] = column
                count += sums[column] == 0  # a branch here would be mispredicted
                sums[column] += value * right_values[other]
        least = scores[row, 0]
        for place in range(count - 1, -1, -1):
            column = touched[np.uint64(place)]
            if sums[column] > least:
                _replace_least(scores[row], columns[row], sums[column], column)
                least = scores[row, 0]
            sums[column] = 0


@njit(inline="always")
def _replace_least(scores: np.ndarray, columns: np.ndarray, score: float, column: int) -> None:
    """Pops a min-heap bottom-up, then pushes. The order of these steps decides among ties."""
    last, hole = len(scores) - 1, 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        child += child + 1 < last and scores[child + 1] <= scores[child]
        scores[hole], columns[hole], hole = scores[child], columns[child], child
    _sift_up(scores, columns, hole, scores[last], columns[last])
    _sift_up(scores, columns, last, score, column)


@njit(inline="always")
def _sift_up(scores: np.ndarray, columns: np.ndarray, hole: int, score: float, column: int) -> None:
    while hole > 0 and scores[(hole - 1) // 2] > score:
        parent = (hole - 1) // 2
        scores[hole], columns[hole], hole = scores[parent], columns[parent], parent
    scores[hole], columns[hole] = score, column
