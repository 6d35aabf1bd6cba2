"""What a search returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gfcore.core.stats import SearchStats, Stop
from gfcore.graphs.graph import Graph
from gfcore.graphs.records import Records
from gfcore_ext.search.binding import STOP_CODES

Links = tuple[Records, Records]

_STOPS = {code: Stop(name) for name, code in STOP_CODES.items()}


@dataclass(slots=True)
class Route:
    """A walk along a graph's edges. Two routes are equal if they take the same steps and diamonds at the same cost."""

    nodes: tuple[int, ...]
    edges: tuple[int, ...]  # edges[i] leads from nodes[i] to nodes[i + 1]
    diamonds: tuple[int, ...]  # their indices, in the order taken
    cost: float
    optimal: bool = field(compare=False)  # proved: no route takes more diamonds, or as many for less
    lower_bound: float = field(compare=False)  # no route that takes as many diamonds costs less
    method: str = field(compare=False)
    stats: SearchStats = field(compare=False)
    effort: NDArray[np.int64] | None = field(compare=False, repr=False)  # expansions at each node, if asked for
    _graph: Graph = field(compare=False, repr=False)
    _links: Links | None = field(compare=False, repr=False)

    @property
    def graph(self) -> Graph:
        """What `nodes` and `edges` index: the graph searched, plus the new start if the route began at a position."""
        return self._graph if self._links is None else self._joined(self._links)

    @property
    def positions(self) -> NDArray[np.float64]:
        """The x and y of each node of the route."""
        return self.graph.positions[list(self.nodes)]

    def to_dict(self) -> dict[str, Any]:
        """The route in JSON's types."""
        return {
            "method": self.method,
            "nodes": list(self.nodes),
            "edges": list(self.edges),
            "diamonds": list(self.diamonds),
            "cost": self.cost,
            "optimal": self.optimal,
            "lower_bound": self.lower_bound,
            "stats": self.stats.to_dict(),
        }

    def _joined(self, links: Links) -> Graph:
        self._graph, self._links = self._graph.extended(*links), None
        return self._graph


def route_from(outcome: tuple[Any, ...], method: str, graph: Graph, links: Links | None = None) -> Route:
    """Wrap what a kernel returned."""
    nodes, edges, diamonds, cost, optimal, lower_bound, stop, counters, counts = outcome
    stats = tuple.__new__(SearchStats, (_STOPS[stop], *counters))
    effort = None if counts is None else np.frombuffer(counts, np.int64)
    return Route(nodes, edges, diamonds, cost, optimal, lower_bound, method, stats, effort, graph, links)
