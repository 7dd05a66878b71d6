"""`cotext headings`: the headings of a release that were not mapped, as overrides for a recipe."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from cotext.release.reader import Release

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
class _Sightings:
    example: str
    spellings: Counter[tuple[str, str]] = field(default_factory=Counter)
    sections: set[tuple[str, str, int]] = field(default_factory=set)
    known_tags: Counter[str] = field(default_factory=Counter)


def headings(release: str | Path) -> list[UnmappedHeading]:
    """The headings that neither the tables nor the release's recipe map, most frequent first."""
    from cotext.normalizers.headings.heading_tables import Words, heading_words
    from cotext.normalizers.headings.mapper import IMRAD, HeadingMapper
    from cotext.release.reader import open_release

    opened = open_release(release)
    mapper = HeadingMapper((opened.manifest.recipe.get("abstracts") or {}).get("headings", {}))
    found: dict[Words, _Sightings] = {}
    for row, lang, heading, text in _uncertain_headings(opened):
        if row["section_origin"] == "unmapped" or mapper.classify(heading, lang)[1] == "unmapped":
            sightings = found.setdefault(heading_words(heading), _Sightings(text))
            sightings.spellings[heading, lang] += 1
            sightings.sections.add((row["source"], row["doc_id"], row["part"]))
            if row["section"] in IMRAD:
                sightings.known_tags[row["section"]] += 1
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
    import pyarrow.compute as pc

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


def _summarise(sightings: _Sightings) -> UnmappedHeading:
    """The other language's heading makes a better suggestion than this one's words."""
    from cotext.normalizers.headings.mapper import suggest_tag

    (heading, lang), _ = sightings.spellings.most_common(1)[0]
    known = sightings.known_tags.most_common(1)
    return UnmappedHeading(
        heading,
        langs=tuple(sorted({lang for _, lang in sightings.spellings})),
        sections=len(sightings.sections),
        rows=sightings.spellings.total(),
        example=sightings.example,
        suggestion=known[0][0] if known else suggest_tag(heading, lang),
    )


def _quoted(text: str) -> str:
    """A TOML string on one line, which is safe in a comment and on a terminal too."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'


@click.command()
@click.argument("release", type=Path)
def command(release: Path) -> None:
    """List unmapped headings, as overrides for a recipe.

    Check the suggested tags, add the table to the recipe, and build again.
    """
    unmapped = headings(release)
    click.echo(f"unmapped headings: {len(unmapped):,}", err=True)
    if unmapped:  # an empty table would break a recipe that has one
        click.echo(as_toml(unmapped))
