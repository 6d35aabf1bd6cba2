"""Node and edge records from plain arrays, SciPy and NetworkX, and back."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import import_extra
from gfcore.core.errors import ArgumentError
from gfcore.graphs.records import EDGE, NODE, Records
from gfcore_ext.core.constants import MAX_DIAMONDS

MAX_NODES = 2**26  # a stray huge index must not be taken as a request for that many nodes


def from_arrays(
    sources: ArrayLike,
    targets: ArrayLike,
    costs: ArrayLike | None,
    positions: ArrayLike | None,
    diamond_nodes: ArrayLike | None,
    node_diamonds: ArrayLike | None,
    edge_diamonds: ArrayLike | None,
) -> tuple[Records, Records]:
    points = None if positions is None else _reals("positions", positions)
    if points is not None and (points.ndim != 2 or points.shape[1] != 2):
        raise ArgumentError(f"positions must have the shape (n, 2), not {points.shape}")
    masks = None if node_diamonds is None else _whole_numbers("node_diamonds", node_diamonds, 2**64)
    known = len(points) if points is not None else len(masks) if masks is not None else None
    starts, ends, holders = (
        _whole_numbers(name, indices, MAX_NODES if known is None else known).astype(np.intp)
        for name, indices in (
            ("sources", sources),
            ("targets", targets),
            ("diamond_nodes", () if diamond_nodes is None else diamond_nodes),
        )
    )
    if len(holders) > MAX_DIAMONDS:
        raise ArgumentError(f"a graph holds at most {MAX_DIAMONDS} diamonds, not {len(holders)}")

    nodes = np.zeros(
        1 + max(int(part.max(initial=0)) for part in (starts, ends, holders)) if known is None else known, NODE
    )
    if points is not None:
        nodes["x"], nodes["y"] = points.T
    if masks is not None:
        nodes["diamonds"] = _matching("node_diamonds", masks, nodes)
    np.bitwise_or.at(nodes["diamonds"], holders, np.uint64(1) << np.arange(len(holders), dtype=np.uint64))

    edges = np.zeros(len(starts), EDGE)
    edges["source"], edges["target"] = starts, _matching("targets", ends, edges)
    if costs is not None:
        edges["cost"] = _matching("costs", _reals("costs", costs), edges)
    else:
        edges["cost"] = 1 if points is None else np.hypot(*(points[ends] - points[starts]).T)
    if edge_diamonds is not None:
        edges["diamonds"] = _matching("edge_diamonds", _whole_numbers("edge_diamonds", edge_diamonds, 2**64), edges)
    return nodes, edges


def to_arrays(nodes: Records, edges: Records, start: int) -> dict[str, Any]:
    return {
        "sources": edges["source"].copy(),
        "targets": edges["target"].copy(),
        "costs": edges["cost"].copy(),
        "positions": np.column_stack([nodes["x"], nodes["y"]]),
        "node_diamonds": nodes["diamonds"].copy(),
        "edge_diamonds": edges["diamonds"].copy(),
        "start": start,
    }


def scipy_arguments(matrix: Any, options: dict[str, Any]) -> dict[str, Any]:
    sparse = import_extra("scipy.sparse", "graphs")
    if not sparse.issparse(matrix) or matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ArgumentError(
            f"expected a square SciPy sparse matrix, not {type(matrix).__name__} {getattr(matrix, 'shape', '')}".strip()
        )
    entries = matrix.tocsr().tocoo()
    arguments = {"positions": np.zeros((matrix.shape[0], 2)), **{k: v for k, v in options.items() if v is not None}}
    if np.shape(arguments["positions"])[:1] != matrix.shape[:1]:
        raise ArgumentError(f"positions must have a row for each of the matrix's {matrix.shape[0]} nodes")
    masks = arguments.get("edge_diamonds")
    if masks is not None and sparse.issparse(masks):
        if masks.shape != matrix.shape:
            raise ArgumentError(f"edge_diamonds must have the matrix's shape {matrix.shape}, not {masks.shape}")
        arguments["edge_diamonds"] = sparse.csr_array(masks)[entries.row, entries.col] if entries.nnz else None
    return {**arguments, "sources": entries.row, "targets": entries.col, "costs": entries.data}


def to_scipy(n_nodes: int, edges: Records) -> Any:
    sparse = import_extra("scipy.sparse", "graphs")
    by_cost = edges[np.argsort(edges["cost"], kind="stable")]
    cheapest = by_cost[
        np.unique(by_cost["source"].astype(np.int64) * n_nodes + by_cost["target"], return_index=True)[1]
    ]
    return sparse.csr_array(
        (cheapest["cost"].copy(), (cheapest["source"], cheapest["target"])), shape=(n_nodes, n_nodes)
    )


def networkx_arguments(graph: Any, weight: str, start: Any) -> tuple[list[Any], dict[str, Any]]:
    if not isinstance(graph, import_extra("networkx", "graphs").Graph):
        raise ArgumentError(f"expected a NetworkX graph, not {type(graph).__name__}")
    labels = list(graph)
    if not labels:
        raise ArgumentError("a graph needs at least one node")
    if start is None:
        start = graph.graph.get("start", labels[0])
    if start not in graph:
        raise ArgumentError(f"the start {start!r} is not a node of the graph")
    index = {label: i for i, label in enumerate(labels)}
    edges = list(graph.edges(data=True))
    if not graph.is_directed():
        edges += [(target, source, data) for source, target, data in edges if source != target]
    return labels, {
        "sources": [index[source] for source, _, _ in edges],
        "targets": [index[target] for _, target, _ in edges],
        "costs": [data.get(weight, 1) for _, _, data in edges],
        "edge_diamonds": [data.get("diamonds", 0) for _, _, data in edges],
        "positions": [point for _, point in graph.nodes(data="pos", default=(0, 0))],
        "node_diamonds": [mask for _, mask in graph.nodes(data="diamonds", default=0)],
        "start": index[start],
    }


def to_networkx(nodes: Records, edges: Records, start: int) -> Any:
    graph = import_extra("networkx", "graphs").MultiDiGraph(start=start)
    graph.add_nodes_from((i, {"pos": (node.pop("x"), node.pop("y")), **node}) for i, node in enumerate(_dicts(nodes)))
    graph.add_edges_from(
        (edge.pop("source"), edge.pop("target"), i, {"weight": edge.pop("cost"), **edge})
        for i, edge in enumerate(_dicts(edges))
    )
    return graph


def _dicts(records: Records) -> list[dict[str, Any]]:
    return [dict(zip(records.dtype.names or (), values, strict=True)) for values in records.tolist()]


def _reals(name: str, values: Any) -> NDArray[np.float64]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ArgumentError(f"{name} must be an array of real numbers")


def _whole_numbers(name: str, values: Any, limit: int) -> NDArray[np.uint64]:
    try:
        # NumPy would turn a list with both small and 64-bit masks into floats, and lose their low bits.
        array = values if isinstance(values, np.ndarray) else np.array(values, object)
    except ValueError:
        array = np.array(None)
    if array.ndim != 1 or not (array.dtype.kind in "iu" or all(isinstance(v, numbers.Integral) for v in array)):
        raise ArgumentError(f"{name} must be a flat array of whole numbers")
    for value in (int(array.min()), int(array.max())) if array.size else ():
        if not 0 <= value < limit:
            raise ArgumentError(f"{name} must be from 0 to {limit - 1}, but holds {value}")
    return array.astype(np.uint64)


def _matching(name: str, values: NDArray[Any], records: Records) -> NDArray[Any]:
    if values.shape != records.shape:
        raise ArgumentError(f"{name} must have the shape {records.shape}, not {values.shape}")
    return values
