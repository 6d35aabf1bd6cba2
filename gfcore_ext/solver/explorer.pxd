# The search that finds a way: see explorer.pyx.

from libc.stdint cimport int32_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.heap cimport Heap
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.count_table cimport CountTable
from gfcore_ext.solver.search cimport Candidate, PhysicsSearch, SearchContext, SearchOptions

cdef enum:
    MAX_WALKERS = 64
    MAX_GROUPS = 1024

cdef struct Cell:
    Candidate earliest
    int32_t tries
    int32_t ticket       # of its one valid entry in its group's queue

cdef struct Group:
    # The cells with one set of targets achieved.
    Heap queue
    int tries

cdef struct Walk:
    int strides_left
    bint is_run_up       # it mostly holds its course


cdef class Explorer(PhysicsSearch):
    cdef Array states                # the walkers', then the cells'
    cdef Array cells
    cdef int capacity
    cdef Group groups[MAX_GROUPS]
    cdef int group_count
    cdef CountTable cell_numbers, group_numbers, visits
    cdef Candidate walkers[MAX_WALKERS]
    cdef Walk walks[MAX_WALKERS]

    cdef bint start(self, const SearchContext* context, const SearchOptions* options, const State* state) noexcept nogil
    cdef double priority(self, const Cell* cell) noexcept nogil
    cdef void enqueue(self, Group* group, int number) noexcept nogil
    cdef void archive(self, const Candidate* candidate) noexcept nogil
    cdef Group* best_group(self) noexcept nogil
    cdef Cell* choose(self) noexcept nogil
