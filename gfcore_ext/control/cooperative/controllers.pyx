"""Carries out a plan: runs the two characters' controllers side by side, and judges when the leg is over.

A leg ends as soon as its outcome is safe, even in mid-air, so that the next can prepare the landing. It also ends when
one character has finished and the other can still change its mind.
"""

from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t, uint8_t

from gfcore_ext.control.cooperative.feedback cimport (
    PASSING_MARGIN,
    TAKEOFF_SLACK,
    WIDE_LEEWAY,
    Intent,
    Zone,
    fit_place,
    morph,
    roll,
    slide,
    stop_at,
)
from gfcore_ext.control.cooperative.plan cimport (
    FOLLOW,
    LAND,
    NOT_YET,
    PARK,
    SETTLE,
    Plan,
    Progress,
    has_left,
    must_swap,
    next_place,
)
from gfcore_ext.control.cooperative.riding cimport ride
from gfcore_ext.control.cooperative.rolling cimport WAITING_BRAKING, give_way, roll_on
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
from gfcore_ext.control.cooperative.takeoff cimport centre_takeoff, rising_zone
from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY, LegStatus
from gfcore_ext.control.rectangle.driver cimport drive, recovery_task, stretch_under
from gfcore_ext.control.rectangle.stance cimport (
    Stance as Posture,
    heights_around,
    is_turning_over,
    levelling_morph,
    stance_of,
)
from gfcore_ext.control.rectangle.task cimport LAUNCHED, RECOVER
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, CIRCLE_RADIUS, JUMP_WINDOW
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.cooperative.flights cimport SECOND_JUMP_FRAMES
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport DOUBLE_JUMP, RIDE, RIDE_ACROSS, ROLL_OFF, Move, is_jump
from gfcore_ext.graphs.cooperative.places cimport Place, end_of, is_seat
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, runway, side_of
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, TOP_HEIGHT
from gfcore_ext.physics.types cimport CIRCLE, JUMP as JUMP_KEY, NOTHING, RECTANGLE, SLIDE_LEFT, TALLER, State

cdef enum:  # frames
    LEAST_FRAMES = 8        # of a leg that only settles
    LOST_JUMP_FRAMES = 8    # within which a jump that never happened shows
    PATIENCE = 40           # for being in the wrong place, or at the take-off to no purpose
    STILL_FRAMES = 100
    LODGED_FRAMES = 20      # of lying still in no place, before random moves
    ADRIFT_FRAMES = 280     # or of moving; longer than any fall
    RANDOM_MOVE_FRAMES = 24  # for which one is held

cdef enum:
    MOST_HOPS = 2
    MOST_PASSES = 2         # of a take-off, without a jump
    STILL_SPEED = 8         # px/s
    CALM_SPEED = 14
    RISING_SPEED = 250      # a circle that has just jumped rises faster
    OFF_PACE = 4            # px/s of error at which a morph must leave time for sliding
    RISING_PACE = 30        # but a carrier rises at nearly any cost
    SECURE_ROOM = 30        # px
    FALLEN = 12             # px below the edge that the circle has rolled off
    BOOST_SLACK = 8         # px from its post at which the circle is ready

cdef extern from *:
    const double SECURE_SLACK "0.3"  # seconds to spare for a catch


cdef bint is_parked(const Situation* now, const Move* move, double slack) noexcept nogil:
    cdef const Circle* circle = &now.circle
    cdef bint riding = move.kind == RIDE
    cdef double offset = max(fabs(circle.x - move.x), riding * fabs(now.rectangle.x - move.x))
    cdef double speed = max(hypot(circle.vx, circle.vy), fabs(circle.rim) / 2, riding * fabs(now.rectangle.vx))
    if (now.seat if riding else now.platform) != move.source or now.airborne or circle.airtime > JUMP_WINDOW / 2:
        return False
    return offset <= slack * PARKED_DISTANCE and speed <= slack * PARKED_SPEED and (
        not riding or morph(&now.rectangle, move.height) == NOTHING
    )


