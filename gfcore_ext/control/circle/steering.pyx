"""Model-based feedback on the ground: a bang-bang run-up, and a jump as soon as tracing it shows no reason to wait."""

from libc.math cimport INFINITY, fabs

from gfcore_ext.control.circle.errands cimport (
    ANYWHERE, NO_LEAP, NOWHERE, Aim, Errand, Taste, choose_aim, fulfils, landing_speed, next_mark, risk_in,
    seconds_after, seconds_until,
)
from gfcore_ext.control.circle.flying cimport begin_review, jumps_best_now, steer_flight
from gfcore_ext.control.circle.plan cimport (
    APPROACHING, ESCAPING, LAUNCHING, PARKED, UNSET, Moment, begin_flight, roll_towards, spin_towards, still_missing,
)
from gfcore_ext.control.circle.rolling cimport (
    Mark, Roll, approach, gripped, overrun, rim_to_leave_at, roll_after, side_of,
)
from gfcore_ext.control.circle.stance cimport (
    ROLLING_HEIGHT, can_jump, has_jumped, is_on_corner, landed_on, motion_in, roll_of, rolls_on, touches_soon,
)
from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY
from gfcore_ext.core.constants cimport FRAME_SECONDS
from gfcore_ext.graphs.circle.flight cimport ACCELERATION, Flight, Motion, Scene, trace_steered
from gfcore_ext.graphs.circle.moves cimport JUMP as PLAIN_JUMP
from gfcore_ext.graphs.circle.moves cimport (
    ANY_CORNERS, DOUBLE_JUMP, LATE_JUMP, Risk, begins_with_fall, probe_risk, trace_leap,
)
from gfcore_ext.graphs.circle.platforms cimport RADIUS, Platform
from gfcore_ext.physics.types cimport JUMP, NOTHING, ROLL_LEFT, ROLL_RIGHT

cdef enum:
    GLANCE_FRAMES = 4    # between looks for a jump, far from the aim
    LATE_FRAMES = 45     # by which an approach may overrun its estimate before it aims anew
    STUCK_FRAMES = 150
    LEG_FRAMES = 2500
    ESCAPE_FRAMES = 320
    MOST_MISSES = 3
    BLIND_VARIANTS = 4   # from this variant on, and
    BLIND_MISSES = 2     # after this many misses, the circle jumps at its aim whatever the model says
    LAUNCH_SHIFT = 2     # frames between the variants of a jump from a hop

cdef double STUCK_DISTANCE = 6
cdef double ON_MARK = 3, ON_SPEED = 8  # px and px/s from an aim
cdef double DEAD_BAND = 0.6  # px of gap that is not worth a push
cdef double PASSED = 160  # px beyond the first touch of a diamond, by which it has been hopped over
cdef double EARLY_BONUS = 0.25  # seconds by which a jump now is preferred to the aim
cdef double TIMID = 2.5, BOLD = 0.4  # the weights of risk in other variants


cdef void vary_plan(Plan* plan, int variant) noexcept nogil:
    """Variants choose their aims with noise and with more or less caution, and the odd ones keep to them."""
    if variant > 0:
        plan.variant, plan.aimed = variant, False
        if plan.phase == LAUNCHING:
            plan.due += (variant + 1) // 2 * (LAUNCH_SHIFT if variant % 2 else -LAUNCH_SHIFT)


cdef inline Taste taste_of(const Plan* plan) noexcept nogil:
    return Taste(
        penalties=NULL,
        caution=1 if plan.variant % 3 == 0 else TIMID if plan.variant % 3 == 1 else BOLD,
        seed=plan.variant,
        shunned=plan.errand.aim.leap if plan.misses else NO_LEAP,
    )


cdef inline int frames_in(double seconds) noexcept nogil:
    return <int>(seconds / FRAME_SECONDS) if seconds < LEG_FRAMES else LEG_FRAMES


# Take-off

