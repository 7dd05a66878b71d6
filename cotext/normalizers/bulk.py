"""Whole columns of text at once. A pattern picks out the few that need a call in Python."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from cotext.normalizers.cleaning import clean

# All that `clean` may change: anything but single spaces between ASCII and everyday Latin,
# Greek and Cyrillic letters, less those that open tags, entities or mojibake.
_UNCLEAN = "[^ -%'-;=-~ÀÁÄ-őŔ-şŢ-ŷŹ-żΆΈ-ΊΌΎ-ΡΣ-ώЁА-яё]|^ | $|  "


def clean_all(texts: pa.Array) -> pa.Array:
    return redo(texts, texts, _UNCLEAN, clean)


def redo(
    results: pa.Array, texts: pa.Array, pattern: str, function: Callable[[str], str]
) -> pa.Array:
    """`results`, with `function(text)` instead for each of `texts` that holds the RE2 `pattern`."""
    chosen = pc.match_substring_regex(texts, pattern)
    if not chosen.true_count:
        return results
    redone = pa.array(map(function, texts.filter(chosen).to_pylist()), pa.string())
    return pc.replace_with_mask(results, chosen, redone)
