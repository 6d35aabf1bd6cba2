"""Carries out a plan: runs the two characters' controllers side by side, and judges when the leg is over.

A leg ends as soon as its outcome is safe, even in mid-air, so that the next can prepare the landing. It also ends when
one character has finished and the other can still change its mind.
"""

from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t, uint8_t

from gfcore_ext.control.cooperative.boosting cimport cross, is_ready_to_boost
from gfcore_ext.control.cooperative.feedback cimport (
    TAKEOFF_SLACK,
    UNDER_WAY_SPEED,
    WAITING_BRAKING,
    WIDE_LEEWAY,
    Intent,
    fit_place,
    morph,
    roll,
    slide,
    stop_at,
)
from gfcore_ext.control.cooperative.passing cimport is_ramming, let_rise
from gfcore_ext.control.cooperative.plan cimport (
    BOOST_CROSSING,
    FOLLOW,
    LAND,
    NOT_YET,
    NO_HELP,
    PARK,
    SETTLE,
    Plan,
    Progress,
    has_left,
    must_swap,
    next_place,
)
from gfcore_ext.control.cooperative.riding cimport ride
from gfcore_ext.control.cooperative.rolling cimport roll_on
from gfcore_ext.control.cooperative.situation cimport (
    TOUCHING,
    Circle,
    Rectangle,
    Situation,
    catching_slack,
    forecast,
    is_bound_to_board,
    read_state,
)
from gfcore_ext.control.cooperative.takeoff cimport centre_takeoff
from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY, LegStatus
from gfcore_ext.control.rectangle.driver cimport drive, recovery_task, stretch_under
from gfcore_ext.control.rectangle.stance cimport (
    Stance as Posture,
    heights_around,
    is_turning_over,
    levelling_morph,
    stance_of,
)
from gfcore_ext.control.rectangle.task cimport GO_TO, LAUNCHED, RECOVER
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, JUMP_SPEED, JUMP_WINDOW
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.cooperative.flights cimport SECOND_JUMP_FRAMES
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport DOUBLE_JUMP, RIDE_ACROSS, ROLL, SLIDE, Move, is_jump
from gfcore_ext.graphs.cooperative.places cimport Place, end_of, is_seat
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, runway, side_of
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, TOP_HEIGHT
from gfcore_ext.physics.types cimport CIRCLE, JUMP as JUMP_KEY, NOTHING, RECTANGLE, SLIDE_LEFT, TALLER, State

cdef enum:  # frames
    LEAST_FRAMES = 8         # of a leg that only settles
    LOST_JUMP_FRAMES = 8     # within which a jump that never happened shows
    PATIENCE = 40            # for being in the wrong place, or at the take-off to no purpose
    STALLED_FRAMES = 24      # longer than it takes to turn round, or to morph by SEAM_RISE
    STILL_FRAMES = 100
    LODGED_FRAMES = 20       # of lying still in no place, before random moves
    ADRIFT_FRAMES = 280      # or of moving; longer than any fall
    RANDOM_MOVE_FRAMES = 24  # for which one is held
    BURST_FRAMES = 96        # of random moves, and then of none

cdef enum:
    MOST_HOPS = 2
    MOST_PASSES = 2

cdef enum:  # px/s
    STILL_SPEED = 8
    CALM_SPEED = 14
    PARKED_SPEED = 3
    OFF_PACE = 4      # of error, at which a morph must leave time for sliding
    RISING_PACE = 30  # but a carrier rises for a wide take-off at nearly any cost

cdef enum:  # px
    PARKED_DISTANCE = 2
    PARKED_SHAPE_DISTANCE = 6  # for the rectangle's centre, which a morph moves in steps
    SEAM_RISE = 6
    SECURE_ROOM = 30
    FALLEN = 12                # below the edge that the circle has rolled off
    ACROSS = 20                # short of the landing of a ride across a gap

cdef extern from *:
    const double SECURE_SLACK "0.3"  # seconds to spare for a catch


cdef bint is_parked(const Situation* now, const Move* move, double slack) noexcept nogil:
    cdef const Circle* circle = &now.circle
    cdef const Rectangle* rectangle = &now.rectangle
    cdef double sunk = rectangle.y + move.height / 2 - now.layout.places[move.source].y
    if move.kind != ROLL and not (
        hypot(rectangle.vx, rectangle.vy) <= slack * PARKED_SPEED
        and hypot(rectangle.x - move.x, sunk) <= slack * PARKED_SHAPE_DISTANCE
    ):
        return False
    if move.kind == SLIDE:
        return now.ledge == move.source
    if (now.platform if move.kind == ROLL else now.seat) != move.source or now.airborne or circle.airtime > TOUCHING:
        return False
    return (
        fabs(circle.x - move.x) <= slack * PARKED_DISTANCE
        and max(hypot(circle.vx, circle.vy), fabs(circle.rim) / 2) <= slack * PARKED_SPEED
        and (move.kind == ROLL or morph(rectangle, move.height) == NOTHING)
    )


