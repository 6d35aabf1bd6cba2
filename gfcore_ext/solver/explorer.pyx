"""Best-first search over an archive that keeps the earliest state in each cell, in the manner of Go-Explore.

Walkers set off from the most promising cell, and archive what they pass. Every try adds a visit penalty to its cell,
its region and its set of targets, so that a dead end soon loses its promise and the search turns to other ways.
"""

from libc.math cimport INFINITY, sqrt
from libc.string cimport memcpy

from gfcore_ext.control.problem cimport Problem, achieved
from gfcore_ext.core.array cimport array_free, array_reserve
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport JUMP_WINDOW
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_free, heap_pop, heap_push_ranked
from gfcore_ext.core.random cimport random_below
from gfcore_ext.physics.types cimport RECTANGLE
from gfcore_ext.solver.cells cimport PAIR, REGIONS
from gfcore_ext.solver.count_table cimport entry, reset_table
from gfcore_ext.solver.policy cimport Policy, chance
from gfcore_ext.solver.search cimport cost_of, state_in

cdef enum:
    LONGEST_WALK = 4       # strides
    LONGEST_RUN_UP = 16
    STEPS_PER_CELL = 12
    BYTES_PER_CELL = 600   # besides its state: the cell, its steps, and its share of the tables and queues
    MOST_BYTES = 1 << 30

cdef double PAIR_WEIGHT = 0.6, SINGLE_WEIGHT = 0.4  # of the visits to each kind of region, when both characters move
cdef double GROUP_WEIGHT = 0.6                      # of the root of the tries of a set of targets


