"""A small state machine for each task: plan, approach, back off for a run-up if need be, launch, arrive."""

from libc.math cimport fabs
from libc.string cimport memset

from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY
from gfcore_ext.control.rectangle.flying cimport fly, onward_speed, plan_flight, plan_leap
from gfcore_ext.control.rectangle.sliding cimport Aim, slide
from gfcore_ext.control.rectangle.stance cimport (
    ON_ITS_SIDE, UPRIGHT, UPSIDE_DOWN, Heights, Stance, grown, has_room, heights_around, is_turning_over, levelling_morph,
    is_within, push, push_towards, stance_of,
)
from gfcore_ext.control.rectangle.task cimport (
    APPROACH, BACKING, DROP_THROUGH, FALL, GO_TO, LAUNCHED, LEAP_OFF, PICK_UP, RECOVER, TIP_OVER, UNPLANNED, Phase,
    Reflexes,
)
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport FLAT_HEIGHT, FRAME_SECONDS, GRAVITY, MIN_SIDE, TALL_HEIGHT
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, FRICTION, THRUST, clamp, fall_seconds, morph_seconds, runway, side_of, speed_after, width_at,
)
from gfcore_ext.graphs.rectangle.footing cimport (
    NOWHERE, PITCH, SHAPES, TALL, TOP_HEIGHT, Stretch, end_of, height_of, nearest_column, nearest_place,
)
from gfcore_ext.graphs.rectangle.model cimport Pickup
from gfcore_ext.graphs.rectangle.moves cimport LEAP, TIP, ledge_of
from gfcore_ext.physics.types cimport NOTHING, TALLER

cdef enum:  # frames
    LONGEST_TASK = 1500
    LONGEST_TIP = 260
    LONGEST_RECOVERY = 500
    LONGEST_STRIDE = 8
    STUCK_FRAMES = 30
    SHAKE_FRAMES = 25
    REPLANNING_PAUSE = 20

cdef enum:
    MOST_SHAKES = 4
    MOST_TIPS = 3
    STILL_DISTANCE = 4    # px: more than noise can explain
    SUNK = 10             # px below its ground, at which it has left it
    OWN_GROUND = 10
    RUN_UP_MARGIN = 2     # px from the end of the stretch
    HIGHEST_HOP = 60      # px: a fall from less is a bounce, and so is a rise to
    HIGHEST_BOUNCE = 160
    PASSING_SPEED = 400   # px/s
    PARKING_ERROR = 2     # px, and px/s

cdef double STANDING_TILT = 0.2  # radians


cdef inline Task new_task(int kind, int stretch, int target) noexcept nogil:
    cdef Task task
    memset(&task, 0, sizeof(Task))
    task.kind, task.stretch, task.target = kind, stretch, target
    return task


cdef Task move_task(const Move* move) noexcept nogil:
    cdef int kind = TIP_OVER if move.kind == TIP else LEAP_OFF if move.kind == LEAP else DROP_THROUGH
    cdef Task task = new_task(FALL if move.source == NOWHERE else kind, move.source, move.target)
    task.x, task.speed, task.height, task.diamonds = move.x, move.speed, move.height, move.diamonds
    task.least_speed, task.top_speed = fabs(move.speed), move.fastest
    return task


cdef Task pickup_task(RectangleModel model, int pickup) noexcept nogil:
    cdef Task task = new_task(PICK_UP, model.pickups[pickup].stretch, model.pickups[pickup].stretch)
    task.pickup, task.diamonds, task.x = pickup, bit(model.pickups[pickup].diamond), model.pickups[pickup].x
    return task


cdef Task goto_task(int stretch, double x, double height) noexcept nogil:
    cdef Task task = new_task(GO_TO, stretch, stretch)
    task.x, task.height = x, height
    return task


cdef Task recovery_task() noexcept nogil:
    return new_task(RECOVER, NOWHERE, NOWHERE)


cdef int stretch_under(RectangleModel model, const State* state) noexcept nogil:
    cdef Stance stance = stance_of(state, 1)
    return support_of(model, &stance)


