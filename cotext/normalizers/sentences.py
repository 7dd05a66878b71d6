"""Sentence splitting: rules for biomedical text over sentence-splitter, or else spaCy.

A pattern finds the places where a sentence may end. The library is asked only about the word
before such a place, and its answers are remembered, so it never has to read the running text.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from cotext.normalizers.tables import load_table

_CERTAIN_STOPS = "。！？｡।॥؟۔።။។։"
_STOPS = f".!?…{_CERTAIN_STOPS}"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_ENDING = re.compile(
    f"[{_STOPS}][{_STOPS}]*+"
    r"""(?:[)\]’”»」』）]|["'“«](?!\w)| [»”](?!\w))*+"""
    rf"(?P<citation> ?\[\d[\d,;–\- ]{{0,20}}\](?![.,;])|[{_RAISED}⁽][{_RAISED},⁻⁾]{{0,20}}"
    r"|(?<=[a-z]{3}\.)\d{1,2}(?:[,–-]\d{1,2}){0,5}(?= [A-Z][a-z]))?"
    r"(?P<space> ?)"
)
_FOLLOWING = re.compile(r"""["'(\[¿¡«»“„‘•\-–— ]{0,4}(?P<word>\w[\w-]{0,40})(?P<next>[ '’,]*.?)""")
_SYMBOL = re.compile(r"[a-z]{1,4}-?[A-Z]|[a-z]{1,2}\d|[α-ω]\d?-[A-Za-z]")  # mRNA, p53, β-actin
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,2}|[IVX]{1,4}|[A-Za-z])")
# Belongs to the sentence before, which ends with it or goes on after it.
_ASIDE = re.compile(r"\((?![ivx]+\))[^()]{3,120}(?:(?<![.!?])\)\.(?: |$)|\)(?:[,;]| [a-zà-ÿ]+\b))")
# A species and the first of its authors, as in "Cattleya walkeriana (Lindl.) Barb".
_AUTHORITY = re.compile(
    r"\b[A-Z][a-z]*\.? [a-z]{2,}(?:um|us|a|is|i|ae|ens|ans|or|ex|oides) "
    r"(?:\([^()]+\) )?(?:[A-Z][\w.-]*\.? (?:ex |& |et )?){0,3}[A-Z][\w.-]*$"
)
_SUBSTANCE = re.compile(r"[a-zà-ÿ-]{3,}(?:ase|[cdlmnrstx]in[ae]?)|.*[α-ω]")  # lipase A, cyclin E
_CLAUSE_SIGNS = re.compile(r"[;；()\[\]（）【】“”]")
_UNIT = re.compile(r"[°º˚/\d][A-Z]$")
_METRIC_UNITS = frozenset(("mm", "cm", "km", "mg", "kg", "ml", "ms", "min"))
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ADDRESS = re.compile(r"://|www\.|@")
_UNSPACED_LANGUAGES = ("zh", "ja")
_TOKENISED_BY_OPTIONAL_PACKAGES = ("ko", "th", "vi")  # whose presence must not change results
_REACH = 60  # how far a rule looks from a stop, which keeps the time linear


@dataclass(frozen=True, slots=True)
class _Language:
    abbreviations: frozenset[str]
    before_numbers: frozenset[str]
    lettered: frozenset[str]
    companies: frozenset[str]
    openers: frozenset[str]
    library_splits: Callable[[str], bool]
    beside_ordinals: frozenset[str] = frozenset()


def split_sentences(text: str, lang: str, spoken: bool = False) -> list[str]:
    """The sentences of a text, which may be `spoken` dialogue. Only white space is lost."""
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    text = text.strip()
    language = _spoken_language(lang) if spoken else _language(lang)
    sentences = []
    start = 0
    for ending in _ENDING.finditer(text):
        if ending.end() < len(text) and _ends_sentence(text, start, ending, language):
            sentences.append(text[start : ending.start("space")])
            start = ending.end()
    return [*sentences, text[start:]] if text else []


