"""A search of the exact physics over macro-actions. Subclasses choose which candidates to expand.

Candidates are played in waves, so that the batch simulator can step them in vector lanes. A wave may be spread over
several budgets, which changes no result. One object serves many searches in turn, and keeps its memory between them.
"""

from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gfcore_ext.control.problem cimport achieved, ends_level, is_reached, pack, progress_of, with_partner
from gfcore_ext.control.trajectory cimport waypoint_at
from gfcore_ext.core.array cimport array_append, array_extend, array_free, array_reserve
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.budget cimport seconds_left
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.random cimport random_below
from gfcore_ext.physics.batch cimport new_stepper, run_jobs
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, RUNNING, TIME_UP
from gfcore_ext.solver.actions cimport draw_action, move_in_slot, steadied
from gfcore_ext.solver.cells cimport keys_of
from gfcore_ext.solver.effort cimport add_effort
from gfcore_ext.solver.heuristic.estimate cimport estimate_of
from gfcore_ext.solver.policy cimport chance

cdef enum:
    EARLIEST_IMITATION = -5   # frames from a child's place on the reference to where it copies moves from,
    IMITATION_SPREAD = 7      # and up to so many more

cdef double FIRST_SECONDS_PER_FRAME = 10e-6  # on the slow side, until it has been measured
cdef double TIME_SHARE = 0.6  # of the time left that one part of a wave is sized for, since the next may be slower
cdef double SMOOTHING = 0.25


