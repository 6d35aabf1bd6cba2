"""Whether one set of measurements is better or worse than another of the same cases."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError
from gfcore.core.intervals import Interval, mean_interval
from gfcore.core.stats import Stop
from gfcore.profiling.measuring import ROUNDING
from gfcore.profiling.records import Measurement, Profile, work_of

TOLERANCE = 0.10  # the slowdown that a benchmark lets pass: under half of 25%, and over twice its noise
PROFILE_TOLERANCE = 0.15  # a profile has one level, so it is noisier
UNMATCHED_CHANGE = 1.7  # what load alone can do to the times that have no yardsticks, or too few
WORK_COUNTERS = ("expanded", "generated", "reopened", "first_finish_frames")  # of which fewer is better

# These two are differences of the yardstick's logarithm.
SAME_LOAD, OTHER_LOAD = 0.05, 0.25
LEAST_CONTRASTS = 20  # pairs of repeats under different loads, from which to estimate a sensitivity
SENSITIVITY_ERROR, MOST_SENSITIVE = 0.15, 1.5
LONGEST_TRACKED = 5e-3  # seconds; the load changes during a longer call
LONG_CALL_SCATTERS, LONE_CASE_SCATTERS = 3, 2  # a whole run can be off by this many times the scatter of its repeats
LEAST_SAMPLES = 20  # over all cases
MOST_SAMPLES = 200  # of a measurement, since every two are compared


class Pair(NamedTuple):
    """One case, measured twice. Intervals resample the `group`s, which are levels: a level's seeds are much alike."""

    group: Hashable
    old: Measurement
    new: Measurement


@dataclass(frozen=True)
class Comparison:
    """A search beside another, or beside its baseline, on the `cases` that both finished. Intervals are 95%."""

    name: str
    against: str
    cases: int
    time: Interval | None  # the ratio of CPU times, for the same work where a time budget ended both
    threshold: float  # the least change of time that counts, as a share: the tolerance, or more if times are noisy
    counters: dict[str, Interval]  # ratios
    diamonds: Interval | None  # the mean difference
    gap: Interval | None  # the mean difference, where both take as many diamonds
    worse: list[str]  # any of "time", "diamonds", "gap", "failures" and the counters' names
    better: list[str]


@dataclass(frozen=True)
class Change:
    """A stage or search in two profiles. `before` or `after` is None if only the other profile has it."""

    name: str
    before: Measurement | None
    after: Measurement | None
    ratio: float | None  # of the CPU times, after over before
    verdict: str  # of the time: "faster", "slower", "same", "added" or "removed"
    worse: tuple[str, ...] = ()  # any of "time", "diamonds", "gap" and the counters' names


def compare_profiles(before: Profile, after: Profile, *, tolerance: float = PROFILE_TOLERANCE) -> list[Change]:
    """How each stage and search changed. Times within `tolerance`, a share, count as the same."""
    if not isinstance(before, Profile) or not isinstance(after, Profile):
        raise ArgumentError("expected two Profiles; Profile.load reads one from a file")
    tolerance = real_number("tolerance", tolerance, 0)
    old, new = ({row.name: row for row in (*each.stages, *each.searches)} for each in (before, after))
    return [_change(name, old.get(name), new.get(name), tolerance) for name in old | new]


def compare(name: str, against: str, pairs: Sequence[Pair], tolerance: float = TOLERANCE) -> Comparison:
    signs: dict[str, int] = {}  # 1 for worse, -1 for better
    time, signs["time"], threshold = _time_ratio(pairs, tolerance)
    fewer, signs["diamonds"] = _paired(pairs, _lost_diamonds)
    gap, signs["gap"] = _paired([pair for pair in pairs if _same_kind(pair)], _added_gap)
    counters = {}
    for counter in dict.fromkeys(counter for pair in pairs for counter in pair.new.counters):
        counted = [pair for pair in pairs if _same_kind(pair) and all(counter in each.counters for each in pair[1:])]
        if any(pair.old.counters[counter] for pair in counted) and any(pair.new.counters[counter] for pair in counted):
            growth = _growth_of(counter)
            counters[counter] = _exponential(_paired(counted, growth)[0])
            # A search that a budget of time or frames cuts short does more when it is faster.
            ended = [
                pair for pair in counted if counter == "first_finish_frames" or all(map(_ran_its_course, pair[1:]))
            ]
            signs[counter] = _paired(ended, growth)[1] if counter in WORK_COUNTERS else 0
    return Comparison(
        name=name,
        against=against,
        cases=len(pairs),
        time=time,
        threshold=threshold,
        counters={counter: ratio for counter, ratio in counters.items() if ratio},
        diamonds=fewer and Interval(0 - fewer.estimate, 0 - fewer.high, 0 - fewer.low),
        gap=gap,
        worse=[measure for measure, sign in signs.items() if sign > 0],
        better=[measure for measure, sign in signs.items() if sign < 0],
    )


