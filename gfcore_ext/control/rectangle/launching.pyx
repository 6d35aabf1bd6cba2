"""The run-up to a leap or a tip, and the approach to a gap."""

from libc.math cimport fabs

from gfcore_ext.control.rectangle.flying cimport plan_leap
from gfcore_ext.control.rectangle.reflexes cimport STUCK_FRAMES
from gfcore_ext.control.rectangle.sliding cimport stop_at
from gfcore_ext.control.rectangle.stance cimport FRAMES_AHEAD, Heights, grown, heights_around
from gfcore_ext.control.rectangle.support cimport SUNK, stopping_speed
from gfcore_ext.control.rectangle.task cimport (
    APPROACH, BACKING, DROP_THROUGH, LEAP_OFF, TIP_OVER, enter, onward_speed,
)
from gfcore_ext.core.constants cimport FRAME_SECONDS, TALL_HEIGHT
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, FRICTION, THRUST, clamp, morph_seconds, runway, side_of, speed_after, width_at,
)
from gfcore_ext.graphs.rectangle.footing cimport PITCH, TOP_HEIGHT, Stretch, end_of, nearest_place
from gfcore_ext.graphs.rectangle.moves cimport ledge_of

cdef enum:
    REPLANNING_PAUSE = 20  # frames
    SPEED_EXCESS = 30      # px/s above a leap's speed, at which another is chosen
    SPEED_RANGE = 15       # px/s between a tip's least speed and its top speed, at least
    RETRY_SPEED = 12       # px/s, added to a tip that has failed
    RUN_UP_MARGIN = 2      # px from the end of the stretch
    SHORTEST_RETREAT = 12  # px
    ANY_TALL = 185         # px: no morph from below this overshoots the tallest shape
    FULL_TALL = 197        # takes a few more morphs, to and fro
    LOW_STEP = 56          # for which that is not worth while
    HIGH_STEP = 84         # which is too near its centre to turn it
    SETTLED_RUN = 40       # px before a step, in which it is too late for that
    LYING_X = 50           # px past the edge, where a tip is over
    TIP_GAIN = 50          # px/s: a tip ends at this speed plus TIP_RETENTION of what it began with
    ENDLESS = 1000         # px/s

cdef double TIP_RETENTION = 0.6
cdef double VARIED_SPEED = 0.15    # of a tip, from one variant to the next
cdef double HANGING_RUN = 0.2      # the share of its width over which a hanging rectangle's speed can still be changed
cdef double RUN_UP_SLACK = 0.1     # the share of a run-up that may be missing, or that is added when it backs off
cdef double WORST_ACCELERATION = 0.8 * ACCELERATION


