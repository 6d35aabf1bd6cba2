"""Margin for the solver's searches, and a way for them to end on a course instead of at the last diamond.

Each eventful stride is also played by two twins that start a few pixels to either side, and each jump by two that
leave a little faster and slower. A stride that takes a diamond which a twin misses is refused. One whose twins end up
elsewhere is charged frames on the state's own clock, so a search for the earliest finish trades time against risk.
"""

from libc.math cimport fabs
from libc.stdlib cimport abs, free, malloc
from libc.string cimport memcpy

from gfcore_ext.physics.batch cimport run_jobs
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, COMPLETE, DIVERGED, RUNNING
from gfcore_ext.solver.hazards cimport AIRBORNE, disturb, is_eventful, takeoff_error, trickery
from gfcore_ext.control.distance cimport gap, snapshot_of

cdef enum:
    TRUE_TWIN = 2
    SECOND_LOOK = 8      # frames in which a twin that is merely late catches up
    HOP = 16             # frames between looks at a flight; fewer than it takes to be airborne again
    MOST_HOPS = 26
    DEAREST = 2000       # frames

cdef enum:               # for each pixel of margin
    HARMLESS = 4         # pixels of spread that steering mends; each one more is charged a frame,
    WIDEST_SPREAD = 50   # up to so many
    BAD_LANDING = 30     # frames


cdef inline double spread(const World* world, const Probe* probe, const State* state) noexcept nogil:
    cdef Snapshot middle = snapshot_of(state), one = snapshot_of(probe.twins[0]), other = snapshot_of(probe.twins[1])
    return max(gap(world, &middle, &one), gap(world, &middle, &other))


cdef inline bint grazes(const Probe* probe, const State* state) noexcept nogil:
    return state.taken & ~(probe.twins[0].taken & probe.twins[1].taken) != 0


cdef inline bint lands_elsewhere(const State* twin, const State* true) noexcept nogil:
    return true.taken & ~twin.taken != 0 or true.status == RUNNING and (
        fabs(twin.characters[CIRCLE].body.y - true.characters[CIRCLE].body.y) > 40
        or fabs(twin.characters[CIRCLE].body.vx - true.characters[CIRCLE].body.vx) > 60
        or abs(twin.frame - true.frame) > HOP
    )


