"""Best-first search over an archive that keeps the earliest state in each cell.

Walkers set off from the most promising cell, and file what they pass. Every try makes its cell, its region and its set
of diamonds less promising, so a dead end fills up like a basin and the search spills over into other ways.
"""

from libc.math cimport sqrt
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from gfcore_ext.core.heap cimport HeapEntry, heap_free, heap_pop, heap_push_ranked
from gfcore_ext.core.random cimport random_below
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport RECTANGLE, State
from gfcore_ext.solver.actions cimport chance
from gfcore_ext.solver.search cimport ROOT
from gfcore_ext.solver.cells cimport REGIONS
from gfcore_ext.solver.ghost cimport Ghost
from gfcore_ext.solver.heuristic.estimate cimport Heuristic
from gfcore_ext.solver.count_table cimport entry, new_count_table

cdef enum:
    STEADY = 28            # percent of walkers that mostly hold their course, which is how run-ups are found
    RUN_UP = 16            # the most strides of such a walk
    STEPS_PER_CELL = 12
    BYTES_PER_CELL = 400   # besides its state: the cell, its steps, and its share of the tables and queues


cdef class Explorer(PhysicsSearch):
    """`g_weight` weighs the frames spent against those to go."""

    def __cinit__(
        self, Heuristic guide not None, CompiledState start not None, seed, size_t memory,
        double g_weight, double visit_penalty, double cell_scale,
        Ghost ghost=None, double reference_weight=0, int walkers=32,
    ):
        cdef State* state = start.open_in(guide.chart.world)
        cdef int index, size = guide.chart.world.state_size
        if not (0 <= g_weight <= 10 and 0 <= visit_penalty <= 1e4 and 0.01 <= cell_scale <= 100):
            raise ValueError("g_weight, visit_penalty or cell_scale is out of range")
        if not (0 <= reference_weight <= 1 and 1 <= walkers <= MAX_WALKERS):
            raise ValueError("reference_weight or walkers is out of range")
        self.g_weight, self.visit_penalty, self.cell_scale = g_weight, visit_penalty, cell_scale
        self.ghost, self.reference_weight, self.walker_count = ghost, reference_weight, walkers
        self.capacity = max(min(memory // (size + BYTES_PER_CELL), <size_t>(1 << 24)), <size_t>1)
        self.states = <char*>malloc(<size_t>(self.capacity + walkers) * size)
        self.cells = <Cell*>calloc(self.capacity, sizeof(Cell))
        self.cell_numbers, self.visits = new_count_table(self.capacity), new_count_table(self.capacity)
        self.group_numbers = new_count_table(MAX_GROUPS)
        if not (
            self.states and self.cells and self.cell_numbers.slots and self.visits.slots and self.group_numbers.slots
        ):
            raise MemoryError
        self.begin(guide, state, seed, <size_t>self.capacity * STEPS_PER_CELL)
        for index in range(self.walker_count):
            self.walkers[index].state = <State*>(self.states + <size_t>(self.capacity + index) * size)
        memcpy(self.walkers[0].state, state, size)
        self.walkers[0].recorded = ROOT
        self.appraise(&self.walkers[0])
        self.file(&self.walkers[0])

    def __dealloc__(self):
        cdef int index
        for index in range(self.group_count):
            heap_free(&self.groups[index].queue)
        free(self.states)
        free(self.cells)
        free(self.cell_numbers.slots)
        free(self.group_numbers.slots)
        free(self.visits.slots)

    cdef double priority(self, const Cell* cell) noexcept nogil:
        cdef double visits = cell.tries, weight = 1
        cdef const uint64_t* regions = &cell.earliest.keys.regions[0]
        cdef int index
        for index in range(REGIONS):
            if regions[REGIONS - 1]:
                weight = 0.6 if index == REGIONS - 1 else 0.4
            if regions[index]:
                visits += weight * entry(&self.visits, regions[index])[0]
        return cell.earliest.estimate.frames + self.g_weight * cell.earliest.state.frame + self.visit_penalty * visits

    cdef void enqueue(self, Group* group, int number) noexcept nogil:
        cdef Cell* cell = &self.cells[number]
        cell.ticket += 1
        self.over |= not heap_push_ranked(&group.queue, self.priority(cell), cell.ticket, number)

    cdef bint file(self, const Candidate* candidate) noexcept nogil:
        """Keep a recorded candidate if it is the first or the earliest in its cell."""
        cdef int32_t* number = entry(&self.cell_numbers, candidate.keys.cell)
        cdef int32_t* group = entry(&self.group_numbers, candidate.state.taken)
        cdef Cell* cell
        if number[0] == 0:
            if self.cell_count == self.capacity:
                self.over = True
                return False
            self.cell_count += 1
            number[0] = self.cell_count
        elif self.cells[number[0] - 1].earliest.state.frame <= candidate.state.frame:
            return False
        if group[0] == 0:
            self.group_count = min(self.group_count + 1, <int>MAX_GROUPS)  # the last group takes all later sets
            group[0] = self.group_count
        cell = &self.cells[number[0] - 1]
        cell.earliest, cell.tries = candidate[0], 0
        cell.earliest.state = <State*>(self.states + <size_t>(number[0] - 1) * self.world.state_size)
        memcpy(cell.earliest.state, candidate.state, self.world.state_size)
        self.enqueue(&self.groups[group[0] - 1], number[0] - 1)
        return True

    cdef Cell* choose(self) noexcept nogil:
        """The most promising cell, or NULL. Priorities only rise, so a queue is corrected as its entries come up."""
        cdef Group* best = NULL
        cdef Group* group
        cdef HeapEntry top
        cdef Cell* cell
        cdef double key, least = 1e300
        cdef int index
        for index in range(self.group_count):
            group = &self.groups[index]
            if group.queue.size:
                key = group.queue.entries[0].key + self.visit_penalty * 0.6 * sqrt(group.tries)
                if key < least:
                    best, least = group, key
        while best != NULL and best.queue.size:
            top = heap_pop(&best.queue)
            cell = &self.cells[top.item]
            if top.rank != <unsigned int>cell.ticket or cell.earliest.state.frame + 1 >= self.bound:
                continue
            if self.priority(cell) > top.key:
                self.enqueue(best, top.item)
                continue
            cell.tries, best.tries = cell.tries + 1, best.tries + 1
            for index in range(REGIONS):
                entry(&self.visits, cell.earliest.keys.regions[index])[0] += 1
            self.enqueue(best, top.item)
            return cell
        return NULL if best == NULL else self.choose()

    cdef void work(self) noexcept nogil:
        cdef Candidate* walker
        cdef Cell* cell
        cdef int index
        for index in range(self.walker_count):
            walker = &self.walkers[index]
            if self.strides_left[index] > 0:
                self.branch(walker, walker, self.steady[index] and chance(&self.random, 85))
                continue
            cell = self.choose()
            if cell == NULL:
                self.over = True
                return
            self.branch(&cell.earliest, walker, False)
            self.steady[index] = chance(&self.random, STEADY)
            self.strides_left[index] = 1 + random_below(&self.random, RUN_UP if self.steady[index] else 4)
        self.play_wave(self.walkers, self.walker_count)
        for index in range(self.walker_count):
            walker = &self.walkers[index]
            if not walker.alive:
                self.strides_left[index] = 0
                continue
            self.record(walker)
            if self.world.plays[RECTANGLE] or walker.state.airtime < 200:  # a lone circle flies on until it lands
                self.file(walker)
                self.strides_left[index] -= 1
        self.over |= self.best_diamonds == self.world.diamond_count
