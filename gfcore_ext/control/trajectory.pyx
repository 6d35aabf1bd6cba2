"""Records what a sequence of moves does, and measures a state's progress by the frame that it is most like."""

from libc.math cimport fabs, hypot, sqrt
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from gfcore_ext.control.problem cimport achieved, move_of
from gfcore_ext.control.snapshot cimport Pose, snapshot_of
from gfcore_ext.core.array cimport array_append, array_free
from gfcore_ext.core.bits cimport bit, lowest_bit
from gfcore_ext.core.budget cimport is_spent
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, JUMP, RECTANGLE, RUNNING, Body, Character, Shape

cdef enum:
    CHECKPOINT_FRAMES = 32
    BEHIND = 12          # frames by which a match may move in one stride
    AHEAD = 60
    CONTACT_GAP = 2      # px
    IMPACT_SPEED = 75    # px/s: a change of vertical speed in one frame; a third of it sideways

cdef float PER_PIXEL = 0.5, PER_SPEED = 0.15, PER_CIRCLE_SPIN = 2, PER_RECTANGLE_SPIN = 3
cdef float PER_SIZE = 0.15, PER_TILT = 25
cdef float SQUARED_DISTANCE_PER_FRAME = 10  # of two frames that are about as like a state, the later is its match
cdef float FRAMES_PER_DISTANCE = 1.2


cdef inline Features features_of(const State* state, int who) noexcept nogil:
    cdef const Character* character = &state.characters[who]
    cdef const Body* body = &character.body
    cdef Features features = Features([
        body.x * PER_PIXEL, body.y * PER_PIXEL, body.vx * PER_SPEED, body.vy * PER_SPEED, body.spin * PER_CIRCLE_SPIN,
        0, 0, 0,
    ])
    if who == RECTANGLE:
        features.values[4] = body.spin * PER_RECTANGLE_SPIN
        features.values[5], features.values[6] = character.reach[0] * PER_SIZE, character.reach[1] * PER_SIZE
        features.values[7] = character.shape.sin * character.shape.cos * PER_TILT
    return features


cdef inline double distance_to(const State* state, int who, double x, double y) noexcept nogil:
    """Roughly, from a character's outline to a point."""
    cdef const Character* character = &state.characters[who]
    cdef double across = fabs(character.body.x - x), down = fabs(character.body.y - y)
    if who == CIRCLE:
        return hypot(across, down) - character.shape.width / 2
    return hypot(max(across - character.reach[0], 0.0), max(down - character.reach[1], 0.0))


cdef inline int achiever_of(const Problem* problem, const State* state, int target) noexcept nogil:
    if problem.destination.wanted:
        return problem.destination.who
    if not (problem.world.plays[CIRCLE] and problem.world.plays[RECTANGLE]):
        return problem.world.plays[RECTANGLE]
    cdef const Shape* diamond = &problem.world.shapes[FIRST_DIAMOND + target]
    return distance_to(state, RECTANGLE, diamond.x, diamond.y) < distance_to(state, CIRCLE, diamond.x, diamond.y)


