# Routes for navigators: from a start that is no node of the graph, with penalties on the moves that have failed.
#
# The work is bounded by a count, so the answers are reproducible, and nothing here takes the GIL.

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.heap cimport Heap
from gfcore_ext.graphs.adjacency cimport Adjacency, Digraph
from gfcore_ext.search.routes cimport Workspace


cdef struct Link:
    # A way from the start to a node, or from a node to the goal. Its cost includes any penalty; infinity drops it.
    int32_t node
    double cost
    uint64_t diamonds       # taken on the way, besides the node's own


cdef struct Itinerary:
    int entry               # the index of the link by which it joins the graph
    int exit                # and of the one by which a path leaves it; -1 for a route
    const int32_t* edges    # the graph's edges in between, which may be none; good until the router's next call
    int edge_count
    uint64_t diamonds       # the wanted ones that it takes; if it covers only the first few, all that can be reached
    double cost             # with links and penalties; if it covers only the first few, scaled up to all


cdef class Router:
    # Router(adjacency, edge_moves=None, cost_per_second=1.0). One thread uses it at a time; `spawn()` makes another.
    #
    # `edge_moves` is an int32 array with a row for each edge: the numbers of the moves whose penalties it bears, or -1.
    # Without it, an edge's move is its index. `penalties` is NULL, or has seconds for each move; infinity bans one.
    cdef readonly Adjacency adjacency
    cdef const int32_t[:, ::1] edge_moves
    cdef double cost_per_second
    cdef Workspace workspace
    cdef Digraph joined     # the graph with the penalties and links of the present call
    cdef Array memory, priced_edges, link_edges, labels
    cdef Heap heap

    # The route that takes the most diamonds besides `taken`, and then costs least. False if it would take none.
    # Of many diamonds it covers only a few: those that are the easiest to strand, and then the nearest.
    cdef bint route(
        self, const Link* entries, int entry_count, uint64_t taken, const float* penalties, Itinerary* out
    ) noexcept nogil

    # The cheapest way in by one of the entries and out by one of the exits. False if there is none.
    cdef bint path(
        self, const Link* entries, int entry_count, const Link* exits, int exit_count, const float* penalties,
        Itinerary* out,
    ) noexcept nogil
