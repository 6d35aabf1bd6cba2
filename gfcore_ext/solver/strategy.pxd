# Which search one thread runs next: see strategy.pyx.

from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.control.trajectory cimport Trajectory
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.attempts cimport Attempt, Experience
from gfcore_ext.solver.beam cimport Beam
from gfcore_ext.solver.count_table cimport CountTable
from gfcore_ext.solver.effort cimport Effort
from gfcore_ext.solver.explorer cimport Explorer
from gfcore_ext.solver.heuristic.estimate cimport Heuristic
from gfcore_ext.solver.heuristic.field_cache cimport FieldCache
from gfcore_ext.solver.heuristic.orders cimport OrderSearch
from gfcore_ext.solver.policy cimport Policy
from gfcore_ext.solver.pool cimport ElitePool, Merit
from gfcore_ext.solver.portfolio cimport Portfolio
from gfcore_ext.solver.rehearsal cimport Rehearsal
from gfcore_ext.solver.search cimport PhysicsSearch
from gfcore_ext.solver.stress cimport StressTest

cdef enum Stage:   # of the present attempt
    CHOOSING
    REPLAYING      # the moves up to its start
    FOLLOWING      # a route
    ORDERING       # the targets
    LINKING        # the cost fields along that order
    SEARCHING
    HANDING_OVER   # following the route from where the search has just achieved a target


cdef class Strategy:
    cdef Portfolio portfolio
    cdef Policy policy
    cdef Random random
    cdef size_t memory               # for each of the two searches
    cdef int busy                    # a flag

    # Its copy of what the portfolio holds.
    cdef Problem problem
    cdef State* root
    cdef bint polish
    cdef int epoch, seen_version, shared_changes
    cdef ElitePool pool

    cdef Experience experience
    cdef Attempt attempt
    cdef Stage stage
    cdef bint is_stuck               # the committed moves end the level, or memory ran out
    cdef Array path                  # the moves up to the attempt's start, and for a beam to the end of its reference
    cdef Array draft                 # moves on their way to the pool: the path up to the start, and what was found
    cdef Merit merit                 # theirs
    cdef bint needs_stress_test
    cdef StressTest stress_test
    cdef int handover_moves          # how many of those come before the rehearsal's
    cdef State* start
    cdef int64_t gained_at, rehearsal_ends   # in frames simulated

    cdef Trajectory trajectory
    cdef Rehearsal rehearsal
    cdef Explorer explorer
    cdef Beam beam
    cdef FieldCache* cache
    cdef OrderSearch* orders
    cdef CountTable tried            # how often each order has been
    cdef Heuristic heuristic

    cdef Effort* effort
    cdef readonly int64_t frames, attempts
    cdef readonly double seconds

    cdef void work(self, Budget* budget, bint exchanges, bint reports) noexcept nogil  # as `run` does
    cdef void exchange(self) noexcept nogil   # solutions with the portfolio, if either has new ones
    cdef void restart(self) noexcept nogil    # on the portfolio's new problem, while holding its lock
    cdef bint is_solved(self) noexcept nogil
    cdef bint has_work(self) noexcept nogil
    cdef void step(self, Budget* budget) noexcept nogil
    cdef void submit(self, int progress, int cost, uint64_t taken) noexcept nogil
    cdef void offer_draft(self, double fragility) noexcept nogil
    cdef void stress_draft(self, Budget* budget) noexcept nogil
    cdef void replay(self, Budget* budget) noexcept nogil
    cdef void begin_rehearsal(self, const State* state, double patience) noexcept nogil
    cdef void follow_route(self, Budget* budget) noexcept nogil
    cdef void note_frontier(self) noexcept nogil
    cdef void prepare_search(self, Budget* budget) noexcept nogil
    cdef void search(self, PhysicsSearch search, Budget* budget) noexcept nogil
