"""Windows of sentences on one line, joined by `_eos` as context-aware toolkits have them."""

import re

from cotext.examples import SEPARATOR

_SEPARATOR = re.compile(rf"(?<!\S){SEPARATOR}(?!\S)")


def split_window(line: str) -> list[str]:
    if "_" not in line:
        return [line]
    return [sentence.strip() for sentence in _SEPARATOR.split(line)]
