"""Bootstrap intervals."""

import math

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.core.intervals import mean_interval, total_interval


def test_the_width_is_that_of_normal_theory():
    rng = np.random.default_rng(0)
    strata = [rng.normal(0, spread, 40) for spread in (1, 3)]
    _, low, high = total_interval(strata)
    assert (high - low) / 2 == pytest.approx(1.96 * math.sqrt(sum(each.var(ddof=1) / 40 for each in strata)), rel=0.05)


def test_the_true_mean_is_covered_about_as_often_as_claimed():
    misses = sum(mean_interval(row).excludes(0) for row in np.random.default_rng(1).normal(size=(200, 15)))
    assert 4 <= misses <= 22


def test_one_sample_bounds_nothing():
    assert mean_interval([5]) == (5, -math.inf, math.inf)


@pytest.mark.parametrize("samples", [[], [[1, 2]], [1, math.nan], ["a"]])
def test_bad_samples_are_refused(samples):
    with pytest.raises(ArgumentError):
        mean_interval(samples)
