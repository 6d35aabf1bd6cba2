"""The ways to leave a stretch. Their limits were measured on the exact simulator."""

from libc.stdint cimport uint64_t

from gfcore_ext.graphs.rectangle.flight cimport Diamonds
from gfcore_ext.graphs.rectangle.footing cimport Footing


cpdef enum Kind:
    SLIDE = 0
    TIP = 1   # tall, into a step or over a wide gap, to fall flat on the far side
    LEAP = 2  # off a ledge
    DROP = 3  # down from rest: through a gap, or from the start


cdef enum:
    MAX_MOVES = 64  # from one place


cdef struct Move:
    Kind kind
    int column  # where it begins
    int shape
    double speed  # needed there, signed
    int target  # a stretch
    int target_column
    double seconds  # with the run-up and the braking
    uint64_t diamonds


cdef struct Moves:  # of two that reach the same stretch, none is both slower and poorer in diamonds
    int count
    Move items[MAX_MOVES]


# Each adds to `moves`. A `side` is -1 for left and 1 for right.
cdef void find_leaps(Footing footing, const Diamonds* diamonds, int stretch, int side, Moves* moves) noexcept nogil
cdef void find_tip(Footing footing, int stretch, int other, int side, Moves* moves) noexcept nogil
cdef void find_drops(
    Footing footing, const Diamonds* diamonds, int shape, double x, double bottom, Moves* moves
) noexcept nogil

cpdef double tipping_speed(double gap, double rise, double height) noexcept nogil
