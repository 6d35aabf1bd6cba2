# Feedback rules that turn a wanted place, speed or height into one of the game's moves.

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport uint8_t

from gfcore_ext.control.cooperative.situation cimport Circle, Rectangle, rolling_speed
from gfcore_ext.core.constants cimport (
    ARENA_WIDTH,
    CIRCLE_RADIUS,
    FRAME_SECONDS,
    MIN_SIDE,
    MORPH_STEP,
    ROLL_SPEED,
    TALL_HEIGHT,
)
from gfcore_ext.graphs.circle.flight cimport Landing
from gfcore_ext.graphs.cooperative.flights cimport PASSING_MARGIN
from gfcore_ext.graphs.cooperative.moves cimport ROLL_OFF, Move, direct_way, is_jump
from gfcore_ext.graphs.cooperative.places cimport LEDGE, Place, column_of, end_of, half_width, inside, is_open
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, morph_seconds, runway, side_of, speed_after
from gfcore_ext.graphs.rectangle.footing cimport PITCH, SHAPES, height_of
from gfcore_ext.physics.types cimport FLATTER, NOTHING, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER

cdef enum:
    ROLL_BRAKING = 115    # px/s², with some to spare
    WAITING_BRAKING = 200  # the rectangle's
    STOPPING_GAIN = 5     # px/s for each px, which takes over from full braking near a stop
    TAKEOFF_SLACK = 3     # px
    RUN_UP_MARGIN = 6     # px
    WIDE_LEEWAY = 12      # px, from which a take-off need not be exact
    SPEED_SLACK = 12      # px/s
    UNDER_WAY_SPEED = 20  # px/s at which a run-up has begun
    BACKING_SPEED = 50    # px/s
    ROOF_COLUMNS = 64     # that the rectangle looks ahead
    DROP_MARGIN = 24      # px from a drop, at which a character waits
    ROOF_WARNING = 32     # px, and ROOF_SECONDS ahead, the rectangle takes a shape that fits

cdef extern from *:
    const double ROOF_SECONDS "0.6"
    const double ROLL_DEADBAND "1.0"    # px/s
    const double SLIDE_DEADBAND "1.5"
    const double COASTING_DEADBAND "4.0"  # friction alone brakes gently
    const double LEVEL_LEAN "0.065"     # radians within which the game lets it morph
    const double CATCH_SHARE "0.75"     # of a flight, which the rectangle may plan to use for getting under it


cdef struct Setpoint:
    double aim    # where the character is heading
    double speed  # what its speed should be now
    bint arrived  # it is at the take-off, at the right speed


cdef struct Intent:  # what the rectangle wants this frame
    Setpoint setpoint
    double height
    const Place* place  # whose ceilings and walls limit the height, or NULL


cdef struct Zone:  # a range of x that one character should keep out of; empty if low > high
    double low, high


cdef inline Zone no_zone() noexcept nogil:
    return Zone(INFINITY, -INFINITY)


cdef inline Zone including(Zone zone, double x) noexcept nogil:
    return Zone(min(zone.low, x), max(zone.high, x))


cdef inline Zone joined(Zone one, Zone other) noexcept nogil:
    return Zone(min(one.low, other.low), max(one.high, other.high))


cdef inline double way_out(const Place* place, Zone zone, double clearance, int side) noexcept nogil:
    """The nearest x on one side of a zone, or INFINITY if the place has no room there."""
    cdef double x = zone.high + clearance if side > 0 else zone.low - clearance, margin = PASSING_MARGIN
    if not is_open(place, side):  # a ledge goes on to where only the tall shape fits
        margin = (place.kind == LEDGE) * (clearance - CIRCLE_RADIUS - PASSING_MARGIN - half_width(TALL_HEIGHT))
    return x if side * (end_of(place, side) - x) >= margin else INFINITY


cdef inline Setpoint stop_at(double x, double aim, double braking) noexcept nogil:
    cdef double distance = fabs(aim - x)
    return Setpoint(aim, side_of(aim - x) * min(sqrt(2 * braking * distance), STOPPING_GAIN * distance), False)


cdef inline Setpoint rest(const Place* place, double x, double post, double braking) noexcept nogil:
    """Go to `post` or, if that is ANYWHERE, stop at once, but away from the place's drops."""
    return stop_at(x, post if post >= 0 else inside(place, x, DROP_MARGIN) if place else x, braking)


