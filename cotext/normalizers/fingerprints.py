"""Hashes by which two texts count as the same: their letters and digits, in lower case."""

import re

from xxhash import xxh3_64_intdigest

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_STOP = re.compile(r"[.!?。！？]")
# Shorter stretches, such as "Further studies are needed", recur by chance.
_TELLING_BYTES = 40


def fingerprint(text: str) -> int:
    return xxh3_64_intdigest(_letters_and_digits(text))


def overlap_keys(text: str) -> list[int]:
    """The fingerprint of `text`, then those of its long stretches between full stops.

    Two texts share a key even if one holds the other's sentence beside a second sentence.
    """
    stretches = [stretch for part in _STOP.split(text) if (stretch := _letters_and_digits(part))]
    keys = [xxh3_64_intdigest(b"".join(stretches))]
    if len(stretches) > 1:
        keys += [xxh3_64_intdigest(part) for part in stretches if len(part) >= _TELLING_BYTES]
    return keys


def _letters_and_digits(text: str) -> bytes:
    # Deleting bytes is several times faster than the regular expression, which most text can skip.
    kept = text.casefold().encode().translate(None, _ASCII_NOT_ALPHANUMERIC)
    if kept.isascii() or (decoded := kept.decode()).isalnum():
        return kept
    return _NOT_ALPHANUMERIC.sub("", decoded).encode()
