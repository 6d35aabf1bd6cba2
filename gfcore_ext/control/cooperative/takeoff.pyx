"""Decides when the circle jumps: as soon as a flight traced from its real state does what the move is for.

So a jump need not hit its planned take-off, may be made from a bounce, and is not made at all when a push has spoilt
it. Away from the planned take-off, slightly faster and slower flights have to work too.
"""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport (
    SPEED_SLACK,
    TAKEOFF_SLACK,
    UNDER_WAY_SPEED,
    WIDE_LEEWAY,
    Zone,
    including,
    nearest_shape,
    no_zone,
)
from gfcore_ext.control.cooperative.plan cimport MAX_OPTIONS, Plan, has_left
from gfcore_ext.control.cooperative.situation cimport Circle, Situation, catching_slack
from gfcore_ext.control.navigator cimport NO_MOVE
from gfcore_ext.core.constants cimport (
    AIRTIME_PER_FRAME,
    CIRCLE_RADIUS,
    FRAME_SECONDS,
    GRAVITY,
    JUMP_SPEED,
    JUMP_WINDOW,
    ROLL_SPEED,
)
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, next_bounce, trace_flight
from gfcore_ext.graphs.cooperative.flights cimport (
    CATCH_SLACK,
    MAX_CATCH_SPEED,
    MAX_LANDINGS,
    jump_again,
    rising_seconds,
    spare_room,
)
from gfcore_ext.graphs.cooperative.moves cimport (
    DOUBLE_JUMP,
    JUMP,
    Move,
    is_jump,
    is_on_brink,
    landing_from,
    nearest_takeoff,
    roll_seconds,
)
from gfcore_ext.graphs.cooperative.places cimport Place, is_seat, shapes_at
from gfcore_ext.graphs.rectangle.dynamics cimport runway, side_of
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH

cdef enum:  # px
    SEARCH_RANGE = 200   # from the planned take-offs, beyond which no jump is traced
    LANDING_SLACK = 40   # from the planned landings
    CENTRING_RANGE = 32
    HOP_ROOM = 30
    SUNK = 3             # of the circle into a rising rectangle, which makes contact certain

cdef enum:
    SPEED_MARGIN = 14    # px/s
    HEIGHT_MARGIN = 4    # px
    CALM_FRAMES = 2
    STEADY_FRAMES = 12   # in contact, which show that the circle is not hopping
    HOPPING_SPEED = 40   # px/s
    PATIENCE = 10        # frames at the take-off, after which a jump needs no margin
    LAST_AIRTIME = JUMP_WINDOW - 3 * AIRTIME_PER_FRAME

cdef extern from *:
    const double CONTACT_DEPTH "0.05"  # px into a platform, at which some corner of the circle is sure to touch it
    const double SWITCHING_COST "0.3"  # seconds


cdef Zone passing_zone(const Situation* now, Motion motion, bint jumps_again) noexcept nogil:
    if jumps_again and motion.y - now.rectangle.top - now.rectangle.height > 3 * CIRCLE_RADIUS:
        jump_again(now.layout.scene, &motion)
    cdef double above = motion.y + CIRCLE_RADIUS / 2 - now.rectangle.top
    cdef double below = motion.y - CIRCLE_RADIUS - now.rectangle.top - now.rectangle.height
    cdef double enter = rising_seconds(motion.vy, below), leave = rising_seconds(motion.vy, above)
    cdef Zone zone = including(including(no_zone(), motion.x + motion.vx * enter), motion.x + motion.vx * leave)
    if above <= 0 or motion.vy >= 0 or below > runway(motion.vy, GRAVITY):
        return no_zone()
    return no_zone() if below > 0 and next_bounce(now.layout.scene, &motion) < enter else zone


cdef Zone rising_zone(const Situation* now, const Plan* plan) noexcept nogil:
    cdef const Circle* circle = &now.circle
    cdef Motion motion = Motion(circle.x, circle.y, circle.vx, circle.vy, circle.rim)
    if plan.move.kind == DOUBLE_JUMP and has_left(plan) and circle.airtime < JUMP_WINDOW:
        motion.x -= circle.vx * (plan.progress.frame - plan.progress.takeoff) * FRAME_SECONDS
        motion.y, motion.vy = plan.progress.takeoff_y, -JUMP_SPEED
        return passing_zone(now, motion, True)
    return passing_zone(now, motion, False)


