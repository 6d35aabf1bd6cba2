"""Works out the speed and the shape that the rectangle should have now. The rules then bring them about."""

from gfcore.agents.thesis.body import (
    ACCELERATION,
    FLAT,
    FULL_BRAKING,
    SQUARE,
    TOP_SPEED,
    braking_speed,
    clamp,
    fall_seconds,
    morph_seconds,
    sign,
)
from gfcore.agents.thesis.legs import Task
from gfcore.agents.thesis.pacing import speed_towards
from gfcore.agents.thesis.situation import Situation

GAIN = 5  # speed for each pixel still to go, when closing in on a place
RISKY_GAP, GAP_SPEED = 88, 180  # any slower, and the flat shape's nose dips into a wider gap than this
AIR_BRAKING = 0.85  # there is no friction to help


def steer(now: Situation) -> None:
    leg = now.leg
    if not now.launched:
        _judge_run_up(now)
        now.launched = _is_at_launch(now)
    if now.launched:
        now.wanted_height = leg.flight_height or leg.height
        now.wanted_speed = _tipping_speed(now) if leg.task is Task.TIP else _flight_speed(now)
    else:
        now.wanted_height = leg.height if _is_shape_due(now) else _sliding_height(now)
        speed = _sliding_speed(now)
        too_slow = abs(speed) < GAP_SPEED and _must_cross_gap(now, sign(speed))
        now.wanted_speed = sign(speed) * GAP_SPEED if too_slow else speed


def _is_at_launch(now: Situation) -> bool:
    leg = now.leg
    if leg.task is Task.DROP:
        return abs(leg.x - now.x) < 3 and abs(now.vx) < 10 and now.grounded
    return leg.task in (Task.TIP, Task.LEAP) and not now.backing and leg.side * (now.x - leg.x) > -4


def _judge_run_up(now: Situation) -> None:
    """Back away, once, if the leg's speed cannot be reached from here."""
    leg = now.leg
    if leg.least_speed < 40 or now.backed:
        return
    way, speed = leg.side * (leg.x - now.x), leg.side * now.vx
    if speed < 0:
        way += speed**2 / (2 * FULL_BRAKING)
    else:
        way -= speed * morph_seconds(now.height, leg.height)
    energy = (max(speed, 0) ** 2 + 2 * ACCELERATION * way) / leg.least_speed**2
    if not now.backing:
        now.backing = energy < 0.9 and speed < braking_speed(way - 10, 20)
    elif energy > 1.15 or _way_back(now) < 8 or now.still_frames > 25:
        now.backing, now.backed = False, True


def _way_back(now: Situation) -> float:
    return now.leg.side * (now.x - now.leg.stretch.end(-now.leg.side)) - 12


def _is_shape_due(now: Situation) -> bool:
    """Whether the leg's place is near enough, and the way to it clear enough, to take up the leg's shape."""
    leg, x, distance = now.leg, now.x, abs(now.leg.x - now.x)
    if not leg.height or leg.task is Task.DROP:
        return False
    if distance < now.width / 2 + 12 and not now.terrain.gap_between(leg.stretch, x - 40, x + 40):
        return True
    # It is harder to begin than to go on, or noise would have it morph back and forth for ever.
    has_begun = now.wanted_height == leg.height
    due = (160 if has_begun else 64) + 0.6 * max(abs(now.vx), leg.top_speed) + leg.least_speed**2 / 250
    first_x = x + 0.1 * now.vx + (0 if has_begun else 6 * sign(x - leg.x))
    return distance < due and now.terrain.can_stand(leg.stretch, first_x, leg.x, leg.height)


def _sliding_height(now: Situation) -> float:
    """Square until a gap or a low roof comes up. It then stays flat, since morphing takes frames from pushing."""
    if now.wanted_height == FLAT or now.height < FLAT + 8:
        return FLAT
    heading = -now.leg.side if now.backing else sign(now.leg.x - now.x)
    ahead = now.x + heading * (40 + 0.6 * abs(now.vx))
    return SQUARE if now.terrain.can_stand(now.leg.stretch, now.x + 0.3 * now.vx, ahead, SQUARE) else FLAT


