"""Levels as pymunk spaces, and back."""

import math
from enum import IntEnum
from typing import Any

import pymunk

from gfcore.core.errors import ArgumentError, LevelError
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
) -> Level:
    """Return a level whose obstacles are the space's static boxes, with sizes rounded to whole pixels.

    A box is an upright four-cornered polygon, or a horizontal or vertical segment. Any other solid static shape is an
    error, unless `skip_other_shapes`. Characters and diamonds that are not given are taken from the shapes marked with
    their `Part`, so this undoes `to_space`. With `y_up`, the space and the points given have y growing upwards from
    the bottom of the screen.
    """
    if not isinstance(space, pymunk.Space):
        raise ArgumentError(f"space must be a pymunk.Space, not {type(space).__name__}")
    places: dict[str, Any] = {"diamonds": diamonds, "circle": circle, "rectangle": rectangle}
    for name, part in (("diamonds", Part.DIAMOND), ("circle", Part.CIRCLE), ("rectangle", Part.RECTANGLE)):
        found = [_center(shape) for shape in find_shapes(space, part)]
        if places[name] is None:
            places[name] = found if part is Part.DIAMOND else next(iter(found), None)
    places = {name: place for name, place in places.items() if place is not None}
    if not places.keys() & {"circle", "rectangle"}:
        raise ArgumentError("the space has no character: give circle= or rectangle= a starting position")

    obstacles = []
    for shape in space.shapes:
        fixed = shape.body is not None and shape.body.body_type == pymunk.Body.STATIC
        if not fixed or shape.sensor or shape.collision_type == Part.FRAME:
            continue
        if _is_box(shape):
            obstacles.append(_obstacle(shape, y_up))
        elif not skip_other_shapes:
            raise LevelError(
                f"the static {type(shape).__name__} at {_center(shape)} is not an upright box; "
                "skip_other_shapes=True leaves such shapes out"
            )
    if y_up:
        given = Level(**places)  # checks the points before they are flipped
        places = {name: _flip(getattr(given, name)) for name in places if name != "diamonds"}
        places["diamonds"] = tuple(map(_flip, given.diamonds))
    return Level(**places, obstacles=tuple(obstacles), time_limit=time_limit)


def _flip(point: Point) -> Point:
    return point[0], HEIGHT - point[1]


def _center(shape: pymunk.Shape) -> Point:
    x, y = shape.cache_bb().center()
    return round(x, 6), round(y, 6)  # turning a shape leaves rounding errors in its bounds


def _is_box(shape: pymunk.Shape) -> bool:
    if isinstance(shape, pymunk.Segment):
        corners = [shape.a, shape.b]
    elif isinstance(shape, pymunk.Poly) and len(shape.get_vertices()) == 4:
        corners = shape.get_vertices()
    else:
        return False
    angle = shape.body.angle if shape.body else 0
    sides = ((corner - corners[index - 1]).rotated(angle) for index, corner in enumerate(corners))
    return all(min(abs(side.x), abs(side.y)) < 0.01 for side in sides)


def _obstacle(shape: pymunk.Shape, y_up: bool) -> Obstacle:
    bounds = shape.cache_bb()
    width, height = max(round(bounds.right - bounds.left), 1), max(round(bounds.top - bounds.bottom), 1)
    x, y = _flip(_center(shape)) if y_up else _center(shape)
    blocks = next((name for name, part in _OBSTACLE_PARTS.items() if part == shape.collision_type), None)
    return Obstacle(x - width // 2, y - height // 2, width, height, blocks or "both")
