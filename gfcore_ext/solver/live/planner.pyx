"""Chooses, on each frame, between feedback along a route, a searched run, and waiting for one.

Feedback is the default, since it needs nothing of the world. The search's faster runs hang on the last bit, so they are
played only once the world has matched the simulator for a time of probation, and are left at the first surprise. Where
the route does not reach the goal, the planner brakes and searches from where it will come to rest.
"""

from libc.math cimport INFINITY, fabs
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.control.estimator cimport claim, parse_reading
from gfcore_ext.control.navigator cimport Navigator
from gfcore_ext.control.problem cimport is_reached, move_of, pack, progress_of, with_partner
from gfcore_ext.control.snapshot cimport Snapshot, gap, snapshot_of
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.budget cimport budget_of, is_spent, seconds_left
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.platform cimport read_flag, swap_flag, write_flag
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.types cimport (
    CIRCLE, NOTHING, RECTANGLE, ROLL_LEFT, ROLL_RIGHT, RUNNING, SLIDE_LEFT, SLIDE_RIGHT,
)
from gfcore_ext.solver.live.timeline cimport last_frame, moves_at
from gfcore_ext.solver.pool cimport Merit, bytes_of
from gfcore_ext.solver.portfolio cimport Portfolio

cdef enum:                   # frames
    PLAYBACK_PROMISE = 40    # of a searched run at a time, so that the rest of it can still be improved
    FIRST_WAIT = 24
    LONGEST_WAIT = 96        # in one promise
    PATIENCE = 300           # of waiting for a whole way, before a part will do
    SHARE_OF_LIMIT = 10      # or the level's time limit, divided by this
    PARTNER_PATIENCE = 60    # before going to meet the partner
    PARTNER_HOLD = 20        # for which it is expected to keep up its move
    LOOK_INTERVAL = 12       # between questions to the navigator, while it is not in charge
    LEAST_PROBATION = 300    # after a surprise
    LONG_STREAK = 30         # of exact readings, after which a tiny surprise is rounding and not another physics
    LEEWAY = 1200            # beyond the whole route's time, in which it must achieve a target
    MOST_MISSED = 100        # ticks that are simulated; a longer gap is skipped
    FRAMES_PER_STEP = 100    # that a step of other work counts as, in a budget of frames

cdef enum:                   # decisions without a better run
    EAGER = 120              # for which the deadline is spent on polishing
    COMPARING = 40           # or on comparing routes
    HOPELESS = 1000          # after which it is spent on a goal out of reach only now and then
    NOW_AND_THEN = 8

cdef enum:
    MOST_SWITCHES = 4        # of mode or leg in one decision
    NEVER = 0x7FFFFFFF

cdef double MARGIN = 3       # px, of a run that is searched for a world that differs
cdef double STRAYED = 20     # px from where that search starts
cdef double FINE_DRIFT = 1   # px/s
cdef double STILL_SPIN = 0.1, STILL_SPEED = 2.5


cdef inline uint8_t brake(const State* state) noexcept nogil:
    cdef float spin = state.characters[CIRCLE].body.spin, speed = state.characters[RECTANGLE].body.vx
    return pack(
        NOTHING if fabs(spin) < STILL_SPIN else ROLL_LEFT if spin > 0 else ROLL_RIGHT,
        NOTHING if fabs(speed) < STILL_SPEED else SLIDE_LEFT if speed > 0 else SLIDE_RIGHT,
    )


