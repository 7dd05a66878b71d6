"""What the tables of Abdul Rauf and Yvon share: their test sets, decodings and protocols."""

from collections.abc import Callable, Mapping, Sequence

from cotext.examples import Level, is_heading
from cotext.reproduction.estimates import Estimate
from cotext.reproduction.evaluator import Bench, Decoded, View
from cotext.reproduction.plan import Figures, Job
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


def sets_of(bench: Bench, *wanted: str) -> Sequence[str]:
    """Those of the paper, unless the release has only a test split of its own."""
    splits = bench.release.config(bench.config).splits
    has_any = any(split_of(name) in splits for name in wanted)
    return wanted if has_any or "test" not in splits else ["test"]


def single_set(bench: Bench, figures: Figures) -> tuple[str, Figures]:
    """SciELO, or else the first that was asked for, to which the paper's figures do not apply."""
    [usual], asked = sets_of(bench, "scielo"), bench.workshop.test_sets
    return (next(iter(asked)), {}) if asked and usual not in asked else (usual, figures)


def decode(
    bench: Bench,
    view: View,
    job: Job,
    test_set: str,
    prefix: str | None = None,
    tags: Mapping[Level, str] | None = None,
) -> Decoded:
    if bench.workshop.test_sets and test_set not in bench.workshop.test_sets:
        raise Unavailable(NOT_RUN)
    if job.system in _PREDICTING:
        job, prefix, tags = Job(_PREDICTING[job.system], job.direction), "pre0", None
    forced = PREFIXES.index(prefix) if prefix else None
    return bench.decode(job, split_of(test_set), view, forced, tags)


def score(
    bench: Bench,
    view: View,
    job: Job,
    test_set: str,
    metric: str = "bleu",
    tags: Mapping[Level, str] | None = None,
) -> Estimate | None:
    return bench.score(job, decode(bench, view, job, test_set, tags=tags), metric)


def on_both_protocols(make: Callable[[View, Figures], Grid], figures: Figures) -> list[Grid]:
    """The paper has figures for its own protocol alone."""
    return [make("paper", figures), make("sentences", {})]


def protocol_notes(bench: Bench, test_sets: Sequence[str]) -> list[str]:
    notes = [
        "The paper's protocol leaves out the sentences tagged ABS and adds each heading as a line. "
        "Real sentences are every sentence and title, and no heading.",
        "References keep their apostrophes as published, whether straight or curly.",
    ]
    for name in test_sets:
        if split_of(name) in bench.release.config(bench.config).splits:
            lines, sentences = (bench.rows(split_of(name), view) for view in ("paper", "sentences"))
            notes.append(
                f"{bench.workshop.plan.label(name)}: {len(lines):,} lines under the paper's "
                f"protocol, {sum(map(is_heading, lines)):,} of them headings; "
                f"{len(sentences):,} real sentences."
            )
    return notes