cdef int support_of(RectangleModel model, const Stance* stance) noexcept nogil:
    cdef int index = model.footing.stretch_below(stance.x, stance.bottom - SUNK, PITCH)
    cdef int hung_on = model.footing.stretch_below(stance.x, stance.bottom - SUNK, 0.5 * stance.width - PITCH)
    if fabs(stance.tilt) > STANDING_TILT or hung_on == NOWHERE:
        return NOWHERE
    if model.footing.stretches[hung_on].ground - stance.bottom < 3:
        return hung_on
    if index == NOWHERE:
        return NOWHERE
    cdef const Stretch* stretch = model.footing.stretches + index
    cdef double clearance = stretch.ground - stance.bottom
    cdef double landing = stance.x + 0.7 * stance.vx * fall_seconds(clearance, stance.vy)
    if clearance + runway(stance.vy, GRAVITY) > (HIGHEST_BOUNCE if stance.vy < 0 else HIGHEST_HOP):
        return NOWHERE
    if not has_room(&model.footing.field.grid, stance, 1, 1, 0) and clearance > 2 * SUNK:
        return NOWHERE
    if stretch.is_open[stance.vx > 0] and side_of(stance.vx) * (landing - end_of(stretch, side_of(stance.vx))) > PITCH:
        return NOWHERE
    return index


cdef LegStatus drive(RectangleModel model, Task* task, const State* state, uint64_t taken, uint8_t* move) noexcept nogil:
    cdef int stride = 1 if task.phase == UNPLANNED else <int>clamp(<double>state.frame - task.clock, 1, LONGEST_STRIDE)
    cdef Stance stance = stance_of(state, stride)
    cdef int chosen = NOTHING
    cdef LegStatus status
    task.clock = state.frame
    task.frames, task.phase_frames, task.plan_age = task.frames + stride, task.phase_frames + stride, task.plan_age + stride
    watch(&task.reflexes, &stance)
    if task.frames > LONGEST_TASK or task.reflexes.shakes > MOST_SHAKES:
        status = FAILED
    elif task.kind == RECOVER:
        status = recover(model, task, &stance, &chosen)
    elif task.kind == FALL or (task.phase == LAUNCHED and task.kind != TIP_OVER):
        status = fall(model, task, &stance, taken, &chosen)
    elif task.phase == LAUNCHED:
        status = tip(model, task, &stance, &chosen)
    elif task.kind == PICK_UP and not task.diamonds & ~taken:
        status = ARRIVED
    else:
        status = approach(model, task, &stance, taken, &chosen)
    if status == UNDER_WAY:
        move[0] = shake_if_stuck(model, task, &stance, chosen)
    return status


cdef inline void enter(Task* task, Phase phase) noexcept nogil:
    task.phase, task.phase_frames, task.reflexes.still = phase, 0, 0


cdef inline void watch(Reflexes* reflexes, const Stance* stance) noexcept nogil:
    cdef double y = stance.bottom - 0.5 * stance.height
    reflexes.since_morph = 0 if <float>stance.height != reflexes.height else reflexes.since_morph + stance.stride
    reflexes.height, reflexes.still = stance.height, reflexes.still + stance.stride * (fabs(stance.vx) < 15)
    if fabs(stance.x - reflexes.anchor_x) + fabs(y - reflexes.anchor_y) > STILL_DISTANCE + 0.02 * stance.height:
        reflexes.anchor_x, reflexes.anchor_y, reflexes.still = stance.x, y, 0


cdef int shake_if_stuck(RectangleModel model, Task* task, const Stance* stance, int move) noexcept nogil:
    """Wedged, or caught on an edge, it pushes one way and the other for longer and longer."""
    cdef Reflexes* reflexes = &task.reflexes
    cdef int side
    if task.kind == TIP_OVER and task.phase == LAUNCHED:
        return move
    if reflexes.still > STUCK_FRAMES * (2 if stance.can_morph else 1) and not reflexes.shaking:
        side = -side_of(task.x - stance.x if stance.can_morph else stance.tilt)
        reflexes.shakes, reflexes.still = reflexes.shakes + 1, 0
        reflexes.shaking = (side if (reflexes.shakes + task.variant) & 1 else -side) * SHAKE_FRAMES * reflexes.shakes
        if stance.can_morph:
            reflexes.shaking = side * SHAKE_FRAMES * min(<int>reflexes.shakes, 2)
    if not reflexes.shaking:
        return move
    side = side_of(reflexes.shaking)
    if stance.can_morph and task.stretch != NOWHERE and task.phase != LAUNCHED and exit_speed(model.footing.stretches + task.stretch, stance.x, side) < 40 + side * stance.vx and model.footing.stretches[task.stretch].is_open[side > 0]:
        reflexes.shaking = 0
        return move
    reflexes.shaking = side * max(side * reflexes.shaking - stance.stride, 0)
    if is_turning_over(stance):
        return levelling_morph(&model.footing.field.grid, stance, heights_around(stance.height, TOP_HEIGHT))
    return push(side_of(stance.vx) if reflexes.shakes > 2 and not stance.can_morph and fabs(stance.vx) > 4 else side)


