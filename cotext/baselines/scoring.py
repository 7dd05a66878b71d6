"""Scoring files of translations or of tags, from any system, against a split of a release."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cotext.baselines.data import Selection, fitting_config
from cotext.baselines.metrics.output_language import output_language
from cotext.baselines.metrics.system_output import read_exactly
from cotext.baselines.metrics.tags import NO_TAG, TagReport, split_tags, tag_report
from cotext.errors import CotextError, needing_extra
from cotext.examples import SEPARATOR, TAG_COLUMNS, Level, Protocol, Row, sentence_of
from cotext.normalizers.languages import language_code
from cotext.release.reader import Location, open_release

if TYPE_CHECKING:
    from cotext.baselines.metrics.translation import Score


def score_translation(
    release: Location,
    *,
    split: str,
    hypotheses: str | Path | Sequence[str | Path],
    config: str | None = None,
    lang: str | None = None,
    protocol: Protocol = "sentences",
    by: Level | None = None,
    metrics: Sequence[str] = ("bleu", "chrf", "ter"),
    resamples: int = 1000,
) -> list["Score"]:
    """Scores files with a line for each row. Those after the first are tested against it.

    `lang` is their language: by default, the one whose references they share most with.
    """
    with needing_extra("baselines"):
        from cotext.baselines.metrics.translation import translation_scores
    lang = lang and (language_code(lang) or lang)
    selection = _selection(release, config, split, protocol, [by] if by else [], lang)
    rows = list(selection.rows())
    files = [hypotheses] if isinstance(hypotheses, str | Path) else hypotheses
    if not files:
        raise CotextError("name at least one file of translations")
    outputs = {str(file): _read(file, selection, rows) for file in files}
    lang = lang or output_language(outputs, rows, selection)
    selection.require_language(lang)
    print(f"against the {lang} side of {selection}", file=sys.stderr)
    references = [sentence_of(row, lang) for row in rows]
    systems = {name: list(map(_text, lines, references)) for name, lines in outputs.items()}
    groups = [row[by] for row in rows] if by else None
    return translation_scores(systems, references, lang, groups, metrics, resamples)


def score_tags(
    release: Location,
    *,
    split: str,
    hypotheses: str | Path,
    config: str | None = None,
    protocol: Protocol = "sentences",
    levels: Sequence[Level] = TAG_COLUMNS,
) -> dict[str, TagReport]:
    """Scores the tags that open each line of a file, which are those of `levels` in order."""
    selection = _selection(release, config, split, protocol, levels)
    rows = list(selection.rows())
    tags = [split_tags(line)[0] for line in _read(hypotheses, selection, rows)]
    if not any(tags):
        raise CotextError(f"{hypotheses}: no line opens with a tag; translate with --keep-tags")
    if all(len(found) != len(levels) for found in tags):
        raise CotextError(f"{hypotheses}: no line has {len(levels)} tags; name theirs in --levels")
    return {
        level: tag_report(
            [found[place] if place < len(found) else NO_TAG for found in tags],
            [row[level] for row in rows],
        )
        for place, level in enumerate(levels)
    }


def _selection(
    location: Location,
    config: str | None,
    split: str,
    protocol: Protocol,
    levels: Sequence[str],
    lang: str | None = None,
) -> Selection:
    release = open_release(location)
    config = config or fitting_config(release, [lang] if lang else [], levels)
    selection = Selection(release, config, split, protocol)
    selection.require_columns(["translation", *levels])
    return selection


def _read(file: str | Path, selection: Selection, rows: Sequence[Row]) -> list[str]:
    if not rows:
        raise CotextError(f"{selection}: has no row under the protocol {selection.protocol}")
    of_what = f"rows of {selection.config} {selection.split}"
    if selection.kind == "abstracts":
        of_what += f" under --protocol {selection.protocol}"
    return read_exactly(file, len(rows), of_what)


def _text(line: str, reference: str) -> str:
    """Less its tags, and less the earlier sentences of a window."""
    text = split_tags(line, reference)[1]
    if str(SEPARATOR) in reference:
        return text
    sentences = [part.strip() for part in f" {text} ".split(f" {SEPARATOR} ")]
    return next(filter(None, reversed(sentences)), "")
