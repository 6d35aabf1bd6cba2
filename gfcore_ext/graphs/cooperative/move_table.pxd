from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.terrain cimport Terrain
from gfcore_ext.graphs.cooperative.flights cimport CatchScene
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport Layout
from gfcore_ext.graphs.rectangle.model cimport RectangleModel


cdef struct Span:  # where one place's moves and groups begin; they end where the next place's begin
    int move, group


cdef class MoveTable:  # owns a level's places and moves, and never changes
    cdef Layout layout
    cdef CatchScene catches
    cdef Terrain terrain
    cdef RectangleModel model
    cdef Move* moves   # in the order of their sources
    cdef int* leaders  # each group's cheapest move from the middle of its place
    cdef Span* spans   # one for each place, one for the rectangle's start, and one more
    cdef readonly int move_count
    cdef int group_count
    cdef bint thorough

    cdef bint find_moves(self, Array* moves, Array* leaders) noexcept nogil
    cdef int ledge_below(self, double x, double y) noexcept nogil
