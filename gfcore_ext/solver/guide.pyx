"""Estimates of the frames to go, from a chain of fields along one order of the diamonds."""

from libc.stdlib cimport free, malloc

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, ROW_SIZE, Body, write_row
from gfcore_ext.solver.field cimport UNREACHED, Way, frames_at
from gfcore_ext.solver.flight cimport Landing, forecast
from gfcore_ext.solver.knobs cimport K
from gfcore_ext.solver.lattice cimport NO_POINT, point_at, x_of


cdef inline int sign_of(float value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef class Guide:
    """`errands` are (diamond, whether the rectangle takes it, frames of that leg), in order.

    `heuristic` is 0, or the address of a C function that replaces the estimate. Call `build` until it returns True.
    """

    def __cinit__(self, Chart chart not None, errands, size_t heuristic=0):
        cdef int diamond
        cdef bint rectangle
        self.chart, self.heuristic = chart, <Heuristic>heuristic
        for diamond, rectangle, frames in errands:
            if not 0 <= diamond < chart.world.diamond_count or (self.own[0] | self.own[1]) & bit(diamond):
                raise ValueError("each errand must name a different diamond of the level")
            self.errands[self.count].diamond, self.errands[self.count].who = diamond, rectangle
            self.errands[self.count].frames = frames
            self.own[rectangle] |= bit(diamond)
            self.count += 1

    def __dealloc__(self):
        cdef int index
        for index in range(self.count):
            free(self.errands[index].field)

    def build(self):
        """Build one more field, which takes about a millisecond. True once all are built."""
        cdef int index = self.count - 1 - self.built, later
        cdef const Field* onward = NULL
        cdef Field* field
        cdef bint fits
        if index < 0:
            return True
        for later in range(self.count - 1, index, -1):
            if self.errands[later].who == self.errands[index].who:
                onward = self.errands[later].field
        field = <Field*>malloc(sizeof(Field))
        with nogil:
            fits = field != NULL and self.chart.lead_to(self.errands[index].who, self.errands[index].diamond, onward, field)
        if fits and self.errands[index].field == NULL:
            self.errands[index].field = field
            self.built += 1
        else:
            free(field)
        if not fits:
            raise MemoryError
        return self.built == self.count

    cdef float tour(self, int who, uint64_t taken, float x, float y, float velocity, int* first) noexcept nogil:
        """One character's frames to go. `first` gets its next errand, or `count`."""
        cdef float frames = 0
        cdef int index
        cdef const Errand* errand
        first[0] = self.count
        for index in range(self.count):
            errand = &self.errands[index]
            if errand.who != who:
                continue
            if taken & bit(errand.diamond):
                if first[0] < index:  # taken out of turn, so part of its leg is saved
                    frames -= K(13, 0.5) * min(errand.frames, <float>300)
                continue
            frames += K(14, 40)
            if first[0] == self.count:
                first[0] = index
                frames += frames_at(&self.chart.paces[who], errand.field, x, y, velocity)
        return frames

    cdef Outlook judge(self, const State* state) noexcept nogil:
        cdef const Body* rectangle = &state.characters[RECTANGLE].body
        cdef Landing landing = Landing(0, 0, 0, 0, state.taken, False)
        cdef Outlook outlook
        cdef float frames[2]
        cdef float row[ROW_SIZE]
        cdef int first[2]
        cdef const Way* way
        cdef float ahead = K(15, 0.1), x = rectangle.x, y = rectangle.y + rectangle.vy * ahead
        cdef int lift = NO_POINT, index
        if self.chart.world.plays[CIRCLE]:
            landing = forecast(self.chart.world, &self.chart.lattices[CIRCLE], state, self.own[CIRCLE])
        if not self.chart.lattices[RECTANGLE].flags[point_at(x, y)] & 2:
            y = rectangle.y
        outlook = Outlook(0, [0, 0], landing.x, landing.y, landing.vx, landing.taken)
        frames[CIRCLE] = self.tour(CIRCLE, landing.taken, landing.x, landing.y, landing.vx, &first[CIRCLE])
        frames[CIRCLE] += landing.frames * K(16, 0.9)
        frames[RECTANGLE] = self.tour(RECTANGLE, landing.taken, x, y, rectangle.vx, &first[RECTANGLE])
        if first[RECTANGLE] < self.count:
            outlook.headings[RECTANGLE] = sign_of(self.errands[first[RECTANGLE]].field.ways[point_at(x, y)].run)
        if first[CIRCLE] < self.count:
            way = &self.errands[first[CIRCLE]].field.ways[point_at(landing.x, landing.y)]
            outlook.headings[CIRCLE], lift = sign_of(way.run), way.lift
        if lift != NO_POINT:
            frames[CIRCLE] += 0 if landing.riding else K(17, 250)
            if first[CIRCLE] < first[RECTANGLE]:
                frames[RECTANGLE] += K(18, 1) * self.chart.frames_to_lift(lift, x, y, rectangle.vx)
                outlook.headings[RECTANGLE] = sign_of(x_of(lift) - x)
        outlook.frames = max(frames[0], frames[1]) + K(19, 0.7) * min(frames[0], frames[1])
        if self.heuristic != NULL:
            write_row(state, row)
            outlook.frames = 100 * self.heuristic(row, state.taken)
        if not -UNREACHED < outlook.frames < UNREACHED:
            outlook.frames = UNREACHED
        return outlook
