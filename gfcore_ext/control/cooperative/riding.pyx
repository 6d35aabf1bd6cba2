"""Catching and carrying the circle.

The rectangle is steered to the circle's next contact, and within the width of its top towards the take-off. The circle
sets its spin so that a bounce sends it the right way, and otherwise rolls to the rectangle's middle. The rectangle
stays flat until the take-off is near. It then rises, if it can just as the circle is at the top of a bounce: a morph
carries no speed, so that ends the bouncing at once.
"""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport (
    UNDER_WAY_SPEED,
    WIDE_LEEWAY,
    Intent,
    Setpoint,
    approach,
    reachable_speed,
    rest,
    roll,
)
from gfcore_ext.control.cooperative.plan cimport ANYWHERE, Plan, count_passes, has_left, leave, next_place
from gfcore_ext.control.cooperative.situation cimport Rectangle, Situation, rolling_speed
from gfcore_ext.control.cooperative.takeoff cimport reconsider, should_jump, would_work
from gfcore_ext.core.constants cimport CHARACTER_RESTITUTION, CIRCLE_RADIUS, FLAT_HEIGHT, GRAVITY
from gfcore_ext.graphs.cooperative.flights cimport SECOND_JUMP_FRAMES
from gfcore_ext.graphs.cooperative.moves cimport (
    CARRY_ACCELERATION,
    CARRY_BRAKING,
    CARRY_RATE,
    DOUBLE_JUMP,
    RIDE_ACROSS,
    ROLL_OFF,
    WAIT,
    Move,
    approach_speed,
    is_jump,
    nearest_takeoff,
    roll_seconds,
)
from gfcore_ext.graphs.cooperative.places cimport Place, catching_stance, end_of, is_open
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, morph_seconds, runway, side_of, speed_after, width_at
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, height_of
from gfcore_ext.physics.types cimport JUMP as JUMP_KEY, NOTHING

cdef enum:  # px/s
    HARD_IMPACT = 130      # a bounce this hard also brakes the rectangle, so the circle leads and the rectangle follows
    FOLLOWING_SPEED = 100  # the most that the rectangle can keep up with after one
    CENTRING_SPEED = 70
    FLYING_IMPACT = 330    # more than any bounce gives back
    CATCH_BRAKING = 200    # px/s²

cdef enum:  # px
    CORNER_MARGIN = 24     # of the top, which the rider is kept off
    RISING_MARGIN = 12
    DAMPING_HEIGHT = 156   # the most that it rises only to end a bounce
    HEIGHT_SLACK = 8
    EDGE_MARGIN = 4
    DAMPING_PATIENCE = 12  # frames

cdef extern from *:
    const double PLAY "0.6"            # the share of the top that the rectangle may use to lead its rider
    const double TRACKING_SECONDS "0.5"  # in which it makes up for an error
    const double EAGERNESS "0.6"       # it aims to be at a contact in this share of the time left
    const double CENTRING_GAIN "2.2"   # px/s for each px
    const double AIMING_SECONDS "1.0"  # from a jump to where it is aimed
    const double RISING_LEAD "0.2"     # seconds


cdef inline bint is_hard(const Situation* now) noexcept nogil:
    return now.top.vy > HARD_IMPACT


cdef inline bint is_flying(const Situation* now) noexcept nogil:
    """Whether the circle is in a flight of its own, and not just bouncing on the rectangle."""
    cdef double flat_top = now.rectangle.top + now.rectangle.height - FLAT_HEIGHT
    return speed_after(now.circle.vy, GRAVITY, flat_top - CIRCLE_RADIUS - now.circle.y) > FLYING_IMPACT or (
        now.circle.y > now.rectangle.top
    )


cdef inline double hop_seconds(const Situation* now) noexcept nogil:
    """From the next contact to the one after."""
    return 2 * CHARACTER_RESTITUTION * now.top.vy / GRAVITY


cdef Setpoint travel(const Situation* now, Plan* plan, const Place* seat) noexcept nogil:
    """How the two should move along the seat, from the next contact on."""
    cdef const Move* move = &plan.move
    cdef double x = now.rectangle.x, vx = now.rectangle.vx, limit
    cdef Setpoint setpoint
    if is_hard(now):
        x, vx = now.top.x, reachable_speed(&now.top, move.speed)
    if move.kind == RIDE_ACROSS and has_left(plan) and (move.landing - x) * move.speed > 0:
        return Setpoint(move.landing, move.speed, False)
    if move.kind == WAIT or has_left(plan):
        return rest(seat, x, ANYWHERE, CARRY_BRAKING)
    if not is_flying(now):
        reconsider(now, plan, now.circle.x, now.circle.vx, CARRY_RATE)
    cdef double speed = approach_speed(now.layout, move)
    cdef bint has_risen = now.rectangle.height > move.height - 2 * HEIGHT_SLACK
    cdef bint ready = not move.blocked or has_risen or side_of(speed) * vx > UNDER_WAY_SPEED
    setpoint = approach(seat, move, speed, x, vx, CARRY_ACCELERATION, CARRY_BRAKING, ready)
    if not is_hard(now):
        count_passes(plan, setpoint, x, vx)
        return setpoint
    limit = max(fabs(setpoint.aim - x) / hop_seconds(now), fabs(speed) * (setpoint.speed * speed > 0))
    setpoint.speed = clamp(setpoint.speed, -limit, limit)
    if is_jump(move) and move.leeway > WIDE_LEEWAY and not plan.style.careful:
        # A jump from the top of the next bounce will do, if it is headed for the same point as the planned one.
        setpoint.speed = (move.x + speed * AIMING_SECONDS - x) / (AIMING_SECONDS + hop_seconds(now) / 2)
    setpoint.speed = clamp(setpoint.speed, -FOLLOWING_SPEED, FOLLOWING_SPEED)
    return setpoint


