"""Puts two subtitle files on one clock, despite an offset, another frame rate or cut scenes.

Speech starts after a silence, and stops before one, at the same moments in every language.
"""

from collections.abc import Sequence

import numpy as np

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


def on_clock_of(reference: Times, times: Times) -> list[tuple[int, int]]:
    """`times` as they would be on the clock of `reference`."""
    if not reference or not times:
        return list(times)
    spans, fixed = np.array(times, float), np.array(reference, float)
    signals = _signals(fixed, _weights(fixed))
    weights = _weights(spans)
    fits = [(*_best_offset(signals, spans * ratio, weights), ratio) for ratio in _RATIOS]
    score, offset, ratio = max(fits)
    if (
        score
        < _match(signals, _ticks(spans), weights, np.zeros(1, int)).sum() + _EVIDENCE_FOR_A_SHIFT
    ):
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


def _best_offset(signals: np.ndarray, spans: np.ndarray, weights: np.ndarray) -> tuple[float, int]:
    impulses = _impulses(spans, weights)
    size = 1 << (signals.shape[1] + impulses.shape[1]).bit_length()
    spectrum = np.fft.rfft(signals, size) * np.fft.rfft(impulses, size).conj()
    scores = np.fft.irfft(spectrum.sum(axis=0), size).round(6)  # the same on every processor
    best = int(scores.argmax())
    return float(scores[best]), best if best < signals.shape[1] else best - size


def _match(
    signals: np.ndarray, ticks: np.ndarray, weights: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """For each offset, how well the sentences at `ticks` fit."""
    total = np.zeros(len(offsets))
    for side in (0, 1):
        moved = ticks[:, side, None] + offsets
        inside = (moved >= 0) & (moved < signals.shape[1])
        total += (weights[:, side, None] * signals[side].take(moved, mode="clip") * inside).sum(0)
    return total


def _local_offsets(signals: np.ndarray, ticks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each sentence, its offset in ms on the best path, which may drift or rarely jump."""
    offsets = np.arange(-_LONGEST_CUT_TICKS, _LONGEST_CUT_TICKS + 1)
    states = np.arange(len(offsets), dtype=np.int16)
    scores = -np.minimum(np.abs(offsets) * _COST_OF_A_TICK_OF_DRIFT, _COST_OF_A_CUT)
    origins = []
    for first in range(0, len(ticks), _SENTENCES_IN_A_STEP):
        origin, before = states.copy(), scores
        for other, cost in (
            (np.maximum(states - 1, 0), _COST_OF_A_TICK_OF_DRIFT),
            (np.minimum(states + 1, states[-1]), _COST_OF_A_TICK_OF_DRIFT),
            (np.full_like(states, before.argmax()), _COST_OF_A_CUT),
        ):
            reached = before[other] - cost
            np.copyto(origin, other, where=reached > scores)
            scores = np.maximum(scores, reached)
        origins.append(origin)
        step = slice(first, first + _SENTENCES_IN_A_STEP)
        scores = scores + _match(signals, ticks[step], weights[step], offsets)
    path = [int(scores.argmax())]
    for origin in origins[:0:-1]:
        path.append(int(origin[path[-1]]))
    return np.repeat(offsets[path[::-1]], _SENTENCES_IN_A_STEP)[: len(ticks)] * _TICK_MS
