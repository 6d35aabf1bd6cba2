"""Permutation A*: every order of the diamonds, depth first, less those that the bounds rule out.

A diamond may be taken in many places, so an order's beginning does not end on one node. Each carries the cost of being
at every node with just those diamonds taken, which keeps the search exact.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_pop
from gfcore_ext.graphs.adjacency cimport Arc, Digraph
from gfcore_ext.search.bounds cimport Estimate, estimate_from, is_dominated
from gfcore_ext.search.context cimport (
    add_stacked, beats, claim, cost_to_end, enqueue, may_expand, offer_draft, spend, stack_edge, taken_at_start,
)
from gfcore_ext.search.trace cimport record_expansion
from gfcore_ext.search.types cimport FINISHED, INDEX, STATES, Expansion


cdef struct Label:
    double cost
    int32_t edge  # the last of the way here, or -1 at the start
    bint took     # that edge took the latest diamonds, so the way goes on in the layer before


cdef struct Pickup:
    uint64_t gain
    double cost
    const Arc* arc


cdef struct Orders:
    Search* search
    const Bounds* bounds
    Label* layers     # a label for each node at each depth
    Pickup* pickups   # a stack: the ways on from each depth
    size_t n_pickups
    size_t capacity


cdef void permutation(Search* search, const Bounds* bounds) noexcept nogil:
    cdef size_t n_labels = <size_t>(popcount(bounds.table.wanted) + 1) * search.graph.n_nodes
    cdef Label* layers = <Label*>claim(search, STATES, n_labels * sizeof(Label))
    cdef Orders orders = Orders(search=search, bounds=bounds, layers=layers, pickups=NULL, n_pickups=0, capacity=0)
    cdef Estimate estimate = estimate_from(search, bounds, search.query.start, taken_at_start(search))
    if orders.layers == NULL:
        return
    clear_layer(&orders, orders.layers)
    orders.layers[search.query.start] = Label(0, -1, True)
    enqueue(search, 0, 0, search.query.start)
    descend(&orders, orders.layers, taken_at_start(search))
    search.optimal = search.stop == FINISHED
    if popcount(search.best.taken & bounds.table.wanted) == estimate.count:
        search.lower_bound = estimate.cost


cdef inline void clear_layer(Orders* orders, Label* layer) noexcept nogil:
    cdef int32_t node
    heap_clear(&orders.search.heap)
    for node in range(orders.search.graph.n_nodes):
        layer[node].cost = INFINITY


cdef void descend(Orders* orders, Label* layer, uint64_t taken) noexcept nogil:
    """Try all that can come next, by rising index. The queue holds the nodes where `taken` was completed."""
    cdef Search* search = orders.search
    cdef Label* next_layer = layer + search.graph.n_nodes
    cdef size_t first = orders.n_pickups, i
    cdef uint64_t gain = 0
    cdef Pickup pickup
    spread(orders, layer, taken)
    while not spend(search, search.graph.n_nodes // 4 + orders.n_pickups - first):
        gain = next_gain(orders, first, gain)
        if not gain:
            break
        clear_layer(orders, next_layer)
        for i in range(first, orders.n_pickups):
            pickup = orders.pickups[i]
            if pickup.gain == gain and pickup.cost < next_layer[pickup.arc.node].cost:
                next_layer[pickup.arc.node] = Label(pickup.cost, pickup.arc.edge, True)
                enqueue(search, pickup.cost, 0, pickup.arc.node)
                if beats(&search.best, popcount(taken | gain), pickup.cost + cost_to_end(search, pickup.arc.node)):
                    offer_way_to(search, next_layer, pickup.arc.node)
        descend(orders, next_layer, taken | gain)
    orders.n_pickups = first


cdef uint64_t next_gain(const Orders* orders, size_t first, uint64_t last_gain) noexcept nogil:
    cdef uint64_t least = 0
    cdef const Pickup* pickup
    for pickup in orders.pickups[first:orders.n_pickups]:
        if pickup.gain > last_gain and (not least or pickup.gain < least):
            least = pickup.gain
    return least


cdef void spread(Orders* orders, Label* layer, uint64_t taken) noexcept nogil:
    """Dijkstra's search along the edges that take nothing new. It stacks those that do."""
    cdef Search* search = orders.search
    cdef const Digraph* graph = search.graph
    cdef const Arc* arc
    cdef HeapEntry entry
    cdef Estimate estimate
    cdef int32_t node
    cdef double cost
    cdef int count = popcount(taken), best_count = popcount(search.best.taken)
    while search.heap.size:
        entry = heap_pop(&search.heap)
        node = entry.item
        if entry.key > layer[node].cost:
            continue
        estimate = estimate_from(search, orders.bounds, node, taken)
        if is_dominated(count + estimate.count, entry.key + estimate.cost, best_count, search.best.cost):
            continue
        if not may_expand(search, node, graph.first_out[node + 1] - graph.first_out[node]):
            return
        if search.options.traced:
            trace_label(orders, layer, Expansion(node=node, parent=-1, diamonds=taken, g=entry.key, h=estimate.cost))
        for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
            cost = entry.key + arc.cost
            if arc.gain & ~taken:
                stack_pickup(orders, Pickup(arc.gain & ~taken, cost, arc))
            elif cost < layer[arc.node].cost:
                layer[arc.node] = Label(cost, arc.edge, False)
                enqueue(search, cost, 0, arc.node)


cdef void trace_label(Orders* orders, const Label* layer, Expansion row) noexcept nogil:
    cdef const Digraph* graph = orders.search.graph
    cdef Label label = layer[row.node]
    cdef Py_ssize_t first = layer - orders.layers, parent = -1
    if label.edge >= 0:
        parent = first - label.took * graph.n_nodes + graph.edges[label.edge].source
    record_expansion(orders.search, row, first + row.node, parent)


cdef inline void stack_pickup(Orders* orders, Pickup pickup) noexcept nogil:
    cdef void* memory
    if orders.n_pickups == orders.capacity:
        memory = claim(orders.search, INDEX, (2 * orders.capacity + 64) * sizeof(Pickup))
        if memory == NULL:
            return
        orders.pickups, orders.capacity = <Pickup*>memory, 2 * orders.capacity + 64
    orders.pickups[orders.n_pickups] = pickup
    orders.n_pickups += 1


cdef void offer_way_to(Search* search, const Label* layer, int32_t node) noexcept nogil:
    cdef Label label = layer[node]
    while label.edge >= 0:
        if not stack_edge(search, label.edge):
            search.draft.length = 0
            return
        if label.took:
            layer -= search.graph.n_nodes
        label = layer[search.graph.edges[label.edge].source]
    add_stacked(search, 0)
    offer_draft(search)
