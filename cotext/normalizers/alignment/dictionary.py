"""Learns word translations from sentence pairs: IBM model 2, both directions in agreement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.bitext import KINDS, TOKEN, TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled
from cotext.normalizers.alignment.lexicon import FOLDS, WORD, Dictionary, source_folds
from cotext.normalizers.alignment.links import CORPUS_TOKENS, MIN_ODDS

ITERATIONS = 4
MAX_TOKENS = 120  # a pair costs the product of its sides' tokens
MIN_COUNT = 0.15
MIN_SHARE = 0.05  # of a word's translations
UNLINKED = 0.007  # the probability of a token given no partner
DIAGONAL = 15.0  # how fast a link's prior falls with its distance from the diagonal
# Before any pair is seen, by kind of token.
COGNATE_RATES = np.array([0.8, 0.5, 0.5, 0.3, 0.15, 0.08, 0.02, 0.0])
COGNATE_PRIOR_TOKENS = 30


class _TokenisedPairs(NamedTuple):
    slots: Ints  # [token]
    cognates: Ints  # [token]
    spans: Ints  # [pair, side, (first token, end token)]
    folds: Ints  # [pair]


def learn_dictionary(bitexts: Sequence[TokenisedBitext], pairs: Sequence[Ints]) -> Dictionary:
    """`pairs` has each bitext's beads, as rows of first and end source, first and end target."""
    spans: list[Ints] = [np.empty((0, 4), np.int64)]
    folds: list[Ints] = [np.empty(0, np.int64)]
    sides = [np.empty(0, bool)]
    total = 0
    for bitext, rows in zip(bitexts, pairs, strict=True):
        spans.append(total + bitext.first_token[rows + np.array([0, 0, bitext.n, bitext.n])])
        folds.append(source_folds(bitext)[rows[:, 0]])
        sides.append(bitext.tokens["sentence"] >= bitext.n)
        total += len(bitext.tokens)
    tokens = np.frombuffer(b"".join(bitext.tokens.data for bitext in bitexts), TOKEN)
    side, span = np.concatenate(sides).astype(np.int64), np.concatenate(spans).reshape(-1, 2, 2)
    usable = (np.diff(span)[:, :, 0] <= MAX_TOKENS).all(axis=1)

    words, slots = _index_words(tokens["word"].copy(), side)
    # In a few sentences, even a word that occurs once would seem common.
    words["frequency"] *= np.minimum(1, np.bincount(side, minlength=2) / CORPUS_TOKENS)[:, None]
    corpus = _TokenisedPairs(
        slots, tokens["cognate"].copy(), span[usable], np.concatenate(folds)[usable]
    )
    seen = _count_words(corpus, words.shape[1])
    cells, first_cell, first_pair, partners = _index_cells(corpus, words.shape[1])
    seen_in_all = seen.sum(axis=2)
    links, totals, kept = _run_em(corpus, cells, first_cell, len(partners), seen_in_all)
    chosen = _choose_pairs(words, first_pair, partners, totals, seen_in_all)
    translated, pair_counts = _count_links(corpus, cells, links, chosen, words.shape[1])
    known = np.nonzero(seen_in_all)
    seen, translated = _leave_each_fold_out(seen[known]), _leave_each_fold_out(translated[known])
    words["seen"][known] = np.minimum(seen, np.iinfo(np.uint16).max)
    words["translated"][known] = np.rint(255 * np.minimum(1, translated / np.maximum(seen, 1)))

    paired = np.flatnonzero(kept >= 0)
    group = side[paired] * KINDS + tokens["kind"][paired]
    hits, trials = (np.bincount(group, w, 2 * KINDS).reshape(2, -1) for w in (kept[paired], None))
    rates = (hits + COGNATE_PRIOR_TOKENS * COGNATE_RATES) / (trials + COGNATE_PRIOR_TOKENS)
    return Dictionary(
        words,
        words["word"][1, partners[chosen >= 0]],
        _leave_each_fold_out(pair_counts),
        rates.astype(np.float32),
    )


