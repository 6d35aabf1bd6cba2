"""A map with a cost for each cell: its edges, and A* that steps from cell to cell without listing them.

A step costs its length times the cost of the cell that it enters. A diagonal step may not cut the corner of a wall.
"""

cimport cython
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, M_SQRT2
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport abs, calloc, free, malloc

from gfcore_ext.core.bits cimport low_bits, lowest_bit, popcount
from gfcore_ext.graphs.adjacency cimport Edge
from gfcore_ext.graphs.maps.common cimport (
    OUT_OF_MEMORY, Cell, Effort, begin_effort, counters, may_expand, octile, raise_if_failed, squared_gap,
)
from gfcore_ext.graphs.maps.frontier cimport (
    EMPTY, ROUNDING, Frontier, frontier_begin, frontier_bytes, frontier_free, frontier_pop, frontier_push,
)

cdef enum:
    MOST_CELLS = 1 << 26  # so that the edges can be numbered
    STRAIGHT_STEPS = 4
    STEPS = 8
    # A cell's mark: the step that led to it in the low bits, and these.
    OPENED = 8
    CLOSED = 16

# The straight steps go round, and diagonal 4 + i lies between straight steps i and i + 1.
cdef int[STEPS] STEP_X = [1, 0, -1, 0, 1, -1, -1, 1]
cdef int[STEPS] STEP_Y = [0, 1, 0, -1, 1, 1, -1, -1]
cdef double[STEPS] STEP_LENGTH = [1, 1, 1, 1, M_SQRT2, M_SQRT2, M_SQRT2, M_SQRT2]

cdef double MAX_COST = 1e99  # a diagonal step must stay within what a graph's edge may cost


cdef struct Terrain:  # cell (x, y) is number y * width + x
    int32_t width
    int32_t height
    bint diagonal
    double least_cost    # of the cells that are not walls
    double greatest_cost
    int32_t offsets[STEPS]
    double* costs
    uint8_t* steps       # the set of those that may be taken from each cell
    int32_t* first_edge  # of each cell, and of the one after the last


cdef struct Search:
    Effort effort
    Frontier frontier
    double* spent  # the cost of the way to each opened cell
    uint8_t* marks


cdef inline double estimate(const Terrain* terrain, int dx, int dy) noexcept nogil:
    return terrain.least_cost * (octile(abs(dx), abs(dy)) if terrain.diagonal else abs(dx) + abs(dy))


