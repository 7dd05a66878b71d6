"""How well the words of a bead's two sides account for each other."""

import math

import numpy as np

from cotext.normalizers.alignment.band import Band
from cotext.normalizers.alignment.bitext import NUMBER, TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, compiled, inlined
from cotext.normalizers.alignment.shortlist import Cells

SIDE_COLUMNS = 18
COLUMNS = 2 * SIDE_COLUMNS + 7
NEARNESS = 40.0  # how fast a link's worth falls with its distance from the bead's diagonal

BEST_LINK = np.dtype(
    [
        ("odds", "f4"),  # of a token's best link within a bead
        ("near", "f4"),  # the same, once distance from the diagonal is counted
        ("token", "i4"),  # where that one leads
        ("sentence", "i4"),
        ("rival", "f4"),  # the best that leads to another sentence
    ]
)


@inlined
def _squash(value: float) -> float:
    """Like a signed square root, but smooth at zero."""
    return value / math.sqrt(4 + abs(value)) / 2


@inlined
def _update_best(best: np.void, odds: float, nearness: float, token: int, sentence: int) -> None:
    near = odds * nearness
    better, elsewhere = near > best["near"], sentence != best["sentence"]
    best["odds"] = max(best["odds"], odds)
    best["rival"] = max(best["rival"], elsewhere * min(near, best["near"]))
    best["token"] += better * (token - best["token"])
    best["sentence"] += better * (sentence - best["sentence"])
    best["near"] = max(best["near"], near)


