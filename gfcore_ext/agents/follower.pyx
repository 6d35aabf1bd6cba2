"""Follows a navigator's legs by feedback, and meanwhile rehearses the present one and the next on the simulator.

The rehearsals run a few frames for each decision. They teach it which moves fail and which variants work.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gfcore_ext.control.navigator cimport FAILED, UNDER_WAY, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.problem cimport CompiledProblem
from gfcore_ext.core.budget cimport Budget, budget_of
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, State
from gfcore_ext.solver.rehearsal cimport GOAL_REACHED, LEGS_DONE, REHEARSING, Rehearsal, penalise, request_for

cdef enum:
    TRIES = 6            # variants of a leg, before another route
    LEGS_AHEAD = 2       # that are rehearsed, the present one included
    LEGS_PER_FRAME = 3   # that may end at once
    IDLE_FRAMES = 50     # between looks for a route, when there is none

cdef extern from *:
    const double FAILURE_PENALTY "0.5"  # seconds; a failure in play is more often bad luck than a bad move


cdef inline int move_number(const Leg* leg) noexcept nogil:
    return 1 + max(leg.moves[CIRCLE], leg.moves[RECTANGLE])


cdef class Follower:
    """It simulates at most `lookahead` frames for each decision."""

    cdef CompiledProblem problem
    cdef Navigator navigator
    cdef Rehearsal rehearsal
    cdef int lookahead
    cdef Leg leg
    cdef bint has_leg, busy
    cdef int rehearsed   # legs, counting from the present one
    cdef int idle        # frames until it next looks for a route
    cdef int* variants   # by move number: the one that last worked in a rehearsal
    cdef State* future

    def __cinit__(self, CompiledProblem problem not None, Navigator navigator not None, int lookahead):
        self.problem, self.navigator, self.lookahead = problem, navigator.spawn(), lookahead
        self.rehearsal = Rehearsal(problem, navigator.spawn())
        self.variants = <int*>calloc(navigator.move_count + 1, sizeof(int))
        self.future = <State*>calloc(1, problem.problem.world.state_size)
        if self.variants == NULL or self.future == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.variants)
        free(self.future)

    @property
    def frames(self):
        """How many it has simulated."""
        return self.rehearsal.frames

    def act(self, CompiledState state not None):
        """This frame's moves: the circle's, then the rectangle's."""
        cdef const State* present = state.open_in(self.problem.problem.world)
        cdef uint8_t moves[2]
        if self.busy:
            raise ValueError("the follower is at work in another thread")
        self.busy = state.busy = True
        with nogil:
            self.decide(present, moves)
        self.busy = state.busy = False
        return moves[CIRCLE], moves[RECTANGLE]

    cdef void decide(self, const State* state, uint8_t* moves) noexcept nogil:
        cdef Request request = request_for(&self.problem.problem, state, self.rehearsal.penalties)
        cdef LegStatus status
        cdef int _attempt
        if not self.has_leg:
            self.begin_leg(state, &request)
        if self.has_leg and not self.look_ahead():
            self.begin_leg(state, &request)
        for _attempt in range(LEGS_PER_FRAME):
            moves[CIRCLE] = moves[RECTANGLE] = 0
            if not self.has_leg:
                return
            status = self.navigator.steer(&self.leg, state, request.taken, moves)
            if status == UNDER_WAY:
                return
            if status == FAILED:
                penalise(self.rehearsal.penalties, &self.leg, FAILURE_PENALTY)
            self.begin_leg(state, &request)

    cdef void begin_leg(self, const State* state, const Request* request) noexcept nogil:
        if self.idle:
            self.idle -= 1
            return
        self.has_leg = self.navigator.next_leg(state, request, &self.leg)
        if not self.has_leg:  # so give the banned moves another chance
            memset(self.rehearsal.penalties, 0, self.navigator.move_count * sizeof(float))
            self.idle = IDLE_FRAMES
            return
        self.navigator.vary(&self.leg, self.variants[move_number(&self.leg)])
        self.rehearsal.start(&self.problem.problem, state, &self.leg, 1, TRIES)
        self.rehearsed = 0

    cdef bint look_ahead(self) noexcept nogil:
        """Go on rehearsing. False if the present leg has turned out to fail, and something else to work."""
        cdef Budget budget = budget_of(self.lookahead, INFINITY)
        if self.rehearsed == LEGS_AHEAD or self.rehearsal.advance(&budget) == REHEARSING:
            return True
        if self.rehearsal.status != LEGS_DONE and self.rehearsal.status != GOAL_REACHED:
            self.rehearsed = LEGS_AHEAD
            return True
        if not self.rehearsal.resumed:
            self.variants[move_number(&self.rehearsal.leg)] = self.rehearsal.variant
            if self.rehearsed == 0:
                return False
        self.rehearsed = LEGS_AHEAD if self.rehearsal.status == GOAL_REACHED else self.rehearsed + 1
        if self.rehearsed < LEGS_AHEAD:
            memcpy(self.future, self.rehearsal.state, self.problem.problem.world.state_size)
            self.rehearsal.start(&self.problem.problem, self.future, NULL, 1, TRIES)
        return True
