"""Shortest eight-way paths that cut no corner, by jump-point search (Harabor and Grastien).

Of the many equally short paths, only those that take their diagonal steps first are tried. Such a path turns freely
only at a jump point, so A* needs no other nodes: between two of them it goes diagonally and then straight. A goal is no
node either. It is noted whenever a straight scan passes over it, which lets one search serve many goals.
"""

from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY, M_SQRT2
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, int8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, array_free, array_reserve
from gfcore_ext.core.heap cimport Heap, HeapEntry, heap_free, heap_pop, heap_push_ranked
from gfcore_ext.graphs.maps.common cimport (
    FINISHED, OUT_OF_MEMORY, Cell, Effort, begin_effort, counters, may_expand, octile, raise_if_failed, squared_gap,
)
from gfcore_ext.graphs.maps.jumps cimport Jump, JumpTable, Map, is_solid, jump_from

cdef enum:
    NONE = -1
    FIRST_SLOT_BITS = 10
    GOAL_BUCKETS = 256

cdef uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15ULL  # in 64-bit fixed point, for Fibonacci hashing


cdef struct Node:
    Cell cell
    double cost
    int32_t parent
    int8_t dx  # the straight step by which it was reached; both are 0 at the source
    int8_t dy
    int8_t closed
    int8_t listed


cdef struct Goal:
    Cell cell
    double cost
    int32_t parent
    int32_t next_in_row  # the next goal of the same bucket
    int32_t next_in_column


cdef struct Search:
    const Map* map
    Effort effort
    Heap heap
    Array nodes
    int32_t* slots   # a hash table of the nodes by cell, so that memory follows the search and not the map
    int slot_bits
    Array goals
    int32_t goals_by_row[GOAL_BUCKETS]
    int32_t goals_by_column[GOAL_BUCKETS]
    Cell low         # the corners of the box around the goals
    Cell high
    bint wants_all   # and not only the cheapest goal
    double bound     # no way that costs this much is of use
    Cell aim
    int32_t nearest  # the node nearest to `aim`, of those taken from the heap


cdef inline Node* node_at(const Search* search, int32_t index) noexcept nogil:
    return <Node*>search.nodes.items + index


cdef inline Goal* goal_at(const Search* search, int32_t index) noexcept nogil:
    return <Goal*>search.goals.items + index


cdef inline int32_t* slot_of(const Search* search, Cell cell) noexcept nogil:
    """The slot that holds a cell's node, or the empty one where it belongs."""
    cdef uint64_t slot = (<uint64_t>cell.y * search.map.width + cell.x) * GOLDEN_RATIO >> (64 - search.slot_bits)
    cdef const Node* node
    while search.slots[slot]:
        node = node_at(search, search.slots[slot] - 1)
        if (node.cell.x == cell.x) & (node.cell.y == cell.y):
            break
        slot = (slot + 1) & ((<uint64_t>1 << search.slot_bits) - 1)
    return search.slots + slot


cdef bint grow(Search* search, int slot_bits) noexcept nogil:
    """Make room for as many nodes as fill a quarter of this many slots. A slot holds a node's index plus 1."""
    cdef int32_t index
    if not array_reserve(&search.nodes, <Py_ssize_t>1 << (slot_bits - 2), sizeof(Node)):
        return False
    cdef int32_t* slots = <int32_t*>calloc(<size_t>1 << slot_bits, sizeof(int32_t))
    if slots == NULL:
        return False
    free(search.slots)
    search.slots, search.slot_bits = slots, slot_bits
    for index in range(search.nodes.count):
        slot_of(search, node_at(search, index).cell)[0] = index + 1
    return True


cdef void reach(Search* search, Node node) noexcept nogil:
    """Queue a jump point, unless it has been reached as cheaply."""
    cdef double key = node.cost + octile(
        max(search.low.x - node.cell.x, node.cell.x - search.high.x, 0),
        max(search.low.y - node.cell.y, node.cell.y - search.high.y, 0),
    )
    search.effort.generated += 1
    if key >= search.bound or search.effort.stop != FINISHED:
        return
    if search.nodes.count == search.nodes.capacity and not grow(search, search.slot_bits + 2):
        search.effort.stop = OUT_OF_MEMORY
        return
    cdef int32_t* slot = slot_of(search, node.cell)
    if not slot[0]:
        search.nodes.count += 1
        slot[0] = search.nodes.count
    elif node_at(search, slot[0] - 1).closed or node_at(search, slot[0] - 1).cost <= node.cost:
        return
    node_at(search, slot[0] - 1)[0] = node
    if not heap_push_ranked(&search.heap, key, ~<uint32_t>search.effort.generated, slot[0] - 1):  # the newest first
        search.effort.stop = OUT_OF_MEMORY