def grouped_interval(values: Iterable[tuple[Hashable, float]]) -> Interval | None:
    """The mean over the groups of each one's mean. A single group's own values are resampled instead."""
    groups = defaultdict(list)
    for group, value in values:
        groups[group].append(value)
    lists = list(groups.values())
    return mean_interval(lists[0] if len(lists) == 1 else list(map(fmean, lists))) if lists else None


def geometric_interval(values: Iterable[tuple[Hashable, float]]) -> Interval | None:
    return _exponential(grouped_interval((group, math.log(value)) for group, value in values if value > 0))


def _change(name: str, old: Measurement | None, new: Measurement | None, tolerance: float) -> Change:
    if old is None or new is None:
        return Change(name, old, new, None, "added" if new else "removed")
    found = compare(name, name, [Pair(None, old, new)], tolerance)
    verdict = "slower" if "time" in found.worse else "faster" if "time" in found.better else "same"
    return Change(name, old, new, found.time and found.time.estimate, verdict, tuple(found.worse))


def _paired(
    pairs: Sequence[Pair], worsening: Callable[[Measurement, Measurement], float | None]
) -> tuple[Interval | None, int]:
    """The mean worsening, and its sign if that is not chance.

    It is not chance if the interval excludes 0, or if some cases that reproduce have moved and all in one direction.
    """
    found = [(pair, value) for pair in pairs if (value := worsening(pair.old, pair.new)) is not None]
    interval = grouped_interval((pair.group, value) for pair, value in found)
    if interval is None:
        return None, 0
    certain = {_sign(value) for pair, value in found if _reproduces(pair.old) and _reproduces(pair.new)} - {0}
    if len(certain) == 1:
        return interval, certain.pop()
    has_levels = len({pair.group for pair, _ in found}) > 2
    return interval, _sign(interval.estimate) if has_levels and interval.excludes(0) else 0


def _time_ratio(pairs: Sequence[Pair], tolerance: float) -> tuple[Interval | None, int, float]:
    """The ratio of the CPU times at equal load, its sign if it is beyond the threshold, and that threshold.

    Load multiplies a time by the yardstick's ratio to the power of a *sensitivity*, which depends on the code. A
    verdict must hold at both ends of the sensitivity's range. For a lone case, and for long calls, whose load
    the yardstick misses in part, it must also stand out from the scatter that remains.
    """
    pairs = [pair for pair in pairs if pair.old.seconds.p50 > 0 and pair.new.seconds.p50 > 0]
    if not pairs:
        return None, 0, tolerance
    measurements, margin = [each for pair in pairs for each in pair[1:]], math.log1p(tolerance)
    if all(map(_has_yardsticks, measurements)):
        matched = [(pair.group, *_at_nearest_loads(pair.old, pair.new)) for pair in pairs]
        sensitivities = _sensitivity_range(measurements)
        changes = [[(group, time - each * load) for group, time, load in matched] for each in sensitivities]
        is_long = 2 * sum(each.seconds.p50 >= LONGEST_TRACKED for each in measurements) >= len(measurements)
        if scatters := LONG_CALL_SCATTERS if is_long else LONE_CASE_SCATTERS if len(pairs) == 1 else 0:
            scatter = min(_scatter(measurements, each) for each in np.linspace(*sensitivities, 5))
            margin = max(margin, scatters * scatter)
        samples = sum(min(len(pair.old.yardsticks), len(pair.new.yardsticks)) for pair in pairs)
    else:
        changes, samples = [[(group, math.log(new.seconds.p50 / old.seconds.p50)) for group, old, new in pairs]], 0
    if samples < LEAST_SAMPLES:
        margin = max(margin, math.log(UNMATCHED_CHANGE))
    ends = [interval for values in changes if (interval := grouped_interval(values))]
    estimates = [end.estimate for end in ends]
    both = Interval(fmean(estimates), min(end.low for end in ends), max(end.high for end in ends))
    sign = (min(estimates) > margin) - (max(estimates) < -margin)
    return _exponential(both), sign if len(pairs) == 1 or both.excludes(0) else 0, round(math.expm1(margin), 3)