def split_clauses(sentence: str) -> list[str]:
    """Cuts after each semicolon outside brackets, with which Chinese joins whole sentences."""
    clauses, start, depth = [], 0, 0
    for sign in _CLAUSE_SIGNS.finditer(sentence):
        depth = max(depth + (sign[0] in "([（【“") - (sign[0] in ")]）】”"), 0)
        if sign[0] in ";；" and not depth:
            clauses.append(sentence[start : sign.end()].strip())
            start = sign.end()
    return list(filter(None, [*clauses, sentence[start:].strip()]))


def opens_sentence(text: str, position: int, lang: str) -> bool:
    """Whether a capitalised function word at `position` shows that a sentence starts there."""
    following = _FOLLOWING.match(text, position)
    return following is not None and _is_opener(following["word"], _language(lang))


def _is_opener(word: str, language: _Language) -> bool:
    return word.istitle() and word.lower() in language.openers


def _ends_sentence(text: str, start: int, ending: re.Match[str], language: _Language) -> bool:
    stop, end = ending.span()
    if text[stop] in _CERTAIN_STOPS:
        return stop > start
    following = _FOLLOWING.match(text, end)
    if following is None or stop == start:
        return False
    first = following["word"][0]
    spaced = bool(ending["space"])
    if not spaced and not text[end].isalpha():
        return False
    if first.islower() and not (spaced and _SYMBOL.match(following["word"])):
        return False

    words = text[max(start, stop - _REACH) : stop].rsplit(" ", 2)
    word = words[-1].lstrip("([«“\"'")
    if not spaced and not _lacks_space(word, following, language):
        return False
    if _in_brackets(text, start, end) or _ASIDE.match(text, end):
        return False
    if text[stop] == "." and not _is_opener(following["word"], language):
        if ending[0].startswith(".)") and _closes_insertion(text, start, stop):
            return False
        is_abbreviated = following["next"] == "." and len(following["word"]) > 1
        if (is_abbreviated or text[end] == "(") and _AUTHORITY.search(
            text, max(start, stop - _REACH), stop
        ):
            return False
    if text[stop] != "." or ending.start("space") > stop + 1:
        return not (first.isdigit() and ending[0].startswith(("..", "…")))
    return _full_stop_ends(word, words, following, language)


def _full_stop_ends(
    word: str, words: list[str], following: re.Match[str], language: _Language
) -> bool:
    lowered = word.lower()
    before = words[-2] if len(words) > 1 else ""
    numeric = following["word"][0].isdigit()
    if (not before or before[-1] in ":;") and _LIST_NUMBER.fullmatch(word):
        return False
    # "5 ms. The", "in CA. The": after a number or in capitals, these are units or names.
    if lowered in language.abbreviations and not (word.isupper() or before[-1:].isdigit()):
        return False
    if len(word) <= 2 and _is_spaced_abbreviation(before, lowered, following, language):
        return False
    if language.beside_ordinals and word.isdigit() and not numeric:
        return language.beside_ordinals.isdisjoint((before.lower(), following["word"].lower()))
    if numeric and lowered in language.before_numbers:
        return False
    # The word after the opener tells "type A. Le patient" from "J. Le Gall".
    if _is_opener(following["word"], language) and not following["next"][-1:].isupper():
        return following["next"] != "."
    if lowered == "al" or lowered in language.companies or _is_initial_of_species(word, following):
        return False
    if _names_a_thing(word, before, language) and not (numeric and word.islower()):
        return True
    return language.library_splits(f"{word}. {'1' if numeric else 'A'}")


def _closes_insertion(text: str, start: int, stop: int) -> bool:
    """Whether ".)" ends a few words inside a sentence, as in "C. minor (Rchb.f.) Rolfe"."""
    opening = text.rfind("(", max(start, stop - _REACH), stop)
    return opening > start and text[opening + 1].isupper() and text.count(" ", opening, stop) < 5


