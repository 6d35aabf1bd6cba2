"""Shortest paths: A* to a node or a diamond, Dijkstra to everywhere, and routes made of one leg a diamond."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, lowest_bit
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_pop
from gfcore_ext.graphs.adjacency cimport Arc, Digraph, Edge
from gfcore_ext.search.context cimport (
    WORK_PER_EXPANSION, Walk, add_edge, add_stacked, count_expansion, demand, enqueue, may_expand, offer_draft, spend,
    stack_edge,
)
from gfcore_ext.search.trace cimport record_expansion
from gfcore_ext.search.types cimport FINISHED, LABELS, Expansion, Scratch


cdef struct Label:
    double cost
    int32_t edge  # the last of the way here
    uint32_t stamp


cdef Label* fresh_labels(Search* search) noexcept nogil:
    cdef Scratch* scratch = search.scratch
    cdef size_t old_size = scratch.buffers[<int>LABELS].capacity
    cdef char* labels = <char*>demand(search, LABELS, search.graph.n_nodes * sizeof(Label))
    if labels != NULL:
        scratch.stamp += 1
        if scratch.stamp == 0:
            scratch.stamp, old_size = 1, 0
        memset(labels + old_size, 0, scratch.buffers[<int>LABELS].capacity - old_size)
    return <Label*>labels


cdef inline double squared_distance(const Digraph* graph, int32_t a, int32_t b) noexcept nogil:
    cdef double dx = graph.nodes[a].x - graph.nodes[b].x, dy = graph.nodes[a].y - graph.nodes[b].y
    return dx * dx + dy * dy


cdef inline double estimate(const Digraph* graph, const Goal* goal, int32_t node) noexcept nogil:
    if goal.distance != NULL:
        return goal.distance[node * goal.stride]
    return graph.cost_per_pixel * sqrt(squared_distance(graph, goal.node, node)) if goal.node >= 0 else 0


cdef void trace_leg(Search* search, const Goal* goal, int32_t node, Label label) noexcept nogil:
    """A leg's first expansion is the child of the last on the leg before."""
    cdef const Walk* walk = &search.draft
    cdef int32_t edge = label.edge
    cdef Expansion row = Expansion(
        node=node, parent=-1, diamonds=walk.taken, g=walk.cost + label.cost,
        h=estimate(search.graph, goal, node),
    )
    if edge < 0 and walk.length:
        edge = walk.edges[walk.length - 1]
    record_expansion(search, row, node, search.graph.edges[edge].source if edge >= 0 else -1)


cdef bint add_leg(Search* search, Goal goal) noexcept nogil:
    return (goal.distance != NULL and descend(search, &goal)) or search_leg(search, goal)


cdef inline bint descend(Search* search, const Goal* goal) noexcept nogil:
    """Follow known distances down, by the longest steps. False at a free edge, which could lead in circles."""
    cdef const Digraph* graph = search.graph
    cdef const Arc* arc
    cdef int32_t node, edge
    cdef double left, rest, least_rest
    while not search.draft.taken & goal.diamonds:
        node, edge = search.draft.node, -1
        left = least_rest = goal.distance[node * goal.stride]
        for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
            rest = 0 if arc.gain & goal.diamonds else goal.distance[arc.node * goal.stride]
            if arc.cost + rest <= left and rest < least_rest:
                edge, least_rest = arc.edge, rest
        if edge < 0 or left == INFINITY:
            return False
        count_expansion(search, node, graph.first_out[node + 1] - graph.first_out[node])
        if search.options.traced:
            trace_leg(search, goal, node, Label(cost=0, edge=-1, stamp=0))
        if not add_edge(search, edge):
            return False
    return True


cdef bint search_leg(Search* search, Goal goal) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef int32_t source = search.draft.node, node, nearest = source, last_edge = -1
    if source == goal.node or graph.nodes[source].diamonds & goal.diamonds:
        return True
    cdef Label* labels = fresh_labels(search)
    cdef uint32_t stamp = search.scratch.stamp, opened = 0
    cdef uint64_t reached = 0
    cdef const Arc* arc
    cdef HeapEntry entry
    cdef double cost, gap, least_gap = INFINITY, key = estimate(graph, &goal, source)
    # Known distances rule out every arc that is not on a shortest path. The margin is for rounding.
    cdef double best = key * (1 + 1e-9) + 1e-300 if goal.distance != NULL else INFINITY
    heap_clear(&search.heap)
    if labels == NULL or not enqueue(search, key, 0, source):
        return False
    labels[source] = Label(0, -1, stamp)

    while search.heap.size and search.heap.entries[0].key < best:
        entry = heap_pop(&search.heap)
        node = entry.item
        if entry.key > labels[node].cost + estimate(graph, &goal, node):
            continue
        if goal.distance != NULL:
            count_expansion(search, node, graph.first_out[node + 1] - graph.first_out[node])
        elif not may_expand(search, node, graph.first_out[node + 1] - graph.first_out[node]):
            break
        if search.options.traced:
            trace_leg(search, &goal, node, labels[node])
        if goal.node >= 0:
            gap = squared_distance(graph, goal.node, node)
            if gap < least_gap or (gap == least_gap and labels[node].cost < labels[nearest].cost):
                nearest, least_gap = node, gap
        for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
            cost = labels[node].cost + arc.cost
            if arc.node == goal.node or arc.gain & goal.diamonds:
                if cost < best or (cost == best and first_of(arc.gain & goal.diamonds) < reached):
                    best, last_edge, reached = cost, arc.edge, first_of(arc.gain & goal.diamonds)
            elif labels[arc.node].stamp != stamp or cost < labels[arc.node].cost:
                key = cost + estimate(graph, &goal, arc.node)
                if key < best:
                    labels[arc.node] = Label(cost, arc.edge, stamp)
                    opened += 1
                    if not enqueue(search, key, opened, arc.node):
                        return False
    cdef bint cut_short = goal.distance == NULL and search.stop != FINISHED
    if last_edge >= 0 and not cut_short:
        return add_way_to(search, labels, last_edge)
    if goal.node >= 0 and (cut_short or search.options.nearest):
        add_way_to(search, labels, last_edge if last_edge >= 0 else labels[nearest].edge)
    return False


