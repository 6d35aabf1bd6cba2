# What the threads of one search share: see portfolio.pyx.

from gfcore_ext.control.problem cimport CompiledProblem, Problem
from gfcore_ext.core.threads cimport Lock, Signal
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.pool cimport ElitePool


cdef class Portfolio:
    cdef CompiledProblem owner
    cdef Lock lock             # guards the next five
    cdef Problem problem
    cdef State* root           # where its solutions start
    cdef bint polish           # whether to go on once the goal is reached
    cdef int epoch             # how often the above have been set
    cdef ElitePool pool
    cdef int version           # a flag that changes whenever any of them has, to be read without the lock
    cdef int cancelled         # a flag that ends all work for good
    cdef Signal work           # wakes a searching thread that had nothing to do

    # These are for the thread that holds the lock.
    cdef void restart(self, const Problem* problem, const State* root, bint polish) noexcept nogil
    cdef void publish(self) noexcept nogil
