"""What a picture needs from trace rows: poses, and when each diamond was taken."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gfcore.core.errors import ArgumentError
from gfcore.drawing.scene import DIAMOND_REACH, Pose
from gfcore.drawing.shapes import Points
from gfcore.levels import Character, Level, Point
from gfcore.physics import Run

COLUMNS = 16
TAKEN, CIRCLE_X, CIRCLE_ANGLE, RADIUS, RECTANGLE_X, RECTANGLE_ANGLE, RECTANGLE_WIDTH = 0, 1, 5, 7, 8, 12, 14
ELEVATOR_COLUMNS, ELEVATOR_POSE = 6, [0, 1, 4]  # x, y and angle, among x, y, vx, vy, angle and spin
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


def motion(level: Level, played: ArrayLike | Run) -> tuple[Points, Points | None]:
    """Trace rows, and the elevators' rows for each of them. Only a run knows where its elevators were."""
    if not isinstance(played, Run):
        return as_rows(played), None
    if played.level != level:
        raise ArgumentError("the run is of another level")
    return as_rows(played.trace()), np.asarray(played.elevator_trace(), np.float64) if level.elevators else None


def moved_elevators(resting: list[Pose], rows: ArrayLike | None) -> list[Pose]:
    """The elevators' poses in one frame, given a row for each."""
    if rows is None or not resting:
        return resting
    values = as_numbers("elevators", rows).clip(-FAR, FAR)
    if values.shape != (len(resting), ELEVATOR_COLUMNS):
        raise ArgumentError(f"elevators must have shape {(len(resting), ELEVATOR_COLUMNS)}, not {values.shape}")
    places = values[:, ELEVATOR_POSE].tolist()
    return [pose._replace(x=x, y=y, angle=angle) for pose, (x, y, angle) in zip(resting, places, strict=True)]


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


def taking_frames(level: Level, rows: Points, played: object = None) -> dict[int, int]:
    """The row in which each diamond was taken, in the order taken.

    Past the mask's 24 bits, nearness decides when. It also decides whether, unless what was `played` is a run.
    """
    masks = rows[:, TAKEN].astype(np.int64)
    found, far = {}, np.full(len(rows), FAR)
    for index, center in enumerate(level.diamonds):
        if index < MASK_BITS:
            taken = masks >> index & 1
        else:
            gap = np.min([*gaps(level, rows, center).values(), far], axis=0)
            taken = gap <= DIAMOND_REACH
            if isinstance(played, Run):
                taken = (taken | (gap == gap.min())) * (played.taken >> index & 1)
        if taken.any():
            found[index] = int(taken.argmax())
    return dict(sorted(found.items(), key=lambda item: item[1]))


def gaps(level: Level, rows: Points, point: Point) -> dict[Character, Points]:
    """The distance from `point` to each playing character, in each row."""
    found: dict[Character, Points] = {}
    for character, path in paths(level, rows).items():
        x, y = (point - path).T
        if character == "circle":
            found[character] = np.hypot(x, y) - rows[:, RADIUS]
        else:
            cos, sin = np.cos(rows[:, RECTANGLE_ANGLE]), np.sin(rows[:, RECTANGLE_ANGLE])
            beyond = np.abs([x * cos + y * sin, y * cos - x * sin]) - rows[:, RECTANGLE_WIDTH:].T / 2
            found[character] = np.hypot(*beyond.clip(0))
    return found
