from libc.stdint cimport uint64_t

from gfcore_ext.graphs.cooperative.move_table cimport MoveTable


cdef class Reachability:  # Reachability(table), which never changes
    cdef MoveTable table
    cdef uint64_t* diamonds  # for each pair of places, all that some sequence of moves from there takes

    cdef uint64_t* at(self, int circle, int ledge) noexcept nogil
    cdef bint spread(self, int circle, int ledge) noexcept nogil
