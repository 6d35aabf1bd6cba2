# Moving states into vector lanes and out again.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.lanes cimport LANES
from gfcore_ext.physics.tracks cimport Track
from gfcore_ext.physics.types cimport State, World

cdef struct Seats:
    # While a state is seated, its bodies and pairs are in the tracks, and those in the state are out of date.
    Track tracks[2]
    int shapes[2][LANES]         # the number of each character's box, or 0
    int records[LANES]           # pairs listed, plus blank records on top of the spares
    uint64_t seated              # a bit for each lane


# Empty every seat, and forget the boxes of any other world.
cdef void clear_seats(Seats* seats, const World* world) noexcept nogil

# Between two substeps. Does nothing unless the lanes cover the state's case.
cdef void seat(Seats* seats, int lane, const State* state) noexcept nogil
cdef void unseat(Seats* seats, int lane, State* state) noexcept nogil

# Do the sweep of a seated state. If the lanes no longer cover its case, it is unseated.
cdef void sweep_seated(Seats* seats, int lane, State* state) noexcept nogil
