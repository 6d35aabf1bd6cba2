"""The one graph type that every track, and any problem of the user's own, is planned on."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs import convert
from gfcore.graphs.records import EDGE, NODE, Records, frozen_records
from gfcore.levels.model import Character, Level, require_level
from gfcore_ext.graphs.adjacency import Adjacency

MAX_COORDINATE = 1e100  # so that a squared distance stays finite

Join = Callable[["Graph", Any], tuple[Records, Records]]
"""Links a position to a graph. Returns new nodes, of which the first is the start, and new edges, in the graph's own
dtypes. The new nodes are numbered on from the graph's last."""


class Graph:
    """An immutable directed graph whose nodes and edges may carry diamonds.

    `nodes` and `edges` are record arrays with dtypes from `node_dtype` and `edge_dtype`, which may add any fields.
    Their `diamonds` fields are bitmasks, so a node or an edge may carry several, and a diamond may lie on many.
    Parallel edges and self-loops are allowed. Edges keep the order they are given in.

    Args:
        nodes: A record for each node.
        edges: A record for each edge.
        start: The node where routes begin.
        level: The level that the graph is for, if any.
        character: The character that it is for.
        join: Links any position to the graph, for replanning. The default is a straight edge to the nearest node.
        info: Whatever else the builder wants to keep.

    Raises:
        ArgumentError: The records have the wrong dtype, a node is unknown, or a cost is negative or not finite.
    """

    def __init__(
        self,
        nodes: Records,
        edges: Records,
        *,
        start: int = 0,
        level: Level | None = None,
        character: Character | None = None,
        join: Join | None = None,
        info: Any = None,
    ) -> None:
        self._nodes = frozen_records("nodes", nodes, NODE)
        self._edges = frozen_records("edges", edges, EDGE)
        self._start = start if type(start) is int and 0 <= start < 2**31 else whole_number("start", start, 0, 2**31)
        try:
            self._adjacency = Adjacency(self._nodes, self._edges, self._start)
        except ValueError as error:
            raise ArgumentError(str(error)) from None
        self.level = level if level is None else require_level(level)
        self.character = character
        self.info = info
        self._join = join

    @classmethod
    def from_arrays(
        cls,
        sources: ArrayLike,
        targets: ArrayLike,
        costs: ArrayLike | None = None,
        *,
        positions: ArrayLike | None = None,
        diamond_nodes: ArrayLike | None = None,
        node_diamonds: ArrayLike | None = None,
        edge_diamonds: ArrayLike | None = None,
        start: int = 0,
    ) -> "Graph":
        """A graph with an edge from each of `sources` to the matching target.

        Args:
            sources: The node that each edge leaves.
            targets: The node that each edge enters.
            costs: Of the edges. The default is their lengths if there are `positions`, and 1 if not.
            positions: An (n, 2) array of the nodes' x and y.
            diamond_nodes: Diamond i lies on node `diamond_nodes[i]`.
            node_diamonds: For anything richer, a bitmask for each node.
            edge_diamonds: A bitmask for each edge.
            start: The node where routes begin.

        Returns:
            The graph.

        Raises:
            ArgumentError: The lengths disagree, a value is out of range, or there are more than 64 diamonds.

        Example:
            >>> Graph.from_arrays([0, 1], [1, 2], diamond_nodes=[2])
            <Graph of 3 nodes, 2 edges and 1 diamonds>
        """
        records = convert.from_arrays(sources, targets, costs, positions, diamond_nodes, node_diamonds, edge_diamonds)
        return cls(*records, start=start)

    @classmethod
    def from_scipy(cls, matrix: Any, **options: Any) -> "Graph":
        """A graph with an edge for each stored entry of a square sparse matrix. `options` are those of `from_arrays`.

        `edge_diamonds` may also be a sparse matrix of bitmasks.
        """
        return cls.from_arrays(**convert.scipy_arguments(matrix, options))

    @classmethod
    def from_networkx(cls, graph: Any, *, weight: str = "weight", start: Any = None) -> "Graph":
        """A graph from any NetworkX graph, whose attributes "pos" and "diamonds" (a bitmask) are used where present.

        Nodes are numbered in NetworkX's order, and `info` lists their labels. `start` is a label.
        """
        labels, arguments = convert.networkx_arguments(graph, weight, start)
        converted = cls.from_arrays(**arguments)
        converted.info = labels
        return converted

    def to_arrays(self) -> dict[str, Any]:
        """The arguments from which `from_arrays` makes this graph."""
        return convert.to_arrays(self._nodes, self._edges, self._start)

    def to_scipy(self) -> Any:
        """The costs as a CSR array. Of parallel edges it holds the cheapest; `to_arrays` has the rest."""
        return convert.to_scipy(len(self._nodes), self._edges)

    def to_networkx(self) -> Any:
        """A MultiDiGraph that holds every field, with the edges' indices as keys."""
        return convert.to_networkx(self._nodes, self._edges, self._start)

    @property
    def nodes(self) -> Records:
        """A record for each node: x, y, diamonds, and the builder's own fields."""
        return self._nodes

    @property
    def edges(self) -> Records:
        """A record for each edge: source, target, cost, diamonds, and the builder's own fields."""
        return self._edges

    @property
    def start(self) -> int:
        """The node where routes begin."""
        return self._start

    @property
    def adjacency(self) -> Adjacency:
        """The compiled form that kernels read."""
        return self._adjacency

    @functools.cached_property
    def positions(self) -> NDArray[np.float64]:
        """The (n, 2) array of the nodes' x and y."""
        positions = np.column_stack([self._nodes["x"], self._nodes["y"]])
        positions.flags.writeable = False
        return positions

    @property
    def diamond_count(self) -> int:
        """How many diamonds there are, counting any of the level's that lie on no node or edge."""
        return max(len(self.level.diamonds) if self.level else 0, self._adjacency.diamonds.bit_length())

    def links_from(self, position: Any) -> tuple[Records, Records]:
        """The new nodes and edges that join `position` to this graph. The first new node is the position's own."""
        nodes, edges = (self._join or join_nearest)(self, position)
        self._require_own_dtypes(nodes, edges)
        return nodes, edges

    def starting_at(self, position: Any) -> "Graph":
        """This graph with a new start at `position`. Nothing is rebuilt, and every node and edge keeps its index."""
        return self.extended(*self.links_from(position))

    def extended(self, nodes: Records, edges: Records) -> "Graph":
        """This graph with more nodes and edges after its own, starting at the first new node."""
        self._require_own_dtypes(nodes, edges)
        return Graph(
            np.frombuffer(self._nodes.tobytes() + nodes.tobytes(), nodes.dtype),
            np.frombuffer(self._edges.tobytes() + edges.tobytes(), edges.dtype),
            start=len(self._nodes),
            **self._context(),
        )

    def _require_own_dtypes(self, nodes: Records, edges: Records) -> None:
        for name, new, old in (("nodes", nodes, self._nodes), ("edges", edges, self._edges)):
            if not isinstance(new, np.ndarray) or new.dtype != old.dtype:
                raise ArgumentError(f"the new {name} must have the dtype of the graph's {name}")
        if not nodes.size:
            raise ArgumentError("there must be a new node to start at")

    def _context(self) -> dict[str, Any]:
        return {"level": self.level, "character": self.character, "join": self._join, "info": self.info}

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Graph, start=self._start, **self._context()), (self._nodes, self._edges)

    def __repr__(self) -> str:
        return f"<Graph of {len(self._nodes)} nodes, {len(self._edges)} edges and {self.diamond_count} diamonds>"


def join_nearest(graph: Graph, position: ArrayLike) -> tuple[Records, Records]:
    """The join of a graph that has none of its own: one straight edge to the nearest node, costing its length."""
    x, y = as_point(position)
    lengths = np.hypot(graph.nodes["x"] - x, graph.nodes["y"] - y)
    nodes, edges = np.zeros(1, graph.nodes.dtype), np.zeros(1, graph.edges.dtype)
    nodes["x"], nodes["y"] = x, y
    edges["source"], edges["target"], edges["cost"] = len(graph.nodes), lengths.argmin(), lengths.min()
    return nodes, edges


def as_point(position: Any) -> tuple[float, float]:
    """Return `position` as two finite floats."""
    try:
        x, y = position
        if abs(x) < MAX_COORDINATE and abs(y) < MAX_COORDINATE:
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise ArgumentError(f"a position must be two finite numbers, x and y, not {position!r}")
