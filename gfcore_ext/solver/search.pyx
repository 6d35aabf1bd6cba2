"""One search of the physics, run a slice at a time, so that its caller keeps the clock and hears Ctrl-C."""

from libc.stdint cimport INT32_MAX, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.random cimport random_below
from gfcore_ext.physics.batch cimport new_stepper, run_jobs
from gfcore_ext.physics.types cimport CIRCLE, COMPLETE, RECTANGLE, RUNNING, TIME_UP, Body
from gfcore_ext.solver.actions cimport chance, draw_action, spell, steadied
from gfcore_ext.solver.cells cimport keys_of

cdef enum:
    IMITATING = 30  # percent of children that copy the ghost's moves, a few frames early or late


cdef class PhysicsSearch:
    def __dealloc__(self):
        free(self.stepper)
        free(self.trail)

    cdef int begin(self, Heuristic guide, State* start, seed, size_t trail_capacity) except -1:
        if guide.built != guide.count:
            raise ValueError("the guide is not built")
        self.random.state = <uint64_t>seed
        self.trail_capacity = min(trail_capacity, <size_t>INT32_MAX)
        self.stepper, self.trail = new_stepper(True), <Step*>malloc((trail_capacity + 1) * sizeof(Step))
        if self.stepper == NULL or self.trail == NULL:
            raise MemoryError
        self.guide, self.world = guide, guide.chart.world
        self.first_frame = self.best_frame = start.frame
        self.best_diamonds, self.best_step.before, self.over = popcount(start.taken), ROOT, start.status != RUNNING
        return 0

    cdef void appraise(self, Candidate* candidate) noexcept nogil:
        cdef float circle, rectangle
        candidate.estimate = self.guide.judge(candidate.state)
        if self.ghost is not None:
            circle = self.ghost.frames_to_go(candidate.state, CIRCLE, &candidate.places[CIRCLE])
            rectangle = self.ghost.frames_to_go(candidate.state, RECTANGLE, &candidate.places[RECTANGLE])
            candidate.estimate.frames += self.reference_weight * (
                max(circle, rectangle) + min(circle, rectangle) / 2 - candidate.estimate.frames
            )
        candidate.keys = keys_of(self.world, candidate.state, &candidate.estimate, self.cell_scale)

    cdef void record(self, Candidate* candidate) noexcept nogil:
        if self.trail_count == self.trail_capacity:
            self.over = True
            return
        self.trail[self.trail_count], candidate.recorded = candidate.step, self.trail_count
        self.trail_count += 1

    cdef void branch(self, const Candidate* parent, Candidate* child, bint steady) noexcept nogil:
        cdef uint8_t circle[STRIDE]
        cdef uint8_t rectangle[STRIDE]
        cdef int frame, who
        if child != parent:
            memcpy(child.state, parent.state, self.world.state_size)
            child.places[CIRCLE], child.places[RECTANGLE] = parent.places[CIRCLE], parent.places[RECTANGLE]
        if steady:
            child.action = steadied(parent.action)
        else:
            child.action = draw_action(&self.random, self.world, parent.state, parent.action, &parent.estimate)
        child.step.before, child.faithful = parent.recorded, False
        spell(child.action.gestures[CIRCLE], circle)
        spell(child.action.gestures[RECTANGLE], rectangle)
        for frame in range(STRIDE):
            child.step.moves[frame] = circle[frame] | rectangle[frame] << 4
        for who in range(2):
            if self.ghost is not None and chance(&self.random, IMITATING):
                self.imitate(child, who, child.places[who] + <int>random_below(&self.random, 7) - 5)

    cdef void imitate(self, Candidate* child, int who, int first) noexcept nogil:
        cdef int frame, mask = 15 << 4 * who
        for frame in range(STRIDE):
            child.step.moves[frame] &= ~mask
            child.step.moves[frame] |= self.ghost.moves[min(max(first + frame, 0), self.ghost.length)] & mask

    cdef void play_wave(self, Candidate* candidates, int count) noexcept nogil:
        cdef Candidate* candidate
        cdef const State* state
        cdef const Body* body
        cdef Job* job
        cdef int index, who, frame, diamonds
        for index in range(count):
            job = &self.jobs[index]
            for frame in range(STRIDE):
                self.moves[index][CIRCLE][frame] = candidates[index].step.moves[frame] & 15
                self.moves[index][RECTANGLE][frame] = candidates[index].step.moves[frame] >> 4
            job.state, job.stride, job.frames, job.rows = candidates[index].state, 1, STRIDE, NULL
            job.circle_moves, job.rectangle_moves = self.moves[index][CIRCLE], self.moves[index][RECTANGLE]
        run_jobs(self.world, self.stepper, self.jobs, count)
        self.expanded += count
        for index in range(count):
            candidate = &candidates[index]
            state, diamonds = candidate.state, popcount(candidate.state.taken)
            self.frames += max(self.jobs[index].done, 1)
            for who in range(2):
                body = &state.characters[who].body
                if self.world.plays[who] and 0 <= body.x < 1280 and 0 <= body.y < 800:
                    self.effort[<int>body.y // EFFORT_CELL * EFFORT_COLUMNS + <int>body.x // EFFORT_CELL] += STRIDE
            if state.status <= TIME_UP and (
                diamonds > self.best_diamonds or diamonds == self.best_diamonds and state.frame < self.best_frame
            ):
                self.best_step, self.best_diamonds, self.best_frame = candidate.step, diamonds, state.frame
            if state.status == COMPLETE:
                self.bound = min(self.bound, state.frame)
            candidate.alive = state.status == RUNNING and state.frame + 1 < self.bound
            if candidate.alive:
                self.appraise(candidate)

    cdef void work(self) noexcept nogil:
        self.over = True

    def advance(self, int64_t frames, int bound):
        """Simulate about so many frames, looking for a finish before frame `bound`. False once the search is over."""
        cdef int64_t spent = self.frames
        if self.busy or self.world == NULL:
            raise ValueError("the search is not ready, or is running in another thread")
        self.busy = True
        self.bound = min(bound, self.best_frame) if self.best_diamonds == self.world.diamond_count else bound
        with nogil:
            while not self.over and self.frames - spent < frames:
                self.work()
        self.busy = False
        return not self.over

    @property
    def progress(self):
        """The best run's diamonds and last frame, then the frames simulated and the candidates tried."""
        return self.best_diamonds, self.best_frame, self.frames, self.expanded

    def best_moves(self):
        """The best run's move codes, for the circle and for the rectangle."""
        cdef const Step* step = &self.best_step
        if self.busy or self.world == NULL:
            raise ValueError("the search is not ready, or is running in another thread")
        strides = [step.moves[:STRIDE]]
        while step.before != ROOT:
            step = &self.trail[step.before]
            strides.append(step.moves[:STRIDE])
        moves = b"".join(reversed(strides))[: self.best_frame - self.first_frame]
        return bytes([move & 15 for move in moves]), bytes([move >> 4 for move in moves])

    def add_effort(self, int64_t[:, ::1] total not None):
        """Add the frames simulated with a character in each 16 px square."""
        cdef int cell
        if total.shape[0] != EFFORT_ROWS or total.shape[1] != EFFORT_COLUMNS:
            raise ValueError("the effort map has 50 rows and 80 columns")
        for cell in range(EFFORT_ROWS * EFFORT_COLUMNS):
            total[cell // EFFORT_COLUMNS, cell % EFFORT_COLUMNS] += self.effort[cell]
