"""Headings to section tags, by the words in them. docs/headings.md gives the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from types import MappingProxyType

from cotext.documents import SectionOrigin, SectionTag
from cotext.errors import CotextError
from cotext.normalizers.headings.heading_tables import (
    MEMO_SIZE,
    HeadingWords,
    Rank,
    heading_table,
    heading_words,
)
from cotext.normalizers.tables import load_table, table_names

# A heading with strong words of several kinds takes the first of them in this order.
_KINDS: dict[str, tuple[SectionTag, SectionOrigin]] = {
    "CON": ("CON", "heading"),
    "RES": ("RES", "heading"),
    "OBJ": ("OBJ", "heading"),
    "MaM": ("MaM", "heading"),
    "INT": ("INT", "heading"),
    "administrative": ("ABS", "administrative"),
    "H1": ("H1", "title"),
    "ABS": ("ABS", "none"),
}
IMRAD = ("INT", "OBJ", "MaM", "RES", "CON")
OVERRIDE_VALUES = (*IMRAD, "ABS", "administrative")


@dataclass(frozen=True, slots=True)
class HeadingMatch:
    """What the words of a would-be heading say."""

    kind: str | None  # a key of the tables, or None if the words do not decide
    complete: bool = False  # every word is one that headings are made of
    strong: bool = False  # a word such as "Methods" decided, not one such as "Patients"
    respelt: bool = False


class HeadingMapper:
    """Maps headings to sections. `overrides` gives headings as written and their tags."""

    def __init__(self, overrides: Mapping[str, str] = MappingProxyType({})) -> None:
        self._overrides: dict[HeadingWords, str] = {}
        for heading, kind in overrides.items():
            if kind not in OVERRIDE_VALUES:
                choices = ", ".join(OVERRIDE_VALUES)
                raise CotextError(f"heading {heading!r}: {kind!r} is not one of {choices}")
            if not heading_words(heading):
                raise CotextError(f"heading {heading!r} has no words")
            if self._overrides.setdefault(heading_words(heading), kind) != kind:
                raise CotextError(f"heading {heading!r} is given twice, with different tags")
        self._override_words = {word for words in self._overrides for word in words}

    def classify(self, heading: str, lang: str) -> tuple[SectionTag, SectionOrigin]:
        """The section that a heading opens, and how that is known."""
        words = heading_words(heading)
        kind = self._overrides.get(words) or _label_kind(words, lang)
        return _KINDS[kind] if kind else ("ABS", "unmapped")

    def read(self, text: str, lang: str) -> HeadingMatch:
        """What text that may not be a heading at all would mean as one."""
        words = heading_words(text)
        if words in self._overrides:
            return HeadingMatch(self._overrides[words], complete=True, strong=True)
        return _read(words, lang)

    def knows(self, word: str, lang: str) -> bool:
        """Whether a word can be part of a heading: a quick test before `read`."""
        return _knows(word, lang) or (
            bool(self._overrides) and self._override_words.issuperset(heading_words(word))
        )

    def is_summary(self, heading: str, lang: str) -> bool:
        """Whether a heading names the abstract when it comes first, and else its conclusion."""
        words = heading_words(heading)
        return words not in self._overrides and any(
            table.stems(words) in table.summaries
            for table in (heading_table(lang), heading_table("en"))
        )


def section_of_kind(kind: str) -> tuple[SectionTag, SectionOrigin]:
    return _KINDS[kind]


@lru_cache(maxsize=MEMO_SIZE)
def kind_of_section_type(section_type: str) -> str | None:
    """The kind that a JATS `sec-type`, such as `materials|methods`, names."""
    words = heading_words(section_type)
    own = load_table("section_types")
    kind = next((kind for kind in own if "-".join(words) in own[kind]), None)
    if kind or not heading_table("en").spells(words):
        return kind
    match = _apply_rules(words, "en")
    return match.kind if match.complete and match.strong and match.kind in OVERRIDE_VALUES else None


def kind_by_rules(heading: str, lang: str) -> str | None:
    """A heading's kind by one language's table, without the exceptions."""
    return _apply_rules(heading_words(heading), lang).kind


def suggest_tag(heading: str, lang: str) -> str | None:
    """The tag that the known words of an unmapped heading point to, for a person to check."""
    for table in (heading_table(lang), heading_table("en")):
        stems = table.respelt_stems(heading_words(heading))
        kinds = [term.kind for term in table.terms(stems) if term and term.kind in OVERRIDE_VALUES]
        if kinds:
            return kinds[-1]
    return None


@lru_cache(maxsize=MEMO_SIZE)
def _label_kind(words: HeadingWords, lang: str) -> str | None:
    """Labels are sometimes in a language other than their text's, and not only in English."""
    if not words:
        return "ABS"
    own = _apply_rules(words, lang)
    if lang != "en" and own.kind and own.complete:
        return _read(words, lang).kind
    if kind := _exceptions().get(exception_key(words)) or _read(words, lang).kind:
        return kind
    others = (other for other in table_names("headings") if heading_table(other).spells(words))
    readings = (_apply_rules(words, other) for other in others)
    return next((r.kind for r in readings if r.complete and r.strong and not r.respelt), None)


@lru_cache(maxsize=MEMO_SIZE)
def _read(words: HeadingWords, lang: str) -> HeadingMatch:
    reading = _apply_rules(words, lang)
    if lang == "en" or (reading.kind and reading.complete and not reading.respelt):
        return reading
    return max(
        (reading, _read(words, "en")), key=lambda r: (bool(r.kind), r.complete, not r.respelt)
    )


def _apply_rules(words: HeadingWords, lang: str) -> HeadingMatch:
    table = heading_table(lang)
    stems = table.respelt_stems(words)
    terms = list(table.terms(stems))
    complete = all(terms)
    strong = {term.kind for term in terms if term and term.rank == Rank.STRONG}
    weak = [term.kind for term in terms if term and term.rank == Rank.WEAK]
    kind = next((kind for kind in _KINDS if kind in strong), weak[-1] if weak else None)
    # Beside an unknown word only the name of a section counts: not "Image registration".
    if not complete and not (strong and kind in IMRAD):
        kind = None
    is_strong = bool(strong) or (kind in ("ABS", "H1") and len(terms) == 1)
    return HeadingMatch(kind, complete, is_strong, respelt=stems != table.stems(words))


@lru_cache(maxsize=MEMO_SIZE)
def _knows(word: str, lang: str) -> bool:
    table = heading_table(lang)
    known = all(table.holds(table.respell(part)) for part in heading_words(word))
    return known or (lang != "en" and _knows(word, "en"))


@cache
def _exceptions() -> dict[HeadingWords, str]:
    table = load_table("nlm_exceptions")
    return {exception_key(heading_words(label)): kind for kind in table for label in table[kind]}


def exception_key(words: HeadingWords) -> HeadingWords:
    """What English labels share when they differ only in plurals, order or connectives."""
    english = heading_table("en")
    return tuple(sorted(english.stems(tuple(w for w in words if not english.is_connective(w)))))
