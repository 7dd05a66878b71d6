"""A language's heading table, ready for looking words up in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cotext.normalizers.cleaning import clean, folded_words
from cotext.normalizers.tables import load_table

HeadingWords = tuple[str, ...]

MEMO_SIZE = 1 << 16
_HAN = re.compile("([\u3400-\u9fff])")
_PLURAL_MARK = re.compile(r"\((?:e?s|e?n|e|x)\)", re.IGNORECASE)
_SHORTEST_MISSPELLING = 6
_COMPOUND_PARTS = range(4, 20)


class Rank(IntEnum):
    """Of the terms in a heading, only those of the highest rank have a say."""

    CONNECTIVE = 0
    NEUTRAL = 1
    WEAK = 2
    STRONG = 3


@dataclass(frozen=True, slots=True)
class Term:
    rank: Rank
    kind: str | None = None


@lru_cache(maxsize=MEMO_SIZE)
def heading_words(heading: str) -> HeadingWords:
    """Folded words. Each Chinese character counts as one, so that Chinese terms are phrases."""
    return tuple(folded_words(_HAN.sub(r" \1 ", _PLURAL_MARK.sub("", clean(heading)))))


class HeadingTable:
    """The terms of one language, keyed by their stems. It is empty if there is no table."""

    def __init__(self, lang: str) -> None:
        table = load_table(f"headings/{lang}")
        self._endings: dict[str, str] = table.get("endings", {})
        self._any_ending = tuple(self._endings)
        groups = [
            (table.get("connectives", ""), Term(Rank.CONNECTIVE)),
            (table.get("neutral", ""), Term(Rank.NEUTRAL)),
            *((text, Term(Rank.WEAK, kind)) for kind, text in table.get("weak", {}).items()),
            *((text, Term(Rank.STRONG, kind)) for kind, text in table.get("strong", {}).items()),
        ]
        self._terms = {stems: term for text, term in groups for stems in self._entries(text)}
        self._longest = max(map(len, self._terms), default=1)
        self._vocabulary = {stem for stems in self._terms for stem in stems}
        self._spellings = sorted(
            {
                form
                for text, _ in groups
                for word in folded_words(text)
                for form in self._forms(word)
            }
        )
        self.modifiers = frozenset(heading_words(table.get("modifiers", "")))
        self.verbs = frozenset(heading_words(table.get("verbs", "")))
        self.summaries = frozenset(self._entries(table.get("summaries", "")))
        self.respell = lru_cache(maxsize=MEMO_SIZE)(self._respell)

    def stems(self, words: HeadingWords) -> HeadingWords:
        return tuple(map(self._stem, words))

    def respelt_stems(self, words: HeadingWords) -> HeadingWords:
        stems = tuple(stem for word in words for stem in self.respell(word))
        if self.holds(stems):
            return stems
        joined = self.stems(("".join(words),))  # "R E S U L T S", "Back ground"
        return joined if joined in self._terms else stems

    def is_connective(self, word: str) -> bool:
        return self._terms.get((self._stem(word),)) == Term(Rank.CONNECTIVE)

    def holds(self, stems: HeadingWords) -> bool:
        return self._vocabulary.issuperset(stems)

    def spells(self, words: HeadingWords) -> bool:
        """Whether each word is a number or one of the table's, as it is written."""
        return all(word.isdigit() or self._stem(word) in self._vocabulary for word in words)

    def terms(self, stems: HeadingWords) -> Iterator[Term | None]:
        """The longest terms from left to right, and None for each unknown word."""
        start = 0
        while start < len(stems):
            ends = range(min(len(stems), start + self._longest), start, -1)
            end = next((end for end in ends if stems[start:end] in self._terms), start + 1)
            yield (
                Term(Rank.NEUTRAL) if stems[start].isdigit() else self._terms.get(stems[start:end])
            )
            start = end

    def _respell(self, word: str) -> HeadingWords:
        """A word's stem, repaired if it is one letter from a known word or is two run together."""
        stem = self._stem(word)
        if stem in self._vocabulary or len(word) < _SHORTEST_MISSPELLING:
            return (stem,)
        for form in self._forms(word):
            near = process.extractOne(form, self._spellings, scorer=OSA.distance, score_cutoff=1)
            if near and near[0][0] == word[0]:
                return (near[0] if near[0] in self._vocabulary else self._stem(near[0]),)
        for size in _COMPOUND_PARTS:
            parts = self.stems((word[:size], word[size:]))
            if len(word) - size in _COMPOUND_PARTS and self.holds(parts):
                return parts
        return (stem,)

    def _forms(self, word: str) -> list[str]:
        return [form for form in (self._stem(word), word) if len(form) >= _SHORTEST_MISSPELLING]

    def _stem(self, word: str) -> str:
        if not word.endswith(self._any_ending):
            return word
        for ending, replacement in self._endings.items():
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return word.removesuffix(ending) + replacement
        return word

    def _entries(self, text: str) -> list[HeadingWords]:
        """Entries are separated by white space, and the words of a phrase by underscores."""
        return [self.stems(heading_words(entry)) for entry in text.split()]


@cache
def heading_table(lang: str) -> HeadingTable:
    return HeadingTable(lang)
