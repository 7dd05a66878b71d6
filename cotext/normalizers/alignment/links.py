"""Finds the tokens of a document that may translate each other."""

from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.bitext import MAX_SOUNDS, SOUND_BITS, Bitext
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled, inlined
from cotext.normalizers.alignment.lexicon import Dictionary

# A word's frequency is its document's, mixed with this many tokens at the corpus's.
CORPUS_TOKENS = 300.0
# Spelling counts for as much as this many sightings of a word in the dictionary.
SPELLING_WEIGHT = 1.0
# A link must be this many times likelier in a translation than between any two tokens.
MIN_ODDS = 12.0
# Bounds the work on sentences that repeat one word without end.
MAX_LINKS_A_WORD = 32

LINK = np.dtype(
    [
        ("src", "i4"),
        ("tgt", "i4"),
        ("src_odds", "f4"),  # P(target token | source token) / P(target token)
        ("tgt_odds", "f4"),
    ]
)


class Links(NamedTuple):
    links: np.ndarray  # in order of source token
    expected: Floats  # [token]: the probability that it has a link to its translation


class _Chains(NamedTuple):
    """Tokens grouped by a key."""

    groups: Ints  # [token]
    sizes: Ints  # [group, side]
    heads: Ints  # [group]: its first target token that is still within reach, or -1
    following: Ints  # [target token]: the next of its group, or -1


@inlined
def _word_slot(words: np.ndarray, side: int, word: int) -> int:
    """The word's slot, or an empty one, whose counts are zero."""
    last = words.shape[1] - 1
    slot = (word >> 1) & last
    while words[side, slot]["word"] != word and words[side, slot]["word"] != 0:
        slot = (slot + 1) & last
    return int(slot)


@inlined
def _group(keys: Ints, key: int) -> int:
    last = len(keys) - 1
    slot = (key * 0x9E3779B1 >> 20) & last
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & last
    return int(slot)


@compiled
def _chain(token_keys: Ints, split: int) -> tuple[Ints, _Chains]:
    size = 16
    while size < 1.5 * len(token_keys):
        size *= 2
    keys, sizes = np.zeros(size, np.int32), np.zeros((size, 2), np.int32)
    heads = np.full(size, -1, np.int32)
    groups, following = np.empty(len(token_keys), np.int32), np.empty(len(token_keys), np.int32)
    for token in range(len(token_keys) - 1, -1, -1):
        # Tokens without a key share the empty group, which stays without members.
        groups[token] = group = _group(keys, token_keys[token])
        if token_keys[token] != 0:
            keys[group] = token_keys[token]
            sizes[group, int(token >= split)] += 1
            if token >= split:
                following[token], heads[group] = heads[group], token
    return keys, _Chains(groups, sizes, heads, following)


@inlined
def _likeness(sounds: int, others: int) -> float:
    """How far to trust two words that begin alike, by how long they stay so."""
    if sounds == others:
        return 1.0
    difference = sounds ^ others
    if difference >> SOUND_BITS * (MAX_SOUNDS - 6) == 0:
        return 1.0
    return 0.6 if difference >> SOUND_BITS * (MAX_SOUNDS - 5) == 0 else 0.25


