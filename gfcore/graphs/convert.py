"""Node and edge records from plain arrays, and back."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
    points = None if positions is None else as_reals("positions", positions)
    if points is not None and (points.ndim != 2 or points.shape[1] != 2):
        raise ArgumentError(f"positions must have the shape (n, 2), not {points.shape}")
    masks = None if node_diamonds is None else as_whole_numbers("node_diamonds", node_diamonds, 2**64)
    known = len(points) if points is not None else len(masks) if masks is not None else None
    starts, ends, holders = (
        as_whole_numbers(name, indices, MAX_NODES if known is None else known).astype(np.intp)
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
        edges["cost"] = _matching("costs", as_reals("costs", costs), edges)
    else:
        edges["cost"] = 1 if points is None else np.hypot(*(points[ends] - points[starts]).T)
    if edge_diamonds is not None:
        edges["diamonds"] = _matching("edge_diamonds", as_whole_numbers("edge_diamonds", edge_diamonds, 2**64), edges)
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


def as_reals(name: str, values: Any, masked: float = np.nan) -> NDArray[np.float64]:
    """Return `values` as a new array of floats, with `masked` wherever a masked array hides one."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            array = array.astype(np.float64, order="C")
            if hasattr(values, "filled"):
                array[np.ma.getmaskarray(values)] = masked
            return array
    except (TypeError, ValueError, OverflowError):
        pass
    raise ArgumentError(f"{name} must be an array of real numbers")


def as_whole_numbers(name: str, values: Any, limit: int) -> NDArray[np.uint64]:
    try:
        # NumPy would turn a list with both small and 64-bit masks into floats, and lose their low bits.
        array = values if isinstance(values, np.ndarray) else np.array(values, object)
    except ValueError:
        array = np.array(None)
    if hasattr(array, "filled") and np.ma.is_masked(array):
        raise ArgumentError(f"{name} must have no masked entries")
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
