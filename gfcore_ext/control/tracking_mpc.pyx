"""Model-predictive control along a trajectory, by random shooting.

The draft holds the moves for the next second or so, at first the trajectory's own. It is rolled out from the estimated
state, and costs the gap to the trajectory at the end of each segment. Random variants replace it when they cost less.
A variant starts from the draft's state just before its first edit, and is dropped once it costs as much as the draft.
"""

from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memmove

from gfcore_ext.control.edits cimport SEGMENT, drop_frame, edit
from gfcore_ext.control.problem cimport is_reached, move_of, pack
from gfcore_ext.control.snapshot cimport Snapshot, gap, snapshot_of
from gfcore_ext.control.trajectory cimport waypoint_at
from gfcore_ext.core.array cimport array_extend, array_free, array_reserve
from gfcore_ext.core.budget cimport is_spent
from gfcore_ext.core.random cimport random_below, random_unit
from gfcore_ext.physics.batch cimport Job, new_stepper, run_jobs
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE

cdef enum:                   # gaps, in pixels
    ON_COURSE = 3
    SLACK = 4                # smaller ones hardly count
    UNEASY = 20
    ASTRAY = 55
    MISSED = 80              # what a missing diamond counts as
    FAR = 120                # none counts for more: what follows a mishap says little

cdef enum:                   # frames
    CIRCLE_HORIZON = 300     # a lone circle cannot be steered in flight, and is cheap to simulate
    RECTANGLE_HORIZON = 54
    GRACE = 2 * SEGMENT      # by which a diamond may be late
    TOO_LATE = 24            # to steer clear of going astray
    PERSISTENCE = 6          # for which that must have held
    REST = 3                 # between rollouts while all is well

cdef enum:
    ASTRAY_SEGMENTS = 3
    FRUITLESS_ROUNDS = 3
    RESTORING = 12           # one variant in so many goes back to the planned moves
    EDIT_SPACING = 6         # segments

cdef double FRAME_COST = 0.5
cdef double FADING = 0.7, TRUST_AFTER_IMPACT = 0.35, LEAST_TRUST = 0.1
cdef double EDITED_SHARE = 0.7                 # of the horizon, in which a variant's first edit lies
cdef double LEAST_GAIN = 0.02, GOOD_GAIN = 0.1  # a smaller gain than the first is likely to be luck


