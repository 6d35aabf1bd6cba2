# The jumps and falls worth making from a platform.

from gfcore_ext.graphs.circle.flight cimport Landing, Scene

cpdef enum:  # the kinds of move
    ROLL
    JUMP
    FALL


cdef struct Lattice:  # the take-offs that are tried
    double spacing  # between places, at most; 1 or more
    int speeds  # in each direction, evenly up to TOP_SPEED; 1 or more


cdef struct Leap:
    int kind
    double start  # where a run-up from rest begins
    double x, vx  # at take-off
    double rim  # the speed that the rim should have by the first bounce
    double cost  # seconds from `start` to settling, plus penalties for risk
    Landing landing


# How many Leaps `find_leaps` needs in each of `scratch` and `out`, for any platform.
cdef int leap_capacity(Lattice lattice) noexcept nogil

# Traces every take-off from platform `source`, and writes those that no other dominates. Returns how many.
cdef int find_leaps(const Scene* scene, int source, Lattice lattice, Leap* scratch, Leap* out) noexcept nogil
