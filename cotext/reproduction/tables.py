"""The tables by name, from their findings to their files."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from cotext.errors import CotextError
from cotext.files import writing_outputs, written_by_cotext
from cotext.reproduction import biomed_tables, subtitle_tables
from cotext.reproduction.evaluator import Evaluator
from cotext.reproduction.markdown import render_examples, render_report
from cotext.reproduction.plan import load_figures
from cotext.reproduction.plots import render_plot
from cotext.reproduction.report import Data, Findings, Report

PAPERS = {"biomed": biomed_tables.TABLES, "subtitles": subtitle_tables.TABLES}


def named_tables(names: Sequence[str]) -> dict[str, list[str]]:
    """By paper. A name is a paper's, for all its tables, or is like `biomed-3`."""
    chosen: dict[str, list[str]] = {}
    for name in names:
        paper, _, table = name.lower().partition("-")
        if paper not in PAPERS or (table and table not in PAPERS[paper]):
            known = ", ".join(f"{paper}-{table}" for paper in PAPERS for table in PAPERS[paper])
            raise CotextError(f"{name}: neither a paper ({', '.join(PAPERS)}) nor one of {known}")
        tables = [*chosen.get(paper, ()), *([table] if table else PAPERS[paper])]
        chosen[paper] = list(dict.fromkeys(tables))
    return chosen


def table_files(paper: str, table: str, folder: Path) -> dict[str, Path]:
    """All that a table may write, by suffix."""
    suffixes = ".json", ".md", ".svg", ".examples.md"
    return {suffix: folder / f"{paper}-{table}{suffix}" for suffix in suffixes}


def write_table(
    evaluator: Evaluator, paper: str, table: str, folder: Path, force: bool = False
) -> Report:
    evaluator.signatures.clear()
    findings = PAPERS[paper][table](evaluator, load_figures(paper).get(table, {}))
    report = _report(f"{paper}-{table}", findings, evaluator)
    plot = render_plot(report)
    examples = render_examples(report, findings.examples).encode() if findings.examples else None
    contents = {
        ".json": msgspec.json.format(msgspec.json.encode(report), indent=1) + b"\n",
        ".md": render_report(report, f"{report.name}.svg" if plot else None).encode(),
        ".svg": plot,
        ".examples.md": examples,
    }
    files = table_files(paper, table, folder)
    filled = {files[suffix]: content for suffix, content in contents.items() if content}
    with writing_outputs(list(filled), force) as streams:
        for stream, content in zip(streams, filled.values(), strict=True):
            stream.write(content)
    for file in files.values():
        if file not in filled and (force or written_by_cotext(file)):
            file.unlink(missing_ok=True)  # an earlier one would pass for this report's
    return report


def _report(name: str, findings: Findings, evaluator: Evaluator) -> Report:
    store, manifest = evaluator.store, evaluator.release.manifest
    plan, pairs = store.plan, evaluator.release.config(evaluator.config)
    runs, lacks = store.pop_used_runs()
    notes = [*findings.notes, *lacks]
    if pretrained := sorted(filter(None, {r.experiment.model.pretrained for r in runs.values()})):
        notes.append(f"{' and '.join(pretrained)} may have seen the test sets in pretraining.")
    if evaluator.signatures:
        notes.append(f"Scores are sacrebleu's: {', '.join(sorted(evaluator.signatures))}.")
    sources = evaluator.release.batches(evaluator.config, None, ["source"])
    inputs = sorted({name for batch in sources for name in batch["source"].unique().to_pylist()})
    rows = {split: pairs.rows(split) for split in pairs.splits}
    words = [word for grid in findings.grids for word in grid.columns]
    words += [word for grid in findings.grids for line in grid.lines for word in line.keys]
    return Report(
        name=name,
        title=findings.title,
        paper=plan.paper,
        scale=store.scale,
        scale_description=plan.scales[store.scale].description,
        overrides=dict(store.overrides),
        data=Data(manifest.recipe["name"], evaluator.release.digest, rows, inputs),
        grids=findings.grids,
        notes=notes,
        runs=runs,
        labels={word: plan.label(word) for word in words if plan.label(word) != word},
    )
