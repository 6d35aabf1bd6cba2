"""Beam search in step with the game's clock: of all that can be done by a frame, keep what is closest to finishing.

The estimate is rough, so the beam must hold more than its favourites. A child is penalised for each better one in its
cell or region, and for the time that the beam has already spent there. One child always repeats the reference.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from gfcore_ext.control.problem cimport achieved
from gfcore_ext.core.array cimport array_free, array_reserve
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.heap cimport heap_clear, heap_free, heap_pop, heap_push, heap_reserve
from gfcore_ext.solver.cells cimport PAIR, REGIONS
from gfcore_ext.solver.count_table cimport entry, reset_table
from gfcore_ext.solver.robustness cimport MAX_WAVE
from gfcore_ext.solver.search cimport Step, state_in

cdef enum:
    BRANCHING = 3          # children for each parent, on average
    DUPLICATE = 100        # frames: the penalty for a child that is not the best in its cell
    CELL_CROWDING = 4      # and the weight of each better one there, against one in its region
    SAME_TARGETS = 300     # frames: the most for coming late among those with the same targets
    MIN_WIDTH = 4
    MAX_WIDTH = 1 << 16
    KEYS_PER_CHILD = 5
    BYTES_PER_CHILD = 700  # besides its two states and its steps
    REMEMBERED_REGIONS = 1 << 15

cdef double SINGLE_WEIGHT = 0.3  # of one character's region, when both move
cdef double RISK_WEIGHT = 0.7


cdef class Beam(PhysicsSearch):
    def __dealloc__(self):
        heap_free(&self.by_estimate)
        heap_free(&self.by_merit)
        array_free(&self.states)
        array_free(&self.candidates)
        array_free(&self.parents)
        array_free(&self.crowds.slots)
        array_free(&self.visits.slots)

    cdef bint start(
        self, const SearchContext* context, const SearchOptions* options, const State* state
    ) noexcept nogil:
        if not PhysicsSearch.start(self, context, options, state):
            return False
        cdef size_t size = context.problem.world.state_size
        cdef size_t layers = max(options.bound - state.frame, 0) // self.stride + 1
        cdef size_t widest = options.memory // (2 * size + BYTES_PER_CHILD + 2 * layers * sizeof(Step) // BRANCHING)
        cdef int index, width = max(min(<size_t>max(options.width, 0), widest, <size_t>MAX_WIDTH), <size_t>MIN_WIDTH)
        self.options.width, self.trail_limit = width, min(layers * (width // BRANCHING), <size_t>1 << 28)
        self.over = not (
            array_reserve(&self.states, 2 * width * size, 1)
            and array_reserve(&self.candidates, 2 * width, sizeof(Candidate))
            and array_reserve(&self.parents, width, sizeof(Candidate*))
            and reset_table(&self.crowds, KEYS_PER_CHILD * width) and reset_table(&self.visits, REMEMBERED_REGIONS)
            and heap_reserve(&self.by_estimate, width + 1) and heap_reserve(&self.by_merit, width + 1)
        )
        if self.over:
            return False
        self.children, self.child_count = <Candidate*>self.candidates.items, 0
        for index in range(2 * width):
            self.children[index].state = state_in(&self.states, context.problem, index)
        (<Candidate**>self.parents.items)[0], self.parents.count = &self.children[width], 1
        self.make_root(&self.children[width], state)
        return True

    cdef double merit(self, const Candidate* child) noexcept nogil:
        """Lower is better. Call it for the children in order of their estimates."""
        cdef int32_t* crowd = entry(&self.crowds, child.keys.cell)
        cdef double merit = child.estimate.frames + RISK_WEIGHT * child.risk, weight
        cdef int32_t* region
        cdef int index
        merit += CELL_CROWDING * self.options.crowding * crowd[0] + (DUPLICATE if crowd[0] else 0)
        crowd[0] += 1
        for index in range(REGIONS):
            if child.keys.regions[index]:
                weight = 1 if index == PAIR or not child.keys.regions[PAIR] else SINGLE_WEIGHT
                region = entry(&self.crowds, child.keys.regions[index])
                merit += weight * self.options.visit_penalty * entry(&self.visits, child.keys.regions[index])[0]
                merit += weight * self.options.crowding * region[0]
                region[0] += crowd[0] == 1
        crowd = entry(&self.crowds, achieved(self.context.problem, child.state))
        crowd[0] += 1
        return -INFINITY if child.faithful else merit + <double>SAME_TARGETS * crowd[0] / self.options.width

    cdef void select(self) noexcept nogil:
        cdef Candidate* layers = <Candidate*>self.candidates.items
        cdef Candidate* child
        cdef int index
        reset_table(&self.crowds, KEYS_PER_CHILD * self.options.width)
        heap_clear(&self.by_merit)
        for index in range(self.child_count):
            child = &self.children[index]
            if child.alive:
                heap_push(&self.by_estimate, child.estimate.frames + RISK_WEIGHT * child.risk, index)
        while self.by_estimate.size:
            index = heap_pop(&self.by_estimate).item
            heap_push(&self.by_merit, self.merit(&self.children[index]), index)
        self.parents.count = self.child_count = 0
        while self.by_merit.size and self.parents.count < self.options.width // BRANCHING:
            child = &self.children[heap_pop(&self.by_merit).item]
            (<Candidate**>self.parents.items)[self.parents.count] = child
            self.parents.count += 1
            self.record(child)
            for index in range(REGIONS):
                entry(&self.visits, child.keys.regions[index])[0] += 1
        self.children = layers + (self.options.width if self.children == layers else 0)
        # With risk, a later finish may still cost less.
        self.over |= self.parents.count == 0 or (
            self.best_progress == popcount(self.context.problem.targets) and self.options.margin == 0
        )

    cdef void plan_wave(self) noexcept nogil:
        cdef Candidate** parents = <Candidate**>self.parents.items
        cdef double share
        cdef int index, who
        self.wave = self.children + self.child_count
        self.wave_size = min(self.options.width - self.child_count, <int>MAX_WAVE)
        for index in range(self.wave_size):
            share = <double>(self.child_count + index) / self.options.width
            share *= (1 + share) / 2  # better parents get more children
            self.branch(parents[<int>(self.parents.count * share)], &self.wave[index], False)
        if self.child_count == 0 and parents[0].faithful:
            self.wave.faithful = True
            for who in range(2):
                self.imitate(self.wave, who, self.options.reference_frame + self.wave.state.frame - self.first_frame)

    cdef void end_wave(self) noexcept nogil:
        self.child_count += self.wave_size
        if self.child_count == self.options.width:
            self.select()
