"""The section of a sentence pair, from the sections of its two languages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cotext.documents import Bead, DivisionName, Section, SectionOrigin, SectionTag, Side


@dataclass(frozen=True, slots=True)
class Part:
    """A run of pairs during which neither language starts a section."""

    number: int
    tag: SectionTag
    origin: SectionOrigin
    headings: tuple[str | None, str | None]
    division: DivisionName
    heading_paths: tuple[tuple[str | None, ...], ...]  # of one length, filled with None


def side_of(sections: Sequence[Section]) -> Side:
    return Side(
        sentences=[sentence for section in sections for sentence in section.sentences],
        parts=_section_numbers(sections),
        tags=[section.tag for section in sections for _ in section.sentences],
    )


def parts_of(
    beads: Sequence[Bead], sections: Sequence[Sequence[Section]], leader: int
) -> Iterator[Part | None]:
    """The part of each bead; None for one that is not a pair.

    `leader` is the language whose heading counts where the two disagree.
    """
    numbers = [_section_numbers(side) for side in sections]
    part, previous = None, (-1, -1)
    for bead in beads:
        if not (bead.src and bead.tgt):
            yield None
            continue
        current = numbers[0][bead.src[0]], numbers[1][bead.tgt[0]]
        if current != previous:
            part = _start_part(
                [side[number] for side, number in zip(sections, current, strict=True)],
                starting=[side for side in (leader, 1 - leader) if current[side] != previous[side]],
                before=part,
            )
            previous = current
        yield part


def _section_numbers(sections: Sequence[Section]) -> list[int]:
    return [number for number, section in enumerate(sections) for _ in section.sentences]


def _start_part(sections: list[Section], starting: list[int], before: Part | None) -> Part:
    # A section that only continues may have lost its next heading, so a new one outranks it.
    continuing = [side for side in (0, 1) if side not in starting]
    still_valid = [side for side in continuing if before and sections[side].tag == before.tag]
    candidates = [sections[side] for side in starting + still_valid]
    known = [section for section in candidates if section.origin not in ("unmapped", "none")]
    unmapped = [section for section in candidates if section.origin == "unmapped"]
    chosen = (known or unmapped or candidates)[0]
    in_force = [side in starting or sections[side].tag == chosen.tag for side in (0, 1)]
    both_headed = all(in_force) and all(section.origin == "heading" for section in sections)
    first, second = (sections[side].heading if in_force[side] else None for side in (0, 1))
    paths = [sections[side].heading_path * in_force[side] for side in (0, 1)]
    return Part(
        number=before.number + 1 if before else 0,
        tag=chosen.tag,
        origin="counterpart" if chosen.origin == "heading" and not both_headed else chosen.origin,
        headings=(first, second),
        division=chosen.division,
        heading_paths=tuple(own + (None,) * (max(map(len, paths)) - len(own)) for own in paths),
    )
