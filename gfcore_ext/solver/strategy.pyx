"""One thread's work on a problem: attempt after attempt, as a state machine that needs no GIL and can stop anywhere."""

from libc.math cimport INFINITY, hypot
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gfcore_ext.control.navigator cimport Navigator
from gfcore_ext.control.problem cimport is_reached, progress_of
from gfcore_ext.core.array cimport array_free
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.budget cimport budget_of, is_spent
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.heap cimport heap_free
from gfcore_ext.core.platform cimport read_flag, swap_flag, write_flag
from gfcore_ext.core.random cimport scramble
from gfcore_ext.core.threads cimport acquire, raise_signal, release, wait_for
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, RUNNING, Body
from gfcore_ext.solver.attempts cimport POLISH, REHEARSE, SEEK, choose_attempt, rival_bound
from gfcore_ext.solver.count_table cimport reset_table
from gfcore_ext.solver.effort cimport EFFORT_CELL, EFFORT_COLUMNS, EFFORT_ROWS
from gfcore_ext.solver.heuristic.cost_field cimport CostField
from gfcore_ext.solver.heuristic.estimate cimport UserHeuristic, link_fields, take_order, take_order_of
from gfcore_ext.solver.heuristic.field_cache cimport MAX_FIELDS, MODELS, clear_cache, find_model
from gfcore_ext.solver.heuristic.orders cimport begin_orders, continue_orders, draw_order
from gfcore_ext.solver.heuristic.relaxed_model cimport MAX_LEDGES, RelaxedModel
from gfcore_ext.solver.pool cimport add_moves, best_progress, bytes_of, clear_pool, copy_moves, free_pool, merge, offer
from gfcore_ext.solver.rehearsal cimport GOAL_REACHED, NO_FRONTIER, REHEARSING, jitter_of
from gfcore_ext.solver.search cimport SearchContext
from gfcore_ext.solver.stress cimport stress, worst_fragility

cdef enum:
    ORDERS_KEPT = 512
    REHEARSAL_SLICE = 512     # frames between looks at what the other threads have found
    MOVED_PARTNER = 4         # px, by which the lifts that a partner offers are others
    ALL_LEGS = 1 << 30
    FIELDS_PER_TARGET = 6     # that are cached beyond the least, where memory allows
    LEAST_SEARCH_BYTES = 600_000

cdef double IDLE_SECONDS = 0.05
cdef double REHEARSAL_RISK = 0.5  # if a margin is wanted: frames charged for each of a run that feedback made


def least_bytes(int targets, bint pair):
    """The memory that one strategy needs, on a level with both characters or with one."""
    return (
        MODELS * (sizeof(RelaxedModel) + pair * MAX_LEDGES * sizeof(CostField))
        + ((1 + pair) * targets + 1) * sizeof(CostField) + 2 * LEAST_SEARCH_BYTES
    )


