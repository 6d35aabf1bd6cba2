"""What the exact searches learn first: how far each node is from each diamond, and which diamond can follow which."""

from libc.math cimport INFINITY
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, leading_zeros, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.adjacency cimport Arc, Digraph
from gfcore_ext.search.context cimport claim, cost_to_end, demand, offer_draft, spend, taken_at_start
from gfcore_ext.search.lanes cimport quad_of, quad_store, relax_row, whole_quads
from gfcore_ext.search.legs cimport Goal, add_leg
from gfcore_ext.search.sweeps cimport SETTLED_AT_ONCE, settle
from gfcore_ext.search.types cimport DISTANCES, NODE_LIST, NODE_MARKS


cdef bint build_table(Search* search, DistanceTable* table) noexcept nogil:
    cdef int lane
    if not (locate_diamonds(search, table) or explore(search, table)):
        return False
    table.n_components = 0
    if not table.wanted:
        return True
    table.stride = whole_quads(MAX_DIAMONDS - leading_zeros(table.wanted))
    cdef size_t rows = search.graph.n_nodes + table.stride
    table.distances = <double*>claim(search, DISTANCES, rows * table.stride * sizeof(double))
    if table.distances == NULL:
        return False
    table.between = table.distances + <size_t>search.graph.n_nodes * table.stride
    if not seed_distances(search, table):
        return False
    for lane in range(0, table.stride, 16):
        if not settle(search, table.distances + lane, table.stride, min(table.stride - lane, <int>SETTLED_AT_ONCE)):
            return False
    if table.reached == NULL:
        keep_reachable(search, table)
    if not measure_between(search, table):
        return False
    form_components(table)
    return True


cdef bint locate_diamonds(const Search* search, DistanceTable* table) noexcept nogil:
    """True if each diamond that is left lies on one node. The distances will then say which can be reached."""
    cdef const Digraph* graph = search.graph
    cdef uint64_t held, seen = 0, left = graph.diamonds & ~taken_at_start(search)
    cdef int32_t node
    if graph.edge_diamonds & left:
        return False
    for node in range(graph.n_nodes):
        held = graph.nodes[node].diamonds & left
        if held & seen:
            return False
        seen |= held
        while held:
            table.node_of[lowest_bit(held)] = node
            held &= held - 1
    table.wanted, table.on_one_node, table.reached = seen, True, NULL
    return True


cdef void keep_reachable(const Search* search, DistanceTable* table) noexcept nogil:
    cdef int diamond
    for diamond in range(table.stride):
        if from_node(table, search.query.start)[diamond] == INFINITY:
            table.wanted &= ~bit(diamond)


cdef bint explore(Search* search, DistanceTable* table) noexcept nogil:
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
    table.reached, table.n_reached = queue, count
    return True


cdef inline void lower(double* row, uint64_t diamonds, double cost) noexcept nogil:
    while diamonds:
        row[lowest_bit(diamonds)] = min(row[lowest_bit(diamonds)], cost)
        diamonds &= diamonds - 1


cdef bint seed_distances(Search* search, DistanceTable* table) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef const Arc* arc
    cdef double* row
    cdef int32_t node, quad
    for node in range(graph.n_nodes):
        row = <double*>from_node(table, node)
        for quad in range(0, table.stride, 4):
            quad_store(row + quad, quad_of(INFINITY))
        lower(row, graph.nodes[node].diamonds & table.wanted, 0)
        if graph.edge_diamonds & table.wanted:
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                lower(row, arc.gain & table.wanted, arc.cost)
        if spend(search, table.stride):
            return False
    return True


cdef void note_taking(const Search* search, DistanceTable* table, uint64_t diamonds, int32_t node) noexcept nogil:
    """Each of these diamonds can be taken on arriving at `node`."""
    lower(table.finishing, diamonds, cost_to_end(search, node))
    while diamonds:
        relax_row(<double*>from_diamond(table, lowest_bit(diamonds)), from_node(table, node), 0, table.stride)
        diamonds &= diamonds - 1


