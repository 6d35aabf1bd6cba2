"""Which pixels of a level a character may occupy."""

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import one_of, real_number
from gfcore.graphs.graph import as_point
from gfcore.levels.model import Character, Level, Point, require_level
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH
from gfcore_ext.graphs.grid import OccupancyGrid


def compress(level: Level, character: Character) -> OccupancyGrid:
    """The compiled grid of the obstacles that stop `character`. For "both", those that stop either."""
    harmless = "circle" if character == "rectangle" else "rectangle" if character == "circle" else None
    return OccupancyGrid(
        [
            (box.left, box.top, box.width, box.height) if box.centered else (box.x, box.y, box.width, box.height)
            for box in level.obstacles
            if box.blocks != harmless
        ]
    )


class Grid:
    """A level's occupancy grid, stored as bands of equal rows. The walls and all beyond it are solid.

    Coordinates are rounded down to whole pixels.

    Args:
        level: The level whose obstacles are filled in.
        character: Whose obstacles count: "rectangle", "circle", or "both" for those that stop either.

    Raises:
        ArgumentError: The character is unknown.

    Example:
        >>> import gfcore
        >>> gfcore.graphs.Grid(gfcore.Level(rectangle=(100, 710))).landing((100, 100))
        759
    """

    def __init__(self, level: Level, character: Character = "rectangle") -> None:
        one_of("character", character, ("circle", "rectangle", "both"))
        self._grid = compress(require_level(level), character)

    def is_free(self, point: Point) -> bool:
        """Whether the pixel that holds `point` is free."""
        return self._grid.is_free(*as_point(point))

    def landing(self, point: Point) -> int:
        """The row of the lowest pixel in the unbroken free column below `point`. A solid pixel lands on itself."""
        return self._grid.landing(*as_point(point))

    def box_is_free(self, top_left: Point, width: float, height: float) -> bool:
        """Whether every pixel of the box is free."""
        return self._grid.box_is_free(*as_point(top_left), *_size(width, height))

    def sweep_is_free(self, source: Point, target: Point, width: float = 1, height: float = 1) -> bool:
        """Whether a box of this size is free when centred on every pixel of the Bresenham line between two points."""
        return self._grid.sweep_is_free(*as_point(source), *as_point(target), *_size(width, height))

    @property
    def bands(self) -> list[tuple[int, int, list[tuple[int, int]]]]:
        """Each band's first row, last row and free runs, as (first column, last column)."""
        return self._grid.bands()

    def to_array(self) -> NDArray[np.bool_]:
        """An (800, 1280) array, true where the pixel is solid."""
        solid = np.ones((ARENA_HEIGHT, ARENA_WIDTH), np.bool_)
        for top, bottom, runs in self.bands:
            for left, right in runs:
                solid[top : bottom + 1, left : right + 1] = False
        return solid


def _size(width: float, height: float) -> tuple[float, float]:
    return real_number("width", width, 1), real_number("height", height, 1)
