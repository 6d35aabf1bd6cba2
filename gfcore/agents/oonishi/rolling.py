"""Carries out a step on a platform: the learned controller, kept from the edges, and the moment to jump."""

from math import copysign

from gfcore.agents.oonishi.planning import Step
from gfcore.agents.oonishi.table import REACH, Table
from gfcore.agents.oonishi.tracking import Motion
from gfcore.graphs.circle import ACCELERATION, FlightModel, Kind, Platform

_EDGE_MARGIN = 4
_REACTION = 0.15  # seconds before braking bites, as the circle is mostly in small hops
_EARLY = 60  # how far from the planned take-off a jump may be made instead
_ERRORS = ((0, 0, 0), (3, 5, 60), (-3, -5, -60))  # of place, speed and rim speed, which such a jump must survive
_ON_MARK, _ON_SPEED = 4, 10
_SAFE_ROOM = 15
_PATIENCE = 1400  # frames: enough to cross the screen and run up twice
_PASSES = 2  # through the take-off at speed, without finding a jump that works


def stopping_distance(speed: float) -> float:
    """Signed like `speed`. It is also the length of a run-up to that speed."""
    return speed * abs(speed) / (2 * ACCELERATION)


class Approach:
    """One attempt at one step."""

    def __init__(self, model: FlightModel, table: Table, source: int, step: Step) -> None:
        self._model, self._table = model, table
        self._platform: Platform = model.platforms[source]
        self._charging = False
        self.source, self.step = source, step
        self._frames = self._passes = 0
        self._short_of_mark = False

    @property
    def is_hopeless(self) -> bool:
        return self._frames > _PATIENCE or self._passes >= _PASSES

    def direction(self, motion: Motion) -> int:
        """Which way to roll: -1, 0 or 1."""
        x, vx = motion.x, motion.vx
        target, speed = self._target(x)
        side = int(copysign(1, speed))
        short_of_mark = side * (target - x) >= 0
        self._frames += 1
        if self._short_of_mark and not short_of_mark and side * vx > abs(speed) - _ON_SPEED > 0:
            self._passes += 1
        self._short_of_mark = short_of_mark

        # The table was learned on a wide floor. Where the platform cuts a run-up short, make do with what there is.
        platform, stop = self._platform, x + vx * _REACTION + stopping_distance(vx)
        behind = stop - platform.left if side > 0 else platform.right - stop
        out_of_room = speed != 0 and behind < _EDGE_MARGIN and side * vx <= 0
        self._charging = short_of_mark and (self._charging or out_of_room)
        tipping = self.step.kind == Kind.FALL and not short_of_mark and side * vx > 0
        if self._charging or tipping:
            return side if side * vx < abs(speed) else 0

        if speed * vx <= 0:
            if platform.open_left and stop < min(platform.left + _EDGE_MARGIN, target):
                return 1
            if platform.open_right and stop > max(platform.right - _EDGE_MARGIN, target):
                return -1
        return self._table.direction(x, vx, target, speed)

    def _target(self, x: float) -> tuple[float, float]:
        """The place and speed to steer for: those of a later step, if this one is a diamond on the way there."""
        step = self.step
        while step.kind == Kind.ROLL:
            if step.then is None:  # the last diamond needs no braking
                return step.x + copysign(REACH, step.x - x), 0
            if (step.then.x - step.x) * (step.x - x) <= 0:
                break
            step = step.then
        return step.x, step.speed

    def should_jump(self, motion: Motion, lead: float) -> bool:
        """Whether to jump now, given that the circle rolls on for `lead` seconds before it does."""
        step, x, vx = self.step, motion.x + motion.vx * lead, motion.vx
        if step.kind != Kind.JUMP or abs(x - step.x) > _EARLY:
            return False
        if abs(x - step.x) < _ON_MARK and abs(vx - step.speed) < _ON_SPEED and self._works(x, vx, 0, -_SAFE_ROOM):
            return True
        edge = self._platform.right if vx > 0 else self._platform.left
        drop = self._platform.open_right if vx > 0 else self._platform.open_left
        if drop and vx * step.speed > 0 and not self._platform.left <= x + copysign(1, vx) <= self._platform.right:
            return abs(edge - step.x) < _EARLY  # too late to stop, so a poor jump is better than none
        return all(self._works(x + dx, vx + dvx, drim, _SAFE_ROOM) for dx, dvx, drim in _ERRORS)

    def _works(self, x: float, vx: float, rim_error: float, room: float) -> bool:
        step = self.step
        rim = step.rim + vx - step.speed + rim_error
        landing = self._model.landing(x, self._platform.y, vx, -self._model.jump_speed, rim)
        return (
            landing is not None
            and landing.platform == step.platform
            and not step.diamonds & ~landing.diamonds
            and landing.bounces <= step.bounces
            and landing.room >= room
        )
