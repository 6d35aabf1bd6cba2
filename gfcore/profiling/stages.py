"""Measures each stage of planning one level, and each search."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs import Graph, Grid, build_graph
from gfcore.levels import Character, Level, dumps, loads
from gfcore.physics import Simulator
from gfcore.profiling.measuring import gap_to, route_measurement, solver_call, solver_measurement, stage_measurement
from gfcore.profiling.meters import LEAST_REPEATS, peak_memory, resident_bytes
from gfcore.profiling.records import Measurement, Profile, describe_machine, work_digest
from gfcore.profiling.sampling import sample_in_turns
from gfcore.profiling.searches import Methods, Search, SearchLike, as_searches
from gfcore.search import METHODS, find_route

PAUSE = 0.02  # seconds between rounds, which spreads them over the machine's changing load


def profile_level(
    level: Level,
    methods: Methods = METHODS,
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
        methods: As for `benchmark`: those of `find_route`, "solver", or your own.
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
    searches = as_searches(methods)
    warmup, repeats = whole_number("warmup", warmup), whole_number("repeats", repeats, 1)
    budget, seed = real_number("budget", budget, 0), whole_number("seed", seed, 0, 2**62)
    solver_budget = real_number("solver_budget", solver_budget, 0)
    graph = build_graph(level, character, extended=extended)
    best, stages = find_route(graph), list(_stages(level, dumps(level), graph, extended))
    routers = [search for search in searches if not search.is_solver]

    def rounds_of(search: Search) -> Callable[[int], Callable[[], object]]:
        return lambda number: search.bind(graph, budget=budget, seed=seed + number)

    calls = [*(_every_round(call) for _, call, _ in stages), *map(rounds_of, routers)]
    samples = iter(sample_in_turns(calls, warmup, repeats, PAUSE))
    measured_stages = [
        replace(stage_measurement(name, next(samples), counters), peak_memory=peak_memory(call))
        for name, call, counters in stages
    ]
    measured = []
    for search in searches:
        if search.is_solver:
            measured.append(_measure_solver(search, level, solver_budget, seed, repeats))
        else:
            row = route_measurement(search, graph, next(samples))
            gap = gap_to(len(best.diamonds), best.cost, row.diamonds, row.cost)
            measured.append(replace(row, gap=gap, peak_memory=row.peak_memory + peak_memory(rounds_of(search)(0))))
    return Profile(
        title=level.origin or "level",
        digest=work_digest(level, graph.character, extended),
        machine=describe_machine(),
        best_cost=best.cost,
        best_diamonds=len(best.diamonds),
        optimal=best.optimal,
        stages=measured_stages,
        searches=measured,
        charts=[],
    )


def effort_points(
    level: Level,
    method: SearchLike = "auto",
    *,
    character: Character | None = None,
    extended: bool = False,
    budget: float | None = None,
    seed: int = 0,
) -> NDArray[np.float64]:
    """Where a search or the solver spent its effort, as rows of x, y and weight for `gfcore.drawing.draw`."""
    search = Search(method)
    if search.is_solver:
        maps: list[NDArray[np.float64]] = []
        solver_call(search, level, budget=1.0 if budget is None else budget, seed=seed, effort=maps.append)()
        return maps[0]
    graph = build_graph(level, character, extended=extended)
    effort = search.route(graph, budget=budget, seed=seed, effort=True).effort
    if effort is None:
        raise ArgumentError(f"{search.name} does not record its effort")
    return np.column_stack([graph.positions, effort])[effort > 0]


def _stages(
    level: Level, xml: str, graph: Graph, extended: bool
) -> Iterable[tuple[str, Callable[[], object], dict[str, float]]]:
    yield "read", partial(loads, xml), {"diamonds": len(level.diamonds), "obstacles": len(level.obstacles)}
    if graph.character == "rectangle":
        yield "grid", partial(Grid, level), {"bands": len(Grid(level).bands)}
    size: dict[str, float] = {"nodes": len(graph.nodes), "edges": len(graph.edges)}
    yield "graph", partial(build_graph, level, graph.character, extended=extended), size
    yield "simulator", partial(Simulator, level), {"state_bytes": Simulator(level).start().nbytes}


def _every_round(call: Callable[[], object]) -> Callable[[int], Callable[[], object]]:
    def discarding() -> None:
        call()  # results that piled up would need fresh pages, whose cost varies from one process to the next

    return lambda _: discarding


def _measure_solver(search: Search, level: Level, budget: float, seed: int, repeats: int) -> Measurement:
    held = [resident_bytes()]

    def call(number: int) -> Callable[[], object]:
        options = {"budget": None if "frames" in search.options else budget, "seed": seed + number}
        return solver_call(search, level, on_progress=lambda _: held.append(resident_bytes()), **options)

    [samples] = sample_in_turns([call], 0, min(repeats, LEAST_REPEATS), 0)
    return replace(solver_measurement(search, samples), peak_memory=max(held) - held[0])
