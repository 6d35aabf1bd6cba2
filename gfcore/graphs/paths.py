"""Shortest paths between the free cells of a map, and the small graph that joins some cells by such paths."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError
from gfcore.core.stats import SearchStats, Stop
from gfcore.graphs.cells import Cell, as_cell, stats_from
from gfcore.graphs.graph import Graph
from gfcore.graphs.records import EDGE, NODE, Records
from gfcore_ext.graphs.maps.jumps import JumpTable
from gfcore_ext.graphs.maps.paths import cheapest_way, shortest_tree
from gfcore_ext.graphs.maps.regions import Regions

SOLID = -1  # the region of a cell that is not free


@dataclass(slots=True, eq=False)
class GridPath:
    """A walk over a grid's cells, in straight steps of 1 and diagonal steps of √2."""

    positions: NDArray[np.int64]  # the x and y of every cell on the way, both ends included
    cost: float
    optimal: bool  # proved to be a shortest way to the target itself
    stats: SearchStats

    @property
    def waypoints(self) -> NDArray[np.int64]:
        """The ends of the path, and the cells at which it turns."""
        kept = np.ones(len(self.positions), np.bool_)
        kept[1:-1] = np.diff(self.positions, 2, axis=0).any(axis=1)
        return self.positions[kept]

    def to_dict(self) -> dict[str, Any]:
        """The path in JSON's types."""
        return {
            "positions": self.positions.tolist(),
            "cost": self.cost,
            "optimal": self.optimal,
            "stats": self.stats.to_dict(),
        }


class FreeSpace:
    """The cells on which a body may stand, prepared for searches. It keeps `blocked`, which must not change."""

    def __init__(self, blocked: NDArray[np.bool_]) -> None:
        self.blocked = blocked
        self.regions = Regions(blocked.view(np.uint8))
        self._jumps = JumpTable(blocked.view(np.uint8))

    def __reduce__(self) -> tuple[Any, ...]:
        return FreeSpace, (self.blocked,)

    def standing(self, name: str, position: Any) -> Cell:
        """Return the cell that holds `position`, if the body fits there."""
        x, y = as_cell(name, position, self.blocked.shape)
        if self.blocked[y, x]:
            raise ArgumentError(f"{name} {x, y} is solid, or leaves the body no room; cells are (x, y)")
        return x, y

    def path(self, source: Any, target: Any, seconds: float, iterations: int, nearest: bool) -> GridPath | None:
        source = self.standing("source", source)
        target = as_cell("target", target, None if nearest else self.blocked.shape)
        region = self.regions.region(*source)
        try:
            reachable = self.regions.region(*target) == region
            if not reachable and not nearest:
                return None
            goals = [target] if reachable else self.regions.nearest(region, target)
        except (OverflowError, ValueError):
            raise ArgumentError(f"target {target} is too far from the grid") from None
        cells, cost, counters = cheapest_way(self._jumps, source, goals, seconds, iterations)
        stats = stats_from(counters)
        positions = np.frombuffer(cells, np.int64).reshape(-1, 2)
        return GridPath(positions, cost, reachable and stats.stopped is Stop.FINISHED, stats)

    def lines(self, source: Cell, targets: Sequence[Cell]) -> NDArray[np.int32]:
        """The two ends of each line on the shortest ways to those of `targets` that can be reached."""
        region = self.regions.region(*source)
        goals = [cell for cell in targets if self.regions.region(*cell) == region != SOLID]
        return np.frombuffer(shortest_tree(self._jumps, source, goals) if goals else b"", np.int32).reshape(-1, 2, 2)


@dataclass(frozen=True)
class Stops:
    """The cells that a graph joins by shortest paths, which are its first nodes. Calling it links a new start."""

    space: FreeSpace
    cells: list[Cell]

    def graph(self, diamonds: Sequence[Cell]) -> Graph:
        """The graph, which starts at the first cell. Each diamond lies on one of the cells."""
        trees = [self.space.lines(cell, self.cells[index + 1 :]) for index, cell in enumerate(self.cells)]
        places, pairs = self._number(self.cells, np.concatenate(trees))
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
        pairs = pairs[np.unique(pairs[:, 0] * len(places) + pairs[:, 1], return_index=True)[1]]
        nodes, edges = _records(places, pairs)
        for index, cell in enumerate(diamonds):
            nodes["diamonds"][self.cells.index(cell)] |= np.uint64(1 << index)
        return Graph(nodes, edges, join=self)

    def __call__(self, graph: Graph, position: Any) -> tuple[Records, Records]:
        start, known = self.space.standing("start", position), len(self.cells)
        if start in self.cells:
            places, pairs = np.array([*self.cells, start]), np.array([(known, self.cells.index(start))])
        else:
            places, pairs = self._number([*self.cells, start], self.space.lines(start, self.cells))
        nodes, edges = _records(places, pairs)
        for end in ("source", "target"):
            edges[end][edges[end] >= known] += len(graph.nodes) - known
        return nodes[known:], edges

    def _number(self, first: list[Cell], lines: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The cells in `first` and then the other ends of the lines, each once, and the lines as pairs of indices."""
        points = np.concatenate([np.array(first, np.int64), lines.reshape(-1, 2)])
        keys = points[:, 1] * self.space.blocked.shape[1] + points[:, 0]
        _, earliest, inverse = np.unique(keys, return_index=True, return_inverse=True)
        order = earliest.argsort()
        return points[earliest[order]], order.argsort()[inverse[len(first) :]].reshape(-1, 2)


def _records(places: NDArray[np.int64], pairs: NDArray[np.intp]) -> tuple[Records, Records]:
    nodes, edges = np.zeros(len(places), NODE), np.zeros(len(pairs), EDGE)
    nodes["x"], nodes["y"] = places.T
    edges["source"], edges["target"] = pairs.T
    edges["cost"] = np.hypot(*(places[pairs[:, 1]] - places[pairs[:, 0]]).T)
    return nodes, edges