cdef class Strategy:
    """`heuristic` is 0, or the address of a C function to estimate with."""

    def __cinit__(
        self, Portfolio portfolio not None, Navigator navigator not None, Policy policy, uint64_t seed, int thread,
        size_t memory, size_t heuristic=0,
    ):
        cdef const Problem* problem = &portfolio.owner.problem
        cdef int targets = popcount(problem.targets)
        cdef bint pair = problem.world.plays[CIRCLE] and problem.world.plays[RECTANGLE]
        cdef size_t spare = memory - min(memory, <size_t>least_bytes(targets, pair))
        cdef int more_fields = min(spare // 4 // sizeof(CostField), <size_t>(FIELDS_PER_TARGET * targets))
        self.root = <State*>calloc(2, problem.world.state_size)
        self.effort = <Effort*>calloc(1, sizeof(Effort))
        self.cache = <FieldCache*>calloc(1, sizeof(FieldCache))
        self.orders = <OrderSearch*>calloc(1, sizeof(OrderSearch))
        if not (self.root and self.effort and self.cache and self.orders) or not reset_table(&self.tried, ORDERS_KEPT):
            raise MemoryError
        self.portfolio, self.policy, self.problem = portfolio, policy, problem[0]
        self.start = <State*>(<char*>self.root + problem.world.state_size)
        self.random.state = scramble(scramble(seed) + thread)
        self.cache.capacity = min((1 + pair) * targets + 1 + more_fields, <int>MAX_FIELDS)
        self.memory = LEAST_SEARCH_BYTES // 2 + (spare - more_fields * sizeof(CostField)) * 3 // 8
        self.heuristic.user = <UserHeuristic>heuristic
        self.experience.rehearses, self.experience.leads = navigator.move_count > 0, thread == 0
        self.trajectory, self.explorer, self.beam = Trajectory(), Explorer(), Beam()
        self.rehearsal, self.beam.reference = Rehearsal(portfolio.owner, navigator.spawn()), self.trajectory
        self.rehearsal.effort = self.effort

    def __dealloc__(self):
        if self.cache != NULL:
            clear_cache(self.cache)
        if self.orders != NULL:
            heap_free(&self.orders.heap)
        free(self.cache)
        free(self.orders)
        free(self.root)
        free(self.effort)
        free_pool(&self.pool)
        array_free(&self.path)
        array_free(&self.draft)
        array_free(&self.experience.frontier)
        array_free(&self.tried.slots)

    def run(self, int64_t frames, double seconds, bint exchanges, bint reports=False):
        """Work until either budget is spent. False if there is no more to do, or the portfolio is cancelled.

        Without `exchanges` the other threads' timing plays no part: call `share` between such rounds. With `reports`
        it also returns as soon as there is a better run.
        """
        cdef Budget budget = budget_of(frames, seconds)
        budget.cancelled = &self.portfolio.cancelled
        claim(self)
        with nogil:
            if self.epoch == 0:
                self.exchange()
            self.work(&budget, exchanges, reports)
        cdef bint has_work = self.has_work()
        write_flag(&self.busy, False)
        return has_work and not read_flag(budget.cancelled)

    def serve(self):
        """Work on whatever the portfolio holds, until it is cancelled."""
        cdef Budget budget
        claim(self)
        with nogil:
            while not read_flag(&self.portfolio.cancelled):
                budget = budget_of(INT64_MAX, INFINITY)
                budget.cancelled = &self.portfolio.cancelled
                self.work(&budget, True, False)
                wait_for(&self.portfolio.work, IDLE_SECONDS)
            raise_signal(&self.portfolio.work)  # for the next thread that waits
        write_flag(&self.busy, False)

    def share(self):
        claim(self)
        with nogil:
            self.exchange()
        write_flag(&self.busy, False)

    def route_moves(self):
        """If it is still following its first route: the moves so far, a byte a frame, and the diamonds taken."""
        claim(self)
        try:
            if self.attempts != 1 or self.stage != FOLLOWING or self.rehearsal.moves.count == 0:
                return None
            return (<char*>self.rehearsal.moves.items)[:self.rehearsal.moves.count], self.rehearsal.state.taken
        finally:
            write_flag(&self.busy, False)

    @property
    def counters(self):
        """The candidates expanded, and the seconds spent on physics and on the heuristic."""
        return self.effort.expanded, self.effort.physics_seconds, self.effort.heuristic_seconds

    def effort_map(self):
        """The frames simulated with a character in each cell, by the cell's middle."""
        return {
            ((cell % EFFORT_COLUMNS + 0.5) * EFFORT_CELL, (cell // EFFORT_COLUMNS + 0.5) * EFFORT_CELL):
                self.effort.frames[cell]
            for cell in range(EFFORT_ROWS * EFFORT_COLUMNS) if self.effort.frames[cell]
        }

    cdef void work(self, Budget* budget, bint exchanges, bint reports) noexcept nogil:
        cdef const Merit* best = &self.pool.solutions[0].merit
        cdef Merit first = best[0]
        cdef double began = now()
        cdef int64_t before
        while not is_spent(budget):
            if exchanges:
                self.exchange()
            if not self.has_work() or reports and (best.progress != first.progress or best.cost != first.cost):
                break
            before = budget.frames
            self.step(budget)
            self.frames += before - budget.frames
            self.experience.frames[<int>self.attempt.purpose] += before - budget.frames
        if exchanges:
            self.exchange()
        self.seconds += now() - began

    cdef void exchange(self) noexcept nogil:
        if self.epoch and self.shared_changes == self.pool.changes and (
            self.seen_version == read_flag(&self.portfolio.version)
        ):
            return
        acquire(self.portfolio.lock)
        if self.epoch != self.portfolio.epoch:
            self.restart()
        cdef int changes = self.portfolio.pool.changes
        merge(&self.pool, &self.portfolio.pool)
        merge(&self.portfolio.pool, &self.pool)
        if changes != self.portfolio.pool.changes:
            self.portfolio.publish()
        self.seen_version, self.shared_changes = self.portfolio.version, self.pool.changes
        release(self.portfolio.lock)
        if self.attempt.skip < self.pool.committed.count:  # the game has gone past its start
            self.stage = CHOOSING

    cdef void restart(self) noexcept nogil:
        cdef const State* root = self.portfolio.root
        cdef const Body* partner = &root.characters[RECTANGLE].body
        cdef const Body* former = &self.root.characters[RECTANGLE].body
        if self.problem.world.plays[RECTANGLE] and not self.problem.controls[RECTANGLE] and (
            hypot(partner.x - former.x, partner.y - former.y) > MOVED_PARTNER
        ):
            clear_cache(self.cache)
        self.problem, self.polish, self.epoch = self.portfolio.problem, self.portfolio.polish, self.portfolio.epoch
        memcpy(self.root, root, self.problem.world.state_size)
        self.is_stuck = not self.trajectory.start(&self.problem, root)
        clear_pool(&self.pool)
        memset(self.experience.counts, 0, sizeof(self.experience.counts))
        memset(self.experience.frames, 0, sizeof(self.experience.frames))
        self.experience.first_frame, self.experience.has_frontier = root.frame, False
        self.stage, self.needs_stress_test = CHOOSING, False

    cdef bint is_solved(self) noexcept nogil:
        return best_progress(&self.pool) == popcount(self.problem.targets)

    cdef bint has_work(self) noexcept nogil:
        if not self.is_solved():
            return self.root.status == RUNNING and not self.is_stuck
        if self.problem.compares_routes:
            return self.experience.rehearses and self.experience.counts[<int>REHEARSE] < self.policy.compared_routes
        return self.polish and self.pool.solutions[0].moves.count > self.pool.committed.count + 1

    cdef void step(self, Budget* budget) noexcept nogil:
        cdef double began = now()
        if self.stage == SEARCHING:  # which keeps its own accounts
            if self.attempt.purpose == POLISH:
                self.search(self.beam, budget)
            else:
                self.search(self.explorer, budget)
        elif self.stage == ORDERING or self.stage == LINKING:
            self.prepare_search(budget)
            self.effort.heuristic_seconds += now() - began
        elif self.stage == CHOOSING and not self.needs_stress_test:
            self.attempts, budget.frames = self.attempts + 1, budget.frames - 1  # even one that ends at once costs
            if choose_attempt(
                &self.attempt, &self.path, &self.experience, &self.pool, &self.problem, &self.policy, &self.random
            ):
                self.stage = REPLAYING
        else:
            if self.stage == CHOOSING:
                self.stress_draft(budget)
            elif self.stage == REPLAYING:
                self.replay(budget)
            else:
                self.follow_route(budget)
            self.effort.physics_seconds += now() - began

    cdef void submit(self, int progress, int cost, uint64_t taken) noexcept nogil:
        """Offer the draft. If it is to be stress tested, it is taken to fail until it has been."""
        cdef bint polishes = self.attempt.purpose == POLISH
        self.merit = Merit(
            progress=progress, cost=cost, fragility=0, taken=taken, polish=self.attempt.merit.polish * polishes,
            family=self.attempt.merit.family if polishes else self.attempt.options.seed,
        )
        cdef bint is_tested = self.polish and progress == popcount(self.problem.targets)
        cdef double fragility = worst_fragility(&self.problem) if is_tested else 0
        self.needs_stress_test, self.stress_test = fragility > 0, StressTest(twin=0, frame=0, fragility=0)
        self.offer_draft(fragility)

    cdef void offer_draft(self, double fragility) noexcept nogil:
        cdef Merit merit = self.merit
        merit.fragility = <int>(fragility * self.draft.count)
        merit.cost += merit.fragility
        offer(&self.pool, bytes_of(&self.draft), self.draft.count, merit)

    cdef void stress_draft(self, Budget* budget) noexcept nogil:
        if stress(&self.stress_test, &self.problem, self.root, &self.draft, self.start, budget):
            self.needs_stress_test = False
            self.offer_draft(self.stress_test.fragility)

    cdef void replay(self, Budget* budget) noexcept nogil:
        if not self.trajectory.follow(bytes_of(&self.path), self.path.count, budget):
            return
        self.trajectory.state_at(self.attempt.skip, self.start, budget)
        self.stage = CHOOSING
        if not copy_moves(&self.draft, bytes_of(&self.path), self.attempt.skip):
            return
        if self.pool.committed.count and progress_of(&self.problem, self.start) > best_progress(&self.pool):
            self.submit(progress_of(&self.problem, self.start), self.start.frame, self.start.taken)
        if self.start.status != RUNNING or is_reached(&self.problem, self.start):
            self.is_stuck = self.attempt.skip == self.pool.committed.count
        elif self.attempt.purpose == REHEARSE:
            self.stage = FOLLOWING
            self.begin_rehearsal(self.start, self.policy.rehearsal_patience)
        else:
            self.stage = ORDERING
            begin_orders(self.orders, &self.problem, self.start)

    cdef void begin_rehearsal(self, const State* state, double patience) noexcept nogil:
        """From the end of the draft."""
        cdef int move
        for move in range(self.rehearsal.navigator.move_count):
            self.rehearsal.penalties[move] = jitter_of(self.attempt.route, move)
        self.handover_moves, self.rehearsal_ends = self.draft.count, self.rehearsal.frames + <int64_t>patience
        self.rehearsal.start(&self.problem, state, NULL, ALL_LEGS, self.attempt.tries)

    cdef void follow_route(self, Budget* budget) noexcept nogil:
        cdef int64_t withheld = max(budget.frames - REHEARSAL_SLICE, 0), before = self.rehearsal.frames
        cdef int progress = self.rehearsal.best_progress, cost
        cdef double risk = REHEARSAL_RISK * (self.problem.margin > 0)
        if self.problem.compares_routes and self.attempt.route != self.problem.route:
            risk += self.policy.route_gain
        budget.frames -= withheld
        self.rehearsal.advance(budget)
        budget.frames += withheld
        self.gained_at += self.rehearsal.frames - before  # a search that has handed over loses no patience by it
        if self.rehearsal.best_progress > progress:
            self.rehearsal_ends = self.rehearsal.frames + <int64_t>self.policy.rehearsal_patience
            self.draft.count = self.handover_moves
            if add_moves(&self.draft, bytes_of(&self.rehearsal.moves), self.rehearsal.best_moves):
                cost = self.root.frame + <int>(self.draft.count * (1 + risk))
                self.submit(self.rehearsal.best_progress, cost, self.rehearsal.best_taken)
        if self.rehearsal.status == GOAL_REACHED:
            self.stage = CHOOSING
        elif self.rehearsal.status != REHEARSING or self.rehearsal.frames >= self.rehearsal_ends:
            self.stage = SEARCHING if self.stage == HANDING_OVER else CHOOSING
            if self.rehearsal.prospects == popcount(self.problem.targets):
                self.note_frontier()

    cdef void note_frontier(self) noexcept nogil:
        cdef int count = self.rehearsal.frontier
        self.experience.has_frontier = (
            copy_moves(&self.experience.frontier, bytes_of(&self.draft), self.handover_moves) and add_moves(
                &self.experience.frontier, bytes_of(&self.rehearsal.moves),
                self.rehearsal.checkpoint_moves if count == NO_FRONTIER else count,
            )
        )

    cdef void prepare_search(self, Budget* budget) noexcept nogil:
        cdef SearchContext context = SearchContext(&self.problem, &self.policy, &self.heuristic, self.effort)
        cdef bint is_first = self.attempt.purpose == SEEK and self.experience.counts[<int>SEEK] == 1
        cdef int model = self.attempt.model
        if find_model(self.cache, &self.problem, self.root, model, self.attempt.reach_scale, budget) == NULL:
            return
        if self.stage == ORDERING and self.attempt.purpose == POLISH:
            take_order_of(&self.heuristic, self.trajectory, self.attempt.skip)
            self.stage = LINKING
        elif self.stage == ORDERING:
            if continue_orders(self.orders, &self.problem, self.cache, model, budget):
                take_order(&self.heuristic, draw_order(self.orders, &self.tried, NULL if is_first else &self.random))
                self.stage = LINKING
        elif link_fields(&self.heuristic, &self.problem, self.cache, model, budget) and not is_spent(budget):
            self.stage, self.gained_at, budget.steps = SEARCHING, self.frames, budget.steps - 1
            self.attempt.options.memory = min(self.attempt.options.memory, self.memory)
            if self.attempt.purpose == POLISH:
                self.beam.start(&context, &self.attempt.options, self.start)
            else:
                self.explorer.start(&context, &self.attempt.options, self.start)

    cdef void search(self, PhysicsSearch search, Budget* budget) noexcept nogil:
        cdef int progress = search.best_progress, cost = search.best_cost
        cdef const State* best = <const State*>search.best_state.items
        cdef bint seeks = self.attempt.purpose == SEEK
        if seeks and self.is_solved():  # by another thread, so this one goes on as a rival
            search.options.bound = min(search.options.bound, rival_bound(&self.pool, self.start.frame, &self.policy))
            self.attempt.patience = min(self.attempt.patience, <int64_t>self.policy.rival_patience)
        if search.over or self.frames - self.gained_at >= self.attempt.patience:
            self.stage = CHOOSING
            return
        search.step(budget)
        if search.best_progress > progress:
            self.gained_at = self.frames
        elif search.best_cost == cost or search.best_progress < best_progress(&self.pool):
            return
        self.draft.count = self.attempt.skip
        if not search.add_best_moves(&self.draft):
            return
        self.submit(search.best_progress, search.best_cost, best.taken)
        if seeks and self.experience.rehearses and search.best_progress > progress and not self.is_solved():
            self.begin_rehearsal(best, self.policy.rehearsal_patience / 2)
            if self.rehearsal.prospects > best_progress(&self.pool):
                self.stage = HANDING_OVER


cdef int claim(Strategy strategy) except -1:
    if swap_flag(&strategy.busy, True):
        raise ValueError("the strategy is at work in another thread")
    return 0
