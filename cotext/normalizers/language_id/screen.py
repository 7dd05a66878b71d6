"""Clears most texts of being in the wrong language, in compiled code and from their beginning."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cotext.normalizers.alignment.compiled import Ints, compiled
from cotext.normalizers.language_id.model import COST_STEP, tables

_BYTES_A_STEP = 40
_MOST_BYTES = 20_000
# A text of which this much is in its language is at worst mixed, and mixed texts pass.
_SHARE_TO_READ = 0.25


def screen(utf8: bytes | pa.Buffer, offsets: Ints, column: int) -> NDArray[np.bool_]:
    """Which texts may not be in the language that has `column` in the model's tables."""
    model = tables()
    automaton = model["rows"], model["transitions"], model["features"]
    # numba compiles anew for arrays that differ in being writable.
    data, offsets = np.frombuffer(utf8, np.uint8), offsets.view()
    data.flags.writeable = offsets.flags.writeable = False
    return _screen(data, offsets, column, *automaton, model["costs"], 1 / COST_STEP)


@compiled
def _screen(
    utf8: NDArray[np.uint8],
    offsets: Ints,
    column: int,
    rows: Ints,
    transitions: Ints,
    features: Ints,
    costs: NDArray[np.uint8],
    nat: float,
) -> NDArray[np.bool_]:
    suspects = np.ones(len(offsets) - 1, np.bool_)
    totals = np.empty(costs.shape[1], np.int32)
    found = np.empty(_BYTES_A_STEP, np.int32)
    for number in range(len(suspects)):
        start = offsets[number]
        end = min(offsets[number + 1], start + _MOST_BYTES)
        totals[:] = state = ngrams = 0
        for step in range(start, end, _BYTES_A_STEP):
            stop = min(step + _BYTES_A_STEP, end)
            count = 0
            for byte in utf8[step:stop]:
                lower = byte + 32 * (65 <= byte <= 90)  # ASCII capitals say little
                state = transitions[256 * np.int64(rows[state]) + lower]
                found[count] = features[state]
                count += features[state] >= 0
            # In a loop of its own, so that the rows are fetched from memory together.
            for feature in found[:count]:
                for language in range(len(totals)):
                    totals[language] += costs[feature, language]
            ngrams += count
            # A script that the model lacks has few n-grams, and every language would tie.
            if stop - start >= _SHARE_TO_READ * (end - start) and 4 * ngrams >= stop - start:
                least = totals[0]
                for language in range(len(totals)):
                    least = min(least, totals[language])
                # The beginning must lead outright; the whole need only come close.
                if totals[column] - least <= (nat * np.sqrt(end - start) if stop == end else 0):
                    suspects[number] = False
                    break
    return suspects
