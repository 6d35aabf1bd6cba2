"""The graph of a map with a cost for each cell."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gfcore.core.checks import flag, whole_number
from gfcore.core.errors import ArgumentError, warn
from gfcore.core.stats import SearchStats
from gfcore.graphs.cells import as_budgets, as_cell, as_diamonds, require_rows, stats_from
from gfcore.graphs.convert import as_reals
from gfcore.graphs.graph import Graph
from gfcore.graphs.records import EDGE, NODE, Records, frozen_records
from gfcore_ext.graphs.adjacency import Adjacency
from gfcore_ext.graphs.maps.costs import CostMap


class CellGraph(Graph):
    """What `Graph.from_grid` makes. Its records are listed only when first used, since `find_path` needs none."""

    def __init__(self, costs: ArrayLike, start: Any, diamonds: Iterable[Any], diagonal: bool) -> None:
        if getattr(costs, "dtype", None) == np.bool_:
            raise ArgumentError("costs must be numbers; Grid.from_array takes an array that is true where solid")
        self.costs = as_reals("costs", costs, masked=np.inf)
        self.costs.flags.writeable = False
        require_rows("costs", self.costs)
        self._diagonal = flag("diagonal", diagonal)
        try:
            self._map = CostMap(self.costs, self._diagonal)
        except ValueError as error:
            raise ArgumentError(str(error)) from None
        self._diamonds = as_diamonds(diamonds, self.costs.shape)
        for index, (x, y) in enumerate(self._diamonds):
            if self.costs[y, x] == np.inf:
                warn(f"diamond {index} lies on the wall {x, y}, so no route takes it; cells are (x, y)")
        self._start = int(np.isfinite(self.costs).argmax()) if start is None else self._open_node(start)
        self.level = self.character = self.info = None
        self._join = self._join_cell

    @functools.cached_property
    def _nodes(self) -> Records:  # type: ignore[override]
        height, width = self.costs.shape
        nodes = np.zeros((height, width), NODE)
        nodes["x"], nodes["y"] = np.arange(width), np.arange(height)[:, None]
        for index, (x, y) in enumerate(self._diamonds):
            nodes["diamonds"][y, x] |= np.uint64(1 << index)
        return frozen_records("nodes", nodes.ravel(), NODE)

    @functools.cached_property
    def _edges(self) -> Records:  # type: ignore[override]
        return np.frombuffer(self._map.edges(), EDGE)

    @functools.cached_property
    def _adjacency(self) -> Adjacency:  # type: ignore[override]
        return Adjacency(self._nodes, self._edges, self._start)

    @property
    def diamond_count(self) -> int:
        return len(self._diamonds)

    def node_at(self, position: Any) -> int:
        """The node of the cell that holds `position`."""
        x, y = as_cell("the cell", position, self.costs.shape)
        return int(y * self.costs.shape[1] + x)

    def as_node(self, name: str, place: Any) -> int:
        """Return the node that is given by its number or its cell."""
        return self.node_at(place) if hasattr(place, "__len__") else whole_number(name, place, 0, self.costs.size - 1)

    def walk(
        self, source: int, target: int, budget: float | None, iterations: int | None
    ) -> tuple[tuple[int, ...], tuple[int, ...], float, SearchStats]:
        """The nodes, edges and cost of the cheapest way to `target`, or else to the nearest cell that was reached."""
        nodes, edges, cost, counters = self._map.search(source, target, *as_budgets(budget, iterations))
        return nodes, edges, cost, stats_from(counters)

    def diamonds_along(self, nodes: tuple[int, ...]) -> tuple[int, ...]:
        """The diamonds that a walk takes, in order."""
        holders = [self.node_at(cell) for cell in self._diamonds]
        met = filter(set(holders).__contains__, nodes) if holders else ()
        return tuple(index for node in met for index, holder in enumerate(holders) if holder == node)

    def _open_node(self, start: Any) -> int:
        node = self.as_node("start", start)
        if self.costs.flat[node] == np.inf:
            raise ArgumentError(f"the start {start!r} is a wall; cells are (x, y)")
        return node

    def _join_cell(self, graph: Graph, position: Any) -> tuple[Records, Records]:
        """A free edge to the cell that holds the position. The nearest node might be a wall."""
        cell = self._open_node(as_cell("start", position, self.costs.shape))
        nodes, edges = self._nodes[[cell]], np.zeros(1, EDGE)
        edges["source"], edges["target"] = len(graph.nodes), cell
        return nodes, edges

    def __reduce__(self) -> tuple[Any, ...]:
        start = self._start if np.isfinite(self.costs.flat[self._start]) else None
        return CellGraph, (self.costs, start, self._diamonds, self._diagonal), {"info": self.info}

    def __repr__(self) -> str:
        return f"<Graph of {self.costs.size} nodes, {self._map.edge_count} edges and {self.diamond_count} diamonds>"
