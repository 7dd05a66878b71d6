"""How well TRGTAG predicts sections: Tables 7, A.10 and A.11, and Figures 3 and A.4."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product
from statistics import fmean

from cotext.baselines.metrics.tags import TagReport, tag_report
from cotext.reproduction.abstracts import (
    DIRECTIONS,
    SECTIONS,
    TARGET_TAGGED,
    TITLES,
    decode,
    protocol_notes,
    single_set,
)
from cotext.reproduction.estimates import Estimate, mean_of
from cotext.reproduction.evaluator import Decoded, Evaluator, View
from cotext.reproduction.plan import Figures, RunId
from cotext.reproduction.report import Findings, Grid, Unavailable, grid

_FIELDS = {"p": "precision", "r": "recall", "f1": "f1"}
_AVERAGES = ("accuracy", "macro", "weighted")


def predictions(
    table: str,
    prefixes: Sequence[str],
    views: Sequence[View],
    evaluator: Evaluator,
    figures: Figures,
) -> Findings:
    test_set, figures = single_set(evaluator, figures)

    @cache
    def judged(view: View, direction: str, system: str, prefix: str) -> tuple[Decoded, TagReport]:
        decoded = decode(evaluator, view, RunId(system, direction), test_set, prefix)
        right = [row["section"] for row, _ in decoded]
        return decoded, tag_report([output.tags[-1] for _, output in decoded], right)

    def measure(view: View, *words: str) -> Estimate | float | None:
        *run, section, column = words
        return section_score(*judged(view, *run), section, column)

    runs = {"Direction": DIRECTIONS, "System": TARGET_TAGGED, "Prefix": prefixes}
    grids = [
        grid(
            f"On {TITLES[view]}",
            runs | {"Section": (*SECTIONS, *["ABS"] * (view != "paper"), *_AVERAGES)},
            list(_FIELDS),
            partial(measure, view),
            figures,
            under=[] if view == "paper" else [view],
            digits=2,
        )
        for view in views
    ]
    for run in product(*runs.values()):
        with suppress(Unavailable):
            title = ", ".join(map(evaluator.store.plan.label, run))
            grids.append(_confusion(title, judged("paper", *run)[1]))
    notes = [
        "The macro average is over every tag that is right or predicted, as the paper's is. "
        "Intervals resample documents.",
        "The confusion matrices count lines under the paper's protocol. The paper draws its own "
        "in Figures 3 and A.4.",
        *protocol_notes(evaluator, [test_set]),
    ]
    return Findings(f"{table}: predicting the section", grids, notes)


def section_score(
    decoded: Decoded, report: TagReport, section: str, column: str
) -> Estimate | float | None:
    if section in ("macro", "weighted"):
        scores = report.by_tag.values()
        weights = [score.support for score in scores] if section == "weighted" else None
        return fmean([getattr(score, _FIELDS[column]) for score in scores], weights)
    if section == "accuracy":
        return _share_right(decoded) if column == "f1" else None
    if section not in report.by_tag:
        return None
    among = {
        "p": [(row, output) for row, output in decoded if output.tags[-1] == section],
        "r": [(row, output) for row, output in decoded if row["section"] == section],
    }.get(column)
    return _share_right(among) if among else float(getattr(report.by_tag[section], _FIELDS[column]))


def _share_right(decoded: Decoded) -> Estimate:
    is_right = [float(output.tags[-1] == row["section"]) for row, output in decoded]
    return mean_of((is_right, [row["doc_id"] for row, _ in decoded]))


def _confusion(title: str, report: TagReport) -> Grid:
    order = list(dict.fromkeys([*SECTIONS, *report.by_tag]))
    return grid(
        f"Confusions: {title}",
        {"Right, by predicted": [name for name in order if name in report.confusion]},
        [name for name in order if name in report.by_tag],
        lambda right, predicted: report.confusion[right][predicted],
        plot="matrix",
    )
