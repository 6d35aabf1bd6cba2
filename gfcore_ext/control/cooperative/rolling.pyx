"""The circle on its own platforms: the run-up to a take-off, by bang-bang control, and the spin for a landing."""

from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.boosting cimport should_boost
from gfcore_ext.control.cooperative.feedback cimport (
    CATCH_SHARE,
    ROLL_BRAKING,
    TAKEOFF_SLACK,
    UNDER_WAY_SPEED,
    WIDE_LEEWAY,
    Intent,
    Setpoint,
    approach,
    reachable_speed,
    rest,
    roll,
)
from gfcore_ext.control.cooperative.passing cimport clearance, share_floor, stand_by, stand_clear
from gfcore_ext.control.cooperative.plan cimport NO_HELP, Plan, Progress, count_passes, has_left, leave, next_place
from gfcore_ext.control.cooperative.situation cimport Circle, Rectangle, Situation, is_level_with, rolling_speed
from gfcore_ext.control.cooperative.takeoff cimport reconsider, should_jump
from gfcore_ext.control.rectangle.task cimport LAUNCHED
from gfcore_ext.core.constants cimport CHARACTER_RESTITUTION, CIRCLE_RADIUS, GRAVITY, OBSTACLE_RESTITUTION, ROLL_SPEED
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative.moves cimport (
    ROLL_OFF,
    WAIT,
    Move,
    is_jump,
    is_on_brink,
    landing_from,
    nearest_takeoff,
    roll_seconds,
    rolling_rate,
)
from gfcore_ext.graphs.cooperative.places cimport Place, catching_stance, end_of, is_open, is_seat, middle
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, fall_seconds, side_of, slide_seconds
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.physics.types cimport CIRCLE, JUMP as JUMP_KEY, NOTHING, RECTANGLE

cdef enum:
    STANDSTILL = 10  # frames
    BRINK = 10       # px

cdef extern from *:
    const double BOUNCE_SECONDS "0.3"  # added to a bounce, for the smaller ones that follow
    const double ASIDE_SECONDS "1.2"   # that the rectangle may still need to reach its post beside a take-off


cdef bint is_catcher_ready(const Situation* now, const Move* move, double x, double vx) noexcept nogil:
    cdef double takeoff = nearest_takeoff(move, x, vx, move.speed, ACCELERATION)
    cdef double post = catching_stance(&now.layout.places[move.target], landing_from(move, takeoff)).x
    cdef double seconds = roll_seconds(x, vx, takeoff, move.speed, ACCELERATION)
    seconds += ASIDE_SECONDS if move.blocked else CATCH_SHARE * move.seconds
    if move.blocked:
        post = clamp(now.rectangle.x, post - 2 * clearance(now), post + 2 * clearance(now))
    return slide_seconds(now.rectangle.x, now.rectangle.vx, post, 0) < seconds


cdef Setpoint run_up(const Situation* now, Plan* plan, const Place* place, double x) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef double vx = reachable_speed(&now.ground, move.speed) if now.airborne else rolling_speed(&now.circle, 0)
    reconsider(now, plan, x, vx, ACCELERATION)
    plan.progress.cleared |= plan.progress.motionless > STANDSTILL or not is_seat(now.layout, move.target)
    cdef bint ready = plan.progress.cleared != 0 or is_catcher_ready(now, move, x, vx)
    # A bouncing circle might hop right over a narrow take-off.
    ready &= not now.airborne or (move.leeway > WIDE_LEEWAY and not is_on_brink(place, move))
    cdef Setpoint setpoint = approach(place, move, move.speed, x, vx, rolling_rate(move.speed), ROLL_BRAKING, ready)
    if not now.airborne:
        count_passes(plan, setpoint, x, vx)
    return setpoint