cdef bint measure_between(Search* search, DistanceTable* table) noexcept nogil:
    cdef int32_t i, node
    for i in range(table.stride * table.stride):
        table.between[i] = INFINITY
    for i in range(table.stride):
        table.finishing[i] = INFINITY
    if table.on_one_node:
        for i in range(table.stride):
            if table.wanted & bit(i):
                note_taking(search, table, bit(i), table.node_of[i])
        return True
    for node in table.reached[:table.n_reached]:
        if search.graph.nodes[node].diamonds & table.wanted:
            note_taking(search, table, search.graph.nodes[node].diamonds & table.wanted, node)
    return not search.graph.edge_diamonds & table.wanted or note_edges(search, table)


cdef bint note_edges(Search* search, DistanceTable* table) noexcept nogil:
    """Many edges may bring one diamond to one node, so they are gathered first."""
    cdef const Digraph* graph = search.graph
    cdef uint64_t* arriving = <uint64_t*>demand(search, NODE_MARKS, graph.n_nodes * sizeof(uint64_t))
    cdef uint64_t companions[MAX_DIAMONDS]  # the diamonds that some edge takes along with each
    cdef uint64_t left
    cdef const Arc* arc
    cdef int32_t i, node
    if arriving == NULL:
        return False
    memset(arriving, 0, graph.n_nodes * sizeof(uint64_t))
    memset(companions, 0, table.stride * sizeof(uint64_t))
    for node in table.reached[:table.n_reached]:
        for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
            left = arc.gain & table.wanted
            arriving[arc.node] |= left
            while left:
                companions[lowest_bit(left)] |= arc.gain & table.wanted
                left &= left - 1
    for node in table.reached[:table.n_reached]:
        if arriving[node]:
            note_taking(search, table, arriving[node], node)
    for i in range(table.stride):
        lower(<double*>from_diamond(table, i), companions[i], 0)
    return not spend(search, graph.n_edges)


cdef void form_components(DistanceTable* table) noexcept nogil:
    cdef uint64_t onward[MAX_DIAMONDS]
    cdef uint64_t left = table.wanted
    cdef int a, b, place, count = MAX_DIAMONDS - leading_zeros(table.wanted | 1)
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


cdef void rank_by_prospects(const DistanceTable* table, int* prospects) noexcept nogil:
    """For each diamond, how many can be taken from its component on."""
    cdef int component, most
    cdef uint64_t left
    for component in reversed(range(table.n_components)):
        most, left = 0, table.components[component].onward & ~table.components[component].members
        while left:
            most = max(most, prospects[lowest_bit(left)])
            left &= left - 1
        left = table.components[component].members
        while left:
            prospects[lowest_bit(left)] = most + popcount(table.components[component].members)
            left &= left - 1


cdef Order first_order(const Search* search, const DistanceTable* table) noexcept nogil:
    """Always the nearest of the diamonds that leave the most within reach."""
    cdef int prospects[MAX_DIAMONDS]
    cdef const double* distances = from_node(table, search.query.start)
    cdef uint64_t left = table.wanted, candidates
    cdef int best, diamond
    cdef Order order
    rank_by_prospects(table, prospects)
    order.length, order.cost = 0, 0
    while True:
        best, candidates = -1, left
        while candidates:
            diamond = lowest_bit(candidates)
            candidates &= candidates - 1
            if distances[diamond] < INFINITY and (
                best < 0
                or prospects[diamond] > prospects[best]
                or (prospects[diamond] == prospects[best] and distances[diamond] < distances[best])
            ):
                best = diamond
        if best < 0:
            order.cost += table.finishing[order.diamonds[order.length - 1]]
            return order
        order.diamonds[order.length] = best
        order.length += 1
        order.cost += distances[best]
        left, distances = left & ~bit(best), from_diamond(table, best)


cdef void offer_order(Search* search, const DistanceTable* table, const Order* order) noexcept nogil:
    cdef int i, diamond
    for i in range(order.length):
        diamond = order.diamonds[i]
        add_leg(search, Goal(node=-1, diamonds=bit(diamond), distance=table.distances + diamond, stride=table.stride))
    offer_draft(search)
