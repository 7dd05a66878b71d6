"""Other people's output, a line a segment."""

import sys
from math import isnan
from pathlib import Path
from unicodedata import normalize

from cotext.corpora.readers.text.text_lines import (
    MAX_LINE_CHARACTERS,
    OverlongLineError,
    split_lines,
)
from cotext.errors import CotextError
from cotext.files import decoded


def read_lines(file: str | Path) -> list[str]:
    """Of a file that may be compressed, or of standard input for `-`. In NFC, as releases are."""
    return [normalize("NFC", line) for line in _lines(file)]


def _lines(file: str | Path) -> list[str]:
    if str(file) == "-":
        text = decoded(sys.stdin.buffer.read(), "standard input")
        try:
            return [line for batch in split_lines([text.encode()]) for line in batch.to_pylist()]
        except OverlongLineError:
            cause = f"has a line of over {MAX_LINE_CHARACTERS:,} characters"
            raise CotextError(f"standard input: {cause}") from None
    from cotext.corpora.input_files import InputFile  # translating needs none of its libraries

    return list(InputFile.at(Path(file)).lines())


def read_exactly(file: str | Path, count: int, of_what: str) -> list[str]:
    """That many lines, after which only blank ones may follow."""
    lines = read_lines(file)
    if len(lines) < count or any(line.strip() for line in lines[count:]):
        raise CotextError(f"{file}: has {len(lines):,} lines, for {count:,} {of_what}")
    return lines[:count]


def read_losses(file: str | Path, count: int) -> list[float]:
    losses = []
    for number, line in enumerate(read_exactly(file, count, "candidates"), 1):
        try:
            losses.append(float(line))
        except ValueError:
            losses.append(float("nan"))
        if isnan(losses[-1]):
            raise CotextError(f"{file}: line {number} is {line[:40]!r}, not a number such as 12.5")
    return losses
