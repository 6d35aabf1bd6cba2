# Following a route in the world, by feedback: see follower.pyx.

from libc.stdint cimport uint8_t

from gfcore_ext.control.navigator cimport Leg, Navigator
from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.rehearsal cimport Rehearsal


cdef class Follower:
    cdef Navigator navigator
    cdef bint forecasts              # False if its legs need a partner, who cannot be forecast
    cdef float* penalties            # for each of the navigator's moves
    cdef Leg leg
    cdef bint has_leg
    cdef int prospects               # the targets that it expects to end with
    cdef int failed_legs

    cdef Rehearsal forecast          # of the present leg
    cdef State* origin               # where that began
    cdef bint is_forecasting, is_first_forecast
    cdef bint is_confirmed           # set when a forecast shows that the leg will work; the caller clears it
    cdef int seen_failures, doubts
    cdef int next_forecast           # the frame for it

    # Give up the present leg, and find the route from here. False if there is nothing to gain.
    cdef bint plan(self, const Problem* problem, const State* state) noexcept nogil
    # Write this frame's moves. False if the leg is over, or there is none. `surprised`: since the last call.
    cdef bint decide(
        self, const Problem* problem, const State* state, bint surprised, Budget* budget, uint8_t* moves
    ) noexcept nogil
    cdef void forgive(self) noexcept nogil   # give the banned moves another chance
    cdef void begin_forecast(self, const Problem* problem, const State* state, const Leg* leg) noexcept nogil
    cdef void heed_forecast(self, const State* state) noexcept nogil
