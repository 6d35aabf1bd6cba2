"""Checks the arrays, cells and budgets that callers give with maps of their own."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.stats import SearchStats, Stop
from gfcore.graphs.graph import as_point
from gfcore_ext.core.constants import MAX_DIAMONDS

Cell = tuple[int, int]
Shape = tuple[int, ...]  # the height, then the width

UNLIMITED = 2**63 - 1
_STOPS = tuple(Stop)


def as_solid(solid: ArrayLike) -> NDArray[np.bool_]:
    """Return a copy of an occupancy array. Masked cells are solid."""
    try:
        array = np.asarray(solid.filled(1) if hasattr(solid, "filled") else solid)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise ArgumentError("solid must be an array of truth values or numbers, with rows of equal length")
    require_rows("solid", array)
    if array.dtype.kind == "f" and (odd := array[~np.isfinite(array) | (array != np.floor(array))]).size:
        raise ArgumentError(
            f"solid holds {odd[0]}, which is neither free nor solid: compare the array with a threshold, "
            "or give costs to Graph.from_grid"
        )
    return np.ascontiguousarray(array != 0)


def require_rows(name: str, array: NDArray[Any]) -> None:
    if array.ndim != 2 or not array.size:
        raise ArgumentError(f"{name} must have the shape (height, width), with at least one cell, not {array.shape}")


def as_cell(name: str, position: Any, shape: Shape | None) -> Cell:
    """Return the cell that holds `position`, which must lie on a map of this shape, if one is given."""
    try:
        x, y = map(math.floor, as_point(position))
    except ArgumentError:
        raise ArgumentError(f"{name} must be a cell (x, y), not {position!r}") from None
    if shape is not None and not (0 <= x < shape[1] and 0 <= y < shape[0]):
        raise ArgumentError(
            f"{name} {x, y} is outside the grid, which is {shape[1]} wide and {shape[0]} high; cells are (x, y)"
        )
    return x, y


def as_cells(noun: str, positions: Any, shape: Shape) -> list[Cell]:
    if not isinstance(positions, Iterable) or getattr(positions, "ndim", 1) == 0:
        raise ArgumentError(f"{noun}s must be a list of cells (x, y), not {positions!r}")
    return [as_cell(f"{noun} {index}", position, shape) for index, position in enumerate(positions)]


def as_diamonds(positions: Any, shape: Shape) -> list[Cell]:
    cells = as_cells("diamond", positions, shape)
    if len(cells) > MAX_DIAMONDS:
        raise ArgumentError(f"a graph holds at most {MAX_DIAMONDS} diamonds, not {len(cells)}")
    return cells


def as_budgets(budget: float | None, iterations: int | None) -> tuple[float, int]:
    """Return the seconds and the expansions that a search may use."""
    if not (budget is None or (isinstance(budget, float) and budget >= 0)):
        budget = real_number("budget", budget, 0)
    return (
        math.inf if budget is None else budget,
        UNLIMITED if iterations is None else whole_number("iterations", iterations),
    )


def stats_from(counters: tuple[Any, ...]) -> SearchStats:
    return SearchStats(_STOPS[counters[0]], *counters[1:])
