"""The tables and the figure of Jean, Bapna and Firat (2019)."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, pstdev

from cotext.reproduction.estimates import Estimate, mean_of, percentage_of
from cotext.reproduction.evaluator import Evaluator
from cotext.reproduction.plan import Figures, RunId
from cotext.reproduction.report import Findings, Grid, Unavailable, grid

_DIRECTION = "en-ru"
_PARALLEL = ("baseline", "concat", "random", "partial-copy", "generated", "retrieved")
_BACKTRANSLATED = tuple(f"{system}-bt" for system in _PARALLEL)
_BLEU = ("test", "validation")
_TEST_SETS = ("test.deixis", "test.lex_cohesion", "test.ellipsis_infl", "test.ellipsis_vp")
_DEV_SETS = ("validation.deixis", "validation.lex_cohesion")
_SEEDS = ("seed1", "seed2", "seed3")

_ON_BLEU = (
    "BLEU is that of the last sentence of each window, on the release's own dev and test sets. "
    "The paper's is on those of Voita et al., by its own version of mteval-v13a."
)
_ON_ACCURACY = (
    "Accuracy is in percent, and candidates that tie share the point. Intervals resample the "
    "items, with those of the same English source drawn together."
)


def _measure(
    evaluator: Evaluator, system: str, split: str, direction: str = _DIRECTION
) -> Estimate | None:
    if system not in evaluator.store.plan.systems:
        return None  # the paper quotes it
    run_id = RunId(system, direction)
    if split in _BLEU:
        return evaluator.score(run_id, evaluator.decode(run_id, split))
    return mean_of(evaluator.credits(run_id, split))


def _scores(
    title: str,
    systems: Sequence[str],
    splits: Sequence[str],
    evaluator: Evaluator,
    figures: Figures,
) -> Grid:
    measure = partial(_measure, evaluator)
    return grid(title, {"System": systems}, splits, measure, figures, plot="points")


def _bleu(title: str, systems: Sequence[str], evaluator: Evaluator, figures: Figures) -> Findings:
    return Findings(title, [_scores("BLEU", systems, _BLEU, evaluator, figures)], [_ON_BLEU])


def _challenge_sets(
    title: str, systems: Sequence[str], copying: str, evaluator: Evaluator, figures: Figures
) -> Findings:
    def lead(system: str, split: str) -> Estimate:
        ours, groups = evaluator.credits(RunId(copying, _DIRECTION), split)
        theirs, _ = evaluator.credits(RunId(system, _DIRECTION), split)
        return mean_of(([a - b for a, b in zip(ours, theirs, strict=True)], groups))

    rivals = [name for name in systems if name in evaluator.store.plan.systems and name != copying]
    leads = {
        frozenset([rival, split]): round(float(figures[ours]) - float(figures[theirs]), 1)
        for rival in rivals
        for split in _TEST_SETS
        if (ours := frozenset([copying, split])) in figures
        and (theirs := frozenset([rival, split])) in figures
    }
    grids = [
        _scores("Test sets", systems, _TEST_SETS, evaluator, figures),
        _scores("Dev sets", systems, _DEV_SETS, evaluator, figures),
        grid("Lead of partial copy, item by item", {"Over": rivals}, _TEST_SETS, lead, leads),
    ]
    return Findings(title, grids, [_ON_ACCURACY, "The paper's leads are differences of its cells."])


def _seeds(evaluator: Evaluator, figures: Figures) -> Findings:
    def of_run(system: str, seed: str, column: str) -> Estimate:
        run_id = RunId(system if seed == _SEEDS[0] else f"{system}-{seed}", _DIRECTION)
        if column == "challenge-sets":
            return mean_of(*(evaluator.credits(run_id, split) for split in _TEST_SETS))
        found = evaluator.score(run_id, evaluator.decode(run_id, column))
        assert found, "a split has rows"
        return found

    def measure(system: str, seed: str, column: str) -> Estimate | float:
        if seed in _SEEDS:
            return of_run(system, seed, column)
        values = [of_run(system, each, column).value for each in _SEEDS]
        return fmean(values) if seed == "mean" else pstdev(values)

    keys = {"System": ("random", "partial-copy"), "Run": (*_SEEDS, "mean", "deviation")}
    scores = grid("Three runs", keys, ("test", "challenge-sets"), measure, figures, plot="points")
    seeds = "Each run has its own completed contexts and its own weights; the splits stay the same."
    return Findings("Table 4: other seeds", [scores], [seeds, _ON_BLEU, _ON_ACCURACY])


def _copies(evaluator: Evaluator, figures: Figures) -> Findings:
    systems = ("random", "partial-copy", "partial-copy-3", "full-copy")
    scores = _scores("Test sets", systems, ("test", *_TEST_SETS), evaluator, figures)
    return Findings("Table 5: from random to copied context", [scores], [_ON_BLEU, _ON_ACCURACY])


def _reverse(evaluator: Evaluator, figures: Figures) -> Findings:
    measure = partial(_measure, evaluator, direction="ru-en")
    keys = {"System": ("baseline", "concat", "partial-copy")}
    scores = grid("BLEU", keys, _BLEU, measure, figures, plot="points")
    return Findings("Section 5: Russian to English", [scores], [_ON_BLEU])


def _learning_curves(evaluator: Evaluator, figures: Figures) -> Findings:
    config, split = f"{evaluator.config}-contrastive", "validation.lex_cohesion"

    def curve(system: str) -> dict[int, float]:
        evaluator.store.require_split(config, split)
        log = evaluator.store.run(RunId(system, _DIRECTION)).log()
        return {entry["update"]: entry["lex_cohesion"] for entry in log if "lex_cohesion" in entry}

    def curves(title: str, systems: Sequence[str]) -> Grid:
        found: dict[str, dict[int, float] | Unavailable] = {}
        for system in systems:
            try:
                found[system] = curve(system)
            except Unavailable as reason:
                found[system] = reason
        updates = sorted({n for each in found.values() if isinstance(each, dict) for n in each})

        def measure(update: str, system: str) -> Estimate | None:
            if isinstance(points := found[system], Unavailable):
                raise points
            if int(update) not in points:
                return None
            return percentage_of(points[int(update)], evaluator.release.config(config).rows(split))

        keys = {"Update": list(map(str, updates or [0]))}
        return grid(title, keys, systems, measure, plot="curves")

    systems = ("concat", "random", "partial-copy")
    grids = [
        curves("Parallel data only", systems),
        curves("With back-translation", [f"{system}-bt" for system in systems]),
    ]
    notes = [
        "The paper draws the systems with back-translation, and prints no values for the curves. "
        "In it, partial copy learns fastest and random context slowest.",
        "Accuracy on the dev set, in percent, with Wilson's interval. It is taken in the "
        "training's precision, so it can differ a little from that of the other tables.",
    ]
    return Findings("Figure 1: lexical cohesion during training", grids, notes)


TABLES: dict[str, Callable[[Evaluator, Figures], Findings]] = {
    "2": partial(_bleu, "Table 2: BLEU, with parallel data only", _PARALLEL),
    "3": partial(
        _challenge_sets,
        "Table 3: challenge sets, with parallel data only",
        (*_PARALLEL, "voita-concat", "cadec"),
        "partial-copy",
    ),
    "4": _seeds,
    "5": _copies,
    "6": partial(
        _challenge_sets,
        "Table 6: challenge sets, with back-translation",
        (*_BACKTRANSLATED, "docrepair"),
        "partial-copy-bt",
    ),
    "7": partial(_bleu, "Table 7: BLEU, with back-translation", _BACKTRANSLATED),
    "ru-en": _reverse,
    "figure-1": _learning_curves,
}
