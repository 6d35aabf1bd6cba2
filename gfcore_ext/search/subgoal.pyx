"""Subgoal A*: best-first search over (node, diamonds taken).

As in the thesis, it first wants as many diamonds as seem possible, and one fewer whenever its queue runs dry. A state
that cannot reach the wanted count waits until that has come down to it, so no work is done twice.
"""

from libc.math cimport ceil, floor
from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t, uint8_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_pop
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.adjacency cimport Arc, Digraph
from gfcore_ext.search.bounds cimport Estimate, Tail, is_dominated, tail_from
from gfcore_ext.search.context cimport (
    add_stacked, claim, cost_to_end, enqueue, halt, may_expand, offer_draft, spend, stack_edge, taken_at_start,
)
from gfcore_ext.search.distance_table cimport DistanceTable, Order, from_diamond, from_node, offer_order
from gfcore_ext.search.heuristics cimport chosen_estimate
from gfcore_ext.search.trace cimport record_expansion
from gfcore_ext.search.types cimport FINISHED, INDEX, NODE_MARKS, OUT_OF_MEMORY, STATES, USER_HEURISTIC, Expansion

cdef enum:
    NONE = -1
    WORK_PER_STATE = 16
    FIRST_CAPACITY = 256
    MAX_STATES = 1 << 30

cdef double ROUNDING = 1e-9  # the share by which a sum of costs may be off


cdef struct State:
    uint64_t taken
    double cost
    int32_t node
    int32_t parent
    int32_t step     # the edge that led here, or the diamond
    int16_t ceiling  # the most diamonds that a route through here can end with
    uint8_t closed


cdef struct Frontier:
    Search* search
    const Bounds* bounds
    Steps steps
    State* states
    int32_t n_states
    int32_t capacity
    int32_t* index       # a hash table of the states, never more than half full
    int wanted
    int best_count       # of the best route known, which is
    double best_cost
    int32_t best_state   # the way to this state, or NONE for the search's best walk
    bint whole_costs     # so an estimate may be rounded up
    uint64_t* passed     # at [a * stride + b], the diamonds that lie on a shortest way from a to b
    uint64_t earlier_twins[MAX_DIAMONDS]  # the diamonds of lower index that are interchangeable with each


cdef inline State new_state(uint64_t taken, double cost, int32_t node, int32_t parent, int32_t step) noexcept nogil:
    return State(taken=taken, cost=cost, node=node, parent=parent, step=step, ceiling=0, closed=False)


cdef void subgoal_astar(Search* search, const Bounds* bounds, Steps steps) noexcept nogil:
    cdef Frontier frontier
    cdef uint64_t taken = taken_at_start(search)
    cdef Estimate estimate = chosen_estimate(search, bounds, search.query.start, taken)
    cdef double bound = estimate.cost
    memset(&frontier, 0, sizeof(Frontier))
    frontier.search, frontier.bounds, frontier.steps = search, bounds, steps
    frontier.best_count, frontier.best_cost, frontier.best_state = popcount(search.best.taken), search.best.cost, NONE
    frontier.wanted = popcount(taken) + estimate.count
    heap_clear(&search.heap)
    if grow(&frontier) and (steps == ALONG_EDGES or study_leaps(&frontier)):
        reach(&frontier, new_state(taken, 0, search.query.start, NONE, NONE))
    while search.stop == FINISHED:
        bound = max(bound, exhaust(&frontier) / max(search.options.weight, 1))
        if search.stop != FINISHED or frontier.best_count >= frontier.wanted:
            break
        bound = 0
        want_fewer(&frontier)
    if frontier.best_state != NONE:
        offer_best(&frontier)
    if search.options.heuristic != USER_HEURISTIC or (search.options.admissible and not overestimates(&frontier)):
        search.optimal = search.stop == FINISHED and search.options.weight <= 1
        if frontier.best_count >= frontier.wanted:
            search.lower_bound = max(search.lower_bound, bound)


cdef bint overestimates(Frontier* frontier) noexcept nogil:
    """Whether the best route itself shows that a heuristic is not admissible, whatever was declared."""
    cdef int32_t i = frontier.best_state
    cdef const State* state
    cdef double estimate
    while i != NONE:
        state = frontier.states + i
        estimate = chosen_estimate(frontier.search, frontier.bounds, state.node, state.taken).cost
        if state.ceiling == frontier.best_count and state.cost + estimate > frontier.best_cost * (1 + ROUNDING):
            return True
        i = state.parent
    return False


