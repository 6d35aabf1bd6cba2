"""A small state machine for each task: plan, approach, back off for a run-up if need be, launch, arrive."""

from libc.math cimport fabs
from libc.string cimport memset

from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY
from gfcore_ext.control.rectangle.flying cimport fly, plan_flight
from gfcore_ext.control.rectangle.launching cimport aim_at_launch, is_about_to_trip, is_launched, plan_launch
from gfcore_ext.control.rectangle.pickups cimport aim_at_diamond, plan_pickup
from gfcore_ext.control.rectangle.reflexes cimport MOST_SHAKES, STUCK_FRAMES, shake_if_stuck, watch
from gfcore_ext.control.rectangle.sliding cimport Aim, slide, stop_at
from gfcore_ext.control.rectangle.stance cimport (
    ON_ITS_SIDE, RESTING_SPEED, Heights, Stance, grown, heights_around, is_turning_over, is_within, levelling_morph,
    push, push_towards, stance_of, steadying_morph,
)
from gfcore_ext.control.rectangle.support cimport CONTACT, SUNK, stopping_speed, support_of
from gfcore_ext.control.rectangle.task cimport (
    APPROACH, DROP_THROUGH, FALL, GO_TO, LAUNCHED, LEAP_OFF, PICK_UP, RECOVER, TIP_OVER, UNPLANNED, enter, onward_speed,
)
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport FLAT_HEIGHT, MIN_SIDE, MORPH_STEP
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, side_of
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH, TOP_HEIGHT, Stretch, end_of
from gfcore_ext.graphs.rectangle.moves cimport LEAP, TIP
from gfcore_ext.physics.types cimport NOTHING

cdef enum:  # frames
    LONGEST_TASK = 1500
    LONGEST_TIP = 260
    LONGEST_RECOVERY = 500
    LONGEST_STRIDE = 8
    SETTLING_FRAMES = 10
    LEVELLING_PAUSE = 2

cdef enum:
    MOST_TIPS = 3
    PARKING_ERROR = 2  # px, and half of the speed in px/s
    FALLING_SPEED = 100

cdef double STEADY_SPIN = 0.5  # rad/s
cdef double PARKED_SPIN = 0.05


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
    cdef Heights heights = Heights(low=MIN_SIDE, high=TOP_HEIGHT)
    if height:
        heights = heights_around(0.5 * (height + min(grown(height, -1), height - MORPH_STEP)), TOP_HEIGHT)
    task.x, task.height, task.low, task.high = x, height, heights.low, max(heights.high, <double>FLAT_HEIGHT)
    return task


cdef Task recovery_task() noexcept nogil:
    return new_task(RECOVER, NOWHERE, NOWHERE)


cdef int stretch_under(RectangleModel model, const State* state) noexcept nogil:
    cdef Stance stance = stance_of(state, 1)
    return support_of(model.footing, &stance)


cdef LegStatus drive(
    RectangleModel model, Task* task, const State* state, uint64_t taken, uint8_t* move
) noexcept nogil:
    cdef int stride = 1 if task.phase == UNPLANNED else <int>clamp(<double>state.frame - task.clock, 1, LONGEST_STRIDE)
    cdef Stance stance = stance_of(state, stride)
    cdef int chosen = NOTHING
    cdef LegStatus status
    if task.frames > LONGEST_TASK or task.reflexes.shakes > MOST_SHAKES:
        return FAILED
    task.clock = state.frame
    task.frames += stride
    task.phase_frames += stride
    task.plan_age += stride
    watch(&task.reflexes, &stance)
    if task.kind == RECOVER:
        status = recover(model, task, &stance, &chosen)
    elif task.kind == FALL or (task.phase == LAUNCHED and task.kind != TIP_OVER):
        status = fall(model, task, &stance, taken, &chosen)
    elif task.phase == LAUNCHED:
        status = tip(model, task, &stance, taken, &chosen)
    elif task.kind == PICK_UP and not task.diamonds & ~taken:
        status = ARRIVED
    else:
        status = approach(model, task, &stance, taken, &chosen)
    if status == UNDER_WAY:
        move[0] = chosen if task.phase == LAUNCHED else shake_if_stuck(model.footing, task, &stance, chosen)
    return status


cdef LegStatus approach(
    RectangleModel model, Task* task, const Stance* stance, uint64_t taken, int* move
) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef Aim aim
    if task.phase == UNPLANNED:
        enter(task, APPROACH)
        if task.kind == PICK_UP:
            plan_pickup(model, task, stance)
        elif task.kind != GO_TO:
            plan_launch(model, task, stance, taken)
    if is_launched(model, task, stance):
        if task.kind != TIP_OVER:
            return fall(model, task, stance, taken, move)
        enter(task, LAUNCHED)
        return tip(model, task, stance, taken, move)
    if has_strayed(model, task, stance):
        return FAILED
    if is_about_to_trip(model, task, stance):
        move[0] = steadying_morph(&model.footing.field.grid, stance)
        return UNDER_WAY
    if task.kind == GO_TO:
        aim = stop_at(task.x, Heights(low=task.low, high=task.high))
        if is_parked(stretch, task, stance, aim.heights):
            return ARRIVED
    elif task.kind == PICK_UP:
        aim = aim_at_diamond(model, task, stance)
    else:
        aim = aim_at_launch(model, task, stance, taken)
    move[0] = slide(&model.footing.field.grid, stretch, stance, &aim, task.reflexes.since_morph)
    return UNDER_WAY


