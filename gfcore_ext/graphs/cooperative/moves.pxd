# A move of one character, and how long it takes. Units are pixels and seconds.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.array cimport Array, array_append
from gfcore_ext.core.constants cimport ROLL_SPEED
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative.places cimport NOWHERE, SEAT, Layout, middle, sign

cdef enum Kind:  # mirrored by gfcore.graphs.cooperative.Kind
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

cdef enum:  # accelerations, a little under what the physics gives
    SLIDING = 140
    SLIDE_BRAKING = 240
    CARRYING = 60

cdef enum:
    TOP_SLIDE_SPEED = 500
    MAX_RECORDS = 2000000  # of moves, or of edges; a level that needs more is refused


cdef struct Move:  # mirrored by gfcore.graphs.cooperative.MOVE
    int32_t kind
    int32_t source, target  # places
    int32_t helper  # the platform that the circle must be on for a boosted tilt, or else NOWHERE
    int32_t group  # moves with the same places and diamonds share one
    int32_t blocked  # the circle would hit a rectangle that stood waiting at the landing
    uint64_t diamonds
    double x, speed, height  # at take-off; from a seat, x and height are the rectangle's
    double landing, end_height  # the x of the landing, and the rectangle's height there
    double seconds  # from take-off to landing
    double risk  # seconds charged for what may go wrong


cdef inline Move move_from(int source, int kind, double x, double speed, double height) noexcept nogil:
    """A move that ends where it starts. Its small risk keeps routes from making moves that they do not need."""
    return Move(
        kind=kind, source=source, target=source, helper=NOWHERE, group=0, blocked=False, diamonds=0,
        x=x, speed=speed, height=height, landing=x, end_height=height, seconds=0, risk=0.2,
    )


cdef inline void add_move(Array* moves, Move move) noexcept nogil:
    cdef Move* slot = <Move*>array_append(moves, sizeof(Move))
    if slot:
        slot[0] = move
    moves.failed |= moves.count > MAX_RECORDS


cdef inline double runway(double speed, double acceleration) noexcept nogil:
    return speed * speed / (2 * acceleration)


cdef inline double approach_time(
    double start, double x, double speed, double acceleration, double top_speed
) noexcept nogil:
    """From rest at `start`, to passing `x` at `speed`."""
    cdef double distance = fabs(x - sign(speed) * runway(speed, acceleration) - start), seconds
    if distance > 2 * runway(top_speed, acceleration):
        seconds = distance / top_speed + top_speed / acceleration
    else:
        seconds = 2 * sqrt(distance / acceleration)
    return seconds + fabs(speed) / acceleration


cdef inline double move_cost(
    const Layout* layout, const Move* move, double circle_x, double rectangle_x
) noexcept nogil:
    """The seconds that a move takes, risk included, when the characters start at rest from here."""
    cdef double seconds
    if move.kind >= SLIDE:
        seconds = approach_time(rectangle_x, move.x, move.speed, SLIDING, TOP_SLIDE_SPEED)
        if move.kind == BOOSTED_TILT:
            seconds += approach_time(circle_x, move.x, 0, ACCELERATION, ROLL_SPEED)
    elif layout.places[move.source].kind == SEAT:
        seconds = approach_time(rectangle_x, move.x, 0 if move.kind == ROLL_OFF else move.speed, CARRYING, ROLL_SPEED)
    else:
        seconds = approach_time(circle_x, move.x, move.speed, ACCELERATION, ROLL_SPEED)
        if layout.places[move.target].kind == SEAT:
            seconds = max(
                seconds, approach_time(rectangle_x, move.landing, 0, SLIDING, TOP_SLIDE_SPEED) - move.seconds / 2
            )
    return seconds + move.seconds + move.risk


cdef inline double usual_cost(const Layout* layout, const Move* move) noexcept nogil:
    """The cost of a move from the middle of its place, where the joint graph's nodes are."""
    cdef double x = middle(&layout.places[move.source])
    return move_cost(layout, move, x, x if move.kind >= SLIDE or move.source >= layout.first_seat else move.landing)
