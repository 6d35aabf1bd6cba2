"""The ways to leave a stretch."""

from libc.math cimport INFINITY, fabs, sqrt

from gfcore_ext.core.constants cimport GRAVITY
from gfcore_ext.graphs.grid cimport Box, Grid, box_is_free, pixel
from gfcore_ext.graphs.rectangle.flight cimport FRICTION, MAX_LANDINGS, THRUST, Flight, Landing, fly
from gfcore_ext.graphs.rectangle.footing cimport (
    FLAT, HIGH, LOW, PITCH, SHAPES, SQUARE, TALL, Stretch, body, half_width, height_of,
)

cdef enum:
    ACCELERATION = THRUST - FRICTION
    BRAKING = THRUST + FRICTION
    SLOWEST_LEAP = 40
    LEAP_SPEEDS = 7
    LEAP_SPEED_STEP = 70
    ELBOW_ROOM = 36  # with less beyond its nose, a wide shape that tilts is wedged
    EASY_STEP = 64  # the tall shape tips onto it from rest
    HIGHEST_STEP = 80  # higher ones are sometimes climbed, but not at any speed that can be relied on
    WIDEST_TIP = 256
    DEEPEST_TIP = 32
    TIP_FOOTING = 64  # how far past the edge it comes to lie
    LANDING_PITCH = 4  # columns; flights that end this close together share a node

cdef double STEER = 0.75  # less than all the thrust, so that a driver has some left for corrections
cdef double MORPH_SECONDS = 0.4
cdef double RISK_SECONDS = 3  # added to a move that often goes wrong
cdef double TIP_SECONDS = 1.5
cdef double DROP_SECONDS = 1.0  # to stop over the gap and morph


cdef void find_leaps(Footing footing, const Diamonds* diamonds, int stretch, int side, Moves* moves) noexcept nogil:
    cdef const Grid* grid = &footing.field.grid
    cdef const Stretch* source = footing.stretches + stretch
    cdef int column = end_of(source, side), shape, gear, speed, x
    cdef int shapes = source.places[column].shapes
    cdef int fastest = max(<int>top_speed(source), SLOWEST_LEAP)
    cdef double overhang, effort
    cdef bint is_cramped
    cdef Move move
    for shape in range(SHAPES):
        if not shapes >> shape & 1 or is_needless(shape, shapes):
            continue
        x = column * PITCH + side * (half_width(shape) + PITCH)
        if not box_is_free(grid, body(shape, x - side * 2 * PITCH, source.ground)):
            continue
        is_cramped = not box_is_free(grid, body(shape, x + side * ELBOW_ROOM, source.ground + PITCH))
        effort = MORPH_SECONDS * (shape != SQUARE) + RISK_SECONDS * (is_cramped and shape != TALL)
        for gear in range(LEAP_SPEEDS):
            speed = SLOWEST_LEAP + gear * LEAP_SPEED_STEP
            if speed - LEAP_SPEED_STEP >= fastest:
                break
            speed = min(speed, fastest)
            # The ledge bears less and less of the weight between the centre passing it and the tail leaving it.
            overhang = min(<double>half_width(shape) / speed, 0.5)
            move = Move(LEAP, column, shape, side * speed, -1, 0, 0.5 * speed / ACCELERATION, 0)
            move.seconds += effort + <double>half_width(shape) / speed
            add_flights(footing, diamonds, move, moves, Flight(
                shape,
                x,
                source.ground + 1 + GRAVITY * overhang * overhang / 8,
                side * speed,
                GRAVITY * overhang / 3,
                0,
            ))


cdef void find_drops(
    Footing footing, const Diamonds* diamonds, int shape, double x, double bottom, Moves* moves
) noexcept nogil:
    cdef Move move = Move(DROP, pixel(x / PITCH + 0.5), shape, 0, -1, 0, DROP_SECONDS, 0)
    add_flights(footing, diamonds, move, moves, Flight(shape, x, bottom, 0, 0, 0))


