"""Tests each stride of a search against small errors, by simulating disturbed twins of it.

An eventful stride is also played by two twins that start a few pixels to either side, and a jump by two that leave a
little faster and slower. A stride is rejected if it uses a quirk of the contacts, or takes a diamond that a twin
misses. One whose twins end up elsewhere is charged frames of risk, which the search weighs against time.
"""

from libc.math cimport fabs
from libc.stdlib cimport abs
from libc.string cimport memcpy

from gfcore_ext.control.quirks cimport is_quirk
from gfcore_ext.control.snapshot cimport gap, snapshot_of
from gfcore_ext.core.array cimport array_free, array_reserve
from gfcore_ext.core.constants cimport JUMP_WINDOW
from gfcore_ext.physics.batch cimport run_jobs
from gfcore_ext.physics.types cimport CIRCLE, RUNNING, World
from gfcore_ext.solver.hazards cimport disturb, hidden_risk, is_eventful, takeoff_error

cdef enum:
    TRUE_TWIN = 2
    SECOND_LOOK = 8      # frames in which a twin that is merely late catches up
    HOP = 16             # frames between looks at a flight; fewer than it takes to be airborne again
    MOST_HOPS = 26
    HIGHEST_RISK = 2000  # frames
    JUMP_GAIN = 100      # px/s upwards that a stride gains, and ends with, if the circle has jumped in it
    RISING_SPEED = 250
    OTHER_HEIGHT = 40    # px and px/s by which a landing differs to be another
    OTHER_SPEED = 60
    USUAL_OVERHEAD = 8   # frames simulated for each of a search's own

cdef enum:               # for each pixel of margin
    HARMLESS = 4         # pixels of spread that feedback mends; each one more is charged a frame,
    WIDEST_SPREAD = 50   # up to so many
    BAD_LANDING = 30     # frames


cdef inline double spread(const Problem* problem, const Probe* probe, const State* state) noexcept nogil:
    cdef Snapshot middle = snapshot_of(state), one = snapshot_of(probe.twins[0]), other = snapshot_of(probe.twins[1])
    return max(gap(problem.controls, &middle, &one), gap(problem.controls, &middle, &other))


cdef inline bint grazes(const Probe* probe, const State* state) noexcept nogil:
    return state.taken & ~(probe.twins[0].taken & probe.twins[1].taken) != 0


cdef inline bint lands_elsewhere(const State* twin, const State* true) noexcept nogil:
    return true.taken & ~twin.taken != 0 or true.status == RUNNING and (
        fabs(twin.characters[CIRCLE].body.y - true.characters[CIRCLE].body.y) > OTHER_HEIGHT
        or fabs(twin.characters[CIRCLE].body.vx - true.characters[CIRCLE].body.vx) > OTHER_SPEED
        or abs(twin.frame - true.frame) > HOP
    )


