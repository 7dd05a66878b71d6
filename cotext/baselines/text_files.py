"""Other people's output, a line a segment."""

import sys
from math import isnan
from pathlib import Path

from cotext.errors import CotextError


def read_lines(file: str | Path) -> list[str]:
    """Of a file that may be compressed, or of standard input for `-`."""
    name = "standard input" if str(file) == "-" else file
    try:
        if str(file) == "-":
            data = sys.stdin.buffer.read()
        else:
            from xopen import xopen

            with xopen(file, "rb", threads=0) as stream:
                data = stream.read()
        text = data.decode("utf-8-sig")
    except UnicodeError:
        text = "\0"
    except (OSError, EOFError) as error:
        raise CotextError(f"{name}: {getattr(error, 'strerror', None) or error}") from None
    if "\0" in text:
        raise CotextError(f"{name}: is not UTF-8 text; save it as UTF-8")
    # Not `splitlines`, which also breaks at characters that may stand inside a sentence.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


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
