"""Graphs as matrices, SciPy's and NetworkX's: the arguments of `Graph.from_arrays` for each, and the way back."""

import numbers
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import import_extra
from gfcore.core.errors import ArgumentError, warn
from gfcore.core.text import likely_meant
from gfcore.graphs.convert import as_reals, as_whole_numbers
from gfcore.graphs.records import Records

OPTIONS = ("positions", "diamond_nodes", "node_diamonds", "edge_diamonds", "start")

Weight = Hashable | Callable[[Any, Any, Any], float | None]
Attributes = dict[Any, Any]
Indices = NDArray[np.intp]


class _DefaultName(str):
    """A name that the caller did not give, so that it is no error if nothing has it."""


USUAL_WEIGHT = _DefaultName("weight")


def matrix_arguments(costs: ArrayLike, options: dict[str, Any]) -> dict[str, Any]:
    if hasattr(costs, "tocoo"):
        raise ArgumentError("costs must be a dense array; Graph.from_scipy takes a sparse matrix")
    matrix = as_reals("costs", costs, masked=np.inf)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ArgumentError(f"costs must be a square array, not one of shape {matrix.shape}")
    np.fill_diagonal(matrix, np.inf)
    for row, column in np.argwhere(~(matrix >= 0))[:1]:
        raise ArgumentError(f"costs[{row}, {column}] must be at least 0, or inf for no edge, not {matrix[row, column]}")
    rows, columns = np.nonzero(matrix < np.inf)
    arguments = _checked_options(options, len(matrix))
    if "edge_diamonds" in arguments:
        arguments["edge_diamonds"] = _masks_by_edge(arguments["edge_diamonds"], len(matrix), rows, columns)
    return {**arguments, "sources": rows, "targets": columns, "costs": matrix[rows, columns]}


def scipy_arguments(matrix: Any, options: dict[str, Any]) -> dict[str, Any]:
    sparse = import_extra("scipy.sparse", "graphs")
    if not sparse.issparse(matrix) or matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ArgumentError(
            f"expected a square SciPy sparse matrix, not {type(matrix).__name__} {getattr(matrix, 'shape', '')}".strip()
        )
    rows, columns, costs = _entries(matrix)
    arguments = _checked_options(options, matrix.shape[0])
    order = np.arange(len(rows)) if matrix.format == "csr" else np.lexsort((columns, rows))
    if (masks := arguments.get("edge_diamonds")) is not None:
        masks = masks if sparse.issparse(masks) else _exact_array(masks)
        if masks.ndim == 2:
            masks = _masks_by_edge(masks, matrix.shape[0], rows, columns)
        elif masks.shape != rows.shape:
            raise ArgumentError(f"edge_diamonds must have a bitmask for each of the {len(rows)} stored entries")
        arguments["edge_diamonds"] = masks[order]
    return {**arguments, "sources": rows[order], "targets": columns[order], "costs": costs[order]}


def _entries(matrix: Any) -> tuple[Indices, Indices, NDArray[Any]]:
    """The rows, columns and values of a sparse matrix, as stored. Any conversion but to COO would add up repeats."""
    entries = matrix.tocoo()
    kept = entries.data != 0 if matrix.format == "bsr" else slice(None)  # whose zeros only fill up its blocks
    return entries.row[kept].astype(np.intp), entries.col[kept].astype(np.intp), entries.data[kept]


def _exact_array(masks: Any) -> NDArray[Any]:
    """NumPy would turn a list with both small and 64-bit masks into floats."""
    try:
        return np.asarray(masks) if isinstance(masks, np.ndarray) else np.array(masks, object)
    except ValueError:
        raise ArgumentError("edge_diamonds must be an array of whole numbers") from None


def _checked_options(options: dict[str, Any], n_nodes: int) -> dict[str, Any]:
    for name in options:
        if name not in OPTIONS:
            raise ArgumentError(f"there is no option {name!r}; the options are {', '.join(OPTIONS)}")
    arguments = {"positions": np.zeros((n_nodes, 2)), **{k: v for k, v in options.items() if v is not None}}
    if as_reals("positions", arguments["positions"]).shape[:1] != (n_nodes,):
        raise ArgumentError(f"positions must have a row for each of the matrix's {n_nodes} nodes")
    return arguments


def _masks_by_edge(masks: Any, n_nodes: int, rows: Indices, columns: Indices) -> NDArray[np.uint64]:
    """Each edge's entry in a sparse or dense matrix of bitmasks."""
    is_sparse = hasattr(masks, "tocoo")
    masks = masks if is_sparse else _exact_array(masks)
    if masks.shape != (n_nodes, n_nodes):
        raise ArgumentError(f"edge_diamonds must have the matrix's shape {n_nodes, n_nodes}, not {masks.shape}")
    mask_rows, mask_columns, values = _entries(masks) if is_sparse else (*np.nonzero(masks), masks[np.nonzero(masks)])
    values = as_whole_numbers("edge_diamonds", values, 2**64)
    keys, mask_keys = rows * n_nodes + columns, mask_rows * n_nodes + mask_columns
    if is_sparse and np.array_equal(keys, mask_keys):  # stored alike, so parallel edges each have their own
        return values
    for stray in np.flatnonzero((values != 0) & ~np.isin(mask_keys, keys))[:1]:
        raise ArgumentError(
            f"edge_diamonds has a diamond from node {mask_rows[stray]} to node {mask_columns[stray]}, but no edge does"
        )
    pairs, pair_of_edge = np.unique(keys, return_inverse=True)
    merged = np.zeros(len(pairs), np.uint64)
    np.bitwise_or.at(merged, np.searchsorted(pairs, mask_keys[values != 0]), values[values != 0])
    return merged[pair_of_edge]


