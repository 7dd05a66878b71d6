"""The error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class CotextError(Exception):
    """Bad input or settings. The message is one line that names the file and the cause."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around imports of what an optional part of cotext needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"pip install 'cotext[{extra}]'"
        raise CotextError(f"{error.name} is not installed: {advice}") from None
