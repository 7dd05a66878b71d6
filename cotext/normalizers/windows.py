"""Windows of sentences on one line, joined by `_eos` as context-aware toolkits have them."""

import re
from collections.abc import Sequence

from cotext.examples import ESCAPED_SEPARATOR, SEPARATOR

_WRITTEN = str(SEPARATOR)
_SEPARATOR = re.compile(rf"(?<!\S){SEPARATOR}(?!\S)")


def join_window(sentences: Sequence[str]) -> str:
    """A sentence that spells the separator gets a space into it, so that it stays one sentence."""
    return f" {_WRITTEN} ".join(
        [sentence.replace(_WRITTEN, ESCAPED_SEPARATOR) for sentence in sentences]
    )


def split_window(line: str) -> list[str]:
    if _WRITTEN not in line:
        return [line]
    return [sentence.strip() for sentence in _SEPARATOR.split(line)]