cdef void note_goals(Search* search, int32_t index, Node start, int32_t length) noexcept nogil:
    """Note the goals, from `index` on in their bucket, that lie up to `length` steps ahead of `start`."""
    cdef Goal* goal
    cdef int32_t steps
    while index != NONE:
        goal = goal_at(search, index)
        index = goal.next_in_row if start.dx else goal.next_in_column
        if goal.cell.y != start.cell.y if start.dx else goal.cell.x != start.cell.x:
            continue
        steps = (goal.cell.x - start.cell.x) * start.dx + (goal.cell.y - start.cell.y) * start.dy
        if 0 <= steps <= length and start.cost + steps < goal.cost:
            goal.cost, goal.parent = start.cost + steps, start.parent
            search.bound = dearest_goal(search) if search.wants_all else min(search.bound, goal.cost)


cdef double dearest_goal(const Search* search) noexcept nogil:
    cdef double cost = 0
    cdef int32_t index
    for index in range(search.goals.count):
        cost = max(cost, goal_at(search, index).cost)
    return cost


cdef inline void go_straight(Search* search, int32_t parent, Cell cell, double cost, int dx, int dy) noexcept nogil:
    cdef Jump jump = jump_from(search.map, cell, dx, dy)
    cdef Node node = Node(cell=cell, cost=cost, parent=parent, dx=dx, dy=dy, closed=False, listed=False)
    cdef int32_t goal = (
        search.goals_by_row[cell.y & (GOAL_BUCKETS - 1)] if dx else search.goals_by_column[cell.x & (GOAL_BUCKETS - 1)]
    )
    if goal != NONE:
        note_goals(search, goal, node, jump.length)
    if jump.turns:
        node.cell, node.cost = Cell(cell.x + dx * jump.length, cell.y + dy * jump.length), cost + jump.length
        reach(search, node)


cdef void go_diagonally(Search* search, int32_t parent, Cell cell, double cost, int dx, int dy) noexcept nogil:
    cdef const Map* map = search.map
    while not (
        is_solid(map, cell.x + dx, cell.y) | is_solid(map, cell.x, cell.y + dy)
        | is_solid(map, cell.x + dx, cell.y + dy)
    ):
        cell, cost = Cell(cell.x + dx, cell.y + dy), cost + M_SQRT2
        if cost > search.bound:
            break
        search.effort.work += 1
        go_straight(search, parent, cell, cost, dx, 0)
        go_straight(search, parent, cell, cost, 0, dy)


cdef void expand(Search* search, int32_t index) noexcept nogil:
    """Go on straight ahead, and round the end of each wall beside the node. From the source, go every way."""
    cdef Node node = node_at(search, index)[0]
    cdef int side, side_x, side_y
    if node.parent == NONE:
        for side in range(-1, 2, 2):
            go_straight(search, index, node.cell, 0, side, 0)
            go_straight(search, index, node.cell, 0, 0, side)
            go_diagonally(search, index, node.cell, 0, side, 1)
            go_diagonally(search, index, node.cell, 0, side, -1)
        return
    go_straight(search, index, node.cell, node.cost, node.dx, node.dy)
    for side in range(-1, 2, 2):
        side_x, side_y = side * node.dy, side * node.dx
        if is_solid(search.map, node.cell.x + side_x - node.dx, node.cell.y + side_y - node.dy):
            go_straight(search, index, node.cell, node.cost, side_x, side_y)
            go_diagonally(search, index, node.cell, node.cost, node.dx + side_x, node.dy + side_y)


cdef void run(Search* search, Cell source) noexcept nogil:
    cdef int32_t index
    cdef Node* node
    cdef const Node* nearest
    reach(search, Node(cell=source, cost=0, parent=NONE, dx=0, dy=0, closed=False, listed=False))
    while search.heap.size and search.heap.entries[0].key < search.bound:
        index = heap_pop(&search.heap).item
        node, nearest = node_at(search, index), node_at(search, search.nearest)
        if node.closed:
            continue
        if squared_gap(node.cell, search.aim) < squared_gap(nearest.cell, search.aim):
            search.nearest = index
        if not may_expand(&search.effort):
            break
        node.closed = True
        expand(search, index)


cdef int search_from(Search* search, JumpTable table, source, list goals, double seconds, int64_t iterations) except -1:
    """Set up a zeroed search, and run it. The caller releases it, whatever happens."""
    cdef Cell cell, start = table.free_cell(source)
    cdef Goal* goal
    search.map, search.bound = &table.map, INFINITY
    search.low = Cell(INT32_MAX, INT32_MAX)
    memset(search.goals_by_row, NONE, sizeof(search.goals_by_row))
    memset(search.goals_by_column, NONE, sizeof(search.goals_by_column))
    if not goals:
        raise ValueError("a search needs a goal")
    for given in goals:
        cell = table.free_cell(given)
        goal = <Goal*>array_append(&search.goals, sizeof(Goal))
        if goal == NULL:
            raise MemoryError
        goal[0] = Goal(
            cell=cell, cost=INFINITY, parent=NONE, next_in_row=search.goals_by_row[cell.y % GOAL_BUCKETS],
            next_in_column=search.goals_by_column[cell.x % GOAL_BUCKETS],
        )
        search.goals_by_row[cell.y % GOAL_BUCKETS] = search.goals.count - 1
        search.goals_by_column[cell.x % GOAL_BUCKETS] = search.goals.count - 1
        search.low = Cell(min(search.low.x, cell.x), min(search.low.y, cell.y))
        search.high = Cell(max(search.high.x, cell.x), max(search.high.y, cell.y))
    if not grow(search, FIRST_SLOT_BITS):
        raise MemoryError
    search.effort = begin_effort(seconds, iterations)
    with nogil:
        run(search, start)
    return raise_if_failed(&search.effort)


