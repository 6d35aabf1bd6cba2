"""Chains legs, and slows each to what its shape and the next leg allow."""

from collections.abc import Sequence

from gfcore.agents.thesis.body import FLAT, SQUARE, TALL, braking_speed, clamp, morph_seconds, sign
from gfcore.agents.thesis.legs import SPEED_MARGIN, Leg, Task
from gfcore.agents.thesis.terrain import Terrain

LONGEST_MORPH = 400  # pixels covered while morphing, at more than any speed that is reached
FREE_LEAP_SPEED = 100  # can always be taken off again in the air


def link(legs: Sequence[Leg], terrain: Terrain, x: float) -> Leg | None:
    """Return the first of the legs, which start from `x`."""
    for leg in legs:
        if leg.task is Task.TAKE:
            leg.side = sign(leg.x - x)
        x = leg.x if leg.task is Task.TAKE else clamp(leg.x, *leg.landing)
    following = None
    for leg in reversed(legs):
        leg.then, following = following, leg
        if leg.task is Task.TAKE:
            leg.top_speed = _passing_speed(leg, terrain)
        elif leg.task is Task.LEAP and leg.then:
            onward = speed_towards(leg.then, leg.x + leg.side * SQUARE, leg.side)
            leg.top_speed = min(leg.top_speed, max(onward, leg.least_speed + SPEED_MARGIN, FREE_LEAP_SPEED))
        if leg.side and leg.height > FLAT:
            morphing = _free_way(leg, -leg.side, terrain) / morph_seconds(FLAT, leg.height)
            leg.top_speed = min(leg.top_speed, max(morphing, leg.least_speed + SPEED_MARGIN))
    return following


def speed_towards(leg: Leg, x: float, heading: int) -> float:
    """The highest speed at `x` from which the leg's place can still be passed as it should be."""
    return braking_speed(heading * (leg.x - x), 0 if leg.side == -heading else leg.top_speed)


def _passing_speed(leg: Leg, terrain: Terrain) -> float:
    if leg.then is None:
        return braking_speed(leg.side * (leg.stretch.end(leg.side) - leg.x), 0 if leg.height else 150)
    if leg.side * (leg.then.x - leg.x) < -4 or leg.then.side == -leg.side:
        return 0
    speed = speed_towards(leg.then, leg.x, leg.side)
    return min(speed, _free_way(leg, leg.side, terrain) / morph_seconds(TALL, FLAT)) if leg.height else speed


def _free_way(leg: Leg, side: int, terrain: Terrain) -> float:
    """How far the leg's shape can slide to one side of its place."""
    for distance in range(16, LONGEST_MORPH + 1, 16):
        if not terrain.can_stand(leg.stretch, leg.x, leg.x + side * distance, leg.height):
            return distance - 16
    return LONGEST_MORPH