cdef inline int counted(int count, int tick, bint holds) noexcept nogil:
    """The frames for which something has held."""
    return min(count + tick, <int>ADRIFT_FRAMES) if holds else 0


cdef void keep_time(const Situation* now, Plan* plan, int frame, bint on_ledge) noexcept nogil:
    cdef Progress* progress = &plan.progress
    cdef const Circle* circle = &now.circle
    cdef double motion = fabs(circle.vx) + fabs(circle.vy) + fabs(now.rectangle.vx) + fabs(now.rectangle.vy)
    cdef bint is_calm = circle.airtime <= AIRTIME_PER_FRAME and fabs(circle.vy) < CALM_SPEED
    if progress.began == NOT_YET:
        progress.began = progress.frame = frame
    progress.tick, progress.frame = <int>clamp(<double>frame - progress.frame, 1, PATIENCE), frame
    progress.calm = counted(progress.calm, progress.tick, is_calm)
    progress.motionless = counted(progress.motionless, progress.tick, motion < STILL_SPEED)
    progress.rectangle_lost = counted(progress.rectangle_lost, progress.tick, not on_ledge)
    progress.rolling_off &= circle.y < progress.takeoff_y + FALLEN
    if not has_left(plan) or progress.rolling_off:
        return
    if not is_jump(&plan.move) or frame - progress.takeoff > LOST_JUMP_FRAMES:
        progress.touched |= circle.airtime <= TOUCHING
    elif circle.vy > -JUMP_SPEED / 2 and circle.y > progress.takeoff_y - FALLEN and circle.airtime < JUMP_WINDOW:
        progress.takeoff = NOT_YET


cdef bint is_bound_for(const Situation* now, int place, bint securely) noexcept nogil:
    """Whether the circle is in a place and can stay, or will be. `securely` also asks for a plain and safe landing."""
    securely &= now.airborne
    if is_seat(now.layout, place):
        return now.seat == place and not (securely and now.top.bounces) and (
            catching_slack(now, place, &now.top) >= securely * SECURE_SLACK
        )
    if now.platform != place or now.room < (SECURE_ROOM if securely else -TAKEOFF_SLACK):
        return False
    return not is_bound_to_board(now) and not (securely and now.ground.bounces)


cdef LegStatus judge_circle(const Situation* now, Plan* plan, uint64_t wanted) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef Progress* progress = &plan.progress
    cdef bint is_lost = progress.touched != 0 and not now.airborne
    if not has_left(plan):
        if is_parked(now, move, 1) if plan.purpose == PARK else not wanted and move.target == move.source:
            return ARRIVED
        is_lost = (now.seat if is_seat(now.layout, move.source) else now.platform) != move.source
    elif move.kind == RIDE_ACROSS:
        is_lost = not now.aboard
        if side_of(move.speed) * (move.landing - now.rectangle.x) < ACROSS and not (is_lost or progress.rectangle_lost):
            return ARRIVED
    elif progress.frame - progress.takeoff > SECOND_JUMP_FRAMES + 2 and not wanted and not progress.rolling_off:
        if is_bound_for(now, move.target, True) and not (plan.style.careful and now.airborne):
            return ARRIVED
    progress.circle_lost = counted(progress.circle_lost, progress.tick, is_lost)
    if progress.circle_lost > PATIENCE or progress.waiting > PATIENCE or progress.passes >= MOST_PASSES:
        return FAILED
    return UNDER_WAY


cdef bint may_drive(const Situation* now, const Plan* plan) noexcept nogil:
    if plan.side and (must_swap(now, plan) or now.aboard or now.airborne):
        return False
    if plan.help != NO_HELP:
        return is_ready_to_boost(now, plan)
    return plan.style.first != CIRCLE or not plan.progress.busy[CIRCLE] or plan.task.stretch == NOWHERE


