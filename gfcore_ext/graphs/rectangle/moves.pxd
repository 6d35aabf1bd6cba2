"""The ways to leave a stretch. Their limits were measured on the exact simulator."""

from libc.stdint cimport uint64_t

from gfcore_ext.graphs.rectangle.flight cimport Diamonds, FlightSearch, Pose
from gfcore_ext.graphs.rectangle.footing cimport Footing, Stretch


cpdef enum Kind:
    """The values of an edge's `kind` field."""
    SLIDE = 0
    TIP = 1   # tall, into a step or over a wide gap, to fall flat on the far side
    LEAP = 2  # off a ledge
    DROP = 3  # down from rest: through a gap, or from the start


cdef enum:
    MAX_MOVES = 32  # from one place


cdef struct Move:
    Kind kind
    int source, target       # stretches; the source is NOWHERE for a fall that has begun
    double x, speed, height  # of the centre as it leaves the stretch. The speed is signed
    double fastest           # the greatest speed at which it works about as well, unsigned
    double landing_x, landing_speed
    double seconds           # from then until it lands, with the morphing that it needs
    double risk              # seconds charged for what may go wrong
    uint64_t diamonds


cdef struct Moves:  # of two that reach the same stretch, none is both dearer and poorer in diamonds
    int count
    Move items[MAX_MOVES]


# Each adds to `moves`. A `side` is -1 for left and 1 for right.
cdef void find_leaps(Footing footing, const Diamonds* diamonds, int stretch, int side, Moves* moves) noexcept nogil
cdef void find_tip(Footing footing, int stretch, int other, int side, Moves* moves) noexcept nogil
cdef void find_falls(
    Footing footing, const Diamonds* diamonds, uint64_t wanted, int stretch, Pose start, Moves* moves
) noexcept nogil

# Search the flights off a ledge, in each useful shape: at a range of speeds, and at `own_speed` if it is positive.
cdef void search_leaps(Footing footing, FlightSearch* search, int stretch, int side, double own_speed) noexcept nogil

# The same in one shape, at only the speeds near `speed`, which is unsigned.
cdef void search_leaps_near(
    Footing footing, FlightSearch* search, int stretch, int side, double height, double speed
) noexcept nogil

cdef double ledge_of(Footing footing, const Stretch* stretch, int side) noexcept nogil  # the x at which the ground ends
cdef double top_speed(const Stretch* stretch, double x, int side, double height) noexcept nogil  # at x, by a run-up
cdef double usual_cost(const Move* move) noexcept nogil  # with what its run-up and braking add to a steady slide
