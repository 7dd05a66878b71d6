"""BLEU, chrF and TER as sacrebleu has them. Each line is read once, for all groups and samples."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import estimate_ci

from cotext.errors import CotextError
from cotext.progress import progress_bar

METRICS = ("bleu", "chrf", "ter")
_SEED = 12345  # sacrebleu's, so that the samples are the same
_LINES_AT_ONCE = 500
# sacrebleu's own choices, then the other languages whose words 13a would not take apart.
_TOKENISERS = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
_TOKENISERS |= dict.fromkeys(("yue", "wuu", "lzh"), "zh")
_TOKENISERS |= dict.fromkeys(("bo", "dz", "km", "lo", "my", "th"), "char")

Counts = NDArray[np.float64]  # a row of a metric's statistics for each line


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


class _CompiledTER(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: Any) -> list[float]:
        from cotext.baselines.metrics.edits import count_edits  # only TER needs numba

        [reference] = ref_kwargs["ref_words"]
        return [count_edits(hypothesis.split(), reference), len(reference)]


def new_metric(name: str, lang: str) -> Metric:
    if name not in METRICS:
        raise CotextError(f"metric must be one of {', '.join(METRICS)}, not {name!r}")
    lang = lang.replace("_", "-").partition("-")[0].lower()
    tokeniser = _TOKENISERS.get(lang, "13a")
    if name == "chrf":
        return CHRF()
    if name == "ter":
        has_han = tokeniser in ("zh", "ja-mecab")
        return _CompiledTER(normalized=has_han, asian_support=has_han)
    try:
        return BLEU(tokenize=tokeniser)
    except RuntimeError:
        advice = f"pip install 'cotext[{lang}]'"
        raise CotextError(f"BLEU in {lang} needs the tokeniser {tokeniser}: {advice}") from None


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
    members: dict[str, list[int]] = defaultdict(list)
    for number, group in enumerate(groups or ()):
        members[group].append(number)
    scores = []
    for name, metric in {name: new_metric(name, lang) for name in metrics}.items():
        counts = {system: _counts(metric, lines, references) for system, lines in systems.items()}
        scores += _of_all_lines(name, metric, counts, resamples)
        signature = str(metric.get_signature())
        scores += [
            Score(system, name, group, len(lines), _score(metric, own[lines].sum(0)), signature)
            for group, lines in members.items()
            for system, own in counts.items()
        ]
    return scores


def corpus_bleu(hypotheses: Sequence[str], references: Sequence[str], lang: str) -> float:
    metric = new_metric("bleu", lang)
    return _score(metric, _counts(metric, hypotheses, references).sum(0))


def _counts(metric: Metric, lines: Sequence[str], references: Sequence[str]) -> Counts:
    """In NFC, since `é` as one code point or as two is the same text."""
    lines, references = ([normalize("NFC", line) for line in side] for side in (lines, references))
    parts = []
    with progress_bar(desc="score", total=len(lines), unit=" lines", delay=2, leave=False) as bar:
        for start in range(0, len(lines), _LINES_AT_ONCE):
            part = slice(start, start + _LINES_AT_ONCE)
            found = metric._extract_corpus_statistics(lines[part], [references[part]])
            parts.append(np.array(found, np.float64))
            bar.update(len(found))
    return np.concatenate(parts)


def _score(metric: Metric, sums: Counts) -> float:
    return float(metric._compute_score_from_stats(sums.tolist()).score)


def _of_all_lines(
    name: str, metric: Metric, counts: Mapping[str, Counts], resamples: int
) -> list[Score]:
    """With Koehn's paired bootstrap, of each system against the first."""
    lines, signature = len(next(iter(counts.values()))), metric.get_signature()
    whole = [_score(metric, own.sum(0)) for own in counts.values()]
    if not resamples:
        return [
            Score(s, name, None, lines, x, str(signature))
            for s, x in zip(counts, whole, strict=True)
        ]
    signature.update("seed", str(_SEED))
    signature.update("bs", resamples)
    random, samples = np.random.default_rng(_SEED), np.empty((len(counts), resamples))
    for number in range(resamples):
        draws = np.bincount(random.choice(lines, lines), minlength=lines).astype(np.float64)
        samples[:, number] = [_score(metric, draws @ own) for own in counts.values()]
    scores: list[Score] = []
    for system, score, own in zip(counts, whole, samples, strict=True):
        gaps = np.abs(own - samples[0])
        # Counting equal gaps too, or a system would differ significantly from its own copy.
        as_large = int((gaps - gaps.mean() >= abs(score - whole[0])).sum())
        p_value = (as_large + 1) / (resamples + 1) if scores else None
        interval = float(estimate_ci(own)[1])
        scores.append(Score(system, name, None, lines, score, str(signature), interval, p_value))
    return scores
