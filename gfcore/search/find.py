"""Routes that take a graph's diamonds, and paths between two of its nodes."""

import math
import numbers
from typing import Any

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs.graph import Graph
from gfcore.search.route import Links, Route, route_from
from gfcore.search.settings import DEFAULT_MEMORY, as_word, settings_for
from gfcore_ext.search import binding
from gfcore_ext.search.routes import Workspace

OWN_START = NO_TARGET = -1


def find_route(
    graph: Graph,
    method: str = "auto",
    *,
    start: Any = None,
    taken: int = 0,
    budget: float | None = None,
    iterations: int | None = None,
    memory: int = DEFAULT_MEMORY,
    seed: int = 0,
    policy: Any = None,
    workspace: Workspace | None = None,
    effort: bool = False,
) -> Route:
    """Find a walk that takes the most diamonds, and then costs the least.

    Args:
        graph: What to search.
        method: One of METHODS. "auto", "subgoal" and "permutation" are exact.
        start: A node or a position to replan from, in place of the graph's start.
        taken: The bitmask of the diamonds that are gone.
        budget: Seconds. With neither this nor `iterations`, a search has 2 s, and MCTS 20,000 iterations.
        iterations: MCTS's iterations, or another search's expansions. Unlike time, it reproduces.
        memory: Bytes for tables and states.
        seed: For the methods that draw random numbers.
        policy: A Numba cfunc of ROLLOUT_POLICY, which chooses MCTS's play-out moves.
        workspace: Memory to reuse from one search to the next.
        effort: Whether to record in `route.effort` how often each node was expanded.

    Returns:
        The best route found. If a budget ran out, `route.stats.stopped` says which.

    Raises:
        ArgumentError: An argument is not valid for this graph or method, or the workspace is in use.

    Example:
        >>> import gfcore
        >>> graph = gfcore.build_graph(gfcore.load("rectangle")[1])
        >>> gfcore.find_route(graph).optimal
        True
    """
    settings = settings_for(graph, method, budget, iterations, memory, seed, policy)
    links = None
    if start is None:
        start = OWN_START
    elif type(start) is int or (type(start) is not tuple and isinstance(start, numbers.Number)):
        start = as_node("start", start, graph)
    else:
        start, links = OWN_START, graph.links_from(start)
    outcome = _search(graph, settings, start, as_word("taken", taken), NO_TARGET, links, workspace, effort)
    return route_from(outcome, method, graph, links)


def find_path(
    graph: Graph, source: int, target: int, *, workspace: Workspace | None = None, effort: bool = False
) -> Route | None:
    """Find the cheapest walk from one node to another by A*, or None if there is none.

    With a `workspace`, the time depends on how far the search goes, and not on the size of the graph.
    """
    settings = settings_for(graph, "auto", math.inf, None, DEFAULT_MEMORY, 0, None)
    source, target = as_node("source", source, graph), as_node("target", target, graph)
    route = route_from(_search(graph, settings, source, 0, target, None, workspace, effort), "astar", graph)
    if route.stats.stopped == "memory":
        raise MemoryError
    return route if route.optimal else None


def as_node(name: str, node: Any, graph: Graph) -> int:
    """Return `node` if the graph has it."""
    count = len(graph.nodes)
    return node if type(node) is int and 0 <= node < count else whole_number(name, node, 0, count - 1)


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
    try:
        return binding.search(graph.adjacency, settings, start, taken, target, links, workspace, effort)
    except ValueError as error:
        raise ArgumentError(str(error)) from None
