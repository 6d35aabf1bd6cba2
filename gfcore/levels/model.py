"""The immutable description of a level."""

from dataclasses import dataclass
from typing import Literal

from gfcore.core.errors import UnsupportedLevelError

Point = tuple[float, float]
Character = Literal["circle", "rectangle", "both"]

WIDTH, HEIGHT, FRAME = 1280, 800, 40
MAX_DIAMONDS, MAX_OBSTACLES = 64, 512
PARKED: Point = (-1000.0, -1000.0)


@dataclass(frozen=True)
class Obstacle:
    """A fixed box. `x`, `y` is its top-left corner, or its centre if `centered`."""

    x: float
    y: float
    width: int
    height: int
    blocks: Character = "both"
    centered: bool = False

    @property
    def center(self) -> Point:
        return (self.x, self.y) if self.centered else (self.x + self.width // 2, self.y + self.height // 2)

    @property
    def left(self) -> float:
        return self.x - self.width // 2 if self.centered else self.x

    @property
    def top(self) -> float:
        return self.y - self.height // 2 if self.centered else self.y


@dataclass(frozen=True, kw_only=True)
class Level:
    """One puzzle. Positions are centres in pixels, with y growing downwards."""

    circle: Point = PARKED
    rectangle: Point = PARKED
    diamonds: tuple[Point, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    time_limit: int | None = None
    moving_parts: tuple[str, ...] = ()

    @property
    def has_circle(self) -> bool:
        return min(self.circle) > 0

    @property
    def has_rectangle(self) -> bool:
        return min(self.rectangle) > 0

    @property
    def track(self) -> Character:
        return "both" if self.has_circle and self.has_rectangle else "circle" if self.has_circle else "rectangle"

    def require_static(self) -> None:
        """Refuse a level whose moving parts gfcore cannot plan or simulate."""
        if self.moving_parts:
            raise UnsupportedLevelError(f"moving parts are not supported: {', '.join(self.moving_parts)}")
