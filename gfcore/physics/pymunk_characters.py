"""The game's rules for its two characters, on pymunk bodies."""

import math
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import pymunk

from gfcore.physics.moves import Move
from gfcore.physics.pymunk_space import DT, Part, box_corners
from gfcore_ext.core.constants import (
    AIRTIME_PER_FRAME,
    CIRCLE_MASS,
    CIRCLE_RADIUS,
    JUMP_IMPULSE,
    JUMP_WINDOW,
    MAX_DRIVEN_SPIN,
    MAX_RADIUS,
    MIN_SIDE,
    MORPH_STEP,
    RECTANGLE_SIDE,
    ROLL_TORQUE,
    SLIDE_FORCE,
    SPENT_AIRTIME,
)

_MOTION = ("position", "velocity", "angle", "angular_velocity", "force", "torque")

ShapeT = TypeVar("ShapeT", bound=pymunk.Shape)


class Character(ABC, Generic[ShapeT]):
    """A body that a player moves.

    A pymunk step begins by moving each body and the game's ends by it, so the body is always one move behind the
    game. `motion` and `set_velocity` make up for that.
    """

    def __init__(self, shape: ShapeT) -> None:
        assert shape.body is not None
        self.shape, self.body = shape, shape.body
        self.direction = 0  # the way that is held: -1, 0 or 1

    def motion(self) -> tuple[float, float, float, float, float, float]:
        """Return x, y, vx, vy, angle and spin."""
        (x, y), (vx, vy), spin = self.body.position, self.body.velocity, self.body.angular_velocity
        return x + vx * DT, y + vy * DT, vx, vy, (self.body.angle + spin * DT) % math.tau or math.tau, spin

    def set_velocity(self, vx: float, vy: float) -> None:
        self.body.position += (self.body.velocity - (vx, vy)) * DT
        self.body.velocity = (vx, vy)

    def save(self) -> tuple[list[Any], dict[str, Any]]:
        """Return the body's motion and the character's own attributes, as plain values."""
        own = {name: value for name, value in vars(self).items() if name not in ("shape", "body")}
        return [getattr(self.body, name) for name in _MOTION], own

    def load(self, saved: tuple[list[Any], dict[str, Any]]) -> None:
        motion, own = saved
        vars(self).update(own)
        self._fit_shape()
        for name, value in zip(_MOTION, motion, strict=True):
            setattr(self.body, name, value)

    @abstractmethod
    def _fit_shape(self) -> None:
        """Give the shape and the body the character's present size."""


class Circle(Character[pymunk.Circle]):
    def __init__(self, shape: pymunk.Circle) -> None:
        super().__init__(shape)
        self.radius = CIRCLE_RADIUS
        self.airtime = JUMP_WINDOW
        self.grounded = self.wedged = False

    def touch(self, arbiter: pymunk.Arbiter) -> None:
        """Note a contact. The game's circle has 50 sides, so that nearly any knock from the side wedges it."""
        if arbiter.normal.y * self.radius > self.radius // 4:
            self.grounded, self.airtime = True, 0
        else:
            self.wedged = True

    def push(self) -> None:
        if self.direction * self.body.angular_velocity < MAX_DRIVEN_SPIN:
            self.body.torque += self.direction * ROLL_TORQUE

    def end_frame(self, move: int) -> None:
        self.airtime += AIRTIME_PER_FRAME
        self.direction = (move == Move.ROLL_RIGHT) - (move == Move.ROLL_LEFT)
        if move == Move.JUMP and (self.grounded or self.airtime < JUMP_WINDOW):
            self.set_velocity(self.body.velocity.x, -(JUMP_IMPULSE // self.radius))
            if not self.grounded:
                self.airtime = SPENT_AIRTIME
        elif move == Move.GROW and self.radius < MAX_RADIUS and not self.wedged:
            self.radius += 1
            self._fit_shape()
            self.body.angle = self.body.torque = 0
        self.grounded = False
        self.push()

    def _fit_shape(self) -> None:
        self.shape.unsafe_set_radius(self.radius)
        self.body.mass = CIRCLE_MASS + self.radius - CIRCLE_RADIUS
        self.body.moment = pymunk.moment_for_circle(self.body.mass, 0, self.radius)


class Rectangle(Character[pymunk.Poly]):
    def __init__(self, shape: pymunk.Poly) -> None:
        super().__init__(shape)
        self.width = self.height = float(RECTANGLE_SIDE)
        self.blocked = False

    def touch(self, arbiter: pymunk.Arbiter) -> None:
        """Note a contact. One with a fixed shape, above the middle, stops the rectangle growing taller."""
        # The game's rectangle trembles and soon leaves a wall that it rests against; pymunk's would stay.
        pressing = arbiter.is_first_contact or self.direction or arbiter.normal.y < -0.5
        if pressing and arbiter.shapes[1].collision_type != Part.CIRCLE:
            self.blocked |= any(point.point_a.y < self.body.position.y for point in arbiter.contact_point_set.points)

    def push(self) -> None:
        self.body.force = (self.body.force.x + self.direction * SLIDE_FORCE, 0)

    def end_frame(self, move: int) -> None:
        self.direction = (move == Move.SLIDE_RIGHT) - (move == Move.SLIDE_LEFT)
        if move in (Move.TALLER, Move.FLATTER):
            self._morph(taller=move == Move.TALLER)
        self.blocked = False
        self.push()

    def _fit_shape(self) -> None:
        self.shape.unsafe_set_vertices(box_corners(self.width, self.height))
        self.body.moment = pymunk.moment_for_box(self.body.mass, (self.width, self.height))

    def _morph(self, taller: bool) -> None:
        side = self._heading(0, self.height)
        if any(abs(side - lying) < 5 for lying in (0, 180, -180, -45)):
            self._remake(self.height, self.width, 0)
        if abs(self._heading(self.width, 0)) >= 4:
            return
        if taller and self.width - MORPH_STEP > MIN_SIDE and not self.blocked:
            gain = MORPH_STEP * self.height / (self.width - MORPH_STEP)
            self._remake(self.width - MORPH_STEP, self.height + gain, -gain / 2)
        elif not taller and self.height - MORPH_STEP > MIN_SIDE:
            gain = MORPH_STEP * self.width / (self.height - MORPH_STEP)
            self._remake(self.width + gain, self.height - MORPH_STEP, MORPH_STEP)

    def _heading(self, x: float, y: float) -> float:
        """The direction of one side in degrees, as the game measures it."""
        side = pymunk.Vec2d(x, y).rotated(self.body.angle)
        return math.degrees(math.atan2(side.y, 1 + side.x))

    def _remake(self, width: float, height: float, drop: float) -> None:
        self.width, self.height = width, height
        self._fit_shape()
        self.body.position += (0, drop)
        self.body.angle = self.body.angular_velocity = 0
        self.body.force = (0, 0)
