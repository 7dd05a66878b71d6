"""A document's two sides as arrays of sentences and tokens."""

import zlib
from typing import NamedTuple

import numpy as np

from cotext.documents import Side
from cotext.normalizers.alignment import characters as ch
from cotext.normalizers.alignment.compiled import Floats, Ints, compiled, inlined

# Kinds of token, which differ in how often a translation keeps their spelling.
NUMBER, SIGN, ACRONYM, CAPITALISED, LONG_WORD, WORD, SHORT_WORD, OTHER_SCRIPT = range(8)
KINDS = 8
# How a sentence ends, and how it begins.
FULL_STOP, QUESTION, EXCLAMATION, COLON, SEMICOLON, UNFINISHED = range(6)
ENDINGS = 6
CAPITAL, LOWER_CASE, NO_LETTER = range(3)

STEM_LETTERS = 5
COGNATE_SOUNDS = 3
SOUND_BITS = 5
MAX_SOUNDS = 12
F, H, P = map(ch.sound_code, "fhp")
VOWELS = sum(1 << ch.sound_code(vowel) for vowel in "aeiou")
FIRST_NON_LATIN = 0x370

TOKEN = np.dtype(
    [
        ("word", "i4"),  # a hash of the stem; never zero
        ("cognate", "i4"),  # equal for words that begin alike, across scripts; zero for none
        ("sounds", "i8"),  # its consonants, first sound in the highest bits
        ("sentence", "i4"),
        ("offset", "f4"),  # of its middle, in letters from the start of the document
        ("kind", "i8"),
    ]
)
SENTENCE = np.dtype(
    [
        ("letters", "f4"),  # the share of its length that is in words of three letters or more
        ("brackets", "i1"),  # opened less closed
        ("latin", "i1"),  # whether it is mostly in that script
        ("ending", "i1"),
        ("opening", "i1"),
    ]
)


class TokenisedBitext(NamedTuple):
    """Sentences are numbered through both sides: target sentence j is number n + j."""

    n: int
    m: int
    tokens: np.ndarray
    sentences: np.ndarray
    first_token: Ints  # of each sentence, and one past the last
    offsets: Floats  # of each sentence in letters, and one past the last
    checksum: int


def tokenise(src: Side, tgt: Side) -> TokenisedBitext:
    sentences = [*src.sentences, *tgt.sentences]
    codes, table = ch.read_characters("".join(sentences))
    sizes = np.fromiter(map(len, sentences), np.int64, len(sentences))
    tokens, described, first_token, offsets = _scan(codes, sizes, table)
    n = len(src.sentences)
    checksum = zlib.crc32(tokens["word"][: first_token[n]][:64].tobytes())
    return TokenisedBitext(n, len(sentences) - n, tokens, described, first_token, offsets, checksum)


@inlined
def _hash_step(state: int, value: int) -> int:
    return ((state ^ value) * 0x01000193 + (state >> 15)) & 0x7FFFFFFF


@inlined
def _continues_number(codes: Ints, table: np.ndarray, at: int, end: int) -> bool:
    """Whether `at` is a decimal mark or a thousands separator, which languages write apart."""
    digits = 0
    while at + digits + 1 < end and table[codes[at + digits + 1]]["category"] == ch.DIGIT:
        digits += 1
    sign = table[codes[at]]["folded"]
    return bool(digits > 0 if sign == ord(".") or sign == ord(",") else sign == 32 and digits == 3)


@inlined
def _is_in_skeleton(sound: int, previous: int, skeleton_length: int) -> int:
    """Vowels change most between languages, so only an initial one counts."""
    silent = (VOWELS >> sound) & (skeleton_length > 0)
    return (sound != 0) & (sound != previous) & (skeleton_length < MAX_SOUNDS) & (silent == 0)


@inlined
def _ending(sign: int) -> int:
    if sign == ord("."):
        return FULL_STOP
    if sign == ord("?"):
        return QUESTION
    if sign == ord("!"):
        return EXCLAMATION
    if sign == ord(":"):
        return COLON
    return SEMICOLON if sign == ord(";") else UNFINISHED