@compiled
def fill(
    out: Floats,
    pairs: np.ndarray,
    bitext: TokenisedBitext,
    band: Band,
    cells: Cells,
    expected: Floats,
) -> None:
    n, tokens, first_token, offsets = bitext.n, bitext.tokens, bitext.first_token, bitext.offsets
    links, first_link, log_ratios, origin = cells
    low, high = band.low, band.high
    best = np.zeros(len(tokens), BEST_LINK)
    # [sentence]: what the other side would lose without it; what its one-to-one links are worth
    needed, mutual = np.ones(len(offsets)), np.ones(len(offsets))
    expectations = np.zeros(len(offsets))
    for row, pair in enumerate(pairs):
        i, j, a, b = pair["i"], pair["j"], pair["a"], pair["b"]
        t = n + j
        src_start, src_length = offsets[i], offsets[i + a] - offsets[i]
        tgt_start, tgt_length = offsets[t], offsets[t + b] - offsets[t]
        src_scale, tgt_scale = 1 / src_length, 1 / tgt_length
        src_size = first_token[i + a] - first_token[i] + 4
        tgt_size = first_token[t + b] - first_token[t] + 4
        # Word order says less in short sentences.
        steepness = NEARNESS * (src_size + tgt_size) / (src_size + tgt_size + 40)
        mass = drift = spread = early = early_mass = late = late_mass = 0.0
        for k in range(i, i + a):
            for index in range(first_link[origin[k] + j], first_link[origin[k] + j + b]):
                link = links[index]
                u, v = link["src"], link["tgt"]
                x = (tokens[u]["offset"] - src_start) * src_scale
                y = (tokens[v]["offset"] - tgt_start) * tgt_scale
                nearness = 2.5 / (1 + steepness * (x - y) ** 2)
                _update_best(best[u], link["src_odds"], nearness, v, tokens[v]["sentence"])
                _update_best(best[v], link["tgt_odds"], nearness, u, k)
                weight = min(1.0, (link["src_odds"] + link["tgt_odds"]) / 400)
                mass += weight
                drift += weight * (x - y)
                spread += weight * abs(x - y)
                lead = max(0.0, 1 - (x + y)) * weight * nearness
                trail = max(0.0, x + y - 1) * weight * nearness
                early, early_mass = early + lead * (x - y), early_mass + lead
                late, late_mass = late + trail * (x - y), late_mass + trail

        for side in range(2):
            first, end = (t, t + b) if side else (i, i + a)
            link_prior = 1 / (src_size if side else tgt_size)
            edge = max(2, (first_token[end] - first_token[first]) // 4)
            head_end, tail_start = first_token[first] + edge, first_token[end] - edge
            loose = head = tail = 1.0
            total = expectation = found = numbers_found = numbers_lost = 0.0
            head_expected = tail_expected = opening = closing = weakest_expected = 0.0
            weakest = np.inf
            for sentence in range(first, end):
                ratio, agreed, own_expected = 1.0, 1.0, 0.0
                for token in range(first_token[sentence], first_token[sentence + 1]):
                    own = best[np.uint64(token)]
                    factor, linked = 1.0 + own["near"] * link_prior, own["odds"] > 0
                    ratio = min(1e100, ratio * factor)
                    loose = min(1e200, loose * (1.0 + own["odds"] * link_prior))
                    own_expected += expected[token]
                    found += expected[token] * linked
                    if tokens[token]["kind"] == NUMBER:
                        numbers_found += linked
                        numbers_lost += not linked
                    if token < head_end:
                        head, head_expected = (
                            min(1e100, head * factor),
                            head_expected + expected[token],
                        )
                    if token >= tail_start:
                        tail, tail_expected = (
                            min(1e100, tail * factor),
                            tail_expected + expected[token],
                        )
                    # Without a link the factor is one, so a stale partner does no harm.
                    other, unique = own["sentence"], factor / (1 + own["rival"] * link_prior)
                    needed[other] = min(1e100, needed[other] * unique)
                    returned = best[own["token"]]["token"] == token
                    agreed = min(1e100, agreed * (1.0 + returned * (factor - 1)))
                    own["odds"] = own["near"] = own["rival"] = 0
                expectations[sentence], mutual[sentence] = own_expected, agreed
                log_ratio = math.log(ratio)
                total, expectation, closing = (
                    total + log_ratio,
                    expectation + own_expected,
                    log_ratio - own_expected,
                )
                opening = closing if sentence == first else opening
                if closing < weakest - weakest_expected:
                    weakest, weakest_expected = log_ratio, own_expected
            values = (
                _squash(total),
                _squash(math.log(loose)),
                _squash(expectation),
                _squash(expectation - found),
                total / (expectation + 2) / 2,
                (found + 0.5) / (expectation + 1),
                _squash(numbers_found),
                _squash(2 * numbers_lost),
                _squash(math.log(head) - head_expected),
                _squash(math.log(tail) - tail_expected),
                _squash(opening),
                _squash(closing),
                _squash(weakest),
                _squash(weakest_expected),
            )
            for column in range(len(values)):
                out[row, side * SIDE_COLUMNS + column] = values[column]

        for side in range(2):
            first, end = (t, t + b) if side else (i, i + a)
            total, least_needed, least_share, least_mutual = 0.0, np.inf, np.inf, np.inf
            for sentence in range(first, end):
                need, log_ratio = math.log(needed[sentence]), math.log(mutual[sentence])
                total, least_needed = total + log_ratio, min(least_needed, need)
                least_share = min(least_share, (need + 0.5) / (expectations[sentence] + 1))
                least_mutual = min(least_mutual, log_ratio - expectations[sentence])
                needed[sentence] = 1
            at = (side + 1) * SIDE_COLUMNS - 4
            out[row, at], out[row, at + 1] = _squash(total), _squash(least_needed)
            out[row, at + 2], out[row, at + 3] = min(3, least_share / 2), _squash(least_mutual)

        # What would be lost by cutting the bead in two, at the place where that is least.
        crossing = np.inf if min(a, b) > 1 else 0.0
        for down in range(1, a):
            for across in range(1, b):
                cut = 0.0
                for k in range(a):
                    for c in range(across if k < down else 0, b if k < down else across):
                        cut += log_ratios[origin[i + k] + j + c]
                crossing = min(crossing, cut)
        # What its first and last sentences share with the other side's neighbours.
        before = log_ratios[origin[i] + j - 1] if j > low[i] else 0.0
        before += log_ratios[origin[i - 1] + j] if i > 0 and j < high[i] else 0.0
        after = log_ratios[origin[i + a - 1] + j + b] if j + b < high[i + a] else 0.0
        after += log_ratios[origin[i + a] + j + b - 1] if i + a < n and j + b > low[i + a] else 0.0
        shared = (
            5 * drift / (mass + 1),
            5 * spread / (mass + 1),
            5 * early / (early_mass + 0.5),
            5 * late / (late_mass + 0.5),
            _squash(crossing),
            _squash(before),
            _squash(after),
        )
        for column in range(len(shared)):
            out[row, 2 * SIDE_COLUMNS + column] = shared[column]