cdef class RobustnessCheck:
    """For one search. `margin` is the twins' offset, in pixels.

    With a `course`, a state that could be steered along it counts as finishing when the course does. The course's
    frames from `barred` to before `allowed` are no way in.
    """

    def __cinit__(
        self, CompiledWorld world not None, double margin, Trajectory course=None, int barred=0, int allowed=0
    ):
        cdef int index
        if not 0 <= margin <= 100 or course is not None and course.world != &world.world:
            raise ValueError("the margin is out of range, or the course is of another level")
        self.memory = <char*>malloc(3 * MAX_WAVE * world.world.state_size)
        if self.memory == NULL:
            raise MemoryError
        for index in range(3 * MAX_WAVE):
            self.probes[index // 3].twins[index % 3] = <State*>(self.memory + index * world.world.state_size)
        self.owner, self.world, self.margin = world, &world.world, margin
        self.course, self.barred, self.allowed = course, barred, allowed

    def __dealloc__(self):
        free(self.memory)

    def entry(self, CompiledState state not None):
        """The course's frame at which a state rejoins it, or None."""
        if self.course is None:
            return None
        cdef Snapshot snapshot = snapshot_of(state.open_in(self.course.world))
        cdef int frame = self.course.find_entry(&snapshot, self.barred, self.allowed)
        return frame if frame >= 0 else None

    cdef void note_start(self, int index, const State* state) noexcept nogil:
        self.probes[index].start, self.probes[index].risk = snapshot_of(state), 0
        memcpy(self.probes[index].twins[TRUE_TWIN], state, self.world.state_size)

    cdef int vet(self, Stepper* stepper, const Job* jobs, int count, int bound) noexcept nogil:
        cdef Probe* probe
        cdef State* state
        cdef int index
        self.stepper, self.frames = stepper, 0
        if self.margin > 0:
            self.test_strides(jobs, count)
            self.test_jumps(jobs, count)
        for index in range(count):
            probe, state = &self.probes[index], jobs[index].state
            if state.status == RUNNING:
                probe.risk += self.margin * trickery(self.world, &probe.start, state, jobs[index].done)
                state.frame += <int>probe.risk if probe.risk < DEAREST else DEAREST
                if self.course is not None:
                    self.rejoin(state, bound)
        return self.frames

    cdef void test_strides(self, const Job* jobs, int count) noexcept nogil:
        cdef double excess, harmless = HARMLESS * self.margin
        cdef Probe* probe
        cdef State* state
        cdef int index, side
        for index in range(count):
            probe = &self.probes[index]
            probe.tested = is_eventful(self.world, &probe.start, jobs[index].state)
            for side in range(2 * probe.tested):
                memcpy(probe.twins[side], probe.twins[TRUE_TWIN], self.world.state_size)
                disturb(self.world, probe.twins[side], self.margin * (2 * side - 1))
                self.queue[self.queued] = jobs[index]
                self.queue[self.queued].state, self.queued = probe.twins[side], self.queued + 1
        self.play_queue()
        for index in range(count):
            probe, state = &self.probes[index], jobs[index].state
            probe.tested = probe.tested and (grazes(probe, state) or spread(self.world, probe, state) > harmless)
            if probe.tested:
                memcpy(probe.twins[TRUE_TWIN], state, self.world.state_size)
                for side in range(3):
                    self.queue_idle(probe.twins[side], SECOND_LOOK)
        self.play_queue()
        for index in range(count):
            probe = &self.probes[index]
            if probe.tested and grazes(probe, jobs[index].state):
                jobs[index].state.status = DIVERGED
            elif probe.tested:
                excess = spread(self.world, probe, probe.twins[TRUE_TWIN]) - harmless
                probe.risk += self.margin * min(max(excess, 0.0), <double>WIDEST_SPREAD)

    cdef void test_jumps(self, const Job* jobs, int count) noexcept nogil:
        cdef Probe* probe
        cdef State* state
        cdef int index, side, hop
        for index in range(count):
            probe, state = &self.probes[index], jobs[index].state
            probe.tested = self.world.plays[CIRCLE] and state.status == RUNNING and (
                state.characters[CIRCLE].body.vy < min(probe.start.poses[CIRCLE].vy - 100, -250)
            )
            for side in range(3 * probe.tested):
                memcpy(probe.twins[side], state, self.world.state_size)
                probe.twins[side].airtime = AIRBORNE
                if side != TRUE_TWIN:
                    probe.twins[side].characters[CIRCLE].body.vx += (
                        (2 * side - 1) * self.margin * takeoff_error(&probe.start.poses[CIRCLE])
                    )
        for hop in range(MOST_HOPS):
            for index in range(count):
                for side in range(3 * self.probes[index].tested):
                    state = self.probes[index].twins[side]
                    if state.status == RUNNING and (hop == 0 or state.airtime >= AIRBORNE):
                        self.queue_idle(state, HOP)
                        state.airtime = AIRBORNE
            if not self.play_queue():
                break
        for index in range(count):
            probe = &self.probes[index]
            for side in range(2 * probe.tested):
                probe.risk += BAD_LANDING * self.margin * lands_elsewhere(probe.twins[side], probe.twins[TRUE_TWIN])

    cdef void queue_idle(self, State* state, int frames) noexcept nogil:
        self.queue[self.queued] = Job(state, &self.no_move, &self.no_move, 0, frames, NULL, 0)
        self.queued += 1

    cdef bint play_queue(self) noexcept nogil:
        """False if it was empty."""
        cdef int index, count = self.queued
        run_jobs(self.world, self.stepper, self.queue, count)
        for index in range(count):
            self.frames += self.queue[index].done
        self.queued = 0
        return count > 0

    cdef void rejoin(self, State* state, int bound) noexcept nogil:
        cdef Snapshot snapshot = snapshot_of(state)
        cdef int entry = self.course.find_entry(&snapshot, self.barred, self.allowed)
        if entry >= 0 and state.frame + self.course.length - entry < bound:
            state.frame += self.course.length - entry
            state.taken, state.status = self.world.all_diamonds, COMPLETE
