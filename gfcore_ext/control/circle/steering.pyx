"""Model-predictive feedback for the circle. The moment to jump and the spin in flight come from tracing its own state."""

from libc.math cimport INFINITY, M_PI, copysign, cos, fabs, hypot, remainder

from gfcore_ext.control.circle.errands cimport (
    ANYWHERE, NO_LEAP, NOWHERE, Aim, Taste, choose_aim, fulfils, next_mark, seconds_after, seconds_until,
)
from gfcore_ext.control.circle.rolling cimport (
    SCATTER, TEETER, Approach, Mark, approach, gripped, overrun, rim_to_leave_at, roll_after, rolling_at, safe_speed,
    side_of,
)
from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, FRAME_SECONDS, GRAVITY, JUMP_WINDOW
from gfcore_ext.graphs.circle.flight cimport (
    ACCELERATION, SPIN_UP, TOP_SPEED, Flight, next_bounce, spin_up, trace_steered,
)
from gfcore_ext.graphs.circle.moves cimport (
    DOUBLE_JUMP, FALL, JUMP, ROLL, SECOND_JUMP_FRAMES, Risk, add_near_miss, own_risk, risk_for, trace_leap,
)
from gfcore_ext.graphs.circle.platforms cimport RADIUS, Platform, platform_at
from gfcore_ext.physics cimport types
from gfcore_ext.physics.types cimport CIRCLE, CIRCLE_VERTICES, NOTHING, ROLL_LEFT, ROLL_RIGHT, Character, radius_of

cdef enum:
    ANY_CORNERS = 99
    SPINS = 7               # tried before each bounce
    REVIEW_FRAMES = 8       # between traces of a flight that goes as expected
    LATE_FRAMES = 45        # by which an approach may overrun its estimate before it aims anew
    UNDO_FRAMES = 12        # within which a circle that is still on the ground has lost its jump
    STUCK_FRAMES = 150
    FLIGHT_FRAMES = 900
    LEG_FRAMES = 2500
    MOST_MISSES = 6
    ESCAPE_FRAMES = 320
    BLIND_VARIANTS = 4      # from this one on, the circle jumps at its aim whatever the model says
    TOUCH_TESTS = 4         # in a frame

cdef double ROLLING_HEIGHT = 6, ROLLING_CLIMB = 35  # rolling is a series of hops smaller than these
cdef double LANDED_HEIGHT = 12, JUMP_CLIMB = 300  # no rebound is as fast as the second
cdef double CORNER_REACH = 20, CORNER_PLAY = 2  # px beyond a drop, and off its corner, at which it is still on it
cdef double STUCK_DISTANCE = 6
cdef double ON_MARK = 3, ON_SPEED = 8  # px and px/s from an aim
cdef double PARKED = 2.5  # likewise, for a destination
cdef double DEAD_BAND = 0.6  # px of gap that is not worth a push
cdef double PASSED = 160  # px beyond the first touch of a diamond, by which it has been hopped over
cdef double SLIGHT_ERROR = 4, GROSS_ERROR = 12, ERROR_SECONDS = 2  # px/s at take-off, and how long they add up for
cdef double ROUGHNESS = 5  # of the rim's speed at a bounce, for each px/s of those errors
cdef double EARLY_BONUS = 0.05  # seconds by which a jump now is preferred to the aim
cdef double FAILURE = 100  # seconds, for a flight that misses its platform or a diamond
cdef double TOUCH_SLACK = 4  # px more for a diamond, before a flight is given up


# Seeing

cdef Circle circle_in(const State* state) noexcept nogil:
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef double rim = circle.body.spin * RADIUS
    return Circle(
        motion=Motion(
            x=circle.body.x,
            y=circle.body.y + radius_of(state) - RADIUS,
            vx=circle.body.vx,
            vy=circle.body.vy,
            rim=spin_up(rim, circle.held * TOP_SPEED, FRAME_SECONDS) if circle.held else rim,
        ),
        can_jump=state.airtime + AIRTIME_PER_FRAME < JUMP_WINDOW,
    )