cdef class PhysicsSearch:
    def __cinit__(self):
        self.robustness, self.over, self.seconds_per_frame = RobustnessCheck(), True, FIRST_SECONDS_PER_FRAME

    def __dealloc__(self):
        free(self.stepper)
        array_free(&self.trail)
        array_free(&self.origins)
        array_free(&self.best_state)

    cdef bint start(
        self, const SearchContext* context, const SearchOptions* options, const State* state
    ) noexcept nogil:
        cdef const Problem* problem = context.problem
        cdef size_t size = problem.world.state_size
        self.context, self.options, self.random.state, self.over = context[0], options[0], options.seed, True
        self.slots = max((STRIDE + problem.frame_skip // 2) // problem.frame_skip, 1)
        self.stride = self.slots * problem.frame_skip
        self.frames_per_candidate = self.stride * (self.robustness.frames_per_frame if options.margin > 0 else 1)
        self.wave_size = self.played = self.trail.count = self.origins.count = 0
        self.first_frame, self.best_frames, self.best_step.before = state.frame, 0, ROOT
        self.best_progress, self.best_cost = progress_of(problem, state), state.frame + options.first_risk
        if self.stepper == NULL:
            self.stepper = new_stepper(True)
        if self.stepper == NULL or not array_reserve(&self.best_state, size, 1):
            return False
        if not ends_level(problem) and array_extend(&self.origins, MAX_WAVE * size, 1) == NULL:
            return False
        self.over = state.status != RUNNING or options.margin > 0 and not self.robustness.start(problem, options.margin)
        return not self.over

    cdef void make_root(self, Candidate* root, const State* state) noexcept nogil:
        cdef State* own = <State*>memcpy(root.state, state, self.context.problem.world.state_size)
        memset(root, 0, sizeof(Candidate))
        root.state, root.recorded, root.risk = own, ROOT, self.options.first_risk
        root.places[CIRCLE] = root.places[RECTANGLE] = self.options.reference_frame
        root.faithful = self.reference is not None
        self.appraise(root)

    cdef void plan_wave(self) noexcept nogil:
        self.over = True

    cdef void end_wave(self) noexcept nogil:
        pass

    cdef void step(self, Budget* budget) noexcept nogil:
        cdef double affordable = min(
            budget.frames / self.frames_per_candidate + 1,
            TIME_SHARE * seconds_left(budget) / (self.seconds_per_frame * self.frames_per_candidate),
        )
        if not affordable >= 1:
            self.seconds_per_frame *= 1 - SMOOTHING / 4  # one stall of the thread must not stop it for good
            budget.steps = 0
            return
        if self.played == self.wave_size:
            self.played = self.wave_size = 0
            self.plan_wave()
        if self.over:
            return
        cdef int index, count = <int>min(affordable, <double>(self.wave_size - self.played))
        cdef double began = now()
        cdef int64_t frames = self.simulate(self.wave + self.played, count)
        cdef double simulated = now()
        for index in range(self.played, self.played + count):
            self.judge(&self.wave[index])
        self.context.effort.physics_seconds += simulated - began
        self.context.effort.heuristic_seconds += now() - simulated
        self.context.effort.expanded += count
        self.seconds_per_frame += SMOOTHING * ((simulated - began) / frames - self.seconds_per_frame)
        self.frames_per_candidate += SMOOTHING * (<double>frames / count - self.frames_per_candidate)
        self.played, budget.frames = self.played + count, budget.frames - frames
        if self.played == self.wave_size:
            self.end_wave()

    cdef void branch(self, const Candidate* parent, Candidate* child, bint steady) noexcept nogil:
        cdef const Problem* problem = self.context.problem
        cdef int slot, who, offset
        if child != parent:
            memcpy(child.state, parent.state, problem.world.state_size)
            child.places[CIRCLE], child.places[RECTANGLE] = parent.places[CIRCLE], parent.places[RECTANGLE]
        child.action = steadied(parent.action) if steady else draw_action(
            &self.random, self.context.policy, problem, parent.state, parent.action, &parent.estimate
        )
        child.step.before, child.risk, child.faithful = parent.recorded, parent.risk, False
        for slot in range(self.slots):
            child.step.moves[slot] = pack(
                move_in_slot(child.action.macros[CIRCLE], slot, self.slots),
                move_in_slot(child.action.macros[RECTANGLE], slot, self.slots),
            )
        for who in range(2):
            if self.reference is not None and chance(&self.random, self.context.policy.imitate):
                offset = EARLIEST_IMITATION + <int>random_below(&self.random, IMITATION_SPREAD)
                self.imitate(child, who, child.places[who] + offset)

    cdef void imitate(self, Candidate* child, int who, int first) noexcept nogil:
        cdef int slot, mask = pack(15, 0) << 4 * who, skip = self.context.problem.frame_skip
        for slot in range(self.slots):
            child.step.moves[slot] &= ~mask
            child.step.moves[slot] |= waypoint_at(self.reference, first + slot * skip).moves & mask

    cdef int64_t simulate(self, Candidate* candidates, int count) noexcept nogil:
        """Play the candidates' steps, and charge or reject them. Returns the frames simulated."""
        cdef const Problem* problem = self.context.problem
        cdef int64_t frames = 0
        cdef int index, frame
        cdef uint8_t moves
        cdef State* state
        cdef Job* job
        for index in range(count):
            job, state = &self.jobs[index], candidates[index].state
            for frame in range(self.stride):
                moves = candidates[index].step.moves[frame if problem.frame_skip == 1 else frame // problem.frame_skip]
                moves = with_partner(problem, moves, state.frame + frame)
                self.moves[index][CIRCLE][frame], self.moves[index][RECTANGLE][frame] = moves & 15, moves >> 4
            job.state, job.stride, job.frames, job.rows = state, 1, self.stride, NULL
            job.circle_moves, job.rectangle_moves = self.moves[index][CIRCLE], self.moves[index][RECTANGLE]
            if self.origins.count:
                memcpy(state_in(&self.origins, problem, index), state, problem.world.state_size)
        if self.options.margin > 0:
            self.robustness.note_starts(self.jobs, count)
        run_jobs(problem.world, self.stepper, self.jobs, count)
        if self.options.margin > 0:
            frames += self.robustness.check(self.stepper, self.jobs, count)
        for index in range(count):
            frames += max(self.jobs[index].done, 1)
            add_effort(self.context.effort, problem.world, self.jobs[index].state, self.stride)
            candidates[index].alive = self.jobs[index].state.status <= TIME_UP
            if self.options.margin > 0:
                candidates[index].alive &= not self.robustness.probes[index].rejected
                candidates[index].risk += <int>self.robustness.probes[index].risk
            if self.origins.count and is_reached(problem, self.jobs[index].state):
                self.stop_at_goal(index)
        return frames

    cdef void stop_at_goal(self, int index) noexcept nogil:
        """Play a job again as far as its goal, at which the level itself does not stop."""
        cdef const Problem* problem = self.context.problem
        cdef State* state = self.jobs[index].state
        cdef int frame
        memcpy(state, state_in(&self.origins, problem, index), problem.world.state_size)
        for frame in range(self.stride):
            advance(problem.world, state, self.moves[index][CIRCLE][frame], self.moves[index][RECTANGLE][frame], 1)
            if is_reached(problem, state):
                return

    cdef void judge(self, Candidate* candidate) noexcept nogil:
        cdef const Problem* problem = self.context.problem
        cdef int progress = progress_of(problem, candidate.state), cost = cost_of(candidate)
        if not candidate.alive:
            return
        if progress > self.best_progress or progress == self.best_progress and cost < self.best_cost:
            self.best_step, self.best_progress, self.best_cost = candidate.step, progress, cost
            self.best_frames = candidate.state.frame - self.first_frame
            memcpy(self.best_state.items, candidate.state, problem.world.state_size)
        if progress == popcount(problem.targets):
            self.options.bound = min(self.options.bound, cost)
        candidate.alive = candidate.state.status == RUNNING and cost + 1 < self.options.bound
        if candidate.alive:
            self.appraise(candidate)

    cdef void appraise(self, Candidate* candidate) noexcept nogil:
        cdef const Problem* problem = self.context.problem
        cdef float frames[2]
        cdef int who
        candidate.estimate = estimate_of(self.context.heuristic, problem, candidate.state)
        if self.reference is not None:
            for who in range(2):
                frames[who] = self.reference.frames_to_go(
                    candidate.state, achieved(problem, candidate.state), who, &candidate.places[who]
                ) if problem.world.plays[who] else 0
            candidate.estimate.frames += self.options.reference_weight * (
                max(frames[0], frames[1]) + min(frames[0], frames[1]) / 2 - candidate.estimate.frames
            )
        candidate.keys = keys_of(problem, candidate.state, &candidate.estimate, self.options.cell_scale)

    cdef void record(self, Candidate* candidate) noexcept nogil:
        cdef Step* step = NULL
        if self.trail.count < self.trail_limit:
            step = <Step*>array_append(&self.trail, sizeof(Step))
        if step == NULL:
            self.over = True
        else:
            step[0], candidate.recorded = candidate.step, self.trail.count - 1

    cdef bint add_best_moves(self, Array* moves) noexcept nogil:
        cdef const Problem* problem = self.context.problem
        cdef const Step* step = &self.best_step
        cdef uint8_t* added = <uint8_t*>array_extend(moves, self.best_frames, 1)
        cdef int frame
        if added == NULL:
            return False
        for frame in range(self.best_frames - 1, -1, -1):
            added[frame] = with_partner(
                problem, step.moves[frame % self.stride // problem.frame_skip], self.first_frame + frame
            )
            if frame and frame % self.stride == 0:
                step = <const Step*>self.trail.items + step.before
        return True
