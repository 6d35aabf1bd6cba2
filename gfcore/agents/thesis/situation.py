"""The facts that the driver's rules test."""

import random

from gfcore.agents.thesis.body import FLAT, SQUARE, width_of
from gfcore.agents.thesis.legs import Leg, Task
from gfcore.agents.thesis.morphing import MorphTracker
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.physics import Sensors
from gfcore_ext.core.constants import FRAME_SECONDS, MIN_SIDE, MORPH_STEP

LATENCY = 1.5 * FRAME_SECONDS  # from a reading to the effect of the move that answers it
STILL_DISTANCE = 5  # more than the sensors' noise can explain
GROUND_TOLERANCE = 4
RESTING_SPEED = 12


class Situation:
    """Where the rectangle is, and how far it has come on its leg."""

    def __init__(self, terrain: Terrain, leg: Leg, source: random.Random) -> None:
        self.terrain, self.random = terrain, source
        self.morphs = MorphTracker()
        self.x = self.y = self.vx = self.vy = 0.0
        self.height = self.width = SQUARE
        self.taken = self.frame = 0
        self.below: Stretch | None = None
        self.grounded = False  # on the stretch below, and not at a slant
        self.lying = False  # on its side, so that its height is its width
        self.still_frames = self.resting_frames = 0  # since it last moved at all, and since it last moved up or down
        self.wanted_speed, self.wanted_height = 0.0, SQUARE
        self.retreat = self.shake = 0  # the frames for which rules 1 and 2 go on; rule 2's sign is its direction
        self._still_at = (0.0, 0.0)
        self.begin(leg)

    def begin(self, leg: Leg) -> None:
        self.leg, self.began = leg, self.frame
        self.launched = leg.task is Task.FALL  # the approach is over, and the tip, leap or drop has begun
        self.backing = self.backed = False  # for a run-up

    def sense(self, sensors: Sensors) -> None:
        x, y, self.vx, self.vy, height = sensors.rectangle
        self.x, self.y, self.taken = x + self.vx * LATENCY, y + self.vy * LATENCY, sensors.taken
        self.frame += 1
        self.height = self.morphs.height(height)
        self.width = width_of(self.height)
        if abs(x - self._still_at[0]) + abs(y - self._still_at[1]) > STILL_DISTANCE:
            self._still_at, self.still_frames = (x, y), 0
        self.still_frames += 1
        self._judge_stance(x, y, height)

    def _judge_stance(self, x: float, y: float, height: float) -> None:
        """No sensor gives the angle, but the centre's height above the ground tells which side is down."""
        self.below, width = self.terrain.stretch_below(x, y), width_of(height)
        clearance = self.below.ground - y if self.below else -SQUARE
        upright = abs(clearance - height / 2) < GROUND_TOLERANCE
        on_its_side = abs(clearance - width / 2) < GROUND_TOLERANCE
        # A flat shape that is still falling passes the height at which it would stand on end.
        self.lying = on_its_side and not upright and (width < height or self.resting_frames > 3)
        self.grounded = upright or self.lying
        is_resting = abs(self.vy) < RESTING_SPEED and (upright or on_its_side)
        self.resting_frames = self.resting_frames + 1 if is_resting else 0

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + (self.width if self.lying else self.height) / 2

    @property
    def can_morph(self) -> bool:
        return not self.morphs.jammed

    @property
    def can_flatten(self) -> bool:
        return self.can_morph and self.height > FLAT + 1

    @property
    def can_grow(self) -> bool:
        if not self.can_morph or self.width - MORPH_STEP <= MIN_SIDE:
            return False
        is_sinking = self.launched and self.leg.task is Task.DROP  # which makes the room
        return is_sinking or self.has_room(1, width_of(self.width - MORPH_STEP) + 3)

    def has_room(self, beside: float, height: float, below: float = 0) -> bool:
        """Whether a box that reaches `beside` past both sides, and `below` past the bottom, is free."""
        reach = self.width / 2 + beside
        return self.terrain.has_room(self.x - reach, self.x + reach, self.bottom + below, height)