cdef LegStatus run_task(
    MoveTable table, const Situation* now, Plan* plan, const State* state, uint64_t taken, uint8_t* move
) noexcept nogil:
    """The rectangle's own controller, but for what it cannot know of the circle."""
    if plan.help == BOOST_CROSSING and plan.task.phase == LAUNCHED:
        return cross(now, plan, move)
    cdef LegStatus status = drive(table.model, &plan.task, state, taken, move)
    if status == ARRIVED and plan.task.kind == GO_TO and hypot(now.rectangle.vx, now.rectangle.vy) > PARKED_SPEED:
        move[0] = NOTHING
        return UNDER_WAY
    if status == UNDER_WAY and is_ramming(now, plan):
        move[0] = slide(&now.rectangle, now.circle.vx)
    return status


cdef bint can_stop(const Situation* now, const Plan* plan) noexcept nogil:
    """Whether the rectangle could still give up its task."""
    if plan.progress.rectangle_lost or now.ledge == NOWHERE or plan.task.phase == LAUNCHED:
        return False
    cdef int side = side_of(now.rectangle.vx)
    cdef const Place* ledge = &now.layout.places[now.ledge]
    return side * (end_of(ledge, side) - now.rectangle.x) > runway(now.rectangle.vx, WAITING_BRAKING)


cdef double seam_height(const Rectangle* rectangle, Progress* progress, double speed) noexcept nogil:
    """What to add to the rectangle's height. In other physics it can catch on the seam between two level obstacles.

    So it grows a little when it stalls, and flattens when it stalls again, which spreads it over the seam.
    """
    cdef bint stalls = fabs(speed) > UNDER_WAY_SPEED and side_of(speed) * rectangle.vx < PARKED_SPEED
    progress.stalled = counted(progress.stalled, progress.tick, stalls and fabs(rectangle.vx) < STILL_SPEED)
    if progress.stalled > STALLED_FRAMES:
        progress.stalled, progress.raised = 0, not progress.raised
    return progress.raised * SEAM_RISE