def _is_spaced_abbreviation(
    before: str, word: str, following: re.Match[str], language: _Language
) -> bool:
    """Whether the stop is either of those in "т. е." or "z. B."."""
    if before.endswith(".") and before.lstrip("(").lower() + word in language.abbreviations:
        return True
    return (
        following["next"] == "." and f"{word}.{following['word'].lower()}" in language.abbreviations
    )


def _names_a_thing(word: str, before: str, language: _Language) -> bool:
    """Whether a word that looks abbreviated is a unit, an acronym, or the D of "vitamin D"."""
    if len(word) == 1:
        noun = before.lstrip("(").rpartition("-")[2].lower()
        is_named = {noun, noun.removesuffix("s")} & language.lettered or _SUBSTANCE.fullmatch(
            before
        )
        return before[-1:].isdigit() or bool(is_named)
    if word.isupper():
        return word.isalpha() or _UNIT.search(word) is not None
    return _UNIT.search(word) is not None or (before[-1:].isdigit() and word in _METRIC_UNITS)


def _is_initial_of_species(word: str, following: re.Match[str]) -> bool:
    return len(word) == 1 and following["word"][0].islower()


def _lacks_space(word: str, following: re.Match[str], language: _Language) -> bool:
    """Whether "rose.The" is two sentences, unlike "Ph.D", "p.Arg72Pro" or an address."""
    after = following["word"]
    if after[0] >= "\u3040" and word[-1:] >= "\u3040":
        return True
    if _ADDRESS.search(word) or following["next"][:1] not in (" ", "'", "’", ","):
        return False
    if _is_opener(after, language) and len(after) > 1:
        return len(word) != 1
    if len(word) < 2 or "." in word[-2:] or not _PLAIN_WORD.fullmatch(after):
        return False
    return (
        after[0].isupper() and after[1:].islower()
        if len(after) > 3
        else _is_opener(after, language)
    )


def _in_brackets(text: str, start: int, position: int) -> bool:
    opening = text.rfind("(", max(start, position - _REACH), position)
    if opening < 0:
        return False
    closing = text.find(")", opening, position + _REACH)
    return closing >= position and text.find("(", position, closing) < 0


@cache
def _language(lang: str) -> _Language:
    table = load_table("sentences")

    def words(kind: str) -> frozenset[str]:
        return frozenset(f"{table['any'][kind]} {table.get(lang, {}).get(kind, '')}".split())

    return _Language(
        words("abbreviations"),
        words("before_numbers"),
        words("lettered"),
        words("companies"),
        words("openers"),
        lru_cache(maxsize=1 << 16)(_library(lang)),
    )


@cache
def _spoken_language(lang: str) -> _Language:
    """Speech abbreviates little but titles. "No." is an answer, and "hand." is a hand."""
    written = _language(lang)

    def splits(text: str) -> bool:
        word = text.rpartition(". ")[0]
        is_plain = len(word) > 1 and word.isalpha() and (word.islower() or word == "No")
        return is_plain or written.library_splits(text)

    ordinals = load_table("sentences").get(lang, {}).get("beside_ordinals", "")
    return replace(
        written,
        openers=written.openers - {"no"},
        library_splits=splits,
        beside_ordinals=frozenset(ordinals.split()),
    )


def _library(lang: str) -> Callable[[str], bool]:
    """A test of whether a library finds two sentences in a text."""
    from sentence_splitter import SentenceSplitter, SentenceSplitterException

    try:
        # Chinese and Japanese have stops of their own; an ASCII one follows a Latin word.
        splitter = SentenceSplitter("en" if lang in _UNSPACED_LANGUAGES else lang)
    except SentenceSplitterException:
        return _spacy(lang)
    return lambda text: len(splitter.split(text)) > 1


def _spacy(lang: str) -> Callable[[str], bool]:
    import spacy

    try:
        pipeline = spacy.blank("xx" if lang in _TOKENISED_BY_OPTIONAL_PACKAGES else lang)
    except ImportError:  # an unknown language
        pipeline = spacy.blank("xx")
    pipeline.add_pipe("sentencizer")
    return lambda text: len(list(pipeline(text).sents)) > 1
