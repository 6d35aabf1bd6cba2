"""Costs for every node at once: distances, and the exact cost to go."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int8_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, leading_zeros, popcount
from gfcore_ext.core.clock cimport raise_if_interrupted
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.adjacency cimport Adjacency, Digraph, Edge
from gfcore_ext.search.context cimport Search, begin_search, demand, release_scratch, spend
from gfcore_ext.search.legs cimport flood, flood_to_diamond
from gfcore_ext.search.types cimport DISTANCES, FINISHED, Options, Query, Scratch, default_options, default_query


cdef void begin(Search* search, Scratch* scratch, Adjacency adjacency) noexcept:
    cdef Query query = default_query()
    cdef Options options = default_options()
    query.seconds, query.memory = INFINITY, query.iterations
    memset(scratch, 0, sizeof(Scratch))
    begin_search(search, &adjacency.graph, &query, &options, scratch)


cdef int end(Search* search) except -1:
    release_scratch(search.scratch)
    if search.deadline.interrupted:
        return raise_if_interrupted(&search.deadline)
    if search.stop != FINISHED:
        raise MemoryError
    return 0


def spread(Adjacency adjacency not None, double[::1] costs not None, bint reverse):
    """Lower each node's cost to the cheapest way from (or, in reverse, to) any node's cost."""
    cdef Search search
    cdef Scratch scratch
    if costs.shape[0] != adjacency.graph.n_nodes:
        raise ValueError("expected a cost for each node")
    begin(&search, &scratch, adjacency)
    with nogil:
        flood(&search, &costs[0], reverse, 0, NULL)
    end(&search)


def to_diamonds(Adjacency adjacency not None, double[:, ::1] costs not None):
    """Fill a row for each diamond with the least cost of taking it from each node."""
    cdef Search search
    cdef Scratch scratch
    cdef int diamond
    if costs.shape[0] > MAX_DIAMONDS or costs.shape[1] != adjacency.graph.n_nodes:
        raise ValueError("expected a row for each diamond and a column for each node")
    begin(&search, &scratch, adjacency)
    with nogil:
        for diamond in range(costs.shape[0]):
            flood_to_diamond(&search, &costs[diamond, 0], diamond)
    end(&search)


def to_go(Adjacency adjacency not None, double[:, ::1] costs not None, int8_t[:, ::1] counts not None):
    """For each set of diamonds taken and each node, fill in how many more can be taken and the least that costs."""
    cdef Search search
    cdef Scratch scratch
    cdef Py_ssize_t taken, rows = costs.shape[0], n_nodes = adjacency.graph.n_nodes
    if popcount(rows) != 1 or adjacency.graph.diamonds >= <uint64_t>rows or counts.shape[0] != rows:
        raise ValueError("expected a row for each set of diamonds")
    if costs.shape[1] != n_nodes or counts.shape[1] != n_nodes:
        raise ValueError("expected a column for each node")
    begin(&search, &scratch, adjacency)
    with nogil:
        for taken in reversed(range(rows)):
            if spend(&search, n_nodes + adjacency.graph.n_edges):
                break
            fill_row(&search, &costs[0, 0], &counts[0, 0], taken)
    end(&search)


cdef void fill_row(Search* search, double* all_costs, int8_t* all_counts, uint64_t taken) noexcept nogil:
    """Every row with more diamonds taken is already filled."""
    cdef const Digraph* graph = search.graph
    cdef size_t n_nodes = graph.n_nodes, node, after
    cdef double* costs = all_costs + taken * n_nodes
    cdef int8_t* counts = all_counts + taken * n_nodes
    cdef const Edge* edge
    cdef uint64_t gain, present = 0
    cdef int8_t count
    cdef double cost
    memset(costs, 0, n_nodes * sizeof(double))
    memset(counts, 0, n_nodes)
    for edge in graph.edges[:graph.n_edges]:
        gain = (edge.diamonds | graph.nodes[edge.target].diamonds) & ~taken
        if gain:
            after = (taken | gain) * n_nodes + edge.target
            count, cost = popcount(gain) + all_counts[after], edge.cost + all_costs[after]
            if count > counts[edge.source] or (count == counts[edge.source] and cost < costs[edge.source]):
                counts[edge.source], costs[edge.source] = count, cost
                present |= bit(count & 63)
    while present:
        count = MAX_DIAMONDS - 1 - leading_zeros(present)
        present ^= bit(count)
        spread_count(search, costs, counts, count, ~taken)
    for node in range(n_nodes):
        gain = graph.nodes[node].diamonds & ~taken
        if gain:
            after = (taken | gain) * n_nodes + node
            counts[node], costs[node] = popcount(gain) + all_counts[after], all_costs[after]


cdef void spread_count(Search* search, double* costs, int8_t* counts, int8_t count, uint64_t left) noexcept nogil:
    """Give this count to every node that has no higher one and can reach a node with it."""
    cdef int32_t node
    cdef double* spread = <double*>demand(search, DISTANCES, search.graph.n_nodes * sizeof(double))
    if spread == NULL:
        return
    for node in range(search.graph.n_nodes):
        spread[node] = costs[node] if counts[node] == count else INFINITY
    flood(search, spread, True, left, NULL)
    for node in range(search.graph.n_nodes):
        if counts[node] <= count and spread[node] < INFINITY:
            counts[node], costs[node] = count, spread[node]