cdef inline bint is_on_corner(const Platform* platform, const Motion* motion, int side) noexcept nogil:
    cdef double beyond = motion.x - platform.right if side > 0 else platform.left - motion.x
    cdef double above = platform.y + RADIUS - motion.y
    return beyond > 0 and above > RADIUS / 2 and fabs(hypot(beyond, above) - RADIUS) < CORNER_PLAY


cdef inline bint rolls_on(const Platform* platform, const Motion* motion) noexcept nogil:
    cdef double depth = motion.y - platform.y, beyond = max(motion.x - platform.right, platform.left - motion.x)
    if not (fabs(depth) < ROLLING_HEIGHT and fabs(motion.vy) < ROLLING_CLIMB and beyond < CORNER_REACH):
        return False
    return beyond < TEETER or is_on_corner(platform, motion, 1 if motion.x > platform.right else -1)


cdef int support_of(const Scene* scene, const Motion* motion) noexcept nogil:
    cdef int i, platform = platform_at(scene.platforms, scene.platform_count, motion.x, motion.y, ROLLING_HEIGHT)
    if platform >= 0:
        return platform if rolls_on(&scene.platforms[platform], motion) else -1
    for i in range(scene.platform_count):
        if rolls_on(&scene.platforms[i], motion):
            return i
    return -1


cdef Roll roll_of(const Motion* motion) noexcept nogil:
    return rolling_at(motion.x + motion.vx * FRAME_SECONDS, gripped(motion.vx, motion.rim))


cdef inline int landed_on(const Scene* scene, const Motion* motion) noexcept nogil:
    if not -JUMP_CLIMB < motion.vy < ROLLING_CLIMB:
        return -1
    return platform_at(scene.platforms, scene.platform_count, motion.x, motion.y, LANDED_HEIGHT)


cdef bint touches_soon(const State* state, const Platform* platform) noexcept nogil:
    """Whether a vertex of the circle reaches the ground within the next frame."""
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef double time, tilt
    cdef int k
    for k in range(1, TOUCH_TESTS + 1):
        time = FRAME_SECONDS * k / TOUCH_TESTS
        tilt = remainder(circle.body.angle + circle.body.spin * time - M_PI / 2, 2 * M_PI / CIRCLE_VERTICES)
        if circle.body.y + (circle.body.vy + GRAVITY / 2 * time) * time + RADIUS * cos(tilt) > platform.y + RADIUS:
            return True
    return False


# Moves

cdef inline int roll_towards(double error, double dead_band) noexcept nogil:
    return ROLL_RIGHT if error > dead_band else ROLL_LEFT if error < -dead_band else NOTHING


cdef inline int spin_towards(const Motion* motion, double rim, int step) noexcept nogil:
    return roll_towards(rim - motion.rim, SPIN_UP * FRAME_SECONDS * step / 2)


cdef int push_towards(const Roll* roll, const Mark* mark, const Platform* platform, int step) noexcept nogil:
    """The move of a rolling circle."""
    cdef double side = side_of(mark, roll.x), speed = side * roll.speed, wanted = side * mark.vx
    cdef double gap = approach(roll, mark, platform).gap, notch = ACCELERATION * FRAME_SECONDS * step
    if speed < 0 and overrun(platform, roll.x, roll.speed, 0) > -ON_MARK:
        return roll_towards(side, 0)
    if gap <= DEAD_BAND + 2 * max(speed, 0.0) * FRAME_SECONDS * (step - 1) and gap >= -max(mark.leeway, DEAD_BAND):
        return roll_towards(side * (wanted - speed), notch / 2)
    return roll_towards(side * gap, 0)


cdef double landing_rim(
    const Scene* scene, const Errand* errand, const Roll* roll, double vx, uint64_t taken
) noexcept nogil:
    """The spin with which to come down, so as to go on with the errand without hopping off the platform."""
    cdef const Platform* platform = &scene.platforms[errand.platform]
    cdef Mark mark = next_mark(errand, &errand.aim, taken)
    cdef Approach way = approach(roll, &mark, platform)
    if way.speed * mark.vx <= 0 or way.gap < -mark.leeway:
        return rim_to_leave_at(safe_speed(roll, way.speed, platform), vx)
    # A hop that comes out too long costs a new run-up, and one that is too short next to nothing.
    return rim_to_leave_at(way.speed - copysign(max(SCATTER * roll.hop - way.gap, 0.0) / 2, mark.vx), vx)