cdef bint clears_rectangle(const Situation* now, Motion motion, bint jumps_again) noexcept nogil:
    cdef Zone zone = passing_zone(now, motion, jumps_again)
    cdef double seconds = rising_seconds(motion.vy, motion.y + CIRCLE_RADIUS / 2 - now.rectangle.top)
    cdef double x = now.rectangle.x, later = x + now.rectangle.vx * seconds
    cdef double reach = now.rectangle.width / 2 + CIRCLE_RADIUS
    return zone.low > max(x, later) + reach or zone.high < min(x, later) - reach


cdef inline Motion jump_now(const Circle* circle) noexcept nogil:
    """A move takes effect at the end of the frame."""
    cdef double y = circle.y + min(circle.vy, 0.0) * FRAME_SECONDS
    return Motion(circle.x + circle.vx * FRAME_SECONDS, y, circle.vx, -JUMP_SPEED, circle.rim)


cdef bint flies_to(
    const Situation* now, const Move* move, uint64_t wanted, Motion motion, Landing* out
) noexcept nogil:
    cdef Landing landings[MAX_LANDINGS]
    cdef int i, platform
    if move.kind == DOUBLE_JUMP and not jump_again(now.layout.scene, &motion):
        return False
    for i in range(trace_flight(&now.catches.scene, motion, landings, MAX_LANDINGS)):
        out[0], platform = landings[i], landings[i].platform
        if wanted & ~out.diamonds:
            continue
        if platform < now.layout.first_seat:
            return platform == move.target and spare_room(now.layout.scene, out) >= 0
        if now.catches.tops[platform].seat == move.target:
            return fabs(out.vx) <= MAX_CATCH_SPEED + SPEED_SLACK
    return False


cdef bint flies_well(
    const Situation* now, const Move* move, uint64_t wanted, Motion motion, Landing* out
) noexcept nogil:
    return flies_to(now, move, wanted, motion, out) and (
        not is_seat(now.layout, move.target) or catching_slack(now, move.target, out) > CATCH_SLACK
    )


cdef bint has_footing(const Situation* now, const Plan* plan) noexcept nogil:
    """A jump needs a recent contact. To leave a second one in hand, it needs contact on this very frame."""
    cdef const Circle* circle = &now.circle
    if plan.move.kind == JUMP:
        return circle.airtime <= LAST_AIRTIME and not plan.style.careful or plan.progress.calm >= CALM_FRAMES
    if not (now.aboard or now.platform != NOWHERE and not now.airborne):
        return False
    cdef double surface = now.rectangle.top if now.aboard else now.layout.places[now.platform].y
    cdef double sunk = circle.y + CIRCLE_RADIUS - surface
    if now.aboard:
        return circle.airtime <= AIRTIME_PER_FRAME and (sunk > SUNK or plan.progress.calm >= CALM_FRAMES)
    # The circle is a polygon, and hops from corner to corner.
    sunk += (circle.vy + GRAVITY / 2 * FRAME_SECONDS) * FRAME_SECONDS
    if plan.progress.calm >= STEADY_FRAMES and (
        fabs(circle.vx) < UNDER_WAY_SPEED or plan.progress.calm > 3 * STEADY_FRAMES
    ):
        return True
    return fabs(circle.vy) < HOPPING_SPEED and CONTACT_DEPTH < sunk


cdef bint would_work(
    const Situation* now, const Plan* plan, uint64_t wanted, double seconds, double top
) noexcept nogil:
    cdef const Circle* circle = &now.circle
    cdef Motion motion = Motion(circle.x + circle.vx * seconds, top - CIRCLE_RADIUS, circle.vx, -JUMP_SPEED, 0)
    cdef Landing landing
    return flies_well(now, &plan.move, wanted, motion, &landing) and is_as_planned(plan, circle.x, &landing)


cdef inline bint is_as_planned(const Plan* plan, double x, const Landing* landing) noexcept nogil:
    """A jump may land the farther from its plan, the more of the way to the take-off it saves."""
    cdef const Move* move = &plan.move
    cdef double slack = LANDING_SLACK + fabs(move.slope) * move.leeway + max(fabs(x - move.x) - move.leeway, 0.0) / 2
    return not landing.corners and fabs(landing.x - move.landing) < slack + LANDING_SLACK * 2 * (plan.diamonds != 0)


