"""How planning time grows with a level's size, and how quality grows with the budget."""

import statistics
from collections.abc import Iterable, Sequence
from functools import partial

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.drawing.charts import Chart
from gfcore.graphs import build_graph
from gfcore.levels import Character, Level, generate
from gfcore.profiling.meters import time_calls
from gfcore.profiling.solver import SOLVER, solver_charts
from gfcore.profiling.stages import checked_methods, gap_to, middle
from gfcore.search import METHODS, find_route

COUNTS = {"diamonds": (1, 2, 4, 6, 8, 10, 12, 16), "obstacles": (1, 2, 4, 8, 16, 32, 64)}
FIXED = {"diamonds": 5, "obstacles": 8}  # the one that is not varied
BUDGETS = (1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2)
MCTS_ITERATIONS = 1000  # it never finishes by itself, so its time is that of a fixed amount of work
LONGEST_SEARCH = 0.1


def scaling_chart(
    track: Character,
    against: str,
    methods: Iterable[str] = METHODS,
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
    searches = [method for method in checked_methods(methods) if method != SOLVER]
    lines: dict[str, list[float | None]] = {name: [] for name in ("graph", *searches)}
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


def _times(level: Level, extended: bool, methods: list[str]) -> list[float]:
    timing, graphs = time_calls(partial(build_graph, level, extended=extended), 0, 3)
    seconds = [timing.least]
    for method in methods:
        iterations = MCTS_ITERATIONS if method.startswith("mcts") else None
        search = partial(find_route, graphs[0], method, budget=LONGEST_SEARCH, iterations=iterations)
        least = time_calls(search, 0, 1)[0].least
        seconds.append(least if least > LONGEST_SEARCH / 20 else time_calls(search, 0, 3)[0].least)
    return seconds


def quality_charts(
    level: Level,
    methods: Iterable[str] = METHODS,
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
    methods = checked_methods(methods)
    budgets = [real_number("a budget", budget, 1e-9) for budget in budgets]
    every_seed = range(whole_number("seed", seed), seed + whole_number("seeds", seeds, 1))
    graph = build_graph(level, character, extended=extended)
    best = find_route(graph)
    diamonds: dict[str, list[float | None]] = {}
    gaps: dict[str, list[float | None]] = {}
    for method in (method for method in methods if method not in ("greedy", "y-order", SOLVER)):
        routes = [
            middle([find_route(graph, method, budget=budget, seed=each) for each in every_seed]) for budget in budgets
        ]
        diamonds[method] = [len(route.diamonds) for route in routes]
        gaps[method] = [gap and 100 * gap for gap in (gap_to(best, route) for route in routes)]
    charts = []
    if diamonds:
        gap_label = f"cost above the {'optimal' if best.optimal else 'best known'} route's (%)"
        charts += [
            Chart("Diamonds against budget", "budget (s)", "diamonds taken", budgets, diamonds, log_x=True),
            Chart("Gap against budget, once no diamond is missed", "budget (s)", gap_label, budgets, gaps, log_x=True),
        ]
    if SOLVER in methods:
        charts += solver_charts(level, real_number("solver_budget", solver_budget, 1e-9), seed)
    return charts
