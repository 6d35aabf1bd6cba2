"""The circle on its own platforms, and how the two keep out of each other's way.

A character with nothing to do gives way to one with a move. Where there is no room for that, or both have moves and
must cross, the circle hops over the rectangle.
"""

from libc.math cimport INFINITY, M_PI_2, fabs
from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport (
    CATCH_SHARE,
    DROP_MARGIN,
    PASSING_MARGIN,
    TAKEOFF_SLACK,
    UNDER_WAY_SPEED,
    Intent,
    Setpoint,
    Zone,
    approach,
    including,
    no_zone,
    reachable_speed,
    rest,
    roll,
    stop_at,
    way_out,
)
from gfcore_ext.control.cooperative.plan cimport Plan, count_passes, has_left, leave, must_swap, next_place
from gfcore_ext.control.cooperative.situation cimport Circle, Rectangle, Situation, is_level_with, rolling_speed
from gfcore_ext.control.cooperative.takeoff cimport can_hop, passing_zone, reconsider, rising_zone, should_jump
from gfcore_ext.control.rectangle.task cimport LAUNCHED
from gfcore_ext.core.constants cimport (
    CHARACTER_RESTITUTION,
    CIRCLE_RADIUS,
    FLAT_HEIGHT,
    GRAVITY,
    JUMP_SPEED,
    OBSTACLE_RESTITUTION,
    RECTANGLE_SIDE,
    ROLL_SPEED,
)
from gfcore_ext.graphs.circle.flight cimport ACCELERATION, Motion
from gfcore_ext.graphs.cooperative.moves cimport (
    DOUBLE_JUMP,
    ROLL_OFF,
    WAIT,
    Move,
    is_jump,
    landing_from,
    nearest_takeoff,
    roll_seconds,
)
from gfcore_ext.graphs.cooperative.places cimport (
    Place,
    catching_stance,
    end_of,
    half_width,
    inside,
    is_open,
    is_seat,
    middle,
)
from gfcore_ext.graphs.rectangle.dynamics cimport (
    BRAKING as SLIDE_BRAKING,
    clamp,
    fall_seconds,
    runway,
    side_of,
    slide_seconds,
    speed_after,
)
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH
from gfcore_ext.physics.types cimport CIRCLE, JUMP as JUMP_KEY, NOTHING, RECTANGLE

cdef enum:
    HOP_GAP = 40           # px, and HOP_SECONDS ahead, the circle looks for a hop
    STANDSTILL = 10        # frames
    BRINK = 10             # px
    FOLLOWING_BRAKING = 110

cdef extern from *:
    const double HOP_SECONDS "0.8"
    const double BOUNCE_SECONDS "0.3"  # added to a bounce, for the smaller ones that follow


cdef inline double clearance(const Situation* now) noexcept nogil:
    return now.rectangle.width / 2 + CIRCLE_RADIUS + PASSING_MARGIN


cdef inline bint can_pass(const Situation* now, double x) noexcept nogil:
    """Whether the rectangle can get to `x` before the circle, which is in flight, is level with it."""
    cdef double seconds = now.top.seconds if now.seat != NOWHERE else now.ground.seconds
    if now.circle.y + CIRCLE_RADIUS > now.rectangle.top:
        return now.circle.vy > 0
    return slide_seconds(now.rectangle.x, now.rectangle.vx, x, 0) < seconds + BOUNCE_SECONDS


cdef double give_way(const Situation* now, double post, Zone zone, int side) noexcept nogil:
    cdef const Place* ledge = &now.layout.places[now.ledge]
    cdef double x = now.rectangle.x, reach = clearance(now)
    if zone.low - reach > max(x, post) or zone.high + reach < min(x, post):
        return post
    cdef double left = way_out(ledge, zone, reach, -1), right = way_out(ledge, zone, reach, 1)
    if side == 0:
        side = -1 if fabs(left - x) / 2 + fabs(left - post) < fabs(right - x) / 2 + fabs(right - post) else 1
        if now.airborne and not can_pass(now, right if side > 0 else left):
            side = side_of(x + now.rectangle.vx * HOP_SECONDS - (zone.low + zone.high) / 2)
    if (right if side > 0 else left) == INFINITY:
        return x
    return max(post, right) if side > 0 else min(post, left)


cdef bint is_catcher_ready(const Situation* now, const Move* move, double x, double vx) noexcept nogil:
    cdef double takeoff = nearest_takeoff(move, x, vx, move.speed, ACCELERATION)
    cdef double post = catching_stance(&now.layout.places[move.target], landing_from(move, takeoff)).x
    cdef double seconds = roll_seconds(x, vx, takeoff, move.speed, ACCELERATION) + CATCH_SHARE * move.seconds
    if move.blocked:  # it waits to one side
        post = clamp(now.rectangle.x, post - 2 * clearance(now), post + 2 * clearance(now))
        seconds -= CATCH_SHARE * move.seconds
    return slide_seconds(now.rectangle.x, now.rectangle.vx, post, 0) < seconds + BOUNCE_SECONDS * move.blocked * 4