@compiled
def find_links(
    bitext: Bitext, dictionary: Dictionary, folds: Ints, low: Ints, high: Ints, commonest: int
) -> Links:
    """Link source sentence i to target sentences low[i] to high[i + 1].

    Words that occur over `commonest` times on a side are left out.
    """
    n, tokens, first_token = bitext.n, bitext.tokens, bitext.first_token
    words, counts, partners, pair_counts, cognate_rates = dictionary
    split = first_token[n]
    word_keys, (word_groups, word_sizes, word_heads, word_next) = _chain(tokens["word"], split)
    _, (cognate_groups, cognate_sizes, cognate_heads, cognate_next) = _chain(
        tokens["cognate"], split
    )

    slots = np.empty(len(tokens), np.int32)
    expected = np.empty(len(tokens), np.float32)
    # [token, (as a word, as a cognate)]: one over its frequency, and the cognate's probability
    rarity, spelling = np.empty((len(tokens), 2), np.float32), np.empty(len(tokens), np.float32)
    row = 0
    for sentence in range(n + bitext.m):
        side = int(sentence >= n)
        while side and row < n - 1 and low[row] + high[row + 1] < 2 * (sentence - n):
            row += 1
        fold = folds[row if side else sentence]
        total = CORPUS_TOKENS + (len(tokens) - split if side else split)
        for token in range(first_token[sentence], first_token[sentence + 1]):
            slots[token] = slot = _word_slot(words, side, tokens[token]["word"])
            # The occurrence that is linked says little of how common the word is.
            prior = CORPUS_TOKENS * words[side, slot]["frequency"] - 0.7
            rarity[token, 0] = total / (prior + word_sizes[word_groups[token], side])
            rarity[token, 1] = total / (prior + max(1, cognate_sizes[cognate_groups[token], side]))
            seen = counts[side, slot, fold, 0] + SPELLING_WEIGHT
            spelling[token] = SPELLING_WEIGHT * cognate_rates[side, tokens[token]["kind"]] / seen
            expected[token] = min(0.95, counts[side, slot, fold, 1] / seen + spelling[token])

    links = np.empty(4 * len(tokens) + 4096, LINK)
    latest = np.full(len(tokens), -1, np.int64)  # the last link made to each target token
    count = token = 0
    while token < split:
        # Growing the array apart from the inner loop keeps reference counting out of it.
        links = np.concatenate((links, np.empty(len(links), LINK))) if token else links
        while token < split:
            source = words[0, slots[token]]
            first_pair, end_pair = source["first_pair"], source["end_pair"]
            if count + (end_pair - first_pair + 1) * MAX_LINKS_A_WORD > len(links):
                break
            sentence, own = tokens[token]["sentence"], count
            left, right = first_token[n + low[sentence]], first_token[n + high[sentence + 1]]
            fold = folds[sentence]
            seen = counts[0, slots[token], fold, 0] + SPELLING_WEIGHT
            if word_sizes[word_groups[token], 0] > commonest:
                end_pair = first_pair
            for pair in range(first_pair, end_pair):
                group = _group(word_keys, words[1, partners[pair]]["word"])
                other = word_heads[group]
                while 0 <= other < left:
                    word_heads[group] = other = word_next[other]
                if other < 0 or other >= right or word_sizes[group, 1] > commonest:
                    continue
                together = pair_counts[pair, fold]
                src_odds = together / seen * rarity[other, 0]
                other_seen = counts[1, partners[pair], fold, 0] + SPELLING_WEIGHT
                tgt_odds = together / other_seen * rarity[token, 0]
                limit = count + MAX_LINKS_A_WORD if src_odds + tgt_odds > 2 * MIN_ODDS else count
                while 0 <= other < right and count < limit:
                    link = links[count]
                    link["src"], link["tgt"] = token, other
                    link["src_odds"], link["tgt_odds"] = src_odds, tgt_odds
                    latest[other] = count
                    count, other = count + 1, word_next[other]

            group = cognate_groups[token]
            other = cognate_heads[group] if tokens[token]["cognate"] != 0 else -1
            while 0 <= other < left:
                cognate_heads[group] = other = cognate_next[other]
            common = max(cognate_sizes[group, 0], cognate_sizes[group, 1]) > commonest
            for _ in range(0 if common else MAX_LINKS_A_WORD):
                if other < 0 or other >= right:
                    break
                likeness = _likeness(tokens[token]["sounds"], tokens[other]["sounds"])
                src_odds = likeness * spelling[token] * rarity[other, 1]
                tgt_odds = likeness * spelling[other] * rarity[token, 1]
                if latest[other] >= own:
                    links[latest[other]]["src_odds"] += src_odds
                    links[latest[other]]["tgt_odds"] += tgt_odds
                elif src_odds + tgt_odds > 2 * MIN_ODDS:
                    link = links[count]
                    link["src"], link["tgt"] = token, other
                    link["src_odds"], link["tgt_odds"] = src_odds, tgt_odds
                    count += 1
                other = cognate_next[other]
            token += 1
    return Links(links[:count], expected)
