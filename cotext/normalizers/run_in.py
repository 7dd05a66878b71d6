"""Finding the headings that are run into the text of an abstract.

Some are sure ("Methods: ..."). Others may be text ("Treatment: ...", "Design Thinking is..."), and
count only in an abstract whose other headings are written in the same way.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cotext.documents import Passage
from cotext.normalizers.headings import HeadingMapper, is_connective
from cotext.normalizers.sentences import opens_sentence

_SENTENCE_START = re.compile(r"[.!?。！？][)\]»”\"’]? ?(?=[^\W\da-z_]|[\[【])")
_FIRST_WORD = re.compile(r"[\[【]?([^\W\d_]+)")
_MARKED = re.compile(
    r"[\[【]?(?P<heading>[^:：.!?。\]】]{1,100}?) ?"
    r"(?P<mark>[\]】] ?[:：]?|\.?[:：]+|(?<= )[-–—] |[–—]|\.? ?[-–—] |[.。?](?!\d)|$) ?"
)
_WORD = re.compile(r"([^\W\d_]+)(?:[ ,/&'’-]+|(?=\d))?")
_GLUED = re.compile(r"(?<=[a-zà-ÿа-я]{3})[A-ZÀ-ÞА-Я]|(?<=[A-ZÀ-Þ]{4})[A-ZÀ-Þ](?=[a-zà-ÿ])")
_COLON = re.compile("[:：]")
_MARK = re.compile(r" ?(?:[:：.。]+|[-–—](?!\d))? ?")
_TRAILING_MARKS = " :：.。-–—"
_MOST_WORDS = 8


@dataclass(frozen=True, slots=True)
class RunIn:
    """A heading in a paragraph. `start:end` spans it and the marks after it."""

    heading: str
    start: int
    end: int
    style: Literal["emphasis", "colon", "capitals", "mark", "bare"]
    sure: bool


def find_run_in_headings(
    passages: Sequence[Passage], lang: str, mapper: HeadingMapper
) -> list[list[RunIn]]:
    """The headings in each of an abstract's clean paragraphs."""
    found = [list(_Finder(passage, lang, mapper).candidates()) for passage in passages]
    styles = Counter(run_in.style for run_ins in found for run_in in run_ins if run_in.sure)
    return [
        [run_in for run_in in run_ins if run_in.sure or styles[run_in.style]] for run_ins in found
    ]


@dataclass(frozen=True, slots=True)
class _Finder:
    passage: Passage
    lang: str
    mapper: HeadingMapper

    def candidates(self) -> Iterator[RunIn]:
        text, label = self.passage.text, self.passage.label
        if label and self.mapper.read(label, self.lang).kind == "H1":
            return
        starts = {0, *(match.end() for match in _SENTENCE_START.finditer(text))}
        end = 0
        for start in sorted(starts):
            while start >= end and (run_in := self._at(start)):
                yield run_in
                start = end = run_in.end
                if not run_in.sure:
                    break

    def _at(self, start: int) -> RunIn | None:
        first = _FIRST_WORD.match(self.passage.text, start)
        if first is None:
            return None
        return self._emphasised(start) or self._marked(start) or self._bare(start)

    def _emphasised(self, start: int) -> RunIn | None:
        return None

    def _marked(self, start: int) -> RunIn | None:
        match = _MARKED.match(self.passage.text, start)
        if match is None:
            return None
        reading = self.mapper.read(match["heading"], self.lang)
        if not (reading.kind and reading.complete):
            return None
        colon = _COLON.search(match["mark"])
        style: Literal["colon", "mark"] = "colon" if colon else "mark"
        return RunIn(match["heading"], start, match.end(), style, reading.strong)

    def _bare(self, start: int) -> RunIn | None:
        text = self.passage.text
        best, position = None, start
        for _ in range(_MOST_WORDS):
            word = _WORD.match(text, position)
            if word is None or not self.mapper.knows(word[1], self.lang):
                break
            position = word.end()
            heading = text[start : word.end(1)]
            if text[position : position + 1].isupper() and not is_connective(word[1], self.lang):
                reading = self.mapper.read(heading, self.lang)
                if reading.kind and reading.complete and reading.strong:
                    sure = opens_sentence(text, position, self.lang)
                    best = RunIn(heading, start, position, "bare", sure)
        return best
