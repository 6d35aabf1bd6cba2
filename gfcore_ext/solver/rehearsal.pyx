"""Follows a route on the simulator, which turns it into moves with next to no search.

The navigator's controllers play each leg from a checkpoint. A leg counts if it arrives and the route from there still
takes as many diamonds. If not, it is tried in other variants; then its move is penalised and another route is asked
for; then play goes on from wherever the failure ended; and at last the move is banned. This is lazy edge evaluation:
only the moves on the best route are ever checked against the physics.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gfcore_ext.control.snapshot cimport snapshot_of
from gfcore_ext.control.navigator cimport ARRIVED, FAILED, UNDER_WAY
from gfcore_ext.control.problem cimport CompiledProblem, is_reached, move_of, pack, progress_of, with_partner
from gfcore_ext.control.quirks cimport is_quirk
from gfcore_ext.core.array cimport array_append, array_free
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.budget cimport budget_of, is_spent
from gfcore_ext.physics.frame cimport advance as step
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, RUNNING
from gfcore_ext.solver.effort cimport add_effort

cdef enum:
    WATCHED_FRAMES = 12     # between looks at the clock, and for quirks
    LONGEST_LEG = 6000      # frames
    REROUTE_PENALTY = 2     # seconds
    MOST_REROUTES = 4       # from one checkpoint, before a move that fails there is banned
    MOST_RECOVERIES = 3     # failures that play goes on from, between one target and the next
    MOST_IDLE_LEGS = 48     # between one target and the next: more mean that the route goes round in circles


cdef class Rehearsal:
    """For one problem's level. It takes the navigator for its own."""

    def __cinit__(self, CompiledProblem problem not None, Navigator navigator not None):
        self.navigator, self.problem, self.status = navigator, problem.problem, ROUTE_ENDED
        self.penalties = <float*>calloc(navigator.move_count + 1, sizeof(float))
        self.next_variants = <int*>calloc(navigator.move_count + 1, sizeof(int))
        self.state = <State*>calloc(2, self.problem.world.state_size)
        if self.penalties == NULL or self.next_variants == NULL or self.state == NULL:
            raise MemoryError
        self.checkpoint = <State*>(<char*>self.state + self.problem.world.state_size)

    def __dealloc__(self):
        free(self.penalties)
        free(self.next_variants)
        free(self.state)
        array_free(&self.moves)

    cdef void start(
        self, const Problem* problem, const State* state, const Leg* current, int legs, int tries
    ) noexcept nogil:
        self.problem, self.legs_wanted, self.tries, self.status = problem[0], legs, max(tries, 1), REHEARSING
        self.moves.count = self.checkpoint_moves = self.best_moves = self.legs = self.failures = 0
        self.reroutes = self.recoveries = self.idle_legs = 0
        self.frontier, self.resumed, self.thrown = NO_FRONTIER, current != NULL, False
        memcpy(self.checkpoint, state, problem.world.state_size)
        memcpy(self.state, state, problem.world.state_size)
        memset(self.next_variants, 0, (self.navigator.move_count + 1) * sizeof(int))
        self.look(problem, state, &self.outlook)
        self.best_progress, self.prospects = self.outlook.progress, self.outlook.prospects
        if current == NULL:
            self.begin_route()
        else:
            self.leg = self.first_leg = current[0]
            self.watched = snapshot_of(state)

    cdef RehearsalStatus advance(self, Budget* budget) noexcept nogil:
        cdef LegStatus status
        while self.status == REHEARSING and not is_spent(budget):
            status = self.play(budget)
            if status != UNDER_WAY and self.status == REHEARSING:
                budget.frames -= 1  # so that even legs that end at once use up a budget
                self.frames += 1
                self.end_leg(status)
        return self.status

    cdef void look(self, const Problem* problem, const State* state, Outlook* outlook) noexcept nogil:
        cdef Request request = request_for(problem, state, self.penalties)
        outlook.progress = outlook.prospects = progress_of(problem, state)
        outlook.has_leg = state.status == RUNNING and self.navigator.next_leg(state, &request, &outlook.leg)
        if outlook.has_leg:
            outlook.prospects = 1 if problem.destination.wanted else popcount(
                problem.targets & (state.taken | outlook.leg.route_diamonds)
            )

    cdef void begin_route(self) noexcept nogil:
        """Begin the outlook's leg, in the first of its variants that has not failed from this checkpoint."""
        if not self.outlook.has_leg:
            self.status = ROUTE_ENDED
            return
        self.variant = self.next_variants[1 + max(self.outlook.leg.moves[0], self.outlook.leg.moves[1])]
        self.last_variant = min(self.variant + self.tries, self.outlook.leg.variants) - 1
        self.variant = min(self.variant, self.last_variant)
        self.begin_variant()

    cdef void begin_variant(self) noexcept nogil:
        memcpy(self.state, self.checkpoint, self.problem.world.state_size)
        self.moves.count, self.watched, self.leg = self.checkpoint_moves, snapshot_of(self.state), self.outlook.leg
        self.navigator.vary(&self.leg, self.variant)
        self.thrown = False
        if self.legs == 0:
            self.first_leg, self.resumed = self.leg, False

    cdef LegStatus play(self, Budget* budget) noexcept nogil:
        """Play the present leg up to the next look at the clock."""
        cdef const Problem* problem = &self.problem
        cdef State* state = self.state
        cdef uint8_t chosen[2]
        cdef uint8_t* moves
        cdef uint64_t taken
        cdef LegStatus status
        while budget.frames > 0:
            if self.moves.count % problem.frame_skip == 0:
                taken = request_for(problem, state, NULL).taken
                chosen[CIRCLE] = chosen[RECTANGLE] = 0
                status = self.navigator.steer(&self.leg, state, taken, chosen)
                if status != UNDER_WAY:
                    return status
            moves = <uint8_t*>array_append(&self.moves, 1)
            if moves == NULL:
                self.status = ROUTE_ENDED
                return FAILED
            moves[0] = (moves - 1)[0] if (self.moves.count - 1) % problem.frame_skip else with_partner(
                problem, pack(chosen[CIRCLE], chosen[RECTANGLE]), state.frame
            )
            step(problem.world, state, move_of(moves[0], CIRCLE), move_of(moves[0], RECTANGLE), 1)
            budget.frames -= 1
            self.frames += 1
            if problem.margin > 0 and is_quirk(problem.world, &self.watched, state, WATCHED_FRAMES):
                self.thrown = True
                return FAILED
            if is_reached(problem, state):
                self.best_progress, self.best_moves = popcount(problem.targets), self.moves.count
                self.status, self.best_taken = GOAL_REACHED, state.taken
                return ARRIVED
            if state.status != RUNNING or self.moves.count - self.checkpoint_moves > LONGEST_LEG:
                return FAILED
            if (self.moves.count - self.checkpoint_moves) % WATCHED_FRAMES == 0:
                if self.effort != NULL:
                    add_effort(self.effort, problem.world, state, WATCHED_FRAMES)
                self.watched = snapshot_of(state)
                break
        return UNDER_WAY

    cdef void end_leg(self, LegStatus status) noexcept nogil:
        cdef Outlook after
        cdef const Outlook* before = &self.outlook
        cdef int elapsed = self.moves.count - self.checkpoint_moves
        self.look(&self.problem, self.state, &after)
        cdef bint is_safe = after.prospects >= before.prospects and not self.thrown
        # A leg that fails may still have ended somewhere better.
        cdef bint gained = after.progress > before.progress or after.has_leg and before.has_leg and (
            after.leg.route_frames < before.leg.route_frames - elapsed / 2.0 - WATCHED_FRAMES
        )
        if is_safe and (status == ARRIVED or gained):
            self.go_on(&after)
            return
        self.failures += 1
        if self.resumed and self.legs == 0:
            self.begin_route()
        elif self.variant < self.last_variant:
            self.variant += 1
            self.begin_variant()
        elif self.reroutes < MOST_REROUTES:
            self.reroute(False)
        elif is_safe and elapsed and self.recoveries < MOST_RECOVERIES and self.legs_wanted > 1:
            self.recoveries += 1
            self.go_on(&after)
        else:
            self.reroute(True)

    cdef void go_on(self, const Outlook* outlook) noexcept nogil:
        """Make the present a checkpoint."""
        self.legs, self.idle_legs, self.reroutes = self.legs + 1, self.idle_legs + 1, 0
        if outlook.progress > self.best_progress:
            self.best_progress, self.best_moves = outlook.progress, self.moves.count
            self.best_taken, self.idle_legs, self.recoveries = self.state.taken, 0, 0
        if self.idle_legs > MOST_IDLE_LEGS // 4:
            penalise(self.penalties, &self.leg, REROUTE_PENALTY)
        self.outlook, self.checkpoint_moves = outlook[0], self.moves.count
        memcpy(self.checkpoint, self.state, self.problem.world.state_size)
        if self.failures:
            memset(self.next_variants, 0, (self.navigator.move_count + 1) * sizeof(int))
        if self.legs >= self.legs_wanted:
            self.status = LEGS_DONE
        elif self.idle_legs > MOST_IDLE_LEGS:
            self.status = ROUTE_ENDED
        else:
            self.begin_route()

    cdef void reroute(self, bint ban) noexcept nogil:
        cdef const Leg* leg = &self.outlook.leg
        cdef int prospects = self.outlook.prospects, move = max(leg.moves[0], leg.moves[1])
        self.next_variants[1 + move], self.reroutes = self.variant + 1, self.reroutes + 1
        penalise(self.penalties, leg, INFINITY if ban else REROUTE_PENALTY * self.reroutes)
        self.look(&self.problem, self.checkpoint, &self.outlook)
        self.outlook.has_leg &= not (ban and move < 0) and self.reroutes < 4 * MOST_REROUTES
        if self.frontier == NO_FRONTIER and (self.outlook.prospects < prospects or not self.outlook.has_leg):
            self.frontier = self.checkpoint_moves
        self.moves.count, move = self.checkpoint_moves, max(leg.moves[0], leg.moves[1])
        if self.outlook.has_leg and self.next_variants[1 + move] >= leg.variants and self.reroutes < MOST_REROUTES:
            self.variant = leg.variants - 1
            self.reroute(False)
        else:
            self.begin_route()


def rehearse(
    CompiledProblem problem not None, Navigator navigator not None, CompiledState start not None, int64_t frames,
    int tries,
):
    """Follow the route for at most so many simulated frames.

    Returns the circle's and the rectangle's move codes, then the frames simulated, the legs that worked and the tries
    that failed.
    """
    cdef Rehearsal rehearsal = Rehearsal(problem, navigator.spawn())
    cdef Budget budget = budget_of(frames, INFINITY)
    start = start.twin()
    rehearsal.start(&problem.problem, start.open_in(problem.problem.world), NULL, 1 << 30, min(tries, 1000))
    with nogil:
        rehearsal.advance(&budget)
    moves = (<char*>rehearsal.moves.items)[:rehearsal.moves.count]
    circle, rectangle = bytes([it & 15 for it in moves]), bytes([it >> 4 for it in moves])
    return circle, rectangle, rehearsal.frames, rehearsal.legs, rehearsal.failures
