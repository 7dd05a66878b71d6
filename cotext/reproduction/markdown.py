"""A report as Markdown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cotext.reproduction.report import NOT_RUN, Cell, Grid, Report


def render_report(report: Report, plot: str | None) -> str:
    data = report.data
    rows = ", ".join(f"{split} {count:,}" for split, count in data.rows.items())
    changed = "".join(f" Changed: `{key}={value}`." for key, value in report.overrides.items())
    blocks = [
        f"# {report.title}",
        f"Columns headed *paper* are as printed by {report.paper}. The others are ours, with "
        "95% confidence intervals in brackets.",
        f"- **Scale:** `{report.scale}`, {report.scale_description}.{changed}\n"
        f"- **Data:** recipe `{data.recipe}`, release `{data.digest[:12]}`, from "
        f"{', '.join(data.inputs)}. Pairs: {rows}.",
    ]
    if plot:
        blocks.append(f"![{report.title}]({plot})")
    for grid in report.grids:
        blocks += [f"## {grid.title}", _grid(grid, report)]
    cells = (cell for grid in report.grids for line in grid.lines for cell in line.cells.values())
    reasons = sorted({cell.missing for cell in cells if cell.missing} - {NOT_RUN})
    notes = [*(f"Not reproduced: {reason}." for reason in reasons), *report.notes]
    blocks += ["## Notes", "\n".join(f"- {note}" for note in notes)]
    if report.runs:
        blocks += ["## Runs", _table(list(_runs(report)))]
    return "\n\n".join(blocks) + "\n"


def render_examples(report: Report, examples: Sequence[Mapping[str, str]]) -> str:
    blocks = [
        f"# {report.title}: examples",
        f"Scale `{report.scale}`, release `{report.data.digest[:12]}`. It quotes the corpus.",
        *(_table([("Example", str(n)), *each.items()]) for n, each in enumerate(examples, 1)),
    ]
    return "\n\n".join(blocks) + "\n"


def _grid(grid: Grid, report: Report) -> str:
    if not grid.lines:
        return "The data has nothing for this table."
    rows = [list(grid.keys), *(list(map(report.label, line.keys)) for line in grid.lines)]
    for column in grid.columns:
        cells = [line.cells.get(column, Cell()) for line in grid.lines]
        ours = [_ours(cell, grid.digits) for cell in cells]
        theirs = [_printed(cell.paper, grid.digits) for cell in cells]
        label = report.label(column)
        for heading, texts in (
            (label, ours),
            ("paper" if any(ours) else f"{label}, paper", theirs),
        ):
            for row, text in zip(rows, [heading, *texts], strict=True) if any(texts) else ():
                row.append(text)
    return _table(rows)


def _ours(cell: Cell, digits: int) -> str:
    if cell.missing:
        return NOT_RUN if cell.missing == NOT_RUN else "not reproduced"
    if not isinstance(cell.ours, float):
        return _printed(cell.ours, digits)
    bounds = " [{:z.{n}f}, {:z.{n}f}]".format(*cell.interval, n=digits) if cell.interval else ""
    return f"{cell.ours:z.{digits}f}{bounds}"


def _printed(figure: float | str | None, digits: int) -> str:
    """Never with fewer digits than it has."""
    if isinstance(figure, float):
        return max(f"{figure:.{digits}f}", str(figure), key=len)
    return f"{figure:,}" if isinstance(figure, int) else figure or ""


def _runs(report: Report) -> Iterator[Sequence[str]]:
    yield "Run", "Starts from", "Examples", "Left out", "Updates", "Target tokens", "Update kept"
    for name, run in report.runs.items():
        kept, read = (sum(getattr(t, count) for t in run.examples) for count in ("kept", "read"))
        start = run.experiment.model.pretrained or "nothing"
        kept_update = run.updates if run.best_update is None else run.best_update
        counts = (kept, read - kept, run.updates, run.tokens, kept_update)
        yield name, "a run" if run.experiment.fine_tunes else start, *(f"{n:,}" for n in counts)


def _table(rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        escaped = (cell.replace("|", r"\|").replace("<", r"\<") for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join([line(rows[0]), "|---" * len(rows[0]) + "|", *map(line, rows[1:])])
