# Where shapes are: angles, vertices and bounds, rounded as the game rounds them. See "Shapes" in docs/physics.md.

from libc.stdint cimport int32_t
from libc.string cimport memcpy

from gfcore_ext.physics.types cimport CIRCLE_VERTICES, HALF, ONE, TAU, ZERO, Character, Shape, Tables

cdef extern from "<math.h>" nogil:
    float copysignf(float, float)
    float fabsf(float)
    float sqrtf(float)

cdef extern from *:
    const float TAU_EXCESS "1.7484555e-7f"  # by which TAU exceeds 2π
    const double TAU_EXCESS_IN_FULL "1.7484556000744971e-7"
    const float SLIGHT_TILT "2e-4f"         # within this of 0, an angle's sine rounds to itself and its cosine to 1
    const float SMALL_TILT "0.012f"         # and within this, a few terms of their series round as they do

cdef struct Point:
    float x, y

cdef enum:  # the ends of a shape's bounds
    LEFT, RIGHT, TOP, BOTTOM


cdef inline float larger(float first, float second) noexcept nogil:
    return first if first > second else second


cdef inline float smaller(float first, float second) noexcept nogil:
    return first if first < second else second


cdef inline int32_t bits_of(float value) noexcept nogil:
    cdef int32_t bits
    memcpy(&bits, &value, sizeof(float))
    return bits


cdef inline void turn_by_table(const Tables* tables, float angle, float* cosine, float* sine) noexcept nogil:
    cdef int step = <int>(angle * <float>40.743665 + HALF)
    # A 256th of a turn in two parts, the first short enough to multiply exactly.
    cdef double rest = (<double>angle - step * 0.024543692605220713) - step * 9.495469541415925e-13
    cdef double square = rest * rest
    cdef double rest_sine = rest + rest * square * (-1.0 / 6 + square * (1.0 / 120 - square * (1.0 / 5040)))
    cdef double rest_drop = square * (0.5 - square * (1.0 / 24 - square * (1.0 / 720)))
    cdef const double* turns = tables.turns[0]
    cdef double step_sine = turns[2 * step], step_cosine = turns[2 * step + 1]
    sine[0] = <float>(step_sine + (step_cosine * rest_sine - step_sine * rest_drop))
    cosine[0] = <float>(step_cosine - (step_sine * rest_sine + step_cosine * rest_drop))


cdef inline void turn_a_little(double tilt, float* cosine, float* sine) noexcept nogil:
    cdef double square = tilt * tilt
    sine[0] = <float>(tilt + tilt * square * (-1.0 / 6 + square * (1.0 / 120)))
    cosine[0] = <float>((1 - square * 0.5) + square * square * (1.0 / 24 - square * (1.0 / 720)))


cdef inline void turn(const Tables* tables, float angle, float* cosine, float* sine) noexcept nogil:
    """The double-precision cosine and sine, rounded to float32, of an angle from 0 to TAU."""
    cdef float side = angle - ONE  # a rocking box is now above 0 and now below TAU, so this must not be a branch
    cdef float whole_turn = larger(copysignf(TAU, side), ZERO)
    cdef float tilt = (angle - whole_turn) + larger(copysignf(TAU_EXCESS, side), ZERO)
    if fabsf(tilt) < SLIGHT_TILT:
        cosine[0], sine[0] = ONE, tilt
    elif fabsf(tilt) < SMALL_TILT:
        turn_a_little(<double>(angle - whole_turn) + (TAU_EXCESS_IN_FULL if side > ZERO else 0), cosine, sine)
    else:
        turn_by_table(tables, angle, cosine, sine)


