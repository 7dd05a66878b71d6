"""Whether a bead's two sides are on screen together."""

import math

import numpy as np

from cotext.normalizers.alignment.compiled import Floats, compiled

COLUMNS = 13


@compiled
def fill(out: Floats, pairs: np.ndarray, times: Floats, n: int) -> None:
    for row, pair in enumerate(pairs):
        i, t, a, b = pair["i"], n + pair["j"], pair["a"], pair["b"]
        starts, ends = (times[i, 0], times[t, 0]), (times[i + a - 1, 1], times[t + b - 1, 1])
        overlap = min(ends) - max(starts)
        out[row, 0] = 1
        out[row, 1] = math.log1p(3 * abs(starts[0] - starts[1]))
        out[row, 2] = math.log1p(3 * abs(ends[0] - ends[1]))
        out[row, 3] = 2 * max(0.0, overlap) / max(0.1, max(ends) - min(starts))
        out[row, 4] = math.log1p(3 * max(0.0, -overlap))
        out[row, 5] = math.tanh(starts[0] - starts[1])
        out[row, 6] = math.tanh(ends[0] - ends[1])
        for side in range(2):
            first, end = (t, t + b) if side else (i, i + a)
            pause, covered = 0.0, 1.0
            for s in range(first, end):
                pause = max(pause, times[s, 0] - times[s - 1, 1]) if s > first else 0.0
                inside = min(times[s, 1], ends[1 - side]) - max(times[s, 0], starts[1 - side])
                covered = min(covered, max(0.0, inside) / max(0.1, times[s, 1] - times[s, 0]))
            out[row, 7 + side] = math.log1p(3 * pause)
            out[row, 9 + side] = covered
            # After a silence, a sentence's start is a cue's own and not an estimate.
            silence = times[first, 0] - times[first - 1, 1] if first != side * n else 2.0
            out[row, 11 + side] = min(2.0, max(0.0, silence))
