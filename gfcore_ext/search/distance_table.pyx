"""What the exact searches learn first: how far each node is from each diamond, and which diamond can follow which."""

from libc.math cimport INFINITY
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, leading_zeros, low_bits, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.adjacency cimport Arc, Digraph
from gfcore_ext.search.context cimport claim, cost_to_end, demand, offer_draft, spend, taken_at_start
from gfcore_ext.search.lanes cimport Quad, quad_differs, quad_load, quad_relax, quad_store
from gfcore_ext.search.legs cimport Goal, add_leg, flood_to_diamond
from gfcore_ext.search.types cimport DISTANCES, NODE_LIST, NODE_MARKS, USER_HEURISTIC

cdef enum:
    LANES = 4
    MAX_SWEEPS = 24  # by then Dijkstra's algorithm would have been quicker


cdef struct Nodes:
    int32_t* list
    int32_t count


cdef bint build_table(Search* search, DistanceTable* table) noexcept nogil:
    cdef Nodes reached
    cdef int lane
    if not explore(search, table, &reached):
        return False
    table.n_components = 0
    if not table.wanted:
        return True
    table.stride = (MAX_DIAMONDS - leading_zeros(table.wanted) + LANES - 1) // LANES * LANES
    cdef size_t cell, rows = search.graph.n_nodes + table.stride
    table.distances = <double*>claim(search, DISTANCES, rows * table.stride * sizeof(double))
    if table.distances == NULL:
        return False
    table.between = table.distances + <size_t>search.graph.n_nodes * table.stride
    if search.options.heuristic == USER_HEURISTIC:  # which may read the row of a node that the start does not reach
        for cell in range(rows * table.stride):
            table.distances[cell] = INFINITY
    if not seed_distances(search, table, reached):
        return False
    for lane in range(0, table.stride, 4):
        if (table.wanted >> lane) & low_bits(LANES) and not settle(search, table, reached, lane):
            return False
    measure_between(search, table, reached)
    form_components(table)
    return True


cdef bint explore(Search* search, DistanceTable* table, Nodes* reached) noexcept nogil:
    """List the nodes that the start reaches, breadth first, and see where their diamonds lie."""
    cdef const Digraph* graph = search.graph
    cdef int32_t* queue = <int32_t*>demand(search, NODE_LIST, (graph.n_nodes + 1) * sizeof(int32_t))
    cdef char* seen = <char*>demand(search, NODE_MARKS, graph.n_nodes)
    cdef uint64_t held, on_nodes = 0, scattered = 0
    cdef int32_t head = 0, count = 1, node
    cdef const Arc* arc
    if queue == NULL or seen == NULL:
        return False
    memset(seen, False, graph.n_nodes)
    queue[0], seen[search.query.start] = search.query.start, True
    while head < count:
        node = queue[head]
        head += 1
        if spend(search, 1 + graph.first_out[node + 1] - graph.first_out[node]):
            return False
        for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
            queue[count] = arc.node
            count += not seen[arc.node]
            seen[arc.node] = True
            if arc.gain & graph.edge_diamonds:
                scattered |= graph.edges[arc.edge].diamonds
        held = graph.nodes[node].diamonds
        scattered |= on_nodes & held
        on_nodes |= held
        while held:
            table.node_of[lowest_bit(held)] = node
            held &= held - 1
    table.wanted = (on_nodes | scattered) & ~taken_at_start(search)
    table.on_one_node = not table.wanted & scattered
    reached[0] = Nodes(queue, count)
    return True


cdef inline void lower(double* row, uint64_t diamonds, double cost) noexcept nogil:
    while diamonds:
        row[lowest_bit(diamonds)] = min(row[lowest_bit(diamonds)], cost)
        diamonds &= diamonds - 1


