# An earlier run to race against. Unlike a field, it knows a way that works, with its speeds and shapes.

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.physics.types cimport State, World
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    TRAITS = 8

cdef struct Likeness:
    float traits[TRAITS]     # scaled so that a difference of 1 costs about a frame to mend


cdef class Ghost:
    cdef CompiledWorld owner
    cdef int length                # frames
    cdef uint8_t* moves            # the circle's in the low four bits, the rectangle's in the high
    cdef Likeness* likenesses[2]   # for each character, before each frame and after the last
    cdef int last_needed[2]        # the frame after which a character makes no difference
    cdef int taken_at[64]          # the frame by which each diamond is taken
    cdef uint64_t takes[2]         # the diamonds that each character takes

    # A character's frames to go. `place` is the ghost's frame that its parent was most like, and is updated.
    cdef float frames_to_go(self, const State* state, int who, int* place) noexcept nogil
    cdef void note_frame(self, const State* state, uint64_t newly_taken, int frame) noexcept nogil