cdef double exhaust(Frontier* frontier) noexcept nogil:
    """Expand the states that may yet give the wanted count. Returns the highest key that left the queue."""
    cdef Search* search = frontier.search
    cdef HeapEntry entry
    cdef double bound = 0
    while search.heap.size and search.stop == FINISHED:
        entry = heap_pop(&search.heap)
        bound = max(bound, entry.key)
        if is_dominated(frontier.wanted, entry.key, frontier.best_count, frontier.best_cost):
            break
        if not frontier.states[entry.item].closed:
            frontier.states[entry.item].closed = True
            if frontier.steps == ALONG_EDGES:
                follow_edges(frontier, entry.item)
            else:
                leap_to_diamonds(frontier, entry.item)
    return bound


cdef void want_fewer(Frontier* frontier) noexcept nogil:
    cdef const State* state
    cdef int32_t i
    frontier.wanted -= 1
    for i in range(frontier.n_states):
        state = frontier.states + i
        if spend(frontier.search, 1):
            return
        if state.ceiling == frontier.wanted and not state.closed:
            open_state(frontier, i, chosen_estimate(frontier.search, frontier.bounds, state.node, state.taken).cost)


cdef inline bint begin_expansion(Frontier* frontier, int32_t i, int64_t successors) noexcept nogil:
    cdef Search* search = frontier.search
    cdef const State* state = frontier.states + i
    cdef Expansion row
    if not may_expand(search, state.node, successors):
        return False
    if search.options.traced:
        row = Expansion(node=state.node, parent=-1, diamonds=state.taken, g=state.cost, h=0)
        row.h = chosen_estimate(search, frontier.bounds, state.node, state.taken).cost
        record_expansion(search, row, i, state.parent)
    return True


cdef void follow_edges(Frontier* frontier, int32_t parent) noexcept nogil:
    cdef const Digraph* graph = frontier.search.graph
    cdef State here = frontier.states[parent]
    cdef const Arc* arc
    if begin_expansion(frontier, parent, graph.first_out[here.node + 1] - graph.first_out[here.node]):
        for arc in graph.out[graph.first_out[here.node]:graph.first_out[here.node + 1]]:
            reach(frontier, new_state(here.taken | arc.gain, here.cost + arc.cost, arc.node, parent, arc.edge))


cdef void leap_to_diamonds(Frontier* frontier, int32_t parent) noexcept nogil:
    cdef const DistanceTable* table = frontier.bounds.table
    cdef State here = frontier.states[parent]
    cdef Tail tail = tail_from(frontier.search, frontier.bounds, here.node, here.taken)[0]
    cdef uint64_t left = tail.diamonds, gain
    cdef double cost, bound
    cdef int diamond
    cdef int32_t node
    if not begin_expansion(frontier, parent, popcount(left)):
        return
    while left:
        diamond = lowest_bit(left)
        left &= left - 1
        if here.step != NONE and frontier.passed[here.step * table.stride + diamond] & tail.diamonds:
            continue
        if frontier.earlier_twins[diamond] & tail.diamonds:
            continue
        cost = here.cost + from_node(table, here.node)[diamond]
        # This state's own tree rules out most leaps, which saves growing a tree for each.
        bound = cost + frontier.bounds.entering[diamond] + tail.cost if tail.needed & bit(diamond) else cost
        if not is_dominated(here.ceiling, rounded(frontier, bound), frontier.best_count, frontier.best_cost):
            node = table.node_of[diamond]
            gain = frontier.search.graph.nodes[node].diamonds
            reach(frontier, new_state(here.taken | gain, cost, node, parent, diamond))


cdef bint study_leaps(Frontier* frontier) noexcept nogil:
    """Diamonds often lie in rows, and a leap past one that is still there is no better than two leaps by way of it."""
    cdef const DistanceTable* table = frontier.bounds.table
    cdef const double* from_start = from_node(table, frontier.search.query.start)
    cdef const double* row
    cdef int a, b, by, stride = table.stride
    frontier.passed = <uint64_t*>claim(frontier.search, NODE_MARKS, stride * stride * sizeof(uint64_t))
    if frontier.passed == NULL:
        return False
    memset(frontier.passed, 0, stride * stride * sizeof(uint64_t))
    frontier.whole_costs = True
    for a in range(stride):
        row = from_diamond(table, a)
        frontier.whole_costs &= from_start[a] == floor(from_start[a])
        frontier.whole_costs &= table.finishing[a] == floor(table.finishing[a])
        for by in range(stride):
            frontier.whole_costs &= row[by] == floor(row[by])
            for b in range(stride):
                if row[by] < row[b] and row[by] + from_diamond(table, by)[b] <= row[b]:
                    frontier.passed[a * stride + b] |= bit(by)
            if by < a and are_twins(table, from_start, a, by):
                frontier.earlier_twins[a] |= bit(by)
    return True