# Take-off

cdef inline Taste taste_of(const Plan* plan, int shunned) noexcept nogil:
    cdef double caution = 1 if plan.variant % 3 == 0 else 2.5 if plan.variant % 3 == 1 else 0.4
    return Taste(penalties=NULL, caution=caution, seed=plan.variant, shunned=shunned)


cdef inline Motion jump_now(const Scene* scene, const Plan* plan, const Motion* motion) noexcept nogil:
    cdef double y = motion.y + motion.vy * FRAME_SECONDS
    if plan.errand.platform >= 0 and fabs(motion.y - scene.platforms[plan.errand.platform].y) < ROLLING_HEIGHT:
        y = min(y, max(motion.y, scene.platforms[plan.errand.platform].y))
    return Motion(x=motion.x + motion.vx * FRAME_SECONDS, y=y, vx=motion.vx, vy=-scene.jump_speed, rim=motion.rim)


cdef inline bint try_jump(
    const Scene* scene, const Plan* plan, const Motion* motion, double error, Flight* flight
) noexcept nogil:
    cdef Motion jump = jump_now(scene, plan, motion)
    jump.vx += error
    return trace_leap(scene, plan.errand.aim.kind, jump, plan.errand.aim.rim + ROUGHNESS * error, ANY_CORNERS, flight)


cdef double jump_risk(
    const Scene* scene, const Plan* plan, const Motion* motion, const Flight* flight, uint64_t missing
) noexcept nogil:
    cdef Risk risk = own_risk(scene, &flight.landing), lost
    cdef Flight other
    cdef int side
    for side in range(-1, 2, 2):
        lost = Risk(of_flight=0, of_landing=0, of_fringe=0, fringe=0)
        try_jump(scene, plan, motion, side * GROSS_ERROR, &other)
        if not fulfils(&plan.errand, &other.landing, missing):
            add_near_miss(&risk, &flight.landing, &other.landing, (SLIGHT_ERROR + GROSS_ERROR) / 2 * ERROR_SECONDS, &lost)
            try_jump(scene, plan, motion, side * SLIGHT_ERROR, &other)
            lost.of_landing = lost.of_fringe = 0
            add_near_miss(&risk, &flight.landing, &other.landing, SLIGHT_ERROR / 2 * ERROR_SECONDS, &lost)
    return risk_for(&risk, missing, plan.errand.target != ANYWHERE)


cdef inline bint is_at(const Aim* aim, const Motion* motion, int step) noexcept nogil:
    cdef double reach = ON_MARK + fabs(motion.vx) * FRAME_SECONDS * step
    return fabs(motion.x + motion.vx * FRAME_SECONDS - aim.x) < reach and fabs(motion.vx - aim.vx) < ON_SPEED


cdef bint should_jump(
    CircleGraph graph, const Plan* plan, const Motion* motion, uint64_t taken, double wait, int step
) noexcept nogil:
    """Whether a jump now does the job, and is no worse than going on for `wait` seconds to the aim."""
    cdef const Scene* scene = &graph.terrain.scene
    cdef const Errand* errand = &plan.errand
    cdef uint64_t missing = (errand.on_foot | errand.in_flight) & ~taken
    cdef bint at_aim = errand.aim.kind != FALL and is_at(&errand.aim, motion, step)
    cdef Flight flight
    if at_aim and plan.variant >= BLIND_VARIANTS and not errand.on_foot & ~taken:
        return True
    if not at_aim and plan.variant % 2 and not plan.misses:
        return False
    if not (try_jump(scene, plan, motion, 0, &flight) and fulfils(errand, &flight.landing, missing)):
        return False
    cdef double saving = wait + errand.aim.tail + EARLY_BONUS - seconds_after(graph, errand, &plan.following, &flight)
    return at_aim or (
        saving > 0 and saving > taste_of(plan, NO_LEAP).caution * jump_risk(scene, plan, motion, &flight, missing)
    )


