from gfcore_ext.graphs.circle.platforms cimport Box
from gfcore_ext.graphs.circle.terrain cimport Terrain
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport List, Site


cdef struct Span:  # where one place's moves and groups begin; they end where the next place's begin
    int move, group


cdef class Atlas:  # owns a level's places and moves, and never changes
    cdef Site site
    cdef Terrain terrain
    cdef Box* boxes
    cdef Move* moves  # in the order of their sources
    cdef int* leaders  # each group's cheapest move from the middle of its place
    cdef Span* spans  # one for each place, and one more

    cdef bint survey(self, List* moves, List* leaders) noexcept nogil