cdef class Explorer(PhysicsSearch):
    def __dealloc__(self):
        cdef int index
        for index in range(MAX_GROUPS):
            heap_free(&self.groups[index].queue)
        array_free(&self.states)
        array_free(&self.cells)
        array_free(&self.cell_numbers.slots)
        array_free(&self.group_numbers.slots)
        array_free(&self.visits.slots)

    cdef bint start(
        self, const SearchContext* context, const SearchOptions* options, const State* state
    ) noexcept nogil:
        cdef int index, size = context.problem.world.state_size
        if not PhysicsSearch.start(self, context, options, state):
            return False
        self.options.width = min(max(options.width, 1), <int>MAX_WALKERS)
        self.capacity = max(min(options.memory, <size_t>MOST_BYTES) // (size + BYTES_PER_CELL), <size_t>1)
        self.trail_limit = self.capacity * STEPS_PER_CELL
        if self.capacity > self.cells.capacity:  # growing them would copy what is no longer wanted
            array_free(&self.states)
            array_free(&self.cells)
        self.over = not (
            array_reserve(&self.states, <Py_ssize_t>(MAX_WALKERS + self.capacity) * size, 1)
            and array_reserve(&self.cells, self.capacity, sizeof(Cell))
            and reset_table(&self.cell_numbers, self.capacity) and reset_table(&self.visits, self.capacity)
            and reset_table(&self.group_numbers, MAX_GROUPS)
        )
        if self.over:
            return False
        for index in range(self.group_count):
            heap_clear(&self.groups[index].queue)
            self.groups[index].tries = 0
        self.group_count = self.cells.count = 0
        for index in range(MAX_WALKERS):
            self.walkers[index].state = state_in(&self.states, context.problem, index)
            self.walks[index].strides_left = 0
        self.make_root(&self.walkers[0], state)
        self.archive(&self.walkers[0])
        return True

    cdef double priority(self, const Cell* cell) noexcept nogil:
        cdef const Candidate* earliest = &cell.earliest
        cdef double visits = cell.tries, weight = 1
        cdef int index
        for index in range(REGIONS):
            if earliest.keys.regions[PAIR]:
                weight = PAIR_WEIGHT if index == PAIR else SINGLE_WEIGHT
            if earliest.keys.regions[index]:
                visits += weight * entry(&self.visits, earliest.keys.regions[index])[0]
        cdef double frames = earliest.estimate.frames + self.options.g_weight * cost_of(earliest)
        return frames + self.options.visit_penalty * visits

    cdef void enqueue(self, Group* group, int number) noexcept nogil:
        cdef Cell* cell = <Cell*>self.cells.items + number
        cell.ticket += 1
        self.over |= not heap_push_ranked(&group.queue, self.priority(cell), cell.ticket, number)

    cdef void archive(self, const Candidate* candidate) noexcept nogil:
        """Keep a recorded candidate if it is the first or the cheapest in its cell."""
        cdef const Problem* problem = self.context.problem
        cdef int32_t* number = entry(&self.cell_numbers, candidate.keys.cell)
        cdef int32_t* group = entry(&self.group_numbers, achieved(problem, candidate.state))
        cdef Cell* cells = <Cell*>self.cells.items
        if number[0] == 0:
            if self.cells.count == self.capacity:
                self.over = True
                return
            cells[self.cells.count].ticket = 0
            self.cells.count += 1
            number[0] = self.cells.count
        elif cost_of(&cells[number[0] - 1].earliest) <= cost_of(candidate):
            return
        if group[0] == 0:
            self.group_count = min(self.group_count + 1, <int>MAX_GROUPS)  # the last group takes all later sets
            group[0] = self.group_count
        cdef Cell* cell = &cells[number[0] - 1]
        cell.earliest, cell.tries = candidate[0], 0
        cell.earliest.state = state_in(&self.states, problem, MAX_WALKERS + number[0] - 1)
        memcpy(cell.earliest.state, candidate.state, problem.world.state_size)
        self.enqueue(&self.groups[group[0] - 1], number[0] - 1)

    cdef Group* best_group(self) noexcept nogil:
        cdef Group* best = NULL
        cdef Group* group
        cdef double key, least = INFINITY
        cdef int index
        for index in range(self.group_count):
            group = &self.groups[index]
            if group.queue.size:
                key = group.queue.entries[0].key + self.options.visit_penalty * GROUP_WEIGHT * sqrt(group.tries)
                if key < least:
                    best, least = group, key
        return best

    cdef Cell* choose(self) noexcept nogil:
        """The most promising cell, or NULL. Priorities only rise, so a queue is corrected as its entries come up."""
        cdef Group* group = self.best_group()
        cdef HeapEntry top
        cdef Cell* cell
        cdef int index
        while group != NULL:
            if group.queue.size == 0:
                group = self.best_group()
                continue
            top = heap_pop(&group.queue)
            cell = <Cell*>self.cells.items + top.item
            if top.rank != <unsigned int>cell.ticket or cost_of(&cell.earliest) + 1 >= self.options.bound:
                continue
            if self.priority(cell) > top.key:
                self.enqueue(group, top.item)
                continue
            cell.tries, group.tries = cell.tries + 1, group.tries + 1
            for index in range(REGIONS):
                entry(&self.visits, cell.earliest.keys.regions[index])[0] += 1
            self.enqueue(group, top.item)
            return cell
        return NULL

    cdef void plan_wave(self) noexcept nogil:
        cdef Candidate* walker
        cdef const Policy* policy = self.context.policy
        cdef Walk* walk
        cdef Cell* cell
        cdef int index
        for index in range(self.options.width):
            walker, walk = &self.walkers[index], &self.walks[index]
            if walk.strides_left > 0:
                self.branch(walker, walker, walk.is_run_up and chance(&self.random, policy.keep_running_up))
                continue
            cell = self.choose()
            if cell == NULL:
                self.over = True
                return
            self.branch(&cell.earliest, walker, False)
            walk.is_run_up = chance(&self.random, policy.run_up)
            walk.strides_left = 1 + random_below(&self.random, LONGEST_RUN_UP if walk.is_run_up else LONGEST_WALK)
        self.wave, self.wave_size = self.walkers, self.options.width

    cdef void end_wave(self) noexcept nogil:
        cdef const Problem* problem = self.context.problem
        cdef Candidate* walker
        cdef int index
        for index in range(self.wave_size):
            walker = &self.walkers[index]
            if not walker.alive:
                self.walks[index].strides_left = 0
                continue
            self.record(walker)
            if problem.controls[RECTANGLE] or walker.state.airtime < JUMP_WINDOW:  # a lone circle flies on
                self.archive(walker)
                self.walks[index].strides_left -= 1
        self.over |= self.best_progress == popcount(problem.targets)