cdef void keep_time(const Situation* now, Plan* plan, int frame) noexcept nogil:
    cdef Progress* progress = &plan.progress
    cdef const Circle* circle = &now.circle
    cdef double motion = fabs(circle.vx) + fabs(circle.vy) + fabs(now.rectangle.vx) + fabs(now.rectangle.vy)
    if progress.began == NOT_YET:
        progress.began = progress.frame = frame
    progress.tick, progress.frame = <int>clamp(<double>frame - progress.frame, 1, PATIENCE), frame
    progress.calm = (progress.calm + progress.tick) * (
        circle.airtime <= AIRTIME_PER_FRAME and fabs(circle.vy) < CALM_SPEED
    )
    progress.motionless = (progress.motionless + progress.tick) * (motion < STILL_SPEED)
    progress.rolling_off = plan.move.kind == ROLL_OFF and has_left(plan) and circle.y < progress.takeoff_y + FALLEN and (
        progress.rolling_off or frame - progress.takeoff <= progress.tick
    )
    if has_left(plan) and is_jump(&plan.move) and frame - progress.takeoff <= LOST_JUMP_FRAMES:
        if circle.vy > -RISING_SPEED and circle.y > progress.takeoff_y - CIRCLE_RADIUS / 2 and circle.airtime < JUMP_WINDOW:
            progress.takeoff = NOT_YET
    elif has_left(plan) and circle.airtime <= TOUCHING and not plan.progress.rolling_off:
        progress.touched = True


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
    cdef bint is_lost = progress.touched
    if not has_left(plan):
        if is_parked(now, move, 1) if plan.purpose == PARK else not wanted and move.target == move.source:
            return ARRIVED
        is_lost = (now.seat if is_seat(now.layout, move.source) else now.platform) != move.source
    elif move.kind == RIDE_ACROSS:
        if now.aboard and (
            now.rectangle.x - move.landing
        ) * move.speed > -CIRCLE_RADIUS / 2 and not progress.rectangle_lost:
            return ARRIVED
        is_lost = not now.aboard
    elif progress.frame - progress.takeoff > SECOND_JUMP_FRAMES + 2 and not wanted and not plan.progress.rolling_off:
        if is_bound_for(now, move.target, True) and not (plan.style.careful and now.airborne):
            return ARRIVED
        is_lost &= not now.airborne
    progress.circle_lost = (progress.circle_lost + progress.tick) * is_lost
    if progress.circle_lost > PATIENCE or progress.waiting > PATIENCE or progress.passes >= MOST_PASSES:
        return FAILED
    return UNDER_WAY


cdef bint may_drive(const Situation* now, const Plan* plan) noexcept nogil:
    if plan.side and (must_swap(now, plan) or now.aboard or now.airborne):
        return False
    if plan.boosts:
        return fabs(now.circle.x - plan.posts[CIRCLE]) < BOOST_SLACK and plan.progress.calm > 0
    return plan.style.first != CIRCLE or not plan.progress.busy[CIRCLE] or plan.task.stretch == NOWHERE


cdef bint is_ramming(const Situation* now, const Plan* plan) noexcept nogil:
    """Whether the rectangle must brake for the circle, whatever its task."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(now.circle.x - rectangle.x)
    cdef double gap = fabs(now.circle.x - rectangle.x) - rectangle.width / 2 - CIRCLE_RADIUS
    cdef double closing = side * (rectangle.vx - now.circle.vx)
    if plan.boosts or plan.task.phase == LAUNCHED or now.circle.vy < -RISING_SPEED or plan.progress.rectangle_lost:
        return False
    return closing > 0 and side * rectangle.vx > 0 and gap < PASSING_MARGIN + runway(closing, WAITING_BRAKING) and (
        rectangle.top < now.circle.y + CIRCLE_RADIUS < rectangle.top + rectangle.height + CIRCLE_RADIUS
    )


cdef bint can_stop(const Situation* now, const Plan* plan) noexcept nogil:
    """Whether the rectangle could still give up its task."""
    if plan.progress.rectangle_lost or now.ledge == NOWHERE or plan.task.phase == LAUNCHED:
        return False
    cdef int side = side_of(now.rectangle.vx)
    cdef const Place* ledge = &now.layout.places[now.ledge]
    return side * (end_of(ledge, side) - now.rectangle.x) > runway(now.rectangle.vx, WAITING_BRAKING)


cdef int pursue(
    MoveTable table, const State* state, const Situation* now, const Plan* plan, Intent intent
) noexcept nogil:
    """The rectangle cannot slide and morph at once, and a morph may be blocked, so the two take turns."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef Posture posture = stance_of(state, plan.progress.tick)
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
    cdef const Circle* circle = &now.circle
    cdef int place = next_place(plan), since = plan.progress.frame - plan.progress.takeoff, key
    cdef Zone zone
    if place == NOWHERE or (now.ledge == NOWHERE and is_seat(now.layout, place)):
        return roll(circle, 0, 0)
    if is_seat(now.layout, place):
        key = ride(now, plan, wanted, intent)
        if not now.aboard and not is_seat(now.layout, move.source) or now.circle.y > now.rectangle.top:
            zone = rising_zone(now, plan)
            if give_way(now, intent.setpoint.aim, zone, 0) != intent.setpoint.aim:
                intent.setpoint = stop_at(now.rectangle.x, give_way(now, intent.setpoint.aim, zone, 0), WAITING_BRAKING)
    else:
        key = roll_on(now, plan, wanted, intent)
    if not has_left(plan) or not plan.progress.busy[CIRCLE] or since == 0:
        return key
    if plan.progress.rolling_off:
        if now.aboard:
            intent.setpoint = stop_at(now.rectangle.x, now.rectangle.x, WAITING_BRAKING)
        return roll(circle, move.speed, now.aboard * now.rectangle.vx)
    if move.kind == DOUBLE_JUMP and since <= SECOND_JUMP_FRAMES + 1:
        return JUMP_KEY if since + plan.progress.tick > SECOND_JUMP_FRAMES else NOTHING
    return key


