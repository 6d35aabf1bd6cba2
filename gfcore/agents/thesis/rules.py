"""The thirteen rules of Fischer's thesis (2015), section 5.2. Each returns a move, or None if it does not apply."""

from collections.abc import Callable

from gfcore.agents.thesis.body import CREEP_SPEED, FLAT, SQUARE, fall_seconds, sign, width_of
from gfcore.agents.thesis.legs import Task
from gfcore.agents.thesis.situation import Situation
from gfcore.physics import Move

Rule = Callable[[Situation], Move | None]

SPEED_TOLERANCE = 2


def push(side: int) -> Move:
    return Move.SLIDE_RIGHT if side > 0 else Move.SLIDE_LEFT


def back_out_of_gap(now: Situation) -> Move | None:
    """Rule 1: with its nose caught in a gap, drive back, far enough for a run-up if it has to cross."""
    leg, heading = now.leg, sign(now.leg.x - now.x)
    if now.retreat:
        now.retreat -= 1
        return push(-heading)
    if now.still_frames != 40 or now.launched or abs(leg.x - now.x) < 10:
        return None
    if not now.terrain.gap_between(leg.stretch, now.x - now.width / 2, now.x + now.width / 2):
        return None
    room = heading * (now.x - leg.stretch.end(-heading))
    now.retreat = 30 if abs(leg.x - now.x) < SQUARE else int(min(room * 0.6, 110))
    return push(-heading)


def shake_loose(now: Situation) -> Move | None:
    """Rule 2: stuck at a slant, push to a side chosen at random."""
    if now.still_frames == 60 and not now.grounded:
        now.shake = now.random.choice((-1, 1)) * now.random.randint(30, 90)
    if not now.shake:
        return None
    side = sign(now.shake)
    now.shake -= side
    return push(side) if now.shake % 8 else Move.FLATTER


def tip_over(now: Situation) -> Move | None:
    """Rule 3: tall before a step or a wide gap, push until it falls across. A morph then rights it."""
    if now.lying and now.can_morph:
        return Move.FLATTER
    if now.leg.task is not Task.TIP or not now.launched:
        return None
    if now.bottom > now.leg.stretch.ground - 4 and now.height < now.leg.height - 16 and now.grounded and now.can_grow:
        return Move.TALLER
    return push(sign(now.wanted_speed - now.vx))


def lower_to_square(now: Situation) -> Move | None:
    """Rule 4: too tall for the square, or for another shape between flat and tall."""
    too_tall = now.wanted_height > FLAT and now.width < width_of(now.wanted_height) - 6
    return Move.FLATTER if too_tall and now.can_flatten else None


def raise_to_square(now: Situation) -> Move | None:
    """Rule 5: too flat for the square."""
    return Move.TALLER if now.wanted_height <= SQUARE and now.height < now.wanted_height - 7 and now.can_grow else None


def flatten(now: Situation) -> Move | None:
    """Rule 6: lie flat, under a low ceiling or over a gap."""
    if now.wanted_height > FLAT or not now.can_morph or now.height <= FLAT + 0.1:
        return None
    return Move.FLATTER if now.can_flatten else Move.TALLER  # less than a step too high: go up, to come down further


def stand_tall(now: Situation) -> Move | None:
    """Rule 7: grow narrow, to tip or to fall through a gap."""
    if now.leg.task is Task.TAKE or now.wanted_height <= SQUARE or now.width <= width_of(now.wanted_height) + 2:
        return None
    return Move.TALLER if now.can_grow else None


def drive_right(now: Situation) -> Move | None:
    """Rule 8: speed up to the right, or brake a slide to the left."""
    return Move.SLIDE_RIGHT if now.vx < now.wanted_speed - SPEED_TOLERANCE else None


def drive_left(now: Situation) -> Move | None:
    """Rule 9: the mirror of rule 8."""
    return Move.SLIDE_LEFT if now.vx > now.wanted_speed + SPEED_TOLERANCE else None


def reach_up(now: Situation) -> Move | None:
    """Rule 10: grow towards a diamond overhead."""
    if now.leg.task is not Task.TAKE or not now.wanted_height == now.leg.height > now.height:
        return None
    return Move.TALLER if now.can_grow else None


def flatten_above_second_gap(now: Situation) -> Move | None:
    """Rule 11: falling towards ground that has a gap of its own, spread out so as not to go through that too."""
    leg = now.leg
    if not now.launched or leg.task is Task.TIP or now.top < leg.stretch.ground - 10:
        return None
    x = now.x + now.vx * fall_seconds(leg.target.ground - now.bottom, now.vy)
    if not now.terrain.gap_between(leg.target, x - 60, x + 60):
        return None
    if not now.has_room(2, now.height - 30):
        return None
    now.wanted_height = FLAT  # or the rules that follow would undo this
    return Move.FLATTER if now.can_flatten else None


def creep_off_ledge(now: Situation) -> Move | None:
    """Rule 12: with its tail still on the ledge, keep moving outwards, however soon it must turn."""
    leg = now.leg
    if leg.task is not Task.LEAP or not now.launched or now.y > leg.stretch.ground:
        return None
    if leg.side * (now.x - leg.x) > now.width / 2 + 3:
        return None
    least = max(leg.least_speed, CREEP_SPEED)
    speed = leg.side * now.vx
    return push(leg.side) if speed < max(least, leg.side * now.wanted_speed) else Move.NOTHING


def keep_level(now: Situation) -> Move | None:
    """Rule 13: off the ground, morph to and fro. Each morph cancels the spin that would wedge or overturn it."""
    leg = now.leg
    is_steady = now.resting_frames > 2 or (now.grounded and now.height < FLAT + 3)
    at_ledge = leg.task is Task.LEAP and abs(leg.x - now.x) < 32 and leg.side * (now.wanted_speed - now.vx) < 20
    is_needed = leg.task is not Task.TIP if now.launched else at_ledge or not is_steady
    if not is_needed:
        return None
    if now.morphs.frames_since_morph < _levelling_pause(now):
        return None
    grow = now.height <= FLAT + 1 or (now.height <= now.wanted_height and now.can_grow)
    return Move.TALLER if grow else Move.FLATTER


def _levelling_pause(now: Situation) -> int:
    """The frames that may pass between morphs before it could tilt past the 4 degrees at which they stop working."""
    if now.below and now.vy > 100 and now.below.ground - now.bottom < now.vy * 0.03:
        return 0  # a hard landing turns it by degrees a frame
    is_clear = now.has_room(8, now.height + 16, below=8 + abs(now.vy) / 15)
    return 10 if is_clear and now.can_morph else 2  # if it tumbles, a morph must catch it on its side


# The first that applies decides. Rules 8 and 9 nearly always apply, so they come last.
RULES: tuple[Rule, ...] = (
    back_out_of_gap,
    shake_loose,
    tip_over,
    flatten_above_second_gap,
    reach_up,
    lower_to_square,
    raise_to_square,
    flatten,
    stand_tall,
    keep_level,
    creep_off_ledge,
    drive_right,
    drive_left,
)


def choose_move(now: Situation) -> Move:
    for rule in RULES:
        if (move := rule(now)) is not None:
            return move
    return Move.NOTHING