cdef inline Motion jump_now(const Scene* scene, const Platform* platform, const Motion* motion) noexcept nogil:
    cdef double y = motion.y + motion.vy * FRAME_SECONDS
    if fabs(motion.y - platform.y) < ROLLING_HEIGHT:
        y = min(y, max(motion.y, platform.y))
    return Motion(x=motion.x + motion.vx * FRAME_SECONDS, y=y, vx=motion.vx, vy=-scene.jump_speed, rim=motion.rim)


cdef inline bint is_near(const Aim* aim, const Motion* motion, double distance, double speed) noexcept nogil:
    return fabs(motion.x + motion.vx * FRAME_SECONDS - aim.x) < distance and fabs(motion.vx - aim.vx) < speed


cdef bint should_jump(CircleGraph graph, const Plan* plan, const Moment* now, double wait) noexcept nogil:
    """Whether a jump now does the job, and is no worse than going on for `wait` seconds to the aim."""
    cdef const Scene* scene = &graph.terrain.scene
    cdef const Errand* errand = &plan.errand
    cdef const Platform* platform = &scene.platforms[errand.platform]
    cdef double stride = fabs(now.motion.vx) * FRAME_SECONDS * now.step
    cdef bint falls = begins_with_fall(errand.aim.kind)
    cdef bint at_aim = not falls and is_near(&errand.aim, &now.motion, ON_MARK + stride, ON_SPEED)
    if errand.aim.kind == DOUBLE_JUMP and not touches_soon(now.state, platform):
        return False
    if at_aim and (plan.variant >= BLIND_VARIANTS or plan.misses >= BLIND_MISSES) and not errand.on_foot & ~now.taken:
        return True
    if not at_aim and wait < INFINITY:
        if plan.variant % 2 and not plan.misses:
            return False
        if now.state.frame % GLANCE_FRAMES >= now.step and not is_near(&errand.aim, &now.motion, RADIUS, RADIUS):
            return False

    cdef uint64_t missing = still_missing(plan, now.taken)
    cdef Motion jump = jump_now(scene, platform, &now.motion)
    cdef Flight flight
    cdef int kind = PLAIN_JUMP if falls else errand.aim.kind
    if not trace_leap(scene, kind, jump, errand.aim.rim, ANY_CORNERS, &flight):
        return False
    if at_aim or not fulfils(errand, &flight.landing, missing):
        return fulfils(errand, &flight.landing, missing)
    cdef double saving = wait + errand.aim.tail + EARLY_BONUS - seconds_after(graph, errand, &plan.following, &flight)
    if not saving > 0:
        return False
    cdef Risk risk = probe_risk(scene, kind, jump, &flight)
    cdef Aim here = errand.aim
    here.kind, here.x, here.vx = kind, jump.x, jump.vx
    return saving > taste_of(plan).caution * risk_in(graph, errand, &here, &flight.landing, &risk, now.taken)


# Phases

cdef int push_towards(const Roll* roll, const Mark* mark, const Platform* platform, int step) noexcept nogil:
    """The move of a rolling circle."""
    cdef double side = side_of(mark, roll.x), speed = side * roll.speed, wanted = side * mark.vx
    cdef double gap = approach(roll, mark, platform).gap
    if speed < 0 and overrun(platform, roll.x, roll.speed, 0) > -ON_MARK:
        return roll_towards(side, 0)
    if -max(mark.leeway, DEAD_BAND) <= gap <= DEAD_BAND + 2 * max(speed, 0.0) * FRAME_SECONDS * (step - 1):
        return roll_towards(side * (wanted - speed), ACCELERATION * FRAME_SECONDS * step / 2)
    return roll_towards(side * gap, 0)


cdef inline void take_aim(CircleGraph graph, Plan* plan, const Roll* roll, uint64_t taken) noexcept nogil:
    cdef Taste taste = taste_of(plan)
    choose_aim(graph, &plan.errand, &plan.following, roll, taken, &taste)
    plan.due, plan.reviewed, plan.aimed = UNSET, UNSET, True


