"""Aligns subtitles twice, with their times and without, and keeps the surer of each stretch.

Times settle short lines that share no word, but mislead where one file cuts or times its cues in
its own way, and wherever the clocks could not be matched.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from cotext.documents import Bead, Side
from cotext.normalizers.alignment import Lexicon, align_documents
from cotext.normalizers.alignment.clocks import on_clock_of


def on_one_clock(first: Side, second: Side) -> tuple[Side, Side]:
    return first, replace(second, times=on_clock_of(first.times or (), second.times or ()))


def align_subtitles(first: Side, second: Side, lexicon: Lexicon) -> list[Bead]:
    """Each side may have a clock of its own."""
    untimed = Side(first.sentences), Side(second.sentences)
    return surer_of(*align_documents([on_one_clock(first, second), untimed], lexicon))


def surer_of(*alignments: Sequence[Bead]) -> list[Bead]:
    """Between the points where all alignments meet, the beads with the best mean score."""
    cuts = list(map(_cuts, alignments))
    shared = [cut for cut in cuts[0] if all(cut in others for others in cuts)]
    chosen: list[Bead] = []
    for start, end in pairwise(shared):
        stretches = (each[at[start] : at[end]] for each, at in zip(alignments, cuts, strict=True))
        chosen += max(stretches, key=lambda beads: fmean(bead.score for bead in beads))
    return chosen


def _cuts(beads: Sequence[Bead]) -> dict[tuple[int, int], int]:
    """For the numbers of sentences behind on each side, the number of beads behind."""
    src, tgt, cuts = 0, 0, {(0, 0): 0}
    for number, bead in enumerate(beads, 1):
        src, tgt = src + len(bead.src), tgt + len(bead.tgt)
        cuts[src, tgt] = number
    return cuts
