"""Estimates the circle's motion from readings that are noisy, late, and silent about spin."""

from typing import NamedTuple

from gfcore.graphs.circle import SPIN_UP, TOP_SPEED, FlightModel
from gfcore.physics import CircleReading, Move
from gfcore_ext.core.constants import FRAME_SECONDS

DIRECTIONS = {Move.ROLL_LEFT: -1, Move.ROLL_RIGHT: 1}

_TRUST = 0.3  # the weight of a new reading of position against the prediction
_SURPRISE = 15  # a change of vertical speed that gravity cannot explain
_HOP_HEIGHT, _HOP_SPEED = 6, 50  # rolling is a series of hops smaller than these
_STILL = 5  # a vertical speed, or a change of it, that may be only the sensors' jitter
_SETTLED_HEIGHT = 1.5  # px above its platform, within which a still circle is touching it
_LONGEST_LAG = 8
_JUMP_WINDOW = 13  # frames after seeing a contact; the game allows 20 after the contact itself


class Motion(NamedTuple):
    """The circle's centre and velocity, and its spin as the speed of its rim."""

    x: float
    y: float
    vx: float
    vy: float
    rim: float


class Tracker:
    """Follows the circle from frame to frame.

    `motion` is the circle as last seen, and `platform` what it is rolling on, or -1. `lead` is the seconds from a
    reading until the next move takes effect, which is learned from how long jumps take to show.
    """

    def __init__(self, model: FlightModel) -> None:
        self._model = model
        self._frames_since_jump: int | None = None
        self.motion = Motion(*model.level.circle, 0, 0, 0)
        self._frames_in_air = _JUMP_WINDOW
        self.platform = -1
        self.lead = FRAME_SECONDS

    @property
    def awaits_jump(self) -> bool:
        """Whether a jump has been ordered that the sensors do not show yet."""
        return self._frames_since_jump is not None

    @property
    def can_jump(self) -> bool:
        return self._frames_in_air < _JUMP_WINDOW

    def update(self, seen: CircleReading, last_move: Move) -> None:
        old, terrain = self.motion, self._model.terrain
        x = old.x + seen.vx * FRAME_SECONDS
        x += _TRUST * (seen.x - x)
        self.platform = terrain.platform_at(x, seen.y, _HOP_HEIGHT) if abs(seen.vy) < _HOP_SPEED else -1

        low = self.platform >= 0 and seen.y > self._model.platforms[self.platform].y - _SETTLED_HEIGHT
        settled = low and abs(seen.vy) < _STILL
        self._frames_in_air = 0 if settled or seen.vy < old.vy - _STILL else self._frames_in_air + 1

        rim = old.rim
        if self.platform >= 0:
            rim = seen.vx
        elif abs(seen.vx - old.vx) > 1 or abs(seen.vy - old.vy) > _SURPRISE:
            seconds, bounced = terrain.bounce(*old)
            if seconds < _LONGEST_LAG * FRAME_SECONDS and old.vy * old.vy > _HOP_SPEED**2:
                rim = bounced[-1]
        push = DIRECTIONS.get(last_move, 0)
        if push * rim < TOP_SPEED:
            rim += push * SPIN_UP * FRAME_SECONDS
        self.motion = Motion(x, seen.y, seen.vx, seen.vy, rim)
        self._time_jump(last_move, seen.vy - old.vy < -self._model.jump_speed / 2)

    def _time_jump(self, last_move: Move, shows: bool) -> None:
        if last_move == Move.JUMP:
            self._frames_since_jump = 0
        if self._frames_since_jump is not None:
            self._frames_since_jump += 1
            if shows:
                self.lead += (self._frames_since_jump * FRAME_SECONDS - self.lead) / 2
            if shows or self._frames_since_jump > _LONGEST_LAG:
                self._frames_since_jump = None
