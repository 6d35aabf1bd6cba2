"""A route as the driver sees it: each leg slides along one stretch to a place, and does one thing there."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from gfcore.agents.thesis.body import (
    DIAMOND_REACH,
    FLAT,
    SQUARE,
    TALL,
    braking_speed,
    clamp,
    morph_seconds,
    sign,
    width_of,
)
from gfcore.agents.thesis.terrain import Gap, Stretch, Terrain
from gfcore.levels.model import WIDTH, Point
from gfcore_ext.extended.moves import tipping_speed

TOP_SPEED = 600.0
GAP_CLEARANCE = 8
LONGEST_PREPARATION = 400  # pixels before its place at which a leg may take up its shape
LANDING_MARGIN = 24
TURNING_ROOM = 12


class Task(Enum):
    TAKE = auto()  # a diamond
    TIP = auto()  # onto a step or over a wide gap
    LEAP = auto()  # off a ledge
    DROP = auto()  # through a gap, from the thesis's pseudo node in its middle


@dataclass(slots=True, kw_only=True, eq=False)
class Leg:
    task: Task
    stretch: Stretch
    x: float  # where the task is done
    target: Stretch  # where the leg ends
    edge: int  # the graph's edge that is to blame if the leg fails
    height: float = 0  # the shape for the task; 0 if any will do
    flight_height: float = 0  # another for the fall, where there was no room for it on the ledge
    headroom: tuple[float, float] = (0, WIDTH)  # the free columns around x, just above the flat shape
    side: int = 0  # the direction of a tip or a leap
    least_speed: float = 0
    top_speed: float = 0  # at x
    landing: tuple[float, float] = (0, 0)  # the range in which the centre may come down
    diamonds: int = 0  # the mask of those that it takes
    aims: tuple[tuple[int, Point], ...] = ()  # the bit and the place of each diamond to take in flight, from the top
    shaft: bool = False  # the fall is straight down, past other ground
    preparation: float = 0  # how far from x the task's shape can be taken up
    then: "Leg | None" = None


def take(stretch: Stretch, diamond: Point, mask: int, edge: int, x: float | None = None, height: float = 0) -> Leg:
    """Slide under a diamond, and grow if it is too high for the flat shape."""
    needed = min(stretch.ground - diamond[1] - DIAMOND_REACH + 14, TALL)
    place = clamp(diamond[0] if x is None else x, stretch.first, stretch.last)
    if abs(place - diamond[0]) < width_of(TALL) / 2:
        height = needed if needed > FLAT + 6 else 0
    return Leg(task=Task.TAKE, stretch=stretch, x=place, target=stretch, edge=edge, height=height, diamonds=mask)


def tip(terrain: Terrain, stretch: Stretch, target: Stretch, side: int, edge: int) -> Leg:
    """In the tallest shape that has room to turn, since that needs the least speed."""
    far_side = target.end(-side)
    x = clamp(far_side - side * width_of(TALL) / 2, stretch.first, stretch.last)
    headroom = min(terrain.headroom(x + offset, stretch.ground) for offset in (-20, 20, -side * 40))
    height = clamp(headroom - TURNING_ROOM, SQUARE, TALL)
    speed = min(tipping_speed(side * (far_side - x), stretch.ground - target.ground, height), 2 * TOP_SPEED)
    return Leg(
        task=Task.TIP,
        stretch=stretch,
        x=x,
        target=target,
        edge=edge,
        height=height,
        side=side,
        least_speed=speed,
        top_speed=max(speed + 30, 130),
        landing=landing_range(target),
    )


def drop(stretch: Stretch, gap: Gap, target: Stretch, edge: int) -> Leg:
    height = clamp(width_of(max(gap.width - GAP_CLEARANCE, 1)), SQUARE, TALL)
    return Leg(
        task=Task.DROP,
        stretch=stretch,
        x=gap.middle,
        target=target,
        edge=edge,
        height=height,
        landing=landing_range(target),
        shaft=True,
    )


def landing_range(stretch: Stretch) -> tuple[float, float]:
    margin = min(LANDING_MARGIN, (stretch.last - stretch.first) / 2)
    return stretch.first + margin, stretch.last - margin


def link(legs: Sequence[Leg], terrain: Terrain, x: float) -> Leg | None:
    """Chain the legs that start from `x`, and slow each to what its shape and the next one allow. Returns the first."""
    approaches = []
    for leg in legs:
        approaches.append(leg.side or sign(leg.x - x))
        x = leg.x if leg.task is Task.TAKE else clamp(leg.x, *leg.landing)
    following = None
    for leg, side in zip(reversed(legs), reversed(approaches), strict=True):
        leg.then = following
        if leg.task is Task.TAKE:
            leg.top_speed = _passing_speed(leg, side, terrain)
            leg.headroom = terrain.free_run(leg.x, leg.stretch.ground - min(max(leg.height, FLAT), 70))
        elif leg.task is Task.LEAP and following:
            onward = braking_speed(
                side * (following.x - leg.x) - SQUARE, following.top_speed * (following.side != -side)
            )
            leg.top_speed = min(leg.top_speed, max(onward, leg.least_speed + 20, 100))
        if leg.height > FLAT and leg.task is not Task.DROP:
            leg.preparation = _preparation(leg, side, terrain)
            if leg.preparation < LONGEST_PREPARATION and (seconds := morph_seconds(FLAT, leg.height)):
                leg.top_speed = min(
                    leg.top_speed, max(leg.preparation / seconds, leg.least_speed + 20 * bool(leg.side))
                )
        following = leg
    return following


def _passing_speed(leg: Leg, side: int, terrain: Terrain) -> float:
    following = leg.then
    if following is None:
        return braking_speed(side * (leg.stretch.end(side) - leg.x), 0 if leg.height else 150)
    distance = side * (following.x - leg.x)
    if distance < -4 or following.side == -side:
        return 0
    speed = braking_speed(distance, following.top_speed)
    if leg.height:  # it must have time to flatten again
        speed = min(speed, _preparation(leg, -side, terrain) / morph_seconds(TALL, FLAT))
    return min(speed, TOP_SPEED)


def _preparation(leg: Leg, side: int, terrain: Terrain) -> float:
    """The free way on the side from which the leg is approached."""
    for distance in range(16, LONGEST_PREPARATION + 1, 16):
        if not terrain.can_stand(leg.stretch, leg.x, leg.x - side * distance, leg.height):
            return distance - 16
    return LONGEST_PREPARATION
