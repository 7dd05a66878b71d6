"""The headings of a release that were not mapped, as overrides for a recipe."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow.compute as pc

from cotext.normalizers.headings.heading_tables import HeadingWords, heading_words
from cotext.normalizers.headings.mapper import IMRAD, HeadingMapper, suggest_tag
from cotext.release.reader import Location, Release, open_release

# The origins under which a row's own heading may be one that the tables lack.
_UNCERTAIN_ORIGINS = ("unmapped", "counterpart", "given")
_LONGEST_EXAMPLE = 160


@dataclass(frozen=True, slots=True)
class UnmappedHeading:
    heading: str  # its most frequent spelling
    langs: tuple[str, ...]
    sections: int
    rows: int
    example: str
    suggestion: str | None


@dataclass(slots=True)
class _Occurrences:
    example: str
    spellings: Counter[tuple[str, str]] = field(default_factory=Counter)
    sections: set[tuple[str, str, int]] = field(default_factory=set)
    known_tags: Counter[str] = field(default_factory=Counter)


def headings(release: Location) -> list[UnmappedHeading]:
    """The headings that neither the tables nor the release's recipe map, most frequent first."""
    opened = open_release(release)
    mapper = HeadingMapper((opened.manifest.recipe.get("abstracts") or {}).get("headings", {}))
    found: dict[HeadingWords, _Occurrences] = {}
    for row, lang, heading, text in _uncertain_headings(opened):
        if row["section_origin"] == "unmapped" or mapper.classify(heading, lang)[1] == "unmapped":
            occurrences = found.setdefault(heading_words(heading), _Occurrences(text))
            occurrences.spellings[heading, lang] += 1
            occurrences.sections.add((row["source"], row["doc_id"], row["part"]))
            if row["section"] in IMRAD:
                occurrences.known_tags[row["section"]] += 1
    summaries = map(_summarise, found.values())
    return sorted(summaries, key=lambda each: (-each.sections, -each.rows, each.heading))


def as_toml(unmapped: Sequence[UnmappedHeading]) -> str:
    """The table of overrides that a recipe takes. Where nothing is suggested, the tag is ABS."""
    lines = ["[abstracts.headings]"]
    for each in unmapped:
        example = each.example[:_LONGEST_EXAMPLE] + "…" * (len(each.example) > _LONGEST_EXAMPLE)
        lines += [
            "",
            f"# sections: {each.sections:,}; rows: {each.rows:,}; in {', '.join(each.langs)}",
            f"# example: {_quoted(example)}",
            f'{_quoted(each.heading)} = "{each.suggestion or "ABS"}"'
            + ("" if each.suggestion else "  # no suggestion"),
        ]
    return "\n".join(lines)


def _uncertain_headings(release: Release) -> Iterator[tuple[dict[str, Any], str, str, str]]:
    """A row, and a language with its heading and its text."""
    for name, config in release.manifest.configs.items():
        if config.kind not in ("abstracts", "abstracts-monolingual"):
            continue
        paired = config.kind == "abstracts"
        columns = ["source", "doc_id", "part", "section", "section_origin", "heading"]
        for batch in release.batches(name, columns=[*columns, "translation" if paired else "text"]):
            uncertain = batch.filter(pc.field("section_origin").isin(_UNCERTAIN_ORIGINS))
            for row in uncertain.to_pylist():
                for lang in config.langs:
                    heading = (row["heading"] or {}).get(lang) if paired else row["heading"]
                    if heading:
                        yield (
                            row,
                            lang,
                            heading,
                            row["translation"][lang] if paired else row["text"],
                        )


def _summarise(occurrences: _Occurrences) -> UnmappedHeading:
    """The other language's heading makes a better suggestion than this one's words."""
    (heading, lang), _ = occurrences.spellings.most_common(1)[0]
    known = occurrences.known_tags.most_common(1)
    return UnmappedHeading(
        heading,
        langs=tuple(sorted({lang for _, lang in occurrences.spellings})),
        sections=len(occurrences.sections),
        rows=occurrences.spellings.total(),
        example=occurrences.example,
        suggestion=known[0][0] if known else suggest_tag(heading, lang),
    )


def _quoted(text: str) -> str:
    """A TOML string on one line, which is safe in a comment and on a terminal too."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'
