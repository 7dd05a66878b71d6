"""BLEU, chrF and TER, all from sacrebleu."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sacrebleu import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import PairedTest

from cotext.errors import CotextError

METRICS = ("bleu", "chrf", "ter")


@dataclass(frozen=True, slots=True)
class Score:
    system: str
    metric: str
    group: str | None  # None for all lines
    lines: int
    score: float
    signature: str
    interval: float | None = None  # half the width of the 95% bootstrap interval
    p_value: float | None = None  # of the difference from the first system


def new_metric(name: str, lang: str) -> Metric:
    if name not in METRICS:
        raise CotextError(f"metric must be one of {', '.join(METRICS)}, not {name!r}")
    if name == "bleu":
        return BLEU(tokenize="zh" if lang == "zh" else "13a")
    return CHRF() if name == "chrf" else TER(normalized=lang == "zh", asian_support=lang == "zh")


def translation_scores(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str],
    lang: str,
    groups: Sequence[str] | None = None,
    metrics: Sequence[str] = METRICS,
    resamples: int = 1000,
) -> list[Score]:
    """Over all lines with a paired bootstrap, then over the lines of each group."""
    for name, lines in {**systems, "groups": groups or references}.items():
        if len(lines) != len(references) or not lines:
            raise CotextError(f"{name}: has {len(lines):,} lines, not {len(references):,}")
    members: dict[str | None, list[int]] = defaultdict(list)
    if not resamples:
        members[None] = list(range(len(references)))
    for number, name in enumerate(groups or ()):
        members[name].append(number)
    scores = []
    for metric_name in metrics:
        if resamples:
            scores += _bootstrapped(systems, references, metric_name, lang, resamples)
        metric = new_metric(metric_name, lang)
        for group, numbers in members.items():
            for system, lines in systems.items():
                chosen = [lines[n] for n in numbers], [[references[n] for n in numbers]]
                score, signature = metric.corpus_score(*chosen).score, str(metric.get_signature())
                scores.append(Score(system, metric_name, group, len(numbers), score, signature))
    return scores


def _bootstrapped(
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str],
    name: str,
    lang: str,
    resamples: int,
) -> list[Score]:
    logging.getLogger("sacrebleu").setLevel(logging.WARNING)
    metrics = {name: new_metric(name, lang)}
    test = PairedTest(list(systems.items()), metrics, [references], "bs", resamples)
    signatures, table = test()
    [(label, signature)] = signatures.items()
    results = [result for result in table[label] if not isinstance(result, str)]
    scores: list[Score] = []
    for system, result in zip(systems, results, strict=True):
        # sacrebleu finds a system significantly different from its own copy.
        p_value = 1.0 if scores and result.score == results[0].score else result.p_value
        figures = float(result.score), str(signature), float(result.ci or 0), p_value
        scores.append(Score(system, name, None, len(references), *figures))
    return scores
