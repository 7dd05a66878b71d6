"""Any amount of dialogue, spliced from real lines."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

LANGS = ("en", "ru")
LINES_AT_A_TIME = 100_000


def spliced_pairs(dialogue: Path, count: int) -> Iterator[list[pa.Array]]:
    """Both sides of some pairs at a time. Each joins halves of two real ones, so few repeat."""
    pairs = [
        fields[2:]
        for file in sorted(dialogue.glob("*.tsv.gz"))
        for line in xopen(file)
        if all(fields := line.rstrip("\n").split("\t")) and len(fields[2]) <= 80
    ]
    halves = []
    for side in zip(*pairs, strict=True):
        words = [text.split() for text in side]
        heads = pa.array(" ".join(each[: (len(each) + 1) // 2]) for each in words)
        halves.append((heads, pa.array(" ".join(each[len(each) // 2 :]) for each in words)))
    random = np.random.default_rng(0)
    for done in range(0, count, LINES_AT_A_TIME):
        first, second = random.integers(len(pairs), size=(2, min(LINES_AT_A_TIME, count - done)))
        yield [
            pc.binary_join_element_wise(heads.take(first), tails.take(second), " ")
            for heads, tails in halves
        ]
