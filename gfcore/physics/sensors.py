"""What the game tells an agent: no angle, no spin and no frame number."""

from typing import NamedTuple

from gfcore_ext.core.constants import RECTANGLE_AREA as RECTANGLE_AREA


class CircleReading(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    radius: float


class RectangleReading(NamedTuple):
    """`height` is the rectangle's own, however it is turned."""

    x: float
    y: float
    vx: float
    vy: float
    height: float

    @property
    def width(self) -> float:
        return RECTANGLE_AREA / self.height


class Sensors(NamedTuple):
    """One reading of both characters. Bit i of `taken` is set if diamond i is gone."""

    circle: CircleReading
    rectangle: RectangleReading
    taken: int = 0
