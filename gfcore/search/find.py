"""Routes that take a graph's diamonds, and paths between two of its nodes."""

import math
import numbers
from typing import Any, overload

from gfcore.core.checks import flag
from gfcore.core.errors import ArgumentError
from gfcore.core.stats import Stop
from gfcore.graphs.cell_graph import CellGraph
from gfcore.graphs.graph import Graph
from gfcore.graphs.grid import Grid
from gfcore.graphs.paths import GridPath
from gfcore.search.cells import path_over_cells
from gfcore.search.route import Links, Route, route_from
from gfcore.search.settings import DEFAULT_MEMORY, as_node, as_place, as_word, settings_for
from gfcore_ext.search import binding
from gfcore_ext.search.routes import Workspace

OWN_START = NO_TARGET = -1

# A whole search takes microseconds, and so does checking its options: the usual ones are checked once for each method.
_usual_settings: dict[str, binding.Settings] = {}


def find_route(
    graph: Graph,
    method: str = "auto",
    *,
    start: Any = None,
    end: Any = None,
    taken: int = 0,
    budget: float | None = None,
    iterations: int | None = None,
    memory: int = DEFAULT_MEMORY,
    seed: int = 0,
    heuristic: Any = None,
    weight: float | None = None,
    admissible: bool | None = None,
    policy: Any = None,
    exploration: float | None = None,
    workspace: Workspace | None = None,
    effort: bool = False,
    trace: bool = False,
) -> Route:
    """Find a walk that takes the most diamonds, and then costs the least.

    Args:
        graph: What to search.
        method: One of METHODS. "auto", "subgoal" and "permutation" are exact.
        start: A node or a position to replan from, in place of the graph's start.
        end: The node, or a node's position, where the walk must end even if it loses diamonds. `graph.start` closes
            the tour.
        taken: The bitmask of the diamonds that are gone.
        budget: Seconds. With neither this nor `iterations`, a search has 2 s, and MCTS 20,000 iterations.
        iterations: MCTS's iterations, or another search's expansions. Unlike time, it reproduces.
        memory: Bytes for tables, states and the trace.
        seed: For the methods that draw random numbers.
        heuristic: For "subgoal": one of HEURISTICS, by default "tree", or a Numba cfunc of HEURISTIC.
        weight: For "subgoal": what the heuristic is multiplied by, by default 1. Above that, nothing is proved.
        admissible: Declares that your own heuristic never overestimates, without which nothing is proved.
        policy: For MCTS: a Numba cfunc of ROLLOUT_POLICY, which chooses the play-out moves.
        exploration: For MCTS: UCT's constant, by default 1, as a share of the best value so far.
        workspace: Memory to reuse from one search to the next.
        effort: Whether to record in `route.effort` how often each node was expanded.
        trace: Whether to record each expansion in `route.trace`.

    Returns:
        The best route found. If a budget ran out, `route.stats.stopped` says which.

    Raises:
        ArgumentError: An argument is not valid for this graph or method, the start does not lead to `end`, or the
            workspace is in use.

    Example:
        >>> import gfcore
        >>> graph = gfcore.build_graph(gfcore.load("rectangle")[1])
        >>> gfcore.find_route(graph).optimal
        True
    """
    usual = (
        budget is iterations is end is heuristic is weight is admissible is policy is exploration is None
        and memory is DEFAULT_MEMORY
        and trace is False
        and type(seed) is int
        and not seed
        and type(graph) is Graph
        and type(method) is str
    )
    settings = _usual_settings.get(method) if usual else None
    if settings is None:
        settings = settings_for(
            graph,
            method,
            budget=budget,
            iterations=iterations,
            memory=memory,
            seed=seed,
            policy=policy,
            exploration=exploration,
            heuristic=heuristic,
            weight=weight,
            admissible=admissible,
            end=end,
            trace=trace,
        )
        if usual and method != "y-order":  # whose settings depend on the level
            _usual_settings[method] = settings
    links = None
    if start is None:
        start = OWN_START
    elif type(start) is int or (type(start) is not tuple and isinstance(start, numbers.Number)):
        start = as_node("start", start, graph)
    else:
        start, links = OWN_START, graph.links_from(start)
    if type(taken) is not int or taken:
        taken = as_word("taken", taken)
    return route_from(_search(graph, settings, start, taken, NO_TARGET, links, workspace, effort), method, graph, links)


