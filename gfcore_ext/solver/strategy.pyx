"""One thread's work on a problem: attempt after attempt, as a state machine that needs no GIL and stops at any budget."""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gfcore_ext.control.navigator cimport Navigator
from gfcore_ext.control.problem cimport achieved, progress_of
from gfcore_ext.control.trajectory cimport Waypoint, waypoint_at
from gfcore_ext.core.array cimport array_free
from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.budget cimport budget_of, is_spent, read_flag, swap_flag, write_flag
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.random cimport random_bits, random_unit, scramble
from gfcore_ext.core.threads cimport acquire, raise_signal, release, wait_for
from gfcore_ext.physics.types cimport RECTANGLE, RUNNING
from gfcore_ext.solver.attempts cimport POLISH, REHEARSE, SEEK, choose_attempt
from gfcore_ext.solver.count_table cimport entry, reset_table
from gfcore_ext.solver.effort cimport EFFORT_CELL, EFFORT_COLUMNS, EFFORT_ROWS
from gfcore_ext.solver.heuristic.cost_field cimport CostField
from gfcore_ext.solver.heuristic.estimate cimport UserHeuristic, link_fields
from gfcore_ext.solver.heuristic.field_cache cimport MAX_FIELDS, MODELS, clear_cache, find_model
from gfcore_ext.solver.heuristic.orders cimport MAX_ORDERS, Order, Subgoal, begin_orders, continue_orders, frames_of
from gfcore_ext.solver.heuristic.relaxed_model cimport MAX_LEDGES, RelaxedModel
from gfcore_ext.solver.pool cimport Merit, add_moves, best_progress, bytes_of, clear_pool, copy_moves, free_pool, merge, offer
from gfcore_ext.solver.rehearsal cimport GOAL_REACHED, NO_FRONTIER, REHEARSING
from gfcore_ext.solver.search cimport NO_BOUND, SearchContext

cdef enum:
    REMEMBERED_ORDERS = 512
    REHEARSAL_SLICE = 512     # frames between looks at what the other threads have found
    MOVED_PARTNER = 4         # px, by which the lifts that a partner offers are others
    ALL_LEGS = 1 << 30
    FIELDS_PER_TARGET = 6     # that are cached where memory allows; the least is 2
    LEAST_SEARCH_BYTES = 600_000

cdef double IDLE_SECONDS = 0.05
cdef double REHEARSAL_RISK = 0.5  # frames charged for each of a run that feedback made, if a margin is wanted
cdef double ORDER_SPREAD = 0.1, LEAST_SPREAD = 20, WIDEST_SPREAD = 170  # of the frames by which a likely order is slower


def least_bytes(int targets, bint pair):
    """The memory that one strategy needs, on a level with both characters or with one."""
    return (
        MODELS * (sizeof(RelaxedModel) + pair * MAX_LEDGES * sizeof(CostField))
        + ((1 + pair) * targets + 1) * sizeof(CostField) + 2 * LEAST_SEARCH_BYTES
    )


