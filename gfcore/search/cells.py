"""Paths through the graphs of `Graph.from_grid`, which are searched cell by cell and not edge by edge."""

from typing import Any

from gfcore.core.checks import flag
from gfcore.core.stats import Stop
from gfcore.graphs.cell_graph import CellGraph
from gfcore.search.route import Route


def path_over_cells(
    graph: CellGraph, source: Any, target: Any, budget: float | None, iterations: int | None, nearest: bool
) -> Route | None:
    """What `find_path` returns. The ends are nodes or cells."""
    source, target, nearest = graph.as_node("source", source), graph.as_node("target", target), flag("nearest", nearest)
    nodes, edges, cost, stats = graph.walk(source, target, budget, iterations)
    arrived = nodes[-1] == target
    if not (arrived or nearest) and stats.stopped is Stop.FINISHED:
        return None
    return Route(
        nodes=nodes,
        edges=edges,
        diamonds=graph.diamonds_along(nodes),
        cost=cost,
        optimal=arrived,
        lower_bound=cost if arrived else 0.0,
        method="astar",
        stats=stats,
        effort=None,
        _graph=graph,
        _links=None,
    )
