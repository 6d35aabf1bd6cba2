# The search that finds a fast way: see beam.pyx.

from gfcore_ext.core.heap cimport Heap
from gfcore_ext.solver.search cimport PhysicsSearch, Candidate
from gfcore_ext.solver.count_table cimport CountTable


cdef class Beam(PhysicsSearch):
    cdef double crowding, visit_penalty
    cdef int width                   # children in a layer
    cdef char* states
    cdef Candidate* candidates       # two layers
    cdef Candidate* children
    cdef Candidate** parents         # the best of the other layer, best first
    cdef int parent_count, child_count
    cdef Heap by_estimate, by_merit
    cdef CountTable crowds, visits

    cdef double merit(self, const Candidate* child) noexcept nogil
    cdef void select(self) noexcept nogil
