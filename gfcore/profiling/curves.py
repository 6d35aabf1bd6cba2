"""How planning time grows with a level's size, and how quality grows with the budget."""

import statistics
from collections.abc import Sequence
from functools import partial

import numpy as np

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.drawing.charts import Chart
from gfcore.graphs import build_graph
from gfcore.levels import Character, Level, generate
from gfcore.profiling.benchmarks import Benchmark, Case
from gfcore.profiling.measuring import gap_to, middle_route, solver_call
from gfcore.profiling.meters import time_calls
from gfcore.profiling.searches import Methods, Search, as_searches
from gfcore.profiling.suite import MCTS_ITERATIONS
from gfcore.search import METHODS, find_route

COUNTS = {"diamonds": (1, 2, 4, 6, 8, 10, 12, 16), "obstacles": (1, 2, 4, 8, 16, 32, 64)}
FIXED = {"diamonds": 5, "obstacles": 8}  # the one that is not varied
BUDGETS = (1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2)
SOLVER_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)  # of its budget
CURVE_POINTS = 120
LONGEST_SEARCH = 0.1


def scaling_chart(
    track: Character,
    against: str,
    methods: Methods = METHODS,
    *,
    counts: Sequence[int] | None = None,
    extended: bool = False,
    levels: int = 5,
    seed: int = 0,
) -> Chart:
    """The time to build the graph, and that of each search, against "diamonds" or "obstacles".

    Each point is the median over `levels` generated levels. It is left out if most searches ran past 0.1 s.
    """
    one_of("against", against, tuple(COUNTS))
    counts = COUNTS[against] if counts is None else counts
    seeds = range(whole_number("seed", seed), seed + whole_number("levels", levels, 1))
    searches = [search for search in as_searches(methods) if not search.is_solver]
    lines: dict[str, list[float | None]] = {name: [] for name in ("graph", *(search.name for search in searches))}
    for count in counts:
        size = FIXED | {against: count}
        samples = [
            _times(
                generate(track, seed=each, diamonds=size["diamonds"], obstacles=size["obstacles"]), extended, searches
            )
            for each in seeds
        ]
        for values, seconds in zip(lines.values(), zip(*samples, strict=True), strict=True):
            values.append(1e6 * median if (median := statistics.median(seconds)) < LONGEST_SEARCH else None)
    other = next(f"{count} {name}" for name, count in FIXED.items() if name != against)
    return Chart(f"Generated levels ({track}), {other}", against, "time (µs)", list(counts), lines, log_y=True)


def _times(level: Level, extended: bool, searches: list[Search]) -> list[float]:
    timing, graphs = time_calls(partial(build_graph, level, extended=extended), 0, 3)
    seconds = [timing.least]
    for search in searches:
        fixed_work = {"iterations": MCTS_ITERATIONS} if search.method.startswith("mcts") else {}
        call = search.bind(graphs[0], budget=LONGEST_SEARCH, **fixed_work)
        least = time_calls(call, 0, 1)[0].least
        seconds.append(least if least > LONGEST_SEARCH / 20 else time_calls(call, 0, 3)[0].least)
    return seconds


def quality_charts(
    level: Level,
    methods: Methods = METHODS,
    *,
    character: Character | None = None,
    extended: bool = False,
    budgets: Sequence[float] = BUDGETS,
    solver_budget: float = 1.0,
    seeds: int = 5,
    seed: int = 0,
) -> list[Chart]:
    """The diamonds taken, and the gap to the best route, against the budget: the median over `seeds` seeds.

    Only the anytime searches among `methods` are drawn. The solver gets two charts of its own, from one seed.
    """
    searches = as_searches(methods)
    budgets = [real_number("a budget", budget, 1e-9) for budget in budgets]
    every_seed = range(whole_number("seed", seed), seed + whole_number("seeds", seeds, 1))
    graph = build_graph(level, character, extended=extended)
    best = find_route(graph)
    diamonds: dict[str, list[float | None]] = {}
    gaps: dict[str, list[float | None]] = {}
    for search in searches:
        if search.is_solver or search.method in ("greedy", "y-order") or not search.takes("budget"):
            continue
        routes = [
            middle_route([search.checked(graph, search.bind(graph, seed=each)(budget=budget)) for each in every_seed])
            for budget in budgets
        ]
        shares = [gap_to(len(best.diamonds), best.cost, len(route.diamonds), route.cost) for route in routes]
        diamonds[search.name] = [len(route.diamonds) for route in routes]
        gaps[search.name] = [share and 100 * share for share in shares]
    charts = []
    if diamonds:
        gap_label = f"cost above the {'optimal' if best.optimal else 'best known'} route's (%)"
        charts += [
            Chart("Diamonds against budget", "budget (s)", "diamonds taken", budgets, diamonds, log_x=True),
            Chart("Gap against budget, once no diamond is missed", "budget (s)", gap_label, budgets, gaps, log_x=True),
        ]
    if solvers := [search for search in searches if search.is_solver]:
        charts += _solver_charts(solvers, level, real_number("solver_budget", solver_budget, 1e-9), seed)
    return charts


def benchmark_charts(result: Benchmark) -> list[Chart]:
    """The share of the cases solved against time, and their mean quality against the budget.

    An answer's quality is the best cost over its own, or 0 if it takes fewer diamonds than the best.
    """
    if not isinstance(result, Benchmark):
        raise ArgumentError(f"expected a Benchmark, not {type(result).__name__}")
    curves = [case.measurement.curve for case in result.cases if case.measurement]
    times = [answer.seconds for curve in curves for answer in curve if answer.seconds > 0] or [1.0]
    budgets = np.geomspace(min(times) / 1.5, max(times) * 1.5, CURVE_POINTS).tolist()
    solved: dict[str, list[float | None]] = {}
    quality: dict[str, list[float | None]] = {}
    for name, cases in result.by_search.items():
        standings = [[_standing(case, budget) for budget in budgets] for case in cases]
        solved[name], quality[name] = (100 * np.mean(standings, axis=0)).T.tolist()
    return [
        Chart("Solved against time", "time (s)", "cases solved (%)", budgets, solved, log_x=True),
        Chart("Quality against budget", "budget (s)", "best cost over cost (%)", budgets, quality, log_x=True),
    ]


def _standing(case: Case, budget: float) -> tuple[bool, float]:
    """Whether a case is solved within the budget, and the quality of its best answer by then."""
    answers = [answer for answer in (case.measurement.curve if case.measurement else ()) if answer.seconds <= budget]
    costs = [answer.cost for answer in answers if answer.diamonds >= case.best_diamonds]
    quality = 0.0 if not costs else case.best_cost / min(costs) if min(costs) else 1.0
    return any(answer.diamonds >= case.target for answer in answers), quality


def _solver_charts(solvers: list[Search], level: Level, longest: float, seed: int) -> list[Chart]:
    budgets = [share * longest for share in SOLVER_SHARES]
    diamonds: dict[str, list[float | None]] = {}
    seconds: dict[str, list[float | None]] = {}
    for solver in solvers:
        runs = [solver_call(solver, level, budget=budget, seed=seed)()[0] for budget in budgets]
        diamonds[solver.name] = [run.diamonds for run in runs]
        seconds[solver.name] = [run.seconds if run.complete else None for run in runs]
    return [
        Chart("The solver against budget", "budget (s)", label, budgets, lines)
        for label, lines in (("diamonds taken", diamonds), ("seconds to finish the level", seconds))
    ]
