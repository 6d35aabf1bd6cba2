"""The cheapest walk that takes the diamonds in a given order, wherever in the graph they lie.

It is a shortest path through a copy of the graph for each diamond: one backward Dijkstra search a layer, from the last
to the first. It serves where there are too many sites to know the distances between them all.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.adjacency cimport Arc, Digraph, Edge
from gfcore_ext.search.context cimport add_edge, claim, cost_to_end, offer_draft, taken_at_start
from gfcore_ext.search.legs cimport flood
from gfcore_ext.search.types cimport STATES


cdef void improve_places(Search* search) noexcept nogil:
    cdef uint64_t order[MAX_DIAMONDS]
    cdef int layer, n_layers = read_order(search, order)
    cdef size_t node, n_nodes = search.graph.n_nodes
    cdef double* costs = <double*>claim(search, STATES, n_nodes * (2 * sizeof(double) + n_layers * sizeof(int32_t)))
    if costs == NULL:
        return
    cdef double* onward = costs + n_nodes
    cdef int32_t* next_edges = <int32_t*>(onward + n_nodes)  # for each layer and node
    for node in range(n_nodes):
        costs[node] = cost_to_end(search, node)
    for layer in reversed(range(n_layers)):
        costs, onward = onward, costs
        seed_layer(search.graph, order[layer], onward, costs, next_edges + layer * n_nodes)
        search.work_left -= n_nodes + search.graph.n_edges
        if not flood(search, costs, True, 0, next_edges + layer * n_nodes):
            return
    for layer in range(n_layers):
        while order[layer] & ~search.draft.taken:
            if next_edges[layer * n_nodes + search.draft.node] < 0:  # a diamond taken in passing has upset the order
                break
            if not add_edge(search, next_edges[layer * n_nodes + search.draft.node]):
                break
    offer_draft(search)


cdef int read_order(const Search* search, uint64_t* order) noexcept nogil:
    """One mask for each step of the best walk that takes diamonds. Returns how many."""
    cdef uint64_t gain, taken = taken_at_start(search)
    cdef const Edge* edge
    cdef int32_t index
    cdef int count = 0
    for index in search.best.edges[:search.best.length]:
        edge = search.graph.edges + index
        gain = (edge.diamonds | search.graph.nodes[edge.target].diamonds) & ~taken
        if gain:
            order[count], taken = gain, taken | gain
            count += 1
    return count


cdef void seed_layer(
    const Digraph* graph, uint64_t diamonds, const double* onward, double* costs, int32_t* next_edges,
) noexcept nogil:
    """The cost from each node of taking all these diamonds in its next step, and going on from there."""
    cdef const Arc* arc
    cdef int32_t node
    for node in range(graph.n_nodes):
        costs[node], next_edges[node] = INFINITY, -1
        for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
            if not diamonds & ~arc.gain and arc.cost + onward[arc.node] < costs[node]:
                costs[node], next_edges[node] = arc.cost + onward[arc.node], arc.edge