cdef void release(Search* search) noexcept:
    heap_free(&search.heap)
    array_free(&search.nodes)
    array_free(&search.goals)
    free(search.slots)


cdef size_t bytes_used(const Search* search) noexcept:
    return (
        search.heap.capacity * sizeof(HeapEntry) + search.nodes.capacity * sizeof(Node)
        + (sizeof(int32_t) << search.slot_bits)
    )


cdef inline int sign(int32_t value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline Cell bend_between(Cell source, Cell target) noexcept nogil:
    """Where the way from a node to its successor stops going diagonally."""
    cdef int32_t dx = target.x - source.x, dy = target.y - source.y, steps = min(abs(dx), abs(dy))
    return Cell(source.x + steps * sign(dx), source.y + steps * sign(dy))


cdef int64_t* write_back(int64_t* place, Cell source, Cell target) noexcept nogil:
    """Write the cells of a straight or diagonal line, without its target, so that they end just before `place`."""
    cdef int dx = sign(source.x - target.x), dy = sign(source.y - target.y)
    cdef int32_t step
    for step in range(1, max(abs(source.x - target.x), abs(source.y - target.y)) + 1):
        place -= 2
        place[0], place[1] = target.x + step * dx, target.y + step * dy
    return place


cdef tuple way_to(const Search* search, Cell end, int32_t parent):
    """Every cell from the source to `end`, as the bytes of int64 pairs, and the cost."""
    cdef Py_ssize_t steps = 0, diagonals = 0
    cdef int32_t index = parent
    cdef Cell before, cell = end
    while index != NONE:
        before = node_at(search, index).cell
        steps += max(abs(cell.x - before.x), abs(cell.y - before.y))
        diagonals += min(abs(cell.x - before.x), abs(cell.y - before.y))
        cell, index = before, node_at(search, index).parent
    cells = PyBytes_FromStringAndSize(NULL, 2 * (steps + 1) * sizeof(int64_t))
    cdef int64_t* place = <int64_t*>PyBytes_AsString(cells) + 2 * steps
    place[0], place[1] = end.x, end.y
    while parent != NONE:
        before = node_at(search, parent).cell
        cell = bend_between(before, end)
        place = write_back(write_back(place, cell, end), before, cell)
        end, parent = before, node_at(search, parent).parent
    return cells, steps - diagonals + M_SQRT2 * diagonals


def cheapest_way(JumpTable table not None, source, list goals not None, double seconds, int64_t iterations):
    """The cells and the cost of the way to the cheapest goal, and the counters.

    If no goal is found, the way leads to the node that is nearest to the first goal.
    """
    cdef Search search
    cdef const Goal* goal
    memset(&search, 0, sizeof(Search))
    try:
        for first in goals[:1]:
            search.aim = table.free_cell(first)
        search_from(&search, table, source, goals, seconds, iterations)
        for goal in (<Goal*>search.goals.items)[:search.goals.count]:
            if goal.parent != NONE and goal.cost == search.bound:
                cells, cost = way_to(&search, goal.cell, goal.parent)
                break
        else:
            cells, cost = way_to(&search, node_at(&search, search.nearest).cell, search.nearest)
        return cells, cost, counters(&search.effort, bytes_used(&search))
    finally:
        release(&search)


cdef int add_line(Array* lines, Cell source, Cell target) except -1:
    if source.x == target.x and source.y == target.y:
        return 0
    cdef Cell* ends = <Cell*>array_append(lines, 2 * sizeof(Cell))
    if ends == NULL:
        raise MemoryError
    ends[0], ends[1] = source, target
    return 0


def shortest_tree(JumpTable table not None, source, list goals not None):
    """The straight and diagonal lines of a shortest way to each goal, as the bytes of int32 x0, y0, x1 and y1."""
    cdef Search search
    cdef Array lines
    cdef const Goal* goal
    cdef Node* node
    cdef Cell end, bend
    cdef int32_t parent
    memset(&search, 0, sizeof(Search))
    memset(&lines, 0, sizeof(Array))
    search.wants_all = True
    try:
        search_from(&search, table, source, goals, INFINITY, INT64_MAX)
        for goal in (<Goal*>search.goals.items)[:search.goals.count]:
            end, parent = goal.cell, goal.parent
            while parent != NONE:
                node = node_at(&search, parent)
                bend = bend_between(node.cell, end)
                add_line(&lines, node.cell, bend)
                add_line(&lines, bend, end)
                end, parent = node.cell, NONE if node.listed else node.parent
                node.listed = True
        return PyBytes_FromStringAndSize(<char*>lines.items, lines.count * 2 * sizeof(Cell))
    finally:
        array_free(&lines)
        release(&search)