cdef inline bint is_parked(
    const Stretch* stretch, const Task* task, const Stance* stance, Heights heights
) noexcept nogil:
    """The longer it has been still, the less it asks, as a wall or a roof may be in the way."""
    cdef bint gives_up = task.reflexes.still > STUCK_FRAMES
    return (
        fabs(task.x - stance.x) < PARKING_ERROR * (stance.stride + 2 * gives_up)
        and fabs(stance.vx) + fabs(stance.vy) < 2 * PARKING_ERROR * stance.stride
        and stretch.ground - stance.bottom < CONTACT
        and task.reflexes.still > SETTLING_FRAMES
        and fabs(stance.spin) < PARKED_SPIN
        and (gives_up or is_within(stance, heights))
    )


cdef inline bint has_strayed(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    if is_well_below(stretch, stance):
        return True
    if fabs(stance.bottom - stretch.ground) < CONTACT and end_of(stretch, -1) <= stance.x <= end_of(stretch, 1):
        return False
    cdef int support = support_of(model.footing, stance)
    return support not in (task.stretch, NOWHERE) and model.footing.stretches[support].ground - stance.bottom < CONTACT


cdef inline bint is_well_below(const Stretch* stretch, const Stance* stance) noexcept nogil:
    """By more than a tilt can make it seem."""
    return stance.bottom - stretch.ground > 2 * SUNK + 0.25 * stance.height


cdef LegStatus fall(RectangleModel model, Task* task, const Stance* stance, uint64_t taken, int* move) noexcept nogil:
    cdef const Stretch* target = model.footing.stretches + task.target
    cdef double clearance = target.ground - stance.bottom
    cdef bint has_bounced = stance.vy < -RESTING_SPEED and task.phase_frames > SETTLING_FRAMES
    cdef int support
    if task.phase != LAUNCHED:
        enter(task, LAUNCHED)
        plan_flight(model, task, stance, taken)
    elif is_well_below(target, stance) or task.reflexes.still > STUCK_FRAMES:
        return FAILED
    elif stance.vy < RESTING_SPEED or clearance < 0:
        support = support_of(model.footing, stance)
        if clearance < SUNK * stance.stride and (support == task.target or has_bounced):
            return FAILED if task.diamonds & ~taken else ARRIVED
        if support not in (task.target, NOWHERE) and task.phase_frames > STUCK_FRAMES:
            return FAILED
        if has_bounced and task.plan_age > SETTLING_FRAMES:  # off something on the way
            task.waypoint_count = 0
            if not plan_flight(model, task, stance, taken):
                return FAILED
    move[0] = fly(model, task, stance, taken)
    return UNDER_WAY


cdef LegStatus tip(RectangleModel model, Task* task, const Stance* stance, uint64_t taken, int* move) noexcept nogil:
    """Push until its centre is over the far side, and right it as it comes to lie. Try again if it falls back."""
    cdef const Stretch* target = model.footing.stretches + task.target
    cdef int side = side_of(task.speed), support = support_of(model.footing, stance)
    cdef double past = side * (stance.x - end_of(target, -side)), y = stance.bottom - 0.5 * stance.height, speed
    if support == task.target and past > PITCH and stance.facing != ON_ITS_SIDE and fabs(stance.spin) < STEADY_SPIN:
        return ARRIVED
    if support == task.stretch and task.phase_frames > STUCK_FRAMES and (
        side * (task.x - stance.x) > 2 * SUNK or task.reflexes.still > SETTLING_FRAMES
    ):
        task.attempts += 1
        enter(task, APPROACH)
        plan_launch(model, task, stance, taken)
        return FAILED if task.attempts >= MOST_TIPS else UNDER_WAY
    if task.phase_frames > LONGEST_TIP or task.reflexes.still > 2 * STUCK_FRAMES:
        return FAILED
    if y > max(target.ground, model.footing.stretches[task.stretch].ground) + SUNK:
        return FAILED
    if is_turning_over(stance) and y < target.ground and stance.height < stance.width:
        move[0] = levelling_morph(&model.footing.field.grid, stance, heights_around(FLAT_HEIGHT, TOP_HEIGHT))
    elif past < SUNK:
        move[0] = push(side)
    else:
        speed = onward_speed(&task.onward, stance.x + side * 2 * SUNK, side)
        move[0] = push_towards(stance, side * min(speed, stopping_speed(target, stance.x, side)))
    return UNDER_WAY


cdef LegStatus recover(RectangleModel model, Task* task, const Stance* stance, int* move) noexcept nogil:
    """Right it whenever that is possible. If it lies still, the reflexes take over."""
    if task.phase != UNPLANNED and support_of(model.footing, stance) != NOWHERE:
        return ARRIVED
    task.phase, task.x = APPROACH, stance.x + (1 if (task.variant + task.reflexes.shakes) & 1 else -1)
    if is_turning_over(stance) or stance.can_morph and task.reflexes.since_morph >= LEVELLING_PAUSE:
        move[0] = steadying_morph(&model.footing.field.grid, stance)
    elif fabs(stance.vy) > FALLING_SPEED:
        move[0] = push_towards(stance, 0)
    return FAILED if task.frames > LONGEST_RECOVERY else UNDER_WAY
