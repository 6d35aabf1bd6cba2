"""How the two keep out of each other's way.

A character with nothing to do gives way to one with a move. Where there is no room for that, or both have moves and
must cross, the circle hops over the rectangle.
"""

from libc.math cimport INFINITY, fabs

from gfcore_ext.control.cooperative.feedback cimport (
    DROP_MARGIN,
    ROLL_BRAKING,
    WAITING_BRAKING,
    Intent,
    Setpoint,
    Zone,
    including,
    joined,
    no_zone,
    roll,
    stop_at,
    way_out,
)
from gfcore_ext.control.cooperative.plan cimport NO_HELP, Plan, has_left, must_swap, next_place
from gfcore_ext.control.cooperative.situation cimport Rectangle, Situation, is_level_with
from gfcore_ext.control.cooperative.takeoff cimport can_hop, passing_zone, rising_zone
from gfcore_ext.control.rectangle.task cimport LAUNCHED
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FLAT_HEIGHT, JUMP_SPEED, RECTANGLE_SIDE
from gfcore_ext.graphs.circle.flight cimport Landing, Motion
from gfcore_ext.graphs.cooperative.flights cimport PASSING_MARGIN
from gfcore_ext.graphs.cooperative.moves cimport (
    DOUBLE_JUMP,
    ROLL_OFF,
    WAIT,
    Move,
    direct_way,
    is_jump,
    landing_from,
    nearest_in,
)
from gfcore_ext.graphs.cooperative.places cimport Place, catching_stance, half_width, inside, is_seat
from gfcore_ext.graphs.rectangle.dynamics cimport BRAKING as SLIDE_BRAKING, runway, side_of, slide_seconds, speed_after
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH
from gfcore_ext.physics.types cimport JUMP as JUMP_KEY, RECTANGLE

cdef enum:
    HOP_GAP = 40             # px, and HOP_SECONDS ahead, the circle looks for a hop
    FOLLOWING_BRAKING = 110  # px/s²
    EITHER_SIDE = 0

cdef extern from *:
    const double HOP_SECONDS "0.8"
    const double REACTION_SECONDS "0.3"


cdef inline bint is_above(const Situation* now) noexcept nogil:
    return now.circle.y + CIRCLE_RADIUS < now.rectangle.top + PITCH


cdef inline double gap_between(const Situation* now) noexcept nogil:
    return fabs(now.rectangle.x - now.circle.x) - now.rectangle.width / 2 - CIRCLE_RADIUS