@overload
def find_path(
    graph: Grid,
    source: Any,
    target: Any,
    *,
    budget: float | None = ...,
    iterations: int | None = ...,
    nearest: bool = ...,
) -> GridPath | None: ...


@overload
def find_path(
    graph: Graph,
    source: Any,
    target: Any,
    *,
    budget: float | None = ...,
    iterations: int | None = ...,
    nearest: bool = ...,
    workspace: Workspace | None = ...,
    effort: bool = ...,
    trace: bool = ...,
) -> Route | None: ...


def find_path(
    graph: Graph | Grid,
    source: Any,
    target: Any,
    *,
    budget: float | None = None,
    iterations: int | None = None,
    nearest: bool = False,
    workspace: Workspace | None = None,
    effort: bool = False,
    trace: bool = False,
) -> Route | GridPath | None:
    """Find the cheapest walk from one node of a graph to another, by A*; or between two cells of a grid.

    Args:
        graph: What to search.
        source: Where the path begins: a node, or an (x, y) that is a cell or exactly a node's position.
        target: Where it should end, likewise.
        budget: Seconds. By default there is no limit.
        iterations: The most expansions.
        nearest: Whether to go as near as can be, in a straight line, to a target that is out of reach.
        workspace: Memory to reuse. With it the time depends on how far the search goes, and not on the graph's size.
        effort: Whether to record in `path.effort` how often each node was expanded.
        trace: Whether to record each expansion in `path.trace`.

    Returns:
        The path, or None if there is none and `nearest` is false. `path.optimal` is true only of a cheapest way to the
        target itself. If a budget runs out, it leads to the nearest place found, and `path.stats.stopped` says so.

    Raises:
        ArgumentError: An argument is not valid for this graph, or the workspace is in use.

    Example:
        >>> import gfcore
        >>> graph = gfcore.Graph.from_arrays([0, 1], [1, 2], [3, 4])
        >>> gfcore.find_path(graph, 0, 2).cost
        7.0
    """
    plain = workspace is None and not flag("effort", effort) and not flag("trace", trace)
    if isinstance(graph, Grid):
        if not plain:
            raise ArgumentError(
                "workspace, effort and trace are for a Graph; Graph.from_grid makes one of a map's cells"
            )
        return graph.find_path(source, target, budget=budget, iterations=iterations, nearest=nearest)
    if plain and isinstance(graph, CellGraph):
        return path_over_cells(graph, source, target, budget, iterations, nearest)
    seconds = math.inf if budget is None else budget
    settings = settings_for(graph, "auto", budget=seconds, iterations=iterations, trace=trace, nearest=nearest)
    source, target = as_place("source", source, graph), as_place("target", target, graph)
    path = route_from(_search(graph, settings, source, 0, target, None, workspace, effort), "astar", graph)
    if path.optimal or path.stats.stopped in (Stop.TIME, Stop.ITERATIONS):
        return path
    if path.stats.stopped is Stop.MEMORY:
        raise MemoryError
    if nearest and not graph.positions.any():
        raise ArgumentError(f"there is no way to node {target}, and `nearest` needs a graph with positions")
    return path if nearest else None


def _search(
    graph: Graph,
    settings: binding.Settings,
    start: int,
    taken: int,
    target: int,
    links: Links | None,
    workspace: Workspace | None,
    effort: bool,
) -> tuple[Any, ...]:
    if workspace is not None and not isinstance(workspace, Workspace):
        raise ArgumentError(f"workspace must be a Workspace, not {type(workspace).__name__}")
    if effort is not False:
        effort = flag("effort", effort)
    try:
        return binding.search(graph.adjacency, settings, start, taken, target, links, workspace, effort)
    except ValueError as error:
        raise ArgumentError(str(error)) from None
