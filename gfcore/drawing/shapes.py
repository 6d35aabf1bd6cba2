"""The few shapes that every picture is made of, in the level's pixels. PNG and SVG are two renderings of one list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gfcore.drawing.palette import Colour
from gfcore.levels import Point

Points = NDArray[np.float64]


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float
    fill: Colour


@dataclass(frozen=True)
class Polygon:
    corners: Sequence[Point]
    fill: Colour


@dataclass(frozen=True)
class Disc:
    center: Point
    radius: float
    fill: Colour


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    width: float
    colour: Colour


@dataclass(frozen=True)
class Label:
    """One line of text, centred vertically on `position`."""

    position: Point
    text: str
    size: float
    colour: Colour
    anchor: Literal["start", "middle", "end"] = "middle"


@dataclass(frozen=True, eq=False)
class Bitmap:
    """An RGBA array stretched over a box, either smoothly or as square cells."""

    left: float
    top: float
    width: float
    height: float
    pixels: NDArray[np.uint8]
    smooth: bool


Shape = Box | Polygon | Disc | Line | Label | Bitmap


def as_points(array: Points) -> list[Point]:
    return [(x, y) for x, y in array.tolist()]