cdef int32_t run(const Terrain* terrain, Search* search, int32_t source, int32_t target) noexcept nogil:
    """Returns the target if it was reached, or else the nearest cell to it that was."""
    cdef Cell here, aim = Cell(target % terrain.width, target // terrain.width)
    cdef double* spent = search.spent
    cdef uint8_t* marks = search.marks
    cdef int32_t cell, neighbour, nearest = source
    cdef int64_t gap, least_gap = INT64_MAX
    cdef unsigned steps, step
    cdef double cost, rest
    spent[source], marks[source] = 0, OPENED
    frontier_push(&search.frontier, search.frontier.least_key, source)
    while True:
        cell = frontier_pop(&search.frontier, marks, CLOSED)
        if cell == EMPTY:
            break
        if marks[cell] & CLOSED:
            continue
        here = Cell(cell % terrain.width, cell // terrain.width)
        gap = squared_gap(here, aim)
        if gap < least_gap or (gap == least_gap and spent[cell] < spent[nearest]):
            nearest, least_gap = cell, gap
        if cell == target or not may_expand(&search.effort):
            break
        marks[cell] |= CLOSED
        steps = terrain.steps[cell]
        while steps:
            step, steps = lowest_bit(steps), steps & (steps - 1)
            neighbour = cell + terrain.offsets[step]
            if marks[neighbour] & CLOSED:
                continue
            cost = spent[cell] + STEP_LENGTH[step] * terrain.costs[neighbour]
            if not marks[neighbour] or cost * ROUNDING < spent[neighbour]:
                spent[neighbour], marks[neighbour] = cost, OPENED | step
                rest = estimate(terrain, here.x + STEP_X[step] - aim.x, here.y + STEP_Y[step] - aim.y)
                frontier_push(&search.frontier, cost + rest, neighbour)
                search.effort.generated += 1
    if search.frontier.failed:
        search.effort.stop = OUT_OF_MEMORY
    return nearest


cdef inline bint is_open(const Terrain* terrain, int32_t x, int32_t y) noexcept nogil:
    return 0 <= x < terrain.width and 0 <= y < terrain.height and terrain.costs[y * terrain.width + x] < INFINITY


cdef inline uint8_t steps_from(const Terrain* terrain, int32_t x, int32_t y) noexcept nogil:
    cdef int step
    cdef unsigned steps = 0, straight, uncut
    if not is_open(terrain, x, y):
        return 0
    for step in range(STEPS):
        steps |= is_open(terrain, x + STEP_X[step], y + STEP_Y[step]) << step
    straight = steps & low_bits(STRAIGHT_STEPS)
    uncut = straight & (straight >> 1 | straight << (STRAIGHT_STEPS - 1))
    return straight | (steps & uncut << STRAIGHT_STEPS) if terrain.diagonal else straight


@cython.final
cdef class CostMap:
    """A private copy of an array of costs, in which infinity is a wall. Raises ValueError for a bad cost."""

    cdef Terrain terrain

    def __cinit__(self, const double[:, ::1] costs not None, bint diagonal):
        cdef Terrain* terrain = &self.terrain
        cdef Py_ssize_t cells = costs.shape[0] * costs.shape[1]
        cdef int32_t x, y, cell, step
        cdef double cost
        if not 1 <= cells <= MOST_CELLS:
            raise ValueError(f"a grid of costs must have from 1 to {MOST_CELLS} cells, not {cells}")
        terrain.height, terrain.width, terrain.diagonal = costs.shape[0], costs.shape[1], diagonal
        terrain.costs = <double*>malloc((cells + 1) * (sizeof(double) + sizeof(int32_t) + sizeof(uint8_t)))
        if terrain.costs == NULL:
            raise MemoryError
        terrain.first_edge = <int32_t*>(terrain.costs + cells)
        terrain.steps = <uint8_t*>(terrain.first_edge + cells + 1)
        terrain.least_cost, terrain.first_edge[0] = MAX_COST, 0
        for step in range(STEPS):
            terrain.offsets[step] = STEP_Y[step] * terrain.width + STEP_X[step]
        for y in range(terrain.height):
            PyErr_CheckSignals()
            for x in range(terrain.width):
                cost = terrain.costs[y * terrain.width + x] = costs[y, x]
                if not (0 <= cost <= MAX_COST or cost == INFINITY):
                    raise ValueError(f"the cell {x, y} must cost from 0 to {MAX_COST}, or inf for a wall, not {cost}")
                terrain.least_cost = min(terrain.least_cost, cost)
                terrain.greatest_cost = max(terrain.greatest_cost, cost if cost < INFINITY else 0)
        for y in range(terrain.height):
            PyErr_CheckSignals()
            for x in range(terrain.width):
                cell = y * terrain.width + x
                terrain.steps[cell] = steps_from(terrain, x, y)
                terrain.first_edge[cell + 1] = terrain.first_edge[cell] + popcount(terrain.steps[cell])

    def __dealloc__(self):
        free(self.terrain.costs)

    @property
    def edge_count(self):
        return self.terrain.first_edge[self.terrain.width * self.terrain.height]

    def edges(self):
        """The bytes of every edge's record, in the order of their sources."""
        cdef const Terrain* terrain = &self.terrain
        cdef int32_t cell, step, target
        records = PyBytes_FromStringAndSize(NULL, self.edge_count * sizeof(Edge))
        cdef Edge* edge = <Edge*>PyBytes_AsString(records)
        for cell in range(terrain.width * terrain.height):
            if cell % terrain.width == 0:
                PyErr_CheckSignals()
            for step in range(STEPS):
                if terrain.steps[cell] >> step & 1:
                    target = cell + terrain.offsets[step]
                    edge[0] = Edge(
                        source=cell, target=target, cost=STEP_LENGTH[step] * terrain.costs[target], diamonds=0
                    )
                    edge += 1
        return records

    def search(self, int32_t source, int32_t target, double seconds, int64_t iterations):
        """The cells, edges and cost of the cheapest way to `target`, or else towards it, and the counters."""
        cdef const Terrain* terrain = &self.terrain
        cdef int32_t cell, step, cells = terrain.width * terrain.height
        cdef Search search
        if not (0 <= source < cells and 0 <= target < cells):
            raise ValueError(f"a cell's number must be from 0 to {cells - 1}")
        search.effort = begin_effort(seconds, iterations)
        search.spent, search.marks = <double*>malloc(cells * sizeof(double)), <uint8_t*>calloc(cells, 1)
        frontier_begin(
            &search.frontier,
            estimate(
                terrain, target % terrain.width - source % terrain.width,
                target // terrain.width - source // terrain.width,
            ),
            lead=M_SQRT2 * (terrain.greatest_cost + terrain.least_cost),
        )
        try:
            if search.spent == NULL or search.marks == NULL:
                raise MemoryError
            with nogil:
                cell = run(terrain, &search, source, target)
            raise_if_failed(&search.effort)
            nodes, edges, cost = [cell], [], search.spent[cell]
            while cell != source:
                step = search.marks[cell] % STEPS
                cell -= terrain.offsets[step]
                nodes.append(cell)
                edges.append(terrain.first_edge[cell] + popcount(terrain.steps[cell] & low_bits(step)))
            nodes.reverse()
            edges.reverse()
            memory = cells * (sizeof(double) + 1) + frontier_bytes(&search.frontier)
            return tuple(nodes), tuple(edges), cost, counters(&search.effort, memory)
        finally:
            frontier_free(&search.frontier)
            free(search.spent)
            free(search.marks)
