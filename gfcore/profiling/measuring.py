"""Turns the repeats of a stage, a search or the solver into a `Measurement`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from gfcore.core.stats import Stop
from gfcore.graphs import Graph
from gfcore.levels import Level
from gfcore.physics import Run
from gfcore.profiling.meters import Timing
from gfcore.profiling.records import Answer, Measurement, work_of
from gfcore.profiling.sampling import Samples
from gfcore.profiling.searches import Search
from gfcore.search import Route

ROUTE_COUNTERS = ("expanded", "generated", "reopened", "iterations")
SOLVER_COUNTERS = ("frames", "expanded", "attempts")
SOLVER_PARTS = ("physics", "heuristic", "bookkeeping")
ROUNDING = 1e-9  # two orders of adding up the same route differ by less than this share


class Outcome(NamedTuple):
    """What one repeat found."""

    diamonds: int
    cost: float
    stopped: str
    counters: dict[str, float]


def stage_measurement(name: str, samples: Samples, counters: dict[str, float], by_cpu: bool = False) -> Measurement:
    timing = Timing.of(samples.cpu if by_cpu else samples.wall)
    multiples = [_rounded(seconds / timing.p50) for seconds in samples.cpu] if timing.p50 else []
    yardsticks = [_rounded(seconds) for seconds in samples.yardstick]
    return Measurement(name, timing, 0, counters, cpu_multiples=multiples, yardsticks=yardsticks)


def route_measurement(search: Search, graph: Graph, samples: Samples, by_cpu: bool = False) -> Measurement:
    routes = [search.checked(graph, result) for result in samples.results]
    outcomes = [
        Outcome(
            len(route.diamonds),
            route.cost,
            route.stats.stopped.value,
            {name: getattr(route.stats, name) for name in ROUTE_COUNTERS},
        )
        for route in routes
    ]
    measurement, _ = _search_measurement(search.name, samples, outcomes, by_cpu)
    return replace(measurement, peak_memory=max(route.stats.memory for route in routes))


def solver_call(search: Search, level: Level, **defaults: Any) -> Callable[[], tuple[Run, list[Run]]]:
    """A call of the solver that also returns each improvement."""

    def call() -> tuple[Run, list[Run]]:
        better: list[Run] = []
        return search.bind(level, catch_ctrl_c=False, on_improve=better.append, **defaults)(), better

    return call


def solver_measurement(search: Search, samples: Samples, by_cpu: bool = False) -> Measurement:
    """The solver spends its whole budget, so what counts is how far it gets, and how soon."""
    outcomes = []
    for run, better in samples.results:
        counters = {name: _stat(run, name) for name in SOLVER_COUNTERS}
        if first := next((each for each in better if each.complete), None):
            counters["first_finish_frames"] = _stat(first, "frames")
        outcomes.append(Outcome(run.diamonds, run.seconds, str(run.stats["stopped"]), counters))
    measurement, middle = _search_measurement(search.name, samples, outcomes, by_cpu)
    run, better = samples.results[middle]
    curve = [Answer(_stat(each, "seconds"), each.diamonds, each.seconds) for each in better]
    if first := next((each for each in better if each.complete), None):
        measurement.counters["first_finish_ms"] = 1e3 * _stat(first, "seconds")
    spent = {part: _stat(run, f"{part}_seconds") for part in SOLVER_PARTS}
    split = {part: seconds / sum(spent.values()) for part, seconds in spent.items()} if any(spent.values()) else {}
    return replace(measurement, curve=curve, split=split)


def gap_to(best_diamonds: int, best_cost: float, diamonds: int | None, cost: float | None) -> float | None:
    """How much more than the best an answer costs, as a share, or None if the two cannot be compared by cost."""
    if diamonds != best_diamonds or cost is None or (cost and not best_cost):
        return None
    gap = cost / best_cost - 1 if best_cost else 0.0
    return gap if abs(gap) > ROUNDING else 0.0


def middle_route(routes: list[Route]) -> Route:
    """The route of median quality."""
    return sorted(routes, key=lambda route: (-len(route.diamonds), route.cost))[len(routes) // 2]


def _search_measurement(name: str, samples: Samples, outcomes: list[Outcome], by_cpu: bool) -> tuple[Measurement, int]:
    """The measurement, which describes the repeat of median quality, and that repeat's number."""
    ranked = sorted(range(len(outcomes)), key=lambda number: (-outcomes[number].diamonds, outcomes[number].cost))
    number = ranked[len(ranked) // 2]
    middle = outcomes[number]
    measurement = stage_measurement(name, samples, dict(middle.counters), by_cpu)
    multiples = measurement.cpu_multiples
    if multiples:
        shares = [
            work_of(each.counters) / work_of(middle.counters) if Stop.TIME in (each.stopped, middle.stopped) else 1
            for each in outcomes
        ]
        multiples = [_rounded(multiple / share) for multiple, share in zip(multiples, shares, strict=True)]
    return replace(
        measurement,
        stopped=middle.stopped,
        diamonds=middle.diamonds,
        cost=middle.cost,
        repeatable=middle.stopped != Stop.TIME and all(each == middle for each in outcomes),
        cpu_multiples=multiples,
    ), number


def _stat(run: Run, name: str) -> float:
    return float(run.stats.get(name) or 0)


def _rounded(value: float) -> float:
    """Four digits keep the files small."""
    return float(f"{value:.4g}")