cdef class Trajectory:
    def __dealloc__(self):
        array_free(&self.waypoints)
        array_free(&self.checkpoints)
        free(self.end)

    cdef bint start(self, const Problem* problem, const State* state) noexcept nogil:
        cdef void* end = realloc(self.end, problem.world.state_size)
        if end == NULL:
            return False
        if self.problem.world != problem.world:
            array_free(&self.checkpoints)  # its capacity counts states of another size
        self.end, self.problem = <State*>memcpy(end, state, problem.world.state_size), problem[0]
        self.length = self.waypoints.count = self.checkpoints.count = 0
        return self.add_waypoint()

    cdef bint add_waypoint(self) noexcept nogil:
        """Record `end` as frame `length`."""
        cdef const State* state = self.end
        cdef const Character* circle = &state.characters[CIRCLE]
        cdef void* checkpoint
        cdef uint64_t new
        cdef int who
        if self.length == self.checkpoints.count * CHECKPOINT_FRAMES:
            checkpoint = array_append(&self.checkpoints, self.problem.world.state_size)
            if checkpoint == NULL:
                return False
            memcpy(checkpoint, state, self.problem.world.state_size)
        cdef Waypoint* waypoint = <Waypoint*>array_append(&self.waypoints, sizeof(Waypoint))
        if waypoint == NULL:
            return False
        if self.length:
            waypoint[0] = (waypoint - 1)[0]
        else:
            memset(waypoint, 0, sizeof(Waypoint))
            waypoint.achieved = achieved(&self.problem, state)
        waypoint.snapshot, waypoint.moves = snapshot_of(state), 0
        for who in range(2):
            waypoint.features[who] = features_of(state, who)
        if distance_to(state, RECTANGLE, circle.body.x, circle.body.y) < circle.shape.width / 2 + CONTACT_GAP:
            waypoint.last_needed[CIRCLE] = waypoint.last_needed[RECTANGLE] = self.length
        new = achieved(&self.problem, state) & ~waypoint.achieved
        waypoint.achieved |= new
        while new:
            who = achiever_of(&self.problem, state, lowest_bit(new))
            waypoint.takes[who] |= bit(lowest_bit(new))
            self.achieved_at[lowest_bit(new)] = waypoint.last_needed[who] = self.length
            new &= new - 1
        return True

    cdef bint follow(self, const uint8_t* moves, int count, Budget* budget) noexcept nogil:
        cdef int shared = 0
        while shared < min(count, self.length) and waypoint_at(self, shared).moves == moves[shared]:
            shared += 1
        if shared < self.length:
            self.state_at(shared, self.end, budget)
            self.length, self.waypoints.count = shared, shared + 1
            self.checkpoints.count, waypoint_at(self, shared).moves = shared // CHECKPOINT_FRAMES + 1, 0
        while self.length < count and self.end.status == RUNNING:
            if budget.frames <= 0 or self.length % CHECKPOINT_FRAMES == 0 and is_spent(budget):
                return False
            waypoint_at(self, self.length).moves = moves[self.length]
            advance(
                self.problem.world, self.end, move_of(moves[self.length], CIRCLE),
                move_of(moves[self.length], RECTANGLE), 1,
            )
            self.length, budget.frames = self.length + 1, budget.frames - 1
            if not self.add_waypoint():
                self.length -= 1
                self.state_at(self.length, self.end, budget)
                budget.frames = 0
                return False
        return True

    cdef void state_at(self, int frame, State* state, Budget* budget) noexcept nogil:
        cdef size_t size = self.problem.world.state_size
        cdef int last = min(max(frame, 0), self.length), first = last - last % CHECKPOINT_FRAMES
        cdef uint8_t moves
        if last == self.length and state != self.end:
            memcpy(state, self.end, size)
            return
        memcpy(state, <char*>self.checkpoints.items + first // CHECKPOINT_FRAMES * size, size)
        for frame in range(first, last):
            moves = waypoint_at(self, frame).moves
            advance(self.problem.world, state, move_of(moves, CIRCLE), move_of(moves, RECTANGLE), 1)
        budget.frames -= last - first

    cdef float frames_to_go(self, const State* state, uint64_t done, int who, int* place) noexcept nogil:
        cdef const Waypoint* waypoints = waypoint_at(self, 0)
        cdef Features own = features_of(state, who)
        cdef const float* other
        cdef uint64_t owed = waypoints[self.length].takes[who] & ~done
        cdef int frame, index, end = waypoints[self.length].last_needed[who], last = min(place[0] + AHEAD, end)
        cdef float distance, nearest = 0, least = 1e30
        if place[0] >= end and not owed:
            return 0
        while owed:  # no match may pass a target that is still to go
            last = min(last, self.achieved_at[lowest_bit(owed)] - 1)
            owed &= owed - 1
        for frame in range(max(min(place[0], last) - BEHIND, 0), last + 1):
            other = &waypoints[frame].features[who].values[0]
            distance = 0
            for index in range(FEATURES):
                distance += (own.values[index] - other[index]) * (own.values[index] - other[index])
            if distance - SQUARED_DISTANCE_PER_FRAME * frame < least:
                least, nearest, place[0] = distance - SQUARED_DISTANCE_PER_FRAME * frame, distance, frame
        return end - place[0] + FRAMES_PER_DISTANCE * sqrt(nearest)

    cdef bint has_impact(self, int frame) noexcept nogil:
        cdef const Waypoint* waypoint = waypoint_at(self, frame)
        cdef const Pose* before
        cdef const Pose* after
        cdef int who
        for who in range(2):
            before = &waypoint.snapshot.poses[who]
            after = &waypoint_at(self, frame + 1).snapshot.poses[who]
            if fabs(after.vx - before.vx) > IMPACT_SPEED / 3.0 or fabs(after.vy - before.vy) > IMPACT_SPEED and (
                move_of(waypoint.moves, who) != JUMP or before.vy > IMPACT_SPEED
            ):
                return True
        return False
