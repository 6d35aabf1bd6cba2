"""The flight of a rectangle that stays level, as morphing keeps it. Lengths are pixels, times the physics' seconds."""

from libc.stdint cimport uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.rectangle.footing cimport Footing

cdef enum:
    THRUST = 209   # what holding a direction adds to the speed each second, on the ground or in the air
    FRICTION = 60  # what the ground takes away
    MAX_LANDINGS = 4


cdef struct Diamonds:
    int count
    double x[MAX_DIAMONDS]
    double y[MAX_DIAMONDS]


cdef struct Flight:
    int shape
    double x       # the centre
    double bottom  # the lower side
    double vx
    double vy
    double steer   # the share of THRUST used all the way, from -1 to 1


cdef struct Landing:
    int stretch
    double x
    double vx
    double seconds
    uint64_t diamonds


# Writes up to MAX_LANDINGS and returns how many: one for each gap on the way down that a wider shape would lie across,
# then one for the end, unless that is on an edge or where the rectangle cannot stand.
cdef int fly(Footing footing, const Diamonds* diamonds, Flight flight, Landing* landings) noexcept nogil