cdef class Strategy:
    """It takes the navigator for its own. `heuristic` is 0, or the address of a C function that replaces the estimate."""

    def __cinit__(
        self, Portfolio portfolio not None, Navigator navigator not None, Policy policy, uint64_t seed, int thread,
        size_t memory, size_t heuristic=0,
    ):
        cdef const Problem* problem = &portfolio.owner.problem
        cdef int targets = popcount(problem.targets), pair = problem.world.plays[0] and problem.world.plays[1]
        cdef size_t spare = memory - min(memory, <size_t>least_bytes(targets, pair))
        cdef int more_fields = min(spare // 4 // sizeof(CostField), <size_t>(FIELDS_PER_TARGET * targets))
        self.root, self.effort = <State*>calloc(2, problem.world.state_size), <Effort*>calloc(1, sizeof(Effort))
        self.cache, self.orders = <FieldCache*>calloc(1, sizeof(FieldCache)), <OrderSearch*>calloc(1, sizeof(OrderSearch))
        if not (self.root and self.effort and self.cache and self.orders and reset_table(&self.tried_orders, REMEMBERED_ORDERS)):
            raise MemoryError
        self.portfolio, self.policy, self.problem = portfolio, policy, problem[0]
        self.start, self.random.state = <State*>(<char*>self.root + problem.world.state_size), scramble(seed) + thread
        self.random.state = random_bits(&self.random)
        self.cache.capacity = min((1 + pair) * targets + 1 + more_fields, <int>MAX_FIELDS)
        self.memory = LEAST_SEARCH_BYTES // 2 + (spare - more_fields * sizeof(CostField)) * 3 // 8
        self.heuristic.user = <UserHeuristic>heuristic
        self.experience.rehearses, self.experience.leads = navigator.move_count > 0, thread == 0
        self.trajectory, self.explorer, self.beam = Trajectory(), Explorer(), Beam()
        self.rehearsal, self.beam.reference = Rehearsal(portfolio.owner, navigator), self.trajectory
        self.rehearsal.effort = self.effort

    def __dealloc__(self):
        if self.cache != NULL:
            clear_cache(self.cache)
        if self.orders != NULL:
            free(self.orders.heap.entries)
        free(self.cache)
        free(self.orders)
        free(self.root)
        free(self.effort)
        free_pool(&self.pool)
        array_free(&self.path)
        array_free(&self.draft)
        array_free(&self.experience.frontier)
        array_free(&self.tried_orders.slots)

    cdef void exchange(self) noexcept nogil:
        if self.epoch and self.seen_version == read_flag(&self.portfolio.version) and self.shared_changes == self.pool.changes:
            return
        acquire(self.portfolio.lock)
        if self.epoch != self.portfolio.epoch:
            restart(self)
        cdef int changes = self.portfolio.pool.changes
        merge(&self.pool, &self.portfolio.pool)
        merge(&self.portfolio.pool, &self.pool)
        if changes != self.portfolio.pool.changes:
            self.portfolio.publish()
            raise_signal(&self.portfolio.news)
        self.seen_version, self.shared_changes = self.portfolio.version, self.pool.changes
        release(self.portfolio.lock)
        if self.attempt.skip < self.pool.committed.count:  # the game has gone past its start
            self.stage = CHOOSING

    cdef bint has_work(self) noexcept nogil:
        if best_progress(&self.pool) < popcount(self.problem.targets):
            return self.root.status == RUNNING and not self.is_stuck
        return self.polish and self.pool.solutions[0].moves.count > self.pool.committed.count + 1

    cdef void work(self, Budget* budget, bint exchanges, bint reports) noexcept nogil:
        cdef double began = now()
        cdef int64_t before
        cdef int progress = best_progress(&self.pool), cost = self.pool.solutions[0].merit.cost
        while not is_spent(budget):
            if exchanges:
                self.exchange()
            if not self.has_work() or reports and (progress != best_progress(&self.pool) or cost != self.pool.solutions[0].merit.cost):
                break
            before = budget.frames
            self.step(budget)
            self.frames += before - budget.frames
            self.experience.frames[<int>self.attempt.purpose] += before - budget.frames
        if exchanges:
            self.exchange()
        self.seconds += now() - began

    cdef void step(self, Budget* budget) noexcept nogil:
        if self.stage == CHOOSING:
            self.attempts, budget.frames = self.attempts + 1, budget.frames - 1  # even one that ends at once costs
            if choose_attempt(
                &self.attempt, &self.path, &self.experience, &self.pool, &self.problem, &self.policy, &self.random
            ):
                self.stage = REPLAYING
        elif self.stage == REPLAYING:
            self.replay(budget)
        elif self.stage == FOLLOWING or self.stage == HANDING_OVER:
            self.follow_route(budget)
        elif self.stage != SEARCHING:
            self.order_targets(budget)
        elif self.attempt.purpose == POLISH:
            self.search(self.beam, budget)
        else:
            self.search(self.explorer, budget)

    cdef uint64_t new_family(self) noexcept nogil:
        return self.attempt.merit.family if self.attempt.purpose == POLISH else self.attempt.options.seed

    cdef void replay(self, Budget* budget) noexcept nogil:
        cdef double began = now()
        cdef bint replayed = self.trajectory.follow(bytes_of(&self.path), self.path.count, budget)
        if replayed:
            self.trajectory.state_at(self.attempt.skip, self.start, budget)
        self.effort.physics_seconds += now() - began
        if not replayed:
            return
        if self.pool.committed.count and progress_of(&self.problem, self.start) > best_progress(&self.pool):
            offer(&self.pool, bytes_of(&self.path), self.attempt.skip, Merit(
                progress=progress_of(&self.problem, self.start), cost=self.start.frame, family=self.new_family(),
                polish=0, taken=self.start.taken,
            ))
        if self.start.status != RUNNING or achieved(&self.problem, self.start) == self.problem.targets:
            self.stage, self.is_stuck = CHOOSING, self.attempt.skip == self.pool.committed.count
        elif self.attempt.purpose == REHEARSE:
            self.stage = FOLLOWING if copy_moves(&self.draft, bytes_of(&self.path), self.attempt.skip) else CHOOSING
            self.begin_rehearsal(self.start, self.policy.rehearsal_patience)
        else:
            self.stage = ORDERING
            begin_orders(self.orders, &self.problem, self.start)

    cdef void begin_rehearsal(self, const State* state, double patience) noexcept nogil:
        """From the end of the draft."""
        cdef int move
        for move in range(self.rehearsal.navigator.move_count):
            self.rehearsal.penalties[move] = self.attempt.jitter * random_unit(&self.random) if self.attempt.jitter else 0
        self.handover_moves, self.rehearsal_ends = self.draft.count, self.rehearsal.frames + <int64_t>patience
        self.rehearsal.start(&self.problem, state, NULL, ALL_LEGS, self.attempt.tries)

    cdef void follow_route(self, Budget* budget) noexcept nogil:
        cdef int64_t withheld = max(budget.frames - REHEARSAL_SLICE, 0), before = self.rehearsal.frames
        cdef int progress = self.rehearsal.best_progress, count
        cdef double began = now()
        budget.frames -= withheld
        self.rehearsal.advance(budget)
        budget.frames += withheld
        self.effort.physics_seconds += now() - began
        self.gained_at += self.rehearsal.frames - before  # a search that has handed over is not out of patience for that
        if self.rehearsal.best_progress > progress:
            self.rehearsal_ends = self.rehearsal.frames + <int64_t>self.policy.rehearsal_patience
            self.draft.count, count = self.handover_moves, self.rehearsal.best_moves
            if add_moves(&self.draft, bytes_of(&self.rehearsal.moves), count):
                offer(&self.pool, bytes_of(&self.draft), self.draft.count, Merit(
                    progress=self.rehearsal.best_progress, family=self.new_family(), polish=0,
                    cost=self.root.frame + <int>(self.draft.count * (1 + REHEARSAL_RISK * (self.problem.margin > 0))),
                    taken=self.rehearsal.best_taken,
                ))
        if self.rehearsal.status == REHEARSING and self.rehearsal.frames < self.rehearsal_ends:
            return
        count = self.rehearsal.checkpoint_moves if self.rehearsal.frontier == NO_FRONTIER else self.rehearsal.frontier
        if self.rehearsal.status != GOAL_REACHED and self.rehearsal.prospects == popcount(self.problem.targets):
            self.experience.has_frontier = copy_moves(
                &self.experience.frontier, bytes_of(&self.draft), self.handover_moves
            ) and add_moves(&self.experience.frontier, bytes_of(&self.rehearsal.moves), count)
        self.stage = SEARCHING if self.stage == HANDING_OVER and self.rehearsal.status != GOAL_REACHED else CHOOSING

    cdef void order_targets(self, Budget* budget) noexcept nogil:
        cdef SearchContext context = SearchContext(&self.problem, &self.policy, &self.heuristic, self.effort)
        cdef int model = self.attempt.model
        cdef double began = now()
        if find_model(self.cache, &self.problem, self.root, model, self.attempt.reach_scale, budget) == NULL:
            pass
        elif self.stage == ORDERING and self.attempt.purpose == POLISH:
            self.take_order_of_reference()
        elif self.stage == ORDERING:
            if continue_orders(self.orders, &self.problem, self.cache, model, budget):
                self.choose_order()
        elif link_fields(&self.heuristic, &self.problem, self.cache, model, budget) and not is_spent(budget):
            self.stage, self.gained_at, budget.steps = SEARCHING, self.frames, budget.steps - 1
            self.attempt.options.memory = min(self.attempt.options.memory, self.memory)
            if self.attempt.purpose == POLISH:
                self.beam.start(&context, &self.attempt.options, self.start)
            else:
                self.explorer.start(&context, &self.attempt.options, self.start)
        self.effort.heuristic_seconds += now() - began

    cdef void choose_order(self) noexcept nogil:
        """Favour fast orders that are little tried."""
        cdef const Order* orders = self.orders.orders
        cdef const Order* chosen = orders
        cdef double fastest = INFINITY, total = 0, weight, spread
        cdef int index
        for index in range(self.orders.count):
            if frames_of(&orders[index].schedule) < fastest:
                chosen, fastest = &orders[index], frames_of(&orders[index].schedule)
        spread = min(ORDER_SPREAD * fastest + LEAST_SPREAD, WIDEST_SPREAD)
        for index in range(self.orders.count if self.attempt.purpose != SEEK or self.experience.counts[<int>SEEK] > 1 else 0):
            weight = (1 + (frames_of(&orders[index].schedule) - fastest) / spread) ** -2
            weight /= 1 + entry(&self.tried_orders, orders[index].key)[0]
            total += weight
            if random_unit(&self.random) * total < weight:
                chosen = &orders[index]
        entry(&self.tried_orders, chosen.key)[0] += 1
        memcpy(self.heuristic.subgoals, chosen.subgoals, chosen.count * sizeof(Subgoal))
        self.heuristic.count, self.stage = chosen.count, LINKING

    cdef void take_order_of_reference(self) noexcept nogil:
        cdef const Waypoint* last = waypoint_at(self.trajectory, self.trajectory.length)
        cdef uint64_t left = last.achieved & ~achieved(&self.problem, self.start)
        cdef Subgoal* subgoals = self.heuristic.subgoals
        cdef int index, target
        self.heuristic.count, self.stage = 0, LINKING
        while left:
            target, left, index = lowest_bit(left), left & (left - 1), self.heuristic.count
            while index and self.trajectory.achieved_at[subgoals[index - 1].target] > self.trajectory.achieved_at[target]:
                subgoals[index], index = subgoals[index - 1], index - 1
            subgoals[index] = Subgoal(target=target, who=last.takes[RECTANGLE] & bit(target) != 0, frames=0)
            self.heuristic.count += 1

    cdef void search(self, PhysicsSearch search, Budget* budget) noexcept nogil:
        cdef int progress = search.best_progress, cost = search.best_cost, targets = popcount(self.problem.targets)
        cdef bint seeks = self.attempt.purpose == SEEK
        if seeks and best_progress(&self.pool) == targets:  # by another thread
            search.options.bound = min(search.options.bound, <int>min(<double>NO_BOUND, self.root.frame + (
                1 + self.policy.rival_slack) * (self.pool.solutions[0].merit.cost - self.root.frame)
            ))
            self.attempt.patience = min(self.attempt.patience, <int64_t>self.policy.rival_patience // 4)
        if search.over or self.frames - self.gained_at >= self.attempt.patience:
            self.stage = CHOOSING
            return
        search.step(budget)
        if search.best_progress > progress:
            self.gained_at = self.frames
        elif search.best_cost == cost or search.best_progress < best_progress(&self.pool):
            return
        if not (copy_moves(&self.draft, bytes_of(&self.path), self.attempt.skip) and search.add_best_moves(&self.draft)):
            return
        cdef const State* best = <const State*>search.best_state.items
        offer(&self.pool, bytes_of(&self.draft), self.draft.count, Merit(
            progress=search.best_progress, cost=search.best_cost, family=self.new_family(), taken=best.taken,
            polish=self.attempt.merit.polish if self.attempt.purpose == POLISH else 0,
        ))
        if seeks and self.experience.rehearses and progress < search.best_progress and best_progress(&self.pool) < targets:
            self.begin_rehearsal(best, self.policy.rehearsal_patience / 2)
            if self.rehearsal.prospects > best_progress(&self.pool):
                self.stage = HANDING_OVER

    def run(self, int64_t frames, double seconds, bint exchanges, bint reports=False):
        """Work until either budget is spent. False if there is no more to do, or the portfolio is cancelled.

        Without `exchanges` the other threads' timing plays no part: call `share` between such rounds. With
        `reports` it also returns as soon as there is a better run.
        """
        cdef Budget budget = budget_of(frames, seconds)
        budget.cancelled = &self.portfolio.cancelled
        claim(self)
        with nogil:
            if self.epoch == 0:
                self.exchange()
            self.work(&budget, exchanges, reports)
        write_flag(&self.busy, False)
        return self.has_work() and not read_flag(budget.cancelled)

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
        write_flag(&self.busy, False)
        self.portfolio.cancel()  # for the next thread that waits

    def share(self):
        claim(self)
        with nogil:
            self.exchange()
        write_flag(&self.busy, False)

    def route_moves(self):
        """The moves with which it has been following its first route, a byte a frame, and the diamonds taken by then."""
        claim(self)
        write_flag(&self.busy, False)
        if self.attempts != 1 or self.stage != FOLLOWING:
            return None
        return (<char*>self.rehearsal.moves.items)[:self.rehearsal.moves.count], self.rehearsal.state.taken

    @property
    def counters(self):
        """The candidates expanded, and the seconds spent on physics and on the heuristic."""
        return self.effort.expanded, self.effort.physics_seconds, self.effort.heuristic_seconds

    def effort_points(self):
        """The middle of each cell that a character was in, and the frames simulated there."""
        return [
            ((cell % EFFORT_COLUMNS + 0.5) * EFFORT_CELL, (cell // EFFORT_COLUMNS + 0.5) * EFFORT_CELL, self.effort.frames[cell])
            for cell in range(EFFORT_ROWS * EFFORT_COLUMNS) if self.effort.frames[cell]
        ]


cdef int claim(Strategy strategy) except -1:
    if swap_flag(&strategy.busy, True):
        raise ValueError("the strategy is at work in another thread")
    return 0


cdef void restart(Strategy strategy) noexcept nogil:
    """Take up the portfolio's new problem. The caller holds its lock."""
    cdef const State* root = strategy.portfolio.root
    cdef const State* former = strategy.root
    cdef Experience* experience = &strategy.experience
    if not strategy.problem.controls[RECTANGLE] and strategy.problem.world.plays[RECTANGLE] and MOVED_PARTNER < (
        fabs(root.characters[RECTANGLE].body.x - former.characters[RECTANGLE].body.x)
        + fabs(root.characters[RECTANGLE].body.y - former.characters[RECTANGLE].body.y)
    ):
        clear_cache(strategy.cache)
    strategy.problem, strategy.polish = strategy.portfolio.problem, strategy.portfolio.polish
    strategy.epoch, strategy.stage = strategy.portfolio.epoch, CHOOSING
    memcpy(strategy.root, root, strategy.problem.world.state_size)
    strategy.is_stuck = not strategy.trajectory.start(&strategy.problem, root)
    clear_pool(&strategy.pool)
    memset(experience.counts, 0, sizeof(experience.counts))
    memset(experience.frames, 0, sizeof(experience.frames))
    experience.first_frame, experience.has_frontier = root.frame, False