def to_scipy(n_nodes: int, edges: Records) -> Any:
    sparse = import_extra("scipy.sparse", "graphs")
    by_cost = edges[np.argsort(edges["cost"], kind="stable")]
    cheapest = by_cost[
        np.unique(by_cost["source"].astype(np.int64) * n_nodes + by_cost["target"], return_index=True)[1]
    ]
    return sparse.csr_array(
        (cheapest["cost"].copy(), (cheapest["source"], cheapest["target"])), shape=(n_nodes, n_nodes)
    )


def networkx_arguments(graph: Any, weight: Weight, start: Any) -> tuple[list[Any], dict[str, Any]]:
    if not isinstance(graph, import_extra("networkx", "graphs").Graph):
        raise ArgumentError(f"expected a NetworkX graph, not {type(graph).__name__}")
    labels = list(graph)
    if not labels:
        raise ArgumentError("a graph needs at least one node")
    if start is None:
        start = graph.graph.get("start", labels[0])
    if start not in graph:
        raise ArgumentError(f"the start {start!r} is not a node of the graph")
    node_data, edge_data = [data for _, data in graph.nodes(data=True)], [data for *_, data in graph.edges(data=True)]
    if not callable(weight) and weight is not None:
        _check_weight_name(weight, edge_data)
    _warn_if_partial("pos", "nodes", node_data, "lie at (0, 0)")
    _warn_if_misspelt("pos", "nodes", node_data)
    _warn_if_misspelt("diamonds", "nodes", node_data)
    _warn_if_misspelt("diamonds", "edges", edge_data)
    index = {label: i for i, label in enumerate(labels)}
    edges = list(_costed_edges(graph, weight))
    return labels, {
        "sources": [index[source] for source, *_ in edges],
        "targets": [index[target] for _, target, *_ in edges],
        "costs": [cost for *_, cost, _ in edges],
        "edge_diamonds": [data.get("diamonds", 0) for *_, data in edges],
        "positions": [data.get("pos", (0, 0)) for data in node_data],
        "node_diamonds": [data.get("diamonds", 0) for data in node_data],
        "start": index[start],
    }


def _costed_edges(graph: Any, weight: Weight) -> Iterator[tuple[Any, Any, float, Attributes]]:
    """Each directed edge's ends, cost and attributes."""
    edges = list(graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True))
    if not graph.is_directed():
        edges += [(target, source, *rest) for source, target, *rest in edges if source != target]
    for source, target, *key, data in edges:
        if not callable(weight):
            cost = data.get(weight, 1)
        else:
            try:
                cost = weight(source, target, {key[0]: data} if key else data)
            except KeyError as error:
                form = ", which for a multigraph are {key: attributes}" if key else ""
                raise ArgumentError(
                    f"weight found no {error} in the attributes of the edge from {source!r} to {target!r}{form}"
                ) from error
            if cost is None:
                continue
        if not _is_cost(cost):
            raise ArgumentError(
                f"the edge from {source!r} to {target!r} must have a finite cost of at least 0, not {cost!r}"
            )
        yield source, target, cost, data


def _is_cost(value: Any) -> bool:
    try:
        return bool(0 <= value < np.inf)
    except (TypeError, ValueError, ArithmeticError):
        return False


def _check_weight_name(name: Any, edge_data: list[Attributes]) -> None:
    if not isinstance(name, Hashable):
        raise ArgumentError(f"weight must be an attribute's name, a function or None, not {name!r}")
    if not edge_data or any(name in data for data in edge_data):
        _warn_if_partial(name, "edges", edge_data, "cost 1")
        return
    numeric = {repr(key) for data in edge_data for key, value in data.items() if isinstance(value, numbers.Real)}
    others = ", ".join(sorted(numeric - {repr("diamonds")}))
    if name is not USUAL_WEIGHT:
        raise ArgumentError(f"no edge has the attribute {name!r}" + (f"; they have {others}" if others else ""))
    if others:
        warn(f"no edge has the attribute 'weight', so each costs 1; choose among {others} with weight=, or pass None")


def _warn_if_partial(name: Any, kind: str, attributes: list[Attributes], consequence: str) -> None:
    lacking = sum(name not in data for data in attributes)
    if 0 < lacking < len(attributes):
        warn(f"{lacking} of the {len(attributes)} {kind} have no attribute {name!r}, and so {consequence}")


def _warn_if_misspelt(name: str, kind: str, attributes: list[Attributes]) -> None:
    others = {key for data in attributes if name not in data for key in data if isinstance(key, str)}
    for other in sorted(others):
        if other.lower().startswith(name) or likely_meant(other, [name]):
            warn(f"the attribute {other!r} of the {kind} is not used; gfcore reads {name!r}")


def to_networkx(nodes: Records, edges: Records, start: int) -> Any:
    graph = import_extra("networkx", "graphs").MultiDiGraph(start=start)
    for name, records, use in (("pos", nodes, "position"), ("weight", edges, "cost")):
        if name in (records.dtype.names or ()):
            warn(f"the field {name!r} is left out, because that attribute holds the {use}")
    for index, node in enumerate(_dicts(nodes)):
        node["pos"] = node.pop("x"), node.pop("y")
        graph.add_nodes_from([(index, node)])
    for index, edge in enumerate(_dicts(edges)):
        edge["weight"] = edge.pop("cost")
        graph.add_edges_from([(edge.pop("source"), edge.pop("target"), index, edge)])
    return graph


def _dicts(records: Records) -> list[dict[str, Any]]:
    return [dict(zip(records.dtype.names or (), values, strict=True)) for values in records.tolist()]
