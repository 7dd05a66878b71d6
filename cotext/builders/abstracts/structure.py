"""Aligns an article by its structure: divisions, then sections, then paragraphs and sentences.

A body is cut only where both languages clearly start the same section. Within each stretch,
paragraphs and section tags are evidence for the aligner, which may pair across them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import TYPE_CHECKING, NamedTuple

from cotext.builders.abstracts.texts import Bitext
from cotext.documents import Bead, Langs, Section, Side
from cotext.normalizers import alignment
from cotext.normalizers.headings.parts import side_of
from cotext.normalizers.languages import WRITTEN_WITHOUT_SPACES
from cotext.normalizers.numerals import with_digits
from cotext.normalizers.sentences import split_clauses

if TYPE_CHECKING:
    from cotext.normalizers.alignment.evidence.similarities import Encoder

Stretch = tuple[Side, Side]
_DIVISIONS = ("title", "abstract", "body", "caption")
_SECTIONS_AHEAD = 12  # in which a section's counterpart is looked for, so that time stays linear
_LENGTH_TOLERANCE = 0.2
_LENGTH_SLACK = 15  # characters
_MOST_SENTENCES_FOR_ONE = 1.2  # on average, before semicolons are taken for sentence ends
_LIKELY = 0.5


class _Boundary(NamedTuple):
    """What lies around the start of a section. Lengths are in characters."""

    kind: tuple[str, int]  # its tag and depth
    near: tuple[int, ...]  # the sentence and the paragraph before it, and those after
    sections: tuple[int, int]  # the one before, and its own


def with_clauses(bitext: Bitext, langs: Langs) -> Bitext:
    """Divides Chinese or Japanese at semicolons, where the other side has many more sentences."""
    sides = list(bitext)
    for side, lang in enumerate(langs):
        if lang in WRITTEN_WITHOUT_SPACES:
            own, other = (sum(len(each.sentences) for each in bitext[n]) for n in (side, 1 - side))
            if other > _MOST_SENTENCES_FOR_ONE * own:
                sides[side] = list(map(_in_clauses, bitext[side]))
    return sides[0], sides[1]


def stretches_of(first: Sequence[Section], second: Sequence[Section]) -> list[Stretch]:
    """The whole of both sides, in order, in parts that are aligned apart."""
    stretches = []
    for division in _DIVISIONS:
        one, other = (
            [each for each in side if each.division == division] for side in (first, second)
        )
        if division in ("title", "abstract"):
            stretches.append((side_of(one), side_of(other)))
            continue
        start = 0, 0
        cuts = _shared_boundaries(one, other) if division == "body" and one and other else ()
        for end in (*cuts, (len(one), len(other))):
            sides = one[start[0] : end[0]], other[start[1] : end[1]]
            stretches.append((_by_paragraph(sides[0]), _by_paragraph(sides[1])))
            start = end
    return [(one, other) for one, other in stretches if one.sentences or other.sentences]


def align_stretches(
    stretches: Sequence[Stretch],
    lexicon: "alignment.Lexicon",
    langs: Langs,
    encoder: "Encoder | None" = None,
) -> list[Bead]:
    """The beads of a document, whose sentences are numbered through its stretches."""
    beads: list[Bead] = []
    src = tgt = 0
    aligned = alignment.align_documents(stretches, lexicon, encoder=encoder)
    for stretch, own in zip(stretches, aligned, strict=True):
        own = _with_numbers_read(stretch, own, lexicon, langs)
        beads += [bead.shifted(src, tgt) for bead in own] if src or tgt else own
        src, tgt = src + len(stretch[0].sentences), tgt + len(stretch[1].sentences)
    return beads


def _in_clauses(section: Section) -> Section:
    if section.division == "title":
        return section
    clauses = list(map(split_clauses, section.sentences))
    return replace(
        section,
        sentences=tuple(chain(*clauses)),
        paragraphs=tuple(
            n for n, own in zip(section.paragraphs, clauses, strict=True) for _ in own
        ),
    )


def _by_paragraph(sections: Sequence[Section]) -> Side:
    paragraphs = [number for section in sections for number in section.paragraphs]
    return replace(side_of(sections), parts=paragraphs)


def _shared_boundaries(
    first: Sequence[Section], second: Sequence[Section]
) -> Iterator[tuple[int, int]]:
    """The places of sections that start alike in both languages, after text that ends alike."""
    ratio = sum(map(_length, second)) / sum(map(_length, first))

    def agree(length: int, other: int) -> bool:
        return abs(ratio * length - other) <= _LENGTH_TOLERANCE * other + _LENGTH_SLACK

    others, start = list(map(_boundary, second, second[1:])), 0
    for place, one in enumerate(map(_boundary, first, first[1:]), 1):
        matches = [
            index
            for index, other in enumerate(others[start : start + _SECTIONS_AHEAD], start + 1)
            if one.kind == other.kind
            and all(map(agree, one.near, other.near))
            and any(map(agree, one.sections, other.sections))
        ]
        if len(matches) == 1:
            start = matches[0]
            yield place, start


def _boundary(before: Section, section: Section) -> _Boundary:
    ending, opening = _paragraph_lengths(before)[-1], _paragraph_lengths(section)[0]
    near = len(before.sentences[-1]), ending, len(section.sentences[0]), opening
    kind = section.tag, len(section.heading_path)
    return _Boundary(kind, near, (_length(before), _length(section)))


def _length(section: Section) -> int:
    return sum(map(len, section.sentences))


def _paragraph_lengths(section: Section) -> list[int]:
    sized = zip(section.paragraphs, map(len, section.sentences), strict=True)
    return [sum(size for _, size in run) for _, run in groupby(sized, lambda each: each[0])]


def _with_numbers_read(
    stretch: Stretch, beads: list[Bead], lexicon: "alignment.Lexicon", langs: Langs
) -> list[Bead]:
    """A second try where sentences are left over on both sides, and some spell out a number."""
    lost = [bead for bead in beads if not _is_likely_pair(bead)]
    numbers = {n for bead in lost for n in bead.src}, {n for bead in lost for n in bead.tgt}
    if not all(numbers):
        return beads
    one, other = (
        replace(
            side,
            sentences=[
                with_digits(s, lang) if n in own else s for n, s in enumerate(side.sentences)
            ],
        )
        for side, own, lang in zip(stretch, numbers, langs, strict=True)
    )
    if (one, other) == stretch:
        return beads
    (again,) = alignment.align_documents([(one, other)], lexicon)
    return max(beads, again, key=lambda each: sum(map(_is_likely_pair, each)))


def _is_likely_pair(bead: Bead) -> bool:
    return bool(bead.src and bead.tgt) and bead.score >= _LIKELY