cdef void plan_launch(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef Heights heights
    if task.kind == LEAP_OFF:
        plan_leap(model, task, stance, taken)
        heights = heights_around(task.height, max(task.height, <double>nearest_place(stretch, task.x).tallest))
    elif task.kind == TIP_OVER:
        plan_tip(model.footing.stretches + task.target, task)
        heights = tipping_heights(task, stretch.ground - model.footing.stretches[task.target].ground)
    else:
        heights = Heights(low=width_at(width_at(task.height) + 1), high=grown(task.height, 2))
    if task.kind != TIP_OVER and task.height >= ANY_TALL:
        heights = Heights(low=ANY_TALL, high=TOP_HEIGHT)
    task.low, task.high = heights.low, heights.high


cdef inline Heights tipping_heights(const Task* task, int rise) noexcept nogil:
    """The taller the better, but the highest steps depend on the exact height, so each try has another."""
    if task.height < TALL_HEIGHT:
        return heights_around(task.height, task.height + 2)
    if rise <= LOW_STEP:
        return Heights(low=ANY_TALL, high=TOP_HEIGHT)
    if rise > HIGH_STEP and (task.variant + task.attempts) & 1:
        return Heights(low=ANY_TALL + 3, high=FULL_TALL - 3)
    return Heights(low=FULL_TALL - 0.2, high=TOP_HEIGHT)


cdef inline void plan_tip(const Stretch* target, Task* task) noexcept nogil:
    cdef int side = side_of(task.speed)
    cdef double x = end_of(target, -side) + side * LYING_X
    cdef double leaving = min(stopping_speed(target, x, side), onward_speed(&task.onward, x, side))
    cdef double top = min(<double>task.top_speed, (leaving - TIP_GAIN) / TIP_RETENTION)
    if task.attempts:
        task.least_speed = fabs(task.speed) + RETRY_SPEED * task.attempts
    elif task.variant:
        task.least_speed *= 1 + VARIED_SPEED * ((task.variant + 1) // 2) * (1 if task.variant & 1 else -0.5)
    task.top_speed = max(0.0 if task.variant else top, <double>task.least_speed + SPEED_RANGE)


cdef Aim aim_at_launch(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int side = side_of(task.speed)
    if task.kind == DROP_THROUGH:
        return aim_at_gap(task)
    cdef double way = side * (task.x - stance.x) + HANGING_RUN * stance.width
    if task.kind == LEAP_OFF and task.phase == APPROACH and task.plan_age > REPLANNING_PAUSE and (
        spare_run_up(task, stance) < 0
        or side * stance.vx > speed_after(task.top_speed + SPEED_EXCESS, THRUST + FRICTION, way)
    ):
        plan_launch(model, task, stance, taken)
    cdef double start = end_of(stretch, -side) + side * RUN_UP_MARGIN
    cdef Aim aim = stop_at(task.x, Heights(low=task.low, high=task.high))
    judge_run_up(task, stance, side * (stance.x - start))
    if task.phase == BACKING:
        aim.x = start
        if side * (task.x - stance.x) > 0 and nearest_place(stretch, stance.x).tallest >= task.low:
            aim.least_speed = ENDLESS  # so that it takes its shape at once
        return aim
    aim.side, aim.speed, aim.least_speed, aim.leaves = side, task.top_speed, task.least_speed, True
    if task.kind == LEAP_OFF:
        aim.x += side * HANGING_RUN * stance.width
        aim.own_ground = HANGING_RUN * stance.width + PITCH
    elif way < SETTLED_RUN:
        aim.heights.low = min(aim.heights.low, <double>ANY_TALL)
    return aim


cdef inline Aim aim_at_gap(const Task* task) noexcept nogil:
    cdef Aim aim = stop_at(task.x, Heights(low=task.low, high=task.high))
    aim.own_ground, aim.grows_there = 0.5 * width_at(task.height) + (3 - task.variant) * PITCH, True
    return aim


cdef inline void judge_run_up(Task* task, const Stance* stance, double way_back) noexcept nogil:
    """Begin or end backing off. Where the stretch is too short, it makes do with the speed that it can get."""
    cdef int side = side_of(task.speed)
    cdef double spare = spare_run_up(task, stance), needed = runway(task.least_speed, ACCELERATION)
    if task.phase == BACKING:
        if spare > RUN_UP_SLACK * needed + SHORTEST_RETREAT or way_back < PITCH or task.reflexes.still > STUCK_FRAMES:
            enter(task, APPROACH)
            task.least_speed = min(task.least_speed, speed_after(0, WORST_ACCELERATION, needed + spare))
    elif spare < -RUN_UP_SLACK * needed - PITCH and way_back > SHORTEST_RETREAT:
        if side * stance.vx < 0 or runway(stance.vx, BRAKING) < side * (task.x - stance.x) + 2 * PITCH:
            enter(task, BACKING)


cdef inline double spare_run_up(const Task* task, const Stance* stance) noexcept nogil:
    """The pixels by which the way to the launch is longer than it needs to be."""
    cdef int side = side_of(task.speed)
    cdef double way = side * (task.x - stance.x), speed = side * stance.vx
    cdef double morphing = morph_seconds(stance.height, clamp(stance.height, task.low, task.high))
    if task.kind == LEAP_OFF:
        way = max(way + HANGING_RUN * stance.width, 0.0)
    if speed < 0:
        way += runway(speed, BRAKING)
    else:
        way += runway(max(speed - FRICTION * morphing, 0.0), ACCELERATION) - speed * morphing
    return way - runway(task.least_speed, ACCELERATION)


cdef bint is_about_to_trip(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    cdef int side = side_of(task.speed)
    if task.kind != TIP_OVER or task.phase != APPROACH or not stance.can_morph or side * stance.tilt <= 0:
        return False
    cdef int rise = model.footing.stretches[task.stretch].ground - model.footing.stretches[task.target].ground
    return rise > HIGH_STEP and side * (task.x - stance.x) < FRAMES_AHEAD * side * stance.vx * FRAME_SECONDS + PITCH


cdef bint is_launched(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int side = side_of(task.speed)
    cdef double sunk = stance.bottom - stretch.ground, past = side * (stance.x - task.x)
    if task.kind == DROP_THROUGH:
        return sunk > SUNK and fabs(past) < 0.5 * stance.width
    if task.kind == LEAP_OFF and past > 0:
        return sunk > SUNK or side * (stance.x - ledge_of(model.footing, stretch, side)) > 0.5 * stance.width
    return task.kind == TIP_OVER and task.phase == APPROACH and side * stance.vx > 0.5 * task.least_speed and (
        past + side * stance.vx * stance.stride * FRAME_SECONDS > -PITCH
    )
