"""The driver's map: the stretches of ground, and the room above and below them."""

from typing import NamedTuple

from gfcore.agents.thesis.body import FLAT, SQUARE, clamp, width_of
from gfcore.graphs.grid import compress
from gfcore.levels.model import Level
from gfcore_ext.core.constants import ARENA_WIDTH
from gfcore_ext.graphs.rectangle.footing import Footing

SQUARE_DIAGONAL = 144


class Stretch(NamedTuple):
    """Ground that the rectangle can slide along at any speed: the range of its centre, and the first solid row."""

    first: int
    last: int
    ground: int

    @property
    def middle(self) -> float:
        return (self.first + self.last) / 2

    def end(self, side: int) -> int:
        return self.last if side > 0 else self.first


class Gap(NamedTuple):
    left: int
    right: int

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> int:
        return self.right - self.left


class Terrain:
    def __init__(self, level: Level) -> None:
        self.grid = compress(level, "rectangle")
        self.stretches = [Stretch(*span) for span in Footing(self.grid).spans()]
        self._bands = self.grid.bands()
        self._undersides = [top for top, _, _ in reversed(self._bands)]
        holes = {top: runs for top, _, runs in self._bands}
        self._gaps = {
            stretch: [Gap(left, right + 1) for left, right in holes[stretch.ground] if _within(stretch, left, right)]
            for stretch in self.stretches
        }

    def stretch_below(self, x: float, y: float, slack: float = 6) -> Stretch | None:
        """The highest stretch under the point, give or take `slack` sideways."""
        for stretch in self.stretches:
            if stretch.ground > y and stretch.first - slack <= x <= stretch.last + slack:
                return stretch
        return None

    def nearest_stretch(self, x: float, ground: float) -> Stretch | None:
        """The stretch on this row that is at, or within a body's length of, x."""
        on_row = [stretch for stretch in self.stretches if stretch.ground == ground]
        nearest = min(on_row, key=lambda stretch: max(stretch.first - x, x - stretch.last), default=None)
        return nearest if nearest and nearest.first - SQUARE <= x <= nearest.last + SQUARE else None

    def gap_between(self, stretch: Stretch, left: float, right: float) -> Gap | None:
        """The first of the gaps that the stretch bridges to overlap these columns."""
        for gap in self._gaps.get(stretch, ()):
            if gap.left < right and left < gap.right:
                return gap
        return None

    def solid_place(self, stretch: Stretch, x: float) -> float:
        """The nearest place to x that has the stretch's own ground right under it."""
        x = clamp(x, min(stretch.first + 4, stretch.middle), max(stretch.last - 4, stretch.middle))
        gap = self.gap_between(stretch, x - 1, x + 1)
        return x if gap is None else gap.left - 2 if x < gap.middle else gap.right + 1

    def has_ground_between(self, upper: Stretch, lower: Stretch, x: float, other_x: float) -> bool:
        """Whether a third stretch could catch a fall from one to the other, between these columns."""
        left, right = min(x, other_x), max(x, other_x)
        return any(
            upper.ground <= other.ground < lower.ground and other.first < right and left < other.last
            for other in self.stretches
            if other != upper
        )

    def is_open_beyond(self, stretch: Stretch, side: int) -> bool:
        """Whether a square that tilts as it falls off this end cannot be wedged."""
        ledge = stretch.end(side)
        left, right = sorted((ledge + side * 4, ledge + side * SQUARE_DIAGONAL))
        return self.has_room(left, right, stretch.ground + 16, min(self.headroom(ledge, stretch.ground), SQUARE) + 16)

    def free_run(self, x: float, y: float) -> tuple[float, float]:
        """The edges of the free columns around a point."""
        runs = next((runs for _, bottom, runs in self._bands if y < bottom + 1), [])
        return next(((left, right + 1) for left, right in runs if left <= x <= right), (0, ARENA_WIDTH))

    def headroom(self, x: float, ground: int) -> int:
        """The rows between the ground and the roof at x. A step that stands on the ground is no roof."""
        is_free = self.grid.is_free
        roofs = (y for y in self._undersides if y < ground and not is_free(x, y - 1) and is_free(x, y))
        return ground - next(roofs, 0)

    def has_room(self, left: float, right: float, bottom: float, height: float) -> bool:
        """Whether the box is free, but for a rim that allows for the sensors' noise."""
        return self.grid.box_is_free(left + 2, bottom - height + 1, max(right - left - 4, 1), height - 4)

    def can_stand(self, stretch: Stretch, x: float, other_x: float, height: float) -> bool:
        """Whether this shape has solid ground and headroom all the way between two centres."""
        reach = width_of(height) / 2
        left, right = min(x, other_x), max(x, other_x)
        if height > FLAT and self.gap_between(stretch, left - reach / 2, right + reach / 2):
            return False
        left, right = max(left - reach, stretch.first), min(right + reach, stretch.last)
        return self.has_room(left, right, stretch.ground, height + 6)


def _within(stretch: Stretch, left: int, right: int) -> bool:
    return stretch.first <= left and right < stretch.last