def _leave_each_fold_out(counts: Floats) -> Floats:
    rest: Floats = np.maximum(counts.sum(axis=-1, keepdims=True) - counts, 0)
    return rest


@compiled
def _index_words(keys: Ints, sides: Ints) -> tuple[np.ndarray, Ints]:
    """Put the words in hash tables that are at most half full, and give each token's slot."""
    slots = np.empty(len(keys), np.int32)
    share = 1 / np.array([len(keys) - sides.sum() + 1, sides.sum() + 1])
    size = 64
    while True:
        words, filled = np.zeros((2, size), WORD), np.zeros(2, np.int64)
        for token in range(len(keys)):
            side, slot = sides[token], (keys[token] >> 1) & (size - 1)
            while words[side, slot]["word"] != 0 and words[side, slot]["word"] != keys[token]:
                slot = (slot + 1) & (size - 1)
            filled[side] += words[side, slot]["word"] == 0
            if 2 * filled[side] > size:
                break
            words[side, slot]["word"] = keys[token]
            words[side, slot]["frequency"] += share[side]
            slots[token] = slot
        else:
            return words, slots
        size *= 2


@compiled
def _count_words(corpus: _TokenisedPairs, size: int) -> Floats:
    seen = np.zeros((2, size, FOLDS), np.float32)
    for pair in range(len(corpus.spans)):
        for side in range(2):
            for token in range(corpus.spans[pair, side, 0], corpus.spans[pair, side, 1]):
                seen[side, corpus.slots[token], corpus.folds[pair]] += 1
    return seen