cdef Setpoint travel(const Situation* now, Plan* plan, const Place* place) noexcept nogil:
    """How the circle should move from its next contact on."""
    cdef double x = now.ground.x if now.platform != NOWHERE else now.circle.x, hop, limit
    cdef bint waits = plan.style.first == RECTANGLE and plan.progress.busy[RECTANGLE] != 0
    waits |= plan.move.kind == WAIT or has_left(plan)
    cdef Setpoint setpoint = rest(place, x, plan.posts[CIRCLE], ROLL_BRAKING) if waits else run_up(now, plan, place, x)
    if now.airborne:  # it cannot brake until the bounce after
        hop = (CHARACTER_RESTITUTION + OBSTACLE_RESTITUTION) * now.ground.vy / GRAVITY + BOUNCE_SECONDS
        limit = fabs(setpoint.aim - x) / hop
        if not waits and setpoint.speed * plan.move.speed > 0:
            limit = max(limit, fabs(plan.move.speed))
        setpoint.speed = clamp(setpoint.speed, -limit, limit)
    return setpoint


cdef inline bint lands_on_corner(const Situation* now, const Place* place) noexcept nogil:
    """Whether the circle is about to come down on the very corner of its platform, where only full spin can help."""
    cdef double height = place.y - CIRCLE_RADIUS - now.circle.y
    if not (now.airborne and now.circle.vy > 0 and height > 0):
        return False
    cdef double x = now.circle.x + now.circle.vx * fall_seconds(height, now.circle.vy)
    cdef int side = side_of(x - middle(place))
    return is_open(place, side) and side * now.circle.vx > -UNDER_WAY_SPEED and (
        -BRINK < side * (x - end_of(place, side)) < 2 * BRINK
    )


cdef inline bint is_pinned(const Situation* now) noexcept nogil:
    """Whether the rectangle lies on the circle, or leans on it."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef double reach = max(rectangle.width, rectangle.height) / 2 + CIRCLE_RADIUS
    return rectangle.y < now.circle.y and hypot(now.circle.x - rectangle.x, now.circle.y - rectangle.y) < reach


cdef inline bint is_at_edge(const Circle* circle, const Move* move) noexcept nogil:
    return side_of(move.speed) * (circle.x - move.x) > -TAKEOFF_SLACK and circle.vx * move.speed > 0


cdef int roll_on(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef const Circle* circle = &now.circle
    cdef const Progress* progress = &plan.progress
    cdef const Place* place = &now.layout.places[next_place(plan)]
    cdef Setpoint setpoint = travel(now, plan, place)
    if now.ledge != NOWHERE and not progress.driving:
        intent[0] = stand_by(now, plan, place, setpoint.aim)
    if plan.help != NO_HELP and progress.driving:
        return JUMP_KEY if should_boost(now, plan) else roll(circle, setpoint.speed, 0)

    if not has_left(plan) and now.platform == move.source and progress.busy[CIRCLE]:
        if is_jump(move) and should_jump(now, plan, wanted, setpoint.arrived and not now.airborne):
            leave(now, plan)
            return JUMP_KEY
        if move.kind == ROLL_OFF and is_at_edge(circle, move):
            leave(now, plan)
    if progress.rectangle_lost > STANDSTILL and is_pinned(now):
        return roll(circle, side_of(circle.x - now.rectangle.x) * ROLL_SPEED, 0)
    if lands_on_corner(now, place):
        return roll(circle, side_of(middle(place) - circle.x) * ROLL_SPEED, 0)
    if now.platform == NOWHERE:
        return roll(circle, setpoint.speed, 0)
    if now.airborne and now.ground.bounces:
        return NOTHING  # keeps the spin that the forecast bounces assume

    if progress.driving and (not progress.busy[CIRCLE] or plan.task.phase == LAUNCHED):
        setpoint = stand_clear(now, plan, place, setpoint)
    if now.ledge == NOWHERE or not is_level_with(place, &now.layout.places[now.ledge]):
        return roll(circle, setpoint.speed, 0)
    if progress.driving:
        return share_floor(now, plan, setpoint, plan.task.x)
    return share_floor(now, plan, setpoint, plan.posts[RECTANGLE] if plan.side else intent.setpoint.aim)
