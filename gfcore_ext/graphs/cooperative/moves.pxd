# A move of one character, and how long it takes. Units are pixels and seconds.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.array cimport Array, array_append
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, ROLL_SPEED
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative.places cimport Layout, Place, end_of, half_width, is_open, is_seat, middle
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, runway, side_of, slide_seconds
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH

cdef enum Kind:  # gfcore.graphs.cooperative.Kind has the same values, and describes them
    WAIT
    ROLL
    JUMP
    DOUBLE_JUMP
    ROLL_OFF
    RIDE
    RIDE_ACROSS
    SLIDE  # this and the rest are the rectangle's
    FALL
    CROSS
    DROP
    TILT
    BOOSTED_TILT
    BOOSTED_CROSS

cdef enum:  # px/s², a little under what the physics gives
    CARRY_ACCELERATION = 66
    CARRY_BRAKING = 110
    FAST_ROLLING_RATE = 118
    CARRY_RATE = 80  # the two in one, for estimates

cdef enum:
    FAST_ROLL = 150        # px/s
    MAX_RECORDS = 2000000  # of moves, or of edges; a level that needs more is refused

cdef extern from *:
    const double LEAST_RISK "0.2"  # seconds, which keep routes from making moves that they do not need
    const double CROSSING_POST "0.35"  # the share of the way over a gap at which the circle waits to boost


cdef struct Move:  # the layout of gfcore.graphs.cooperative.MOVE
    int32_t kind
    int32_t source, target   # places; the source is NOWHERE for the rectangle's fall from its start
    int32_t helper           # the platform that the circle must be on for a boost, or else NOWHERE
    int32_t group            # moves with the same places and diamonds share one
    int32_t blocked          # to a seat: the rectangle must wait aside. From one: it must rise before its run-up
    uint64_t diamonds
    double x, speed, height  # at take-off; from a seat, x and height are the rectangle's
    double landing, end_height  # the x of the landing, and the rectangle's height there
    double seconds           # from take-off to landing
    double risk              # seconds charged for what may go wrong
    float leeway             # the take-off may be this far to either side of x,
    float slope              # which moves the landing this many times as far
    float end_speed          # sideways, at the landing
    int32_t origin           # in the rectangle's model: the pickup of a SLIDE, or else the move, or NOWHERE


cdef inline Move move_from(int source, int kind, double x, double speed, double height) noexcept nogil:
    """A move that ends where it starts."""
    return Move(
        kind=kind, source=source, target=source, helper=NOWHERE, group=0, blocked=False, diamonds=0,
        x=x, speed=speed, height=height, landing=x, end_height=height, seconds=0, risk=LEAST_RISK,
        leeway=0, slope=1, end_speed=0, origin=NOWHERE,
    )


cdef inline void add_move(Array* moves, const Move* move) noexcept nogil:
    cdef Move* slot = <Move*>array_append(moves, sizeof(Move))
    if slot:
        slot[0] = move[0]
    moves.failed |= moves.count > MAX_RECORDS


cdef inline bint is_jump(const Move* move) noexcept nogil:
    return move.kind == JUMP or move.kind == DOUBLE_JUMP


cdef inline bint is_boosted(const Move* move) noexcept nogil:
    return move.helper != NOWHERE


cdef inline double nearest_in(const Move* move, double x) noexcept nogil:
    """The move's take-off that is nearest to `x`."""
    return clamp(x, move.x - move.leeway, move.x + move.leeway)


cdef inline double approach_speed(const Layout* layout, const Move* move) noexcept nogil:
    """The speed at which to pass the take-off. A rider that rolls off does so from a rectangle at rest."""
    return 0 if move.kind == ROLL_OFF and is_seat(layout, move.source) else move.speed


cdef inline double rolling_rate(double speed) noexcept nogil:
    """The circle's mean acceleration up to a speed. It hops more as it goes faster, and so gains less."""
    return FAST_ROLLING_RATE if fabs(speed) > FAST_ROLL else ACCELERATION


cdef inline bint is_on_brink(const Place* place, const Move* move) noexcept nogil:
    """Whether the circle would go over a drop, if it did not jump at the take-off."""
    cdef int side = side_of(move.speed)
    return is_open(place, side) and runway(move.speed, ACCELERATION) > side * (end_of(place, side) - move.x)


cdef inline double direct_way(double speed, double final_speed, double rate) noexcept nogil:
    """The displacement while one speed changes into another."""
    return (speed + final_speed) * fabs(final_speed - speed) * (0.5 / rate)


cdef inline double nearest_takeoff(const Move* move, double x, double vx, double speed, double rate) noexcept nogil:
    return nearest_in(move, x + direct_way(vx, speed, rate))


cdef inline double landing_from(const Move* move, double takeoff) noexcept nogil:
    return move.landing + move.slope * (takeoff - move.x)


cdef inline double roll_seconds(
    double x, double speed, double final_x, double final_speed, double rate
) noexcept nogil:
    """The circle's least time between two states, by bang-bang control with one switch and a limit to the speed."""
    cdef double side = 1 if final_x - x >= direct_way(speed, final_speed, rate) else -1
    if side * speed < 0 and side * final_speed < 0 and fabs(final_x - x - direct_way(speed, final_speed, rate)) < PITCH:
        side = -side  # it does not turn back for the sake of a pixel
    cdef double squared = side * rate * (final_x - x) + (speed * speed + final_speed * final_speed) / 2
    cdef double peak = sqrt(max(squared, 0.0)), excess = max(peak - ROLL_SPEED, 0.0)
    return max(2 * peak - side * (speed + final_speed) + excess * excess * (1.0 / ROLL_SPEED), 0.0) / rate


cdef inline double move_cost(
    const Layout* layout, const Move* move, double circle_x, double rectangle_x
) noexcept nogil:
    """The seconds that a move takes, risk included, when the characters start at rest from here."""
    cdef double seconds, takeoff, speed = approach_speed(layout, move)
    if move.kind >= SLIDE:
        seconds = slide_seconds(rectangle_x, 0, nearest_in(move, rectangle_x), speed)
        if is_boosted(move):
            seconds += roll_seconds(circle_x, 0, move.x, 0, ACCELERATION)
    elif is_seat(layout, move.source):
        takeoff = nearest_takeoff(move, rectangle_x, 0, speed, CARRY_RATE)
        seconds = roll_seconds(rectangle_x, 0, takeoff, speed, CARRY_RATE)
    else:
        takeoff = nearest_takeoff(move, circle_x, 0, speed, ACCELERATION)
        seconds = roll_seconds(circle_x, 0, takeoff, speed, ACCELERATION)
        if is_seat(layout, move.target):
            seconds = max(seconds, slide_seconds(rectangle_x, 0, landing_from(move, takeoff), 0) - move.seconds / 2)
    return seconds + move.seconds + move.risk


cdef inline double usual_cost(const Layout* layout, const Move* move) noexcept nogil:
    """The cost of a move from the middle of its place, where the joint graph's nodes are."""
    cdef double x = move.x if move.source == NOWHERE else middle(&layout.places[move.source])
    return move_cost(layout, move, x, x if move.kind >= SLIDE or move.source >= layout.first_seat else move.landing)


cdef inline double boosting_post(const Move* move) noexcept nogil:
    """Where the circle stands for a boost."""
    if move.kind == BOOSTED_CROSS:
        return move.x + CROSSING_POST * (move.landing - move.x)
    return move.x + side_of(move.speed) * (half_width(move.height) + CIRCLE_RADIUS)
