# A sequence of moves, with what happens on each frame of it. Searches race against one, and tracking follows one.

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.control.snapshot cimport Snapshot
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.physics.types cimport State

cdef enum:
    FEATURES = 8

cdef struct Features:
    float values[FEATURES]    # of one character, scaled so that a difference of 1 costs about a frame to mend

cdef struct Waypoint:
    Snapshot snapshot
    Features features[2]
    uint64_t achieved
    uint64_t takes[2]         # those targets, by the character that achieved them
    int last_needed[2]        # the last frame so far on which each character made a difference
    uint8_t moves             # to play from here; nothing at the last waypoint


cdef class Trajectory:
    cdef Problem problem
    cdef Array waypoints      # one more than `length`
    cdef Array checkpoints    # states, at regular frames
    cdef State* end
    cdef int length           # in frames
    cdef int achieved_at[MAX_DIAMONDS]   # the frame of each target that the last waypoint has

    cdef bint start(self, const Problem* problem, const State* state) noexcept nogil  # False if memory ran out
    # Become the trajectory of these moves, or of as many as the level lasts for, keeping what they share with the
    # present ones. False if the budget is spent first; a later call goes on.
    cdef bint follow(self, const uint8_t* moves, int count, Budget* budget) noexcept nogil
    cdef void state_at(self, int frame, State* state, Budget* budget) noexcept nogil
    # A character's frames to go, by the frame that a state is most like. `place` is its parent's, and is updated.
    cdef float frames_to_go(self, const State* state, uint64_t done, int who, int* place) noexcept nogil
    cdef bint has_impact(self, int frame) noexcept nogil  # whose outcome is partly luck
    cdef bint add_waypoint(self) noexcept nogil


cdef inline Waypoint* waypoint_at(Trajectory trajectory, int frame) noexcept nogil:
    """The nearest that there is."""
    return <Waypoint*>trajectory.waypoints.items + min(max(frame, 0), trajectory.length)
