"""Steers in the air. Spin does nothing to a parabola, but it decides how the circle leaves the contact that ends it."""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t

from gfcore_ext.control.circle.errands cimport (
    ANYWHERE, Taste, choose_aim, fulfils, landing_speed, plain_taste, seconds_after,
)
from gfcore_ext.control.circle.plan cimport APPROACHING, UNSET, spin_towards, still_missing
from gfcore_ext.control.circle.rolling cimport Roll, rim_to_leave_at, roll_after
from gfcore_ext.control.circle.stance cimport can_jump, landed_on, rolls_on
from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, FRAME_SECONDS
from gfcore_ext.graphs.circle.flight cimport (
    TOP_SPEED, Flight, Motion, Scene, coast, next_bounce, spin_up, trace_steered,
)
from gfcore_ext.graphs.circle.moves cimport (
    ANY_CORNERS, BOUNCE_JUMP, DOUBLE_JUMP, FALL, SECOND_JUMP_FRAMES, Risk, begins_with_fall, own_risk, probe_risk,
    risk_for, trace_leap,
)
from gfcore_ext.physics.types cimport JUMP

cdef enum:
    SPINS = 7            # tried before each bounce
    OWN_WEIGHT = 3       # of a spin's cost, against each of its neighbours'
    REVIEW_FRAMES = 12   # between traces of a flight that goes as expected
    UNDO_FRAMES = 12     # within which a circle that is still on the ground has lost its jump
    FLIGHT_FRAMES = 900

cdef double SURPRISE = 8  # px/s: a change of speed that means a bounce or a push
cdef double FAILURE = 100  # seconds, for a flight that misses its platform or a diamond
cdef double LENIENT_GRAZE = -4  # px by which a flight may seem to miss a diamond before it is given up


cdef bint begin_review(Plan* plan, const Moment* now) noexcept nogil:
    cdef bint is_surprised = fabs(now.motion.vx - plan.vx) > SURPRISE
    if not (is_surprised or plan.reviewed == UNSET or now.state.frame >= plan.reviewed + REVIEW_FRAMES):
        return False
    plan.reviewed, plan.vx = now.state.frame, now.motion.vx
    return True


cdef double flight_cost(CircleGraph graph, const Plan* plan, const Moment* now, double rim) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef Flight flight
    cdef int kind = BOUNCE_JUMP if plan.second_jump else FALL
    cdef bint lands = trace_leap(scene, kind, now.motion, rim, ANY_CORNERS, &flight)
    cdef double cost = FAILURE * popcount(still_missing(plan, now.taken | flight.landing.diamonds))
    if not lands or plan.errand.target not in (ANYWHERE, flight.landing.platform):
        return cost + FAILURE * (1 + (flight.landing.platform != plan.errand.platform) + (not lands))
    cdef Risk risk = own_risk(scene, &flight.landing)
    cost += risk_for(&risk, 0, plan.errand.target != ANYWHERE)
    return cost + seconds_after(graph, &plan.errand, &plan.following, &flight)


cdef void choose_bounce(CircleGraph graph, Plan* plan, const Moment* now) noexcept nogil:
    """Take the spin, among those within reach by the next bounce, that with its neighbours leads on best."""
    cdef Motion bounced = now.motion
    cdef double seconds = next_bounce(&graph.terrain.scene, &bounced), cost, least = INFINITY
    cdef double low = spin_up(now.motion.rim, -TOP_SPEED, seconds), high = spin_up(now.motion.rim, TOP_SPEED, seconds)
    cdef double costs[SPINS]
    cdef int k, best = 0
    for k in range(SPINS):
        costs[k] = flight_cost(graph, plan, now, low + (high - low) * k / (SPINS - 1))
    for k in range(SPINS):
        cost = OWN_WEIGHT * costs[k] + costs[max(k - 1, 0)] + costs[min(k + 1, SPINS - 1)]
        if cost < least:
            least, best = cost, k
    plan.rim, plan.astray = low + (high - low) * best / (SPINS - 1), costs[best] >= FAILURE