cdef class TrackingMpc:
    def __cinit__(self):
        self.trajectory = Trajectory()

    def __dealloc__(self):
        free(self.stepper)
        free(self.draft)
        array_free(&self.states)
        array_free(&self.plan)

    cdef bint start(self, const Problem* problem, const State* state, const uint8_t* moves, int count) noexcept nogil:
        cdef int index
        self.problem, self.origin, self.resting, self.failing, self.plan.count = problem[0], 0, 0, 0, 0
        self.horizon = (RECTANGLE_HORIZON if problem.world.plays[RECTANGLE] else CIRCLE_HORIZON) // SEGMENT
        cdef size_t size = (self.horizon + 1) * <size_t>problem.world.state_size
        if self.stepper == NULL:
            self.stepper = new_stepper(True)
        if self.draft == NULL:
            self.draft = <Trial*>calloc(VARIANTS + 1, sizeof(Trial))
        if not (
            count > 0 and self.stepper and self.draft and array_reserve(&self.states, (VARIANTS + 1) * size, 1)
            and array_extend(&self.plan, count, 1) and self.trajectory.start(problem, state)
        ):
            return False
        memcpy(self.plan.items, moves, count)
        for index in range(VARIANTS + 1):
            self.draft[index].states = <char*>self.states.items + index * size
        for index in range(self.horizon):
            self.draft.segments[index] = self.planned_segment(index)
        return True

    cdef bint decide(self, const State* state, Budget* budget, uint8_t* moves) noexcept nogil:
        cdef Segment* segments = self.draft.segments
        cdef int needed = max(min(self.origin + (self.horizon + 1) * SEGMENT, self.plan.count), self.trajectory.length)
        if self.resting:
            self.resting -= 1
        elif self.trajectory.follow(<uint8_t*>self.plan.items, needed, budget):
            self.mend(state, budget)
        while segments.count == 0:
            memmove(segments, segments + 1, (self.horizon - 1) * sizeof(Segment))
            self.origin += SEGMENT
            segments[self.horizon - 1] = self.planned_segment(self.horizon - 1)
        moves[0] = pack(segments.moves[CIRCLE][0], segments.moves[RECTANGLE][0])
        drop_frame(segments, 0)
        return self.failing < PERSISTENCE and self.origin < self.plan.count + GRACE

    cdef void mend(self, const State* state, Budget* budget) noexcept nogil:
        cdef double before
        memcpy(self.draft.states, state, self.problem.world.state_size)
        self.draft.played = 0
        self.weigh_segments()
        while self.play_segments(self.draft, 1, INFINITY, budget):
            pass
        self.ahead = self.draft.played
        cdef int rounds = 1 if self.frames_until_astray(UNEASY) == NEVER else FRUITLESS_ROUNDS
        while rounds and self.mean_gap() > ON_COURSE and not is_spent(budget):
            before = self.mean_gap()
            self.improve(budget)
            rounds -= self.mean_gap() > (1 - GOOD_GAIN) * before
        if self.frames_until_astray(UNEASY) == NEVER:
            self.resting = REST if self.mean_gap() < ON_COURSE else 0
        self.failing = self.failing + 1 if self.frames_until_astray(ASTRAY) <= TOO_LATE else 0

    cdef State* state_at(self, const Trial* trial, int segment) noexcept nogil:
        return <State*>(trial.states + segment * self.problem.world.state_size)

    cdef Segment planned_segment(self, int segment) noexcept nogil:
        """Past the end of the plan, its last moves go on."""
        cdef Segment planned
        cdef int frame, who
        cdef uint8_t moves
        planned.count = SEGMENT
        for frame in range(SEGMENT):
            moves = (<uint8_t*>self.plan.items)[min(self.origin + segment * SEGMENT + frame, self.plan.count - 1)]
            for who in range(2):
                planned.moves[who][frame] = move_of(moves, who)
        return planned

    cdef void weigh_segments(self) noexcept nogil:
        """Trust fades with time, and falls at each impact. The look ahead ends where little is left."""
        cdef int frame, first = 0
        cdef double trust = 1
        self.ahead = 0
        while self.ahead == 0 or (
            self.ahead < self.horizon and trust > LEAST_TRUST and first + SEGMENT < self.plan.count + GRACE
        ):
            first = self.origin + self.ahead * SEGMENT
            for frame in range(first, first + SEGMENT if self.ahead else 0):
                if self.trajectory.has_impact(frame):
                    trust *= TRUST_AFTER_IMPACT
                    break
            self.weights[self.ahead] = trust * (1 - FADING * self.ahead / self.horizon)
            self.ahead += 1

    cdef void judge_segment(self, Trial* trial) noexcept nogil:
        cdef int segment = trial.played, frame = self.origin + (segment + 1) * SEGMENT, last = self.trajectory.length
        cdef const State* state = self.state_at(trial, segment + 1)
        cdef Snapshot snapshot = snapshot_of(state)
        cdef double off = 0, weight = self.weights[segment]
        if not is_reached(&self.problem, state):
            if frame <= last:
                off = gap(self.problem.controls, &snapshot, &waypoint_at(self.trajectory, frame).snapshot)
            off = off if off < FAR else <double>FAR
            if waypoint_at(self.trajectory, frame - GRACE).snapshot.taken & ~snapshot.taken:
                off += MISSED
                weight *= self.horizon / 4.0 if frame >= last + GRACE else 1  # no later segment will count the loss
        trial.gaps[segment] = off
        trial.costs[segment + 1] = (
            trial.costs[segment] + weight * off * off / (off + SLACK) + FRAME_COST * trial.segments[segment].count
        )
        trial.played += 1

    cdef bint play_segments(self, Trial* trials, int count, float bound, Budget* budget) noexcept nogil:
        """Play one more segment of each trial that is unfinished and cheaper than `bound`. False if there is none."""
        cdef Job jobs[VARIANTS]
        cdef Trial* playing[VARIANTS]
        cdef Trial* trial
        cdef Job* job
        cdef int index, started = 0
        for index in range(0 if is_spent(budget) else count):
            trial, job = &trials[index], &jobs[started]
            if trial.played < self.ahead and trial.costs[trial.played] < bound:
                job.state, job.stride, job.rows = self.state_at(trial, trial.played + 1), 1, NULL
                job.circle_moves = trial.segments[trial.played].moves[CIRCLE]
                job.rectangle_moves = trial.segments[trial.played].moves[RECTANGLE]
                job.frames = trial.segments[trial.played].count
                memcpy(job.state, self.state_at(trial, trial.played), self.problem.world.state_size)
                budget.frames -= max(job.frames, 1)
                playing[started], started = trial, started + 1
        run_jobs(self.problem.world, self.stepper, jobs, started)
        for index in range(started):
            self.judge_segment(playing[index])
        return started > 0

    cdef void vary(self, Trial* variant) noexcept nogil:
        cdef int count = self.ahead, segment, who
        cdef double share = random_unit(&self.random)  # squared below, since the near future is surer
        memcpy(variant.segments, self.draft.segments, count * sizeof(Segment))
        segment = variant.first = variant.played = <int>(share * share * count * EDITED_SHARE)
        memcpy(self.state_at(variant, segment), self.state_at(self.draft, segment), self.problem.world.state_size)
        variant.costs[segment] = self.draft.costs[segment]
        if segment and random_below(&self.random, RESTORING) == 0:  # earlier edits may have answered a false forecast
            for segment in range(segment, count):
                variant.segments[segment] = self.planned_segment(segment)
            return
        while segment < count:
            who = random_below(&self.random, 2)
            who = who if self.problem.controls[who] else 1 - who
            edit(&self.random, &variant.segments[segment], count - segment, who)
            if random_below(&self.random, 2):
                return
            segment += random_below(&self.random, EDIT_SPACING)

    cdef void improve(self, Budget* budget) noexcept nogil:
        """Try a round of variants, and adopt the best."""
        cdef Trial* variants = self.draft + 1
        cdef const Trial* best = NULL
        cdef int index, count = self.ahead
        cdef int most = VARIANTS // 2 if self.problem.world.plays[RECTANGLE] else <int>VARIANTS  # its frames cost more
        cdef int tried = min(max(budget.frames // (count * SEGMENT), 2), most)
        cdef float bound = self.draft.costs[count] * (1 - LEAST_GAIN) - 1
        for index in range(tried):
            self.vary(&variants[index])
        while self.play_segments(variants, tried, bound, budget):
            pass
        for index in range(tried):
            if variants[index].played == count and variants[index].costs[count] < bound:
                best, bound = &variants[index], variants[index].costs[count]
        if best == NULL:
            return
        index, count = best.first, count - best.first
        memcpy(&self.draft.segments[index], &best.segments[index], count * sizeof(Segment))
        memcpy(&self.draft.costs[index + 1], &best.costs[index + 1], count * sizeof(float))
        memcpy(&self.draft.gaps[index], &best.gaps[index], count * sizeof(float))
        cdef size_t size = count * self.problem.world.state_size
        memcpy(self.state_at(self.draft, index + 1), self.state_at(best, index + 1), size)

    cdef double mean_gap(self) noexcept nogil:
        cdef double total = 0, weight = 0
        cdef int segment
        for segment in range(self.draft.played):
            total, weight = total + self.weights[segment] * self.draft.gaps[segment], weight + self.weights[segment]
        return total / weight if weight else 0

    cdef int frames_until_astray(self, float tolerance) noexcept nogil:
        """When the last rollout left the trajectory by more than so many pixels and stayed away; or NEVER."""
        cdef int segment, astray = 0
        for segment in range(self.draft.played):
            astray = astray + 1 if self.draft.gaps[segment] > tolerance else 0
            if astray == ASTRAY_SEGMENTS or astray and self.origin + (segment + 1) * SEGMENT >= self.plan.count + GRACE:
                return (segment + 1 - astray) * SEGMENT
        return NEVER
