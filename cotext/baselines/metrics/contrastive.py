"""How often a model prefers the translation that fits the context."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf, isnan
from statistics import fmean

from cotext.documents import ContrastiveItem
from cotext.errors import CotextError


@dataclass(frozen=True, slots=True)
class ContrastiveScore:
    accuracy: float  # in percent
    by_distance: dict[int, float]
    credits: list[float]  # from 0 to 1 for each item, for confidence intervals


def contrastive_accuracy(
    items: Sequence[ContrastiveItem], losses: Sequence[float], higher_is_better: bool = False
) -> ContrastiveScore:
    """`losses` has one for each candidate, in order. The lowest wins, or else the highest."""
    if len(losses) != (expected := sum(len(item.candidates) for item in items)):
        raise CotextError(f"there are {len(losses):,} losses for {expected:,} candidates")
    if any(map(isnan, losses)):
        raise CotextError("a loss is not a number")
    if not higher_is_better and max(losses, default=0) <= 0 and any(losses):
        cause = "no score is above 0, so these are log-probabilities, not losses"
        raise CotextError(f"{cause}: pass --higher-is-better")
    rest = (-loss if higher_is_better else loss for loss in losses)
    credits = [_credit(item, list(islice(rest, len(item.candidates)))) for item in items]
    by_distance = defaultdict(list)
    for item, credit in zip(items, credits, strict=True):
        by_distance[item.distance].append(credit)
    shares = {distance: 100 * fmean(by_distance[distance]) for distance in sorted(by_distance)}
    return ContrastiveScore(100 * fmean(credits), shares, credits)


def _credit(item: ContrastiveItem, losses: Sequence[float]) -> float:
    """A candidate that is listed twice counts once, and those that tie share the point."""
    merged: dict[tuple[str, ...], float] = {}
    for candidate, loss in zip(item.candidates, losses, strict=True):
        merged[candidate] = min(loss, merged.get(candidate, inf))
    lowest = min(merged.values())
    winners = [candidate for candidate, loss in merged.items() if loss == lowest]
    return (item.candidates[item.correct] in winners) / len(winners)
