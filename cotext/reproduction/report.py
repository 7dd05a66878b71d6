"""What a reproduced table holds. Its JSON is these types as they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from msgspec import Struct

from cotext.baselines.experiment import Experiment
from cotext.release.manifest import Tally
from cotext.reproduction.estimates import Estimate
from cotext.reproduction.plan import Figures

FORMAT_VERSION = 1
NOT_RUN = "not run"

Plot = Literal["points", "curves", "matrix"]
Measure = Callable[..., Estimate | float | str | None]


class Unavailable(Exception):
    """Why a cell has no figure of ours."""


class Cell(Struct, frozen=True, omit_defaults=True):
    ours: float | str | None = None
    interval: tuple[float, float] | None = None  # 95%
    paper: float | str | None = None
    missing: str | None = None


class GridRow(Struct, frozen=True):
    keys: tuple[str, ...]
    cells: dict[str, Cell]  # by column; an empty one is left out


class Grid(Struct, frozen=True):
    title: str
    keys: tuple[str, ...]  # what tells the lines apart
    columns: tuple[str, ...]
    lines: list[GridRow]
    digits: int = 1
    plot: Plot | None = None

    def cell(self, *words: str) -> Cell:
        """By the keys of its line, and then its column."""
        cells = {line.keys: line.cells for line in self.lines}
        return cells.get(words[:-1], {}).get(words[-1], Cell())


class Data(Struct, frozen=True):
    recipe: str
    digest: str
    rows: dict[str, int]  # by split
    inputs: list[str]  # the names of the sources that gave rows


class Trained(Struct, frozen=True):
    updates: int
    tokens: int
    best_update: int | None
    examples: list[Tally]  # for each of the experiment's sources
    experiment: Experiment


class Report(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    title: str
    paper: str
    scale: str
    scale_description: str
    overrides: dict[str, object]
    data: Data
    grids: list[Grid]
    notes: list[str]
    runs: dict[str, Trained]
    labels: dict[str, str]  # for the words in `grids` that have one

    def label(self, word: str) -> str:
        return self.labels.get(word, word)


@dataclass(frozen=True, slots=True)
class Findings:
    title: str
    grids: list[Grid]
    notes: list[str] = field(default_factory=list)
    # Text of the corpus, which its licence may keep from being shared with the figures.
    examples: list[dict[str, str]] = field(default_factory=list)


def grid(
    title: str,
    keys: Mapping[str, Sequence[str]],
    columns: Sequence[str],
    measure: Measure,
    figures: Figures | None = None,
    *,
    under: Sequence[str] = (),
    digits: int = 1,
    plot: Plot | None = None,
) -> Grid:
    """A line for each combination of `keys`, whose cells are `measure(*keys, column)`.

    The paper's figure for a cell is the one named by the same words, and those of `under`.
    """
    lines = []
    for words in product(*keys.values()):
        cells = {
            column: _cell(measure, (*words, column), figures or {}, under) for column in columns
        }
        if filled := {column: cell for column, cell in cells.items() if cell != Cell()}:
            lines.append(GridRow(words, filled))
    used = tuple(column for column in columns if any(column in line.cells for line in lines))
    return Grid(title, tuple(keys), used, lines, digits, plot)


def _cell(measure: Measure, words: Sequence[str], figures: Figures, under: Sequence[str]) -> Cell:
    paper = figures.get(frozenset([*words, *under]))
    try:
        ours = measure(*words)
    except Unavailable as reason:
        return Cell(paper=paper, missing=str(reason))
    if isinstance(ours, Estimate):
        return Cell(ours.value, ours.interval, paper)
    return Cell(ours, paper=paper)