cdef int pursue(
    MoveTable table, const State* state, const Situation* now, Plan* plan, Intent intent
) noexcept nogil:
    """The rectangle cannot slide and morph at once, and a morph may be blocked, so the two take turns."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef Posture posture = stance_of(state, plan.progress.tick)
    intent.height += seam_height(rectangle, &plan.progress, intent.setpoint.speed)
    if intent.place:
        fit_place(rectangle, &intent)
    if is_turning_over(&posture):
        return levelling_morph(&table.model.footing.field.grid, &posture, heights_around(intent.height, TOP_HEIGHT))
    cdef int change = morph(rectangle, intent.height)
    cdef bint hurries = change == TALLER and plan.progress.rising and plan.move.leeway > WIDE_LEEWAY
    cdef bint off_pace = fabs(intent.setpoint.speed - rectangle.vx) > (RISING_PACE if hurries else OFF_PACE)
    if change == NOTHING or (off_pace and plan.progress.frame // plan.progress.tick & 1):
        return slide(rectangle, intent.setpoint.speed)
    return change


cdef int steer_circle(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil:
    cdef const Move* move = &plan.move
    cdef int place = next_place(plan), since = plan.progress.frame - plan.progress.takeoff, key
    if place == NOWHERE or (now.ledge == NOWHERE and is_seat(now.layout, place)):
        return roll(&now.circle, 0, 0)
    if is_seat(now.layout, place):
        key = ride(now, plan, wanted, intent)
        if not now.aboard:
            let_rise(now, plan, intent)
    else:
        key = roll_on(now, plan, wanted, intent)
    if not has_left(plan) or not plan.progress.busy[CIRCLE] or since == 0:
        return key
    if plan.progress.rolling_off:
        if now.aboard:
            intent.setpoint = stop_at(now.rectangle.x, now.rectangle.x, WAITING_BRAKING)
        return roll(&now.circle, move.speed, now.aboard * now.rectangle.vx)
    if move.kind == DOUBLE_JUMP and since <= SECOND_JUMP_FRAMES + 1:
        return JUMP_KEY if since + plan.progress.tick > SECOND_JUMP_FRAMES else NOTHING
    return key


cdef LegStatus settle(const Situation* now, Plan* plan, uint8_t* moves) noexcept nogil:
    """Follow the circle to wherever it comes down. If the two get nowhere, shake them loose with random moves."""
    cdef const Progress* progress = &plan.progress
    cdef int elapsed = progress.frame - progress.began
    cdef bint boards = now.seat != NOWHERE and (is_bound_to_board(now) or now.room < 0)
    cdef int place = now.seat if boards else now.platform
    cdef bint is_placed = not progress.rectangle_lost and place != NOWHERE and is_bound_for(now, place, False)
    cdef bint is_lodged = progress.motionless > LODGED_FRAMES and not progress.driving
    plan.move.source = plan.move.target = place
    if is_placed and elapsed >= LEAST_FRAMES and not (plan.purpose == LAND and now.airborne):
        return ARRIVED
    if not plan.style.seed and (elapsed > ADRIFT_FRAMES or is_lodged):
        plan.style.seed = progress.frame + 1
    cdef uint64_t draw = scramble((<uint64_t>plan.style.seed << 32) + elapsed // RANDOM_MOVE_FRAMES)
    if plan.style.seed and not elapsed // BURST_FRAMES & 1:
        moves[CIRCLE], moves[RECTANGLE] = draw & 3, SLIDE_LEFT + (draw >> 2 & 3)
    return UNDER_WAY


cdef LegStatus judge(
    MoveTable table, const Situation* now, Plan* plan, const State* state, uint64_t taken, uint8_t* moves
) noexcept nogil:
    """Run the rectangle's task, and see how far the two have got."""
    cdef Progress* progress = &plan.progress
    cdef bint settles = plan.purpose == SETTLE or plan.purpose == LAND, has_finished = False
    cdef bint needs_rectangle = is_seat(now.layout, next_place(plan)) or is_seat(now.layout, plan.move.target)
    cdef LegStatus status
    if progress.frame - progress.began > plan.deadline or progress.hops > MOST_HOPS:
        return FAILED
    if progress.busy[RECTANGLE] and (progress.driving or may_drive(now, plan)):
        status = run_task(table, now, plan, state, taken, &moves[RECTANGLE])
        if status == FAILED and plan.task.kind != RECOVER:
            return FAILED
        progress.driving = progress.busy[RECTANGLE] = status == UNDER_WAY
        has_finished = status == ARRIVED and not progress.improvises
    elif progress.motionless > STILL_FRAMES or (needs_rectangle and progress.rectangle_lost > STILL_FRAMES):
        return FAILED
    elif progress.rectangle_lost > PATIENCE and not (settles or needs_rectangle or progress.improvises):
        plan.task, progress.busy[RECTANGLE], progress.improvises = recovery_task(), True, True
        plan.help, plan.side = NO_HELP, 0
    if progress.busy[CIRCLE]:
        status = judge_circle(now, plan, plan.diamonds & ~taken)
        if status == FAILED:
            return FAILED
        progress.busy[CIRCLE] = status == UNDER_WAY
        has_finished |= status == ARRIVED
    if settles:
        return UNDER_WAY
    if not progress.busy[CIRCLE] and (not progress.busy[RECTANGLE] or progress.improvises):
        return ARRIVED
    if has_finished and (can_stop(now, plan) if progress.busy[RECTANGLE] else not has_left(plan)):
        return ARRIVED
    return UNDER_WAY


cdef LegStatus steer_plan(
    MoveTable table, Plan* plan, const State* state, uint64_t taken, uint8_t* moves
) noexcept nogil:
    cdef int stretch = stretch_under(table.model, state), ledge = table.layout.first_ledge + stretch
    cdef bint settles = plan.purpose == SETTLE or plan.purpose == LAND
    cdef Situation now
    if stretch != NOWHERE and (settles or plan.progress.driving):
        plan.ledge = ledge
    elif plan.move.kind == RIDE_ACROSS and has_left(plan):
        plan.ledge = table.layout.places[plan.move.target].ledge
    read_state(table, state, &now)
    forecast(&now, plan.ledge)
    if plan.progress.began == NOT_YET:
        if plan.purpose == FOLLOW and plan.move.source != now.platform and plan.move.source != now.seat:
            return ARRIVED  # the leg was planned some frames ago, and the circle has jumped since
        centre_takeoff(&now, plan)
    keep_time(&now, plan, state.frame, stretch != NOWHERE and ledge == plan.ledge)
    cdef LegStatus status = judge(table, &now, plan, state, taken, moves)
    if status != UNDER_WAY:
        return status

    cdef Intent intent = Intent(stop_at(now.rectangle.x, now.rectangle.x, 0), now.rectangle.height, NULL)
    moves[CIRCLE] = steer_circle(&now, plan, plan.diamonds & ~taken, &intent)
    if not plan.progress.driving:
        moves[RECTANGLE] = pursue(table, state, &now, plan, intent)
    return settle(&now, plan, moves) if settles else UNDER_WAY
