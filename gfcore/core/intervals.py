"""Confidence intervals by the percentile bootstrap.

To compare two methods that ran on the same cases, pass their differences: that is the paired bootstrap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError

RESAMPLES = 4000
DRAWS_AT_ONCE = 1_000_000  # bounds the memory


class Interval(NamedTuple):
    """An estimate and its bounds. One sample says nothing of the spread, so its bounds are infinite."""

    estimate: float
    low: float
    high: float

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high


def mean_interval(samples: ArrayLike, *, confidence: float = 0.95, seed: int = 0) -> Interval:
    """The mean of `samples`, with bounds from resampling them. The same arguments give the same bounds.

    >>> mean_interval([3, 3, 3])
    Interval(estimate=3.0, low=3.0, high=3.0)
    """
    return total_interval([samples], confidence=confidence, seed=seed)


def total_interval(strata: Sequence[ArrayLike], *, confidence: float = 0.95, seed: int = 0) -> Interval:
    """The sum of the means of `strata`, with bounds from resampling within each: the stratified bootstrap."""
    tail = (1 - real_number("confidence", confidence, 0, 1)) / 2
    rng = np.random.default_rng(whole_number("seed", seed))
    groups = [_checked(samples) for samples in strata]
    estimate = float(sum(group.mean() for group in groups))
    if min(map(len, groups), default=0) < 2:
        return Interval(estimate, -np.inf, np.inf)
    errors = np.sum([_resampled_errors(group, rng) for group in groups], axis=0)
    low, high = estimate + np.quantile(errors, [tail, 1 - tail])
    return Interval(estimate, float(low), float(high))


def _resampled_errors(samples: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.float64]:
    """How far each resample's mean is from the mean. Draws of n - 1 undo the bootstrap's bias towards narrowness."""
    deviations, draws = samples - samples.mean(), len(samples) - 1
    rows = max(DRAWS_AT_ONCE // draws, 1)
    sizes = [min(rows, RESAMPLES - done) for done in range(0, RESAMPLES, rows)]
    return np.concatenate([rng.choice(deviations, (size, draws)).mean(axis=1) for size in sizes])


def _checked(samples: ArrayLike) -> NDArray[np.float64]:
    try:
        values = np.asarray(samples, np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"samples must be numbers: {error}") from error
    if values.ndim != 1 or not values.size or not np.isfinite(values).all():
        raise ArgumentError("samples must be a flat sequence of at least one finite number")
    return values
