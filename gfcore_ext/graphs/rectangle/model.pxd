"""The one model of what the rectangle can do alone. Graphs and controllers share it, and it never changes."""

from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.rectangle.flight cimport Diamonds
from gfcore_ext.graphs.rectangle.footing cimport SHAPES, Footing
from gfcore_ext.graphs.rectangle.moves cimport Move, Moves


cdef struct Pickup:  # a diamond that can be taken from a stretch
    int stretch, diamond
    double x, height          # the plainest way to take it
    double least_height       # that reaches up to it
    double risk               # seconds, if it can only be grazed
    int shapes                # a bit for each shape that takes it,
    float left[SHAPES]   # when its centre is between these
    float right[SHAPES]


cdef class RectangleModel:  # RectangleModel(footing, start, diamonds), which builds without the GIL
    cdef readonly Footing footing
    cdef Diamonds diamonds
    cdef double start_x, start_y

    # The moves from stretch s are moves[first_move[s]:first_move[s + 1]]. Those from the start come before them all.
    cdef Move* moves
    cdef int* first_move
    cdef int n_moves
    cdef Pickup* pickups  # likewise by stretch
    cdef int* first_pickup
    cdef int n_pickups
    cdef Array move_storage, pickup_storage

    cdef void build(self) noexcept nogil
    cdef void keep(self, Moves* moves) noexcept nogil
    cdef void add_start(self) noexcept nogil
    cdef void add_gap_drops(self, int stretch) noexcept nogil
    cdef void add_pickup(self, int stretch, int diamond) noexcept nogil
