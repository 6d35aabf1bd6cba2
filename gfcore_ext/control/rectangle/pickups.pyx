"""Takes a diamond from the ground: in passing, or with no more than a touch if it must turn back."""

from libc.math cimport INFINITY, fabs

from gfcore_ext.control.rectangle.reflexes cimport STUCK_FRAMES
from gfcore_ext.control.rectangle.sliding cimport ducking_speed, stop_at
from gfcore_ext.control.rectangle.stance cimport Heights, heights_around
from gfcore_ext.control.rectangle.task cimport onward_speed
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, morph_seconds, overlap, side_of, width_at
from gfcore_ext.graphs.rectangle.footing cimport (
    PITCH, SHAPES, TALL, TOP_HEIGHT, Stretch, end_of, height_of, nearest_column, nearest_place,
)
from gfcore_ext.graphs.rectangle.model cimport Pickup

cdef enum:
    PASSING_SPEED = 600   # px/s, in the first variant
    TOUCHING_SPEED = 25
    TOUCH = 4             # px of overlap at which it turns back
    INSET = 8             # px from the ends of a shape's reach; twice that if it has to grow there
    TRAVEL_SPEED = 400    # px/s, to weigh a longer way against a longer morph
    PLAIN_VARIANTS = 3    # which only slow down; later ones try other shapes

cdef double NARROW_REACH_SECONDS = 0.3
cdef double OTHER_SHAPE_SECONDS = 0.2


cdef void plan_pickup(RectangleModel model, Task* task, const Stance* stance) noexcept nogil:
    cdef const Pickup* pickup = model.pickups + task.pickup
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef double height = min(stance.height, <double>lowest_between(stretch, stance.x, pickup.x))
    cdef int shape = quickest_shape(pickup, stance.x, height, task.variant)
    cdef int other = shape + side_of(height - height_of(shape))
    cdef double left = pickup.left[shape], right = pickup.right[shape], x = model.diamonds.x[pickup.diamond]
    cdef int ceiling = max(height_of(shape), <int>nearest_place(stretch, 0.5 * (left + right)).tallest)
    cdef Heights heights = heights_around(height_of(shape), TOP_HEIGHT if shape == TALL else ceiling)
    if 0 <= other < SHAPES and pickup.shapes >> other & 1 and pickup.left[other] < right and left < pickup.right[other]:
        # Any height between the two will do, and it is among them already.
        left, right = max(left, <double>pickup.left[other]), min(right, <double>pickup.right[other])
        heights.low, heights.high = min(heights.low, height_of(other)), max(heights.high, height_of(other))
    elif left <= x <= right and shape and not task.attempts and not pickup.shapes & ((1 << shape) - 1):
        heights.low = min(heights.low, height_of(shape - 1) + 1.0)  # it is overhead, and may be reached sooner
    heights.low = max(heights.low, min(pickup.least_height, heights.high - 2))

    cdef double inset = min(0.5 * (right - left), INSET * (1.0 if height >= heights.low else 2.0))
    left, right = left + inset * (task.attempts != 2), right - inset * (task.attempts != 2)
    if task.attempts:
        left = right = clamp(x, left, right)
    task.speed = side_of(left + right - 2 * stance.x)
    task.x, task.far_x = (left, right) if task.speed > 0 else (right, left)
    task.height, task.low, task.high, task.plan_age = height_of(shape), heights.low, heights.high, 0
    task.top_speed = 0 if left == right else passing_speed(stretch, task)


cdef inline int lowest_between(const Stretch* stretch, double x, double other_x) noexcept nogil:
    cdef int column, lowest = TOP_HEIGHT
    for column in range(nearest_column(stretch, min(x, other_x)), nearest_column(stretch, max(x, other_x))):
        lowest = min(lowest, <int>stretch.places[column].tallest)
    return lowest


cdef inline int quickest_shape(const Pickup* pickup, double x, double height, int variant) noexcept nogil:
    cdef int shape, best = 0
    cdef double cost, least = INFINITY
    for shape in range(SHAPES):
        if pickup.shapes >> shape & 1:
            cost = morph_seconds(height, height_of(shape))
            cost += fabs(clamp(x, pickup.left[shape], pickup.right[shape]) - x) / TRAVEL_SPEED
            cost += NARROW_REACH_SECONDS * (pickup.right[shape] - pickup.left[shape] < 2 * INSET)
            cost += OTHER_SHAPE_SECONDS * ((shape + variant) % PLAIN_VARIANTS) * (variant >= PLAIN_VARIANTS)
            if cost < least:
                best, least = shape, cost
    return best


cdef inline double passing_speed(const Stretch* stretch, const Task* task) noexcept nogil:
    cdef int side = side_of(task.speed)
    cdef double speed = min(onward_speed(&task.onward, task.x, side), PASSING_SPEED / (1.0 + 3 * task.variant))
    return min(speed, ducking_speed(stretch, task.x, side, task.low)) if task.onward.known or task.variant else speed


cdef Aim aim_at_diamond(RectangleModel model, Task* task, const Stance* stance) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef bint is_stuck = min(task.reflexes.still, task.plan_age) > STUCK_FRAMES
    if is_stuck or task.speed * (stance.x - task.far_x) > INSET:
        task.attempts += is_stuck
        plan_pickup(model, task, stance)
    cdef int side = side_of(task.speed)
    cdef Aim aim = stop_at(task.x, Heights(low=task.low, high=task.high))
    cdef double touching = touching_x(model, task, stance)
    aim.speed, aim.leeway = task.top_speed, fabs(task.far_x - task.x)
    aim.leaves = side * task.onward.speed > 0 and fabs(task.onward.x - end_of(stretch, side)) < 2 * PITCH
    if side * (stance.x - task.x) > 0:  # within reach, but its shape is late or it is bouncing
        aim.x, aim.leeway = task.far_x, 0
        if not aim.speed:
            aim.x = clamp(stance.x + side * INSET, min(task.x, task.far_x), max(task.x, task.far_x))
    elif not aim.speed and not task.attempts and side * stance.x < side * touching < side * task.x:
        aim.x, aim.speed = touching, TOUCHING_SPEED
    return aim


cdef inline double touching_x(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    """Where it first touches the diamond in the shape that it will have, unless a roof may be in that shape's way."""
    cdef const Stretch* stretch = model.footing.stretches + task.stretch
    cdef int diamond = model.pickups[task.pickup].diamond
    cdef double height = clamp(stance.height, task.low, task.high), x = model.diamonds.x[diamond]
    cdef double depth = overlap(height, x, stretch.ground, x, model.diamonds.y[diamond])
    x -= task.speed * (0.5 * width_at(height) + depth - TOUCH)
    cdef double tail = x - task.speed * (0.5 * stance.width if stance.height < task.low else PITCH)
    return x if depth > TOUCH and lowest_between(stretch, tail, task.x) >= height else task.x
