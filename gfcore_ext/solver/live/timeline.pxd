# What a live planner has told its search of the past and promised it of the future: see timeline.pyx.

from libc.stdint cimport uint8_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.array cimport Array
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.pool cimport Merit
from gfcore_ext.solver.portfolio cimport Portfolio


cdef class Timeline:
    cdef Portfolio portfolio
    cdef int first_frame             # of the portfolio's root
    cdef Array moves                 # from there: those played, and then those promised
    cdef bint in_step                # the world has done exactly what those moves do, so far
    cdef Array best_moves            # from there, as of the last `look`,
    cdef Merit best                  # with a progress of -1 if there was no solution
    cdef int seen_version

    cdef void restart(self, const Problem* problem, const State* root, bint polish) noexcept nogil
    cdef void promise(self, int frame, const uint8_t* moves, int count) noexcept nogil  # to be played from then
    cdef void look(self) noexcept nogil
    cdef bint promise_best(self, int frames) noexcept nogil  # more of the best solution; False if it has no more


cdef inline int last_frame(Timeline timeline) noexcept nogil:
    """On which the promised moves run out."""
    return timeline.first_frame + timeline.moves.count


cdef inline uint8_t moves_at(Timeline timeline, int frame) noexcept nogil:
    return (<uint8_t*>timeline.moves.items)[frame - timeline.first_frame] if (
        timeline.first_frame <= frame < last_frame(timeline)
    ) else 0
