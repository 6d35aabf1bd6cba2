"""Where a character could possibly be, and so which diamonds it cannot touch.

A character is relaxed to a disc that is smaller than any of its shapes, and that flies freely up to some height above
the highest surface it has come near. A flood fill finds everywhere that the disc can go. Every rounding is in the
character's favour, so that a diamond out of the disc's reach is out of the character's.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gfcore.levels import Character, Level, Obstacle, Point
from gfcore_ext.core import constants as game

Cells = NDArray[np.bool_]
Barrier = Literal["sealed", "too high"]

CELL = 4
SLACK = CELL / math.sqrt(2)  # from a cell's middle to its corner
XS = np.arange(CELL / 2, game.ARENA_WIDTH, CELL)
YS = np.arange(CELL / 2, game.ARENA_HEIGHT, CELL)[:, None]
DIAMOND_REACH = game.DIAMOND_SIDE / math.sqrt(2)

DOUBLE_JUMP = 404  # px: a jump, and another 0.21 s later
WALL_KICKS = 100  # px that friction can add, as a spinning circle bounces from wall to wall
# One impact turns at most (1 + restitution) / 2 of a speed upwards, and the longest slide reaches 693 px/s.
DEFLECTION = 365


@dataclass(frozen=True)
class Body:
    """A relaxed character. Lengths are px."""

    core: float  # the radius of the disc, which no wall enters
    sink: float  # how far beyond the disc it can touch a diamond
    extent: float  # the furthest that its outline gets from its centre
    rise: float  # how high it can leave a surface
    thinnest_wall: float = 0  # that holds its centre
    piercings: tuple[tuple[float, float], ...] = ()  # a thickness, and its `sink` through any thinner wall


# These allow more than the solver has achieved. Contacts are at vertices, which on the rectangle are up to 48 px apart,
# so a morph can put its end through any thinner wall.
GENEROUS: dict[Character, Body] = {
    "circle": Body(core=28, sink=24, extent=game.MAX_RADIUS, rise=DOUBLE_JUMP + WALL_KICKS),
    "rectangle": Body(core=20, sink=24, extent=100, rise=DEFLECTION, thinnest_wall=16, piercings=((24, 80), (48, 56))),
}
# These are what plain play achieves. They prove nothing, but explain a failed search.
USUAL: dict[Character, Body] = {
    "circle": Body(core=38, sink=8, extent=game.CIRCLE_RADIUS, rise=DOUBLE_JUMP),
    "rectangle": Body(core=25, sink=10, extent=100, rise=0),
}


def starts(level: Level) -> dict[Character, Point]:
    """The playing characters' centres."""
    playing: dict[Character, bool] = {"circle": level.has_circle, "rectangle": level.has_rectangle}
    return {character: getattr(level, character) for character, plays in playing.items() if plays}


def depth_in_walls(level: Level, point: Point, character: Character, half_side: float = 0) -> float:
    """How far a point, or a square around it, is inside the frame or an obstacle that stops `character`."""
    x, y = point
    frame = max(game.ARENA_LEFT - x, x - game.ARENA_RIGHT, game.ARENA_TOP - y, y - game.ARENA_BOTTOM)
    boxes = (
        min(x - box.left, box.right - x, y - box.top, box.bottom - y) for box in level.obstacles_blocking(character)
    )
    return half_side + max([frame, *boxes])


def start_overlap(level: Level, character: Character) -> float:
    """How far a character starts inside what stops it. It is negative if there is room."""
    x, y = start = starts(level)[character]
    if character == "rectangle":
        return depth_in_walls(level, start, character, game.RECTANGLE_SIDE / 2)
    if (depth := depth_in_walls(level, start, character)) >= 0:
        return depth + game.CIRCLE_RADIUS
    gaps = [x - game.ARENA_LEFT, game.ARENA_RIGHT - x, y - game.ARENA_TOP, game.ARENA_BOTTOM - y]
    return game.CIRCLE_RADIUS - min(
        [*gaps, *(float(_distance(box, x, y)) for box in level.obstacles_blocking(character))]
    )