cdef Setpoint get_under(const Situation* now, const Place* seat, double contact) noexcept nogil:
    """Be at the landing in good time, and then go the way that the circle will bounce."""
    cdef double lead = rolling_speed(&now.circle, 0) * max(TRACKING_SECONDS - now.top.seconds, 0.0)
    cdef double aim = catching_stance(seat, contact + lead).x
    return Setpoint(aim, (aim - now.rectangle.x) / max(EAGERNESS * now.top.seconds, TRACKING_SECONDS), False)


cdef Setpoint stay_under(const Situation* now, Setpoint setpoint, bint leads) noexcept nogil:
    """The speed nearest to the setpoint's that keeps the rectangle beneath the circle."""
    cdef double play = leads * PLAY * max(now.rectangle.width / 2 - CORNER_MARGIN, 0.0)
    cdef double offset = now.circle.x - now.rectangle.x
    cdef double left = now.circle.vx + (offset - play) / TRACKING_SECONDS
    setpoint.speed = clamp(setpoint.speed, left, left + 2 * play / TRACKING_SECONDS)
    return setpoint


cdef double short_of_drops(const Place* seat, double x, double speed) noexcept nogil:
    cdef int side = side_of(speed)
    if not is_open(seat, side):
        return speed
    return side * min(fabs(speed), speed_after(0, CATCH_BRAKING, side * (end_of(seat, side) - x) - EDGE_MARGIN))


cdef double rising_height(const Situation* now, Plan* plan, uint64_t wanted) noexcept nogil:
    """The height to rise to for the plan's move, or 0 if it is not yet time."""
    cdef const Move* move = &plan.move
    cdef const Rectangle* rectangle = &now.rectangle
    cdef double height = move.height, ground = rectangle.top + rectangle.height, apex
    if move.kind == WAIT or has_left(plan) or now.seat == NOWHERE or is_flying(now):
        return 0
    if move.kind == DOUBLE_JUMP and plan.progress.waiting < DAMPING_PATIENCE:
        apex = rectangle.height + runway(now.top.vy, GRAVITY) + HEIGHT_SLACK * (plan.progress.calm == 0)
        height = max(height, min(apex, <double>DAMPING_HEIGHT))
    cdef double speed = approach_speed(now.layout, move), seconds = morph_seconds(min(rectangle.height, height), height)
    cdef double takeoff = nearest_takeoff(move, now.circle.x, now.circle.vx, speed, CARRY_RATE)
    cdef double lead = RISING_LEAD * (1 + 3 * plan.progress.rising)
    if move.blocked:
        lead += 2 * fabs(speed) / CARRY_ACCELERATION + RISING_LEAD
    plan.progress.rising = (
        roll_seconds(
            now.circle.x, now.circle.vx, takeoff, speed, CARRY_RATE
        ) < seconds * (1 if speed == 0 or move.leeway > WIDE_LEEWAY else 2) + lead
        or is_jump(move) and not plan.style.careful and would_work(now, plan, wanted, seconds, ground - height)
    )
    if not plan.progress.rising:
        return 0
    # As tall as still leaves the rider a margin.
    cdef double offset = fabs(now.circle.x - rectangle.x + (now.circle.vx - rectangle.vx) * RISING_LEAD)
    return min(height, width_at(2 * (offset + RISING_MARGIN)))


cdef int balance(const Situation* now, double speed, bint leads) noexcept nogil:
    """Set the spin for `speed` after the next bounce if the circle `leads`, or else to reach the rectangle's middle."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef double offset = rectangle.x - now.circle.x + (rectangle.vx - now.circle.vx) * min(now.top.seconds, RISING_LEAD)
    if now.seat != NOWHERE and now.top.bounces:
        return NOTHING  # keeps the spin that the forecast bounces assume
    if leads:
        return roll(&now.circle, speed, rectangle.vx / 2)
    speed = clamp(CENTRING_GAIN * offset / (1 + 2 * hop_seconds(now)), -CENTRING_SPEED, CENTRING_SPEED)
    return roll(&now.circle, rectangle.vx + speed, rectangle.vx)


cdef int ride(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef const Place* seat = &now.layout.places[next_place(plan)]
    cdef Setpoint setpoint = travel(now, plan, seat)
    cdef double height = rising_height(now, plan, wanted)
    cdef bint circle_leads = is_hard(now) and height <= FLAT_HEIGHT
    cdef bint is_early = has_left(plan) and plan.progress.frame - plan.progress.takeoff <= SECOND_JUMP_FRAMES
    intent.place, intent.height = seat, max(height, <double>height_of(catching_stance(seat, now.top.x).shape))
    if is_flying(now):
        is_early |= has_left(plan) and now.seat == NOWHERE
        intent.place = &now.layout.places[seat.ledge]
        intent.setpoint = get_under(now, seat, plan.progress.landing if is_early else now.top.x)
    else:
        intent.setpoint = stay_under(now, setpoint, not is_hard(now))
    if move.kind == RIDE_ACROSS:
        intent.place = <const Place*>NULL if has_left(plan) else seat
    else:
        intent.setpoint.speed = short_of_drops(seat, now.rectangle.x, intent.setpoint.speed)
    if has_left(plan):
        return balance(now, setpoint.speed, circle_leads)
    cdef bint arrived = setpoint.arrived and not is_hard(now) and now.rectangle.height > move.height - HEIGHT_SLACK
    if is_jump(move) and now.seat == move.source and should_jump(now, plan, wanted, arrived):
        leave(now, plan)
        return JUMP_KEY
    if arrived and now.aboard and (move.kind == ROLL_OFF or move.kind == RIDE_ACROSS):
        leave(now, plan)
    return balance(now, setpoint.speed, circle_leads)
