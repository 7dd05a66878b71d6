"""How well the text around a bead aligns: is it a close translation, a loose one, or none?"""

import math

import numpy as np

from cotext.normalizers.alignment.bitext import TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, compiled
from cotext.normalizers.alignment.lexicon import Priors
from cotext.normalizers.alignment.shortlist import Cells

COLUMNS = 17
WINDOW = 20  # beads either way


@compiled
def describe(
    path: np.ndarray,
    bitext: TokenisedBitext,
    cells: Cells,
    expected: Floats,
    times: Floats,
    priors: Priors,
) -> Floats:
    """A row for each sentence, from the beads of a first alignment, `path`."""
    n, offsets, first_token = bitext.n, bitext.offsets, bitext.first_token
    scale = math.sqrt(priors.length_ratio)
    running = np.zeros((len(path) + 1, 10))
    for step, bead in enumerate(path):
        i, j, a, b = bead["i"], bead["j"], bead["a"], bead["b"]
        t = n + j
        x, y = (offsets[i + a] - offsets[i]) * scale, (offsets[t + b] - offsets[t]) / scale
        log_ratio = expectation = gap = delay = size = 0.0
        if a * b:
            for k in range(i, i + a):
                for cell in range(cells.origin[k] + j, cells.origin[k] + j + b):
                    log_ratio += cells.log_ratios[cell]
            for token in range(first_token[i], first_token[i + a]):
                expectation += expected[token]
            for token in range(first_token[t], first_token[t + b]):
                expectation += expected[token]
            gap, size = min(4.0, abs(x - y) / math.sqrt(x + y + 10)), x + y
            delay = math.log1p(3 * abs(times[i, 0] - times[t, 0])) if len(times) else 0.0
        values = (
            1.0 * (b == 0),
            1.0 * (a == 0),
            1.0 * (a + b > 2),
            log_ratio,
            expectation,
            gap,
            delay,
            size,
            x,
            y,
        )
        for column in range(len(values)):
            running[step + 1, column] = running[step, column] + values[column]

    latin = bitext.sentences["latin"]
    scripts_differ = abs(latin[:n].mean() - latin[n:].mean())
    out = np.empty((n + bitext.m, COLUMNS), np.float32)
    sums = np.empty(running.shape[1])
    for step, bead in enumerate(path):
        first, end = max(0, step - WINDOW), min(len(path), step + WINDOW + 1)
        for column in range(len(sums)):
            sums[column] = running[end, column] - running[first, column]
        src_alone, tgt_alone, merged, log_ratio, expectation, gap, delay, size, x, y = sums
        beads = end - first
        pairs = beads - src_alone - tgt_alone
        row = (
            math.log(beads) - 2.5,
            4 * src_alone / (beads + 1),
            4 * tgt_alone / (beads + 1),
            4 * merged / (pairs + 2),
            math.log((log_ratio + 3) / (expectation + 3)),
            math.log((log_ratio + 1) / (size + 50)) + 2.5,
            math.log((expectation + 1) / (size + 50)) + 2.5,
            2 * (gap + 1) / (pairs + 1) - 2,
            delay / (pairs + 1),
            math.log((size + 100) / (pairs + 1)) - 5,
            min(2.0, 2 * abs(math.log((x + 50) / (y + 50)))),
            1.0 * (len(times) > 0),
            math.log(priors.unaligned) / 2 + 1.5,
            math.log(priors.merged) + 2,
            math.log(priors.pairs + 10) / 2 - 3,
            math.log1p(log_ratio) / 2 - 2,
            scripts_differ,
        )
        for column in range(COLUMNS):
            for s in range(bead["i"], bead["i"] + bead["a"]):
                out[s, column] = row[column]
            for s in range(n + bead["j"], n + bead["j"] + bead["b"]):
                out[s, column] = row[column]
    return out


@compiled
def fill(out: Floats, pairs: np.ndarray, rows: Floats, n: int) -> None:
    for row, pair in enumerate(pairs):
        for column in range(COLUMNS):
            out[row, column] = (rows[pair["i"], column] + rows[n + pair["j"], column]) / 2