cdef LegStatus recover(RectangleModel model, Task* task, const Stance* stance, int* move) noexcept nogil:
    if task.phase != UNPLANNED and support_of(model, stance) != NOWHERE:
        return ARRIVED
    task.phase, task.x = APPROACH, stance.x + (1 if (task.variant + task.reflexes.shakes) & 1 else -1)
    if is_turning_over(stance) or stance.can_morph and task.reflexes.since_morph >= 2:
        move[0] = levelling_morph(&model.footing.field.grid, stance, heights_around(stance.height, TOP_HEIGHT))
    elif fabs(stance.vy) > 100:
        move[0] = push_towards(stance, 0)
    return FAILED if task.frames > LONGEST_RECOVERY else UNDER_WAY


cdef LegStatus fall(RectangleModel model, Task* task, const Stance* stance, uint64_t taken, int* move) noexcept nogil:
    cdef const Stretch* target = model.footing.stretches + task.target
    cdef double clearance = target.ground - stance.bottom
    cdef int support
    if task.phase != LAUNCHED:
        enter(task, LAUNCHED)
        plan_flight(model, task, stance, taken)
    if clearance < -2 * SUNK - 0.25 * stance.height or task.reflexes.still > STUCK_FRAMES:
        return FAILED
    if stance.vy < 10 or clearance < 0:
        support = support_of(model, stance)
        if support == task.target and clearance < SUNK * stance.stride and task.frames > 1:
            return FAILED if task.diamonds & ~taken else ARRIVED
        if support != NOWHERE and support != task.target and task.phase_frames > STUCK_FRAMES:
            return FAILED
        if stance.vy < -40 and task.phase_frames > SUNK and clearance < SUNK * stance.stride:  # it has touched down
            return FAILED if task.diamonds & ~taken else ARRIVED
        if stance.vy < -40 and task.phase_frames > SUNK and support != task.target and task.plan_age > SUNK:
            task.waypoint_count = 0
            if not plan_flight(model, task, stance, taken):
                return FAILED
    move[0] = fly(model, task, stance, taken)
    return UNDER_WAY


cdef LegStatus tip(RectangleModel model, Task* task, const Stance* stance, int* move) noexcept nogil:
    """Push until its centre is over the far side, and right it as it comes to lie."""
    cdef const Stretch* target = model.footing.stretches + task.target
    cdef int side = side_of(task.speed), support = support_of(model, stance)
    cdef double past = side * (stance.x - end_of(target, -side)), y = stance.bottom - 0.5 * stance.height
    if support == task.target and past > 4 and stance.facing != ON_ITS_SIDE and fabs(stance.spin) < 0.5:
        return ARRIVED
    if support == task.stretch and task.phase_frames > STUCK_FRAMES and (
        side * (task.x - stance.x) > 2 * SUNK or task.reflexes.still > SUNK
    ):
        task.attempts += 1
        task.least_speed += 30
        task.top_speed = max(task.top_speed, task.least_speed + 20)
        enter(task, APPROACH)
        return FAILED if task.attempts >= MOST_TIPS else UNDER_WAY
    if task.phase_frames > LONGEST_TIP or task.reflexes.still > 2 * STUCK_FRAMES or y > max(target.ground, model.footing.stretches[task.stretch].ground) + SUNK:
        return FAILED
    if is_turning_over(stance) and y < target.ground and (stance.facing == ON_ITS_SIDE or stance.height < stance.width):
        move[0] = levelling_morph(&model.footing.field.grid, stance, heights_around(FLAT_HEIGHT, TOP_HEIGHT))
    elif past < SUNK:
        move[0] = push(side)
    else:
        move[0] = push_towards(stance, side * min(0.8 * onward_speed(&task.onward, stance.x, side), exit_speed(target, stance.x, side)))
    return UNDER_WAY


