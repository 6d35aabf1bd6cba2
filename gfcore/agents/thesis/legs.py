"""A route as the driver sees it: each leg slides along one stretch to a place, and does one thing there."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from gfcore.agents.thesis import body
from gfcore.agents.thesis.body import CREEP_SPEED, FLAT, SQUARE, TALL, clamp, fall_seconds, width_of
from gfcore.agents.thesis.terrain import Gap, Stretch, Terrain
from gfcore.levels.model import Point
from gfcore_ext.core.constants import ARENA_WIDTH

DIAMOND_OVERLAP = 14
GAP_CLEARANCE = 8
LANDING_MARGIN = 24
TURNING_ROOM = 12  # tipping raises a corner
TIPPING_SPEED = 130  # the quickest way up a low step
AIR_PUSH = 60  # px gained in the first second of a flight, of the 104 that full thrust gives
SPEED_MARGIN = 20
EASY_STEP = 64  # the tall shape tips onto it from rest
HIGHEST_STEP, WIDEST_TIP = 80, 256  # that this driver can rely on


class Task(Enum):
    TAKE = auto()  # a diamond
    TIP = auto()  # onto a step or over a wide gap
    LEAP = auto()  # off a ledge
    DROP = auto()  # through a gap, from the thesis's pseudo node in its middle
    FALL = auto()  # from a start in the air
    WAIT = auto()  # no diamond can be reached


@dataclass(slots=True, kw_only=True, eq=False)
class Leg:
    task: Task
    stretch: Stretch
    x: float  # where the task is done
    target: Stretch  # where the leg ends
    edge: int | None = None  # the graph's edge that is to blame if the leg fails
    side: int = 0  # the direction in which it passes x
    least_speed: float = 0  # at x
    top_speed: float = 0
    height: float = 0  # the shape to have at x; 0 if any will do
    flight_height: float = 0  # another for the fall, where there was no room for it on the ledge
    diamond: int = 0  # the bit of the one to take at x
    headroom: tuple[float, float] = (0, ARENA_WIDTH)  # the free columns around x, just above the flat shape
    aims: tuple[tuple[int, Point], ...] = ()  # the bit and the place of each diamond to take in flight, from the top
    landing: tuple[float, float] = (0, 0)  # the range in which the centre may come down
    shaft: bool = False  # the fall is straight down, past other ground
    then: "Leg | None" = None


def take(terrain: Terrain, stretch: Stretch, bit: int, diamond: Point, x: float, height: float = 0) -> Leg:
    """Slide to `x` and touch a diamond: in the shape `height` if it is off to one side, else by growing as needed."""
    x = clamp(x, stretch.first, stretch.last)
    if abs(x - diamond[0]) < width_of(TALL) / 2:
        reach = stretch.ground - diamond[1] - body.DIAMOND_REACH
        height = min(reach + DIAMOND_OVERLAP, TALL) if reach > FLAT - 8 else 0
    headroom = terrain.free_run(x, stretch.ground - clamp(height, FLAT, 70))
    return Leg(task=Task.TAKE, stretch=stretch, x=x, target=stretch, height=height, diamond=bit, headroom=headroom)


def tip(terrain: Terrain, stretch: Stretch, target: Stretch, side: int) -> Leg:
    """In the tallest shape that has room to turn, since that needs the least speed."""
    far_side = target.end(-side)
    foot = clamp(far_side - side * width_of(TALL) / 2, stretch.first, stretch.last)
    headroom = min(terrain.headroom(foot - side * way, stretch.ground) for way in (-20, 20, 40))
    swing = min(math.hypot(way, terrain.headroom(far_side + side * way, target.ground)) for way in range(4, 200, 16))
    tallest = min(headroom, swing + max(stretch.ground - target.ground, 0)) - TURNING_ROOM
    height = clamp(tallest, SQUARE, TALL)
    x = clamp(far_side - side * width_of(height) / 2, stretch.first, stretch.last)
    leg = _crossing(Task.TIP, stretch, x, target, height, side)
    leg.least_speed = min(tipping_speed(side * (far_side - x), stretch.ground - target.ground, leg.height), 1000)
    leg.top_speed = max(leg.least_speed + 30, TIPPING_SPEED)
    return leg


def tipping_speed(gap: float, rise: float, height: float) -> float:
    """The speed that this driver needs to tip over `gap` px, from its centre, and up `rise` px. It may be infinite."""
    handicap = TALL - height  # each 50 px less feels like a step 32 px higher
    step = rise + (0.64 * handicap if rise > 0 else 0)
    if gap > WIDEST_TIP - handicap or step > HIGHEST_STEP or (step > EASY_STEP and gap > SQUARE / 2 + 8):
        return math.inf
    if step > EASY_STEP:
        return max(7 * (step - EASY_STEP) + 85, 3 * handicap)
    return max(2 * (gap + 2 * rise + handicap) - 230, 3 * handicap)


def leap(terrain: Terrain, stretch: Stretch, target: Stretch, side: int, height: float) -> Leg:
    """Fast enough to reach the near end of `target`, and slow enough to stop before its far end."""
    ledge, seconds = stretch.end(side), fall_seconds(target.ground - stretch.ground)
    leg = _crossing(Task.LEAP, stretch, ledge, target, height, side)
    near, far = sorted(side * (x - ledge) - width_of(height) / 2 for x in leg.landing)
    leg.least_speed = max((near + 10) / seconds - AIR_PUSH * seconds, 0)
    top, beyond = min(far / seconds, body.braking_speed(far)), ledge + side * (max(near, 0) + 1.5 * SQUARE)
    while top > leg.least_speed and terrain.has_ground_between(stretch, target, beyond, beyond + side * top * seconds):
        top -= 50
    leg.top_speed = max(top, leg.least_speed + SPEED_MARGIN, CREEP_SPEED)
    leg.flight_height = 0 if terrain.is_open_beyond(stretch, side) else TALL
    return leg


def drop(stretch: Stretch, gap: Gap, target: Stretch) -> Leg:
    height = clamp(width_of(max(gap.width - GAP_CLEARANCE, 1)), SQUARE, TALL)
    leg = _crossing(Task.DROP, stretch, gap.middle, target, height)
    leg.shaft = True
    return leg


def fall(x: float, target: Stretch) -> Leg:
    return _crossing(Task.FALL, Stretch(int(x), int(x), 0), x, target, SQUARE)


def wait(stretch: Stretch, x: float) -> Leg:
    return Leg(task=Task.WAIT, stretch=stretch, x=x, target=stretch)


def _crossing(task: Task, stretch: Stretch, x: float, target: Stretch, height: float, side: int = 0) -> Leg:
    margin = min(LANDING_MARGIN, (target.last - target.first) / 2)
    landing = (target.first + margin, target.last - margin)
    return Leg(task=task, stretch=stretch, x=x, target=target, height=height, side=side, landing=landing)


def is_possible(leg: Leg, terrain: Terrain) -> bool:
    """False if the physics plainly rules the leg out. The thesis's graph knows only lines of sight."""
    rise = leg.stretch.ground - leg.target.ground
    if leg.task is Task.DROP and (gap := terrain.gap_between(leg.stretch, leg.x - 1, leg.x + 1)):
        headroom = min(terrain.headroom(x, leg.stretch.ground) for x in (gap.left - 4, gap.right + 4))
        if width_of(headroom + 4) > gap.width:
            return False  # the roof stops it before it is narrow enough
    if leg.task is Task.DROP and terrain.gap_between(leg.target, leg.x - 8, leg.x + 8):
        return terrain.has_room(leg.x - 56, leg.x + 56, leg.target.ground, leg.height + 8)  # to flatten in time
    if leg.task is Task.TIP and rise == 0 and not terrain.grid.is_free(leg.x + leg.side * 40, leg.stretch.ground):
        return False  # a low roof parts the two stretches, not a gap
    if leg.task is Task.LEAP:
        way_back = leg.side * (leg.x - leg.target.end(leg.side)) + width_of(leg.height) / 2
        seconds_clear = max(fall_seconds(-rise) - fall_seconds(leg.height + 16), 0)  # of the ledge, to steer under it
        if way_back > 100 * seconds_clear**2:
            return False
    run_up = max(leg.side * (leg.x - leg.stretch.end(-leg.side)), 0)
    return leg.least_speed <= 1.2 * math.sqrt(2 * body.ACCELERATION * run_up) + CREEP_SPEED
