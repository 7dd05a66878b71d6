"""Where a bead of subtitles begins and ends among the cues, the pauses and the speakers."""

import re
from collections import Counter

import numpy as np

from cotext.documents import Side
from cotext.normalizers.alignment.compiled import Floats, Ints

_CLAUSE_END = re.compile(r"[,，、،…]|\.\.\.")
_SHORT_CLAUSE = 10  # bytes, as in "Yes," or ", okay?"


def describe(src: Side, tgt: Side, times: Floats, pairs: np.ndarray) -> tuple[Floats, Floats]:
    """A row for each of `pairs`, and one for each sentence as it would stand alone."""
    n = len(src.sentences)
    sides = _SideCues(src, times[:n], times[n:]), _SideCues(tgt, times[n:], times[:n])
    firsts = pairs["i"], pairs["j"]
    ends = pairs["i"] + pairs["a"], pairs["j"] + pairs["b"]
    columns = [
        sides[k].spans(firsts[k], ends[k], sides[1 - k], firsts[1 - k], ends[1 - k]) for k in (0, 1)
    ]
    for x, y in (firsts, ends):
        (x_cue, x_turn, x_pause), (y_cue, y_turn, y_pause) = (
            sides[0].breaks[x].T,
            sides[1].breaks[y].T,
        )
        agreement = (
            x_cue * y_cue,
            x_turn * y_turn,
            np.minimum(x_pause, y_pause),
            abs(x_pause - y_pause),
        )
        columns.append(np.column_stack(agreement))
    for column, x, y in ((0, *firsts), (1, ends[0] - 1, ends[1] - 1)):
        apart = abs(sides[0].cue_times[x, column] - sides[1].cue_times[y, column])
        columns.append(np.column_stack([_seconds(apart), np.exp(-5 * apart)]))
    columns.append(_compare_clauses(sides, firsts, ends))
    singles = np.vstack([side.singles() for side in sides])
    return np.hstack(columns, dtype=np.float32), singles.astype(np.float32)


def _compare_clauses(
    sides: tuple["_SideCues", "_SideCues"], firsts: tuple[Ints, Ints], ends: tuple[Ints, Ints]
) -> Floats:
    """One language's "Yes. I wrote it." is often the other's "Yes, I wrote it."."""
    heads, tails, counts, columns = [], [], [], []
    for k, side in enumerate(sides):
        first, last, against_several = firsts[k], ends[k] - 1, ends[1 - k] - firsts[1 - k] > 1
        heads.append(side.first_clause[first])
        tails.append(side.last_clause[last])
        counts.append(side.clauses_before[last + 1] - side.clauses_before[first])
        for at, length in ((first, heads[k]), (last, tails[k])):
            has_commas = side.clauses_before[at + 1] - side.clauses_before[at] > 1
            columns.append(against_several & has_commas & (length < _SHORT_CLAUSE))
    short = [head < _SHORT_CLAUSE for head in heads]
    columns += [abs(np.log(x / y)) for x, y in (heads, tails)]
    columns += [abs(counts[0] - counts[1]).clip(max=3) / 2, counts[0] == counts[1]]
    return np.column_stack([*columns, short[0] & short[1], short[0] ^ short[1]])


def _seconds(durations: Floats) -> Floats:
    compressed: Floats = np.log1p(3 * durations.clip(0, 8))
    return compressed


class _SideCues:
    """One file's sentences. A break stands before each sentence, and one after the last."""

    def __init__(self, side: Side, times: Floats, others: Floats) -> None:
        count = len(times)
        opens = np.ones(count + 1, bool)
        turns, pauses = np.zeros(count + 1), np.full(count + 1, np.inf)
        opens[1:-1] = np.asarray(side.cue_starts)[1:]
        if side.turns is not None:
            turns[:-1] = side.turns
        pauses[1:-1] = times[1:, 0] - times[:-1, 1]
        self.times = times
        self.breaks = np.column_stack([opens, turns, _seconds(pauses) / 2])
        cues, bounds = np.cumsum(opens[:-1]) - 1, np.flatnonzero(opens)
        self.cue_times = np.column_stack([times[bounds[cues], 0], times[bounds[cues + 1] - 1, 1]])

        # Interjections, which subtitlers leave out, are short and recur in any language.
        texts = ["".join(filter(str.isalnum, text)).casefold() for text in side.sentences]
        counts = Counter(texts)
        lengths = np.array([len(text.encode()) for text in texts])
        repeats = np.array([False, *map(str.__eq__, texts, texts[1:]), False])
        self.traits = np.column_stack(
            [
                np.exp(-lengths / 5),
                np.exp(-lengths / 15),
                np.log([counts[text] for text in texts]).clip(max=3) / 2,
                repeats[:-1] | repeats[1:],
                [text.endswith(("?", "？", "؟")) for text in side.sentences],
                [text.endswith(("...", "…", "-", "—")) for text in side.sentences],
                _share_on_screen(times, others),
            ]
        )
        clauses = [
            [len(clause.encode()) for clause in _CLAUSE_END.split(text) if clause.strip(" .")]
            or [1]
            for text in side.sentences
        ]
        self.first_clause, self.last_clause = np.array([(c[0], c[-1]) for c in clauses]).T
        self.clauses_before = np.cumsum([0, *map(len, clauses)])
        within_cue = ~opens & (turns == 0)
        nearest = _distance(np.append(times[:, 0], np.inf), np.sort(others[:, 0]))
        joins = np.column_stack([self.breaks, within_cue, opens * np.exp(-3 * nearest)])
        self.joins_before = np.cumsum(joins, axis=0)

    def spans(
        self, first: Ints, end: Ints, other: "_SideCues", other_first: Ints, other_end: Ints
    ) -> Floats:
        last, several = end - 1, (end - first > 1)[:, None]
        shown = other.cue_times[other_first, 0], other.cue_times[other_end - 1, 1]
        return np.hstack(
            [
                self.breaks[first],
                self.breaks[end],
                self.joins_before[last] - self.joins_before[first],
                self.traits[first] * ~several,
                self.traits[first] * several,
                self.traits[last] * several,
                self.breaks[first + 1] * several,
                self.breaks[last] * several,
                np.column_stack([_share_within(self.times[k], *shown) for k in (first, last)]),
            ]
        )

    def singles(self) -> Floats:
        alone_in_cue = self.breaks[:-1, :1] * self.breaks[1:, :1]
        return np.hstack([self.traits, self.breaks[:-1], self.breaks[1:], alone_in_cue])


def _share_within(times: Floats, starts: Floats, ends: Floats) -> Floats:
    inside = np.minimum(times[:, 1], ends) - np.maximum(times[:, 0], starts)
    share: Floats = inside.clip(0) / np.maximum(0.1, times[:, 1] - times[:, 0])
    return share


def _share_on_screen(times: Floats, others: Floats) -> Floats:
    """The share of each span during which the other file shows speech."""
    moments = np.maximum.accumulate(others.ravel())
    shown = np.diff(moments, prepend=moments[0])
    shown[::2] = 0
    before = np.interp(times, moments, np.cumsum(shown))
    share: Floats = (before[:, 1] - before[:, 0]) / np.maximum(0.1, times[:, 1] - times[:, 0])
    return share


def _distance(moments: Floats, ordered: Floats) -> Floats:
    after = np.searchsorted(ordered, moments).clip(max=len(ordered) - 1)
    distance: Floats = np.minimum(abs(ordered[after] - moments), abs(ordered[after - 1] - moments))
    return distance
