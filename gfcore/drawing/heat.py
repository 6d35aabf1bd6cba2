"""A heat map of weighted points."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.errors import ArgumentError
from gfcore.drawing import palette
from gfcore.drawing.scene import TEXT_SIZE
from gfcore.drawing.shapes import Box, Label, Points, Shape, Wash
from gfcore.drawing.traces import as_numbers
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, WALL

CELL = 4
SPARSE_CELLS = 300  # with fewer in use, the wider blur applies
SPARSE_BLUR, DENSE_BLUR = 20, 9  # px: standard deviations
CONTRAST = 30  # effort piles up in a few places, and a linear scale would show only those


def heat_map(effort: ArrayLike) -> Wash:
    """`effort` is rows of x, y and optionally a weight. Few points are spread wider than many."""
    points = as_numbers("effort", effort)
    if points.size == 0:
        points = np.empty((0, 2))
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise ArgumentError(f"effort must be rows of x, y or of x, y, weight, not an array of shape {points.shape}")
    weights = points[:, 2] if points.shape[1] == 3 else np.ones(len(points))
    if (weights < 0).any():
        raise ArgumentError("effort weights must not be negative")
    rows, columns = ARENA_HEIGHT // CELL, ARENA_WIDTH // CELL
    weights = weights / (weights.max(initial=0) or 1)
    counts = np.histogram2d(
        points[:, 1], points[:, 0], (rows, columns), ((0, ARENA_HEIGHT), (0, ARENA_WIDTH)), weights=weights
    )[0]
    spread = (SPARSE_BLUR if np.count_nonzero(counts) < SPARSE_CELLS else DENSE_BLUR) / CELL
    density = _blur(rows, spread) @ counts @ _blur(columns, spread)
    return Wash(_colours(np.log1p(CONTRAST * density / (density.max() or 1)) / np.log1p(CONTRAST)))


def heat_legend() -> Iterator[Shape]:
    left, middle, steps, step = ARENA_WIDTH - WALL - 220, ARENA_HEIGHT - WALL / 2, 40, 4
    yield Label((left - 10, middle), "effort: less", TEXT_SIZE, palette.CAPTION, "end")
    yield Box(left, middle - 7, steps * step, 14, palette.SKY)
    for index, (red, green, blue, opacity) in enumerate(_colours(np.linspace(0, 1, steps)).tolist()):
        yield Box(left + index * step, middle - 7, step, 14, (red, green, blue, opacity))
    yield Label((ARENA_WIDTH - WALL, middle), "more", TEXT_SIZE, palette.CAPTION, "end")


def _blur(size: int, spread: float) -> Points:
    cells = np.arange(size, dtype=np.float64)
    return np.exp(-0.5 * np.minimum(((cells[:, None] - cells) / spread) ** 2, 100))


def _colours(heat: Points) -> NDArray[np.uint8]:
    stops = np.linspace(0, 1, len(palette.HEAT))
    return np.stack([np.interp(heat, stops, channel) for channel in np.transpose(palette.HEAT)], -1).astype(np.uint8)