cdef inline double exit_speed(const Stretch* stretch, double x, int side) noexcept nogil:
    """The most from which it can stop on the stretch, though it bounces."""
    return speed_after(0, 0.8 * THRUST, side * (end_of(stretch, side) - x) - (0 if stretch.is_open[side > 0] else 70))


cdef LegStatus approach(RectangleModel model, Task* task, const Stance* stance, uint64_t taken, int* move) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef Aim aim
    if task.phase == UNPLANNED:
        plan(model, task, stance, taken)
    if is_launched(model, task, stance):
        if task.kind != TIP_OVER:
            return fall(model, task, stance, taken, move)
        enter(task, LAUNCHED)
        move[0] = push(side_of(task.speed))
        return UNDER_WAY
    if has_strayed(model, task, stance):
        return FAILED
    if task.kind == GO_TO:
        aim = stop_at(task.x, Heights(low=task.low, high=task.high))
        if is_parked(stretch, task, stance):
            return ARRIVED
    elif task.kind == PICK_UP:
        aim = aim_at_diamond(model, task, stance)
    elif task.kind == DROP_THROUGH:
        aim = aim_at_gap(task, stance)
    else:
        aim = aim_at_launch(model, task, stance, taken)
    move[0] = slide(&model.footing.field.grid, stretch, stance, &aim, task.reflexes.since_morph)
    return UNDER_WAY