cdef inline Setpoint approach(
    const Place* place, const Move* move, double speed, double x, double vx, double acceleration, double braking,
    bint ready,
) noexcept nogil:
    """Pass a move's take-off at `speed`, backing off for a run-up if need be. Until `ready`, wait there."""
    cdef int side = side_of(speed)
    cdef double ahead = side * (move.x - x), pace = side * vx, needed, start
    cdef Setpoint setpoint
    if speed == 0:
        # A move that only touches diamonds is over on the way to the middle of its range.
        ahead = move.leeway if is_jump(move) or move.kind == ROLL_OFF else 0
        setpoint = stop_at(x, clamp(x, move.x - ahead, move.x + ahead), braking)
        setpoint.arrived = ready and fabs(setpoint.aim - x) < TAKEOFF_SLACK and fabs(vx) < SPEED_SLACK / 2
        return setpoint
    start = inside(
        place, move.x + side * (move.leeway / 2 - runway(speed, acceleration) - RUN_UP_MARGIN), TAKEOFF_SLACK
    )
    if pace > 0:  # a run-up that has begun goes on while there is hope for it
        needed = max(runway(max(fabs(speed) - SPEED_SLACK, 0.0), acceleration) - runway(pace, acceleration), 0.0)
        ready &= ahead + move.leeway + TAKEOFF_SLACK > needed
    else:
        ready &= side * (x - start) < runway(pace, braking) + TAKEOFF_SLACK
    if not ready:
        return stop_at(x, start, braking)
    setpoint.aim = clamp(x + direct_way(vx, speed, acceleration), move.x - move.leeway, move.x + move.leeway)
    setpoint.speed = side * speed_after(speed, braking, ahead - move.leeway - TAKEOFF_SLACK)
    setpoint.arrived = ahead - move.leeway < TAKEOFF_SLACK and fabs(vx - speed) < SPEED_SLACK
    return setpoint


cdef inline double reachable_speed(const Landing* landing, double wanted) noexcept nogil:
    """The nearest speed that the circle's spin can give it at a bounce."""
    cdef double rim = ROLL_SPEED - UNDER_WAY_SPEED
    return clamp(wanted, (2 * landing.vx - rim) / 3, (2 * landing.vx + rim) / 3)


cdef inline int roll(const Circle* circle, double speed, double surface_speed) noexcept nogil:
    """In the air this sets the spin, which the next bounce turns into the wanted speed."""
    cdef double error = speed - rolling_speed(circle, surface_speed)
    return ROLL_RIGHT if error > ROLL_DEADBAND else ROLL_LEFT if error < -ROLL_DEADBAND else NOTHING


cdef inline int slide(const Rectangle* rectangle, double speed) noexcept nogil:
    cdef double error = speed - rectangle.vx
    if fabs(error) < (COASTING_DEADBAND if error * rectangle.vx < 0 else SLIDE_DEADBAND):
        return NOTHING
    return SLIDE_RIGHT if error > 0 else SLIDE_LEFT


cdef inline int morph(const Rectangle* rectangle, double height) noexcept nogil:
    cdef double half_step = 0.5 * MORPH_STEP * rectangle.height / (rectangle.width - MORPH_STEP)
    if rectangle.upside_down or fabs(rectangle.lean) > LEVEL_LEAN:
        return NOTHING
    if rectangle.height + half_step < height and rectangle.width > MIN_SIDE + MORPH_STEP:
        return TALLER
    if rectangle.height > height + max(half_step, 0.5 * MORPH_STEP) + 0.5 and rectangle.height > MIN_SIDE + MORPH_STEP:
        return FLATTER
    return NOTHING


cdef inline int nearest_shape(int shapes, double height) noexcept nogil:
    cdef int shape, nearest = 0
    cdef double miss = INFINITY
    for shape in range(SHAPES):
        if shapes >> shape & 1 and fabs(height_of(shape) - height) < miss:
            nearest, miss = shape, fabs(height_of(shape) - height)
    return nearest


cdef inline int morphable(int shapes, int seeds) noexcept nogil:
    """Those of a column's shapes that can be morphed into one of `seeds`, without passing one that does not fit."""
    cdef int found = shapes & seeds, _step
    for _step in range(SHAPES - 1):
        found |= (found << 1 | found >> 1) & shapes
    return found


cdef inline void fit_place(const Rectangle* box, Intent* intent) noexcept nogil:
    """Change the height to the nearest that gets through the next columns, and leave time to morph to it.

    A pass backwards from the last of them finds the shapes that lead on from each.
    """
    cdef const Place* place = intent.place
    cdef uint8_t leading[ROOF_COLUMNS + 1]
    cdef int first = column_of(place, box.x), span = column_of(place, intent.setpoint.aim) - first, side = side_of(span)
    cdef int count = min(side * span, <int>ROOF_COLUMNS), present = nearest_shape(place.shapes[first], box.height), i
    leading[count] = place.shapes[first + side * count]
    for i in range(count - 1, -1, -1):
        leading[i] = leading[i + 1]
        if place.shapes[first + side * i] != leading[i]:
            leading[i] = morphable(place.shapes[first + side * i], leading[i])
    if not leading[0] >> present & 1:  # it must back off, to morph past a corner
        intent.setpoint.speed, intent.height = -side * BACKING_SPEED, box.height
        return
    cdef int shapes = morphable(leading[0], 1 << present)
    cdef double way = INFINITY, limit
    for i in range(
        1, min(count, <int>((ROOF_WARNING + ROOF_SECONDS * min(fabs(box.vx), <double>ARENA_WIDTH)) / PITCH)) + 1
    ):
        if not shapes & leading[i]:
            break
        shapes &= leading[i]
        if not shapes >> present & 1:
            way = min(way, <double>(i - 1) * PITCH)
    if not shapes >> nearest_shape(~0, intent.height) & 1:
        intent.height = height_of(nearest_shape(shapes, intent.height))
    limit = way / (2 * morph_seconds(box.height, height_of(nearest_shape(shapes, box.height))) + FRAME_SECONDS)
    intent.setpoint.speed = clamp(intent.setpoint.speed, -limit, limit)
