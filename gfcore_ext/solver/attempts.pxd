# Choosing a thread's next attempt: see attempts.pyx.

from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.random cimport Random
from gfcore_ext.solver.policy cimport Policy
from gfcore_ext.solver.pool cimport ElitePool, Merit
from gfcore_ext.solver.search cimport SearchOptions

cdef enum Purpose:
    REHEARSE     # follow a route by feedback
    SEEK         # explore for more targets
    RIVAL        # explore for another way, or another ending, that is not much slower than the best
    POLISH       # race a solution with a beam
    PURPOSES

cdef struct Attempt:
    Purpose purpose
    int skip               # it starts after so many moves of its path
    int64_t patience       # frames simulated without a new target, after which it gives up
    int model              # of the field cache
    double reach_scale     # of that model
    uint64_t route         # the seed of the one that it rehearses
    int tries              # of a rehearsal's legs
    Merit merit            # of the solution that its path comes from
    SearchOptions options

cdef struct Experience:
    # What one thread has done on one problem.
    bint rehearses         # it has a navigator
    bint leads             # it is the thread that rehearses first
    int first_frame
    int counts[<int>PURPOSES]
    int64_t frames[<int>PURPOSES]
    Array frontier         # the moves up to a leg that could not be rehearsed
    bint has_frontier


# The cost that a search from this frame must beat to be a rival of the best solution.
cdef int rival_bound(const ElitePool* pool, int frame, const Policy* policy) noexcept nogil

# Fill in `attempt`, and the moves of its `path`. False if memory ran out.
cdef bint choose_attempt(
    Attempt* attempt, Array* path, Experience* experience, ElitePool* pool, const Problem* problem,
    const Policy* policy, Random* random,
) noexcept nogil
