"""The punctuation by which subtitles mark turns and the ends of sentences."""

import re

DASHES = "-‐‑–—－"
STOPS = ".!?…。！？؟।"
CLOSERS = "\"'»«”“’)」』"
TURN = re.compile(rf"(?:[{DASHES}]{{1,2}}(?!\d)|>>+) ?")
LETTER = re.compile(r"[^\W_]")
_STOPS = tuple(STOPS)


def is_closed(text: str) -> bool:
    return text.rstrip(CLOSERS).endswith(_STOPS)


def starts_in_lower_case(text: str) -> bool:
    if text[:1].isalpha():
        return text[0].islower()
    first = LETTER.search(text)
    return bool(first and first[0].islower())


def is_in_capitals(text: str) -> bool:
    """Unlike `str.isupper`, false for a Chinese or Hebrew line with an acronym in it."""
    return text.isupper() and all(map(str.isupper, filter(str.isalpha, text)))


def without_turn(text: str) -> str:
    return text[turn.end() :] if (turn := TURN.match(text)) else text
