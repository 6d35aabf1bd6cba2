# Keeps to a course by editing its moves: see steering.pyx.

from libc.stdint cimport int64_t, uint8_t

from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport State, World
from gfcore_ext.control.trajectory cimport Trajectory
from gfcore_ext.control.edits cimport MAX_LEGS, Leg

cdef enum:
    VARIANTS = 16        # tried at once, in vector lanes

cdef struct Trial:
    # Moves for the legs ahead, and what came of them. Index i of `states` and `costs` is for the start of leg i.
    Leg legs[MAX_LEGS]
    char* states
    float costs[MAX_LEGS + 1]
    float gaps[MAX_LEGS]
    int first, played    # the legs from `first` to before `played` have been simulated


cdef class TrackingMpc:
    cdef Trajectory course
    cdef const World* world
    cdef Random random
    cdef Stepper* stepper
    cdef char* memory
    cdef Trial draft
    cdef Trial variants[VARIANTS]
    cdef int origin                  # the course's frame at which the draft's first leg began
    cdef int horizon, ahead          # legs: the most to look ahead, and those in the last rehearsal
    cdef float weights[MAX_LEGS]     # how far the forecast of each is trusted
    cdef int64_t frames              # simulated
    cdef bint rehearsed, busy

    cdef int check(self) except -1
    cdef State* state_at(self, const Trial* trial, int leg) noexcept nogil
    cdef void weigh_legs(self) noexcept nogil
    cdef Leg planned_leg(self, int leg) noexcept nogil
    cdef void judge_leg(self, Trial* trial) noexcept nogil
    # Play one more leg of each trial that is unfinished and still cheaper than `bound`. False if there is none.
    cdef bint play_legs(self, Trial* trials, int count, float bound) noexcept nogil
    cdef void vary(self, Trial* variant) noexcept nogil
    cdef void adopt(self, const Trial* variant) noexcept nogil
