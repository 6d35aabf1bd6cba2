# Whether a whole run survives a slightly wrong start: see stress.pyx.

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.physics.types cimport State

cdef enum:
    STRESS_TWINS = 4

cdef struct StressTest:  # all zeros is one that has not begun
    int twin, frame      # how far it has got
    int failures         # twins that did not reach the goal


# Go on with a test of these moves from `root`, in `scratch`. True once it is over, and False if the budget is spent.
cdef bint stress(
    StressTest* test, const Problem* problem, const State* root, const Array* moves, State* scratch, Budget* budget
) noexcept nogil
