"""Abstracts as the tagger sees them: words, and no headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from cotext.examples import Row, sentence_of

SECTIONS = ("INT", "OBJ", "MaM", "RES", "CON")
UNKNOWN = -1
_LABELS = {name: number for number, name in enumerate(SECTIONS)} | {"ABS": UNKNOWN}
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_IDEOGRAPHS}]+|\S")
_NUMBER = re.compile(r"\d+")

Tokens = list[str]


@dataclass(frozen=True, slots=True)
class Abstract:
    """In one language."""

    title: Tokens
    sentences: list[Tokens]
    labels: list[int]  # places in `SECTIONS`, or `UNKNOWN`

    @property
    def has_opening(self) -> bool:
        return self.labels[0] in (_LABELS["INT"], _LABELS["OBJ"])

    @property
    def has_ending(self) -> bool:
        return self.labels[-1] == _LABELS["CON"]


def documents(rows: Iterable[Row]) -> Iterator[list[Row]]:
    for _, own in groupby(rows, lambda row: (row["doc_id"], row["synthetic"])):
        yield list(own)


def is_in_abstract(row: Row) -> bool:
    """Titles, bodies, captions, text without structure and notes on funding are not."""
    is_prose = row["section"] in _LABELS and row["section_origin"] != "administrative"
    return is_prose and row.get("division") not in ("body", "caption")


def is_headed(row: Row) -> bool:
    return row["section"] in SECTIONS


def abstract_of(document: Sequence[Row], lang: str, hide_sections: bool = False) -> Abstract:
    title = " ".join(sentence_of(row, lang) for row in document if row["section"] == "H1")
    body = [row for row in document if is_in_abstract(row)]
    return Abstract(
        _words(title),
        [_words(sentence_of(row, lang)) for row in body],
        [UNKNOWN if hide_sections else _LABELS[row["section"]] for row in body],
    )


def _words(text: str) -> Tokens:
    return _WORD.findall(_NUMBER.sub("0", text.lower()))