# Phases

cdef inline int frames_in(double seconds) noexcept nogil:
    return <int>(min(seconds, <double>LEG_FRAMES) / FRAME_SECONDS)


cdef inline void begin_flight(Plan* plan, int frame) noexcept nogil:
    plan.phase, plan.took_off, plan.reviewed, plan.aimed = FLYING, frame, UNSET, False
    plan.rim = plan.errand.aim.rim


cdef void take_aim(CircleGraph graph, Plan* plan, const Roll* roll, uint64_t taken, int frame) noexcept nogil:
    cdef Taste taste = taste_of(plan, plan.errand.aim.leap if plan.misses else NO_LEAP)
    plan.due = frame + frames_in(choose_aim(graph, &plan.errand, &plan.following, roll, taken, &taste))
    plan.aimed = True


cdef LegStatus steer_approach(
    CircleGraph graph, Plan* plan, const State* state, uint64_t taken, int step, uint8_t* move
) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef Errand* errand = &plan.errand
    cdef const Platform* platform = &scene.platforms[errand.platform]
    cdef Circle circle = circle_in(state)
    cdef const Motion* motion = &circle.motion
    cdef Roll roll = roll_of(motion)
    cdef Flight hop
    cdef bint rolls = rolls_on(platform, motion), stays = rolls
    if errand.aim.kind == FALL and (motion.x - errand.aim.x) * errand.aim.vx > 0 < roll.speed * errand.aim.vx:
        if rolls or is_on_corner(platform, motion, 1 if errand.aim.vx > 0 else -1):
            move[0] = roll_towards(errand.aim.vx, 0) if fabs(roll.speed) < fabs(errand.aim.vx) else NOTHING
            return UNDER_WAY
        begin_flight(plan, state.frame)
        return steer_flight(graph, plan, state, taken, step, move)
    if motion.vy < -JUMP_CLIMB and plan.took_off != UNSET:
        begin_flight(plan, state.frame)
        return steer_flight(graph, plan, state, taken, step, move)
    if not rolls:
        stays = trace_steered(scene, motion[0], motion.rim, ANY_CORNERS, &hop) and hop.landing.platform == errand.platform
        roll = roll_after(&hop.landing, motion.rim)

    cdef double wait = INFINITY
    if stays:
        if not plan.aimed:
            take_aim(graph, plan, &roll, taken, state.frame)
        wait = seconds_until(graph, errand, &errand.aim, &roll, taken)
    if errand.target != NOWHERE and circle.can_jump and should_jump(graph, plan, motion, taken, wait, step):
        if errand.aim.kind != DOUBLE_JUMP or touches_soon(state, platform):
            plan.took_off, move[0] = state.frame, types.JUMP
            return UNDER_WAY
    if not stays:
        if errand.target == NOWHERE or not fulfils(errand, &hop.landing, (errand.on_foot | errand.in_flight) & ~taken):
            return FAILED
        begin_flight(plan, state.frame)
        return steer_flight(graph, plan, state, taken, step, move)

    if errand.on_foot & ~taken and errand.side * (motion.x - errand.via) > PASSED:
        return FAILED
    if plan.due == UNSET:
        plan.due = state.frame + frames_in(wait)
    elif state.frame + frames_in(wait) > plan.due + LATE_FRAMES:
        plan.misses += fabs(motion.x - errand.aim.x) < RADIUS and fabs(motion.vx - errand.aim.vx) < 2 * ON_SPEED
        if plan.misses > MOST_MISSES:
            return FAILED
        take_aim(graph, plan, &roll, taken, state.frame)
    cdef Mark mark = next_mark(errand, &errand.aim, taken)
    if rolls:
        move[0] = push_towards(&roll, &mark, platform, step)
    else:
        move[0] = spin_towards(motion, landing_rim(scene, errand, &roll, hop.landing.vx, taken), step)
    return UNDER_WAY


