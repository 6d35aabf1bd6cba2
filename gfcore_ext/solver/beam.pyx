"""Beam search in step with the game's clock: of all that can be done by a frame, keep what is closest to finishing.

The estimate is rough, so the beam must hold more than its favourites. A child is marked down for each better one in
its cell or region, and for the time that the beam has already spent there.
"""

from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from gfcore_ext.core.heap cimport heap_clear, heap_free, heap_pop, heap_push, heap_reserve
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.actions cimport STRIDE
from gfcore_ext.solver.search cimport MAX_WAVE, ROOT
from gfcore_ext.solver.cells cimport REGIONS
from gfcore_ext.solver.ghost cimport Ghost
from gfcore_ext.solver.heuristic.estimate cimport Heuristic
from gfcore_ext.solver.count_table cimport clear_count_table, entry, new_count_table

cdef enum:
    BROOD = 3          # children for each parent, on average
    TWIN = 100         # frames: the mark-down for a child that is not the best in its cell
    SAME_DIAMONDS = 300  # and the most for coming late among those with the same diamonds
    MAX_WIDTH = 1 << 20
    REMEMBERED_REGIONS = 1 << 16


cdef class Beam(PhysicsSearch):
    """Gives up after `horizon` frames. `crowding` and `visit_penalty` are the mark-downs, in frames."""

    def __cinit__(
        self, Heuristic guide not None, CompiledState start not None, seed, int width, int horizon,
        double crowding, double visit_penalty, double cell_scale, Ghost ghost=None, double reference_weight=0,
    ):
        cdef State* state = start.open_in(guide.chart.world)
        cdef size_t index, size = guide.chart.world.state_size
        if not (4 <= width <= MAX_WIDTH and horizon > 0 and 0 <= crowding <= 1e4 and 0 <= visit_penalty <= 1e4):
            raise ValueError("width, horizon, crowding or visit_penalty is out of range")
        if not (0.01 <= cell_scale <= 100 and 0 <= reference_weight <= 1):
            raise ValueError("cell_scale or reference_weight is out of range")
        self.ghost, self.reference_weight = ghost, reference_weight
        self.width, self.crowding, self.visit_penalty, self.cell_scale = width, crowding, visit_penalty, cell_scale
        self.states = <char*>malloc(2 * width * size)
        self.candidates = self.children = <Candidate*>calloc(2 * width, sizeof(Candidate))
        self.parents = <Candidate**>calloc(width, sizeof(Candidate*))
        self.crowds, self.visits = new_count_table(5 * width), new_count_table(REMEMBERED_REGIONS)
        if not (
            self.states and self.candidates and self.parents and self.crowds.slots and self.visits.slots
            and heap_reserve(&self.by_estimate, width + 1) and heap_reserve(&self.by_merit, width + 1)
        ):
            raise MemoryError
        self.begin(guide, state, seed, <size_t>(horizon // STRIDE + 1) * (width // BROOD))
        for index in range(<size_t>(2 * width)):
            self.candidates[index].state = <State*>(self.states + index * size)
        self.parents[0], self.parent_count = &self.candidates[width], 1
        memcpy(self.parents[0].state, state, size)
        self.parents[0].recorded, self.parents[0].faithful = ROOT, ghost is not None
        self.appraise(self.parents[0])

    def __dealloc__(self):
        heap_free(&self.by_estimate)
        heap_free(&self.by_merit)
        free(self.states)
        free(self.candidates)
        free(self.parents)
        free(self.crowds.slots)
        free(self.visits.slots)

    cdef double merit(self, const Candidate* child) noexcept nogil:
        """Lower is better. Call it for the children in order of their estimates."""
        cdef int32_t* crowd = entry(&self.crowds, child.keys.cell)
        cdef double merit = child.estimate.frames + 4 * self.crowding * crowd[0], weight
        cdef int index
        crowd[0] += 1
        if crowd[0] > 1:
            merit += TWIN
        for index in range(REGIONS):
            if child.keys.regions[index]:
                weight = 1 if index == 2 or not child.keys.regions[2] else 0.3
                merit += weight * self.visit_penalty * entry(&self.visits, child.keys.regions[index])[0]
                merit += weight * self.crowding * entry(&self.crowds, child.keys.regions[index])[0]
                entry(&self.crowds, child.keys.regions[index])[0] += crowd[0] == 1
        crowd = entry(&self.crowds, child.state.taken)
        crowd[0] += 1
        return -1e9 if child.faithful else merit + <double>SAME_DIAMONDS * crowd[0] / self.width

    cdef void select(self) noexcept nogil:
        cdef Candidate* child
        cdef int index
        clear_count_table(&self.crowds)
        heap_clear(&self.by_merit)
        for index in range(self.child_count):
            if self.children[index].alive:
                heap_push(&self.by_estimate, self.children[index].estimate.frames, index)
        while self.by_estimate.size:
            index = heap_pop(&self.by_estimate).item
            heap_push(&self.by_merit, self.merit(&self.children[index]), index)
        self.parent_count = self.child_count = 0
        while self.by_merit.size and self.parent_count < self.width // BROOD:
            child = self.parents[self.parent_count] = &self.children[heap_pop(&self.by_merit).item]
            self.parent_count += 1
            self.record(child)
            for index in range(REGIONS):
                entry(&self.visits, child.keys.regions[index])[0] += 1
        self.children = self.candidates + (self.width if self.children == self.candidates else 0)
        self.over |= self.parent_count == 0 or self.best_diamonds == self.world.diamond_count

    cdef void work(self) noexcept nogil:
        cdef int index, count = min(self.width - self.child_count, <int>MAX_WAVE)
        cdef double share
        for index in range(self.child_count, self.child_count + count):
            share = <double>index / self.width
            share *= (1 + share) / 2  # better parents get more children
            self.branch(self.parents[<int>(self.parent_count * share)], &self.children[index], False)
        if self.child_count == 0 and self.parents[0].faithful:  # the ghost's own way is never lost
            self.children[0].faithful = True
            for index in range(2):
                self.imitate(self.children, index, self.children[0].state.frame - self.first_frame)
        self.play_wave(self.children + self.child_count, count)
        self.child_count += count
        if self.child_count == self.width:
            self.select()
