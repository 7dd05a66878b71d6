"""What the tokeniser needs to know of each character, in any script."""

import unicodedata

import numpy as np
import regex
from anyascii import anyascii

from cotext.normalizers.alignment.compiled import Ints, compiled

# Categories. Zero stands for a character that has not been described yet.
LOWER, UPPER, CASELESS, DIGIT, IDEOGRAPH, UNSPACED, MARK, SPACE, SIGN = range(1, 10)
# A length counts half-letters, so that dense scripts come out about as long as alphabets.
LETTER_WIDTH = 2

TRAITS = np.dtype([("folded", "u4"), ("category", "u1"), ("sound", "u1"), ("width", "u2")])
_table = np.zeros(0x110000, TRAITS)

_SCRIPTS = (
    (regex.compile(r"\p{Han}"), IDEOGRAPH, 6),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}ー]"), UNSPACED, 3),
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"), UNSPACED, 2),
    (regex.compile(r"\p{Hangul}"), CASELESS, 4),
)
# Letters that stand in for each other when a word is borrowed or transliterated.
_SOUNDS = str.maketrans("cqzwyj", "kksvii")
_SIGNS = {"。": ".", "।": ".", "…": "…", "’": "'", "‘": "'", "¿": "¿", "¡": "¿", "、": ","}
_SIGNS |= dict.fromkeys("«»“”„「」『』《》", '"') | {"[": "(", "]": ")"}


def sound_code(letter: str) -> int:
    return ord(letter) - ord("a") + 1


def read_characters(text: str) -> tuple[Ints, np.ndarray]:
    """Return the code points of `text`, and a table that has the traits of each."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if not _all_described(codes, _table):
        for code in np.unique(codes[_table["category"][codes] == 0]):
            _table[code] = _describe(chr(code))
    return codes, _table


@compiled
def _all_described(codes: Ints, table: np.ndarray) -> bool:
    described = True
    for code in codes:
        described &= table[code]["category"] != 0
    return described


def _describe(character: str) -> tuple[int, int, int, int]:
    group = unicodedata.category(character)
    if group[0] == "M" or group == "Cf":
        return 0, MARK, 0, 0 if character < "\u0900" or group == "Cf" else LETTER_WIDTH
    if character.isspace():
        return ord(" "), SPACE, 0, 0
    if character.isdigit():
        return ord("0") + unicodedata.digit(character), DIGIT, 0, LETTER_WIDTH
    if not character.isalpha():
        sign = _SIGNS.get(character) or anyascii(character) or "*"
        return ord(sign[0]), SIGN, 0, 1
    spelling = anyascii(character).lower()
    # A Cyrillic "ya" or "yu" answers to the bare vowel.
    sound = (spelling.lstrip("y") or spelling)[:1].translate(_SOUNDS)
    code = sound_code(sound) if sound.isalpha() else 0
    for script, category, width in _SCRIPTS:
        if script.match(character):
            return ord(character), category, code, width
    category = UPPER if character.isupper() else LOWER if character.islower() else CASELESS
    bare = unicodedata.normalize("NFKD", character.casefold())[0]
    return ord(bare), category, code, LETTER_WIDTH