cdef LegStatus steer_launch(
    CircleGraph graph, Plan* plan, const State* state, uint64_t taken, int step, uint8_t* move
) noexcept nogil:
    cdef Circle circle = circle_in(state)
    if circle.motion.vy < -JUMP_CLIMB:
        begin_flight(plan, state.frame)
        return steer_flight(graph, plan, state, taken, step, move)
    if not circle.can_jump:
        return FAILED
    cdef bint is_last_chance = state.airtime + (1 + step) * AIRTIME_PER_FRAME >= JUMP_WINDOW
    if state.frame + step > plan.due or is_last_chance:
        move[0] = types.JUMP
    else:
        move[0] = spin_towards(&circle.motion, plan.errand.aim.rim, step)
    return UNDER_WAY


cdef double flight_cost(
    CircleGraph graph, const Plan* plan, const Motion* motion, double rim, uint64_t missing
) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef Flight flight
    cdef bint lands = trace_steered(scene, motion[0], rim, ANY_CORNERS, &flight)
    cdef double cost = FAILURE * popcount(missing & ~flight.landing.diamonds)
    if not lands or plan.errand.target not in (ANYWHERE, flight.landing.platform):
        return cost + FAILURE * (2 - (flight.landing.platform == plan.errand.platform) + (not lands))
    cdef Risk risk = own_risk(scene, &flight.landing)
    cost += risk_for(&risk, 0, plan.errand.target != ANYWHERE)
    return cost + seconds_after(graph, &plan.errand, &plan.following, &flight)


cdef double bounce_rim(CircleGraph graph, const Plan* plan, const Motion* motion, uint64_t missing) noexcept nogil:
    """The spin, among those within reach by the next bounce, that leads on best, and whose neighbours do too."""
    cdef Motion bounced = motion[0]
    cdef double seconds = next_bounce(&graph.terrain.scene, &bounced), cost, least = INFINITY
    cdef double low = spin_up(motion.rim, -TOP_SPEED, seconds), high = spin_up(motion.rim, TOP_SPEED, seconds)
    cdef double costs[SPINS]
    cdef int k, best = 0
    for k in range(SPINS):
        costs[k] = flight_cost(graph, plan, motion, low + (high - low) * k / (SPINS - 1), missing)
    for k in range(SPINS):
        cost = 3 * costs[k] + costs[max(k - 1, 0)] + costs[min(k + 1, SPINS - 1)]
        if cost < least:
            least, best = cost, k
    return low + (high - low) * best / (SPINS - 1)


cdef bint review_flight(CircleGraph graph, Plan* plan, const Motion* motion, uint64_t taken) noexcept nogil:
    """Decide the spin. False if the flight is sure to fail."""
    cdef Scene lenient = graph.terrain.scene
    cdef uint64_t missing = (plan.errand.on_foot | plan.errand.in_flight) & ~taken
    cdef Taste taste = Taste(penalties=NULL, caution=1, seed=0, shunned=NO_LEAP)
    cdef Flight flight
    lenient.graze -= TOUCH_SLACK + graph.terrain.scene.graze
    if not trace_steered(&lenient, motion[0], plan.rim, ANY_CORNERS, &flight) or flight.landing.bounces:
        plan.rim = bounce_rim(graph, plan, motion, missing)
        return True
    if not fulfils(&plan.errand, &flight.landing, missing):
        return False
    cdef Roll roll = roll_after(&flight.landing, motion.rim)
    if plan.following.platform != flight.landing.platform:
        plan.rim = rim_to_leave_at(0, motion.vx)
        return True
    if not plan.aimed:
        choose_aim(graph, &plan.following, NULL, &roll, taken | missing, &taste)
        plan.aimed = True
    plan.rim = landing_rim(&lenient, &plan.following, &roll, motion.vx, taken | missing)
    return True