def barriers(level: Level, bodies: dict[Character, Body]) -> dict[int, Barrier]:
    """The diamonds that no character can touch, and why. Nothing is said of a level that can squeeze a character."""
    playing = starts(level)
    if level.moving_parts or any(start_overlap(level, name) > bodies[name].sink for name in playing):
        return {}
    unwalled, touched = set[int](), set[int]()
    for character, start in playing.items():
        relaxed = _Relaxation(level, character, bodies[character], start)
        unwalled |= relaxed.touched(relaxed.flood(relaxed.free), -math.inf)
        # A pair can lift and throw each other, to no known bound.
        touched |= unwalled if len(playing) > 1 else unwalled & relaxed.touched(*relaxed.climb())
    missed = (index for index in range(len(level.diamonds)) if index not in touched)
    return {index: "too high" if index in unwalled else "sealed" for index in missed}


class _Relaxation:
    def __init__(self, level: Level, character: Character, body: Body, start: Point) -> None:
        self.body, self.diamonds = body, level.diamonds
        self.boxes = level.obstacles_blocking(character)
        margin = body.core - SLACK
        across = np.minimum(XS - game.ARENA_LEFT, game.ARENA_RIGHT - XS)
        self.free: Cells = np.minimum(across, np.minimum(YS - game.ARENA_TOP, game.ARENA_BOTTOM - YS)) >= margin
        self.reach = np.full(self.free.shape, body.core + body.sink)  # from each cell
        for box in self.boxes:
            if (thickness := min(box.width, box.height)) >= body.thinnest_wall:
                self.free &= (distance := _distance(box, XS, YS)) >= margin
                for sink in (sink for below, sink in body.piercings if thickness < below):
                    self.reach = np.maximum(self.reach, (distance <= body.extent) * (body.core + sink))
        self.start = np.hypot(XS - start[0], YS - start[1]) <= body.sink
        self.start_y = start[1]
        # Where it can be as wide as the gap, it can press into both walls, and climb between them.
        runs = _runs(self.free)
        widths = np.bincount(runs[self.free], minlength=runs.max() + 1) * CELL + 2 * margin
        self.pinched: Cells = self.free & (widths[runs] <= 2 * body.extent + 2 * CELL)

    def flood(self, free: Cells) -> Cells:
        """Spread from the start along whole rows and columns in turn."""
        reached, rows, columns = self.start & free, _runs(free), _runs(free.T).T
        while True:
            count = reached.sum()
            for runs in (rows, columns):
                reached = free & (np.bincount(runs[reached], minlength=runs.max() + 1) > 0)[runs]
            if reached.sum() == count:
                return reached

    def climb(self) -> tuple[Cells, float]:
        """Everywhere that it can get to, and the least y of its centre."""
        body = self.body
        top = min(self.start_y, game.ARENA_BOTTOM - body.extent) - body.rise  # of its centre
        while True:
            reached = self.flood(self.free & (top - CELL <= YS))
            rests = [box.top - body.extent for box in self.boxes if self._nears_top(reached, box)]
            rests += YS[(reached & self.pinched).any(axis=1), 0].tolist()
            if (higher := min(rests, default=math.inf) - body.rise) >= top:
                return reached, top
            top = higher

    def touched(self, reached: Cells, top: float) -> set[int]:
        body, found = self.body, set()
        for index, (x, y) in enumerate(self.diamonds):
            gaps = np.hypot(XS - x, YS - y) - DIAMOND_REACH - SLACK
            overhead = y < top  # then it is height that stops the centre, not a wall, and the whole outline counts
            reach = np.where(self.pinched | overhead, np.maximum(self.reach, body.extent), self.reach)
            if (reached & (gaps <= reach)).any():
                found.add(index)
        return found

    def _nears_top(self, reached: Cells, box: Obstacle) -> bool:
        near = self.body.extent + CELL
        beside = np.abs(XS - (box.left + box.right) / 2) <= box.width / 2 + near
        return box.top > game.ARENA_TOP and bool(reached[np.abs(YS[:, 0] - box.top) <= near][:, beside].any())


def _distance(box: Obstacle, x: NDArray[np.float64] | float, y: NDArray[np.float64] | float) -> NDArray[np.float64]:
    gaps: NDArray[np.float64] = np.hypot(x - np.clip(x, box.left, box.right), y - np.clip(y, box.top, box.bottom))
    return gaps


def _runs(free: Cells) -> NDArray[np.intp]:
    """A label for each cell, which free neighbours in a row share. Every row begins in the frame, so none wraps."""
    return np.cumsum(~free, dtype=np.intp).reshape(free.shape)