@compiled
def _index_cells(corpus: _TokenisedPairs, size: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Number the word pairs that meet, and give each cell (two tokens of a pair) its number."""
    slots, spans = corpus.slots, corpus.spans
    first_cell = np.zeros(len(spans) + 1, np.int64)
    # Visiting the tokens of one source word together takes the place of a table of pairs.
    latest, earlier = np.full(size, -1), np.empty((len(slots), 2), np.int64)
    for pair in range(len(spans)):
        (first, end), (left, right) = spans[pair]
        first_cell[pair + 1] = first_cell[pair] + (end - first) * (right - left)
        for token in range(first, end):
            earlier[token, 0], earlier[token, 1] = latest[slots[token]], pair
            latest[slots[token]] = token
    cells, partners = np.empty(first_cell[-1], np.int32), np.empty(first_cell[-1] + 1, np.int32)
    first_pair, numbers = np.zeros(size + 1, np.int64), np.full(size, -1, np.int32)
    count = 0
    for word in range(size):
        token, own = latest[word], count
        while token >= 0:
            pair = earlier[token, 1]
            left, right = spans[pair, 1, 0], spans[pair, 1, 1]
            cell = first_cell[pair] + (token - spans[pair, 0, 0]) * (right - left)
            for other in range(right - left):
                partner = slots[left + other]
                new = numbers[partner] < own
                numbers[partner] = count if new else numbers[partner]
                partners[count] = partner
                count += new
                cells[cell + other] = numbers[partner]
            token = earlier[token, 0]
        first_pair[word + 1] = count
    return cells, first_cell, first_pair, partners[:count].copy()


@compiled
def _run_em(
    corpus: _TokenisedPairs, cells: Ints, first_cell: Ints, pairs: int, seen: Floats
) -> tuple[Floats, Floats, Ints]:
    """Return each cell's link strength, its sum by word pair, and which tokens have a cognate."""
    slots, cognates, spans = corpus.slots, corpus.cognates, corpus.spans
    one = np.float32(1)
    links, kept = np.empty(len(cells), np.float32), np.full(len(slots), -1, np.int8)
    totals = np.zeros(pairs, np.float32)
    columns, rarity = np.empty(MAX_TOKENS, np.float32), np.empty(MAX_TOKENS, np.float32)
    rows = np.empty(MAX_TOKENS, np.float32)
    for iteration in range(ITERATIONS + 1):
        counts, totals = totals, np.zeros(pairs, np.float32)
        for pair in range(len(spans)):
            (first, end), (left, right) = spans[pair]
            height, width = end - first, right - left
            grid = links[first_cell[pair] : first_cell[pair + 1]]
            numbers = cells[first_cell[pair] : first_cell[pair + 1]]
            if iteration == 0:
                kept[first:end] = kept[left:right] = 0
            for y in range(width):
                rarity[y], columns[y] = one / (seen[1, slots[left + y]] + one), UNLINKED
            for x in range(height):
                own_rarity = one / (seen[0, slots[first + x]] + one)
                cognate, row = cognates[first + x], np.float32(UNLINKED)
                place, step = np.float32((x + 0.5) / height - 0.5 / width), one / np.float32(width)
                for y in range(width):
                    cell = np.uint64(x * width + y)
                    distance = place - np.float32(y) * step
                    nearness = one / (one + np.float32(DIAGONAL) * distance * distance)
                    count = counts[np.uint32(numbers[cell])] if iteration else np.float32(0.1)
                    if cognate == cognates[np.uint64(left + y)] and cognate != 0:
                        count += one
                        kept[first + x] = kept[left + y] = 1
                    grid[cell] = strength = nearness * count
                    row += strength * rarity[y]
                    columns[y] += strength * own_rarity
                rows[x] = own_rarity / row
            for y in range(width):
                columns[y] = rarity[y] / columns[y]
            rows[:height], columns[:width] = np.sqrt(rows[:height]), np.sqrt(columns[:width])
            for x in range(height):
                for y in range(width):
                    cell = np.uint64(x * width + y)
                    grid[cell] *= rows[x] * columns[y]
                    totals[np.uint32(numbers[cell])] += grid[cell]
    return links, totals, kept


def _choose_pairs(
    words: np.ndarray, first_pair: Ints, partners: Ints, totals: Floats, seen: Floats
) -> Ints:
    """Number the word pairs that are worth keeping, and note each word's range in `words`."""
    pairs = np.flatnonzero(totals >= MIN_COUNT)
    src, tgt, together = (
        np.searchsorted(first_pair, pairs, "right") - 1,
        partners[pairs],
        totals[pairs],
    )
    odds = together / seen[0, src] / words["frequency"][1, tgt]
    odds += together / seen[1, tgt] / words["frequency"][0, src]
    useful = (odds > MIN_ODDS) & (together >= MIN_SHARE * np.bincount(src, together)[src])
    bounds = np.searchsorted(src[useful], np.arange(words.shape[1] + 1))
    words["first_pair"][0], words["end_pair"][0] = bounds[:-1], bounds[1:]
    chosen = np.full(len(totals), -1, np.int32)
    chosen[pairs[useful]] = np.arange(bounds[-1])
    return chosen


@compiled
def _count_links(
    corpus: _TokenisedPairs, cells: Ints, links: Floats, chosen: Ints, size: int
) -> tuple[Floats, Floats]:
    translated = np.zeros((2, size, FOLDS), np.float32)
    pair_counts = np.zeros(((chosen >= 0).sum(), FOLDS), np.float32)
    cell = 0
    for pair in range(len(corpus.spans)):
        (first, end), (left, right) = corpus.spans[pair]
        fold = corpus.folds[pair]
        for token in range(first, end):
            for other in range(left, right):
                if links[cell] > 0.02 and chosen[cells[cell]] >= 0:
                    pair_counts[chosen[cells[cell]], fold] += links[cell]
                    translated[0, corpus.slots[token], fold] += links[cell]
                    translated[1, corpus.slots[other], fold] += links[cell]
                cell += 1
    return translated, pair_counts
