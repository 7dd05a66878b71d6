"""Puts two subtitle files on one clock, despite an offset, another frame rate or cut scenes.

Speech starts after a silence, and stops before one, at the same moments in every language.
"""

from collections.abc import Sequence

import numpy as np

from cotext.normalizers.alignment.compiled import compiled

Times = Sequence[tuple[int, int]]

_TICK_MS = 100
_TOLERANCE_TICKS = 3.0
_FRAME_RATES = (24000 / 1001, 24, 25)
_RATIOS = sorted({a / b for a in _FRAME_RATES for b in _FRAME_RATES} | {1.2, 1 / 1.2, 1.25, 0.8})
_LONGEST_SILENCE_MS = 2_000  # a longer one tells no more
_LONGEST_FILM_TICKS = 24 * 36_000
# What it takes to believe that the clocks differ, in well-matched silences.
_EVIDENCE_FOR_A_SHIFT = 3.0
_COST_OF_A_CUT = 6.0
_COST_OF_A_TICK_OF_DRIFT = 0.3
_LONGEST_CUT_TICKS = 3_000
_SENTENCES_IN_A_STEP = 4
_COARSE_TICKS = 3  # the resolution at which frame rates are compared


def on_clock_of(reference: Times, times: Times) -> list[tuple[int, int]]:
    """`times` as they would be on the clock of `reference`."""
    if not reference or not times:
        return list(times)
    spans, fixed = np.array(times, float), np.array(reference, float)
    signals = _signals(fixed, _weights(fixed))
    weights = _weights(spans)
    coarse = [spans * ratio / _COARSE_TICKS for ratio in _RATIOS]
    _, ratio = max(
        zip(_best_offsets(signals[:, ::_COARSE_TICKS], coarse, weights), _RATIOS, strict=True)
    )
    ((score, offset),) = _best_offsets(signals, [spans * ratio], weights)
    unmoved = np.zeros(1)
    _add_matches(unmoved, signals, _ticks(spans), weights, 0)
    if score < unmoved[0] + _EVIDENCE_FOR_A_SHIFT:
        offset, ratio = 0, 1.0
    spans = spans * ratio + offset * _TICK_MS
    spans += _local_offsets(signals, np.round(spans / _TICK_MS).astype(int), weights)[:, None]
    return [(start, end) for start, end in spans.round().astype(int).tolist()]


def _weights(spans: np.ndarray) -> np.ndarray:
    """For each start and end, how telling it is."""
    gaps = 0.2 + 0.8 * np.clip((spans[1:, 0] - spans[:-1, 1]) / _LONGEST_SILENCE_MS, 0, 1)
    return np.column_stack([np.append(1.0, gaps), np.append(gaps, 1.0)])


def _ticks(spans: np.ndarray) -> np.ndarray:
    return np.asarray(np.round(spans / _TICK_MS).clip(0, _LONGEST_FILM_TICKS), int)


def _impulses(spans: np.ndarray, weights: np.ndarray) -> np.ndarray:
    ticks = _ticks(spans)
    length = int(ticks.max()) + 50
    return np.array([np.bincount(ticks[:, n], weights[:, n], length) for n in (0, 1)])


def _signals(spans: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """At each tick, how near a start is, and how near an end."""
    kernel = np.exp(-0.5 * (np.arange(-12, 13) / _TOLERANCE_TICKS) ** 2)
    return np.array([np.convolve(row, kernel, "same") for row in _impulses(spans, weights)])


def _best_offsets(
    signals: np.ndarray, timings: Sequence[np.ndarray], weights: np.ndarray
) -> list[tuple[float, int]]:
    """For each of `timings`, the peak of its cross-correlation with `signals`, and the lag."""
    impulses = [_impulses(spans, weights) for spans in timings]
    size = 1 << (signals.shape[1] + max(each.shape[1] for each in impulses)).bit_length()
    spectrum, peaks = np.fft.rfft(signals, size), []
    for each in impulses:
        product = (spectrum * np.fft.rfft(each, size).conj()).sum(axis=0)
        scores = np.fft.irfft(product, size).round(6)  # the same on every processor
        best = int(scores.argmax())
        peaks.append((float(scores[best]), best if best < signals.shape[1] else best - size))
    return peaks


@compiled
def _add_matches(
    scores: np.ndarray, signals: np.ndarray, ticks: np.ndarray, weights: np.ndarray, lowest: int
) -> None:
    """Adds how well the sentences at `ticks` fit at each offset from `lowest` up."""
    for sentence in range(len(ticks)):
        for side in range(2):
            start, weight = ticks[sentence, side] + lowest, weights[sentence, side]
            signal, reached = signals[side][max(0, start) :], scores[max(0, -start) :]
            for state in range(min(len(signal), len(reached))):
                reached[state] += weight * signal[state]


@compiled
def _local_offsets(signals: np.ndarray, ticks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each sentence, its offset in ms on the Viterbi path, which may drift or rarely jump."""
    reach, size, drift = _LONGEST_CUT_TICKS, _SENTENCES_IN_A_STEP, _COST_OF_A_TICK_OF_DRIFT
    steps, states = (len(ticks) + size - 1) // size, 2 * reach + 1
    scores, before = np.empty(states), np.full(states + 2, -np.inf)
    for state in range(states):
        scores[state] = -min(abs(state - reach) * drift, _COST_OF_A_CUT)
    origins = np.empty((steps, states), np.int16)
    for step in range(steps):
        best = scores.argmax()
        jump = scores[best] - _COST_OF_A_CUT
        for state in range(states):
            before[state + 1] = scores[state]
        for state in range(states):
            stay, up, down = before[state + 1], before[state] - drift, before[state + 2] - drift
            scores[state] = score = max(stay, up, down, jump)
            moved = state - 1 if up == score else state + 1 if down == score else best
            origins[step, state] = state if stay == score else moved
        own = slice(step * size, (step + 1) * size)
        _add_matches(scores, signals, ticks[own], weights[own], -reach)
    offsets, state = np.empty(len(ticks)), int(scores.argmax())
    for step in range(steps - 1, -1, -1):
        offsets[step * size : (step + 1) * size] = (state - reach) * _TICK_MS
        state = origins[step, state]
    return offsets
