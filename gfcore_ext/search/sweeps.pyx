"""Shortest distances to many targets at once: Bellman-Ford sweeps, to and fro as Yen's are, over changed nodes.

Builders number nodes along their platforms or rows, so a few sweeps with no queue beat a Dijkstra search for each
target. Where the sweeps do not settle soon, Dijkstra's algorithm takes over.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from gfcore_ext.graphs.adjacency cimport Arc, Digraph
from gfcore_ext.search.context cimport demand, spend
from gfcore_ext.search.lanes cimport Quad, checksum_of, quad_load, quad_of, quad_relax, quad_store
from gfcore_ext.search.legs cimport flood
from gfcore_ext.search.types cimport FINISHED, NODE_MARKS

cdef enum:
    SWEEPS_PER_COLUMN = 4  # of every edge: by then Dijkstra's algorithm would have been quicker
    NODES_PER_POLL = 4096


cdef struct Mark:  # it is cheaper to check a row once a sweep than at every arc that may lower it
    uint64_t checksum  # of the node's row when it was last passed on
    bint touched


cdef struct Sweep:
    const Digraph* graph
    double* columns
    Py_ssize_t stride
    int width
    bint backwards
    Mark* marks
    int64_t arcs  # how many it has relaxed


cdef bint settle(Search* search, double* columns, Py_ssize_t stride, int width) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef Sweep sweep = Sweep(
        graph=graph, columns=columns, stride=stride, width=width, backwards=False, arcs=0,
        marks=<Mark*>demand(search, NODE_MARKS, graph.n_nodes * sizeof(Mark)),
    )
    cdef int64_t arcs_left = SWEEPS_PER_COLUMN * width * (<int64_t>graph.n_edges + graph.n_nodes)
    cdef Py_ssize_t node
    cdef Quad unreached = quad_of(INFINITY)
    if sweep.marks == NULL:
        return False
    for node in range(graph.n_nodes):
        sweep.marks[node] = Mark(checksum=checksum_of(&unreached, 1) * (width // LANES), touched=True)
    while arcs_left > 0 and not search.sweeps_failed:
        if not sweep_once(search, &sweep) or not sweep.arcs:
            return search.stop == FINISHED
        arcs_left -= sweep.arcs + graph.n_nodes // LANES
        sweep.backwards, sweep.arcs = not sweep.backwards, 0
    search.sweeps_failed = True
    return settle_by_dijkstra(search, columns, stride, width)


cdef inline bint sweep_once(Search* search, Sweep* sweep) noexcept nogil:
    """False if the search had to stop."""
    cdef Py_ssize_t first = 0, end, arcs
    while first < sweep.graph.n_nodes:
        end = min(first + NODES_PER_POLL, sweep.graph.n_nodes)
        # A constant width lets the compiler keep a row in registers.
        if sweep.width == LANES:
            arcs = sweep_rows(sweep, first, end, 1)
        elif sweep.width == 2 * LANES:
            arcs = sweep_rows(sweep, first, end, 2)
        elif sweep.width == 3 * LANES:
            arcs = sweep_rows(sweep, first, end, 3)
        else:
            arcs = sweep_rows(sweep, first, end, 4)
        if spend(search, arcs * sweep.width // LANES + end - first):
            return False
        first, sweep.arcs = end, sweep.arcs + arcs
    return True


cdef inline Py_ssize_t sweep_rows(const Sweep* sweep, Py_ssize_t first, Py_ssize_t end, int n_quads) noexcept nogil:
    """Returns how many arcs it relaxed."""
    cdef Sweep own = sweep[0]
    cdef const int32_t* first_in = own.graph.first_in
    cdef const Arc* into = own.graph.into
    cdef Py_ssize_t i, node, n_nodes = own.graph.n_nodes, arcs = 0
    cdef Quad here[QUADS_AT_ONCE]
    cdef uint64_t checksum
    cdef double* row
    cdef const Arc* arc
    cdef double cost
    cdef int quad
    for i in range(first, end):
        node = n_nodes - 1 - i if own.backwards else i
        if not own.marks[node].touched:
            continue
        for quad in range(n_quads):
            here[quad] = quad_load(own.columns + node * own.stride + quad * LANES)
        checksum, own.marks[node].touched = checksum_of(here, n_quads), False
        if checksum == own.marks[node].checksum:
            continue
        own.marks[node].checksum = checksum
        arcs += 1 + first_in[node + 1] - first_in[node]
        for arc in into[first_in[node]:first_in[node + 1]]:
            row, cost, own.marks[arc.node].touched = own.columns + arc.node * own.stride, arc.cost, True
            for quad in range(n_quads):
                quad_store(row + quad * LANES, quad_relax(quad_load(row + quad * LANES), here[quad], cost))
    return arcs


cdef bint settle_by_dijkstra(Search* search, double* columns, Py_ssize_t stride, int width) noexcept nogil:
    cdef double* costs = <double*>demand(search, NODE_MARKS, search.graph.n_nodes * sizeof(double))
    cdef Py_ssize_t node, lane
    if costs == NULL:
        return False
    for lane in range(width):
        for node in range(search.graph.n_nodes):
            costs[node] = columns[node * stride + lane]
        if not flood(search, costs, True, 0, NULL):
            return False
        for node in range(search.graph.n_nodes):
            columns[node * stride + lane] = costs[node]
    return True
