"""Whole columns of text at once. A pattern picks out the few that need a call in Python."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.normalizers.cleaning import (
    LONGEST_PLACEHOLDER,
    clean,
    is_placeholder,
)
from cotext.normalizers.tables import load_table
from cotext.release.columns import hashes_of

# All that `clean` may change: anything but single spaces between ASCII, everyday Latin, Greek and
# Cyrillic letters and typographic marks, less what opens a tag, an entity or mojibake.
_TYPOGRAPHY = "«»°‘’“”„–—…€œŒ"
_UNCLEAN = (
    f"[^ -%'-;=-~ÀÁÄ-őŔ-şŢ-ŷŹ-żΆΈ-ΊΌΎ-ΡΣ-ώЁА-яё{_TYPOGRAPHY}]|^ | $|  "
    f"|[Ä-ß][{_TYPOGRAPHY}]|[à-ô][{_TYPOGRAPHY}]{{2}}|â€|[РС]°"
)
_TEXTS_WORTH_A_SCREEN = 2_000  # Arrow compiles a pattern at each call
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_OUTER_MARKS = r"^[^\pL\pN]+|[^\pL\pM\pN]+$"


def joined(*parts: pa.Array | pa.ChunkedArray | np.ndarray | str) -> pa.Array:
    """Columns of text or numbers, and fixed text, put end to end."""
    texts = (part if isinstance(part, str) else pc.cast(part, pa.string()) for part in parts)
    return pc.binary_join_element_wise(*texts, "")


def clean_all(texts: pa.Array) -> pa.Array:
    suspects = pc.match_substring_regex(texts, _UNCLEAN)
    if not suspects.true_count:
        return texts
    own = texts.filter(suspects)
    # Most need no more than their white space mended, such as the line breaks of subtitles.
    cleaned = pc.binary_join(
        pc.ascii_split_whitespace(pc.ascii_trim_whitespace(own)), pa.scalar(" ", own.type)
    )
    if (rest := pc.match_substring_regex(cleaned, _UNCLEAN)).true_count:
        redone = pa.array(map(clean, own.filter(rest).to_pylist()), own.type)
        cleaned = pc.replace_with_mask(cleaned, rest, redone)
    return pc.replace_with_mask(texts, suspects, cleaned)


def are_placeholders(texts: pa.Array) -> np.ndarray:
    """What `is_placeholder` says of each of some clean texts."""
    found: np.ndarray = pc.binary_length(texts).to_numpy() <= 3 * LONGEST_PLACEHOLDER  # in bytes
    if found.sum() >= _TEXTS_WORTH_A_SCREEN:
        matches = [pc.match_substring_regex(texts, screen) for screen in _placeholder_screens()]
        found &= np.any(matches, axis=0)
    found[found] = list(map(is_placeholder, texts.filter(found).to_pylist()))
    return found


@cache
def _placeholder_screens() -> list[str]:
    """The placeholders' patterns, which are over folded words, loosened to fit the text itself.

    One pattern for all languages, or a class of all letters, would outgrow RE2's fast automaton.
    """
    gap = "[^0-9a-zа-я一-鿿]"
    loosened = {" ": f"(?:{gap}+)", r"\w": "."} | {c: f"[{c}À-ɏёй]" for c in "aeiouеи"}
    patterns = (
        re.sub(r"\\w|.", lambda c: loosened.get(c[0], c[0]), "|".join(own))
        for own in load_table("placeholders").values()
    )
    return [f"(?i)^{gap}*(?:{pattern}){gap}*$" for pattern in patterns]


def redo(
    results: pa.Array, texts: pa.Array, pattern: str, function: Callable[[str], str]
) -> pa.Array:
    """`results`, with `function(text)` instead for each of `texts` that holds the RE2 `pattern`."""
    chosen = pc.match_substring_regex(texts, pattern)
    if not chosen.true_count:
        return results
    redone = pa.array(map(function, texts.filter(chosen).to_pylist()), pa.string())
    return pc.replace_with_mask(results, chosen, redone)


def without_spaces(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Clean text has no white space but the space."""
    return pc.replace_substring(texts, " ", "")


def words_of(texts: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the index of its text and its hash, less case and outer punctuation."""
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    spaced = texts
    if pc.match_substring_regex(texts, _IDEOGRAPH).true_count:
        spaced = pc.replace_substring_regex(texts, _IDEOGRAPH, r" \0 ")
    tokens = pc.ascii_split_whitespace(spaced)
    encoded = pc.dictionary_encode(tokens.flatten())
    words = pc.utf8_lower(pc.replace_substring_regex(encoded.dictionary, _OUTER_MARKS, ""))
    indices = encoded.indices.to_numpy()
    is_word = (pc.binary_length(words).to_numpy() > 0)[indices]
    owners = tokens.value_parent_indices().to_numpy()
    return owners[is_word], hashes_of(words)[indices[is_word]]
