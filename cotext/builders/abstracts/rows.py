"""Sections and beads to rows of the `PAIRS` and `SENTENCES` tables, each with its flaw."""

from collections.abc import Iterator, Sequence
from typing import Any

from cotext.builders.abstracts.texts import MAX_SENTENCE_CHARACTERS, Bitext
from cotext.documents import Bead, Langs, Section
from cotext.normalizers.cleaning import is_placeholder
from cotext.normalizers.fingerprints import overlap_keys
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES, is_wrong_language
from cotext.normalizers.parts import Part, parts_of

Row = tuple[Any, ...]
UNALIGNED = "unaligned"
_ONE_TO_ONE = Bead((0,), (0,), 1.0)
_NO_SECTION = Part(0, "US", "none", (None, None))


def pair_rows(
    bitext: Bitext, beads: Sequence[Bead], langs: Langs, scored: bool = True
) -> Iterator[Row]:
    sides = [[sentence for each in sections for sentence in each.sentences] for sections in bitext]
    spaces = ["" if lang in WRITTEN_WITHOUT_SPACES else " " for lang in langs]
    # English headings are the best known, and the scheme's own.
    parts = parts_of(beads, bitext, leader=int(langs[1] == "en"))
    for position, (bead, part) in enumerate(zip(beads, parts, strict=True)):
        first = spaces[0].join([sides[0][number] for number in bead.src])
        second = spaces[1].join([sides[1][number] for number in bead.tgt])
        yield _pair_row(position, (first, second), bead, part, langs, scored)


def lone_pair_row(texts: tuple[str, str], langs: Langs) -> Row:
    """Of a line that is a document to itself, as most general-domain text is."""
    return _pair_row(0, texts, _ONE_TO_ONE, _NO_SECTION, langs, scored=False)


def _pair_row(
    position: int, texts: tuple[str, str], bead: Bead, part: Part | None, langs: Langs, scored: bool
) -> Row:
    first, second = texts
    keys = overlap_keys(first), overlap_keys(second)
    flaw: str | None = UNALIGNED
    if first and second:
        same = keys[0][0] == keys[1][0]
        flaw = _flaw(first, langs[0]) or _flaw(second, langs[1])
        flaw = "untranslated" if same and flaw != "placeholder" else flaw
    return (
        position,
        bead.numbers,
        first,
        second,
        bead.shape,
        bead.score if scored else None,
        flaw,
        *((part.tag, part.origin, part.number, *part.headings) if part else (None,) * 5),
        *keys,
    )


def sentence_rows(sections: Sequence[Section], lang: str, start: int) -> Iterator[Row]:
    sentences = [(text, n, each) for n, each in enumerate(sections) for text in each.sentences]
    for position, (text, part, section) in enumerate(sentences, start):
        labels = section.tag, section.origin, part, section.heading
        yield position, lang, text, _flaw(text, lang), *labels, overlap_keys(text)


def _flaw(text: str, lang: str) -> str | None:
    if len(text) > MAX_SENTENCE_CHARACTERS:
        return "overlong sentence"
    if "\N{REPLACEMENT CHARACTER}" in text:
        return "damaged text"
    if is_placeholder(text):
        return "placeholder"
    return "wrong language" if is_wrong_language(text, lang) else None
