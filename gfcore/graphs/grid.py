"""Which pixels of a level, or cells of any map, a body may occupy."""

import functools
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.core.checks import flag, one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError, warn
from gfcore.graphs.cells import Cell, as_budgets, as_cells, as_diamonds, as_solid
from gfcore.graphs.graph import Graph, as_point
from gfcore.graphs.paths import FreeSpace, GridPath, Stops
from gfcore.levels.model import Character, Level, Point, require_level
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH
from gfcore_ext.graphs.grid import OccupancyGrid
from gfcore_ext.graphs.maps.boxes import AreaTable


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
    """An occupancy grid: a level's pixels, or by `from_array` the cells of any map. All beyond it is solid.

    Coordinates are (x, y), and are rounded down to whole pixels.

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
        self._grid: OccupancyGrid | AreaTable = compress(require_level(level), character)

    @classmethod
    def from_array(cls, solid: ArrayLike) -> Self:
        """A grid of any size, prepared for `find_path`.

        Args:
            solid: An array of shape (height, width) that is true, or not zero, where solid. It is copied.

        Returns:
            The grid, whose cell (x, y) is `solid[y, x]`.

        Raises:
            ArgumentError: The array is empty or not two-dimensional, or holds a fraction or a value that is not finite.

        Example:
            >>> import gfcore
            >>> gfcore.graphs.Grid.from_array([[0, 1], [0, 0]]).find_path((0, 0), (1, 1)).cost
            2.0
        """
        grid, cells = cls.__new__(cls), as_solid(solid)
        try:
            grid._space = FreeSpace(cells)
        except ValueError as error:
            raise ArgumentError(str(error)) from None
        grid._grid = grid._areas
        return grid

    @property
    def shape(self) -> tuple[int, ...]:
        """The height and the width."""
        return (ARENA_HEIGHT, ARENA_WIDTH) if isinstance(self._grid, OccupancyGrid) else self._space.blocked.shape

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
        if isinstance(self._grid, OccupancyGrid):
            return self._grid.bands()
        solid = self._space.blocked
        tops = [0, *(1 + np.flatnonzero((solid[1:] != solid[:-1]).any(axis=1))).tolist()]
        return [(top, end - 1, _free_runs(solid[top])) for top, end in zip(tops, [*tops[1:], len(solid)], strict=True)]

    def to_array(self) -> NDArray[np.bool_]:
        """A new array of the grid's shape, true where solid. A level's is (800, 1280)."""
        if not isinstance(self._grid, OccupancyGrid):
            return self._space.blocked.copy()
        solid = np.ones(self.shape, np.bool_)
        for top, bottom, runs in self.bands:
            for left, right in runs:
                solid[top : bottom + 1, left : right + 1] = False
        return solid

    def for_body(self, body: tuple[int, int]) -> "Grid":
        """The grid whose free cells are those on which a box of this width and height can be centred."""
        return Grid.from_array(self._blocked_for(*_body(body)))

    def find_path(
        self,
        source: Point,
        target: Point,
        *,
        budget: float | None = None,
        iterations: int | None = None,
        nearest: bool = False,
    ) -> GridPath | None:
        """The shortest way between two cells, in steps to any of eight neighbours that cut no corner.

        This is what `gfcore.find_path` does with a grid, and the options are the same.

        Raises:
            ArgumentError: The source is not a free cell, or the target is outside the grid and `nearest` is false.
        """
        return self._space.path(source, target, *as_budgets(budget, iterations), flag("nearest", nearest))

    def to_graph(
        self, start: Point, diamonds: Iterable[Point] = (), body: tuple[int, int] = (1, 1), places: Iterable[Point] = ()
    ) -> Graph:
        """A small graph that holds a shortest path between every two of the start, the diamonds and the places.

        Its other nodes are the cells at which those paths turn, so each edge is a straight or diagonal line.

        Args:
            start: Where the body's centre begins. This is node 0.
            diamonds: The cells to visit. If the centre cannot reach one, it goes to the nearest cell from which the
                body covers it. If there is none, routes miss that diamond.
            body: The width and height of the moving box, in cells.
            places: Further cells that need a node, such as a route's end. `graph.node_at` finds them.

        Returns:
            The graph. Routes on it can also start from any other cell where the body fits.

        Raises:
            ArgumentError: A cell is outside the grid, the body does not fit at the start or at a place, or there are
                more than 64 diamonds.

        Example:
            >>> import gfcore
            >>> grid = gfcore.graphs.Grid.from_array([[0, 1, 0], [0, 0, 0]])
            >>> gfcore.find_route(grid.to_graph(start=(0, 0), diamonds=[(2, 0)])).cost
            4.0
        """
        size = _body(body)
        space = self._space if size == (1, 1) else FreeSpace(self._blocked_for(*size))
        origin = space.standing("start", start)
        others = [space.standing("place", cell) for cell in as_cells("place", places, self.shape)]
        takers = []
        for index, cell in enumerate(as_diamonds(diamonds, self.shape)):
            if not self.is_free(cell):
                warn(f"diamond {index} lies on the solid cell {cell}, so no route takes it; cells are (x, y)")
            takers.append(_place_to_take(cell, space, origin, *size))
        return Stops(space, list(dict.fromkeys([origin, *takers, *others]))).graph(takers)

    @functools.cached_property
    def _space(self) -> FreeSpace:
        return FreeSpace(self.to_array())

    @functools.cached_property
    def _areas(self) -> AreaTable:
        return AreaTable(self._space.blocked.view(np.uint8))

    def _blocked_for(self, width: int, height: int) -> NDArray[np.bool_]:
        blocked = np.empty(self.shape, np.bool_)
        self._areas.mark_blocked(width, height, blocked.view(np.uint8))
        return blocked

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._grid, OccupancyGrid):
            return object.__new__, (type(self),), {"_grid": self._grid}
        return self.from_array, (self._space.blocked,)

    def __repr__(self) -> str:
        return f"<Grid of {self.shape[1]} x {self.shape[0]} cells>"


def _place_to_take(diamond: Cell, space: FreeSpace, start: Cell, width: int, height: int) -> Cell:
    """The nearest cell that the start leads to and from which the body covers a diamond, or else the diamond's own."""
    right, bottom = diamond[0] + width // 2, diamond[1] + height // 2
    window = (right - width + 1, bottom - height + 1, right, bottom)
    return next(iter(space.regions.nearest(space.regions.region(*start), diamond, window)), diamond)


def _free_runs(row: NDArray[np.bool_]) -> list[tuple[int, int]]:
    changes = np.flatnonzero(np.diff(row, prepend=True, append=True)).tolist()
    return [(left, end - 1) for left, end in zip(changes[::2], changes[1::2], strict=True)]


def _body(body: Any) -> tuple[int, int]:
    try:
        width, height = body
    except (TypeError, ValueError):
        raise ArgumentError(f"body must be a width and a height, not {body!r}") from None
    return whole_number("the body's width", width, 1), whole_number("the body's height", height, 1)


def _size(width: float, height: float) -> tuple[float, float]:
    return real_number("width", width, 1), real_number("height", height, 1)
