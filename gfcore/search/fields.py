"""Costs for every node at once, to guide a solver or shape a reward."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import flag, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs.graph import Graph
from gfcore.search.settings import DEFAULT_MEMORY, as_node, require_graph
from gfcore_ext.search import fields


class CostToGo(NamedTuple):
    """Tables indexed by [mask of the diamonds taken, node]. A node's own diamonds count as still to be taken."""

    cost: NDArray[np.float64]  # of the best route from there
    diamonds: NDArray[np.int8]  # how many more that route takes


def distances(graph: Graph, sources: int | Iterable[int], *, reverse: bool = False) -> NDArray[np.float64]:
    """The least cost from any of `sources` to each node, or with `reverse` the other way; infinite if none."""
    costs = np.full(len(require_graph(graph).nodes), np.inf)
    for source in sources if isinstance(sources, Iterable) else (sources,):
        costs[as_node("a source", source, graph)] = 0
    fields.spread(graph.adjacency, costs, flag("reverse", reverse))
    return costs


def diamond_distances(graph: Graph) -> NDArray[np.float64]:
    """At [diamond, node], the least cost of taking that diamond from that node. Infinite if there is no way."""
    costs = np.empty((require_graph(graph).diamond_count, len(graph.nodes)))
    fields.to_diamonds(graph.adjacency, costs)
    return costs


def cost_to_go(graph: Graph, *, memory: int = DEFAULT_MEMORY) -> CostToGo:
    """What the optimal route takes and costs from every node, for every set of diamonds gone.

    The tables double with each diamond. A graph that needs more than `memory` bytes is refused.
    """
    shape = (1 << require_graph(graph).diamond_count, len(graph.nodes))
    size = 9 * shape[0] * shape[1]
    if size > whole_number("memory", memory):
        raise ArgumentError(
            f"the tables for {graph.diamond_count} diamonds and {shape[1]} nodes need {size:,} bytes, "
            f"more than the {memory:,} allowed; diamond_distances grows more slowly"
        )
    tables = CostToGo(np.empty(shape), np.empty(shape, np.int8))
    fields.to_go(graph.adjacency, *tables)
    return tables