cdef LegStatus settle(Situation* now, Plan* plan, bint on_ledge, uint8_t* moves) noexcept nogil:
    """Follow the circle to wherever it comes down. If the two get nowhere, shake them loose with random moves."""
    cdef Progress* progress = &plan.progress
    cdef int elapsed = progress.frame - progress.began
    cdef bint boards = now.seat != NOWHERE and (is_bound_to_board(now) or now.room < 0)
    cdef int place = now.seat if boards else now.platform
    cdef bint is_placed = on_ledge and place != NOWHERE and is_bound_for(now, place, False)
    plan.move.source = plan.move.target = place
    if is_placed and elapsed >= LEAST_FRAMES and not (plan.purpose == LAND and now.airborne):
        return ARRIVED
    if not plan.style.seed and (
        elapsed > ADRIFT_FRAMES or progress.motionless > LODGED_FRAMES and not progress.driving
    ):
        plan.style.seed = progress.frame + 1
    if not plan.style.seed or elapsed // (4 * RANDOM_MOVE_FRAMES) & 1:
        return UNDER_WAY
    cdef uint64_t draw = scramble((<uint64_t>plan.style.seed << 32) + elapsed // RANDOM_MOVE_FRAMES)
    moves[CIRCLE], moves[RECTANGLE] = draw & 3, SLIDE_LEFT + (draw >> 2 & 3)
    return UNDER_WAY


cdef LegStatus steer_plan(
    MoveTable table, Plan* plan, const State* state, uint64_t taken, uint8_t* moves
) noexcept nogil:
    cdef Progress* progress = &plan.progress
    cdef int stretch = stretch_under(table.model, state)
    cdef uint64_t wanted = plan.diamonds & ~taken
    cdef bint settling = plan.purpose == SETTLE or plan.purpose == LAND, has_finished = False
    cdef LegStatus status
    cdef Situation now
    if stretch != NOWHERE and (settling or progress.driving):
        plan.ledge = table.layout.first_ledge + stretch
    elif plan.move.kind == RIDE_ACROSS and has_left(plan):
        plan.ledge = table.layout.places[plan.move.target].ledge
    read_state(table, state, &now)
    forecast(&now, plan.ledge)
    if progress.began == NOT_YET:
        if plan.purpose == FOLLOW and plan.move.source != now.platform and plan.move.source != now.seat:
            return ARRIVED  # the leg was planned some frames ago, and the circle has jumped since
        centre_takeoff(&now, plan)
    keep_time(&now, plan, state.frame)
    progress.rectangle_lost += progress.tick
    progress.rectangle_lost *= stretch == NOWHERE or table.layout.first_ledge + stretch != plan.ledge
    if progress.frame - progress.began > plan.deadline or progress.hops > MOST_HOPS or (
        progress.motionless > STILL_FRAMES and not progress.driving
    ):
        return FAILED

    if progress.busy[RECTANGLE] and (progress.driving or may_drive(&now, plan)):
        status = drive(table.model, &plan.task, state, taken, &moves[RECTANGLE])
        if status == FAILED and plan.task.kind != RECOVER:
            return FAILED
        if status == UNDER_WAY and is_ramming(&now, plan):
            moves[RECTANGLE] = slide(&now.rectangle, now.circle.vx)
        progress.driving = progress.busy[RECTANGLE] = status == UNDER_WAY
        has_finished = status == ARRIVED and not progress.improvises
    elif progress.rectangle_lost > PATIENCE and not settling and not progress.improvises:
        if is_seat(now.layout, next_place(plan)) or is_seat(now.layout, plan.move.target):
            if progress.rectangle_lost > STILL_FRAMES:
                return FAILED
        elif stretch == NOWHERE:
            plan.task, progress.busy[RECTANGLE], progress.improvises = recovery_task(), True, True
    if progress.busy[CIRCLE]:
        status = judge_circle(&now, plan, wanted)
        if status == FAILED:
            return FAILED
        progress.busy[CIRCLE] = status == UNDER_WAY
        has_finished |= status == ARRIVED
    if not settling:
        if not progress.busy[CIRCLE] and (not progress.busy[RECTANGLE] or plan.task.kind == RECOVER):
            return ARRIVED
        if has_finished and (can_stop(&now, plan) if progress.busy[RECTANGLE] else not has_left(plan)):
            return ARRIVED

    cdef Intent intent = Intent(stop_at(0, 0, 1), now.rectangle.height, NULL)
    moves[CIRCLE] = steer_circle(&now, plan, wanted, &intent)
    if not progress.driving:
        moves[RECTANGLE] = pursue(table, state, &now, plan, intent)
    return settle(&now, plan, stretch != NOWHERE, moves) if settling else UNDER_WAY
