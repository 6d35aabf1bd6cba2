"""The ucm agent's decisions: the live planner's follower alone, with no search behind it."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from gfcore_ext.control.navigator cimport Navigator
from gfcore_ext.control.problem cimport CompiledProblem, move_of
from gfcore_ext.core.budget cimport Budget, budget_of
from gfcore_ext.core.platform cimport try_lock, unlock
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, State
from gfcore_ext.solver.live.follower cimport Follower

cdef enum:
    LEGS_PER_FRAME = 3  # that may end at once
    IDLE_FRAMES = 50    # between looks for a route, when there is none


cdef class Team:
    """The two characters during one run. It simulates at most `lookahead` frames for each decision."""

    cdef CompiledProblem problem
    cdef Follower follower
    cdef int lookahead
    cdef int idle  # frames until it next looks for a route
    cdef int busy  # a flag

    def __cinit__(self, CompiledProblem problem not None, Navigator navigator not None, int lookahead):
        self.problem, self.follower, self.lookahead = problem, Follower(problem, navigator.spawn(), True), lookahead

    @property
    def frames(self):
        """How many it has simulated."""
        return self.follower.forecast.frames

    def act(self, CompiledState state not None, bint surprised):
        """The circle's move and the rectangle's. `surprised` says that the game has strayed from the simulator."""
        cdef CompiledState twin = state.twin()
        cdef const State* present = twin.open_in(self.problem.problem.world)
        cdef uint8_t moves
        if not try_lock(&self.busy):
            raise ValueError("the team is at work in another thread")
        with nogil:
            moves = self.decide(present, surprised)
        unlock(&self.busy)
        return move_of(moves, CIRCLE), move_of(moves, RECTANGLE)

    cdef uint8_t decide(self, const State* state, bint surprised) noexcept nogil:
        cdef Budget budget = budget_of(self.lookahead, INFINITY)
        cdef uint8_t moves = 0
        cdef int _attempt
        if self.idle:
            self.idle -= 1
            return 0
        for _attempt in range(LEGS_PER_FRAME):
            if self.follower.decide(&self.problem.problem, state, surprised, &budget, &moves):
                return moves
            if not self.follower.plan(&self.problem.problem, state):
                self.follower.forgive()
                self.idle = IDLE_FRAMES
                break
        return 0
