# The search that finds a first way: see explorer.pyx.

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.heap cimport Heap
from gfcore_ext.solver.search cimport PhysicsSearch, Candidate
from gfcore_ext.solver.count_table cimport CountTable

cdef enum:
    MAX_WALKERS = 64
    MAX_GROUPS = 2048

cdef struct Cell:
    Candidate earliest
    int32_t tries
    int32_t ticket       # of its one valid entry in its group's queue

cdef struct Group:
    # The cells with one set of diamonds taken.
    Heap queue
    int tries


cdef class Explorer(PhysicsSearch):
    cdef double g_weight, visit_penalty
    cdef char* states                # the cells', then the walkers'
    cdef Cell* cells
    cdef int cell_count, capacity
    cdef Group groups[MAX_GROUPS]
    cdef int group_count
    cdef CountTable cell_numbers, group_numbers, visits
    cdef int walker_count
    cdef Candidate walkers[MAX_WALKERS]
    cdef int strides_left[MAX_WALKERS]
    cdef bint steady[MAX_WALKERS]

    cdef double priority(self, const Cell* cell) noexcept nogil
    cdef void enqueue(self, Group* group, int number) noexcept nogil
    cdef bint file(self, const Candidate* candidate) noexcept nogil
    cdef Cell* choose(self) noexcept nogil
