"""A report's plot: our figures with their intervals, and the paper's beside them."""

import io
from math import ceil
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cotext.reproduction.report import Cell, Grid, Report

_Style = dict[str, Any]
_OURS: _Style = {"marker": "o", "color": "tab:blue", "linestyle": ""}
_THEIRS: _Style = {"marker": "D", "color": "tab:orange", "markerfacecolor": "none", "linestyle": ""}
_MATRICES_IN_A_ROW = 4


def render_plot(report: Report) -> bytes | None:
    """As SVG, with the same bytes for the same report. None if there is nothing of ours to draw."""
    grids = [grid for grid in report.grids if grid.plot and _measured(grid)]
    if not grids:
        return None
    with matplotlib.rc_context({"svg.hashsalt": "cotext", "svg.fonttype": "none", "font.size": 9}):
        drawers = {"points": _points, "curves": _curves, "matrix": _matrices}
        figure = drawers[str(grids[0].plot)](grids, report)
        origin = f"{report.paper}; scale {report.scale}, data {report.data.recipe}"
        figure.suptitle(f"{report.title}\n{origin}")
        stream = io.BytesIO()
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return stream.getvalue()


def _measured(grid: Grid) -> bool:
    return any(cell.ours is not None for line in grid.lines for cell in line.cells.values())


def _points(grids: list[Grid], report: Report) -> Figure:
    """Of the first grid: a panel a column, with the lines that have a figure of ours."""
    grid = grids[0]
    lines = [line for line in grid.lines if any(c.ours is not None for c in line.cells.values())]
    size = 4 + 2 * len(grid.columns), 1.9 + 0.25 * len(lines)
    figure = Figure(size, layout="constrained")
    [panels] = figure.subplots(1, len(grid.columns), sharey=True, squeeze=False)
    for axes, column in zip(panels, grid.columns, strict=True):
        cells = list(enumerate(line.cells.get(column, Cell()) for line in lines))
        for name, style in (("ours", _OURS), ("paper", _THEIRS)):
            found = [(getattr(c, name), y) for y, c in cells if getattr(c, name) is not None]
            axes.plot([x for x, _ in found], [y for _, y in found], **style)
        if spans := [(y, *cell.interval) for y, cell in cells if cell.interval]:
            axes.hlines(*zip(*spans, strict=True), color=_OURS["color"])
        axes.set_title(report.label(column))
        axes.grid(alpha=0.3)
    names = [", ".join(map(report.label, line.keys)) for line in lines]
    panels[0].set_yticks(range(len(lines)), names)
    panels[0].set_ylim(len(lines) - 0.5, -0.5)
    marks = [Line2D([], [], **style) for style in (_OURS, _THEIRS)]
    labels = ["ours, with its 95% interval", "the paper's"]
    figure.legend(marks, labels, loc="outside lower center", ncols=2, title=grid.title)
    return figure


def _curves(grids: list[Grid], report: Report) -> Figure:
    figure = Figure((2 + 4.5 * len(grids), 4), layout="constrained")
    [panels] = figure.subplots(1, len(grids), sharey=True, squeeze=False)
    for axes, grid in zip(panels, grids, strict=True):
        for column in grid.columns:
            cells = ((int(line.keys[0]), line.cells.get(column, Cell())) for line in grid.lines)
            if points := [(x, cell.ours, *cell.interval) for x, cell in cells if cell.interval]:
                steps, values, lows, highs = zip(*points, strict=True)
                [curve] = axes.plot(steps, values, marker=".", label=report.label(column))
                axes.fill_between(steps, lows, highs, color=curve.get_color(), alpha=0.15, lw=0)
        axes.set(title=grid.title, xlabel=grid.keys[0], ylabel="Accuracy, with its 95% interval")
        axes.grid(alpha=0.3)
        axes.legend()
    return figure


def _matrices(grids: list[Grid], report: Report) -> Figure:
    across = min(len(grids), _MATRICES_IN_A_ROW)
    down = ceil(len(grids) / across)
    figure = Figure((1 + 3.8 * across, 0.7 + 3.2 * down), layout="constrained")
    for place, grid in enumerate(grids, 1):
        _matrix(figure.add_subplot(down, across, place), grid)
    return figure


def _matrix(axes: Axes, grid: Grid) -> None:
    """Counts, shaded by their share of the row."""
    counts = [[int(line.cells[column].ours or 0) for column in grid.columns] for line in grid.lines]
    shares = [[count / sum(row) for count in row] for row in counts]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1.5, aspect="auto")  # light enough for black
    for y, row in enumerate(counts):
        for x, count in enumerate(row):
            axes.text(x, y, str(count), ha="center", va="center", size=7, in_layout=False)
    axes.set_xticks(range(len(grid.columns)), grid.columns)
    axes.set_yticks(range(len(grid.lines)), [line.keys[0] for line in grid.lines])
    axes.set(title=grid.title, xlabel="predicted", ylabel="right")
