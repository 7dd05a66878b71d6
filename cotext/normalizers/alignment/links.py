"""Finds the tokens of a document that may translate each other."""

from typing import NamedTuple

import numpy as np

from cotext.normalizers.alignment.bitext import MAX_SOUNDS, SOUND_BITS, TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled, inlined
from cotext.normalizers.alignment.lexicon import Dictionary

# Words come in bursts, so a word's frequency is that among the tokens this near, either way,
NEAR_TOKENS = 200
# mixed with this many tokens at the corpus's frequency.
CORPUS_TOKENS = 200.0
# The least that a link's two odds may add up to. It leaves out the commonest words.
MIN_ODDS = 45.0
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
TOKEN_STATS = np.dtype(
    [
        ("rarity", "f4"),  # one over the token's frequency
        ("cognate_rarity", "f4"),
        ("share", "f4"),  # the weight of one occurrence in the dictionary; spelling counts as one
        ("spelling", "f4"),  # the probability that it is translated by a cognate unknown so far
        ("first_pair", "i4"),
        ("end_pair", "i4"),
    ]
)


class TokenLinks(NamedTuple):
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
    while size < 2 * len(token_keys):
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
def _cognate_similarity(sounds: int, others: int) -> float:
    """How far to trust two words that begin alike, by how long they stay so."""
    if sounds == others:
        return 1.0
    difference = sounds ^ others
    if difference >> SOUND_BITS * (MAX_SOUNDS - 6) == 0:
        return 1.0
    return 0.6 if difference >> SOUND_BITS * (MAX_SOUNDS - 5) == 0 else 0.25


@compiled
def find_links(
    bitext: TokenisedBitext,
    dictionary: Dictionary,
    folds: Ints,
    low: Ints,
    high: Ints,
    commonest: int,
) -> TokenLinks:
    """Link source sentence i to target sentences low[i] to high[i + 1].

    Words that occur over `commonest` times on a side are left out.
    """
    n, tokens, first_token = bitext.n, bitext.tokens, bitext.first_token
    words, partners, pair_counts, cognate_rates = dictionary
    split = first_token[n]
    word_keys, (word_groups, word_sizes, word_heads, word_next) = _chain(tokens["word"], split)
    _, (cognate_groups, cognate_sizes, cognate_heads, cognate_next) = _chain(
        tokens["cognate"], split
    )

    expected, stats = np.empty(len(tokens), np.float32), np.empty(len(tokens), TOKEN_STATS)
    near_words, near_cognates = (
        np.zeros(len(word_keys), np.int32),
        np.zeros(len(word_keys), np.int32),
    )
    row = behind = ahead = 0
    for sentence in range(n + bitext.m):
        side = int(sentence >= n)
        while side and row < n - 1 and low[row] + high[row + 1] < 2 * (sentence - n):
            row += 1
        fold = folds[row if side else sentence]
        start, end = (split, len(tokens)) if side else (0, split)
        while ahead < min(end, first_token[sentence + 1] + NEAR_TOKENS):
            near_words[word_groups[ahead]] += 1
            near_cognates[cognate_groups[ahead]] += 1
            ahead += 1
        while behind < max(start, first_token[sentence] - NEAR_TOKENS):
            near_words[word_groups[behind]] -= 1
            near_cognates[cognate_groups[behind]] -= 1
            behind += 1
        total = CORPUS_TOKENS + ahead - behind
        for token in range(first_token[sentence], first_token[sentence + 1]):
            word, own = words[side, _word_slot(words, side, tokens[token]["word"])], stats[token]
            # The occurrence that is linked says little of how common the word is.
            prior = CORPUS_TOKENS * word["frequency"] - 0.7
            own["rarity"] = total / (prior + near_words[word_groups[token]])
            own["cognate_rarity"] = total / (prior + near_cognates[cognate_groups[token]])
            own["share"] = share = 1 / (word["seen"][fold] + 1)
            own["spelling"] = spelling = share * cognate_rates[side, tokens[token]["kind"]]
            own["first_pair"], own["end_pair"] = word["first_pair"], word["end_pair"]
            expected[token] = min(0.95, word["translated"][fold] * (1 - share) / 255 + spelling)

    links = np.empty(len(tokens) + 1024, LINK)
    latest = np.full(len(tokens), -1, np.int64)  # the last link made to each target token
    count = token = 0
    while token < split:
        while token < split:
            source = stats[token]
            first_pair, end_pair = source["first_pair"], source["end_pair"]
            if count + (end_pair - first_pair + 1) * MAX_LINKS_A_WORD > len(links):
                break
            sentence, first_link = tokens[token]["sentence"], count
            left, right = first_token[n + low[sentence]], first_token[n + high[sentence + 1]]
            fold = folds[sentence]
            if word_sizes[word_groups[token], 0] > commonest:
                end_pair = first_pair
            for pair in range(first_pair, end_pair):
                group = _group(word_keys, partners[pair])
                other = word_heads[group]
                while 0 <= other < left:
                    word_heads[group] = other = word_next[other]
                if other < 0 or other >= right or word_sizes[group, 1] > commonest:
                    continue
                together = pair_counts[pair, fold]
                src_odds = together * source["share"] * stats[other]["rarity"]
                tgt_odds = together * stats[other]["share"] * source["rarity"]
                limit = count + MAX_LINKS_A_WORD if src_odds + tgt_odds > MIN_ODDS else count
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
                similarity = _cognate_similarity(tokens[token]["sounds"], tokens[other]["sounds"])
                src_odds = similarity * source["spelling"] * stats[other]["cognate_rarity"]
                tgt_odds = similarity * stats[other]["spelling"] * source["cognate_rarity"]
                if latest[other] >= first_link:
                    links[latest[other]]["src_odds"] += src_odds
                    links[latest[other]]["tgt_odds"] += tgt_odds
                elif src_odds + tgt_odds > MIN_ODDS:
                    link = links[count]
                    link["src"], link["tgt"] = token, other
                    link["src_odds"], link["tgt_odds"] = src_odds, tgt_odds
                    count += 1
                other = cognate_next[other]
            token += 1
        # Growing the array apart from the inner loop keeps reference counting out of it.
        if token < split:
            links = np.concatenate((links, np.empty(len(links), LINK)))
    return TokenLinks(links[:count], expected)
