"""Measures each stage of planning one level, and each search."""

import hashlib
import os
import platform
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs import Graph, Grid, build_graph
from gfcore.levels import Character, Level, dumps, loads
from gfcore.physics import Simulator
from gfcore.profiling.meters import peak_memory, time_calls
from gfcore.profiling.records import Measurement, Profile
from gfcore.profiling.solver import SOLVER, measure_solver, solver_effort
from gfcore.search import METHODS, Route, find_route

ROUNDING = 1e-9  # two orders of adding up the same route differ by less than this share


def profile_level(
    level: Level,
    methods: Iterable[str] = METHODS,
    *,
    character: Character | None = None,
    extended: bool = False,
    warmup: int = 3,
    repeats: int = 50,
    budget: float = 0.01,
    solver_budget: float = 1.0,
    seed: int = 0,
) -> Profile:
    """Time each stage, and then each of `methods`, which are route searches or "solver".

    Args:
        level: The level to plan.
        methods: Those of `find_route`, and "solver".
        character: Whose graph to build, as for `build_graph`.
        extended: Use the rectangle's extended graph.
        warmup: Calls made before measuring.
        repeats: Calls measured, as far as they fit in a second.
        budget: Seconds for each route search.
        solver_budget: Seconds for each run of the solver.
        seed: That of the first repeat; the others count up from it.

    Returns:
        A `Profile`, with a `Measurement` for each stage and search.

    Raises:
        ArgumentError: If a method is unknown, or a number is out of range.
        LevelError: If the level cannot be planned for that character.

    Example:
        >>> profile = profile_level(gfcore.load("rectangle")[4], ["subgoal"], repeats=5)
        >>> profile.searches[0].gap
        0.0
    """
    methods = checked_methods(methods)
    warmup, repeats = whole_number("warmup", warmup), whole_number("repeats", repeats, 1)
    budget, seed = real_number("budget", budget, 0), whole_number("seed", seed, 0, 2**62)
    solver_budget = real_number("solver_budget", solver_budget, 0)
    graph = build_graph(level, character, extended=extended)
    best, xml = find_route(graph), dumps(level)

    stages, searches = [], []
    for name, call, counters in _stages(level, xml, graph, extended):
        stages.append(Measurement(name, time_calls(call, warmup, repeats)[0], peak_memory(call), counters))
    for method in methods:
        if method == SOLVER:
            searches.append(measure_solver(level, solver_budget, seed, repeats))
        else:
            searches.append(_measure_search(graph, method, best, budget, seed, warmup, repeats))
    return Profile(
        title=level.origin or "level",
        digest=hashlib.sha256(f"{graph.character} {extended} {xml}".encode()).hexdigest()[:16],
        machine=_machine(),
        best_cost=best.cost,
        best_diamonds=len(best.diamonds),
        optimal=best.optimal,
        stages=stages,
        searches=searches,
        charts=[],
    )


def effort_points(
    level: Level,
    method: str = "auto",
    *,
    character: Character | None = None,
    extended: bool = False,
    budget: float | None = None,
    seed: int = 0,
) -> NDArray[np.float64]:
    """Where a search or the solver spent its effort, as rows of x, y and weight for `gfcore.drawing.draw`."""
    if checked_methods([method]) == [SOLVER]:
        return solver_effort(level, 1.0 if budget is None else budget, seed)
    graph = build_graph(level, character, extended=extended)
    effort = find_route(graph, method, budget=budget, seed=seed, effort=True).effort
    assert effort is not None
    return np.column_stack([graph.positions, effort])[effort > 0]


def checked_methods(methods: Iterable[str]) -> list[str]:
    listed = list(methods) if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
    for method in listed:
        if not isinstance(method, str) or method not in (*METHODS, SOLVER):
            raise ArgumentError(f"a method is one of {', '.join(METHODS)} or {SOLVER}, not {method!r}")
    return list(dict.fromkeys(listed))


def gap_to(best: Route, route: Route) -> float | None:
    """How much dearer `route` is than `best`, as a share, or None if the two cannot be compared by cost."""
    if len(route.diamonds) != len(best.diamonds) or (route.cost and not best.cost):
        return None
    gap = route.cost / best.cost - 1 if best.cost else 0.0
    return gap if abs(gap) > ROUNDING else 0.0


def middle(routes: list[Route]) -> Route:
    """The route of median quality."""
    return sorted(routes, key=lambda route: (-len(route.diamonds), route.cost))[len(routes) // 2]


def _stages(
    level: Level, xml: str, graph: Graph, extended: bool
) -> Iterable[tuple[str, Callable[[], object], dict[str, float]]]:
    yield "read", partial(loads, xml), {"diamonds": len(level.diamonds), "obstacles": len(level.obstacles)}
    if graph.character == "rectangle":
        yield "grid", partial(Grid, level), {"bands": len(Grid(level).bands)}
    size: dict[str, float] = {"nodes": len(graph.nodes), "edges": len(graph.edges)}
    yield "graph", partial(build_graph, level, graph.character, extended=extended), size
    yield "simulator", partial(Simulator, level), {"state_bytes": Simulator(level).start().nbytes}


def _measure_search(
    graph: Graph, method: str, best: Route, budget: float, seed: int, warmup: int, repeats: int
) -> Measurement:
    seeds = iter([*[seed] * warmup, *range(seed, seed + repeats)])
    timing, routes = time_calls(lambda: find_route(graph, method, budget=budget, seed=next(seeds)), warmup, repeats)
    route = middle(routes)
    memory = peak_memory(partial(find_route, graph, method, budget=budget, seed=seed))
    counters = {name: getattr(route.stats, name) for name in ("expanded", "generated", "reopened", "iterations")}
    return Measurement(
        method,
        timing,
        memory + max(each.stats.memory for each in routes),
        counters,
        route.stats.stopped.value,
        len(route.diamonds),
        route.cost,
        gap_to(best, route),
    )


def _machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
