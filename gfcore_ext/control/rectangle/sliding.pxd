from gfcore_ext.control.rectangle.stance cimport Heights, Stance
from gfcore_ext.graphs.grid cimport Grid
from gfcore_ext.graphs.rectangle.footing cimport Stretch


cdef struct Aim:  # a place on a stretch, and how to be there
    double x
    int side            # the direction in which to pass it, even from beyond it; 0 to come from wherever it is
    double speed        # the most; 0 to stop
    double least_speed  # that a late morph may slow it to
    Heights heights
    double own_ground   # px around x in which the heights hold, whatever the roof and the gaps say
    bint leaves         # it is going over the end of the stretch anyway


# This frame's move. `since_morph` counts frames.
cdef int slide(const Grid* grid, const Stretch* stretch, const Stance* stance, const Aim* aim, int since_morph) noexcept nogil