@compiled
def _scan(
    codes: Ints, sizes: Ints, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Ints, Floats]:
    tokens = np.empty(len(codes), TOKEN)
    sentences = np.zeros(len(sizes), SENTENCE)
    first_token = np.zeros(len(sizes) + 1, np.int64)
    offsets = np.zeros(len(sizes) + 1)
    count = at = width = 0
    for number in range(len(sizes)):
        end, sentence_start = at + sizes[number], width
        ending, opening, brackets, in_words, foreign = UNFINISHED, -1, 0, 0, 0
        while at < end:
            traits = table[codes[at]]
            category, folded = traits["category"], int(traits["folded"])
            if category == ch.SPACE or category == ch.MARK:
                at += 1
                continue
            start, word, cognate, sounds, kind = width, _hash_step(1, folded), 0, 0, OTHER_SCRIPT
            if category <= ch.CASELESS:
                letters = capitals = skeleton_length = previous = 0
                while at < end:
                    traits = table[codes[np.uint64(at)]]
                    if traits["category"] <= ch.CASELESS:
                        letters += 1
                        capitals += traits["category"] == ch.UPPER
                        longer = _hash_step(word, int(traits["folded"]))
                        word = longer if letters <= STEM_LETTERS else word
                        sound = int(traits["sound"])
                        if sound == H:  # "ph" is "f", and any other "h" is silent
                            sounds += F - P if previous == P and skeleton_length < MAX_SOUNDS else 0
                        else:
                            new = _is_in_skeleton(sound, previous, skeleton_length)
                            sounds = sounds << SOUND_BITS * new | sound * new
                            skeleton_length += new
                        previous = sound
                    elif traits["category"] != ch.MARK:
                        break
                    width += traits["width"]
                    at += 1
                sounds <<= SOUND_BITS * (MAX_SOUNDS - skeleton_length)
                cognate = sounds >> SOUND_BITS * (MAX_SOUNDS - COGNATE_SOUNDS)
                if capitals > 1:
                    kind = ACRONYM
                elif letters < 4:
                    kind = SHORT_WORD
                elif capitals and opening >= 0:
                    kind = CAPITALISED
                else:
                    kind = LONG_WORD if letters > 6 else WORD
                in_words += width - start if letters > 2 else 0
            elif category == ch.DIGIT:
                while at < end:
                    traits = table[codes[at]]
                    if traits["category"] == ch.DIGIT:
                        word = _hash_step(word, int(traits["folded"]))
                    elif not _continues_number(codes, table, at, end):
                        break
                    width += traits["width"]
                    at += 1
                kind, cognate = NUMBER, -(word | 1)
            else:
                width += traits["width"]
                at += 1
                if category == ch.SIGN:
                    brackets += (folded == ord("(")) - (folded == ord(")"))
                    if folded != ord('"') and folded != ord(")") and folded != ord("'"):
                        ending = _ending(folded)
                    if ord("'") <= folded <= ord(".") and folded != ord("(") and folded != ord("+"):
                        continue  # too common to tell sentences apart
                    kind, cognate = SIGN, -(word | 1)
                else:
                    in_words += width - start
                    if category == ch.UNSPACED and at < end:
                        # Without spaces to go by, pairs of letters stand in for words.
                        word = _hash_step(word, int(table[codes[at]]["folded"]))
            if category != ch.SIGN:
                ending = UNFINISHED
                if opening < 0:
                    opening = LOWER_CASE if category == ch.LOWER else CAPITAL
                    opening = NO_LETTER if category == ch.DIGIT else opening
            foreign += width - start if folded >= FIRST_NON_LATIN else 0
            token = tokens[count]
            token["word"], token["cognate"], token["sounds"] = word | 1, cognate, sounds
            token["sentence"], token["kind"] = number, kind
            token["offset"] = (start + width) / (2 * ch.LETTER_WIDTH)
            count += 1
        width += ch.LETTER_WIDTH  # so that no sentence has length zero
        sentence = sentences[number]
        sentence["letters"] = in_words / (width - sentence_start)
        sentence["latin"] = 3 * foreign < width - sentence_start
        sentence["brackets"] = max(-1, min(1, brackets))
        sentence["ending"], sentence["opening"] = ending, NO_LETTER if opening < 0 else opening
        first_token[number + 1], offsets[number + 1] = count, width / ch.LETTER_WIDTH
    return tokens[:count].copy(), sentences, first_token, offsets