cdef LegStatus steer_flight(
    CircleGraph graph, Plan* plan, const State* state, uint64_t taken, int step, uint8_t* move
) noexcept nogil:
    cdef const Errand* errand = &plan.errand
    cdef Circle circle = circle_in(state)
    cdef const Motion* motion = &circle.motion
    cdef int platform = landed_on(&graph.terrain.scene, motion), aloft = state.frame - plan.took_off
    if platform >= 0 and state.frame > plan.begun:
        if platform == errand.platform and aloft < UNDO_FRAMES and errand.aim.kind != FALL and not plan.drifts:
            plan.phase, plan.took_off, plan.aimed = APPROACHING, UNSET, True
            return UNDER_WAY
        if plan.drifts or (platform == errand.target and not (errand.on_foot | errand.in_flight) & ~taken):
            return ARRIVED
        return FAILED
    if aloft > FLIGHT_FRAMES:
        return FAILED
    if errand.aim.kind == DOUBLE_JUMP and circle.can_jump and aloft <= SECOND_JUMP_FRAMES + step:
        move[0] = spin_towards(motion, plan.rim, step)
        if state.airtime + (step - 1) * AIRTIME_PER_FRAME >= SECOND_JUMP_FRAMES * AIRTIME_PER_FRAME:
            move[0] = types.JUMP
        return UNDER_WAY
    if plan.reviewed == UNSET or state.frame >= plan.reviewed + REVIEW_FRAMES or fabs(motion.vx - plan.vx) > ON_SPEED:
        plan.aimed &= fabs(motion.vx - plan.vx) <= ON_SPEED
        plan.reviewed, plan.vx = state.frame, motion.vx
        if not review_flight(graph, plan, motion, taken) and state.frame > plan.begun:
            return ARRIVED if plan.drifts else FAILED
    move[0] = spin_towards(motion, plan.rim, step)
    return UNDER_WAY


cdef LegStatus steer_escape(CircleGraph graph, Plan* plan, const State* state, uint8_t* move) noexcept nogil:
    """Spin one way, and jump after a while: the spin kicks the circle clear when it comes down."""
    cdef Circle circle = circle_in(state)
    cdef int elapsed = state.frame - plan.begun, pick = plan.begun + plan.variant
    if elapsed and landed_on(&graph.terrain.scene, &circle.motion) >= 0:
        return ARRIVED
    if elapsed > ESCAPE_FRAMES:
        return FAILED
    move[0] = ROLL_LEFT if pick % 2 else ROLL_RIGHT
    if circle.can_jump and elapsed > ESCAPE_FRAMES // (2 + pick // 2 % 3):
        move[0] = types.JUMP
    return UNDER_WAY


cdef inline bint is_done(const Scene* scene, const Plan* plan, const Motion* motion, uint64_t taken) noexcept nogil:
    """Whether an errand that needs no landing is over."""
    cdef const Errand* errand = &plan.errand
    if plan.parks:
        return (
            fabs(motion.x - errand.aim.x) < PARKED
            and max(fabs(motion.vx), fabs(motion.vy), fabs(motion.rim)) < PARKED
            and rolls_on(&scene.platforms[errand.platform], motion)
        )
    if (errand.on_foot | errand.in_flight) & ~taken:
        return False
    return errand.target in (NOWHERE, ANYWHERE) or (errand.target == errand.platform and plan.phase == APPROACHING)


cdef LegStatus steer_plan(CircleGraph graph, Plan* plan, const State* state, uint64_t taken, uint8_t* move) noexcept nogil:
    cdef Motion motion = circle_in(state).motion
    if plan.begun == UNSET:
        plan.begun = plan.seen = plan.moved = state.frame
    cdef int step = max(state.frame - plan.seen, 1)  # frames for which a move is likely to be held
    plan.seen, move[0] = state.frame, NOTHING
    if plan.phase == ESCAPING:
        return steer_escape(graph, plan, state, move)
    if state.frame > plan.begun and is_done(&graph.terrain.scene, plan, &motion, taken):
        return ARRIVED
    if fabs(motion.x - plan.anchor_x) + fabs(motion.y - plan.anchor_y) > STUCK_DISTANCE:
        plan.anchor_x, plan.anchor_y, plan.moved = motion.x, motion.y, state.frame
    if state.frame - plan.moved > STUCK_FRAMES * (1 + plan.parks) or not 0 <= state.frame - plan.begun <= LEG_FRAMES:
        return FAILED
    if plan.phase == APPROACHING:
        return steer_approach(graph, plan, state, taken, step, move)
    if plan.phase == LAUNCHING:
        return steer_launch(graph, plan, state, taken, step, move)
    return steer_flight(graph, plan, state, taken, step, move)
