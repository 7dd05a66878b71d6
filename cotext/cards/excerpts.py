"""The stretches of text that the report shows."""

from dataclasses import dataclass
from typing import Any

from cotext.cards.row_groups import RowGroup, read_rows, row_groups
from cotext.cards.statistics import PairStatistics
from cotext.release.reader import Release

ExcerptRow = dict[str, Any]
_COLUMNS = ["source", "license", "doc_id", "position", "translation", "bead", "score"]
_ROWS_EACH_WAY = {"abstracts": 20, "subtitles": 5}
_UNSCORED_DOCUMENTS = 8


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Neighbouring rows of one document."""

    split: str
    rows: list[ExcerptRow]
    focus: ExcerptRow  # the least sure row, or the first where the source came aligned
    cut_before: bool
    cut_after: bool


def excerpts(pairs: PairStatistics, kind: str) -> list[Excerpt]:
    """The least sure documents, then the first of each source that came aligned."""
    numbers = [number for _, number in pairs.doubtful.values()]
    numbers += list(pairs.first_unscored.values())[:_UNSCORED_DOCUMENTS]
    return [_excerpt(pairs.groups, number, kind) for number in numbers]


def _excerpt(groups: list[RowGroup], number: int, kind: str) -> Excerpt:
    reach = _ROWS_EACH_WAY[kind]
    split = next(group.split for group in groups if number in group.rows)
    columns = _COLUMNS + (["section", "heading", "part"] if kind == "abstracts" else ["start_ms"])
    # One row more each way tells whether the document goes on.
    start, stop = number - reach - 1, number + reach + 1
    near = dict(read_rows(groups, range(start, stop + 1), columns))
    own = {at: row for at, row in near.items() if row["doc_id"] == near[number]["doc_id"]}
    rows = [row for at, row in own.items() if start < at < stop]
    return Excerpt(split, rows, near[number], start in own, stop in own)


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
