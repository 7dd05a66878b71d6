"""Figures with 95% confidence intervals."""

from collections.abc import Hashable, Sequence

import numpy as np
from msgspec import Struct
from scipy.stats import binomtest

RESAMPLES = 1000

# Values, and the group of each. A group's values are not independent, so they are drawn together.
Sample = tuple[Sequence[float], Sequence[Hashable]]


class Estimate(Struct, frozen=True):
    value: float
    interval: tuple[float, float] | None = None


def mean_of(*samples: Sample) -> Estimate:
    """The mean of the samples' means, with a percentile bootstrap of each one's groups."""
    random, resampled = np.random.default_rng(0), []
    for values, groups in samples:
        numbers: dict[Hashable, int] = {}
        members = [numbers.setdefault(group, len(numbers)) for group in groups]
        sums, sizes = np.bincount(members, values), np.bincount(members)
        drawn = random.integers(len(sums), size=(RESAMPLES, len(sums)))
        resampled.append(sums[drawn].sum(1) / sizes[drawn].sum(1))
    low, high = np.percentile(np.mean(resampled, 0), [2.5, 97.5]).tolist()
    return Estimate(float(np.mean([np.mean(values) for values, _ in samples])), (low, high))


def percentage_of(accuracy: float, items: int) -> Estimate:
    """With Wilson's interval, for where nothing was kept of each item."""
    bounds = binomtest(round(accuracy * items / 100), items).proportion_ci(method="wilson")
    return Estimate(accuracy, (100 * float(bounds.low), 100 * float(bounds.high)))
