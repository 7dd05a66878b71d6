"""Forward-backward, Viterbi and minimum Bayes risk decoding on a lattice whose edges are beads."""

import math

import numpy as np

from cotext.normalizers.alignment.compiled import Floats, Ints, compiled, inlined

# A bead joins `a` source sentences from `i` to `b` target sentences from `j`. It leads from node
# `start` to node `end`. Edges are sorted by `start`.
EDGE = np.dtype(
    [("start", "i4"), ("end", "i4"), ("i", "i4"), ("j", "i4"), ("a", "i2"), ("b", "i2")]
)
# Compiled callers pass np.bool_, since numba would compile a second copy for a literal.
Flag = bool | np.bool_
IMPOSSIBLE = -1e30
# Untranslated sentences come in runs, so one that follows another gets this much more.
RUN_BONUS = 1.5
# A wrong bead costs precision, so one adds to the expected F1 only if it is likelier than this.
BREAK_EVEN = 0.3
BEAM = 10.0


@inlined
def _combine(x: float, y: float, sum_paths: Flag) -> float:
    gap = abs(x - y)
    return max(x, y) + math.log1p(math.exp(-gap)) if sum_paths and gap < 16 else max(x, y)


@inlined
def _count_nodes(edges: np.ndarray) -> int:
    last = 0
    for edge in edges:
        last = max(last, edge["end"])
    return last + 1


@compiled
def marginals(edges: np.ndarray, scores: Floats, sum_paths: Flag) -> tuple[Floats, float]:
    """Forward-backward: the log marginal of each edge, and the log partition function.

    Without `sum_paths` these are max-marginals (Viterbi): how far the best path through an edge
    falls short of the best path, and the score of that.
    """
    nodes = _count_nodes(edges)
    through = np.empty(len(edges))
    # [node, whether the bead that leads to it is one-sided]
    forward = np.full((nodes, 2), IMPOSSIBLE)
    forward[0, 0] = 0.0
    node, to_pair, to_single = -1, 0.0, 0.0
    for index in range(len(edges)):
        edge = edges[index]
        if edge["start"] != node:
            node = edge["start"]
            to_pair = _combine(forward[node, 0], forward[node, 1], sum_paths)
            to_single = _combine(forward[node, 0], forward[node, 1] + RUN_BONUS, sum_paths)
        single = int(edge["a"] * edge["b"] == 0)
        through[index] = (to_single if single else to_pair) + scores[index]
        forward[edge["end"], single] = _combine(
            forward[edge["end"], single], through[index], sum_paths
        )
    total = _combine(forward[-1, 0], forward[-1, 1], sum_paths)

    backward = np.full((nodes, 2), IMPOSSIBLE)
    backward[-1] = 0.0
    by_pair = by_single = IMPOSSIBLE
    for index in range(len(edges) - 1, -1, -1):
        edge = edges[index]
        single = int(edge["a"] * edge["b"] == 0)
        rest = backward[edge["end"], single]
        through[index] += rest - total
        if single:
            by_single = _combine(by_single, rest + scores[index], sum_paths)
        else:
            by_pair = _combine(by_pair, rest + scores[index], sum_paths)
        if index == 0 or edges[index - 1]["start"] != edge["start"]:
            backward[edge["start"], 0] = _combine(by_pair, by_single, sum_paths)
            backward[edge["start"], 1] = _combine(by_pair, by_single + RUN_BONUS, sum_paths)
            by_pair = by_single = IMPOSSIBLE
    return through, total


@compiled
def _best_path(edges: np.ndarray, rewards: Floats) -> Ints:
    """The edges of the path with the greatest sum of rewards."""
    node = _count_nodes(edges) - 1
    best, arrival = np.full(node + 1, -np.inf), np.zeros(node + 1, np.int64)
    best[0] = 0.0
    for index in range(len(edges)):
        edge = edges[index]
        if best[edge["start"]] + rewards[index] > best[edge["end"]]:
            best[edge["end"]], arrival[edge["end"]] = best[edge["start"]] + rewards[index], index
    path = np.empty(node, np.int64)
    first = len(path)
    while node:
        first -= 1
        path[first] = arrival[node]
        node = edges[arrival[node]]["start"]
    return path[first:]


@compiled
def choose_beads(edges: np.ndarray, scores: Floats, n: int, m: int) -> tuple[Ints, Floats]:
    """The path with the most right beads to be expected, and the probability of each.

    A bead is a row of (first source, end source, first target, end target).
    """
    probabilities, _ = marginals(edges, scores, np.bool_(True))
    # A sentence that stands alone is one bead, whichever edge passes over it.
    alone, rewards = np.zeros(n + m), np.empty(len(edges))
    for index, edge in enumerate(edges):
        probabilities[index] = math.exp(probabilities[index])
        if edge["a"] * edge["b"] == 0:
            alone[edge["i"] if edge["a"] else n + edge["j"]] += probabilities[index]
    for index, edge in enumerate(edges):
        worth = 1.0
        if edge["a"] * edge["b"] == 0:
            probabilities[index] = alone[edge["i"] if edge["a"] else n + edge["j"]]
            worth = 0.5  # two sentences left alone count for as much as one pair
        rewards[index] = worth * (probabilities[index] - BREAK_EVEN)
    path = _best_path(edges, rewards)
    beads, confidence = np.empty((len(path), 4), np.int64), np.empty(len(path))
    for row, index in enumerate(path):
        edge = edges[index]
        beads[row, 0], beads[row, 1] = edge["i"], edge["i"] + edge["a"]
        beads[row, 2], beads[row, 3] = edge["j"], edge["j"] + edge["b"]
        confidence[row] = np.rint(min(1.0, probabilities[index]) * 1e4) / 1e4
    return beads, confidence


@compiled
def prune(
    edges: np.ndarray, scores: Floats, low: Ints, origin: Ints
) -> tuple[np.ndarray, Floats, np.ndarray]:
    """Return the edges near the best path, their scores, and that path.

    Each pair that stays keeps a way round it, so that its sentences can still be left unaligned.
    """
    max_marginals, _ = marginals(edges, scores, np.bool_(False))
    detours = np.zeros((_count_nodes(edges), 2), np.bool_)  # [node, down or across]
    for index, edge in enumerate(edges):
        i, j, a, b = edge["i"], edge["j"], edge["a"], edge["b"]
        if max_marginals[index] > -BEAM and a * b and low[i + a] <= j:
            for step in range(a):
                detours[origin[i + step] + j, 0] = True
            for step in range(b):
                detours[origin[i + a] + j + step, 1] = True
    kept, kept_scores, count = np.empty_like(edges), np.empty(len(edges)), 0
    for index, edge in enumerate(edges):
        single = edge["a"] * edge["b"] == 0
        if max_marginals[index] > -BEAM or (single and detours[edge["start"], edge["b"]]):
            kept[count], kept_scores[count], max_marginals[count] = (
                edge,
                scores[index],
                max_marginals[index],
            )
            count += 1
    kept = kept[:count].copy()
    return kept, kept_scores[:count].copy(), kept[_best_path(kept, max_marginals)]
