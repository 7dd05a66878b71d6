"""Whether a bead's two sides lie at the same place among the sections."""

import numpy as np

from cotext.normalizers.alignment.compiled import Floats, compiled
from cotext.normalizers.alignment.layout import SentenceLayout

COLUMNS = 7


@compiled
def fill(out: Floats, pairs: np.ndarray, layout: SentenceLayout, n: int) -> None:
    parts, tags = layout.parts, layout.tags
    breaks = np.ones(len(parts) + 1, np.int64)  # before each sentence
    for s in range(1, len(parts)):
        breaks[s] = s == n or parts[s] != parts[s - 1]
    src_parts, tgt_parts = breaks[:n].sum(), breaks[n:-1].sum()
    for row, pair in enumerate(pairs):
        i, t = pair["i"], n + pair["j"]
        starts, ends = breaks[i] + breaks[t], breaks[i + pair["a"]] + breaks[t + pair["b"]]
        out[row, 0] = (starts == 2) + (ends == 2)
        out[row, 1 + (src_parts == tgt_parts)] = (starts == 1) + (ends == 1)
        if tags[i] and tags[t]:
            out[row, 3 + (tags[i] == tags[t])] = 1
        out[row, 5 + (src_parts == tgt_parts)] = 1
