"""A heat map of weighted points."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.errors import ArgumentError
from gfcore.drawing import palette
from gfcore.drawing.scene import TAG_SIZE, TEXT_SIZE
from gfcore.drawing.shapes import Bitmap, Box, Label, Points, Shape
from gfcore.drawing.traces import as_numbers
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_RIGHT, ARENA_WIDTH

CELL = 4
SWATCHES, SWATCH_SPACING = 4, 96
SPARSE_CELLS = 300  # with fewer in use, the wider blur applies
SPARSE_BLUR, DENSE_BLUR = 20, 9  # px: standard deviations
CONTRAST = 30  # effort piles up in a few places, and a linear scale would show only those


def effort_rows(effort: ArrayLike) -> Points:
    """Rows of x, y and weight, from rows that may lack the weight."""
    points = as_numbers("effort", effort)
    if points.size == 0:
        points = np.empty((0, 2))
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise ArgumentError(f"effort must be rows of x, y or of x, y, weight, not an array of shape {points.shape}")
    weights = points[:, 2] if points.shape[1] == 3 else np.ones(len(points))
    if (weights < 0).any():
        raise ArgumentError("effort weights must not be negative")
    return np.column_stack([points[:, :2], weights])


def heat_map(effort: ArrayLike) -> Iterator[Shape]:
    """The map and its legend. A place shows the weights around it, so a lone point peaks at its own weight."""
    x, y, weights = effort_rows(effort).T
    rows, columns, unit = ARENA_HEIGHT // CELL, ARENA_WIDTH // CELL, float(weights.max(initial=0)) or 1
    counts = np.histogram2d(y, x, (rows, columns), ((0, ARENA_HEIGHT), (0, ARENA_WIDTH)), weights=weights / unit)[0]
    spread = (SPARSE_BLUR if np.count_nonzero(counts) < SPARSE_CELLS else DENSE_BLUR) / CELL
    density = _blur(rows, spread) @ counts @ _blur(columns, spread)
    peak = float(density.max())
    heat = np.log1p(CONTRAST * density / (peak or 1)) / np.log1p(CONTRAST)
    yield Bitmap(0, 0, ARENA_WIDTH, ARENA_HEIGHT, _colours(heat), smooth=True)
    yield from _legend(peak * unit)


def _legend(peak: float) -> Iterator[Shape]:
    left, middle = ARENA_RIGHT - SWATCHES * SWATCH_SPACING, ARENA_HEIGHT - 14
    yield Box(left - 150, middle - 14, ARENA_WIDTH - left + 150, 28, palette.INK)
    yield Label((left - 16, middle), "effort nearby", TEXT_SIZE, palette.CAPTION, "end")
    heats = np.linspace(0, 1, SWATCHES + 1)[1:]
    for index, (heat, colour) in enumerate(zip(heats.tolist(), _colours(heats).tolist(), strict=True)):
        value = peak * (math.expm1(heat * math.log1p(CONTRAST)) / CONTRAST)
        x, text = left + index * SWATCH_SPACING, f"{value:,.0f}" if 10 <= value < 1e7 else f"{value:.2g}"
        yield from (Box(x, middle - 8, 16, 16, fill) for fill in (palette.SKY, tuple(colour)))
        yield Label((x + 22, middle), text, TAG_SIZE, palette.CAPTION, "start")


def _blur(size: int, spread: float) -> Points:
    cells = np.arange(size, dtype=np.float64)
    return np.exp(-0.5 * np.minimum(((cells[:, None] - cells) / spread) ** 2, 100))


def _colours(heat: Points) -> NDArray[np.uint8]:
    stops = np.linspace(0, 1, len(palette.HEAT))
    return np.stack([np.interp(heat, stops, channel) for channel in np.transpose(palette.HEAT)], -1).astype(np.uint8)
