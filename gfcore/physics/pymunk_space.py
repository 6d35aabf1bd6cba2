"""Levels as pymunk spaces, and back."""

import math
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import pymunk

from gfcore.core.checks import flag, real_number
from gfcore.core.errors import ArgumentError, LevelError, warn
from gfcore.levels.model import FRAME, HEIGHT, WIDTH, Character, Level, Obstacle, Point, require_level
from gfcore_ext.core.constants import (
    ALLOWED_DEPTH,
    CHARACTER_RESTITUTION,
    CIRCLE_FRICTION,
    CIRCLE_MASS,
    CIRCLE_RADIUS,
    DIAMOND_ANGLE,
    DIAMOND_SIDE,
    DRAG,
    GRAVITY,
    OBSTACLE_FRICTION,
    OBSTACLE_RESTITUTION,
    RECTANGLE_FRICTION,
    RECTANGLE_MASS,
    RECTANGLE_SIDE,
    SOLVER_ROUNDS,
    SUBSTEP_SECONDS,
    WALL_FRICTION,
)
from gfcore_ext.core.constants import SUBSTEPS as SUBSTEPS

DT = SUBSTEP_SECONDS
MAX_SCALE = 1e6


class Part(IntEnum):
    """The `collision_type` of each shape, far from the small numbers that pymunk programs choose."""

    CIRCLE = 0x6F00
    RECTANGLE = 0x6F01
    DIAMOND = 0x6F02
    FRAME = 0x6F03
    OBSTACLE = 0x6F04
    CIRCLE_OBSTACLE = 0x6F05  # blocks only the circle
    RECTANGLE_OBSTACLE = 0x6F06


_OBSTACLE_PARTS: dict[Character, Part] = {
    "both": Part.OBSTACLE,
    "circle": Part.CIRCLE_OBSTACLE,
    "rectangle": Part.RECTANGLE_OBSTACLE,
}
_CATEGORIES: dict[Character, int] = {"circle": 0b01, "rectangle": 0b10, "both": 0b11}
_FIXED_CATEGORY = 0b100

# The game averages two shapes' friction and bounce, where pymunk multiplies them. These factors give the game's value
# for every pair: friction 0.5 for the circle on a platform or the rectangle, and 0.2 for the rectangle on a platform;
# bounce 0.5 between the characters, and 0.35 otherwise. No one factor fits the side walls, so each has two shapes.
_PLATFORM_FRICTION = _RECTANGLE_FRICTION = math.sqrt((RECTANGLE_FRICTION + OBSTACLE_FRICTION) / 2)
_CIRCLE_FRICTION = (CIRCLE_FRICTION + OBSTACLE_FRICTION) / 2 / _PLATFORM_FRICTION
_WALL_FRICTION: dict[Character, float] = {
    "circle": (CIRCLE_FRICTION + WALL_FRICTION) / 2 / _CIRCLE_FRICTION,
    "rectangle": (RECTANGLE_FRICTION + WALL_FRICTION) / 2 / _RECTANGLE_FRICTION,
}
_CHARACTER_ELASTICITY = math.sqrt(CHARACTER_RESTITUTION)
_FIXED_ELASTICITY = (CHARACTER_RESTITUTION + OBSTACLE_RESTITUTION) / 2 / _CHARACTER_ELASTICITY


def to_space(level: Level) -> pymunk.Space:
    """Return a new space that holds the level, with the game's masses, friction, bounce and gravity.

    Units are pixels and seconds, and y grows downwards. Each shape's `collision_type` is a `Part`; diamonds are
    sensors, in the level's order. Only the characters that play are added.
    """
    require_level(level).require_static()
    space = pymunk.Space()
    space.gravity = (0, GRAVITY)
    space.damping = math.exp(-DRAG / ((CIRCLE_MASS + RECTANGLE_MASS) / 2))
    space.iterations = SOLVER_ROUNDS
    space.collision_slop = ALLOWED_DEPTH
    space.collision_bias = 0  # the game undoes 80% of an overlap in a substep; all of it is pymunk's nearest setting

    for x in (FRAME / 2, WIDTH - FRAME / 2):
        for blocks, friction in _WALL_FRICTION.items():
            _add_box(space, Part.FRAME, (x, HEIGHT / 2), (FRAME, HEIGHT), blocks).friction = friction
    for y in (FRAME / 2, HEIGHT - FRAME / 2):
        _add_box(space, Part.FRAME, (WIDTH / 2, y), (WIDTH, FRAME))
    for obstacle in level.obstacles:
        size = (obstacle.width, obstacle.height)
        _add_box(space, _OBSTACLE_PARTS[obstacle.blocks], obstacle.center, size, obstacle.blocks)
    for diamond in level.diamonds:
        _add_box(space, Part.DIAMOND, diamond, (DIAMOND_SIDE, DIAMOND_SIDE), angle=DIAMOND_ANGLE).sensor = True

    if level.has_circle:
        body = pymunk.Body(CIRCLE_MASS, pymunk.moment_for_circle(CIRCLE_MASS, 0, CIRCLE_RADIUS))
        body.position = level.circle
        _add_character(space, body, pymunk.Circle(body, CIRCLE_RADIUS), "circle")
    if level.has_rectangle:
        size = (RECTANGLE_SIDE, RECTANGLE_SIDE)
        body = pymunk.Body(RECTANGLE_MASS, pymunk.moment_for_box(RECTANGLE_MASS, size))
        body.position = level.rectangle
        _add_character(space, body, pymunk.Poly(body, box_corners(*size)), "rectangle")
    return space