cdef inline void turn_by_series(float angle, float* cosine, float* sine) noexcept nogil:
    """The same bits as `turn` with no table, since a look-up costs vector lanes more than these terms do."""
    cdef int quarter = <int>(angle * <float>0.63661975 + HALF)
    cdef double rest = (<double>angle - quarter * 1.5707963267341256) - quarter * 6.077100506506192e-11
    cdef double z = rest * rest
    cdef double odd = 1.0 / 362880 + z * (-1.0 / 39916800 + z * (1.0 / 6227020800.0 - z * (1.0 / 1307674368000.0)))
    cdef double even = 1.0 / 3628800 + z * (-1.0 / 479001600 + z * (1.0 / 87178291200.0 - z * (1.0 / 20922789888000.0)))
    cdef float s = <float>(rest + rest * z * (-1.0 / 6 + z * (1.0 / 120 + z * (-1.0 / 5040 + z * odd))))
    cdef float c = <float>(1.0 + z * (-0.5 + z * (1.0 / 24 + z * (-1.0 / 720 + z * (1.0 / 40320 - z * even)))))
    cdef float along = fabsf(<float>(quarter - 2)) - ONE, across = <float>((quarter & 1) * (2 - quarter))
    cosine[0], sine[0] = along * c - across * s, along * s + across * c  # one factor is 0, and the other 1 or -1


cdef inline Point reach_of(float width, float height, float cosine, float sine) noexcept nogil:
    """Half the size of a box's bounds. Rounding is monotonic, so they are exactly those of its corners."""
    return Point(
        fabsf(width * HALF * cosine) + fabsf(height * HALF * sine),
        fabsf(width * HALF * sine) + fabsf(height * HALF * cosine),
    )


cdef inline float slack_of(const Shape* box) noexcept nogil:
    return (fabsf(box.x) + fabsf(box.y) + box.width + box.height) * <float>1e-6


cdef inline void orient(const Tables* tables, Character* character) noexcept nogil:
    """Bring the character's cosine, sine and reach up to date with its angle."""
    cdef Shape* shape = &character.shape
    cdef Point reach
    if character.posed_angle == character.body.angle:
        return
    character.posed_angle = character.body.angle
    turn(tables, character.body.angle, &shape.cos, &shape.sin)
    reach = reach_of(shape.width, shape.height, shape.cos, shape.sin)
    character.reach[0], character.reach[1] = reach.x, reach.y


cdef inline const Shape* pose(const Tables* tables, Character* character) noexcept nogil:
    """The character's shape, placed where its body is."""
    orient(tables, character)
    character.shape.x, character.shape.y = character.body.x, character.body.y
    return &character.shape


cdef inline Point to_world(const Shape* shape, float x, float y) noexcept nogil:
    return Point((x * shape.cos - y * shape.sin) + shape.x, (x * shape.sin + y * shape.cos) + shape.y)


cdef inline Point to_turned_local(Point centre, float c, float s, Point point) noexcept nogil:
    cdef float scale = ONE / (c * c + s * s)
    return Point(
        (point.x * (c * scale) + point.y * (s * scale)) - (s * centre.y + c * centre.x) * scale,
        (point.x * (-s * scale) + point.y * (c * scale)) + (s * centre.x - c * centre.y) * scale,
    )


cdef inline Point to_local(const Shape* shape, Point point) noexcept nogil:
    if shape.sin == ZERO:  # only at angle 0, where the general formula comes to this
        return Point(point.x - shape.x, point.y - shape.y)
    return to_turned_local(Point(shape.x, shape.y), shape.cos, shape.sin, point)


cdef inline Point box_vertex(const Tables* tables, const Shape* shape, int index) noexcept nogil:
    return to_world(shape, tables.box_x[index] * shape.width, tables.box_y[index] * shape.height)


cdef inline Point circle_vertex(const Tables* tables, const Shape* shape, int index) noexcept nogil:
    return to_world(shape, tables.circle_x[index] * shape.width, tables.circle_y[index] * shape.width)


cdef inline int vertex_before(float angle, float heading) noexcept nogil:
    """The first of the two vertices of a circle at `angle` that flank `heading`, which is in turns from -2 to 2."""
    return <unsigned int><int>((angle * (ONE / TAU) - heading + <float>3) * <float>CIRCLE_VERTICES) % CIRCLE_VERTICES


cdef inline float heading_of(int end) noexcept nogil:
    return HALF if end == LEFT else ZERO if end == RIGHT else <float>0.75 if end == TOP else <float>0.25
