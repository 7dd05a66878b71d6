"""Aligns subtitles by their times, and without them where the times are of no use.

Times settle short lines that share no word, but mislead wherever the clocks could not be matched.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cotext.documents import Bead, Side
from cotext.normalizers.alignment import Lexicon, align_documents
from cotext.normalizers.alignment.clocks import on_clock_of
from cotext.normalizers.alignment.evidence.similarities import Encoder

# The times are suspect if a run of this many beads has a smaller expected share of right pairs.
WINDOW = 40
MIN_PAIRED = 0.25
# Scores made without times run higher, so they must promise this many more right pairs.
MIN_GAIN = 3.0


def on_one_clock(first: Side, second: Side) -> tuple[Side, Side]:
    return first, replace(second, times=on_clock_of(first.times or (), second.times or ()))


def align_subtitles(
    first: Side, second: Side, lexicon: Lexicon, encoder: Encoder | None = None
) -> list[Bead]:
    """Each side may have a clock of its own."""
    (timed,) = align_documents([on_one_clock(first, second)], lexicon, encoder=encoder)
    window = min(WINDOW, len(timed))
    if (
        not timed
        or np.convolve(_pair_scores(timed), np.ones(window), "valid").min() >= MIN_PAIRED * window
    ):
        return timed
    sides = Side(first.sentences), Side(second.sentences)
    return repaired(timed, *align_documents([sides], lexicon, encoder=encoder))


def repaired(timed: Sequence[Bead], untimed: Sequence[Bead]) -> list[Bead]:
    """Between points where the two meet, `timed` unless `untimed` has clearly more right pairs."""
    timed_cuts, untimed_cuts = _cuts(timed), _cuts(untimed)
    chosen: list[Bead] = []
    for start, end in pairwise(cut for cut in timed_cuts if cut in untimed_cuts):
        own = timed[timed_cuts[start] : timed_cuts[end]]
        other = untimed[untimed_cuts[start] : untimed_cuts[end]]
        chosen += other if sum(_pair_scores(other)) > sum(_pair_scores(own)) + MIN_GAIN else own
    return chosen


def _pair_scores(beads: Sequence[Bead]) -> list[float]:
    return [bead.score if bead.src and bead.tgt else 0.0 for bead in beads]


def _cuts(beads: Sequence[Bead]) -> dict[tuple[int, int], int]:
    """For the numbers of sentences behind on each side, the number of beads behind."""
    src, tgt, cuts = 0, 0, {(0, 0): 0}
    for number, bead in enumerate(beads, 1):
        src, tgt = src + len(bead.src), tgt + len(bead.tgt)
        cuts[src, tgt] = number
    return cuts
