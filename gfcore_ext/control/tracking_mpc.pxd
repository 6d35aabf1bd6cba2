# Keeps to a trajectory by editing its moves: see tracking_mpc.pyx.

from libc.stdint cimport uint8_t

from gfcore_ext.control.edits cimport MAX_SEGMENTS, Segment
from gfcore_ext.control.problem cimport Problem
from gfcore_ext.control.trajectory cimport Trajectory
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.batch cimport Stepper
from gfcore_ext.physics.types cimport State

cdef enum:
    VARIANTS = 16        # tried at once, in vector lanes
    NEVER = 1 << 30

cdef struct Trial:
    # Moves for the segments ahead, and what came of them. `states` and `costs` are for the start of each.
    Segment segments[MAX_SEGMENTS]
    char* states
    float costs[MAX_SEGMENTS + 1]
    float gaps[MAX_SEGMENTS]
    int first, played    # the segments from `first` to before `played` have been simulated


cdef class TrackingMpc:
    cdef Problem problem
    cdef Trajectory trajectory       # it is simulated only as far ahead as it is needed
    cdef Array plan                  # its moves
    cdef Random random
    cdef Stepper* stepper
    cdef Array states
    cdef Trial* draft                # and after it, the variants
    cdef int origin                  # the trajectory's frame at which the draft's first segment began
    cdef int horizon, ahead          # segments: the most to look ahead, and those in the last rollout
    cdef float weights[MAX_SEGMENTS]  # how far the forecast of each is trusted
    cdef int resting, failing        # frames until the next rollout, and for which going astray could not be helped

    # Follow these moves, which were planned from this state. False if memory ran out.
    cdef bint start(self, const Problem* problem, const State* state, const uint8_t* moves, int count) noexcept nogil
    # Choose this frame's moves. False if the plan is over, or is about to be lost.
    cdef bint decide(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil

    cdef State* state_at(self, const Trial* trial, int segment) noexcept nogil
    cdef Segment planned_segment(self, int segment) noexcept nogil
    cdef void weigh_segments(self) noexcept nogil
    cdef void judge_segment(self, Trial* trial) noexcept nogil
    cdef bint play_segments(self, Trial* trials, int count, float bound, Budget* budget) noexcept nogil
    cdef void vary(self, Trial* variant) noexcept nogil
    cdef void improve(self, Budget* budget) noexcept nogil
    cdef void mend(self, const State* state, Budget* budget) noexcept nogil
    cdef double mean_gap(self) noexcept nogil
    cdef int frames_until_astray(self, float tolerance) noexcept nogil
