"""What a search returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath
from gfcore.core.stats import SearchStats, Stop
from gfcore.graphs.graph import Graph
from gfcore.graphs.records import Records
from gfcore.search.settings import as_node, as_word, require_graph
from gfcore.search.trace import TRACE, Trace, save_trace, to_posthoc
from gfcore_ext.search.binding import STOP_CODES

Links = tuple[Records, Records]

_STOPS = {code: (Stop(name),) for name, code in STOP_CODES.items()}
_new_object, _new_tuple = object.__new__, tuple.__new__
_NO_STATS = SearchStats(Stop.FINISHED, expanded=0, generated=0, reopened=0, iterations=0, memory=0, seconds=0.0)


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
    trace: Trace | None = field(default=None, compare=False, repr=False)  # a row for each expansion, if asked for

    @classmethod
    def from_edges(
        cls,
        graph: Graph,
        edges: Iterable[int],
        *,
        start: int | None = None,
        taken: int = 0,
        method: str = "custom",
        stats: SearchStats | None = None,
    ) -> Self:
        """Check a walk that your own search found, and make it a route. It is never called optimal.

        Args:
            graph: What was searched.
            edges: Indices into `graph.edges`, in the order walked.
            start: The node where the walk begins, by default the graph's start.
            taken: The bitmask of the diamonds that were already gone.
            method: A name for the search.
            stats: Its counters, if it keeps any.

        Returns:
            The route, with its nodes, diamonds and cost worked out.

        Raises:
            ArgumentError: An edge does not exist, or does not begin where the walk has got to.

        Example:
            >>> import gfcore
            >>> graph = gfcore.Graph.from_arrays([0, 1], [1, 2], [3, 4], diamond_nodes=[2])
            >>> route = gfcore.Route.from_edges(graph, [0, 1])
            >>> route.nodes, route.diamonds, route.cost
            ((0, 1, 2), (0,), 7.0)
        """
        indices = _edge_indices(require_graph(graph), edges)
        if not isinstance(method, str) or not isinstance(stats, SearchStats | None):
            raise ArgumentError(f"method must be a name and stats a SearchStats, not {method!r} and {stats!r}")
        steps = graph.edges[indices]
        nodes = [graph.start if start is None else as_node("start", start, graph), *steps["target"].tolist()]
        for place, source in enumerate(steps["source"].tolist()):
            if source != nodes[place]:
                raise ArgumentError(
                    f"step {place}: edge {indices[place]} leaves node {source}, but the walk is at node {nodes[place]}"
                )
        met = np.empty(2 * len(steps) + 1, np.uint64)
        met[::2], met[1::2] = graph.nodes["diamonds"][nodes], steps["diamonds"]
        return cls(
            nodes=tuple(nodes),
            edges=tuple(indices.tolist()),
            diamonds=_in_order_taken(met[met != 0].tolist(), as_word("taken", taken)),
            cost=float(steps["cost"].cumsum()[-1]) if len(steps) else 0.0,  # summed in order, as the kernels do
            optimal=False,
            lower_bound=0.0,
            method=method,
            stats=stats or _NO_STATS,
            effort=None,
            _graph=graph,
            _links=None,
        )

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

    def trace_to_posthoc(self) -> dict[str, Any]:
        """The trace in the search-trace format of the Posthoc visualiser, in JSON's types."""
        return to_posthoc(self._require_trace(), self.graph)

    def save_trace(self, path: StrPath) -> None:
        """Write the trace: to a .json file in Posthoc's format, or to a .npy file as the array."""
        save_trace(self._require_trace(), self.graph, path)

    def _require_trace(self) -> Trace:
        if self.trace is None:
            raise ArgumentError("this route has no trace: search with trace=True")
        return self.trace

    def _joined(self, links: Links) -> Graph:
        self._graph, self._links = self._graph.extended(*links), None
        return self._graph


def _edge_indices(graph: Graph, edges: Iterable[int]) -> NDArray[np.intp]:
    try:
        indices = np.array(edges if isinstance(edges, np.ndarray) else list(edges))
    except (TypeError, ValueError):
        indices = np.array(None)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        raise ArgumentError("edges must be a flat list of whole numbers, which index graph.edges")
    for place in np.flatnonzero((indices < 0) | (indices >= len(graph.edges))) if indices.size else ():
        raise ArgumentError(f"step {place}: there is no edge {indices[place]} among the graph's {len(graph.edges)}")
    return indices.astype(np.intp)


def _in_order_taken(masks: list[int], taken: int) -> tuple[int, ...]:
    order: list[int] = []
    for mask in masks:
        gain, taken = mask & ~taken, taken | mask
        order += (diamond for diamond in range(gain.bit_length()) if gain >> diamond & 1)
    return tuple(order)


def route_from(outcome: tuple[Any, ...], method: str, graph: Graph, links: Links | None = None) -> Route:
    """Wrap what a kernel returned. The two classes' own constructors would take a tenth of a small search's time."""
    route = _new_object(Route)
    (
        route.nodes,
        route.edges,
        route.diamonds,
        route.cost,
        route.optimal,
        route.lower_bound,
        stop,
        counters,
        counts,
        rows,
    ) = outcome
    route.method, route._graph, route._links = method, graph, links
    route.stats = _new_tuple(SearchStats, _STOPS[stop] + counters)
    route.effort = None if counts is None else np.frombuffer(counts, np.int64)
    route.trace = None if rows is None else np.frombuffer(rows, TRACE)
    return route
