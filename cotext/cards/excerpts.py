"""The stretches of text that the report shows."""

from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import pyarrow.compute as pc

from cotext.cards.row_groups import RowGroup, read_rows, row_groups, row_groups_in
from cotext.cards.statistics import PairStatistics
from cotext.release.dropped import dropped_files
from cotext.release.manifest import Config
from cotext.release.reader import Release

ExcerptRow = dict[str, Any]
_COLUMNS = {
    *("source", "license", "doc_id", "position", "translation", "bead", "score", "start_ms"),
    *("section", "heading", "part", "division", "heading_path", "paragraph"),
}
_ROWS_EACH_WAY = {"abstracts": 20, "subtitles": 5}
_LONGEST_ARTICLE = 1000  # in rows
_UNSCORED_DOCUMENTS = 8
_RANDOM_DOCUMENTS = 8
_EXAMPLES_OF_A_REASON = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Neighbouring rows of one document."""

    split: str
    rows: list[ExcerptRow]
    focus: ExcerptRow  # the row for which it was chosen
    cut_before: bool
    cut_after: bool


def doubtful_documents(pairs: PairStatistics, config: Config) -> list[Excerpt]:
    """The least sure documents, then the first of each source that came aligned."""
    numbers = [number for _, number in pairs.doubtful.values()]
    numbers += list(pairs.first_unscored.values())[:_UNSCORED_DOCUMENTS]
    return [_excerpt(pairs.groups, number, config) for number in numbers]


def random_documents(pairs: PairStatistics, config: Config, seed: str) -> list[Excerpt]:
    """The documents of rows drawn at random, so a long one is likelier, as it is in training."""
    rows = range(pairs.groups[-1].rows.stop)
    numbers = sorted(Random(seed).sample(rows, min(len(rows), _RANDOM_DOCUMENTS)))
    found = (_excerpt(pairs.groups, number, config) for number in numbers)
    return list({excerpt.focus["doc_id"]: excerpt for excerpt in found}.values())


def whole_article(pairs: PairStatistics, config: Config) -> Excerpt | None:
    """The first that has a body."""
    for group in pairs.groups if config.divisions else ():
        if (first := pc.index(group.read(["division"])["division"], "body").as_py()) >= 0:
            return _excerpt(pairs.groups, group.rows[first], config, _LONGEST_ARTICLE)
    return None


def _excerpt(groups: list[RowGroup], number: int, config: Config, reach: int = 0) -> Excerpt:
    reach = reach or _ROWS_EACH_WAY[config.kind]
    split = next(group.split for group in groups if number in group.rows)
    columns = [name for name in config.schema.names if name in _COLUMNS]
    # One row more each way tells whether the document goes on.
    start, stop = number - reach - 1, number + reach + 1
    near = dict(read_rows(groups, range(start, stop + 1), columns))
    own = {at: row for at, row in near.items() if row["doc_id"] == near[number]["doc_id"]}
    rows = [row for at, row in own.items() if start < at < stop]
    return Excerpt(split, rows, near[number], start in own, stop in own)


def dropped_examples(release: Release) -> dict[tuple[str, str], list[ExcerptRow]]:
    """By unit and reason, a few rows from across the first row group that has any."""
    examples: dict[tuple[str, str], list[ExcerptRow]] = {}
    for group in row_groups_in((file, "") for file in dropped_files(release.folder)):
        labels = group.read(["unit", "reason"]).append_column("row", [np.arange(len(group.rows))])
        kinds = labels.group_by(["unit", "reason"], use_threads=False).aggregate([("row", "list")])
        for unit, reason, rows in zip(*kinds.columns, strict=True):
            if (key := (unit.as_py(), reason.as_py())) not in examples:
                chosen = rows.values[:: -(-len(rows) // _EXAMPLES_OF_A_REASON)]
                examples[key] = group.read(["id", "text"]).take(chosen).to_pylist()
    return dict(sorted(examples.items()))


def completed_window(release: Release, config: str) -> list[tuple[str, ExcerptRow]]:
    """An early row whose context was completed: each pair of its window, with its origin."""
    group = row_groups(release, config)[0]
    origins = group.read(["context_origin"])["context_origin"][:500].to_pylist()
    made = [sum(origin != "real" for origin in each or ()) for each in origins]
    if not any(made):
        return []
    number = made.index(max(made))
    columns = ["translation", "context", "context_origin", "slot"]
    ((_, row),) = read_rows([group], range(number, number + 1), columns)
    window = list(zip(row["context_origin"], row["context"], strict=True))
    window.insert(row["slot"], ("own", row["translation"]))
    return window
