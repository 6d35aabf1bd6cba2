"""The facts that the driver's rules test."""

import random

from gfcore.agents.thesis.body import (
    ACCELERATION,
    FLAT,
    FRAME_SECONDS,
    SQUARE,
    braking_speed,
    clamp,
    fall_seconds,
    morph_seconds,
    sign,
    width_of,
)
from gfcore.agents.thesis.legs import TOP_SPEED, Leg, Task
from gfcore.agents.thesis.morphing import MorphTracker
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.physics import Sensors

LATENCY = 1.5 * FRAME_SECONDS  # from a reading to the effect of the move that answers it
STILL_DISTANCE = 5  # more than the sensors' noise can explain
GROUND_TOLERANCE = 4
GAP_SPEED = 180  # any slower, and the nose dips into the widest gap that the flat shape crosses


class Situation:
    """Where the rectangle is, how far it has come on its leg, and so what speed and shape it should have."""

    def __init__(self, terrain: Terrain, leg: Leg, source: random.Random) -> None:
        self.terrain, self.random = terrain, source
        self.x = self.y = self.vx = self.vy = 0.0
        self.height = self.width = SQUARE
        self.taken = self.frame = 0
        self.below: Stretch | None = None
        self.grounded = self.lying = False
        self.wanted_speed, self.wanted_height = 0.0, SQUARE
        self.still_frames = self.resting_frames = 0
        self.shake = 0  # the direction in which rule 2 is pushing
        self._still_at = (0.0, 0.0)
        self.morphs = MorphTracker()
        self.begin(leg)

    def begin(self, leg: Leg) -> None:
        self.leg, self.began = leg, self.frame
        self.launched = False  # the approach is over, and the tip, leap or drop has begun
        self.backing = self.backed = False  # for a run-up

    @property
    def bottom(self) -> float:
        return self.y + (self.width if self.lying else self.height) / 2

    @property
    def can_morph(self) -> bool:
        return not self.morphs.jammed

    @property
    def can_grow(self) -> bool:
        if self.launched and self.leg.task is Task.DROP:  # sinking makes the room
            return self.can_morph and self.width > 53
        grown = width_of(self.width - 3) + 3
        reach = self.width / 2 + 1
        return (
            self.can_morph
            and self.width > 53
            and self.terrain.has_room(self.x - reach, self.x + reach, self.bottom, grown)
        )

    @property
    def can_flatten(self) -> bool:
        return self.can_morph and self.height > FLAT + 1

    def sense(self, sensors: Sensors) -> None:
        x, y, self.vx, self.vy, height = sensors.rectangle
        self.x, self.y, self.taken = x + self.vx * LATENCY, y + self.vy * LATENCY, sensors.taken
        self.frame += 1
        self.height = self.morphs.height(height)
        self.width = width_of(self.height)
        width = width_of(height)
        if abs(x - self._still_at[0]) + abs(y - self._still_at[1]) > STILL_DISTANCE:
            self._still_at, self.still_frames = (x, y), 0
        self.still_frames += 1
        self.below = self.terrain.stretch_below(x, y, 6)
        clearance = self.below.ground - y if self.below else -SQUARE
        upright = abs(clearance - height / 2) < GROUND_TOLERANCE
        on_its_side = abs(clearance - width / 2) < GROUND_TOLERANCE
        self.lying = on_its_side and not upright and (width < height or self.resting_frames > 3)
        self.grounded = upright or self.lying
        self.resting_frames = self.resting_frames + 1 if abs(self.vy) < 12 and (upright or on_its_side) else 0

    def assess(self) -> None:
        leg = self.leg
        if not self.launched:
            self._judge_run_up()
            self.launched = self._is_at_launch()
        if self.launched:
            self.wanted_speed, self.wanted_height = self._flight_speed(), leg.flight_height or leg.height
            if leg.task is not Task.TIP and self._is_beside_wall(sign(self.wanted_speed)):
                self.wanted_speed = 0  # its friction would turn the rectangle
        else:
            self.wanted_height = self._approach_height()
            self.wanted_speed = self._approach_speed()
            if abs(self.wanted_speed) < GAP_SPEED and self._must_cross_gap():
                self.wanted_speed = sign(self.wanted_speed) * GAP_SPEED

    def _must_cross_gap(self) -> bool:
        heading = sign(self.wanted_speed)
        gap = self.terrain.gap_between(self.leg.stretch, *sorted((self.x + heading * 80, self.x + heading * 160)))
        return bool(gap and gap.width > 88 and heading * (self.leg.x - gap.middle) > gap.width)

    def _is_beside_wall(self, side: int) -> bool:
        x = self.x + side * (self.width / 2 + 2)
        return not self.terrain.has_room(x - 3, x + 3, self.bottom - 4, self.height - 4)

    def _is_at_launch(self) -> bool:
        leg = self.leg
        if leg.task is Task.DROP:
            return abs(leg.x - self.x) < 3 and abs(self.vx) < 10 and self.grounded
        return leg.task is not Task.TAKE and not self.backing and leg.side * (self.x - leg.x) > -4

    def _judge_run_up(self) -> None:
        leg = self.leg
        if leg.least_speed < 40 or self.backed:
            return
        room, speed = leg.side * (leg.x - self.x), leg.side * self.vx
        if speed < 0:  # braking adds to the way
            room += speed * speed / (2 * 269)
        room -= max(speed, 0) * morph_seconds(self.height, leg.height)
        reachable = max(speed, 0) ** 2 + 2 * ACCELERATION * room
        if not self.backing:
            self.backing = (
                reachable < 0.9 * leg.least_speed**2 and self.grounded and speed < braking_speed(room - 10, 20)
            )
        elif reachable > 1.15 * leg.least_speed**2 or self._room_behind() < 8 or self.still_frames > 25:
            self.backing, self.backed = False, True

    def _room_behind(self) -> float:
        return self.leg.side * (self.x - self.leg.stretch.end(-self.leg.side)) - 12

    def _approach_height(self) -> float:
        leg, x = self.leg, self.x
        distance = abs(leg.x - x)
        if leg.height and leg.task is not Task.DROP:
            due = 60 + max(abs(self.vx), leg.top_speed) * 0.6 + leg.least_speed**2 / 250
            # A shape once chosen is kept a little longer, or noise would have it morph back and forth for ever.
            leeway = 0 if self.wanted_height == leg.height else 6
            first_x = x + self.vx * 0.1 + leeway * sign(x - leg.x)
            is_there = distance < self.width / 2 + 12 and not self.terrain.gap_between(leg.stretch, x - 40, x + 40)
            if is_there or (
                distance < due + 100 - 16 * leeway and self.terrain.can_stand(leg.stretch, first_x, leg.x, leg.height)
            ):
                return leg.height
        heading = -leg.side if self.backing else sign(leg.x - x)
        ahead = x + heading * (40 + 0.6 * abs(self.vx))
        if not self.terrain.can_stand(leg.stretch, x + self.vx * 0.3, ahead, SQUARE):
            return FLAT
        return FLAT if self.wanted_height == FLAT or self.height < 60 else SQUARE

    def _approach_speed(self) -> float:
        leg = self.leg
        if self.backing:
            return -leg.side * braking_speed(self._room_behind())
        offset = leg.x - self.x
        if leg.task is Task.TAKE and self.height < leg.height:  # under a low roof, it can grow only where it all fits
            reach = min(self.width / 2 + 5, (leg.headroom[1] - leg.headroom[0]) / 2)
            offset = clamp(leg.x, leg.headroom[0] + reach, leg.headroom[1] - reach) - self.x
        if leg.task is Task.DROP:
            return sign(offset) * min(braking_speed(abs(offset) - 2), 5 * abs(offset))
        distance = abs(offset) - abs(self.vx) * morph_seconds(self.height, self.wanted_height) * 0.8
        if leg.task is Task.TAKE:
            touching = self.width / 2 if not leg.height else 0
            speed = braking_speed(distance - (0 if leg.top_speed else touching), leg.top_speed)
            return sign(offset) * clamp(speed, min(30, 5 * abs(offset)), TOP_SPEED)
        ready = leg.task is Task.LEAP or self.height > leg.height - 16 or not self.can_morph
        return leg.side * min(braking_speed(distance, leg.top_speed if ready or distance > 30 else 0), TOP_SPEED)

    def _flight_speed(self) -> float:
        """Head for the next leg's place, as far as the landing and any diamond on the way allow."""
        leg, x = self.leg, self.x
        if leg.task is Task.TIP:
            return leg.side * TOP_SPEED if leg.side * (leg.target.end(-leg.side) - x) > -10 else self._onward_speed()
        top = self.y - self.height / 2
        if leg.task is Task.DROP and top < leg.stretch.ground + 16:
            return 5 * (leg.x - x)
        seconds = max(fall_seconds(leg.target.ground - self.bottom, self.vy), 0.1)
        if leg.shaft and seconds > 0.35 and not leg.aims:
            return 3 * (leg.x + leg.side * (self.width / 2 + 6) - x)
        speed = clamp(self._onward_speed(), (leg.landing[0] - x) / seconds, (leg.landing[1] - x) / seconds)
        for mask, (aim_x, aim_y) in leg.aims:
            if not self.taken & mask and aim_y > top - 20:
                seconds, slack = max(fall_seconds(aim_y - self.y, self.vy), 0.15), self.width / 2 + 10
                return clamp(speed, (aim_x - slack - x) / seconds, (aim_x + slack - x) / seconds)
        return speed

    def _onward_speed(self) -> float:
        following = self.leg.then
        if following is None:
            return 0.0
        offset = following.x - self.x
        arrival = following.top_speed if following.side != -sign(offset) else 0
        return sign(offset) * 0.85 * braking_speed(abs(offset), arrival)
