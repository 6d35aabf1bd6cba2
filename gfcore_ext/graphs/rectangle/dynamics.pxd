"""How a level rectangle moves, in closed form. Lengths are pixels, and times the physics' own seconds."""

from libc.math cimport fabs, sqrt

from gfcore_ext.core.constants cimport FRAME_SECONDS, GRAVITY, MORPH_STEP, RECTANGLE_AREA

cdef enum:  # px/s²
    THRUST = 209   # of a held direction, on the ground or in the air
    FRICTION = 60
    ACCELERATION = THRUST - FRICTION
    BRAKING = 235  # what is planned with. Thrust and friction give more, which allows for lag and morphing

cdef enum:
    DIAMOND_REACH = 35  # px from a diamond's centre to its corners


cdef inline int side_of(double offset) noexcept nogil:
    return -1 if offset < 0 else 1


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    """Also turns NaN into `low`."""
    return high if value > high else value if value > low else low


cdef inline double width_at(double height) noexcept nogil:
    return RECTANGLE_AREA / height


cdef inline double morph_seconds(double height, double wanted) noexcept nogil:
    cdef double shrinking = height - wanted if wanted < height else width_at(height) - width_at(wanted)
    return shrinking * (FRAME_SECONDS / MORPH_STEP)


cdef inline double fall_seconds(double drop, double vy) noexcept nogil:
    """Until it is `drop` px lower and on its way down. 0 if it is past that."""
    return max(sqrt(max(vy * vy + 2 * GRAVITY * drop, 0.0)) - vy, 0.0) * (1.0 / GRAVITY)


cdef inline double speed_after(double speed, double acceleration, double distance) noexcept nogil:
    return sqrt(speed * speed + 2 * acceleration * max(distance, 0.0))


cdef inline double runway(double speed, double acceleration) noexcept nogil:
    """The distance in which a speed is gained or lost."""
    return speed * speed / (2 * acceleration)


cdef inline double rightward_rate(double speed) noexcept nogil:
    """The acceleration of a push to the right, which friction opposes or helps."""
    return ACCELERATION if speed > 0 else BRAKING


cdef inline double slide_seconds(double x, double speed, double final_x, double final_speed) noexcept nogil:
    """The least time between two states on endless ground, by bang-bang control with one switch."""
    cdef double way = final_x - x, peak
    cdef int side = side_of(final_speed - speed)
    cdef double direct = runway(final_speed, rightward_rate(side * final_speed)) - runway(
        speed, rightward_rate(side * speed)
    )
    if way < side * direct:  # mirror it, so that the first push is to the right
        way, speed, final_speed = -way, -speed, -final_speed
    way += runway(speed, rightward_rate(speed)) + runway(final_speed, rightward_rate(-final_speed))
    peak = sqrt(max(way, 0.0) * (2.0 * ACCELERATION * BRAKING / (ACCELERATION + BRAKING)))
    if -peak >= max(speed, final_speed):
        peak = -peak
    return fabs(
        peak / rightward_rate(peak) - speed / rightward_rate(speed)
        + peak / rightward_rate(-peak) - final_speed / rightward_rate(-final_speed)
    )


cdef inline double overlap(double height, double x, double bottom, double diamond_x, double diamond_y) noexcept nogil:
    """How far a diamond reaches into the rectangle. It is taken if this is positive."""
    cdef double beside = fabs(diamond_x - x) - 0.5 * width_at(height)
    cdef double beyond = fabs(diamond_y - (bottom - 0.5 * height)) - 0.5 * height
    return DIAMOND_REACH - max(beside, 0.0) - max(beyond, 0.0)
