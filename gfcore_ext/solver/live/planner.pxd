# Choosing each frame's moves in a live world: see planner.pyx.

from libc.stdint cimport int64_t, uint8_t

from gfcore_ext.control.estimator cimport Estimator
from gfcore_ext.control.problem cimport Problem
from gfcore_ext.control.readings cimport Reading
from gfcore_ext.control.tracking_mpc cimport TrackingMpc
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.live.follower cimport Follower
from gfcore_ext.solver.live.timeline cimport Timeline
from gfcore_ext.solver.strategy cimport Strategy

cdef enum Mode:
    FEEDBACK      # along the navigator's route
    PLAYBACK      # of the search's best run, while the world does just what the simulator does
    TRACKING      # of such a run, in a world that does not
    WAITING       # at rest, for the search to find a way
    JOINING       # along this character's half of a route for two, in the hope that the partner does the other


cdef class LivePlanner:
    cdef Problem problem
    cdef Estimator estimator
    cdef Timeline timeline
    cdef Strategy strategy           # to work on within a decision, or None if other threads search
    cdef Follower follower
    cdef Follower joint              # or None
    cdef TrackingMpc mpc
    cdef State* expected             # in playback, the present; in a wait, its end

    cdef Mode mode
    cdef int probation               # readings in a row that must be as predicted before a searched run is played
    cdef int settled_for             # targets: a way that ends with as many is taken without waiting for a better
    cdef int waited, wait_frames     # in this wait so far, and in its last promise
    cdef bint seeks_margin           # the search is for a run that can be tracked
    cdef bint compares_routes        # or for the fastest route from the end of this leg
    cdef bint is_fine_drift          # the tracked run was left only by a hair
    cdef int progress, overdue_at    # the targets achieved, and the frame by which the route should have added one
    cdef bint distrusts_route        # it has not
    cdef int last_look               # the frame on which the navigator was last asked
    cdef int best_cost, best_progress, stale_decisions
    cdef uint8_t last_moves
    cdef double last_return          # on the clock
    cdef readonly int detours        # searched runs that were taken up because the route would not do
    cdef readonly int64_t frames     # simulated within decisions

    cdef void observe(self, const Reading* reading, int frame) noexcept nogil
    cdef void leave_playback(self) noexcept nogil
    cdef uint8_t decide(self, const State* state, Budget* budget) noexcept nogil
    cdef void choose_mode(self, const State* state, Budget* budget) noexcept nogil
    cdef bint has_route(self, const State* state) noexcept nogil
    cdef bint may_play_back(self, const State* state) noexcept nogil
    cdef bint wants_partner(self) noexcept nogil

    # Each of these writes the frame's moves, or returns False if its mode is over.
    cdef bint follow(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil
    cdef bint track(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil
    cdef bint wait(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil

    cdef bint begin_tracking(self) noexcept nogil
    cdef void begin_wait(self, const State* state, Budget* budget) noexcept nogil
    cdef void settle(self, const State* state) noexcept nogil
    cdef bint needs_search(self) noexcept nogil
    cdef void search(self, Budget* budget, bint is_hurried) noexcept nogil