cdef inline uint64_t first_of(uint64_t mask) noexcept nogil:
    return mask & (~mask + 1)


cdef bint add_way_to(Search* search, const Label* labels, int32_t edge) noexcept nogil:
    cdef int32_t first = search.draft.length
    while edge >= 0:
        if not stack_edge(search, edge):
            search.draft.length = first
            return False
        edge = labels[search.graph.edges[edge].source].edge
    add_stacked(search, first)
    return True


cdef bint flood(Search* search, double* costs, bint reverse, uint64_t barred, int32_t* via) noexcept nogil:
    cdef const int32_t* first = search.graph.first_in if reverse else search.graph.first_out
    cdef const Arc* arcs = search.graph.into if reverse else search.graph.out
    cdef const Arc* arc
    cdef HeapEntry entry
    cdef int32_t node
    heap_clear(&search.heap)
    for node in range(search.graph.n_nodes):
        if costs[node] < INFINITY and not enqueue(search, costs[node], 0, node):
            return False
    while search.heap.size:
        entry = heap_pop(&search.heap)
        node = entry.item
        if entry.key > costs[node]:
            continue
        if spend(search, WORK_PER_EXPANSION + first[node + 1] - first[node]):
            return False
        for arc in arcs[first[node]:first[node + 1]]:
            if entry.key + arc.cost < costs[arc.node] and not arc.gain & barred:
                costs[arc.node] = entry.key + arc.cost
                if via != NULL:
                    via[arc.node] = arc.edge
                if not enqueue(search, costs[arc.node], 0, arc.node):
                    return False
    return True


cdef bint flood_to_diamond(Search* search, double* costs, int diamond) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef const Arc* arc
    cdef int32_t node
    for node in range(graph.n_nodes):
        costs[node] = 0 if graph.nodes[node].diamonds & bit(diamond) else INFINITY
        if graph.edge_diamonds & bit(diamond):
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                if arc.gain & bit(diamond):
                    costs[node] = min(costs[node], arc.cost)
    return flood(search, costs, True, 0, NULL)


cdef void greedy(Search* search) noexcept nogil:
    """Always go for the nearest diamond, the lowest index on a tie."""
    cdef uint64_t left = search.graph.diamonds & ~search.draft.taken
    while left and add_leg(search, Goal(-1, left, NULL, 0)):
        left &= ~search.draft.taken
    offer_draft(search)


cdef uint64_t find_heights(const Search* search, double* heights) noexcept nogil:
    """Give each diamond the least y of the places that hold it. Returns those that lie on one node and nowhere else."""
    cdef const Digraph* graph = search.graph
    cdef uint64_t held, seen = graph.edge_diamonds, scattered = graph.edge_diamonds
    cdef const Edge* edge
    cdef int32_t i
    for i in range(MAX_DIAMONDS):
        heights[i] = INFINITY
    for i in range(graph.n_nodes):
        held = graph.nodes[i].diamonds
        scattered |= seen & held
        seen |= held
        lower(heights, held, graph.nodes[i].y)
    for edge in graph.edges[:graph.n_edges if graph.edge_diamonds else 0]:
        lower(heights, edge.diamonds, min(graph.nodes[edge.source].y, graph.nodes[edge.target].y))
    for i in range(MAX_DIAMONDS if search.query.heights != NULL else 0):
        if graph.edge_diamonds & bit(i):
            heights[i] = search.query.heights[i]
    return seen & ~scattered


cdef inline void lower(double* heights, uint64_t diamonds, double y) noexcept nogil:
    while diamonds:
        heights[lowest_bit(diamonds)] = min(heights[lowest_bit(diamonds)], y)
        diamonds &= diamonds - 1


cdef void y_order(Search* search) noexcept nogil:
    """Go for the diamonds from the top of the screen down, passing over any that is out of reach by its turn."""
    cdef double heights[MAX_DIAMONDS]
    cdef uint64_t on_one_node = find_heights(search, heights)
    cdef uint64_t left = search.graph.diamonds & ~search.draft.taken, others
    cdef int highest
    while left and search.stop == FINISHED:
        highest, others = lowest_bit(left), left
        while others:
            if heights[lowest_bit(others)] < heights[highest]:
                highest = lowest_bit(others)
            others &= others - 1
        add_leg(search, Goal(-1, bit(highest), NULL, 0))
        # As in the thesis, a diamond's node is visited in its turn even if the diamond was taken in passing.
        left &= ~bit(highest) & (on_one_node | ~search.draft.taken)
    offer_draft(search)


cdef void straighten(Search* search) noexcept nogil:
    cdef const Edge* edge
    cdef int32_t index
    for index in search.best.edges[:search.best.length]:
        edge = search.graph.edges + index
        if edge.diamonds & ~search.draft.taken:
            if not (add_leg(search, node_goal(edge.source)) and add_edge(search, index)):
                break
        elif search.graph.nodes[edge.target].diamonds & ~search.draft.taken:
            if not add_leg(search, node_goal(edge.target)):
                break
    offer_draft(search)
