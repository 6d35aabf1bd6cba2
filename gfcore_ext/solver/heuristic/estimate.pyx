"""Estimates of the frames to go, from a chain of fields along one order of the diamonds."""

from libc.math cimport fabs
from libc.stdlib cimport free, malloc

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.types cimport CIRCLE, FLATTER, NOTHING, RECTANGLE, ROW_SIZE, TALLER, Body, write_row
from gfcore_ext.solver.heuristic.cost_field cimport UNREACHED, Way, frames_at
from gfcore_ext.solver.heuristic.landing cimport Landing, forecast
from gfcore_ext.solver.heuristic.lattice cimport FREE, NO_POINT, point_at, x_of, y_of

cdef enum:             # in frames
    PER_DIAMOND = 40   # so that taking one never looks worse than hovering beside it
    MOUNTING = 250     # for the circle to get onto the rectangle

cdef enum:
    NOTICE = 40        # lattice steps before a narrow place, within which the rectangle's shape counts


cdef inline int sign_of(float value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline float misfit(const State* state, const Way* way, int* morph) noexcept nogil:
    """The frames that the rectangle is from a shape that fits the next narrow place. Sets the move that would help."""
    cdef int axis = way.limits[1] != 0
    cdef float excess = 2 * state.characters[RECTANGLE].reach[axis] + 4 - max(way.limits[axis], 57)
    if way.limits[axis] == 0 or way.to_limit >= NOTICE or not excess > 0:
        return 0
    morph[0] = FLATTER if axis else TALLER
    return 0.6 * excess


cdef inline float ask(UserHeuristic heuristic, const State* state) noexcept nogil:
    cdef float row[ROW_SIZE]
    write_row(state, row)
    return 100 * heuristic(row, state.taken)


cdef class Heuristic:
    """`subgoals` are (diamond, whether the rectangle takes it, frames of that leg), in order.

    `heuristic` is 0, or the address of a C function that replaces the estimate. Call `build` until it returns True.
    """

    def __cinit__(self, RelaxedModel chart not None, subgoals, size_t heuristic=0):
        cdef int diamond
        cdef bint rectangle
        self.chart, self.heuristic = chart, <UserHeuristic>heuristic
        for diamond, rectangle, frames in subgoals:
            if not 0 <= diamond < chart.world.diamond_count or (self.own[0] | self.own[1]) & bit(diamond):
                raise ValueError("each subgoal must name a different diamond of the level")
            self.subgoals[self.count].diamond, self.subgoals[self.count].who = diamond, rectangle
            self.subgoals[self.count].frames = frames
            self.own[rectangle] |= bit(diamond)
            self.count += 1

    def __dealloc__(self):
        cdef int index
        for index in range(self.count):
            free(self.subgoals[index].field)

    def build(self):
        """Build one more field, which takes about a millisecond. True once all are built."""
        cdef int index = self.count - 1 - self.built, later
        cdef const CostField* onward = NULL
        cdef CostField* field
        cdef bint fits
        if index < 0:
            return True
        cdef Subgoal* subgoal = &self.subgoals[index]
        for later in range(self.count - 1, index, -1):
            if self.subgoals[later].who == subgoal.who:
                onward = self.subgoals[later].field
        field = <CostField*>malloc(sizeof(CostField))
        with nogil:
            fits = field != NULL and self.chart.lead_to(subgoal.who, subgoal.diamond, onward, field)
        if fits and subgoal.field == NULL:
            subgoal.field = field
            self.built += 1
        else:
            free(field)
        if not fits:
            raise MemoryError
        return self.built == self.count

    cdef float tour(self, int who, uint64_t taken, float x, float y, float velocity, int* first) noexcept nogil:
        """One character's frames to go. `first` gets its next subgoal, or `count`."""
        cdef float frames = 0
        cdef int index
        cdef const Subgoal* subgoal
        first[0] = self.count
        for index in range(self.count):
            subgoal = &self.subgoals[index]
            if subgoal.who != who:
                continue
            if taken & bit(subgoal.diamond):
                if first[0] < index:  # taken out of turn, so part of its leg is saved
                    frames -= min(subgoal.frames, <float>300) / 2
                continue
            frames += PER_DIAMOND
            if first[0] == self.count:
                first[0] = index
                frames += frames_at(&self.chart.paces[who], subgoal.field, x, y, velocity)
        return frames

    cdef Estimate judge(self, const State* state) noexcept nogil:
        cdef const Body* rectangle = &state.characters[RECTANGLE].body
        cdef Landing landing = Landing(0, 0, 0, 0, state.taken, False)
        cdef Estimate estimate
        cdef float frames[2]
        cdef int first[2]
        cdef const Way* way
        cdef float x = rectangle.x, y = rectangle.y + rectangle.vy / 10  # a fall under way counts
        if self.chart.world.plays[CIRCLE]:
            landing = forecast(self.chart.world, &self.chart.lattices[CIRCLE], state, self.own[CIRCLE])
        if not self.chart.lattices[RECTANGLE].flags[point_at(x, y)] & FREE:
            y = rectangle.y
        estimate = Estimate(0, [0, 0], NOTHING, landing.x, landing.y, landing.vx, landing.taken)
        frames[CIRCLE] = self.tour(CIRCLE, landing.taken, landing.x, landing.y, landing.vx, &first[CIRCLE])
        frames[CIRCLE] += 0.9 * landing.frames  # a little under, since a field underrates the jumps still to come
        frames[RECTANGLE] = self.tour(RECTANGLE, landing.taken, x, y, rectangle.vx, &first[RECTANGLE])

        # Whichever character's subgoal comes first may call on the other for help.
        if first[RECTANGLE] < self.count:
            way = &self.subgoals[first[RECTANGLE]].field.ways[point_at(x, y)]
            estimate.headings[RECTANGLE] = sign_of(way.run)
            frames[RECTANGLE] += misfit(state, way, &estimate.morph)
            if way.lift != NO_POINT and first[RECTANGLE] < first[CIRCLE]:
                frames[CIRCLE] += (fabs(x_of(way.lift) - landing.x) + fabs(y_of(way.lift) - landing.y)) / 2
        if first[CIRCLE] < self.count:
            way = &self.subgoals[first[CIRCLE]].field.ways[point_at(landing.x, landing.y)]
            estimate.headings[CIRCLE] = sign_of(way.run)
            if way.lift != NO_POINT and not landing.riding:
                frames[CIRCLE] += MOUNTING
            if way.lift != NO_POINT and first[CIRCLE] < first[RECTANGLE]:
                frames[RECTANGLE] += self.chart.frames_to_lift(way.lift, x, y, rectangle.vx)
                estimate.headings[RECTANGLE] = sign_of(x_of(way.lift) - x)

        # Both count, so that the one with time to spare still gets on with its work.
        estimate.frames = max(frames[0], frames[1]) + 0.7 * min(frames[0], frames[1])
        if self.heuristic != NULL:
            estimate.frames = ask(self.heuristic, state)
        if not -UNREACHED < estimate.frames < UNREACHED:
            estimate.frames = UNREACHED
        return estimate
