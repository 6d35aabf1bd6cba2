# The search that finds a fast way: see beam.pyx.

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.heap cimport Heap
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.count_table cimport CountTable
from gfcore_ext.solver.search cimport Candidate, PhysicsSearch, SearchContext, SearchOptions


cdef class Beam(PhysicsSearch):
    cdef Array states
    cdef Array candidates            # two layers
    cdef Candidate* children
    cdef int child_count
    cdef Array parents               # pointers to the best of the other layer, best first
    cdef Heap by_estimate, by_merit
    cdef CountTable crowds, visits

    cdef bint start(self, const SearchContext* context, const SearchOptions* options, const State* state) noexcept nogil
    cdef double merit(self, const Candidate* child) noexcept nogil
    cdef void select(self) noexcept nogil
