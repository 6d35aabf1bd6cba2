from gfcore_ext.control.rectangle.stance cimport Heights, Stance
from gfcore_ext.graphs.grid cimport Grid
from gfcore_ext.graphs.rectangle.footing cimport Stretch

cdef enum:
    OWN_GROUND = 10  # px


cdef struct Aim:  # a place on a stretch, and how to be there
    double x
    int side            # the direction in which to pass it, even from beyond it; 0 to come from wherever it is
    double speed        # the most; 0 to stop
    Heights heights
    double least_speed  # of a run-up, which is made in shape and is not slowed for morphing
    double leeway       # px past x by which the shape may be late
    double own_ground   # px around x in which the heights hold, whatever the roof and the gaps say
    bint grows_there    # only within its own ground
    bint leaves         # it is going over the end of the stretch anyway


cdef inline Aim stop_at(double x, Heights heights) noexcept nogil:
    return Aim(
        x=x, side=0, speed=0, heights=heights, least_speed=0, leeway=0, own_ground=OWN_GROUND, grows_there=False,
        leaves=False,
    )


# This frame's move. `since_morph` counts frames.
cdef int slide(
    const Grid* grid, const Stretch* stretch, const Stance* stance, const Aim* aim, int since_morph
) noexcept nogil

# The most speed at x, in the direction `side`, with which a shape of this height can duck in time for what follows.
cdef double ducking_speed(const Stretch* stretch, double x, int side, double height) noexcept nogil