cdef inline double option_cost(const Plan* plan, const Move* move, double x, double vx, double rate) noexcept nogil:
    cdef double takeoff = nearest_takeoff(move, x, vx, move.speed, rate)
    cdef double detour = fabs(landing_from(move, takeoff) - plan.planned_landing) / ROLL_SPEED
    return roll_seconds(x, vx, takeoff, move.speed, rate) + move.seconds + move.risk + detour


cdef void reconsider(const Situation* now, Plan* plan, double x, double vx, double rate) noexcept nogil:
    cdef double least = option_cost(plan, &plan.move, x, vx, rate) - SWITCHING_COST, cost
    cdef int i, best = NO_MOVE
    for i in range(MAX_OPTIONS):
        if plan.options[i] != NO_MOVE:
            cost = option_cost(plan, &now.moves[plan.options[i]], x, vx, rate)
            if cost < least:
                best, least = plan.options[i], cost
    if best != NO_MOVE:
        plan.move = now.moves[best]
        centre_takeoff(now, plan)


cdef void centre_takeoff(const Situation* now, Plan* plan) noexcept nogil:
    cdef Move* move = &plan.move
    if not is_jump(move) or move.leeway > WIDE_LEEWAY:  # any other move may have no source
        return
    cdef bint riding = is_seat(now.layout, move.source)
    cdef const Place* place = &now.layout.places[move.source]
    cdef double y = place.y - CIRCLE_RADIUS - riding * move.height, x
    cdef double ends[2]
    cdef Landing landing
    cdef int shape = nearest_shape(~0, move.height), side
    for side in range(-1, 2, 2):
        x = ends[side > 0] = move.x
        while fabs(x - move.x) < move.leeway + CENTRING_RANGE:
            x += side * PITCH
            if not place.left <= x <= place.right or (riding and not shapes_at(place, x) >> shape & 1):
                break
            if not flies_to(
                now, move, plan.diamonds, Motion(x, y, move.speed, -JUMP_SPEED, (not riding) * move.speed), &landing
            ):
                break
            ends[side > 0] = x
    x = (ends[0] + ends[1]) / 2
    if move.speed:  # it must keep its run-up
        x = move.x + side_of(move.speed) * max(side_of(move.speed) * (x - move.x), 0.0)
    move.landing, move.x = landing_from(move, x), x
    move.leeway = max(min(x - ends[0], ends[1] - x) - 2 * PITCH, 0.0)


cdef bint should_jump(const Situation* now, Plan* plan, uint64_t wanted, bint arrived) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef double distance = max(fabs(now.circle.x - move.x) - move.leeway, 0.0), margin
    cdef Motion motion = jump_now(&now.circle), other
    cdef Landing landing, spare
    cdef int side
    if distance > SEARCH_RANGE or (plan.style.careful and not arrived) or not has_footing(now, plan):
        return False
    if arrived and (now.aboard or fabs(now.rectangle.vx) < UNDER_WAY_SPEED or not is_seat(now.layout, move.target)):
        plan.progress.waiting += plan.progress.tick
    if not flies_well(now, move, wanted, motion, &landing):
        return False
    if not (is_seat(now.layout, move.source) or clears_rectangle(now, motion, move.kind == DOUBLE_JUMP)):
        return False
    if not (arrived or is_as_planned(plan, now.circle.x, &landing)):
        return False
    cdef bint last_chance = side_of(move.speed) * (now.circle.x - move.x) > move.leeway - TAKEOFF_SLACK and move.speed
    margin = 0.5 if arrived else 1
    if plan.progress.waiting > PATIENCE or last_chance and (
        arrived or is_on_brink(&now.layout.places[move.source], move)
    ):
        margin = 0
    for side in range(-1, 2 if margin else -1, 2):
        other = motion
        other.vx += side * margin * SPEED_MARGIN
        other.y += margin * HEIGHT_MARGIN * now.aboard
        if not flies_well(now, move, wanted, other, &spare):
            return False
    plan.progress.landing = landing.x
    return True


cdef bint can_hop(const Situation* now) noexcept nogil:
    cdef Motion motion = jump_now(&now.circle)
    cdef Landing landing
    return (
        now.circle.airtime <= LAST_AIRTIME
        and clears_rectangle(now, motion, False)
        and trace_flight(now.layout.scene, motion, &landing, 1)
        and landing.platform == now.platform
        and landing.seconds > 2 * rising_seconds(motion.vy, now.rectangle.height + CIRCLE_RADIUS)
        and spare_room(now.layout.scene, &landing) > HOP_ROOM
    )
