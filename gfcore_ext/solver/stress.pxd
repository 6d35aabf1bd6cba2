# Whether a whole run survives a world that is slightly off: see stress.pyx.

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.physics.types cimport State

cdef struct StressTest:  # all zeros is one that has not begun
    int twin, frame      # how far it has got
    double fragility     # frames to charge for each of the run's, for the twins that have failed


cdef double worst_fragility(const Problem* problem) noexcept nogil  # 0 if the problem asks for no test

# Go on with a test of these moves from `root`, in `scratch`. True once it is over, and False if the budget is spent.
cdef bint stress(
    StressTest* test, const Problem* problem, const State* root, const Array* moves, State* scratch, Budget* budget
) noexcept nogil
