"""The forms that a heading takes inside a paragraph, and the confidence in each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

import regex

from cotext.documents import Passage
from cotext.normalizers.headings.heading_tables import MEMO_SIZE, heading_table, heading_words
from cotext.normalizers.headings.mapper import HeadingMapper, HeadingMatch
from cotext.normalizers.sentences import opens_sentence

_SENTENCE_END = re.compile(
    r"[.!?。！？;；](?:(?<![;；])[)\]»”\"’]?(?: (?=\D|\d[.)] )|(?=[^\d .a-z]))| ?(?=\(\d\) ))"
)
_OPENING = re.compile(r"(?:\(\d\) |\d[.)] |[•■●*–—-] ?)?[\[【]?")
# A word ends where its case changes, so that "MethodsA" is two, though "LEçONS" is one.
_WORD = regex.compile(
    r"(\p{Lu}{2,}+[ß-ÿ]\p{Lu}++|\p{Lu}?\p{Ll}++|\p{Lu}+(?!\p{Ll})|\p{Han}|\p{Lo}++)"
    r"(?:\([eE]?[sS]\))?(?P<gap>\.(?=gov)|[ ,/&+'’-]*)"
)
_MARK = re.compile(
    r"(?P<colon>\.? ?[:：]+(?: ?[-–—] )?|[\]】] ?[:：]?)"
    r"|(?P<dash>\.? ?(?:--|[–—]|- )|\.-)|(?P<stop>[.。?](?![\d.a-z]))|(?P<end>$)|"
)
_COLON = re.compile("[:：]")
_BEFORE_COLON = re.compile(r"[^\W\d_][^:：.!?。;；]{1,70}?(?= ?[:：])")
_CAPITAL = re.compile(r"(?<=[ ,;)])[^\W\d_a-z]")
_MARK_CHARACTERS = " :：.。-–—"
_MOST_WORDS = 12
_LONGEST_HEADING = 72
_CAPITALISED_NOUNS = ("de", "lb")


class Confidence(IntEnum):
    LOW = 0  # needs headings like it, and must open a later section than the one it is in
    MEDIUM = 1  # needs headings like it, and must not open an earlier section
    HIGH = 2


@dataclass(frozen=True, slots=True)
class RunIn:
    """A heading in a paragraph. `start:end` spans it and the marks around it."""

    heading: str
    start: int
    end: int
    reading: HeadingMatch
    style: tuple[str, bool]  # what sets it off, and whether it is in capitals
    confidence: Confidence


class HeadingFinder:
    """Searches a paragraph. `unmarked` adds headings with no stop before or colon after."""

    def __init__(
        self, passage: Passage, lang: str, mapper: HeadingMapper, unmarked: bool = False
    ) -> None:
        self.passage = passage
        self.lang = lang
        self.mapper = mapper
        self.unmarked = unmarked
        runs = (
            run[_after_opening(run, 0) :].rstrip(_MARK_CHARACTERS) for run in passage.emphasised
        )
        self.runs = [run for run in runs if run]

    def candidates(self) -> Iterator[RunIn]:
        text, label = self.passage.text, self.passage.label
        above = self.mapper.read(label, self.lang).kind if label else None
        if above == "H1":
            return
        starts = dict.fromkeys(self._starts_within_sentences(), False)
        starts.update((match.end(), True) for match in _SENTENCE_END.finditer(text))
        starts[0] = True
        end = 0
        for start in sorted(starts):
            opens = starts[start]
            while start >= end and (run_in := self._at(start, opens)):
                if start == end and self._is_text_of(run_in, label, above):
                    break
                yield run_in
                label, above = run_in.heading, run_in.reading.kind
                start = end = run_in.end
                opens = True

    def _is_text_of(self, run_in: RunIn, heading: str | None, kind: str | None) -> bool:
        """Whether what directly follows a heading is its text, as in "Design: Case report."."""
        if heading is None or kind == "ABS" or self.mapper.is_summary(heading, self.lang):
            return False
        if heading_words(heading) == heading_words(run_in.heading):
            return False
        return run_in.style[0] not in ("colon", "emphasis") or not run_in.reading.complete

    def _starts_within_sentences(self) -> Iterator[int]:
        """Where a heading may start although the stop before it is missing."""
        text = self.passage.text
        if self.unmarked:
            yield from (word.start() for word in _CAPITAL.finditer(text))
        for colon in _COLON.finditer(text):
            window = max(0, colon.start() - _LONGEST_HEADING)
            yield from (word.start() for word in _CAPITAL.finditer(text, window, colon.start()))

    def _at(self, start: int, opens_sentence: bool) -> RunIn | None:
        if not opens_sentence:
            return self._within_sentence(start)
        first = _after_opening(self.passage.text, start)
        if start and not self._may_open(first):
            return None
        known = self._known(start, first)
        if known and known.style != ("bare", True):
            return known
        unknown = self._unknown(start, first)  # "LESSONS GLEANED:" is more than "LESSONS"
        return unknown if unknown and (not known or unknown.style[1]) else known

    def _may_open(self, position: int) -> bool:
        """A quick test that most sentences fail."""
        text = self.passage.text
        if self.runs or _COLON.search(text, position, position + _LONGEST_HEADING):
            return True
        word = _WORD.match(text, position)
        return word is not None and (
            self.mapper.knows(word[1], self.lang) and not _is_connective(word[1], self.lang)
        )

    def _within_sentence(self, start: int) -> RunIn | None:
        run_in = self._known(start, start)
        if not (run_in and run_in.reading.strong and run_in.heading[0].isupper()):
            return None
        if run_in.reading.kind in ("ABS", "H1"):
            return None
        mark, in_capitals = run_in.style
        if _COLON.search(self.passage.text, start, run_in.end):
            if in_capitals or mark == "emphasis":
                return run_in
            if self.lang in _CAPITALISED_NOUNS:
                return None
        elif not self.unmarked or run_in.confidence != Confidence.HIGH:
            return None
        return replace(
            run_in, confidence=Confidence.MEDIUM if " " in run_in.heading else Confidence.LOW
        )

    def _known(self, start: int, first: int) -> RunIn | None:
        """The longest run of heading words that is set off from what follows it."""
        text = self.passage.text
        words = self._heading_words_at(first)
        ends = [word.start("gap") for word in words]
        if len(words) > 1 and self._names_abstract(words[0]) and not self._names_abstract(words[1]):
            inner = self._known(words[1].start(), words[1].start())
            if inner and inner.reading.strong and inner.heading[0].isupper():  # RÉSUMÉ OBJECTIF:
                heading = text[first : ends[0]]
                return RunIn(
                    heading, start, inner.start, HeadingMatch("ABS"), inner.style, Confidence.HIGH
                )
        fitting = self._words_before_prose(words)
        for end in (*reversed(ends[:fitting]), *reversed(ends[fitting:])):
            mark, after = _mark_at(text, end)
            if mark == "bare" and (text[after].islower() or text[after] in ",;)/&"):
                continue
            heading = text[first:end]
            reading = self.mapper.read(heading, self.lang)
            if not reading.complete or _is_connective(heading_words(heading)[-1], self.lang):
                continue
            if reading.kind is None:
                if _is_caseless(heading):  # the table's longest entry says that this is prose
                    return None
                continue
            if heading in self.runs:
                mark = "emphasis"
            confidence = self._confidence(heading, reading, mark, start, end, after)
            if confidence is not None:
                return RunIn(heading, start, after, reading, (mark, heading.isupper()), confidence)
        return None

    def _heading_words_at(self, position: int) -> list[regex.Match[str]]:
        words: list[regex.Match[str]] = []
        while len(words) < _MOST_WORDS and (word := _WORD.match(self.passage.text, position)):
            if not self.mapper.knows(word[1], self.lang):
                break
            words.append(word)
            position = word.end()
        return words

    def _words_before_prose(self, words: Sequence[regex.Match[str]]) -> int:
        """Where case suggests that a sentence starts: at "Case" in "Methods Case records"."""
        for index in range(1, len(words) - 1):
            before, word, after = words[index - 1 : index + 2]
            if not (word[1].istitle() and after[1].islower() and before["gap"] in ("", " ")):
                continue
            if opens_sentence(self.passage.text, word.start(), self.lang) or not (
                self.lang in _CAPITALISED_NOUNS
                or any(_is_connective(near[1], self.lang) for near in (before, after))
            ):
                return index
        return len(words)

    def _confidence(
        self, heading: str, reading: HeadingMatch, mark: str, start: int, end: int, after: int
    ) -> Confidence | None:
        text = self.passage.text
        if heading[0].islower() and not (mark == "colon" and reading.strong):
            return None
        if reading.kind == "H1" and (start > 0 or mark not in ("colon", "emphasis")):
            return None
        if after == len(text) and start > 0 and mark != "colon":
            return None
        if mark == "bare":
            return self._bare_confidence(heading, reading, start, end, after)
        if mark == "emphasis" or self._repeats_label(heading, start):
            return Confidence.HIGH
        plain = not reading.respelt and not _is_connective(heading_words(heading)[0], self.lang)
        if mark == "stop" and start > 0 and " " in heading:  # "Case series." may be a sentence
            return Confidence.MEDIUM if plain else None
        if plain and (reading.strong or self.mapper.is_summary(heading, self.lang)):
            return Confidence.HIGH
        if mark == "colon" and (
            (heading.isupper() and len(heading) > 5)
            or ((start == 0 or reading.strong) and opens_sentence(text, after, self.lang))
        ):
            return Confidence.HIGH
        return Confidence.MEDIUM if mark == "colon" or start == 0 or plain else None

    def _bare_confidence(
        self, heading: str, reading: HeadingMatch, start: int, end: int, after: int
    ) -> Confidence | None:
        """Only the capital after it shows a heading: "Findings The mean", not "Results were"."""
        text, words = self.passage.text, heading_words(heading)
        if reading.respelt or _is_connective(words[0], self.lang):
            return None
        if _is_caseless(heading):
            if not reading.strong:
                return None
            return Confidence.HIGH if text[end] == " " else Confidence.LOW
        if text[after].isdigit():
            return Confidence.LOW if reading.strong or heading.isupper() else None
        if not (text[after].isupper() or text[after] in '¿«“"'):
            return None
        following = text[after : after + _LONGEST_HEADING].split(" ", 2)
        if heading.isupper() and " ".join(following[:2]).isupper() and not start:
            return Confidence.LOW if reading.strong else None  # the whole text may be in capitals
        opens = opens_sentence(text, after, self.lang)
        if not reading.strong:
            if heading.isupper() or opens:
                return Confidence.MEDIUM
            is_word = following[0][1:].islower() and self.lang not in _CAPITALISED_NOUNS
            return Confidence.MEDIUM if is_word else None
        if opens or heading.isupper() or end == after or self._repeats_label(heading, start):
            return Confidence.HIGH
        if reading.kind == "ABS" and start == 0:
            return Confidence.HIGH
        if self.lang in _CAPITALISED_NOUNS or words[-1] in heading_table(self.lang).modifiers:
            return Confidence.MEDIUM
        in_prose = following[0][1:].islower() and len(following) > 1 and following[1].islower()
        return Confidence.HIGH if in_prose else Confidence.MEDIUM

    def _unknown(self, start: int, first: int) -> RunIn | None:
        """A heading with words that the tables lack, shown by its form alone."""
        text = self.passage.text
        heading = next((run for run in self.runs if text.startswith(run, first)), None)
        emphasised = heading is not None
        if heading is None:
            if not _COLON.search(text, first, first + _LONGEST_HEADING):
                return None
            match = _BEFORE_COLON.match(text, first)
            if match is None:
                return None
            heading = match[0]
        mark, after = _mark_at(text, first + len(heading))
        alone = emphasised and start == 0 and mark in ("end", "colon")  # a line to itself
        if (after == len(text) and not alone) or heading[0].islower() or heading.count(" ") > 11:
            return None
        reading = self.mapper.read(heading, self.lang)
        style = ("emphasis" if emphasised else mark, heading.isupper())
        if self._repeats_label(heading, start) and mark != "bare":
            confidence = Confidence.HIGH
        elif not (_is_wordy(heading) or (reading.complete and reading.strong)):
            return None
        elif emphasised:
            if not (alone or mark == "colon" or (start == 0 and text[after].isupper())):
                return None
            is_sure = mark == "end" or first > start or (reading.kind and mark == "colon")
            confidence = Confidence.HIGH if is_sure else Confidence.MEDIUM
        elif heading.isupper():
            confidence = Confidence.HIGH if reading.kind and reading.strong else Confidence.MEDIUM
        elif (
            text[after].isupper()
            and not _is_connective(heading_words(heading)[0], self.lang)
            and (reading.kind or (start == 0 and heading.count(" ") < 4))
        ):
            confidence = Confidence.LOW
        else:
            return None
        return RunIn(heading, start, after, reading, style, confidence)

    def _names_abstract(self, word: regex.Match[str]) -> bool:
        return self.mapper.read(word[1], self.lang).kind == "ABS"

    def _repeats_label(self, heading: str, start: int) -> bool:
        label = self.passage.label
        return start == 0 and label is not None and heading_words(label) == heading_words(heading)


@lru_cache(maxsize=MEMO_SIZE)
def _is_connective(word: str, lang: str) -> bool:
    return all(map(heading_table(lang).is_connective, heading_words(word)))


def _after_opening(text: str, position: int) -> int:
    """The position after any number, bullet or bracket that comes before a heading."""
    opening = _OPENING.match(text, position)
    return opening.end() if opening else position


def _mark_at(text: str, position: int) -> tuple[str, int]:
    """What sets off a heading that ends at `position`, and where its text starts."""
    match = _MARK.match(text, position)
    mark, after = (match.lastgroup, match.end()) if match else (None, position)
    if text[after : after + 1] == " " or (not mark and text[after] == "-"):
        after += 1
    return mark or ("bare" if after < len(text) else "end"), after


def _is_caseless(heading: str) -> bool:
    return heading.lower() == heading.upper()


def _is_wordy(heading: str) -> bool:
    """Whether it is made of words, unlike "IC de 95%", "VIH/SIDA" or "UNICEF"."""
    words = heading_words(heading)
    if not words or not all(word.isalpha() for word in words) or "(" in heading:
        return False
    longest = max(map(len, words))
    return not heading.isupper() or longest >= 8 or (longest >= 5 and " " in heading)
