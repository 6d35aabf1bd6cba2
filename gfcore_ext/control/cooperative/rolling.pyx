"""The circle on its own platforms, and how the two keep out of each other's way.

A character with nothing to do gives way to one with a move. Where there is no room for that, or both have moves and
must cross, the circle hops over the rectangle.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport (
    CATCH_SHARE,
    DROP_MARGIN,
    PASSING_MARGIN,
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
from gfcore_ext.control.cooperative.plan cimport Plan, has_left, leave, next_place
from gfcore_ext.control.cooperative.situation cimport (
    TOUCHING,
    Circle,
    Rectangle,
    Situation,
    is_level_with,
    rolling_speed,
)
from gfcore_ext.control.cooperative.takeoff cimport can_hop, passing_zone, reconsider, should_jump
from gfcore_ext.core.constants cimport (
    CHARACTER_RESTITUTION,
    CIRCLE_RADIUS,
    FLAT_HEIGHT,
    GRAVITY,
    JUMP_SPEED,
    OBSTACLE_RESTITUTION,
)
from gfcore_ext.graphs.circle.flight cimport ACCELERATION, Motion
from gfcore_ext.graphs.cooperative.moves cimport (
    ROLL_OFF,
    WAIT,
    Move,
    is_jump,
    landing_from,
    nearest_takeoff,
    roll_seconds,
)
from gfcore_ext.graphs.cooperative.places cimport Place, catching_stance, half_width, inside, is_seat
from gfcore_ext.graphs.rectangle.dynamics cimport (
    BRAKING as SLIDE_BRAKING,
    clamp,
    runway,
    side_of,
    slide_seconds,
    speed_after,
)
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH
from gfcore_ext.physics.types cimport CIRCLE, JUMP as JUMP_KEY, NOTHING, RECTANGLE

cdef enum:
    HOP_GAP = 40           # px, and HOP_SECONDS ahead, the circle looks for a hop
    FOLLOWING_BRAKING = 110

cdef extern from *:
    const double HOP_SECONDS "0.8"
    const double BOUNCE_SECONDS "0.3"  # added to a bounce, for the smaller ones that follow


cdef inline double clearance(const Situation* now) noexcept nogil:
    return now.rectangle.width / 2 + CIRCLE_RADIUS + PASSING_MARGIN


cdef double give_way(const Situation* now, double post, Zone zone, int side) noexcept nogil:
    cdef const Place* ledge = &now.layout.places[now.ledge]
    cdef double x = now.rectangle.x, reach = clearance(now)
    if zone.low - reach > max(x, post) or zone.high + reach < min(x, post):
        return post
    cdef double left = way_out(ledge, zone, reach, -1), right = way_out(ledge, zone, reach, 1)
    if side == 0:
        side = -1 if fabs(left - x) + fabs(left - post) / 4 < fabs(right - x) + fabs(right - post) / 4 else 1
        if now.airborne and now.circle.vy < 0 and now.circle.y + CIRCLE_RADIUS > now.rectangle.top:
            side = side_of(x - (zone.low + zone.high) / 2)  # it is too late to pass beneath
    if (right if side > 0 else left) == INFINITY:
        return x
    return max(post, right) if side > 0 else min(post, left)


cdef bint is_catcher_ready(const Situation* now, const Move* move, double x, double vx) noexcept nogil:
    cdef double takeoff = nearest_takeoff(move, x, vx, move.speed, ACCELERATION)
    cdef double post = catching_stance(&now.layout.places[move.target], landing_from(move, takeoff)).x
    cdef double seconds = roll_seconds(x, vx, takeoff, move.speed, ACCELERATION) + CATCH_SHARE * move.seconds
    return move.blocked or slide_seconds(now.rectangle.x, now.rectangle.vx, post, 0) < seconds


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
        ready = not is_seat(now.layout, move.target) or is_catcher_ready(now, move, x, vx)
        setpoint = approach(move, move.speed, x, vx, ACCELERATION, ROLL_BRAKING, ready)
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
        zone = passing_zone(now, Motion(circle.x, circle.y, circle.vx, circle.vy, circle.rim))
        if now.seat != NOWHERE:
            zone = including(zone, now.top.x)
    if is_jump(move) and not has_left(plan):
        takeoff = clamp(aim, move.x - move.leeway, move.x + move.leeway)
        if zone.low > zone.high or is_level_with(place, &now.layout.places[now.ledge]):
            zone = join(zone, passing_zone(now, Motion(takeoff, place.y - CIRCLE_RADIUS, move.speed, -JUMP_SPEED, 0)))
    if is_level_with(place, &now.layout.places[now.ledge]):
        zone = including(including(zone, aim), now.ground.x if now.platform != NOWHERE else circle.x)
    return zone


cdef inline Zone join(Zone one, Zone other) noexcept nogil:
    return Zone(min(one.low, other.low), max(one.high, other.high))


cdef Intent stand_by(const Situation* now, const Plan* plan, const Place* place, double aim) noexcept nogil:
    """The rectangle waits at its post, or for the circle's landing, but out of the circle's way."""
    cdef const Move* move = &plan.move
    cdef const Place* ledge = &now.layout.places[now.ledge]
    cdef double x = now.rectangle.x, post = plan.posts[RECTANGLE], height = now.rectangle.height
    cdef bint alongside = is_level_with(place, ledge) and not now.airborne
    if move.kind != WAIT and is_seat(now.layout, move.target):
        post = landing_from(move, clamp(aim, move.x - move.leeway, move.x + move.leeway))
        post = catching_stance(&now.layout.places[move.target], post).x
    if post >= 0 and not plan.boosts:
        height = FLAT_HEIGHT
    post = inside(ledge, post if post >= 0 else x, DROP_MARGIN)
    post = give_way(now, post, circle_zone(now, plan, place, aim), side_of(x - now.circle.x) * alongside)
    return Intent(stop_at(x, post, WAITING_BRAKING), height, ledge)


cdef Setpoint stand_clear(const Situation* now, const Plan* plan, const Place* place, Setpoint setpoint) noexcept nogil:
    """The circle has nothing to do, and the rectangle has."""
    cdef int side = side_of(now.circle.x - now.rectangle.x)
    cdef Zone zone = including(including(no_zone(), now.rectangle.x), plan.task.x)
    zone = including(zone, now.rectangle.x + side_of(now.rectangle.vx) * runway(now.rectangle.vx, SLIDE_BRAKING))
    cdef double spot = way_out(place, zone, half_width(FLAT_HEIGHT) + CIRCLE_RADIUS + PASSING_MARGIN, side)
    if spot == INFINITY or side * (setpoint.aim - spot) >= 0:
        return setpoint
    return stop_at(now.circle.x, spot, ROLL_BRAKING)


cdef int share_floor(const Situation* now, Setpoint setpoint, double partner_aim) noexcept nogil:
    """Roll, but hop over the rectangle or stay behind it."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(rectangle.x - now.circle.x)
    cdef double gap = fabs(rectangle.x - now.circle.x) - rectangle.width / 2 - CIRCLE_RADIUS
    cdef double closing = side * (now.circle.vx - rectangle.vx)
    cdef bint must_cross = side * (partner_aim - setpoint.aim) < rectangle.width / 2 + CIRCLE_RADIUS - PASSING_MARGIN
    if now.circle.y + CIRCLE_RADIUS < rectangle.top:
        return roll(&now.circle, setpoint.speed, 0)
    if must_cross and gap < HOP_GAP + HOP_SECONDS * max(closing, 0.0) and can_hop(now):
        return JUMP_KEY
    cdef double limit = side * rectangle.vx + speed_after(0, FOLLOWING_BRAKING, gap - PITCH)
    return roll(&now.circle, side * min(side * setpoint.speed, limit), 0)


cdef int boost(const Situation* now, const Plan* plan, Setpoint setpoint) noexcept nogil:
    """Wait at the foot of the step, and jump when the rectangle is leaning on the circle."""
    cdef double gap = fabs(now.rectangle.x - now.circle.x)
    if gap < plan.style.boost_gap and now.circle.airtime <= TOUCHING and now.rectangle.y < now.circle.y:
        return JUMP_KEY
    return roll(&now.circle, setpoint.speed, 0)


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
        if move.kind == ROLL_OFF and setpoint.arrived and not now.airborne:
            leave(now, plan)
    if now.airborne and now.platform != NOWHERE and now.ground.bounces:
        return NOTHING  # keeps the spin that the forecast bounces assume
    if not alongside or now.platform == NOWHERE:
        return roll(&now.circle, setpoint.speed, 0)
    if has_task and not plan.progress.busy[CIRCLE]:
        setpoint = stand_clear(now, plan, place, setpoint)
    return share_floor(now, setpoint, plan.task.x if has_task else intent.setpoint.aim)
