"""Hashes by which two texts count as the same, for whole columns at once."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Shorter sentences, such as "Further studies are needed", recur by chance.
LONG_SENTENCE_BYTES = 40

# A code point's entry in the table: its kind, and up to two code points that stand for it.
_UNKNOWN, _LOWER, _UPPER, _DIGIT, _SIGN, _SPACE, _SEPARATOR = range(7)
_KIND, _IS_STOP, _FIRST, _SECOND, _CODE_POINT = 7, 8, 4, 25, (1 << 21) - 1
_STOPS = ".!?。！？"
_SEPARATORS = ".,;:!。，、；：！।"
_QUOTES = '"“”„«»「」'
_APOSTROPHES = "'‘’"
_SEED, _MULTIPLIER = np.uint64(0x243F6A8885A308D3), np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Fingerprints:
    """Of a column of texts."""

    # Of a text's letters and digits in lower case. It errs towards equal, so it finds leaks.
    loose: np.ndarray
    # Also of its signs, decimal points and combining marks. It errs towards different, so it
    # finds duplicates: "1.5 mg" is not "15 mg".
    strict: np.ndarray
    # The loose hash of each long stretch between full stops, and the index of its text.
    sentences: np.ndarray
    owners: np.ndarray

    @property
    def overlap_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """Keys, and the index of each one's text.

        Two texts share a key even if one holds the other's sentence beside a second sentence.
        """
        is_part = self.sentences != self.loose[self.owners]
        keys = np.append(self.loose, self.sentences[is_part])
        return keys, np.append(np.arange(len(self.loose)), self.owners[is_part])


def fingerprints(
    texts: pa.Array | pa.ChunkedArray, min_bytes: int = LONG_SENTENCE_BYTES
) -> Fingerprints:
    """A null is an empty text. A stretch is long if its letters and digits have `min_bytes`."""
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    texts = pc.fill_null(texts.cast(pa.large_string()), "")
    _, bounds, content = texts.buffers()
    offsets = np.frombuffer(bounds, np.int64, len(texts) + 1, 8 * texts.offset)
    data = np.frombuffer(content or b"", np.uint8)
    offsets.flags.writeable = data.flags.writeable = False  # one signature to compile
    table = _table()
    while True:
        unknown = np.zeros(len(table), bool)
        hashes = _hash_texts(data, offsets, table, unknown, min_bytes)
        if not unknown.any():
            return Fingerprints(*hashes)
        codes = np.flatnonzero(unknown)
        table[codes] = [_entry(chr(code)) for code in codes]


def is_among(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """`np.isin` for `known` keys that are sorted, without sorting them at each call."""
    if not len(known):
        return np.zeros(len(keys), bool)
    found: np.ndarray = known.take(np.searchsorted(known, keys), mode="clip") == keys
    return found


@cache
def _table() -> np.ndarray:
    """Other code points are entered when first met, since all would take a second."""
    table = np.zeros(0x110000, np.int64)
    for code in (*range(0x500), *range(0x2000, 0x2100)):
        table[code] = _entry(chr(code))
    return table


def _entry(character: str) -> int:
    stands_for = "".join(filter(str.isalnum, character.casefold()))
    if stands_for:
        kind = _DIGIT if character.isdigit() else _UPPER if character.isupper() else _LOWER
    elif character.isspace() or character in _QUOTES:
        kind = _SPACE
    else:
        kind = _SEPARATOR if character in _SEPARATORS else _SIGN
        is_dash = unicodedata.category(character) == "Pd" or character == "\N{MINUS SIGN}"
        stands_for = "-" if is_dash else "'" if character in _APOSTROPHES else character
    first, second, *_ = map(ord, stands_for + "\0\0")
    return kind | _IS_STOP * (character in _STOPS) | first << _FIRST | second << _SECOND


@numba.njit(inline="always")
def _step(state: np.uint64, code: int) -> np.uint64:
    state = (state ^ np.uint64(code)) * _MULTIPLIER
    return state ^ (state >> np.uint64(29))


@numba.njit(cache=True, nogil=True)
def _hash_texts(
    data: np.ndarray, offsets: np.ndarray, table: np.ndarray, unknown: np.ndarray, min_bytes: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    count = len(offsets) - 1
    loose_hashes, strict_hashes = np.empty(count, np.uint64), np.empty(count, np.uint64)
    room = (offsets[-1] - offsets[0]) // min_bytes + 1
    sentences, owners = np.empty(room, np.uint64), np.empty(room, np.int64)
    found = 0
    for text in range(count):
        loose = strict = sentence = _SEED
        at, end, sentence_bytes = offsets[text], offsets[text + 1], 0
        previous, previous_code, last_hashed = _SPACE, 0, _SPACE
        while at <= end:
            code, width = np.int64(data[np.uint64(at)]) if at < end else ord("."), 1
            if code >= 0x80:
                width = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
                code &= 0x7F >> width
                for more in range(at + 1, at + width):
                    code = code << 6 | data[more] & 0x3F
            at += width
            entry = table[np.uint64(code)]
            kind, first, second = entry & _KIND, entry >> _FIRST & _CODE_POINT, entry >> _SECOND
            if _LOWER <= kind <= _DIGIT:
                if kind == _UPPER and previous == _LOWER:  # mM is not mm
                    strict = _step(strict, 1)
                elif kind == _DIGIT and (
                    previous == _SEPARATOR or (previous == _SPACE and last_hashed == _DIGIT)
                ):
                    strict = _step(strict, previous_code)
                loose, sentence = _step(loose, first), _step(sentence, first)
                strict, last_hashed = _step(strict, first), kind
                if second:
                    loose, sentence = _step(loose, second), _step(sentence, second)
                    strict = _step(strict, second)
                sentence_bytes += width
            elif kind == _SIGN and not first == previous_code == ord("-"):  # "--" is one dash
                strict, last_hashed = _step(strict, first), kind
            elif kind == _UNKNOWN:
                unknown[code] = True
            if entry & _IS_STOP:
                if sentence_bytes >= min_bytes:
                    sentences[found], owners[found] = sentence, text
                    found += 1
                sentence, sentence_bytes = _SEED, 0
            previous, previous_code = kind, first
        loose_hashes[text], strict_hashes[text] = loose, strict
    return loose_hashes, strict_hashes, sentences[:found].copy(), owners[:found].copy()