def _scatter(measurements: Sequence[Measurement], sensitivity: float) -> float:
    """The median difference between the logarithms of two repeats' times, once load is allowed for."""
    differences = []
    for times, loads in map(_logarithms, measurements):
        residuals = times - sensitivity * loads
        differences.append(np.subtract.outer(residuals, residuals)[np.triu_indices(len(residuals), 1)])
    joined = np.abs(np.concatenate(differences))
    return float(np.median(joined)) if joined.size else 0.0


def _at_nearest_loads(old: Measurement, new: Measurement) -> tuple[float, float]:
    """How the logarithms of the time and of the yardstick differ, between the repeats whose loads are most alike."""
    (old_times, old_loads), (new_times, new_loads) = _logarithms(old), _logarithms(new)
    times, loads = np.subtract.outer(new_times, old_times), np.subtract.outer(new_loads, old_loads)
    nearest = np.abs(loads) <= np.abs(loads).min() + SAME_LOAD
    more_work = work_of(new.counters) / work_of(old.counters) if old.stopped == new.stopped == Stop.TIME else 1
    return float(np.median(times[nearest])) - math.log(more_work), float(np.median(loads[nearest]))


def _sensitivity_range(measurements: Sequence[Measurement]) -> tuple[float, float]:
    """Theil-Sen's slope of time against load within measurements, with its error; or 0 to 1 under a steady load."""
    slopes = [np.empty(0)]
    for measurement in measurements:
        if measurement.seconds.p50 < LONGEST_TRACKED:
            times, loads = (np.subtract.outer(values, values) for values in _logarithms(measurement))
            slopes.append(times[loads > OTHER_LOAD] / loads[loads > OTHER_LOAD])
    if len(joined := np.concatenate(slopes)) < LEAST_CONTRASTS:
        return 0, 1
    slope = float(np.median(joined).clip(0, MOST_SENSITIVE))
    return slope - SENSITIVITY_ERROR, slope + SENSITIVITY_ERROR


def _logarithms(measurement: Measurement) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    times = np.log(measurement.cpu_multiples[:MOST_SAMPLES]) + math.log(measurement.seconds.p50)
    return times, np.log(measurement.yardsticks[:MOST_SAMPLES])


def _has_yardsticks(measurement: Measurement) -> bool:
    multiples, yardsticks = measurement.cpu_multiples, measurement.yardsticks
    return (
        len(multiples) == len(yardsticks) == measurement.seconds.repeats
        and min([*multiples, *yardsticks], default=0) > 0
    )


def _lost_diamonds(old: Measurement, new: Measurement) -> float | None:
    return None if old.diamonds is None or new.diamonds is None else old.diamonds - new.diamonds


def _added_gap(old: Measurement, new: Measurement) -> float | None:
    if old.diamonds != new.diamonds or not old.cost or new.cost is None:
        return None
    added = (new.cost / old.cost - 1) * (1 + (old.gap or 0))
    return added if abs(added) > ROUNDING else 0.0


def _growth_of(counter: str) -> Callable[[Measurement, Measurement], float]:
    return lambda old, new: math.log1p(abs(new.counters[counter])) - math.log1p(abs(old.counters[counter]))


def _same_kind(pair: Pair) -> bool:
    """The solver's costs and counters are not a route search's."""
    return ("frames" in pair.old.counters) == ("frames" in pair.new.counters)


def _ran_its_course(measurement: Measurement) -> bool:
    return measurement.stopped in (Stop.FINISHED, Stop.ITERATIONS)


def _reproduces(measurement: Measurement) -> bool:
    return measurement.repeatable and measurement.stopped != Stop.TIME


def _exponential(interval: Interval | None) -> Interval | None:
    return interval and Interval(*map(math.exp, interval))


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