cdef bint seed_distances(Search* search, DistanceTable* table, Nodes reached) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef const Arc* arc
    cdef double* row
    cdef int32_t node, column
    for node in reached.list[:reached.count]:
        row = <double*>from_node(table, node)
        for column in range(table.stride):
            row[column] = INFINITY
        lower(row, graph.nodes[node].diamonds & table.wanted, 0)
        if not table.on_one_node:
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                lower(row, arc.gain & table.wanted, arc.cost)
        if spend(search, table.stride // LANES):
            return False
    return True


cdef bint settle(Search* search, DistanceTable* table, Nodes reached, int lane) noexcept nogil:
    """Find the distances to four diamonds at once.

    On a level's graph, a few Bellman-Ford sweeps, to and fro and with no queue, beat one Dijkstra search a diamond.
    """
    cdef const Digraph* graph = search.graph
    cdef double* columns = table.distances + lane
    cdef Py_ssize_t stride = table.stride
    cdef int32_t sweep, i, node
    cdef const Arc* arc
    cdef Quad old, new
    cdef bint changed
    for sweep in range(MAX_SWEEPS):
        changed = False
        for i in range(reached.count):
            node = reached.list[i if sweep & 1 else reached.count - 1 - i]
            old = new = quad_load(columns + node * stride)
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                new = quad_relax(new, columns + arc.node * stride, arc.cost)
            quad_store(columns + node * stride, new)
            changed |= quad_differs(old, new)
        if not changed:
            return True
        if spend(search, graph.n_edges // LANES):
            return False
    return settle_by_dijkstra(search, table, reached, table.wanted & (low_bits(LANES) << lane))


cdef bint settle_by_dijkstra(Search* search, DistanceTable* table, Nodes reached, uint64_t diamonds) noexcept nogil:
    cdef double* costs = <double*>demand(search, NODE_MARKS, search.graph.n_nodes * sizeof(double))
    cdef Py_ssize_t node
    while diamonds:
        if costs == NULL or not flood_to_diamond(search, costs, lowest_bit(diamonds)):
            return False
        for node in reached.list[:reached.count]:
            table.distances[node * table.stride + lowest_bit(diamonds)] = costs[node]
        diamonds &= diamonds - 1
    return True


cdef void note_taking(const Search* search, DistanceTable* table, uint64_t diamonds, int32_t node) noexcept nogil:
    """These diamonds can all be taken at once, on arriving at `node`."""
    cdef uint64_t left = diamonds
    cdef double* row
    cdef int lane
    while left:
        row = <double*>from_diamond(table, lowest_bit(left))
        for lane in range(0, table.stride, 4):
            quad_store(row + lane, quad_relax(quad_load(row + lane), from_node(table, node) + lane, 0))
        lower(row, diamonds, 0)
        left &= left - 1
    lower(table.finishing, diamonds, cost_to_end(search, node))


cdef void measure_between(const Search* search, DistanceTable* table, Nodes reached) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef const Arc* arc
    cdef int32_t i, node
    for i in range(table.stride * table.stride):
        table.between[i] = INFINITY
    for i in range(table.stride):
        table.finishing[i] = INFINITY
    for node in reached.list[:reached.count]:
        if graph.nodes[node].diamonds & table.wanted:
            note_taking(search, table, graph.nodes[node].diamonds & table.wanted, node)
        if not table.on_one_node:
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                if arc.gain & graph.edge_diamonds & table.wanted:
                    note_taking(search, table, arc.gain & table.wanted, arc.node)


cdef void form_components(DistanceTable* table) noexcept nogil:
    cdef uint64_t onward[MAX_DIAMONDS]
    cdef uint64_t left = table.wanted
    cdef int a, b, place, count = MAX_DIAMONDS - leading_zeros(table.wanted)
    cdef Component component
    for a in range(count):
        onward[a] = 0
        for b in range(count):
            onward[a] |= <uint64_t>(from_diamond(table, a)[b] < INFINITY) << b
    for b in range(0 if table.on_one_node else count):  # one way of taking b may lead on where another does not
        for a in range(count):
            if onward[a] & bit(b):
                onward[a] |= onward[b]
    while left:
        component = Component(0, onward[lowest_bit(left)])
        for a in range(lowest_bit(left), count):
            component.members |= <uint64_t>(onward[a] == component.onward) << a
        left &= ~component.members
        place = table.n_components  # a component reaches more diamonds than any that it leads to
        while place > 0 and popcount(table.components[place - 1].onward) < popcount(component.onward):
            table.components[place] = table.components[place - 1]
            place -= 1
        table.components[place] = component
        table.n_components += 1


cdef void offer_order(Search* search, const DistanceTable* table, const Order* order) noexcept nogil:
    cdef int i, diamond
    for i in range(order.length):
        diamond = order.diamonds[i]
        if not search.draft.taken & bit(diamond):
            add_leg(search, Goal(-1, bit(diamond), table.distances + diamond, table.stride))
    offer_draft(search)
