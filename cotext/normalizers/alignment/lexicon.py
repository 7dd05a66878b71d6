"""What a corpus teaches the aligner: word translations, and priors on lengths and bead shapes."""

import hashlib
import io
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from cotext.errors import CotextError
from cotext.normalizers.alignment.bitext import TokenisedBitext
from cotext.normalizers.alignment.compiled import Floats, Ints

# Cross-validation: no stretch of a document is scored by counts from itself. Each stretch falls in
# a fold, and every count is kept once for each fold, with that fold left out.
FOLDS = 16
STRETCH = 24

# A word takes one cache line, since looking words up is the largest cost of aligning.
WORD = np.dtype(
    [
        ("word", "i4"),  # zero in an empty slot
        ("frequency", "f4"),  # its share of its side's tokens
        ("first_pair", "i4"),
        ("end_pair", "i4"),
        ("seen", "u2", FOLDS),  # in sentence pairs
        ("translated", "u1", FOLDS),  # the share of those times that a known word did it, of 255
    ]
)


class Dictionary(NamedTuple):
    words: np.ndarray  # [side, slot]: open-addressing hash tables
    partners: Ints  # [pair]: the target word; a source word's pairs are consecutive
    pair_counts: Floats  # [pair, fold]
    cognate_rates: Floats  # [side, kind of token]: how often a translation keeps the spelling


class Priors(NamedTuple):
    length_ratio: float  # target over source
    unaligned: float  # the share of beads with one side
    merged: float  # the share of beads with more than two sentences
    pairs: float  # how many the dictionary was learnt from


@dataclass(frozen=True, eq=False)
class Lexicon:
    dictionary: Dictionary
    priors: Priors

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        for array in (*self.dictionary, np.array(self.priors)):
            np.save(buffer, array, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lexicon":
        buffer = io.BytesIO(data)
        try:
            dictionary = Dictionary(*(np.load(buffer) for _ in Dictionary._fields))
            return cls(dictionary, Priors(*np.load(buffer).tolist()))
        except (ValueError, EOFError) as error:
            raise CotextError("the lexicon is damaged, or is not a lexicon") from error


def source_folds(bitext: TokenisedBitext) -> Ints:
    """The fold of each source sentence."""
    return _folds(bitext.n, bitext.checksum % FOLDS)


@lru_cache(maxsize=1024)
def _folds(sentences: int, first: int) -> Ints:
    return (np.arange(sentences) // STRETCH + first) % FOLDS
