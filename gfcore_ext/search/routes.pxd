"""Public header: route searches for other compiled code. No function here needs the GIL.

    cdef Query query = default_query()
    cdef Route route
    with nogil:
        stop = find_route(&adjacency.graph, &query, &workspace.scratch, &route)

The route is filled if `stop` is less than INTERRUPTED. A search takes the GIL now and then to look for Ctrl-C, unless
`Options.interruptible` is false. With infinite `Query.seconds`, the clock decides nothing.
"""

from libc.stdint cimport int32_t

from gfcore_ext.core.platform cimport try_lock, unlock
from gfcore_ext.graphs.adjacency cimport Digraph, Records
from gfcore_ext.search.types cimport Options, Query, Route, Scratch, Stop


cdef class Workspace:
    cdef Scratch scratch


cdef Stop find_route(const Digraph* graph, const Query* query, Scratch* scratch, Route* route) noexcept nogil

cdef Stop find_route_with(
    const Digraph* graph, const Query* query, const Options* options, Scratch* scratch, Route* route,
) noexcept nogil

# The cheapest way from the query's start to `target`, by A*. `route.optimal` says whether one was found.
cdef Stop find_path(
    const Digraph* graph, const Query* query, int32_t target, Scratch* scratch, Route* route,
) noexcept nogil

# The same two for a caller who has called `acquire`, and so can read the route before another thread overwrites it.
# `target` is -1 for a route. If `nodes` is not empty, the search is on the graph with these nodes and edges added.
cdef Stop run(
    const Digraph* graph, Records nodes, Records edges, const Query* query, int32_t target, Scratch* scratch,
    Route* route,
) noexcept nogil
cdef Stop run_with(
    const Digraph* graph, Records nodes, Records edges, const Query* query, const Options* options, int32_t target,
    Scratch* scratch, Route* route,
) noexcept nogil


cdef inline bint acquire(Scratch* scratch) noexcept nogil:
    """False if another thread has it."""
    return try_lock(<int*>&scratch.busy)


cdef inline void release(Scratch* scratch) noexcept nogil:
    unlock(<int*>&scratch.busy)


cdef inline Records no_records() noexcept nogil:
    return Records(NULL, 0, 0)
