"""The one graph type that every track, and any problem of the user's own, is planned on."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs import convert, foreign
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
    def from_matrix(cls, costs: ArrayLike, **options: Any) -> "Graph":
        """A graph in which `costs[i, j]` is the cost from node i to node j.

        Args:
            costs: A square array. An entry that is infinite or masked is no edge, and 0 is a free one. The diagonal is
                ignored.
            **options: The keywords of `from_arrays`. `edge_diamonds` is a matrix of bitmasks, of the same shape.

        Returns:
            The graph, with its edges in the order of the rows.

        Raises:
            ArgumentError: The array is not square, a cost is negative or not a number, or an option does not fit.

        Example:
            >>> Graph.from_matrix([[0, 2], [3, 0]], diamond_nodes=[1])
            <Graph of 2 nodes, 2 edges and 1 diamonds>
        """
        return cls.from_arrays(**foreign.matrix_arguments(costs, options))

    @staticmethod
    def from_grid(
        costs: ArrayLike, *, start: Any = None, diamonds: Iterable[Any] = (), diagonal: bool = True
    ) -> "Graph":
        """A graph with a node for each cell, in which a step costs its length times the cost of the cell it enters.

        Args:
            costs: An array of shape (height, width). A cell that is infinite or masked is a wall, and has no edges.
            start: A cell (x, y), by default the first that is no wall.
            diamonds: The cell of each diamond.
            diagonal: Whether steps go eight ways, cutting no corner of a wall, or only four.

        Returns:
            The graph. Cell (x, y) is node `y * width + x`, as `node_at` tells.

        Raises:
            ArgumentError: A cost is negative or not a number, a cell is outside the grid, or the start is a wall.

        Example:
            >>> Graph.from_grid([[1, 5], [1, float("inf")]], diamonds=[(1, 0)])
            <Graph of 4 nodes, 4 edges and 1 diamonds>
        """
        from gfcore.graphs.cell_graph import CellGraph  # a subclass, which imports this module

        return CellGraph(costs, start, diamonds, diagonal)

    @classmethod
    def from_scipy(cls, matrix: Any, **options: Any) -> "Graph":
        """A graph with an edge for each stored entry of a square sparse matrix, even a zero or a repeated one.

        `options` are the keywords of `from_arrays`. `edge_diamonds` is a matrix of bitmasks, sparse or dense, or has a
        bitmask for each entry in the order stored.
        """
        return cls.from_arrays(**foreign.scipy_arguments(matrix, options))

    @classmethod
    def from_networkx(cls, graph: Any, *, weight: foreign.Weight = foreign.USUAL_WEIGHT, start: Any = None) -> "Graph":
        """A graph from any NetworkX graph, whose attributes "pos" and "diamonds" (a bitmask) are used where present.

        Args:
            graph: Its nodes are numbered in NetworkX's order, and `info` lists their labels.
            weight: As in NetworkX: an attribute's name, None for costs of 1, or a function of an edge's two ends and
                its attributes, which may return None to leave it out.
            start: A node's label.

        Returns:
            The graph.

        Raises:
            ArgumentError: No edge has the attribute that you named, or a cost is not a finite number of at least 0.
        """
        labels, arguments = foreign.networkx_arguments(graph, weight, start)
        converted = cls.from_arrays(**arguments)
        converted.info = labels
        return converted

    def to_arrays(self) -> dict[str, Any]:
        """The arguments from which `from_arrays` makes this graph."""
        return convert.to_arrays(self._nodes, self._edges, self._start)

    def to_scipy(self) -> Any:
        """The costs as a CSR array. Of parallel edges it holds the cheapest; `to_arrays` has the rest."""
        return foreign.to_scipy(len(self._nodes), self._edges)

    def to_networkx(self) -> Any:
        """A MultiDiGraph that holds every field, with the edges' indices as keys."""
        return foreign.to_networkx(self._nodes, self._edges, self._start)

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

    def node_at(self, position: Any) -> int:
        """The first node that lies exactly at `position`. Raises ArgumentError if there is none."""
        x, y = as_point(position)
        found = np.flatnonzero((self._nodes["x"] == x) & (self._nodes["y"] == y))
        if not found.size:
            raise ArgumentError(f"the graph has no node at ({x:g}, {y:g})")
        return int(found[0])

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