cdef inline bint keep_time(
    CircleGraph graph, Plan* plan, const Moment* now, const Roll* roll, double wait
) noexcept nogil:
    """Aim anew if the take-off has slipped out of reach. False after too many misses."""
    if plan.due == UNSET:
        plan.due = now.state.frame + frames_in(wait)
    elif now.state.frame + frames_in(wait) > plan.due + LATE_FRAMES:
        plan.misses += is_near(&plan.errand.aim, &now.motion, RADIUS, 2 * ON_SPEED)
        take_aim(graph, plan, roll, now.taken)
    return plan.misses <= MOST_MISSES


cdef inline LegStatus fly(CircleGraph graph, Plan* plan, const Moment* now, uint8_t* move) noexcept nogil:
    begin_flight(plan, now.state.frame)
    return steer_flight(graph, plan, now, move)


cdef inline bint is_past_edge(const Aim* aim, const Motion* motion) noexcept nogil:
    cdef double speed = gripped(motion.vx, motion.rim)
    return begins_with_fall(aim.kind) and (motion.x - aim.x) * aim.vx > 0 and speed * aim.vx > 0


cdef LegStatus steer_off_edge(CircleGraph graph, Plan* plan, const Moment* now, uint8_t* move) noexcept nogil:
    cdef const Aim* aim = &plan.errand.aim
    cdef const Platform* platform = &graph.terrain.scene.platforms[plan.errand.platform]
    cdef bint touches = rolls_on(platform, &now.motion) or is_on_corner(platform, &now.motion)
    cdef bint waits = aim.kind == LATE_JUMP and can_jump(now.state, 0)
    if waits and jumps_best_now(graph, plan, now):
        plan.took_off, move[0] = now.state.frame, JUMP
    elif touches and fabs(gripped(now.motion.vx, now.motion.rim)) < fabs(aim.vx):
        move[0] = roll_towards(aim.vx, 0)
    elif not (touches or waits):
        return fly(graph, plan, now, move)
    return UNDER_WAY


cdef LegStatus steer_approach(CircleGraph graph, Plan* plan, const Moment* now, uint8_t* move) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef const Errand* errand = &plan.errand
    cdef const Platform* platform = &scene.platforms[errand.platform]
    cdef const Motion* motion = &now.motion
    cdef bint rolls = rolls_on(platform, motion), stays = rolls
    cdef double wait = INFINITY
    if has_jumped(motion) and plan.took_off != UNSET:
        return fly(graph, plan, now, move)
    if is_past_edge(&errand.aim, motion):
        return steer_off_edge(graph, plan, now, move)

    cdef Roll roll = roll_of(motion)
    cdef Flight hop
    if not rolls:
        if plan.aloft and not can_jump(now.state, 0) and not begin_review(plan, now):
            move[0] = spin_towards(now, plan.rim)
            return UNDER_WAY
        trace_steered(scene, now.motion, motion.rim, ANY_CORNERS, &hop)
        roll, stays = roll_after(&hop.landing, motion.rim), hop.landing.platform == errand.platform
    plan.aloft = not rolls
    if stays:
        if not plan.aimed:
            take_aim(graph, plan, &roll, now.taken)
        wait = seconds_until(graph, errand, &errand.aim, &roll, now.taken)
    if errand.target != NOWHERE and can_jump(now.state, 0) and should_jump(graph, plan, now, wait):
        plan.took_off, move[0] = now.state.frame, JUMP
        return UNDER_WAY
    if not stays:
        if errand.target != NOWHERE and fulfils(errand, &hop.landing, still_missing(plan, now.taken)):
            return fly(graph, plan, now, move)
        return FAILED
    if rolls and errand.on_foot & ~now.taken and errand.side * (motion.x - errand.via) > PASSED:
        return FAILED
    if not keep_time(graph, plan, now, &roll, wait):
        return FAILED

    cdef Mark mark = next_mark(errand, &errand.aim, now.taken)
    if rolls:
        move[0] = push_towards(&roll, &mark, platform, now.step)
    else:
        plan.rim = rim_to_leave_at(landing_speed(graph, errand, &roll, now.taken), hop.landing.vx)
        move[0] = spin_towards(now, plan.rim)
    return UNDER_WAY


