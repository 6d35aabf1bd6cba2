"""Single frames as RGB arrays, quickly: the scenery is drawn once, and only the patches that change are repainted."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.drawing import scene, traces
from gfcore.drawing.picture import Picture
from gfcore.drawing.raster import paint
from gfcore.drawing.shapes import Shape
from gfcore.levels import Level, Point, require_level

Pixels = NDArray[np.uint8]
Bounds = tuple[float, float, float, float]


class FrameRenderer:
    """Draws frames of one level. `scale` is pixels of the frame to one of the game."""

    def __init__(self, level: Level, scale: float = 0.5, *, title: str = "") -> None:
        self.level = require_level(level)
        self.scale = scale
        self._scenery = np.array(Picture([scene.sky(), *scene.terrain(level), *scene.captions(title)]).image(scale))
        self._elevators = scene.resting_elevators(level)
        self._backdrop: tuple[int, Pixels] | None = None

    def render(self, row: ArrayLike, taken: int | None = None, elevators: ArrayLike | None = None) -> Pixels:
        """A new (height, width, 3) array of one trace row.

        Pass `state.taken` on levels of over 24 diamonds, and `state.elevators` on those with elevators.
        """
        values = traces.as_numbers("a trace row", row)
        if values.shape != (traces.COLUMNS,):
            raise ArgumentError(f"a trace row must have shape ({traces.COLUMNS},), not {values.shape}")
        mask = whole_number("taken", int(values[traces.TAKEN]) if taken is None else taken, 0, 2**64 - 1)
        pixels = self._with_diamonds(mask).copy()
        for pose in traces.moved_elevators(self._elevators, elevators):
            xs, ys = zip(*pose.corners(), strict=True)
            self.stamp(pixels, [scene.elevator(pose)], (min(xs), min(ys), max(xs), max(ys)))
        for pose in traces.poses(self.level, values.clip(-traces.FAR, traces.FAR).tolist()):
            reach = pose.width / 2 if pose.character == "circle" else math.hypot(pose.width, pose.height) / 2
            self.stamp(pixels, scene.character(pose), around((pose.x, pose.y), reach))
        return pixels

    def stamp(self, pixels: Pixels, shapes: Iterable[Shape], bounds: Bounds) -> None:
        """Paint on `pixels` the part of `shapes` that lies within left, top, right and bottom."""
        left, top = (max(int(edge * self.scale) - 1, 0) for edge in bounds[:2])
        right, bottom = (max(int(edge * self.scale) + 2, 0) for edge in bounds[2:])
        patch = pixels[top:bottom, left:right]
        if patch.size:
            patch[:] = np.asarray(paint(Image.fromarray(patch), shapes, self.scale, (left, top)))

    def mark(self, shapes: list[Shape], bounds: Bounds) -> None:
        """Add shapes to the scenery of every later frame."""
        self.stamp(self._scenery, shapes, bounds)
        if self._backdrop:
            self.stamp(self._backdrop[1], shapes, bounds)

    def _with_diamonds(self, taken: int) -> Pixels:
        backdrop = self._backdrop
        if backdrop is None or backdrop[0] != taken:
            pixels = self._scenery.copy()
            for index, center in enumerate(self.level.diamonds):
                if not taken >> index & 1:
                    self.stamp(pixels, scene.diamond(center), around(center, scene.DIAMOND_REACH))
            self._backdrop = backdrop = taken, pixels
        return backdrop[1]


def around(center: Point, reach: float) -> Bounds:
    return center[0] - reach, center[1] - reach, center[0] + reach, center[1] + reach
