"""Steers the legs of a route from the estimated state, and forecasts each on the simulator as it goes.

A leg begins at once. If its forecast fails, the rehearsal behind it goes on to other variants and other routes, and the
first that works takes its place. After a surprise the rest of the leg is forecast again. Since every leg is steered by
feedback, it does no harm that a forecast ends some frames after the state that it began from.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.control.navigator cimport FAILED, UNDER_WAY, LegStatus
from gfcore_ext.control.problem cimport CompiledProblem, pack
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE
from gfcore_ext.solver.rehearsal cimport NO_FRONTIER, REHEARSING, ROUTE_ENDED, jitter_of, penalise, request_for

cdef enum:
    TRIES = 4                # variants of a leg before another route is looked for
    FORECAST_INTERVAL = 20   # frames
    DOUBTS = 2               # forecasts in a row that must fail for a leg under way to be given up
    FAILURE_PENALTY = 2      # seconds, for a move that has failed in the world
    BAN = 40                 # seconds of penalty, from which a move is left out
    FORGIVEN = 20
    NEVER = 0x7FFFFFFF


cdef class Follower:
    """It takes the navigator for its own."""

    def __cinit__(self, CompiledProblem problem not None, Navigator navigator not None, bint forecasts):
        self.navigator, self.forecast, self.forecasts = navigator, Rehearsal(problem, navigator), forecasts
        self.penalties = <float*>calloc(navigator.move_count + 1, sizeof(float))
        self.origin = <State*>calloc(1, problem.problem.world.state_size)
        if self.penalties == NULL or self.origin == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.penalties)
        free(self.origin)

    cdef bint plan(self, const Problem* problem, const State* state) noexcept nogil:
        self.begin_forecast(problem, state, NULL)
        self.has_leg, self.prospects = self.forecast.status == REHEARSING, self.forecast.prospects
        self.leg, self.doubts, self.is_confirmed = self.forecast.first_leg, 0, False
        return self.has_leg

    cdef void begin_forecast(self, const Problem* problem, const State* state, const Leg* leg) noexcept nogil:
        cdef int move
        for move in range(self.navigator.move_count):
            self.forecast.penalties[move] = self.penalties[move] + jitter_of(problem.route, move)
        memcpy(self.origin, state, problem.world.state_size)
        self.forecast.start(problem, state, leg, 1, TRIES)
        self.is_forecasting, self.is_first_forecast = self.forecasts, leg == NULL
        self.seen_failures, self.next_forecast, self.is_confirmed = 0, NEVER, False

    cdef bint decide(
        self, const Problem* problem, const State* state, bint surprised, Budget* budget, uint8_t* moves
    ) noexcept nogil:
        cdef uint8_t chosen[2]
        cdef LegStatus status
        if not self.has_leg:
            return False
        if surprised and self.forecasts:
            self.next_forecast = min(self.next_forecast, max(state.frame, self.origin.frame + FORECAST_INTERVAL))
        if not self.is_forecasting and state.frame >= self.next_forecast:
            self.begin_forecast(problem, state, &self.leg)
        if self.is_forecasting:
            self.forecast.advance(budget)
            self.heed_forecast(state)
        if not self.has_leg:
            return False
        chosen[CIRCLE] = chosen[RECTANGLE] = 0
        status = self.navigator.steer(&self.leg, state, request_for(problem, state, NULL).taken, chosen)
        moves[0], self.has_leg = pack(chosen[CIRCLE], chosen[RECTANGLE]), status == UNDER_WAY
        self.failed_legs += status == FAILED
        if status == FAILED and self.forecasts:
            penalise(self.penalties, &self.leg, FAILURE_PENALTY)
            ban_failures(self.penalties, &self.leg)
        return self.has_leg

    cdef void heed_forecast(self, const State* state) noexcept nogil:
        cdef bint is_over = self.forecast.status != REHEARSING, is_fresh = self.origin.frame == state.frame
        cdef bint loses = self.forecast.frontier != NO_FRONTIER or self.forecast.status == ROUTE_ENDED
        cdef bint has_changed = self.forecast.failures > self.seen_failures
        cdef uint64_t route = self.forecast.problem.route
        cdef int move
        self.is_forecasting = not is_over
        if self.is_first_forecast:  # what is under trial is the best guess
            if has_changed:
                self.leg, self.seen_failures = self.forecast.first_leg, self.forecast.failures
            if is_over and self.seen_failures:
                for move in range(self.navigator.move_count):
                    self.penalties[move] = max(self.forecast.penalties[move] - jitter_of(route, move), <float>0)
            self.has_leg = not (loses and self.seen_failures) if is_over else True
        elif is_over:
            self.doubts = self.doubts + 1 if has_changed else 0
            if self.doubts >= DOUBTS and not loses:
                self.leg, self.doubts = self.forecast.first_leg, 0
        if is_over:
            self.is_confirmed = not loses and not self.doubts and (is_fresh or self.forecast.failures == 0)
            if not self.is_confirmed:
                self.next_forecast = state.frame + (FORECAST_INTERVAL if loses else 1)

    cdef void forgive(self) noexcept nogil:
        cdef int move
        for move in range(self.navigator.move_count):
            self.penalties[move] = min(self.penalties[move], <float>FORGIVEN)


cdef inline void ban_failures(float* penalties, const Leg* leg) noexcept nogil:
    """Each further failure of a move counts for more."""
    cdef int who, move
    for who in range(2):
        move = leg.moves[who]
        if move >= 0 and penalties[move] > FAILURE_PENALTY:
            penalties[move] = penalties[move] * 1.5 if penalties[move] < BAN else INFINITY
