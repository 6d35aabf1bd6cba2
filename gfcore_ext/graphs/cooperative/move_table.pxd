from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.platforms cimport Box
from gfcore_ext.graphs.circle.terrain cimport Terrain
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport Layout


cdef struct Span:  # where one place's moves and groups begin; they end where the next place's begin
    int move, group


cdef class MoveTable:  # owns a level's places and moves, and never changes
    cdef Layout layout
    cdef Terrain terrain
    cdef Box* boxes
    cdef Move* moves  # in the order of their sources
    cdef int* leaders  # each group's cheapest move from the middle of its place
    cdef Span* spans  # one for each place, and one more

    cdef bint find_moves(self, Array* moves, Array* leaders) noexcept nogil