cdef Setpoint travel(const Situation* now, Plan* plan, const Place* place) noexcept nogil:
    """How the circle should move from its next contact on."""
    cdef const Move* move = &plan.move
    cdef double x = now.ground.x if now.platform != NOWHERE else now.circle.x, vx = rolling_speed(&now.circle, 0), limit
    cdef bint ready = plan.style.first != RECTANGLE or not plan.progress.busy[RECTANGLE]
    cdef Setpoint setpoint
    if now.airborne:
        vx = reachable_speed(&now.ground, move.speed)
    if move.kind == WAIT or has_left(plan) or not ready:
        setpoint = rest(place, x, plan.posts[CIRCLE], ROLL_BRAKING)
    else:
        reconsider(now, plan, x, vx, ACCELERATION)
        plan.progress.cleared |= plan.progress.motionless > STANDSTILL
        ready = plan.progress.cleared != 0 or not is_seat(now.layout, move.target) or is_catcher_ready(now, move, x, vx)
        setpoint = approach(place, move, move.speed, x, vx, ACCELERATION, ROLL_BRAKING, ready)
        if not now.airborne:
            count_passes(plan, setpoint)
    if now.airborne:  # it cannot brake until the bounce after
        limit = fabs(setpoint.aim - x) / (
            (CHARACTER_RESTITUTION + OBSTACLE_RESTITUTION) * now.ground.vy / GRAVITY + BOUNCE_SECONDS
        )
        limit = max(limit, fabs(move.speed) * (setpoint.speed * move.speed > 0 and not has_left(plan)))
        setpoint.speed = clamp(setpoint.speed, -limit, limit)
    return setpoint


cdef Zone circle_zone(const Situation* now, const Plan* plan, const Place* place, double aim) noexcept nogil:
    """Where the circle is going to be level with the rectangle."""
    cdef const Move* move = &plan.move
    cdef const Circle* circle = &now.circle
    cdef Zone zone = no_zone()
    cdef double takeoff
    if now.airborne:
        zone = rising_zone(now, plan)
        if now.seat != NOWHERE:
            zone = including(zone, now.top.x)
    if is_jump(move) and not has_left(plan):
        takeoff = clamp(aim, move.x - move.leeway, move.x + move.leeway)
        if zone.low > zone.high or is_level_with(place, &now.layout.places[now.ledge]):
            zone = join(
                zone, passing_zone(
                    now, Motion(takeoff, place.y - CIRCLE_RADIUS, move.speed, -JUMP_SPEED, 0), move.kind == DOUBLE_JUMP
                )
            )
    if is_level_with(place, &now.layout.places[now.ledge]):
        if move.kind == ROLL_OFF and next_place(plan) == move.source:
            zone = including(zone, move.x + side_of(move.speed) * CIRCLE_RADIUS)
        zone = including(including(zone, aim), now.ground.x if now.platform != NOWHERE else circle.x)
    return zone


cdef inline Zone join(Zone one, Zone other) noexcept nogil:
    return Zone(min(one.low, other.low), max(one.high, other.high))


cdef Intent stand_by(const Situation* now, const Plan* plan, const Place* place, double aim) noexcept nogil:
    """The rectangle waits at its post, or for the circle's landing, but out of the circle's way."""
    cdef const Move* move = &plan.move
    cdef const Place* ledge = &now.layout.places[now.ledge]
    cdef double x = now.rectangle.x, post = plan.posts[RECTANGLE], height = min(
        now.rectangle.height, <double>RECTANGLE_SIDE
    )
    cdef bint alongside = is_level_with(place, ledge) and not now.airborne
    if move.kind != WAIT and is_seat(now.layout, move.target):
        post = landing_from(move, clamp(aim, move.x - move.leeway, move.x + move.leeway))
        post = catching_stance(&now.layout.places[move.target], post).x
    if post >= 0 and (must_swap(now, plan) or not plan.side):
        height = FLAT_HEIGHT
    post = inside(ledge, post if post >= 0 else x, DROP_MARGIN)
    if alongside and must_swap(now, plan):
        aim = now.circle.x  # the two must change sides
    post = give_way(now, post, circle_zone(now, plan, place, aim), side_of(x - now.circle.x) * alongside)
    return Intent(stop_at(x, post, WAITING_BRAKING), height, ledge)


cdef Setpoint stand_clear(const Situation* now, const Plan* plan, const Place* place, Setpoint setpoint) noexcept nogil:
    """Keep the circle out of the rectangle's way along its ledge, and of where it will come down."""
    cdef double x = now.circle.x, reach = half_width(FLAT_HEIGHT) + CIRCLE_RADIUS + PASSING_MARGIN, left, right
    cdef int side = side_of(x - now.rectangle.x)
    cdef Zone zone = Zone(plan.landing_low, plan.landing_high)
    if now.ledge != NOWHERE and plan.task.phase != LAUNCHED and is_level_with(place, &now.layout.places[now.ledge]):
        zone = including(including(no_zone(), now.rectangle.x), plan.task.x)
        zone = including(zone, now.rectangle.x + side_of(now.rectangle.vx) * runway(now.rectangle.vx, SLIDE_BRAKING))
    elif zone.low > zone.high or zone.low - reach > max(x, setpoint.aim) or zone.high + reach < min(x, setpoint.aim):
        return setpoint
    else:
        left, right = way_out(place, zone, reach, -1), way_out(place, zone, reach, 1)
        side = -1 if fabs(left - x) < fabs(right - x) else 1
    cdef double spot = way_out(place, zone, reach, side)
    if spot == INFINITY or side * (setpoint.aim - spot) >= 0:
        return setpoint
    return stop_at(x, spot, ROLL_BRAKING)