cdef void find_tip(Footing footing, int stretch, int other, int side, Moves* moves) noexcept nogil:
    cdef const Stretch* source = footing.stretches + stretch
    cdef const Stretch* target = footing.stretches + other
    cdef int rise = source.ground - target.ground, edge = end_of(target, -side), shape, column, gap
    cdef int far_column = clamp(target, edge + side * TIP_FOOTING // PITCH)
    cdef double speed, seconds
    if not -DEEPEST_TIP <= rise <= HIGHEST_STEP or side * (far_column - edge) * PITCH < half_width(TALL):
        return
    for shape in range(TALL, SQUARE - 1, -1):
        column = clamp(source, edge - side * (half_width(shape) // PITCH + 1))
        gap = side * (edge - column) * PITCH
        speed = tipping_speed(gap, rise, height_of(shape))
        if gap < half_width(shape) - PITCH or speed > top_speed(source):
            continue
        if not source.places[column].shapes >> shape & 1 or (rise <= 0 and column != end_of(source, side)):
            continue
        if has_room_to_tip(footing, shape, column * PITCH, source.ground, far_column * PITCH, target.ground):
            seconds = TIP_SECONDS + 0.5 * speed / ACCELERATION
            seconds += RISK_SECONDS * ((target.last - target.first) * PITCH < height_of(shape) // 2 + TIP_FOOTING)
            offer(moves, Move(TIP, column, shape, side * speed, other, far_column, seconds, 0))
            return


cdef inline bint has_room_to_tip(
    Footing footing, int shape, int x, int ground, int far_x, int far_ground
) noexcept nogil:
    """Turning raises a corner a little at first. By the far side the rectangle needs only the square's room."""
    cdef int middle = (x + far_x) // 2, bottom = min(ground, far_ground) - 1
    cdef Box rising = Box(min(x, middle), ground - height_of(shape) - 4, max(x, middle), bottom)
    cdef Box lying = Box(min(x, far_x), min(far_ground - height_of(SQUARE), bottom), max(x, far_x), bottom)
    return box_is_free(&footing.field.grid, rising) and box_is_free(&footing.field.grid, lying)


cpdef double tipping_speed(double gap, double rise, double height) noexcept nogil:
    """The speed that takes a shape over `gap` px, from its centre, and up `rise` px. Infinite if none does."""
    cdef double handicap = height_of(TALL) - height  # each 50 px less feels like a step 32 px higher
    cdef double step = rise + (0.64 * handicap if rise > 0 else 0)
    if gap > WIDEST_TIP - handicap or step > HIGHEST_STEP or (step > EASY_STEP and gap > height_of(SQUARE) // 2 + 8):
        return INFINITY
    if step > EASY_STEP:
        return max(7 * (step - EASY_STEP) + 85, 3 * handicap)
    return max(2 * (gap + 2 * rise + handicap) - 230, 3 * handicap)


cdef inline bint is_needless(int shape, int shapes) noexcept nogil:
    """An in-between shape is worth a flight of its own only where a neighbour of it does not fit."""
    return (shape == LOW or shape == HIGH) and shapes >> (shape - 1) & 7 == 7


cdef inline int end_of(const Stretch* stretch, int side) noexcept nogil:
    return stretch.last if side > 0 else stretch.first


cdef inline int clamp(const Stretch* stretch, int column) noexcept nogil:
    return min(max(column, stretch.first), stretch.last)


cdef inline double top_speed(const Stretch* stretch) noexcept nogil:
    """After a run-up along most of the stretch."""
    return sqrt(2 * ACCELERATION * 0.9 * (stretch.last - stretch.first) * PITCH)


cdef void add_flights(
    Footing footing, const Diamonds* diamonds, Move launch, Moves* moves, Flight flight
) noexcept nogil:
    cdef Landing landings[MAX_LANDINGS]
    cdef Landing landing
    cdef Move move = launch
    cdef int steer, count
    for steer in range(-1, 2):
        flight.steer = steer * STEER
        count = fly(footing, diamonds, flight, landings)
        for landing in landings[:count]:
            if can_stop(footing, &landing):
                move.target, move.diamonds = landing.stretch, landing.diamonds
                move.target_column = clamp(
                    footing.stretches + landing.stretch, pixel(landing.x / PITCH / LANDING_PITCH + 0.5) * LANDING_PITCH
                )
                move.seconds = launch.seconds + landing.seconds + 0.5 * fabs(landing.vx) / BRAKING
                if not footing.stretches[move.target].places[move.target_column].shapes >> flight.shape & 1:
                    move.seconds += MORPH_SECONDS
                offer(moves, move)


cdef inline bint can_stop(Footing footing, const Landing* landing) noexcept nogil:
    """Whether a wall, or braking as it bounces, keeps the rectangle on the stretch."""
    cdef const Stretch* stretch = footing.stretches + landing.stretch
    cdef int side = 1 if landing.vx > 0 else -1
    cdef int end = end_of(stretch, side) * PITCH
    if landing.vx * landing.vx <= 1.6 * THRUST * side * (end - landing.x):
        return True
    return not box_is_free(&footing.field.grid, body(FLAT, end - side * (half_width(FLAT) - 32), stretch.ground))


cdef void offer(Moves* moves, Move move) noexcept nogil:
    cdef int i, kept = 0
    for i in range(moves.count):
        if dominates(moves.items + i, &move):
            return
    for i in range(moves.count):
        if not dominates(&move, moves.items + i):
            moves.items[kept] = moves.items[i]
            kept += 1
    moves.count = min(kept + 1, MAX_MOVES)
    moves.items[moves.count - 1] = move


cdef inline bint dominates(const Move* a, const Move* b) noexcept nogil:
    return a.target == b.target and a.seconds <= b.seconds and b.diamonds & ~a.diamonds == 0
