# Feedback rules that turn a wanted place, speed or height into one of the game's moves.

from libc.math cimport INFINITY, fabs, sqrt

from gfcore_ext.control.cooperative.poses cimport Circle, Rectangle, rolling_speed
from gfcore_ext.graphs.cooperative.moves cimport runway
from gfcore_ext.graphs.cooperative.places cimport SHAPES, Place, clamp, column_of, shape_height, sign
from gfcore_ext.physics.types cimport FLATTER, NOTHING, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER


cdef struct Setpoint:
    double aim  # where the character is heading
    double speed  # what its speed should be now
    bint arrived  # it is at the take-off, at the right speed


cdef inline Setpoint stop_at(double x, double aim, double braking) noexcept nogil:
    cdef double distance = fabs(aim - x)
    return Setpoint(aim, sign(aim - x) * min(sqrt(2 * braking * distance), 5 * distance), False)


cdef inline Setpoint stop_on(const Place* place, double x, double braking) noexcept nogil:
    """Stop at once, but away from the place's drops."""
    cdef double margin = min(24.0, (place.right - place.left) / 2)
    cdef double left = place.left + margin if place.open_left else x
    cdef double right = place.right - margin if place.open_right else x
    return stop_at(x, left if x < left else right if x > right else x, braking)


cdef inline Setpoint approach(
    double x, double vx, double goal, double speed, double acceleration, double braking, bint ready
) noexcept nogil:
    """Pass `goal` at `speed`, backing off for a run-up if need be. Until the partner is `ready`, wait there."""
    cdef double side = sign(speed), ahead = side * (goal - x), pace = side * vx
    cdef double needed = runway(max(fabs(speed) - 10, 0.0), acceleration) - runway(pace, acceleration)
    cdef Setpoint setpoint
    if speed == 0:
        setpoint = stop_at(x, goal, braking)
        setpoint.arrived = ready and fabs(goal - x) < 4 and fabs(vx) < 10
    elif ready and ahead + 4 > max(needed, 0.0):
        setpoint.aim, setpoint.speed = goal, side * sqrt(speed * speed + 2 * braking * max(ahead - 3, 0.0))
        setpoint.arrived = ahead < 2 and fabs(vx - speed) < 14
    else:
        setpoint = stop_at(x, goal - side * (runway(speed, acceleration) + 2), braking)
    return setpoint


cdef inline int roll(const Circle* circle, double speed, double surface_speed) noexcept nogil:
    """In the air this sets the spin, which the next bounce turns into the wanted speed."""
    cdef double error = speed - rolling_speed(circle, surface_speed)
    return ROLL_RIGHT if error > 1 else ROLL_LEFT if error < -1 else NOTHING


cdef inline int slide(const Rectangle* rectangle, double speed) noexcept nogil:
    cdef double error = speed - rectangle.vx
    if fabs(error) < (4 if error * rectangle.vx < 0 else 1.5):  # friction alone brakes gently
        return NOTHING
    return SLIDE_RIGHT if error > 0 else SLIDE_LEFT


cdef inline int morph(const Rectangle* rectangle, double height) noexcept nogil:
    cdef double half_step = 1.5 * rectangle.height / (rectangle.width - 3)
    if rectangle.upside_down or fabs(rectangle.lean) > 0.065:
        return NOTHING
    if rectangle.height + half_step < height and rectangle.width > 53:
        return TALLER
    if rectangle.height > height + max(half_step + 0.5, 1.6) and rectangle.height > 53:
        return FLATTER
    return NOTHING


cdef inline int nearest_shape(int shapes, double height) noexcept nogil:
    cdef int shape, nearest = 0
    cdef double miss = INFINITY
    for shape in range(SHAPES):
        if shapes >> shape & 1 and fabs(shape_height(shape) - height) < miss:
            nearest, miss = shape, fabs(shape_height(shape) - height)
    return nearest


cdef inline double fitting_height(const Place* place, const Rectangle* box, double aim, double height) noexcept nogil:
    """The height nearest to the wanted one that it can morph to, and that fits for a little way towards `aim`."""
    cdef double reach = 32 + 0.45 * fabs(box.vx)
    cdef int column = column_of(place, box.x), last = column_of(place, clamp(aim, box.x - reach, box.x + reach))
    cdef int shapes = place.shapes[column]
    while column != last:
        column += 1 if last > column else -1
        if not shapes & place.shapes[column]:
            break
        shapes &= place.shapes[column]
    cdef int shape = nearest_shape(shapes, box.height), wanted = nearest_shape(~0, height)
    cdef int step = 1 if wanted > shape else -1
    while shape != wanted and shapes >> (shape + step) & 1:
        shape += step
    return height if shape == wanted else shape_height(shape)