cdef bint are_twins(const DistanceTable* table, const double* from_start, int a, int b) noexcept nogil:
    """Whether two diamonds can change places in any order at no cost, so that one of the two orders will do."""
    cdef int other
    if from_start[a] != from_start[b] or table.finishing[a] != table.finishing[b]:
        return False
    for other in range(table.stride):
        if other != a and other != b and (
            from_diamond(table, a)[other] != from_diamond(table, b)[other]
            or from_diamond(table, other)[a] != from_diamond(table, other)[b]
        ):
            return False
    return from_diamond(table, a)[b] == from_diamond(table, b)[a]


cdef inline double rounded(const Frontier* frontier, double bound) noexcept nogil:
    return ceil(bound * (1 - 1e-12)) if frontier.whole_costs else bound


cdef inline void reach(Frontier* frontier, State state) noexcept nogil:
    """Record a way to a state, if it is the best so far and could lead to a better route."""
    cdef int32_t* slot = slot_of(frontier, state.node, state.taken)
    cdef int32_t i = slot[0]
    cdef int count = popcount(state.taken)
    if i != NONE and state.cost >= frontier.states[i].cost:
        return
    cdef Estimate estimate = chosen_estimate(frontier.search, frontier.bounds, state.node, state.taken)
    estimate.cost = rounded(frontier, estimate.cost)
    state.ceiling = count + estimate.count
    frontier.search.work_left -= WORK_PER_STATE + 2 * estimate.count
    if is_dominated(state.ceiling, state.cost + estimate.cost, frontier.best_count, frontier.best_cost):
        return
    if i == NONE:
        if frontier.n_states == frontier.capacity:
            if not grow(frontier):
                return
            slot = slot_of(frontier, state.node, state.taken)
        i = slot[0] = frontier.n_states
        frontier.n_states += 1
    else:
        frontier.search.counters.reopened += frontier.states[i].closed
    frontier.states[i] = state
    cdef double whole_cost = state.cost + cost_to_end(frontier.search, state.node)
    if not is_dominated(count, whole_cost, frontier.best_count, frontier.best_cost):
        frontier.best_count, frontier.best_cost, frontier.best_state = count, whole_cost, i
    if state.ceiling >= frontier.wanted:
        open_state(frontier, i, estimate.cost)


cdef inline void open_state(Frontier* frontier, int32_t i, double estimate) noexcept nogil:
    """Of equally promising states, the one with the most diamonds leaves the queue first."""
    cdef const State* state = frontier.states + i
    cdef double key = state.cost + frontier.search.options.weight * estimate
    enqueue(frontier.search, key, MAX_DIAMONDS - popcount(state.taken), i)


cdef inline int32_t* slot_of(const Frontier* frontier, int32_t node, uint64_t taken) noexcept nogil:
    """Where the index holds this state, or would."""
    cdef size_t mask = 2 * <size_t>frontier.capacity - 1, place = scramble(taken + node * 0x9E3779B97F4A7C15ULL) & mask
    cdef int32_t i = frontier.index[place]
    while i != NONE and (frontier.states[i].taken != taken or frontier.states[i].node != node):
        place = (place + 1) & mask
        i = frontier.index[place]
    return frontier.index + place


cdef bint grow(Frontier* frontier) noexcept nogil:
    cdef size_t capacity = max(2 * <size_t>frontier.capacity, <size_t>FIRST_CAPACITY)
    cdef void* memory
    cdef int32_t i
    if frontier.search.stop != FINISHED or capacity > MAX_STATES:
        return not halt(frontier.search, OUT_OF_MEMORY)
    memory = claim(frontier.search, STATES, capacity * sizeof(State))
    if memory == NULL:
        return False
    frontier.states = <State*>memory
    memory = claim(frontier.search, INDEX, 2 * capacity * sizeof(int32_t))
    if memory == NULL:
        return False
    frontier.index, frontier.capacity = <int32_t*>memory, capacity
    memset(frontier.index, NONE, 2 * capacity * sizeof(int32_t))
    for i in range(frontier.n_states):
        if spend(frontier.search, 8):
            return False  # the index lacks states now, but nothing more will be expanded
        slot_of(frontier, frontier.states[i].node, frontier.states[i].taken)[0] = i
    return True


cdef void offer_best(Frontier* frontier) noexcept nogil:
    cdef const State* state = frontier.states + frontier.best_state
    cdef Order order
    cdef uint8_t backwards[MAX_DIAMONDS]
    cdef int i
    if frontier.steps == ALONG_EDGES:
        while state.parent != NONE:
            if not stack_edge(frontier.search, state.step):
                frontier.search.draft.length = 0
                return
            state = frontier.states + state.parent
        add_stacked(frontier.search, 0)
        offer_draft(frontier.search)
        return
    order.length = 0
    while state.parent != NONE:
        backwards[order.length] = state.step
        order.length += 1
        state = frontier.states + state.parent
    for i in range(order.length):
        order.diamonds[i] = backwards[order.length - 1 - i]
    offer_order(frontier.search, frontier.bounds.table, &order)
