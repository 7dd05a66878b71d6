"""What the tables of Abdul Rauf and Yvon share: their test sets, decodings and protocols."""

from collections.abc import Callable, Mapping, Sequence

from cotext.examples import Level, is_heading
from cotext.reproduction.estimates import Estimate
from cotext.reproduction.evaluator import Decoded, Evaluator, View
from cotext.reproduction.plan import Figures, RunId
from cotext.reproduction.report import NOT_RUN, Grid, Unavailable

DIRECTIONS = ("en-fr", "fr-en")
SECTIONS = ("H1", "INT", "OBJ", "MaM", "RES", "CON")
TARGET_TAGGED = ("trgtag", "trgtag-ft")
PREFIXES = ("pre0", "pre1", "pre2", "pre3")
TITLES: dict[View, str] = {
    "paper": "the paper's protocol",
    "sentences": "real sentences only",
    "with-abs": "the paper's protocol, with the ABS lines",
}
# These lines of a table are another system, left to predict its tags.
_PREDICTING = {"predicted": "trgtag", "predicted-ft": "trgtag-ft"}


def split_of(test_set: str) -> str:
    return test_set if test_set == "test" else f"test.{test_set}"


def sets_of(evaluator: Evaluator, *wanted: str) -> Sequence[str]:
    """Those of the paper, unless the release has only a test split of its own."""
    splits = evaluator.release.config(evaluator.config).splits
    has_any = any(split_of(name) in splits for name in wanted)
    return wanted if has_any or "test" not in splits else ["test"]


def single_set(evaluator: Evaluator, figures: Figures) -> tuple[str, Figures]:
    """SciELO, or else the first that was asked for, to which the paper's figures do not apply."""
    [usual], asked = sets_of(evaluator, "scielo"), evaluator.store.test_sets
    return (next(iter(asked)), {}) if asked and usual not in asked else (usual, figures)


def decode(
    evaluator: Evaluator,
    view: View,
    run_id: RunId,
    test_set: str,
    prefix: str | None = None,
    tags: Mapping[Level, str] | None = None,
) -> Decoded:
    if evaluator.store.test_sets and test_set not in evaluator.store.test_sets:
        raise Unavailable(NOT_RUN)
    if run_id.system in _PREDICTING:
        run_id, prefix, tags = RunId(_PREDICTING[run_id.system], run_id.direction), "pre0", None
    forced = PREFIXES.index(prefix) if prefix else None
    return evaluator.decode(run_id, split_of(test_set), view, forced, tags)


def score(
    evaluator: Evaluator,
    view: View,
    run_id: RunId,
    test_set: str,
    metric: str = "bleu",
    tags: Mapping[Level, str] | None = None,
) -> Estimate | None:
    return evaluator.score(run_id, decode(evaluator, view, run_id, test_set, tags=tags), metric)


def on_both_protocols(make: Callable[[View, Figures], Grid], figures: Figures) -> list[Grid]:
    """The paper has figures for its own protocol alone."""
    return [make("paper", figures), make("sentences", {})]


def protocol_notes(evaluator: Evaluator, test_sets: Sequence[str]) -> list[str]:
    notes = [
        "The paper's protocol leaves out the sentences tagged ABS and adds each heading as a line. "
        "Real sentences are every sentence and title, and no heading.",
        "References keep their apostrophes as published, whether straight or curly.",
    ]
    for name in test_sets:
        if split_of(name) in evaluator.release.config(evaluator.config).splits:
            lines, sentences = (
                evaluator.rows(split_of(name), view) for view in ("paper", "sentences")
            )
            notes.append(
                f"{evaluator.store.plan.label(name)}: {len(lines):,} lines under the paper's "
                f"protocol, {sum(map(is_heading, lines)):,} of them headings; "
                f"{len(sentences):,} real sentences."
            )
    return notes
