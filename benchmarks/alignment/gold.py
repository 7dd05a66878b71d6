"""Gold alignments, and how an aligner is scored against them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cotext.documents import Bead, Side

Indices = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class Gold:
    src: Side
    tgt: Side
    beads: frozenset[Indices]


def read_gold(path: Path) -> list[Gold]:
    """Lines of {src, tgt, gold}: two lists of sentences, and beads as two lists of indices."""
    with path.open(encoding="utf-8") as lines:
        return [
            Gold(
                Side(record["src"]),
                Side(record["tgt"]),
                frozenset((tuple(src), tuple(tgt)) for src, tgt in record["gold"]),
            )
            for record in map(json.loads, lines)
        ]


def sides(corpus: Iterable[Gold]) -> list[tuple[Side, Side]]:
    return [(gold.src, gold.tgt) for gold in corpus]


def strict_f1(corpus: Sequence[Gold], aligned: Sequence[Sequence[Bead]]) -> float:
    """A bead must match exactly. An unaligned sentence counts in precision, and not in recall."""
    right = proposed = found = pairs = 0
    for gold, beads in zip(corpus, aligned, strict=True):
        ours = {(bead.src, bead.tgt) for bead in beads}
        proposed += len(ours)
        right += len(ours & gold.beads)
        pairs += sum(map(all, gold.beads))
        found += sum(map(all, ours & gold.beads))
    precision, recall = right / max(proposed, 1), found / max(pairs, 1)
    return 2 * precision * recall / (precision + recall) if found else 0.0


def calibration(corpus: Sequence[Gold], aligned: Sequence[Sequence[Bead]]) -> str:
    """For bands of score: the mean score of the pairs, the share that are right, their number."""
    pairs = [
        (bead.score, (bead.src, bead.tgt) in gold.beads)
        for gold, beads in zip(corpus, aligned, strict=True)
        for bead in beads
        if bead.src and bead.tgt
    ]
    cells = []
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 2)):
        if band := [pair for pair in pairs if low <= pair[0] < high]:
            score, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            cells.append(f"{score:.2f}: {right:.2f} of {len(band)}")
    return " | ".join(cells)