cdef class RobustnessCheck:
    def __cinit__(self):
        self.frames_per_frame = USUAL_OVERHEAD

    def __dealloc__(self):
        array_free(&self.states)

    cdef bint start(self, const Problem* problem, double margin) noexcept nogil:
        cdef int index, size = problem.world.state_size
        if not array_reserve(&self.states, 3 * MAX_WAVE * size, 1):
            return False
        for index in range(3 * MAX_WAVE):
            self.probes[index // 3].twins[index % 3] = <State*>(<char*>self.states.items + index * size)
        self.problem, self.margin = problem, margin
        return True

    cdef void note_starts(self, const Job* jobs, int count) noexcept nogil:
        cdef int index
        for index in range(count):
            self.probes[index].start = snapshot_of(jobs[index].state)
            memcpy(self.probes[index].twins[TRUE_TWIN], jobs[index].state, self.problem.world.state_size)

    cdef int check(self, Stepper* stepper, const Job* jobs, int count) noexcept nogil:
        cdef const World* world = self.problem.world
        cdef Probe* probe
        cdef int index
        self.stepper, self.frames = stepper, 0
        for index in range(count):
            probe = &self.probes[index]
            probe.rejected = is_quirk(world, &probe.start, jobs[index].state, jobs[index].done)
            probe.risk = self.margin * hidden_risk(world, &probe.start, jobs[index].state, jobs[index].done)
        self.test_strides(jobs, count)
        self.test_jumps(jobs, count)
        for index in range(count):
            if not self.probes[index].risk < HIGHEST_RISK:
                self.probes[index].risk = HIGHEST_RISK
        return self.frames

    cdef void test_strides(self, const Job* jobs, int count) noexcept nogil:
        cdef double excess, harmless = HARMLESS * self.margin
        cdef Probe* probe
        cdef State* state
        cdef int index, side
        for index in range(count):
            probe = &self.probes[index]
            probe.tested = not probe.rejected and is_eventful(self.problem.world, &probe.start, jobs[index].state)
            for side in range(2 * probe.tested):
                memcpy(probe.twins[side], probe.twins[TRUE_TWIN], self.problem.world.state_size)
                disturb(self.problem.world, probe.twins[side], self.margin * (2 * side - 1))
                self.queue[self.queued] = jobs[index]
                self.queue[self.queued].state, self.queued = probe.twins[side], self.queued + 1
        self.play_queue()
        for index in range(count):
            probe, state = &self.probes[index], jobs[index].state
            probe.tested = probe.tested and (grazes(probe, state) or spread(self.problem, probe, state) > harmless)
            if probe.tested:
                memcpy(probe.twins[TRUE_TWIN], state, self.problem.world.state_size)
                for side in range(3):
                    self.queue_idle(probe.twins[side], SECOND_LOOK)
        self.play_queue()
        for index in range(count):
            probe = &self.probes[index]
            if probe.tested and grazes(probe, jobs[index].state):
                probe.rejected = True
            elif probe.tested:
                excess = spread(self.problem, probe, probe.twins[TRUE_TWIN]) - harmless
                probe.risk += self.margin * min(max(excess, 0.0), <double>WIDEST_SPREAD)

    cdef void test_jumps(self, const Job* jobs, int count) noexcept nogil:
        cdef Probe* probe
        cdef State* state
        cdef int index, side, hop
        for index in range(count):
            probe, state = &self.probes[index], jobs[index].state
            probe.tested = self.problem.controls[CIRCLE] and not probe.rejected and state.status == RUNNING and (
                state.characters[CIRCLE].body.vy < min(probe.start.poses[CIRCLE].vy - JUMP_GAIN, -RISING_SPEED)
            )
            for side in range(3 * probe.tested):
                memcpy(probe.twins[side], state, self.problem.world.state_size)
                probe.twins[side].airtime = JUMP_WINDOW
                if side != TRUE_TWIN:
                    probe.twins[side].characters[CIRCLE].body.vx += (
                        (2 * side - 1) * self.margin * takeoff_error(&probe.start.poses[CIRCLE])
                    )
        for hop in range(MOST_HOPS):
            for index in range(count):
                for side in range(3 * self.probes[index].tested):
                    state = self.probes[index].twins[side]
                    if state.status == RUNNING and (hop == 0 or state.airtime >= JUMP_WINDOW):
                        self.queue_idle(state, HOP)
                        state.airtime = JUMP_WINDOW
            if not self.play_queue():
                break
        for index in range(count):
            probe = &self.probes[index]
            for side in range(2 * probe.tested):
                probe.risk += BAD_LANDING * self.margin * lands_elsewhere(probe.twins[side], probe.twins[TRUE_TWIN])

    cdef void queue_idle(self, State* state, int frames) noexcept nogil:
        cdef Job* job = &self.queue[self.queued]
        job.state, job.stride, job.frames, job.rows = state, 0, frames, NULL
        job.circle_moves = job.rectangle_moves = &self.no_move
        self.queued += 1

    cdef bint play_queue(self) noexcept nogil:
        """False if it was empty."""
        cdef int index, count = self.queued
        run_jobs(self.problem.world, self.stepper, self.queue, count)
        for index in range(count):
            self.frames += self.queue[index].done
        self.queued = 0
        return count > 0