def find_shapes(space: pymunk.Space, part: Part) -> list[Any]:
    """Return the space's shapes of one kind, in the order in which they were added."""
    return [shape for shape in space.shapes if shape.collision_type == part]


def box_corners(width: float, height: float) -> list[Point]:
    return [(-width / 2, -height / 2), (width / 2, -height / 2), (width / 2, height / 2), (-width / 2, height / 2)]


def _add_box(
    space: pymunk.Space, part: Part, center: Point, size: Point, blocks: Character = "both", angle: float = 0
) -> pymunk.Poly:
    place = pymunk.Transform.translation(*center).rotated(angle)
    shape = pymunk.Poly(space.static_body, box_corners(*size), place)
    shape.collision_type, shape.friction, shape.elasticity = part, _PLATFORM_FRICTION, _FIXED_ELASTICITY
    shape.filter = pymunk.ShapeFilter(categories=_FIXED_CATEGORY, mask=_CATEGORIES[blocks])
    space.add(shape)
    return shape


def _add_character(space: pymunk.Space, body: pymunk.Body, shape: pymunk.Shape, name: Character) -> None:
    shape.collision_type = Part.CIRCLE if name == "circle" else Part.RECTANGLE
    shape.friction = _CIRCLE_FRICTION if name == "circle" else _RECTANGLE_FRICTION
    shape.elasticity = _CHARACTER_ELASTICITY
    shape.filter = pymunk.ShapeFilter(categories=_CATEGORIES[name])
    space.add(body, shape)


def level_from_space(
    space: pymunk.Space,
    *,
    circle: Point | None = None,
    rectangle: Point | None = None,
    diamonds: tuple[Point, ...] | list[Point] | None = None,
    time_limit: int | None = None,
    y_up: bool = False,
    skip_other_shapes: bool = False,
    scale: float = 1,
) -> Level:
    """Return a level whose obstacles are the space's static boxes, with sizes rounded to whole pixels.

    A box is an upright four-cornered polygon, or a horizontal or vertical segment. It blocks the characters that its
    `ShapeFilter` lets it meet. Characters and diamonds that are not given are taken from the shapes marked with their
    `Part`, so this undoes `to_space`. Whatever falls outside the screen is kept, with a warning.

    Args:
        space: The space to read.
        circle: The circle's start, in the space's units.
        rectangle: The rectangle's.
        diamonds: Their centres.
        time_limit: In seconds.
        y_up: Whether y grows upwards from the bottom of the screen, in the space and in the points given.
        skip_other_shapes: Whether to leave out solid static shapes that are no boxes.
        scale: Pixels for each of the space's units.

    Raises:
        ArgumentError: There is no character, or an argument is wrong.
        LevelError: A solid static shape is no box.
    """
    if not isinstance(space, pymunk.Space):
        raise ArgumentError(f"space must be a pymunk.Space, not {type(space).__name__}")
    screen = _Screen(real_number("scale", scale, 1 / MAX_SCALE, MAX_SCALE), flag("y_up", y_up))
    skip_other_shapes = flag("skip_other_shapes", skip_other_shapes)
    places: dict[str, Any] = {"diamonds": diamonds, "circle": circle, "rectangle": rectangle}
    for name, part in (("diamonds", Part.DIAMOND), ("circle", Part.CIRCLE), ("rectangle", Part.RECTANGLE)):
        found = [_center(shape) for shape in find_shapes(space, part)]
        if places[name] is None:
            places[name] = found if part is Part.DIAMOND else next(iter(found), None)
    places = {name: place for name, place in places.items() if place is not None}
    if not places.keys() & {"circle", "rectangle"}:
        raise ArgumentError("the space has no character: give circle= or rectangle= a starting position")
    try:
        starts = {name: screen.point(place) for name, place in places.items() if name != "diamonds"}
        centers = tuple(map(screen.point, places["diamonds"]))
    except (TypeError, ValueError) as error:
        raise LevelError(f"each position must be a pair of numbers: {error}") from None

    obstacles = tuple(_obstacles(space, screen, skip_other_shapes))
    level = Level(**starts, diamonds=centers, obstacles=obstacles, time_limit=time_limit)  # type: ignore[arg-type]
    _warn_of_misfits([*starts.values(), *centers], obstacles)
    return level


