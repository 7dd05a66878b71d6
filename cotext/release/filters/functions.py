"""The functions that an expression may call. Each takes and returns whole columns."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_FOREIGN_DIGIT = r"[^\P{Nd}0-9]"
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def length(values: pa.Array) -> pa.Array:
    """Characters of a text, or items of a list."""
    return pc.list_value_length(values) if pa.types.is_list(values.type) else pc.utf8_length(values)


def words(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), 0, length(pc.ascii_split_whitespace(texts)))


def length_ratio(one: pa.Array, other: pa.Array) -> pa.Array:
    """The longer text's characters over the shorter's, so never below 1."""
    lengths = [pc.utf8_length(texts).cast(pa.float64()) for texts in (one, other)]
    longer = pc.max_element_wise(*lengths, skip_nulls=False)
    return pc.divide(longer, pc.min_element_wise(*lengths))


def numbers_agree(one: pa.Array, other: pa.Array) -> pa.Array:
    """Whether both have the same numbers in any order, separators aside: 1,200.5 is 1 200,5."""
    return pc.equal(_hash_of_numbers(one), _hash_of_numbers(other))


def matches(texts: pa.Array, pattern: str) -> pa.Array:
    """RE2 takes time in proportion to the text, whatever the pattern."""
    return pc.match_substring_regex(texts, pattern)


FUNCTIONS: dict[str, Callable[..., pa.Array]] = {
    each.__name__: each for each in (length, words, length_ratio, numbers_agree, matches)
}
OF_BOTH_SIDES = ("length_ratio", "numbers_agree")  # called without arguments, they take the pair


def _hash_of_numbers(texts: pa.Array) -> pa.Array:
    """For each text, the sum of its numbers' hashes."""
    # With a line break after each text, no number runs into the next.
    lines = pc.binary_join_element_wise(_with_ascii_digits(texts).fill_null(""), "\n", "")
    ends = np.cumsum(pc.binary_length(lines).to_numpy())
    text = np.frombuffer(lines.buffers()[2], np.uint8)[: ends[-1]]
    digits = np.flatnonzero(text - np.uint8(ord("0")) < 10)
    sums = np.zeros(len(texts), np.uint64)
    if len(digits):
        runs = np.flatnonzero(np.diff(digits, prepend=-2) > 1)
        sizes, starts = np.diff(runs, append=len(digits)), digits[runs]
        before = text[starts[1:] - 1]
        is_thousands = (before == ord(" ")) & (sizes[:-1] <= 3) & (sizes[1:] == 3)
        is_joined = np.isin(before, list(b".,'")) | is_thousands
        is_joined &= starts[1:] == starts[:-1] + sizes[:-1] + 1
        firsts = runs[np.append(True, ~is_joined)]
        # Read as integers, which wrap around, so that .05 is 0,05.
        sizes = np.diff(firsts, append=len(digits))
        powers = np.repeat(firsts + sizes - 1, sizes) - np.arange(len(digits))
        terms = (text[digits] - np.uint8(ord("0"))) * np.uint64(10) ** powers.astype(np.uint64)
        hashes = (np.add.reduceat(terms, firsts) + np.uint64(1)) * _MULTIPLIER
        hashes = (hashes ^ hashes >> np.uint64(32)) * _MULTIPLIER
        owners = np.searchsorted(ends, digits[firsts], side="right")
        np.add.at(sums, owners, hashes ^ hashes >> np.uint64(29))
    return pa.array(sums, mask=np.asarray(texts.is_null()))


def _with_ascii_digits(texts: pa.Array) -> pa.Array:
    chosen = pc.match_substring_regex(texts, _FOREIGN_DIGIT).fill_null(False)
    rewritten = [
        "".join(str(unicodedata.decimal(character, character)) for character in text)
        for text in texts.filter(chosen).to_pylist()
    ]
    return pc.replace_with_mask(texts, chosen, pa.array(rewritten)) if rewritten else texts
