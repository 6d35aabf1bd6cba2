"""What a picture needs from trace rows: poses, and when each diamond was taken."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gfcore.core.errors import ArgumentError
from gfcore.drawing.scene import DIAMOND_REACH, Pose
from gfcore.drawing.shapes import Points
from gfcore.levels import Character, Level, Point

COLUMNS = 16
TAKEN, CIRCLE_X, CIRCLE_ANGLE, RADIUS, RECTANGLE_X, RECTANGLE_ANGLE, RECTANGLE_WIDTH = 0, 1, 5, 7, 8, 12, 14
MASK_BITS = 24  # all that a float32 holds exactly
FAR = 1e5  # anything beyond is off screen, and Pillow's integers must not overflow


def as_numbers(name: str, values: ArrayLike) -> Points:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ArgumentError(f"{name} must be an array of numbers") from None
    if not np.isfinite(array).all():
        raise ArgumentError(f"{name} must be finite")
    return array


def as_rows(rows: ArrayLike) -> Points:
    array = as_numbers("trace rows", rows)
    if array.ndim != 2 or array.shape[1] != COLUMNS:
        raise ArgumentError(f"trace rows must have shape (frames, {COLUMNS}), not {array.shape}")
    return np.column_stack([array[:, TAKEN].clip(0, 2**MASK_BITS - 1), array[:, 1:].clip(-FAR, FAR)])


def poses(level: Level, row: Sequence[float]) -> list[Pose]:
    """The playing characters' poses in one row."""
    found = []
    if level.has_circle:
        found.append(Pose("circle", row[CIRCLE_X], row[CIRCLE_X + 1], row[CIRCLE_ANGLE], *[2 * row[RADIUS]] * 2))
    if level.has_rectangle:
        found.append(Pose("rectangle", row[RECTANGLE_X], row[RECTANGLE_X + 1], row[RECTANGLE_ANGLE], *row[-2:]))
    return found


def paths(level: Level, rows: Points) -> dict[Character, Points]:
    """The way that each playing character's centre went."""
    columns: dict[Character, tuple[bool, int]] = {
        "circle": (level.has_circle, CIRCLE_X),
        "rectangle": (level.has_rectangle, RECTANGLE_X),
    }
    return {character: rows[:, x : x + 2] for character, (plays, x) in columns.items() if plays}


def taking_frames(level: Level, rows: Points) -> dict[int, int]:
    """The row in which each diamond was taken, in the order taken. Past the mask's 24 bits, nearness decides."""
    masks = rows[:, TAKEN].astype(np.int64)
    found = {}
    for index, center in enumerate(level.diamonds):
        (taken,) = np.nonzero(masks >> index & 1 if index < MASK_BITS else _gaps(level, rows, center) <= DIAMOND_REACH)
        if len(taken):
            found[index] = int(taken[0])
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _gaps(level: Level, rows: Points, point: Point) -> Points:
    """The distance from `point` to the nearer character, in each row."""
    gaps = np.full(len(rows), np.inf)
    for character, path in paths(level, rows).items():
        x, y = (point - path).T
        if character == "circle":
            gap = np.hypot(x, y) - rows[:, RADIUS]
        else:
            cos, sin = np.cos(rows[:, RECTANGLE_ANGLE]), np.sin(rows[:, RECTANGLE_ANGLE])
            beyond = np.abs([x * cos + y * sin, y * cos - x * sin]) - rows[:, RECTANGLE_WIDTH:].T / 2
            gap = np.hypot(*beyond.clip(0))
        gaps = np.minimum(gaps, gap)
    return gaps