cdef int share_floor(const Situation* now, Plan* plan, Setpoint setpoint, double partner_aim) noexcept nogil:
    """Roll, but hop over the rectangle or stay behind it."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(rectangle.x - now.circle.x)
    cdef double gap = fabs(rectangle.x - now.circle.x) - rectangle.width / 2 - CIRCLE_RADIUS
    cdef double closing = side * (now.circle.vx - rectangle.vx)
    cdef bint must_cross = side * (partner_aim - setpoint.aim) < rectangle.width / 2 + CIRCLE_RADIUS - PASSING_MARGIN
    cdef bint jumps_first = is_jump(&plan.move) and not has_left(plan) and not must_cross and side * plan.move.speed > 0 and (
        side * (rectangle.x - setpoint.aim) > clearance(now)
    )
    if jumps_first or now.circle.y + CIRCLE_RADIUS < rectangle.top:
        return roll(&now.circle, setpoint.speed, 0)
    if must_cross and gap < HOP_GAP + HOP_SECONDS * max(closing, 0.0) and can_hop(now):
        plan.progress.hops += now.circle.vy > -JUMP_SPEED / 2
        return JUMP_KEY
    cdef double limit = side * rectangle.vx + speed_after(0, FOLLOWING_BRAKING, gap - PITCH)
    return roll(&now.circle, side * min(side * setpoint.speed, limit), 0)


cdef int boost(const Situation* now, const Plan* plan, Setpoint setpoint) noexcept nogil:
    """Wait at the foot of the step, and jump when the rectangle is leaning on the circle."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(plan.task.speed)
    cdef double lean = side * rectangle.lean + M_PI_2 * (rectangle.width > rectangle.height)
    cdef bint is_on_top = rectangle.y < now.circle.y and side * (
        rectangle.x - plan.posts[CIRCLE]
    ) < 2 * CIRCLE_RADIUS - PASSING_MARGIN
    if plan.task.phase == LAUNCHED and lean > plan.style.boost_lean and is_on_top:
        return JUMP_KEY
    return roll(&now.circle, setpoint.speed, 0)


cdef inline bint is_on_the_brink(const Situation* now, const Place* place) noexcept nogil:
    """Whether the circle is about to come down on the very corner of its platform, where only full spin can help."""
    cdef double height = place.y - CIRCLE_RADIUS - now.circle.y
    cdef double x = now.circle.x + now.circle.vx * fall_seconds(height, now.circle.vy)
    cdef int side = side_of(x - middle(place))
    return now.airborne and now.circle.vy > 0 and height > 0 and is_open(place, side) and (
        -BRINK < side * (x - end_of(place, side)) < 2 * BRINK and side * now.circle.vx > -UNDER_WAY_SPEED
    )


cdef int roll_on(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef const Place* place = &now.layout.places[next_place(plan)]
    cdef Setpoint setpoint = travel(now, plan, place)
    cdef bint has_task = plan.progress.busy[RECTANGLE] and plan.progress.driving
    cdef bint alongside = now.ledge != NOWHERE and is_level_with(place, &now.layout.places[now.ledge])
    if now.ledge != NOWHERE and not has_task:
        intent[0] = stand_by(now, plan, place, setpoint.aim)
    if plan.boosts and has_task:
        return boost(now, plan, setpoint)
    if not has_left(plan) and now.platform == move.source and plan.progress.busy[CIRCLE]:
        if is_jump(move) and should_jump(now, plan, wanted, setpoint.arrived and not now.airborne):
            leave(now, plan)
            return JUMP_KEY
        if move.kind == ROLL_OFF and (now.circle.x - move.x) * side_of(move.speed) > -TAKEOFF_SLACK and now.circle.vx * move.speed > 0:
            leave(now, plan)
    if is_on_the_brink(now, place):
        return roll(&now.circle, side_of(middle(place) - now.circle.x) * ROLL_SPEED, 0)
    if now.airborne and now.platform != NOWHERE and now.ground.bounces:
        return NOTHING  # keeps the spin that the forecast bounces assume
    if has_task and now.platform != NOWHERE and (not plan.progress.busy[CIRCLE] or plan.task.phase == LAUNCHED):
        setpoint = stand_clear(now, plan, place, setpoint)
    if not alongside or now.platform == NOWHERE:
        return roll(&now.circle, setpoint.speed, 0)
    return share_floor(
        now, plan, setpoint, plan.task.x if has_task else plan.posts[RECTANGLE] if plan.side else intent.setpoint.aim
    )