cdef void plan(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    cdef Heights heights = Heights(low=MIN_SIDE, high=TOP_HEIGHT)
    enter(task, APPROACH)
    if task.kind == PICK_UP:
        plan_pickup(model, task, stance)
        return
    if task.kind == LEAP_OFF:
        plan_leap(model, task, stance, taken)
    elif task.kind == TIP_OVER:
        plan_tip(model, task)
    if task.kind == GO_TO and task.height:
        heights = heights_around(grown(task.height, -1) if task.height > 100 else task.height - 1.5, TOP_HEIGHT)
        heights.high = max(heights.high, <double>FLAT_HEIGHT)
    elif task.kind == TIP_OVER and task.height >= TALL_HEIGHT:
        heights.low = 195 if model.footing.stretches[task.stretch].ground - model.footing.stretches[task.target].ground > 56 else 185
    elif task.kind == TIP_OVER:
        heights = heights_around(task.height, task.height + 2)
    elif task.kind == LEAP_OFF:
        heights = heights_around(task.height, max(
            task.height + (task.height >= TALL_HEIGHT) * 8, <double>nearest_place(model.footing.stretches + task.stretch, task.x).tallest
        ))
    elif task.kind == DROP_THROUGH:
        heights = Heights(low=min(width_at(width_at(task.height) + 1), 186.0), high=grown(task.height, 2))
    task.low, task.high = heights.low, heights.high


cdef void plan_tip(RectangleModel model, Task* task) noexcept nogil:
    """It leaves a tip with about half of its speed."""
    cdef const Stretch* target = model.footing.stretches + task.target
    cdef int side = side_of(task.speed)
    cdef double x = end_of(target, -side) + side * 50
    cdef double leaving = min(exit_speed(target, x, side), onward_speed(&task.onward, x, side))
    task.least_speed *= 1 + 0.15 * ((task.variant + 1) // 2) * (1 if task.variant & 1 else -0.6)
    task.top_speed = clamp((leaving - 50) / 0.6, task.least_speed + 15, max(task.top_speed, task.least_speed + 15))
    if task.variant:
        task.top_speed = task.least_speed + 15


cdef void plan_pickup(RectangleModel model, Task* task, const Stance* stance) noexcept nogil:
    """Choose the shape that is quickest from here, and the places between which it touches the diamond."""
    cdef const Pickup* pickup = model.pickups + task.pickup
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int shape, best = 0, other, column = nearest_column(stretch, stance.x), last = nearest_column(stretch, pickup.x)
    cdef double height = stance.height, cost, least = 1e9, x = model.diamonds.x[pickup.diamond]
    for column in range(min(column, last), max(column, last)):
        height = min(height, <double>stretch.places[column].tallest)
    for shape in range(SHAPES):
        if pickup.shapes >> shape & 1:
            cost = morph_seconds(height, height_of(shape)) + fabs(clamp(stance.x, pickup.left[shape], pickup.right[shape]) - stance.x) / 400
            cost += 0.3 * (pickup.right[shape] - pickup.left[shape] < 4 * PITCH) + 0.2 * ((shape + task.variant) % 3) * (task.variant > 2)
            if cost < least:
                best, least = shape, cost
    cdef double left = pickup.left[best], right = pickup.right[best]
    cdef Heights heights = heights_around(height_of(best), max(height_of(best) + 8.0 * (best == TALL), <double>nearest_place(stretch, 0.5 * (left + right)).tallest))
    other = best + side_of(height - height_of(best))
    if 0 <= other < SHAPES and pickup.shapes >> other & 1 and pickup.left[other] < right and left < pickup.right[other]:
        left, right = max(left, <double>pickup.left[other]), min(right, <double>pickup.right[other])
        heights = Heights(low=min(heights.low, <double>height_of(other)), high=max(heights.high, <double>height_of(other)))
    elif left <= x <= right and best and not task.attempts and not pickup.shapes & ((1 << best) - 1):
        heights.low = min(heights.low, max(pickup.least_height, height_of(best - 1) + 1.0))
    heights.low = max(heights.low, min(pickup.least_height, heights.high - 2))
    cdef double inset = min(0.5 * (right - left), (2.0 if height >= heights.low else 4.0) * PITCH)
    if task.attempts:
        left = right = clamp(x, left + inset * (task.attempts & 1), right - inset * (task.attempts & 1))
        inset = 0
    task.x, task.far_x = (left + inset, right - inset) if 2 * stance.x < left + right else (right - inset, left + inset)
    task.speed = side_of(left + right - 2 * stance.x)
    task.height, task.low, task.high, task.plan_age = height_of(best), heights.low, heights.high, 0


cdef inline Aim stop_at(double x, Heights heights) noexcept nogil:
    return Aim(x=x, side=0, speed=0, least_speed=0, heights=heights, own_ground=OWN_GROUND, leaves=False)


cdef inline bint is_parked(const Stretch* stretch, const Task* task, const Stance* stance) noexcept nogil:
    return (
        fabs(task.x - stance.x) < PARKING_ERROR * (stance.stride + task.reflexes.still / STUCK_FRAMES * 2)
        and fabs(stance.vx) + fabs(stance.vy) < 2 * PARKING_ERROR * stance.stride
        and stretch.ground - stance.bottom < 3
        and (is_within(stance, Heights(low=task.low, high=task.high)) or task.reflexes.since_morph > STUCK_FRAMES)
    )


cdef Aim aim_at_diamond(RectangleModel model, Task* task, const Stance* stance) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int side = side_of(task.speed), column
    if side * (stance.x - task.far_x) > 2 * PITCH or task.reflexes.still > STUCK_FRAMES and task.plan_age > STUCK_FRAMES:
        task.attempts += task.reflexes.still > STUCK_FRAMES
        plan_pickup(model, task, stance)
        side = side_of(task.speed)
    cdef Aim aim = stop_at(task.x, Heights(low=task.low, high=task.high))
    if not task.attempts and task.x != task.far_x:
        aim.speed = min(onward_speed(&task.onward, task.x, side), PASSING_SPEED / (1.0 + task.variant * task.variant))
        aim.leaves = task.onward.known and side * task.onward.speed > 0 and fabs(task.onward.x - end_of(stretch, side)) < 2 * PITCH
        column = nearest_column(stretch, task.x)
        while stretch.first <= column <= stretch.last and fabs(column * PITCH - task.x) < 240:
            if stretch.places[column].tallest < task.low:  # it must be able to duck again
                aim.speed = min(aim.speed, max(fabs(column * PITCH - task.x) - 0.5 * width_at(stretch.places[column].tallest), 0.0) / (0.05 + 1.25 * morph_seconds(task.low, stretch.places[column].tallest)))
            column += side
    if side * (stance.x - task.x) > 0:
        aim.x = task.far_x if aim.speed else clamp(stance.x + side * 2 * PITCH, min(task.x, task.far_x), max(task.x, task.far_x))
    return aim


cdef inline Aim aim_at_gap(const Task* task, const Stance* stance) noexcept nogil:
    """It grows only once it is nearly over the middle."""
    cdef double half_gap = 0.5 * width_at(task.height) + PITCH
    cdef Aim aim = stop_at(task.x, Heights(low=MIN_SIDE, high=task.high))
    aim.own_ground = half_gap + 2 * PITCH
    if fabs(task.x - stance.x) < half_gap / (1.5 + task.variant) + 3 and runway(stance.vx, BRAKING) < 12 + fabs(task.x - stance.x):
        aim.heights.low = task.low
    return aim


cdef Aim aim_at_launch(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    """Of a leap or a tip. It backs off first, if it cannot reach the speed from here."""
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int side = side_of(task.speed)
    if task.phase == APPROACH and task.kind == LEAP_OFF and task.plan_age > REPLANNING_PAUSE and (
        spare_run_up(task, stance) < 0
        or side * stance.vx > speed_after(task.top_speed + 30, THRUST + FRICTION, side * (task.x - stance.x))
    ):
        plan(model, task, stance, taken)
    cdef double spare = spare_run_up(task, stance), start = end_of(stretch, -side) + side * RUN_UP_MARGIN
    cdef Aim aim = stop_at(task.x, Heights(low=task.low, high=task.high))
    if task.phase == BACKING and (spare > 0.12 * runway(task.least_speed, ACCELERATION) + 10 or side * (stance.x - start) < 2 + runway(stance.vx, BRAKING) * (fabs(stance.vx) < 30) or task.reflexes.still > STUCK_FRAMES):
        enter(task, APPROACH)
        task.least_speed = min(task.least_speed, speed_after(0, 0.8 * ACCELERATION, runway(task.least_speed, ACCELERATION) + spare))
    elif task.phase == APPROACH and spare < -0.1 * runway(task.least_speed, ACCELERATION) - 3 and side * (stance.x - start) > 12 and (
        side * stance.vx < 0 or runway(stance.vx, BRAKING) < side * (task.x - stance.x) + 8
    ):
        enter(task, BACKING)
    if task.phase == BACKING:
        aim.x = start
        if side * (task.x - stance.x) > 0 and nearest_place(stretch, stance.x).tallest >= task.low:
            aim.least_speed = 1000
        return aim
    aim.side, aim.speed, aim.least_speed, aim.leaves = side, task.top_speed, task.least_speed, True
    if task.kind == LEAP_OFF:  # it can go on braking while it hangs
        aim.x += side * 0.2 * stance.width
        aim.own_ground = 0.2 * stance.width + PITCH
    return aim


cdef inline double spare_run_up(const Task* task, const Stance* stance) noexcept nogil:
    """The pixels by which the way to the launch is longer than it needs to be."""
    cdef int side = side_of(task.speed)
    cdef double way = side * (task.x - stance.x), speed = side * stance.vx
    cdef double morphing = morph_seconds(stance.height, clamp(stance.height, task.low, task.high))
    if task.kind == LEAP_OFF:
        way = max(way + 0.2 * stance.width, 0.0)
    if speed < 0:
        return way + runway(speed, BRAKING) - runway(task.least_speed, ACCELERATION)
    way += runway(max(speed - FRICTION * morphing, 0.0), ACCELERATION) - speed * morphing
    return way - runway(task.least_speed, ACCELERATION)


cdef inline bint is_launched(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int side = side_of(task.speed)
    cdef double sunk = stance.bottom - stretch.ground
    if task.kind == DROP_THROUGH:
        return sunk > SUNK and fabs(task.x - stance.x) < 0.5 * stance.width
    if task.kind == LEAP_OFF and side * (stance.x - task.x) > 0:
        return sunk > SUNK or side * (stance.x - ledge_of(model.footing, stretch, side)) > 0.5 * stance.width
    return task.kind == TIP_OVER and task.phase == APPROACH and side * stance.vx > 0.5 * task.least_speed and (
        side * (stance.x + stance.vx * stance.stride * FRAME_SECONDS - task.x) > -3
    )


cdef inline bint has_strayed(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    if stance.bottom > stretch.ground + 2 * SUNK + 0.25 * stance.height:
        return True
    if fabs(stance.bottom - stretch.ground) < 3 and end_of(stretch, -1) <= stance.x <= end_of(stretch, 1):
        return False
    cdef int support = support_of(model, stance)
    return support != task.stretch and support != NOWHERE and model.footing.stretches[support].ground - stance.bottom < 3