class _Screen(NamedTuple):
    """From a space's units to the game's."""

    scale: float
    y_up: bool

    def point(self, place: Point) -> Point:
        x, y = (real_number("a coordinate", value) * self.scale for value in place)
        return x, HEIGHT - y if self.y_up else y


def _obstacles(space: pymunk.Space, screen: _Screen, skip_other_shapes: bool) -> Iterator[Obstacle]:
    circle, rectangle = (
        next((shape.filter for shape in find_shapes(space, part)), pymunk.ShapeFilter())
        for part in (Part.CIRCLE, Part.RECTANGLE)
    )
    for shape in space.shapes:
        fixed = shape.body is not None and shape.body.body_type == pymunk.Body.STATIC
        blocks = _blocks(shape, circle, rectangle)
        if not fixed or blocks is None or shape.sensor or shape.collision_type == Part.FRAME:
            continue
        if _is_box(shape, screen.scale):
            bounds = shape.cache_bb()
            sides = bounds.right - bounds.left, bounds.top - bounds.bottom
            width, height = (max(round(side * screen.scale), 1) for side in sides)
            x, y = screen.point(_center(shape))
            yield Obstacle(x - width // 2, y - height // 2, width, height, blocks)
        elif not skip_other_shapes:
            raise LevelError(
                f"the static {type(shape).__name__} at {_center(shape)} is not an upright box; "
                "skip_other_shapes=True leaves such shapes out"
            )


def _blocks(shape: pymunk.Shape, circle: pymunk.ShapeFilter, rectangle: pymunk.ShapeFilter) -> Character | None:
    marked = next((name for name, part in _OBSTACLE_PARTS.items() if part == shape.collision_type), "both")
    stops_circle = marked != "rectangle" and _meet(shape.filter, circle)
    stops_rectangle = marked != "circle" and _meet(shape.filter, rectangle)
    if stops_circle:
        return "both" if stops_rectangle else "circle"
    return "rectangle" if stops_rectangle else None


def _meet(first: pymunk.ShapeFilter, second: pymunk.ShapeFilter) -> bool:
    grouped = first.group != 0 and first.group == second.group
    return bool(first.categories & second.mask and second.categories & first.mask) and not grouped


def _warn_of_misfits(points: list[Point], obstacles: tuple[Obstacle, ...]) -> None:
    boxes = [(x, y, x, y) for x, y in points] + [obstacle.bounds for obstacle in obstacles]
    # The frame fills the screen's rim, so a part may overhang by that much unseen.
    outside = sum(
        left < -FRAME or top < -FRAME or right > WIDTH + FRAME or bottom > HEIGHT + FRAME
        for left, top, right, bottom in boxes
    )
    hidden = sum(not (FRAME < x < WIDTH - FRAME and FRAME < y < HEIGHT - FRAME) for x, y in points)
    if outside or hidden:
        warn(
            f"parts of the space fall outside the {WIDTH} x {HEIGHT} px screen, or in its {FRAME} px frame: "
            "scale= gives the pixels for each of its units"
        )


def _center(shape: pymunk.Shape) -> Point:
    x, y = shape.cache_bb().center()
    return round(x, 6), round(y, 6)  # turning a shape leaves rounding errors in its bounds


def _is_box(shape: pymunk.Shape, scale: float) -> bool:
    if isinstance(shape, pymunk.Segment):
        corners = [shape.a, shape.b]
    elif isinstance(shape, pymunk.Poly) and len(shape.get_vertices()) == 4:
        corners = shape.get_vertices()
    else:
        return False
    angle = shape.body.angle if shape.body else 0
    sides = ((corner - corners[index - 1]).rotated(angle) for index, corner in enumerate(corners))
    return all(min(abs(side.x), abs(side.y)) * scale < 0.01 for side in sides)