cdef LegStatus steer_launch(CircleGraph graph, Plan* plan, const Moment* now, uint8_t* move) noexcept nogil:
    if has_jumped(&now.motion):
        return fly(graph, plan, now, move)
    if not can_jump(now.state, 0):
        return FAILED
    if now.state.frame + now.step > plan.due or not can_jump(now.state, now.step):
        move[0] = JUMP
    else:
        move[0] = spin_towards(now, plan.errand.aim.rim)
    return UNDER_WAY


cdef LegStatus steer_escape(const Scene* scene, const Plan* plan, const Moment* now, uint8_t* move) noexcept nogil:
    """Spin one way, and jump after a while: the spin kicks the circle clear when it comes down."""
    cdef int elapsed = now.state.frame - plan.begun, pick = plan.begun + plan.variant
    if elapsed and landed_on(scene, &now.motion) >= 0:
        return ARRIVED
    if not 0 <= elapsed <= ESCAPE_FRAMES:
        return FAILED
    move[0] = ROLL_LEFT if pick % 2 else ROLL_RIGHT
    if can_jump(now.state, 0) and elapsed > ESCAPE_FRAMES // (2 + pick // 2 % 3):
        move[0] = JUMP
    return UNDER_WAY


# The leg as a whole

cdef inline bint is_done(const Scene* scene, const Plan* plan, const Moment* now) noexcept nogil:
    """Whether an errand that needs no landing is over."""
    cdef const Errand* errand = &plan.errand
    cdef const Motion* motion = &now.motion
    if plan.parks:
        return (
            max(fabs(motion.x - errand.aim.x), fabs(motion.vx), fabs(motion.vy), fabs(motion.rim)) < PARKED * now.step
            and rolls_on(&scene.platforms[errand.platform], motion)
        )
    if still_missing(plan, now.taken):
        return False
    return errand.target in (NOWHERE, ANYWHERE) or (errand.target == errand.platform and plan.phase == APPROACHING)


cdef inline bint is_stuck(Plan* plan, const Moment* now) noexcept nogil:
    cdef int frame = now.state.frame
    if fabs(now.motion.x - plan.anchor_x) + fabs(now.motion.y - plan.anchor_y) > STUCK_DISTANCE:
        plan.anchor_x, plan.anchor_y, plan.moved = now.motion.x, now.motion.y, frame
    return frame - plan.moved > STUCK_FRAMES * (1 + plan.parks) or not 0 <= frame - plan.begun <= LEG_FRAMES


cdef LegStatus steer_plan(
    CircleGraph graph, Plan* plan, const State* state, uint64_t taken, uint8_t* move
) noexcept nogil:
    if plan.begun == UNSET:
        plan.begun = plan.seen = plan.moved = state.frame
    cdef Moment now
    now.state, now.motion, now.taken, now.step = state, motion_in(state), taken, max(state.frame - plan.seen, 1)
    plan.seen, move[0] = state.frame, NOTHING
    if plan.phase == ESCAPING:
        return steer_escape(&graph.terrain.scene, plan, &now, move)
    if state.frame > plan.begun and is_done(&graph.terrain.scene, plan, &now):
        return ARRIVED
    if is_stuck(plan, &now):
        return FAILED
    if plan.phase == APPROACHING:
        return steer_approach(graph, plan, &now, move)
    if plan.phase == LAUNCHING:
        return steer_launch(graph, plan, &now, move)
    return steer_flight(graph, plan, &now, move)