def _sliding_speed(now: Situation) -> float:
    leg = now.leg
    if now.backing:
        return -leg.side * braking_speed(_way_back(now))
    offset = _goal(now) - now.x
    if leg.task in (Task.DROP, Task.WAIT):
        return sign(offset) * min(braking_speed(abs(offset) - 2), GAIN * abs(offset))
    distance = abs(offset) - 0.8 * abs(now.vx) * morph_seconds(now.height, now.wanted_height)
    if leg.task is Task.TAKE:
        passing = leg.top_speed if sign(offset) == leg.side else 0
        touching = 0 if passing or leg.height else now.width / 2  # it can turn back once its nose is there
        speed = braking_speed(distance - touching, passing)
        return sign(offset) * clamp(speed, min(30, GAIN * abs(offset)), TOP_SPEED)
    is_ready = leg.task is Task.LEAP or now.height > leg.height - 16 or not now.can_morph
    return leg.side * min(braking_speed(distance, leg.top_speed if is_ready or distance > 30 else 0), TOP_SPEED)


def _goal(now: Situation) -> float:
    """The leg's place, or the nearest to it at which all of the rectangle is out from under a low roof, to grow."""
    leg = now.leg
    if leg.task is not Task.TAKE or now.height >= leg.height:
        return leg.x
    left, right = leg.headroom
    reach = min(now.width / 2 + 5, (right - left) / 2)
    return clamp(leg.x, left + reach, right - reach)


def _must_cross_gap(now: Situation, heading: int) -> bool:
    gap = now.terrain.gap_between(now.leg.stretch, *sorted((now.x + heading * 80, now.x + heading * 160)))
    return gap is not None and gap.width > RISKY_GAP and heading * (now.leg.x - gap.middle) > gap.width


def _tipping_speed(now: Situation) -> float:
    leg = now.leg
    is_over = leg.side * (now.x - leg.target.end(-leg.side)) >= 10
    return _onward_speed(now) if is_over else leg.side * TOP_SPEED


def _flight_speed(now: Situation) -> float:
    leg = now.leg
    seconds = max(fall_seconds(leg.target.ground - now.bottom, now.vy), 0.1)
    if leg.task is Task.DROP and now.top < leg.stretch.ground + 16:
        speed = GAIN * (leg.x - now.x)
    elif leg.shaft and seconds > 0.35 and not leg.aims:
        speed = 3 * (leg.x + leg.side * (now.width / 2 + 6) - now.x)
    else:
        speed = _aimed(now, _passing_through(now, _onward_speed(now), *leg.landing, seconds))
    side_x = now.x + sign(speed) * (now.width / 2 + 2)
    is_clear = now.terrain.has_room(side_x - 3, side_x + 3, now.bottom - 4, now.height - 4)
    return speed if is_clear else 0  # a wall's friction would turn it


def _aimed(now: Situation, speed: float) -> float:
    """The nearest speed to `speed` that takes the next diamond on the way down."""
    for bit, (x, y) in now.leg.aims:
        if not now.taken & bit and y > now.top - 20:
            reach = now.width / 2 + 10
            return _passing_through(now, speed, x - reach, x + reach, max(fall_seconds(y - now.y, now.vy), 0.15))
    return speed


def _passing_through(now: Situation, speed: float, left: float, right: float, seconds: float) -> float:
    return clamp(speed, (left - now.x) / seconds, (right - now.x) / seconds)


def _onward_speed(now: Situation) -> float:
    if now.leg.then is None:
        return 0.0
    heading = sign(now.leg.then.x - now.x)
    return heading * AIR_BRAKING * speed_towards(now.leg.then, now.x, heading)
