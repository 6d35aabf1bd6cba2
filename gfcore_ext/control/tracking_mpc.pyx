"""Model-predictive control along a course.

The draft holds the moves for the next second or so, at first the course's own. It is rehearsed from the estimated
state, and costs the gap to the course at the end of each leg. Random variants replace it when they cost less. A variant
starts from the draft's state just before its first edit, and is dropped once it has cost as much as the whole draft.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove

from gfcore_ext.core.clock cimport now
from gfcore_ext.core.random cimport random_below, random_unit
from gfcore_ext.physics.batch cimport new_stepper, run_jobs
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, COMPLETE, RECTANGLE
from gfcore_ext.control.trajectory cimport Waypoint
from gfcore_ext.control.edits cimport LEG, drop_frame, edit
from gfcore_ext.control.distance cimport Snapshot, gap, snapshot_of

cdef enum:
    GRACE = 2 * LEG      # frames by which a diamond may be late
    MISSED = 80          # the gap that a missing diamond counts as
    FAR = 120            # no gap counts for more: what follows a mishap says little
    SLACK = 4            # smaller gaps hardly count
    ASTRAY_LEGS = 3

cdef double HASTE = 0.5  # the cost of a frame
cdef double FADING = 0.7, TRUST_AFTER_KNOCK = 0.35, LEAST_TRUST = 0.1


cdef class TrackingMpc:
    """Follows `course` from its frame `first`, looking `horizon` frames ahead."""

    def __cinit__(self, Trajectory course not None, int first, int horizon, uint64_t seed):
        cdef int index
        cdef size_t size
        if course.world == NULL or not 0 <= first <= course.length or not LEG <= horizon <= LEG * MAX_LEGS:
            raise ValueError("the course is empty, or the frame or the horizon is out of range")
        self.origin, self.horizon, self.random.state = first, horizon // LEG, seed
        size = (self.horizon + 1) * <size_t>course.world.state_size
        self.stepper, self.memory = new_stepper(True), <char*>malloc((VARIANTS + 1) * size)
        if self.stepper == NULL or self.memory == NULL:
            raise MemoryError
        self.course, self.world, self.draft.states = course, course.world, self.memory
        for index in range(VARIANTS):
            self.variants[index].states = self.memory + (index + 1) * size
        for index in range(self.horizon):
            self.draft.legs[index] = self.planned_leg(index)

    def __dealloc__(self):
        free(self.stepper)
        free(self.memory)

    cdef int check(self) except -1:
        if self.busy:
            raise ValueError("the steering is at work in another thread")
        return 0

    cdef State* state_at(self, const Trial* trial, int leg) noexcept nogil:
        return <State*>(trial.states + leg * self.world.state_size)

    cdef void weigh_legs(self) noexcept nogil:
        """Trust fades with time, and falls at each knock. The look ahead ends where little is left."""
        cdef int frame, first = 0, last = self.course.length
        cdef double trust = 1
        self.ahead = 0
        while self.ahead == 0 or self.ahead < self.horizon and trust > LEAST_TRUST and first + LEG < last + GRACE:
            first = self.origin + self.ahead * LEG
            for frame in range(first, min(first + LEG, last)):
                if self.course.waypoints[frame].knock:
                    trust *= TRUST_AFTER_KNOCK if self.ahead else 1
                    break
            self.weights[self.ahead] = trust * (1 - FADING * self.ahead / self.horizon)
            self.ahead += 1

    cdef Leg planned_leg(self, int leg) noexcept nogil:
        """Past the end of the course, its last moves go on."""
        cdef const Waypoint* waypoint
        cdef Leg planned
        cdef int frame
        planned.count = LEG
        for frame in range(LEG):
            waypoint = &self.course.waypoints[max(min(self.origin + leg * LEG + frame, self.course.length - 1), 0)]
            planned.moves[CIRCLE][frame], planned.moves[RECTANGLE][frame] = waypoint.moves[0], waypoint.moves[1]
        return planned

    cdef void judge_leg(self, Trial* trial) noexcept nogil:
        cdef int leg = trial.played, frame = self.origin + (leg + 1) * LEG, last = self.course.length
        cdef const State* state = self.state_at(trial, leg + 1)
        cdef Snapshot snapshot = snapshot_of(state)
        cdef double off = 0, weight = self.weights[leg]
        if state.status != COMPLETE:
            off = gap(self.world, &snapshot, &self.course.waypoints[frame].snapshot) if frame <= last else 0
            off = off if off < FAR else <double>FAR
            if self.course.waypoints[min(max(frame - GRACE, 0), last)].snapshot.taken & ~snapshot.taken:
                off += MISSED
                weight *= self.horizon / 4.0 if frame >= last + GRACE else 1  # no later leg will count the loss
        trial.gaps[leg] = off
        trial.costs[leg + 1] = trial.costs[leg] + weight * off * off / (off + SLACK) + HASTE * trial.legs[leg].count
        trial.played += 1

    cdef bint play_legs(self, Trial* trials, int count, float bound) noexcept nogil:
        cdef Job jobs[VARIANTS]
        cdef Trial* playing[VARIANTS]
        cdef Trial* trial
        cdef Job* job
        cdef int index, started = 0
        for index in range(count):
            trial, job = &trials[index], &jobs[started]
            if trial.played < self.ahead and trial.costs[trial.played] < bound:
                job.state, job.stride, job.rows = self.state_at(trial, trial.played + 1), 1, NULL
                job.circle_moves = trial.legs[trial.played].moves[CIRCLE]
                job.rectangle_moves = trial.legs[trial.played].moves[RECTANGLE]
                job.frames = trial.legs[trial.played].count
                memcpy(job.state, self.state_at(trial, trial.played), self.world.state_size)
                self.frames += job.frames + 1
                playing[started], started = trial, started + 1
        run_jobs(self.world, self.stepper, jobs, started)
        for index in range(started):
            self.judge_leg(playing[index])
        return started > 0

    cdef void vary(self, Trial* variant) noexcept nogil:
        cdef int count = self.ahead, leg, who
        cdef double share = random_unit(&self.random)
        memcpy(variant.legs, self.draft.legs, count * sizeof(Leg))
        leg = variant.first = variant.played = <int>(share * share * count * 0.7)  # the near future is surer
        memcpy(self.state_at(variant, leg), self.state_at(&self.draft, leg), self.world.state_size)
        variant.costs[leg] = self.draft.costs[leg]
        if leg and random_below(&self.random, 12) == 0:  # earlier edits may have answered a false forecast
            for leg in range(leg, count):
                variant.legs[leg] = self.planned_leg(leg)
            return
        while leg < count:
            who = random_below(&self.random, 2)
            edit(&self.random, &variant.legs[leg], count - leg, who if self.world.plays[who] else 1 - who)
            leg += random_below(&self.random, 6) if random_below(&self.random, 2) else <unsigned int>count

    cdef void adopt(self, const Trial* variant) noexcept nogil:
        cdef int first = variant.first, count = variant.played - first
        memcpy(&self.draft.legs[first], &variant.legs[first], count * sizeof(Leg))
        memcpy(&self.draft.costs[first + 1], &variant.costs[first + 1], count * sizeof(float))
        memcpy(&self.draft.gaps[first], &variant.gaps[first], count * sizeof(float))
        memcpy(self.state_at(&self.draft, first + 1), self.state_at(variant, first + 1), count * self.world.state_size)

    def rehearse(self, CompiledState state not None):
        """Play the draft from the present state. Returns the frames simulated."""
        cdef int64_t before = self.frames
        self.check()
        memcpy(self.draft.states, state.open_in(self.world), self.world.state_size)
        self.draft.played, self.rehearsed, self.busy = 0, True, True
        with nogil:
            self.weigh_legs()
            while self.play_legs(&self.draft, 1, 1e30):
                pass
        self.busy = False
        return self.frames - before

    def improve(self, double seconds):
        """Try a round of variants of the rehearsed draft, for about `seconds` at most. Returns the frames simulated."""
        cdef int64_t before = self.frames
        cdef double end = now() + seconds
        cdef const Trial* best = NULL
        cdef int index, count = self.ahead
        cdef float bound = self.draft.costs[count] * 0.98 - 1  # a smaller gain is likely to be luck
        self.check()
        if not self.rehearsed:
            raise ValueError("the draft has not been rehearsed since the last move")
        self.busy = True
        with nogil:
            for index in range(VARIANTS):
                self.vary(&self.variants[index])
            while now() < end and self.play_legs(self.variants, VARIANTS, bound):
                pass
            for index in range(VARIANTS):
                if self.variants[index].played == count and self.variants[index].costs[count] < bound:
                    best, bound = &self.variants[index], self.variants[index].costs[count]
            if best != NULL:
                self.adopt(best)
        self.busy = False
        return self.frames - before

    def next_moves(self):
        """Take this frame's moves from the draft: the circle's and the rectangle's."""
        cdef Leg* legs = self.draft.legs
        self.check()
        while legs.count == 0:
            memmove(legs, legs + 1, (self.horizon - 1) * sizeof(Leg))
            self.origin = min(self.origin + LEG, self.course.length + GRACE)
            legs[self.horizon - 1] = self.planned_leg(self.horizon - 1)
        moves = legs.moves[CIRCLE][0], legs.moves[RECTANGLE][0]
        drop_frame(legs, 0)
        self.rehearsed = False
        return moves

    @property
    def frame(self):
        """About which of the course's frames has been reached."""
        return self.origin

    def mean_gap(self):
        """Over the last rehearsal, in pixels."""
        cdef double total = 0, weight = 1e-9
        cdef int leg
        self.check()
        for leg in range(self.draft.played):
            total, weight = total + self.weights[leg] * self.draft.gaps[leg], weight + self.weights[leg]
        return total / weight

    def frames_until_astray(self, float tolerance):
        """When the last rehearsal left the course by more than `tolerance` pixels and stayed away; or None."""
        cdef int leg, astray = 0
        self.check()
        for leg in range(self.draft.played):
            astray = astray + 1 if self.draft.gaps[leg] > tolerance else 0
            if astray == ASTRAY_LEGS or astray and self.origin + (leg + 1) * LEG >= self.course.length + GRACE:
                return (leg + 1 - astray) * LEG
        return None
