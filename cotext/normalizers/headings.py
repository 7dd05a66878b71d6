"""Headings to section tags, by the words in them.

A language's table gives `phrases`, `strong` words and `weak` words for each tag, and the `neutral`
words and `connectives` that may stand beside them. See docs/headings.md.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from types import MappingProxyType

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cotext.documents import SectionOrigin, SectionTag
from cotext.errors import CotextError
from cotext.normalizers.cleaning import clean, folded_words
from cotext.normalizers.tables import load_table

# A compound heading takes the first of its kinds in this order.
_KINDS: dict[str, tuple[SectionTag, SectionOrigin]] = {
    "administrative": ("ABS", "administrative"),
    "CON": ("CON", "heading"),
    "RES": ("RES", "heading"),
    "OBJ": ("OBJ", "heading"),
    "MaM": ("MaM", "heading"),
    "INT": ("INT", "heading"),
    "H1": ("H1", "title"),
    "ABS": ("ABS", "none"),
}
OVERRIDE_VALUES = ("INT", "OBJ", "MaM", "RES", "CON", "ABS", "administrative")
_HAN = re.compile("([\u3400-\u9fff])")
_PLURAL_MARK = re.compile(r"\((?:e?s|n|en|x)\)", re.IGNORECASE)
_MEMO = 1 << 16

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    """What the words of a would-be heading say."""

    kind: str | None  # a key of the tables, or None if the words do not decide
    complete: bool = False  # every word is one that headings are made of
    strong: bool = False  # a word such as "Methods" decided, not one such as "Patients"


@dataclass(frozen=True, slots=True)
class _Term:
    kind: str | None
    rank: int  # of the terms in a heading, only those of the highest rank have a say


_CONNECTIVE, _NEUTRAL, _WEAK, _STRONG = range(4)


class HeadingMapper:
    """Maps headings to sections. `overrides` gives headings as written and their tags."""

    def __init__(self, overrides: Mapping[str, str] = MappingProxyType({})) -> None:
        self._overrides: dict[Words, str] = {}
        for heading, kind in overrides.items():
            if kind not in OVERRIDE_VALUES:
                choices = ", ".join(OVERRIDE_VALUES)
                raise CotextError(f"heading {heading!r}: {kind!r} is not one of {choices}")
            if self._overrides.setdefault(_words(heading), kind) != kind:
                raise CotextError(f"heading {heading!r} is given twice, with different tags")
        self._override_words = {word for words in self._overrides for word in words}

    def classify(self, heading: str, lang: str) -> tuple[SectionTag, SectionOrigin]:
        """The section that a heading opens, and how that is known."""
        kind = self.read(heading, lang).kind
        return _KINDS[kind] if kind else ("ABS", "unmapped")

    def read(self, heading: str, lang: str) -> Reading:
        words = _words(heading)
        if words in self._overrides:
            return Reading(self._overrides[words], complete=True, strong=True)
        return _read(words, lang)

    def knows(self, word: str, lang: str) -> bool:
        """Whether a word can be part of a heading: a quick test before `read`."""
        return _knows(word, lang) or not self._override_words.isdisjoint(_words(word))


def is_connective(word: str, lang: str) -> bool:
    return _terms(lang).get(_stems(_words(word), lang)) == _Term(None, _CONNECTIVE)


def read_by_rules(heading: str, lang: str) -> Reading:
    """The reading without overrides or the table of exceptions."""
    return _apply_rules(_words(heading), lang)


@lru_cache(maxsize=_MEMO)
def _words(heading: str) -> Words:
    """Folded words. Each Chinese character counts as one, so that Chinese terms are phrases."""
    text = _HAN.sub(r" \1 ", _PLURAL_MARK.sub("", clean(heading)))
    return tuple(folded_words(text))


@lru_cache(maxsize=_MEMO)
def _read(words: Words, lang: str) -> Reading:
    reading = _apply_rules(words, lang)
    if lang != "en" and not reading.complete:
        english = _read(words, "en")
        if english.complete or not reading.kind:
            return english
    if lang == "en" and (kind := _exceptions().get(_stems(words, lang))):
        return Reading(kind, reading.complete, reading.strong)
    return reading


def _apply_rules(words: Words, lang: str) -> Reading:
    if not words:
        return Reading("ABS")
    terms = list(_find_terms(words, lang))
    known = [term for term in terms if term]
    complete = len(known) == len(terms)
    rank = max((term.rank for term in known), default=_NEUTRAL)
    kinds = {term.kind for term in known if term.rank == rank}
    kind = next((kind for kind in _KINDS if kind in kinds), None)
    if not complete and (rank < _STRONG or kind in ("ABS", "H1")):
        kind = None
    return Reading(kind, complete, rank == _STRONG or kind in ("ABS", "H1"))


def _find_terms(words: Words, lang: str) -> Iterator[_Term | None]:
    """The longest terms from left to right, and None for each unknown word."""
    terms = _terms(lang)
    stems = tuple(_respell(word, lang) for word in words)
    start = 0
    while start < len(stems):
        ends = range(min(len(stems), start + 8), start, -1)
        end = next((end for end in ends if stems[start:end] in terms), start + 1)
        yield _Term(None, _CONNECTIVE) if stems[start].isdigit() else terms.get(stems[start:end])
        start = end


@lru_cache(maxsize=_MEMO)
def _knows(word: str, lang: str) -> bool:
    return all(_respell(part, lang) in _vocabulary(lang) for part in _words(word)) or (
        lang != "en" and _knows(word, "en")
    )


@lru_cache(maxsize=_MEMO)
def _respell(word: str, lang: str) -> str:
    """The word's stem, or that of the long strong word that it misses by one letter."""
    stem = _stem(word, lang)
    if len(word) < 7 or stem in _vocabulary(lang):
        return stem
    for form in (stem, word):
        near = process.extractOne(form, _spellings(lang), scorer=OSA.distance, score_cutoff=1)
        if near and near[0][0] == word[0]:
            return _stem(near[0], lang)
    return stem


def _stem(word: str, lang: str) -> str:
    for ending, replacement in load_table(f"headings/{lang}").get("endings", {}).items():
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending) + str(replacement)
    return word


def _stems(words: Words, lang: str) -> Words:
    return tuple(_stem(word, lang) for word in words)


def _entries(text: str) -> list[Words]:
    """A table's entries are separated by white space; the words of a phrase, by underscores."""
    return [_words(entry) for entry in text.split()]


@cache
def _terms(lang: str) -> dict[Words, _Term]:
    table = load_table(f"headings/{lang}")
    groups = [
        (table.get("connectives", ""), _Term(None, _CONNECTIVE)),
        (table.get("neutral", ""), _Term(None, _NEUTRAL)),
        *((text, _Term(kind, _WEAK)) for kind, text in table.get("weak", {}).items()),
        *((text, _Term(kind, _STRONG)) for kind, text in table.get("strong", {}).items()),
    ]
    return {_stems(words, lang): term for text, term in groups for words in _entries(text)}


@cache
def _vocabulary(lang: str) -> frozenset[str]:
    return frozenset(stem for stems in _terms(lang) for stem in stems)


@cache
def _spellings(lang: str) -> list[str]:
    strong = load_table(f"headings/{lang}").get("strong", {}).values()
    words = [entry[0] for text in strong for entry in _entries(text) if len(entry) == 1]
    return sorted({form for word in words for form in (word, _stem(word, lang)) if len(form) >= 6})


@cache
def _exceptions() -> dict[Words, str]:
    table = load_table("headings/exceptions")
    return {_stems(_words(label), "en"): kind for kind in table for label in table[kind]}