cdef class LivePlanner:
    """It takes the estimator for its own. `joint` and `strategy` may be None."""

    def __cinit__(
        self, Portfolio portfolio not None, Estimator estimator not None, Navigator navigator not None, Navigator joint,
        Strategy strategy, int probation,
    ):
        self.problem, self.estimator, self.strategy = portfolio.owner.problem, estimator, strategy
        if estimator.world != self.problem.world or strategy is not None and strategy.portfolio is not portfolio:
            raise ValueError("the estimator or the strategy is of another problem")
        self.timeline, self.mpc, self.probation = Timeline(portfolio), TrackingMpc(), probation
        self.follower = Follower(portfolio.owner, navigator.spawn(), True)
        self.joint = None if joint is None else Follower(portfolio.owner, joint.spawn(), False)
        self.settled_for = 0 if estimator.partner >= 0 else popcount(self.problem.targets)
        self.overdue_at, self.expected = NEVER, <State*>calloc(1, self.problem.world.state_size)
        if self.expected == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.expected)

    def act(self, sensors, int frame, double seconds, int64_t frames):
        """The circle's and the rectangle's move codes, within both budgets. `frame` is -1 if no tick was missed."""
        cdef bint is_hurried = now() - self.last_return < seconds < INFINITY  # with no deadline, a wait might never end
        cdef Budget budget = budget_of(frames, seconds)
        cdef Reading reading = parse_reading(self.problem.world, sensors)
        cdef uint8_t moves
        budget.steps = 1 + frames // FRAMES_PER_STEP
        claim(self.estimator)
        with nogil:
            self.observe(&reading, frame)
            moves = self.decide(self.estimator.state_at(0), &budget)
            self.last_moves = with_partner(&self.problem, moves, self.estimator.frame)
            self.timeline.promise(self.estimator.frame, &self.last_moves, 1)
            self.estimator.predict(self.last_moves)
            self.search(&budget, is_hurried)
        self.frames, self.last_return = self.frames + frames - budget.frames, now()
        write_flag(&self.estimator.busy, False)
        return (
            move_of(moves, CIRCLE) * self.problem.controls[CIRCLE],
            move_of(moves, RECTANGLE) * self.problem.controls[RECTANGLE],
        )

    def remaining_moves(self):
        """Those of the best run that are still to be played, a byte a frame, if the world is in step with it."""
        claim(self.estimator)
        try:
            self.timeline.look()
            if self.timeline.best.progress < 0 or not self.timeline.in_step:
                return b""
            moves = (<char*>self.timeline.best_moves.items)[:self.timeline.best_moves.count]
            return moves[self.estimator.frame - self.timeline.first_frame:]
        finally:
            write_flag(&self.estimator.busy, False)

    @property
    def mode_name(self):
        return ("feedback", "playback", "tracking", "waiting", "joining")[self.mode]

    cdef void observe(self, const Reading* reading, int frame) noexcept nogil:
        cdef int streak = self.estimator.streak
        if self.mode == PLAYBACK:
            memcpy(self.expected, self.estimator.state_at(0), self.problem.world.state_size)
        frame = min(frame, self.problem.world.frame_limit)
        if frame > self.estimator.frame + MOST_MISSED:
            self.estimator.skip_to(frame)
            self.timeline.in_step = self.follower.has_leg = False
        while self.estimator.frame < frame:  # a world that is given no move is taken to hold the last
            self.timeline.promise(self.estimator.frame, &self.last_moves, 1)
            self.estimator.predict(self.last_moves)
        self.estimator.take_reading(reading)
        if self.estimator.streak == 0:
            self.timeline.in_step, self.probation = False, max(self.probation, <int>LEAST_PROBATION)
        if self.mode == PLAYBACK and not self.timeline.in_step:
            self.is_fine_drift = streak >= LONG_STREAK and 0 < self.estimator.surprise < FINE_DRIFT
            self.leave_playback()
        self.problem.partner_move = self.estimator.partner_move
        self.problem.partner_until = self.estimator.frame + PARTNER_HOLD

    cdef void leave_playback(self) noexcept nogil:
        """Track the rest of the run, until the navigator is found to know a way."""
        self.timeline.look()
        self.mode, self.follower.has_leg, self.last_look = FEEDBACK, False, -LOOK_INTERVAL
        self.begin_tracking()

    cdef bint begin_tracking(self) noexcept nogil:
        """The best run, from the expected state on."""
        cdef int played = self.expected.frame - self.timeline.first_frame
        cdef const Array* best = &self.timeline.best_moves
        if self.timeline.best.progress < 0 or played < 0:
            return False
        if self.mpc.start(&self.problem, self.expected, bytes_of(best) + played, best.count - played):
            self.mode = TRACKING
        return self.mode == TRACKING

    cdef uint8_t decide(self, const State* state, Budget* budget) noexcept nogil:
        cdef uint8_t moves = 0
        cdef bint decided
        cdef int switches
        if progress_of(&self.problem, state) != self.progress:
            self.progress, self.overdue_at, self.distrusts_route = progress_of(&self.problem, state), NEVER, False
        if state.status != RUNNING or is_reached(&self.problem, state):
            self.mode, self.follower.has_leg = FEEDBACK, False
            return brake(state)
        for switches in range(MOST_SWITCHES + 1):
            if self.mode == PLAYBACK:
                decided = state.frame < last_frame(self.timeline) or self.timeline.promise_best(PLAYBACK_PROMISE)
                moves = moves_at(self.timeline, state.frame)
            elif self.mode == TRACKING:
                decided = self.track(state, budget, &moves)
            elif self.mode == WAITING:
                decided = self.wait(state, budget, &moves)
            elif self.mode == JOINING:
                decided = self.joint.decide(&self.problem, state, False, budget, &moves)
            else:
                decided = self.follow(state, budget, &moves)
            if decided:
                return moves
            if switches == MOST_SWITCHES or switches and not seconds_left(budget) > 0:
                break
            self.choose_mode(state, budget)
        return brake(state)

    cdef void choose_mode(self, const State* state, Budget* budget) noexcept nogil:
        """When a leg, a run or a wait is over."""
        if self.mode == JOINING and self.joint.failed_legs == 0 and self.joint.plan(&self.problem, state):
            return
        self.distrusts_route |= self.mode == FEEDBACK and state.frame > self.overdue_at
        self.timeline.look()
        if self.compares_routes and self.timeline.best.progress == popcount(self.problem.targets):
            self.problem.route = self.timeline.best.family
        self.compares_routes = False
        cdef bint has_route = self.has_route(state)
        if self.may_play_back(state):
            self.detours += self.mode == WAITING
            self.mode, self.waited, self.stale_decisions = PLAYBACK, 0, 0
        elif has_route:
            self.mode, self.waited = FEEDBACK, 0
            if self.overdue_at == NEVER:
                self.overdue_at = state.frame + LEEWAY + <int>min(self.follower.leg.route_frames, <float>1e6)
        elif self.wants_partner() and self.joint.plan(&self.problem, state):
            self.mode, self.waited, self.joint.failed_legs = JOINING, 0, 0
        else:
            self.waited = 0 if self.wants_partner() else self.waited
            self.begin_wait(state, budget)

    cdef bint has_route(self, const State* state) noexcept nogil:
        """Whether the navigator knows a way that is good enough. The follower is then ready for its first leg."""
        if self.last_look != state.frame or not self.follower.has_leg:
            self.last_look = state.frame
            self.follower.plan(&self.problem, state)
        return self.follower.has_leg and self.follower.prospects >= self.settled_for and not self.distrusts_route

    cdef bint may_play_back(self, const State* state) noexcept nogil:
        """Once the probation is over; or before, in a world with no surprise yet, if feedback would achieve less."""
        self.timeline.look()
        cdef int found = self.timeline.best.progress
        if not self.timeline.in_step or found < max(self.settled_for, self.progress + 1, self.follower.prospects):
            return False
        return self.timeline.first_frame + self.timeline.best_moves.count > state.frame and (
            self.estimator.streak >= self.probation
            or self.estimator.exact and (found > self.follower.prospects or self.distrusts_route)
        )

    cdef bint wants_partner(self) noexcept nogil:
        return self.joint is not None and self.mode == WAITING and self.waited >= PARTNER_PATIENCE

    cdef bint follow(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil:
        """A leg that is forecast to work is promised, so that the search can go on from its end."""
        cdef bint decided = self.follower.decide(&self.problem, state, self.estimator.streak == 0, budget, moves)
        if not (decided and self.follower.is_confirmed):
            return decided
        cdef const State* origin = self.follower.origin
        cdef const Array* forecast = &self.follower.forecast.moves
        cdef bint is_exact = self.estimator.streak > state.frame - origin.frame
        cdef Problem problem = self.problem
        self.follower.is_confirmed = False
        if is_exact:
            self.timeline.promise(origin.frame, bytes_of(forecast), forecast.count)
        if not self.timeline.in_step if is_exact else self.follower.is_first_forecast:
            problem.compares_routes = not is_exact and problem.controls[CIRCLE] and problem.controls[RECTANGLE]
            self.timeline.restart(&problem, origin, is_exact)
            self.compares_routes, self.stale_decisions = problem.compares_routes, 0
            self.timeline.promise(origin.frame, bytes_of(forecast), forecast.count)
            self.timeline.in_step = is_exact
        return True

    cdef bint track(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil:
        if not self.is_fine_drift and state.frame >= self.last_look + LOOK_INTERVAL and self.has_route(state):
            if self.follower.prospects >= self.timeline.best.progress:
                return False
        return self.mpc.decide(state, budget, moves)

    cdef void begin_wait(self, const State* state, Budget* budget) noexcept nogil:
        """Promise to brake for a while, and have the search start from where that ends."""
        cdef uint8_t moves[LONGEST_WAIT]
        cdef Problem problem = self.problem
        cdef int frame
        self.wait_frames = min(2 * self.wait_frames, <int>LONGEST_WAIT) if self.mode == WAITING else FIRST_WAIT
        memcpy(self.expected, state, problem.world.state_size)
        for frame in range(self.wait_frames):
            moves[frame] = with_partner(&problem, brake(self.expected), self.expected.frame)
            advance(problem.world, self.expected, move_of(moves[frame], CIRCLE), move_of(moves[frame], RECTANGLE), 1)
        budget.frames -= self.wait_frames
        self.mode, self.seeks_margin = WAITING, not self.estimator.exact
        self.timeline.promise(state.frame, moves, self.wait_frames)
        if self.seeks_margin or not self.timeline.in_step:
            problem.margin = MARGIN if self.seeks_margin else 0
            self.timeline.restart(&problem, state, not self.seeks_margin)
            self.timeline.promise(state.frame, moves, self.wait_frames)

    cdef bint wait(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil:
        """A run that is to be tracked need not start on time, so at rest the search can take as long as it needs."""
        cdef Snapshot present = snapshot_of(state), expected = snapshot_of(self.expected)
        moves[0] = moves_at(self.timeline, state.frame) if self.timeline.in_step else brake(state)
        self.waited += 1
        self.timeline.look()
        if self.waited % min(<int>PATIENCE, self.problem.world.frame_limit // SHARE_OF_LIMIT + 1) == 0:
            self.settle(state)
        if state.frame < last_frame(self.timeline):
            return True
        if not self.seeks_margin or gap(self.problem.world.plays, &present, &expected) > STRAYED:
            return False
        if self.timeline.best.progress >= max(self.settled_for, self.progress + 1) and self.begin_tracking():
            self.is_fine_drift, self.waited, self.last_look, self.detours = False, 0, state.frame, self.detours + 1
            return self.mpc.decide(state, budget, moves)
        return not (self.wants_partner() or state.frame >= self.last_look + LOOK_INTERVAL and self.has_route(state))

    cdef void settle(self, const State* state) noexcept nogil:
        """Give the route another chance, and make do with the best that is known."""
        self.follower.forgive()
        self.follower.has_leg, self.overdue_at, self.distrusts_route = False, NEVER, False
        self.has_route(state)
        cdef int known = max(self.follower.prospects, self.timeline.best.progress)
        self.settled_for = min(self.settled_for, max(known, self.progress + 1))

    cdef bint needs_search(self) noexcept nogil:
        """Whether more searching could change what is played."""
        self.timeline.look()
        cdef const Merit* best = &self.timeline.best
        self.stale_decisions += 1
        if best.progress > self.best_progress or best.cost < self.best_cost:
            self.stale_decisions = 0
        self.best_progress, self.best_cost = best.progress, best.cost
        if self.compares_routes:
            return self.stale_decisions < COMPARING
        if not (self.mode == WAITING or self.timeline.in_step):
            return best.progress < 0 and self.strategy is not None  # only so that there is a plan to show
        if best.progress == popcount(self.problem.targets):
            return self.stale_decisions < EAGER
        return self.stale_decisions < HOPELESS or self.stale_decisions % NOW_AND_THEN == 0

    cdef void search(self, Budget* budget, bint is_hurried) noexcept nogil:
        """Spend the rest of the budget, if that is needed. A loop that pauses between decisions need not be held up."""
        cdef const int* version = &self.timeline.portfolio.version
        if not self.needs_search() or is_spent(budget):
            return
        if self.strategy is None:
            # A thread that slept could be woken milliseconds late, on the core that the search is using.
            while is_hurried and self.timeline.seen_version == read_flag(version) and not is_spent(budget):
                pass
        elif not swap_flag(&self.strategy.busy, True):
            self.strategy.work(budget, True, False)
            write_flag(&self.strategy.busy, False)
