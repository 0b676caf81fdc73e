"""95% intervals by the bootstrap."""

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.measures.ranks import area_under_curve
from modiste.records import Estimate

RESAMPLES = 1000


def mean_by_group(values: Floats, groups: Integers, seed: int) -> Estimate:
    """Whole groups are resampled, since questions from one outfit are related."""
    random, groups = np.random.default_rng(seed), np.unique(groups, return_inverse=True)[1]
    sums, sizes = np.bincount(groups, values), np.bincount(groups)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    return _estimate(values.mean(), [sums[draw].sum() / sizes[draw].sum() for draw in draws])


def area_with_interval(positive: Floats, negative: Floats, seed: int) -> Estimate:
    random = np.random.default_rng(seed)
    draws = [
        area_under_curve(*(random.choice(side, len(side)) for side in (positive, negative))) for _ in range(RESAMPLES)
    ]
    return _estimate(area_under_curve(positive, negative), draws)


def _estimate(value: float, draws: list[float]) -> Estimate:
    return Estimate(*(round(float(number), 4) for number in (value, *np.percentile(draws, [2.5, 97.5]))))