cdef int reachable_side(const Situation* now, int side) noexcept nogil:
    """`side`, unless the rectangle would have to cross the circle's flight for it, and has no time to."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef const Landing* landing = &now.top if now.seat != NOWHERE else &now.ground
    cdef double flight = landing.x if is_above(now) else now.circle.x
    cdef int own = side_of(rectangle.x + rectangle.vx * REACTION_SECONDS - flight)
    if not now.airborne or own == side or (now.circle.y > rectangle.y and now.circle.vy > 0):
        return side
    cdef double seconds = slide_seconds(rectangle.x, rectangle.vx, flight + side * clearance(now), 0)
    return side if is_above(now) and seconds < landing.seconds + REACTION_SECONDS else own


cdef double give_way(const Situation* now, double post, Zone zone, int side) noexcept nogil:
    """Where the rectangle should head instead of `post`, so as to keep to one side of a zone."""
    cdef const Place* ledge = &now.layout.places[now.ledge]
    cdef double x = now.rectangle.x, reach = clearance(now)
    if zone.low - reach > max(x, post) or zone.high + reach < min(x, post):
        return post
    cdef double left = way_out(ledge, zone, reach, -1), right = way_out(ledge, zone, reach, 1)
    if side == EITHER_SIDE:
        side = -1 if fabs(left - x) / 2 + fabs(left - post) < fabs(right - x) / 2 + fabs(right - post) else 1
        side = reachable_side(now, side)
    if (right if side > 0 else left) == INFINITY:
        return x
    return max(post, right) if side > 0 else min(post, left)


cdef void let_rise(const Situation* now, const Plan* plan, Intent* intent) noexcept nogil:
    cdef double aim = give_way(now, intent.setpoint.aim, rising_zone(now, plan), EITHER_SIDE)
    if aim != intent.setpoint.aim:
        intent.setpoint = stop_at(now.rectangle.x, aim, WAITING_BRAKING)


cdef Zone circle_zone(const Situation* now, const Plan* plan, const Place* place, double aim) noexcept nogil:
    """Where the circle is going to be level with the rectangle."""
    cdef const Move* move = &plan.move
    cdef bint is_level = is_level_with(place, &now.layout.places[now.ledge])
    cdef Zone zone = no_zone()
    cdef Motion jump
    if now.airborne:
        zone = rising_zone(now, plan)
        if now.seat != NOWHERE:
            zone = including(zone, now.top.x)
    if is_jump(move) and not has_left(plan) and (is_level or zone.low > zone.high):
        jump = Motion(x=nearest_in(move, aim), y=place.y - CIRCLE_RADIUS, vx=move.speed, vy=-JUMP_SPEED, rim=0)
        zone = joined(zone, passing_zone(now, jump, move.kind == DOUBLE_JUMP))
    if not is_level:
        return zone
    if move.kind == ROLL_OFF and next_place(plan) == move.source:
        zone = including(zone, move.x + side_of(move.speed) * CIRCLE_RADIUS)
    return including(including(zone, aim), now.ground.x if now.platform != NOWHERE else now.circle.x)


cdef Intent stand_by(const Situation* now, const Plan* plan, const Place* place, double aim) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef const Place* ledge = &now.layout.places[now.ledge]
    cdef double x = now.rectangle.x, post = plan.posts[RECTANGLE]
    cdef double height = min(now.rectangle.height, <double>RECTANGLE_SIDE)
    cdef bint swaps = must_swap(now, plan)
    cdef int side = side_of(x - now.circle.x) if is_level_with(place, ledge) and not now.airborne else EITHER_SIDE
    if move.kind != WAIT and is_seat(now.layout, move.target):
        post = catching_stance(&now.layout.places[move.target], landing_from(move, nearest_in(move, aim))).x
    if post >= 0 and (swaps or not plan.side):
        height = FLAT_HEIGHT
    post = inside(ledge, post if post >= 0 else x, DROP_MARGIN)
    if not (swaps and is_above(now)):
        post = give_way(now, post, circle_zone(now, plan, place, now.ground.x if swaps else aim), side)
    return Intent(stop_at(x, post, WAITING_BRAKING), height, ledge)


cdef Setpoint stand_clear(const Situation* now, const Plan* plan, const Place* place, Setpoint setpoint) noexcept nogil:
    cdef const Rectangle* rectangle = &now.rectangle
    cdef double x = now.circle.x, reach = half_width(FLAT_HEIGHT) + CIRCLE_RADIUS + PASSING_MARGIN
    cdef int side = side_of(x - rectangle.x)
    cdef Zone zone = Zone(plan.landing_low, plan.landing_high)
    if now.ledge != NOWHERE and plan.task.phase != LAUNCHED and is_level_with(place, &now.layout.places[now.ledge]):
        zone = including(including(no_zone(), rectangle.x), plan.task.x)
        zone = including(zone, rectangle.x + direct_way(rectangle.vx, 0, SLIDE_BRAKING))
    elif zone.low - reach > max(x, setpoint.aim) or zone.high + reach < min(x, setpoint.aim):
        return setpoint
    else:
        side = -1 if fabs(way_out(place, zone, reach, -1) - x) < fabs(way_out(place, zone, reach, 1) - x) else 1
    cdef double spot = way_out(place, zone, reach, side)
    return setpoint if spot == INFINITY or side * (setpoint.aim - spot) >= 0 else stop_at(x, spot, ROLL_BRAKING)


cdef int share_floor(const Situation* now, Plan* plan, Setpoint setpoint, double partner_aim) noexcept nogil:
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(rectangle.x - now.circle.x)
    cdef double closing = max(side * (now.circle.vx - rectangle.vx), 0.0)
    cdef bint must_cross = side * (partner_aim - setpoint.aim) < clearance(now) - 2 * PASSING_MARGIN
    cdef bint runs_up = is_jump(&plan.move) and not has_left(plan) and side * plan.move.speed > 0
    if is_above(now) or (runs_up and not must_cross and side * (rectangle.x - setpoint.aim) > clearance(now)):
        return roll(&now.circle, setpoint.speed, 0)
    if must_cross and gap_between(now) < HOP_GAP + HOP_SECONDS * closing and can_hop(now):
        plan.progress.hops += now.circle.vy > -JUMP_SPEED / 2
        return JUMP_KEY
    cdef double limit = side * rectangle.vx + speed_after(0, FOLLOWING_BRAKING, gap_between(now) - PITCH)
    return roll(&now.circle, side * min(side * setpoint.speed, limit), 0)


cdef bint is_ramming(const Situation* now, const Plan* plan) noexcept nogil:
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(now.circle.x - rectangle.x)
    cdef double closing = side * (rectangle.vx - now.circle.vx)
    if plan.help != NO_HELP or plan.task.phase == LAUNCHED or plan.progress.rectangle_lost:
        return False
    if is_above(now) or now.circle.y > rectangle.top + rectangle.height or now.circle.vy < -JUMP_SPEED / 2:
        return False
    return min(closing, side * rectangle.vx) > 0 and (
        gap_between(now) < PASSING_MARGIN + runway(closing, WAITING_BRAKING)
    )
