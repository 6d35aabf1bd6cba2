"""Routes that must end on a given node.

One backward Dijkstra search gives the tree of shortest ways to the end, by which every walk that is offered is closed.
With the nodes outside that tree cut off, no method can stray to where it could not finish.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from gfcore_ext.graphs.adjacency cimport Arc
from gfcore_ext.search.context cimport Limits, demand, halt, lift_limits, offer_draft, restore_limits
from gfcore_ext.search.legs cimport flood
from gfcore_ext.search.types cimport FINISHED, NO_WAY_TO_END, PRUNED_GRAPH, TO_END


cdef bint prepare_end(Search* search, Digraph* pruned) noexcept nogil:
    cdef int32_t node, n_nodes = search.graph.n_nodes, n_stranded = 0
    cdef double* costs = <double*>demand(search, TO_END, n_nodes * (sizeof(double) + sizeof(int32_t)))
    if costs == NULL:
        return False
    for node in range(n_nodes):
        costs[node] = INFINITY
    costs[search.options.end] = 0
    search.to_end, search.edge_to_end = costs, <int32_t*>(costs + n_nodes)
    cdef Limits limits = lift_limits(search)
    flood(search, costs, True, 0, <int32_t*>(costs + n_nodes))
    restore_limits(search, limits)
    if search.stop != FINISHED:
        return False
    if costs[search.query.start] == INFINITY:
        return not halt(search, NO_WAY_TO_END)
    for node in range(n_nodes):
        n_stranded += costs[node] == INFINITY
    if n_stranded:
        prune(search, pruned)
    search.best.cost = INFINITY
    offer_draft(search)
    return search.stop == FINISHED


cdef void prune(Search* search, Digraph* pruned) noexcept nogil:
    """Nodes and edges keep their numbers: only the arcs are fewer."""
    cdef const Digraph* graph = search.graph
    cdef size_t n_arcs = graph.n_edges, n_firsts = graph.n_nodes + 1
    cdef Arc* arcs = <Arc*>demand(search, PRUNED_GRAPH, 2 * (n_arcs * sizeof(Arc) + n_firsts * sizeof(int32_t)))
    if arcs == NULL:
        return
    pruned[0] = graph[0]
    pruned.out, pruned.into = arcs, arcs + n_arcs
    pruned.first_out = <int32_t*>(arcs + 2 * n_arcs)
    pruned.first_in = pruned.first_out + n_firsts
    copy_live_arcs(search, graph.first_out, graph.out, pruned.first_out, pruned.out)
    copy_live_arcs(search, graph.first_in, graph.into, pruned.first_in, pruned.into)
    search.graph = pruned


cdef void copy_live_arcs(
    const Search* search, const int32_t* first, const Arc* arcs, int32_t* first_kept, Arc* kept,
) noexcept nogil:
    cdef int32_t node, count = 0
    cdef const Arc* arc
    first_kept[0] = 0
    for node in range(search.graph.n_nodes):
        for arc in arcs[first[node]:first[node + 1]]:
            if search.to_end[node] < INFINITY and search.to_end[arc.node] < INFINITY:
                kept[count] = arc[0]
                count += 1
        first_kept[node + 1] = count
