"""Notices when the rectangle is wedged or caught on an edge, and works it free."""

from libc.math cimport fabs
from libc.stdlib cimport abs

from gfcore_ext.control.rectangle.stance cimport (
    FOOT, MORPHING_TILT, TOUCH, UPSIDE_DOWN, Stance, has_room, is_turning_over, push, steadying_morph,
)
from gfcore_ext.control.rectangle.support cimport stopping_speed
from gfcore_ext.control.rectangle.task cimport LAUNCHED, Reflexes, Task
from gfcore_ext.graphs.rectangle.dynamics cimport side_of
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, Footing, Stretch
from gfcore_ext.physics.types cimport FLATTER

cdef enum:
    STUCK_FRAMES = 30
    SHAKE_FRAMES = 25   # of the first push; each is longer than the last
    STEADY_SHAKES = 2   # after these it rocks, pushing whichever way it is going
    MOST_SHAKES = 4
    RAMMING_FRAMES = 600
    STILL_DISTANCE = 6  # px: more than noise can explain
    STILL_SPEED = 15    # px/s
    ROCKING_SPEED = 4
    LEDGE_RESERVE = 40  # px/s


cdef inline void watch(Reflexes* reflexes, const Stance* stance) noexcept nogil:
    cdef double y = stance.bottom - 0.5 * stance.height
    reflexes.since_morph = 0 if <float>stance.height != reflexes.height else reflexes.since_morph + stance.stride
    reflexes.height = stance.height
    if fabs(stance.x - reflexes.anchor_x) + fabs(y - reflexes.anchor_y) > STILL_DISTANCE:
        reflexes.anchor_x, reflexes.anchor_y, reflexes.still = stance.x, y, 0
    elif fabs(stance.vx) < STILL_SPEED or not stance.can_morph:
        reflexes.still += stance.stride


cdef inline int shake_if_stuck(Footing footing, Task* task, const Stance* stance, int move) noexcept nogil:
    """Level, it backs away from what stops it. At a slant, it pushes one way and the other.

    Upside down it cannot morph, so it rams each end of its way in turn, in the hope of turning over.
    """
    cdef Reflexes* reflexes = &task.reflexes
    cdef int side
    if abs(reflexes.shaking) > MOST_SHAKES * SHAKE_FRAMES and (stance.can_morph or reflexes.still > STUCK_FRAMES):
        reflexes.shaking = 0  # the ramming is over
    if reflexes.still > STUCK_FRAMES * (2 if stance.can_morph else 1) and not reflexes.shaking:
        reflexes.shakes, reflexes.still = reflexes.shakes + 1, 0
        if stance.can_morph:
            reflexes.shaking = side_of(stance.x - task.x) * SHAKE_FRAMES * min(<int>reflexes.shakes, 2)
        elif is_overturned(stance):
            reflexes.shaking = side_of(stance.x - task.x) * (1 if reflexes.shakes & 1 else -1) * RAMMING_FRAMES
        else:
            side = side_of(stance.tilt) * (-1 if (reflexes.shakes + task.variant) & 1 else 1)
            reflexes.shaking = side * SHAKE_FRAMES * reflexes.shakes
    side = side_of(reflexes.shaking)
    if not reflexes.shaking or nears_ledge(footing, task, stance, side):
        reflexes.shaking = 0
        return move
    reflexes.shaking = side * max(side * reflexes.shaking - stance.stride, 0)
    if is_turning_over(stance):
        return steadying_morph(&footing.field.grid, stance)
    if stance.can_morph and not has_room(&footing.field.grid, stance, -FOOT, -FOOT, TOUCH):  # jammed under a roof
        return FLATTER
    if reflexes.shakes > STEADY_SHAKES and not stance.can_morph and fabs(stance.vx) > ROCKING_SPEED:
        return push(side_of(stance.vx))
    return push(side)


cdef inline bint is_overturned(const Stance* stance) noexcept nogil:
    return stance.facing == UPSIDE_DOWN and 1000 * fabs(stance.tilt) < MORPHING_TILT


cdef inline bint nears_ledge(Footing footing, const Task* task, const Stance* stance, int side) noexcept nogil:
    if task.stretch == NOWHERE or task.phase == LAUNCHED or not (stance.can_morph or is_overturned(stance)):
        return False
    cdef const Stretch* stretch = footing.stretches + task.stretch
    return stretch.is_open[side > 0] and stopping_speed(stretch, stance.x, side) < side * stance.vx + LEDGE_RESERVE