cdef bint review_flight(CircleGraph graph, Plan* plan, const Moment* now) noexcept nogil:
    """Decide the spin. False if the flight is sure to fail."""
    cdef Scene lenient = graph.terrain.scene
    cdef uint64_t missing = still_missing(plan, now.taken)
    cdef Taste taste = plain_taste(NULL)
    cdef double speed = 0
    cdef Flight flight
    lenient.graze = LENIENT_GRAZE
    if plan.second_jump or not trace_steered(&lenient, now.motion, plan.rim, 0, &flight) or flight.landing.bounces:
        choose_bounce(graph, plan, now)
        return True
    plan.astray = not fulfils(&plan.errand, &flight.landing, missing)
    if plan.astray:
        return False
    cdef Roll roll = roll_after(&flight.landing, now.motion.rim)
    if plan.following.platform == flight.landing.platform:
        if not plan.aimed:
            choose_aim(graph, &plan.following, NULL, &roll, now.taken | missing, &taste)
            plan.aimed = True
        speed = landing_speed(graph, &plan.following, &roll, now.taken | missing)
    plan.rim = rim_to_leave_at(speed, now.motion.vx)
    return True


cdef double air_jump_risk(
    const Scene* scene, const Plan* plan, const Moment* now, int delay, double* rim
) noexcept nogil:
    """The least risk of a jump so many frames from now, and the spin for it. Infinity if none does the job."""
    cdef uint64_t missing = still_missing(plan, now.taken)
    cdef double seconds, least = INFINITY
    cdef Motion jump = now.motion
    cdef Flight flight
    cdef Risk risk
    cdef int k
    if not (can_jump(now.state, delay) and (coast(scene, &jump, (delay + 1) * FRAME_SECONDS) or delay == 0)):
        return INFINITY
    jump.vy = -scene.jump_speed
    for k in range(-1, 2):
        if trace_steered(scene, jump, k * TOP_SPEED, ANY_CORNERS, &flight):
            if fulfils(&plan.errand, &flight.landing, missing):
                risk = probe_risk(scene, FALL, jump, &flight)
                seconds = risk_for(&risk, missing, plan.errand.target != ANYWHERE)
                if seconds < least:
                    least, rim[0] = seconds, flight.rim
            if not flight.landing.bounces:
                break
    return least


cdef bint jumps_best_now(CircleGraph graph, Plan* plan, const Moment* now) noexcept nogil:
    cdef double rim = 0, later_rim = 0, risk = air_jump_risk(&graph.terrain.scene, plan, now, 0, &rim)
    if not risk < INFINITY or air_jump_risk(&graph.terrain.scene, plan, now, now.step + 1, &later_rim) < risk:
        return False
    plan.errand.aim.rim = rim
    return True


cdef inline LegStatus touch_down(Plan* plan, const Moment* now, int platform) noexcept nogil:
    if plan.drifts or (platform == plan.errand.target and not still_missing(plan, now.taken)):
        return ARRIVED
    if platform == plan.errand.platform and now.state.frame < plan.took_off + UNDO_FRAMES:
        if not begins_with_fall(plan.errand.aim.kind):
            plan.phase, plan.took_off, plan.reviewed, plan.aimed = APPROACHING, UNSET, UNSET, True
            return UNDER_WAY
    return FAILED


cdef LegStatus steer_flight(CircleGraph graph, Plan* plan, const Moment* now, uint8_t* move) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef int platform = landed_on(scene, &now.motion), frames = now.state.frame - plan.took_off
    cdef bint has_begun = now.state.frame > plan.begun
    cdef bint is_rising = frames <= SECOND_JUMP_FRAMES + now.step and not begins_with_fall(plan.errand.aim.kind)
    cdef bint may_jump = can_jump(now.state, 0), may_succeed = True
    cdef bint bounces = plan.second_jump and may_jump and not is_rising
    plan.aloft |= platform < 0
    if platform >= 0 and has_begun:
        if rolls_on(&scene.platforms[platform], &now.motion) or (plan.aloft and not bounces):
            return touch_down(plan, now, platform)
    if frames > FLIGHT_FRAMES:
        return FAILED
    if plan.errand.aim.kind == DOUBLE_JUMP and is_rising and may_jump:
        may_jump = now.state.airtime >= (SECOND_JUMP_FRAMES + 1 - now.step) * AIRTIME_PER_FRAME
        move[0] = JUMP if may_jump else spin_towards(now, plan.rim)
        return UNDER_WAY

    plan.aimed &= fabs(now.motion.vx - plan.vx) <= SURPRISE
    if begin_review(plan, now):
        may_succeed = review_flight(graph, plan, now)
    if may_jump and (plan.astray or bounces) and jumps_best_now(graph, plan, now):
        plan.second_jump, plan.reviewed, plan.rim, move[0] = False, UNSET, plan.errand.aim.rim, JUMP
        return UNDER_WAY
    if has_begun and not may_succeed:
        return ARRIVED if plan.drifts else FAILED
    move[0] = spin_towards(now, plan.rim)
    return UNDER_WAY
