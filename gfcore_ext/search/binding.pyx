"""The searches as Python and Numba call them."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_FillInfo, PyBuffer_Release
from cpython.exc cimport PyErr_Clear, PyErr_Occurred
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.adjacency cimport Digraph, Edge, Node, Records, borrow_records
from gfcore_ext.search.context cimport release_scratch
from gfcore_ext.search.routes cimport acquire, no_records, release, run
from gfcore_ext.search.types cimport (
    AUTO, BAD_POLICY, BAD_QUERY, BUSY, DEFAULT_MEMORY, DEFAULT_SECONDS, FINISHED, GREEDY, INTERRUPTED, MCTS, MCTS_ASTAR,
    OUT_OF_ITERATIONS, OUT_OF_MEMORY, OUT_OF_TIME, PERMUTATION, SUBGOAL, Y_ORDER, Policy, Route, Scratch, Stop,
    default_query,
)

# The values of types.pxd, for Python.
METHOD_CODES = {
    "auto": AUTO, "subgoal": SUBGOAL, "permutation": PERMUTATION, "greedy": GREEDY, "y-order": Y_ORDER, "mcts": MCTS,
    "mcts-astar": MCTS_ASTAR,
}
STOP_CODES = {"finished": FINISHED, "time": OUT_OF_TIME, "iterations": OUT_OF_ITERATIONS, "memory": OUT_OF_MEMORY}
FAILURE_CODES = {"interrupted": INTERRUPTED, "bad query": BAD_QUERY, "bad policy": BAD_POLICY, "busy": BUSY}
DEFAULTS = {"seconds": DEFAULT_SECONDS, "memory": DEFAULT_MEMORY}

cdef str POLICY_SIGNATURE = "(int64, uint64, int64, int32*, float64*, uint64*, float64) -> int64"


@cython.final
cdef class Settings:
    """A method and its budgets. `policy` is None or a Numba cfunc."""

    def __cinit__(
        self, int32_t method, double seconds, int64_t iterations, int64_t memory, uint64_t seed, policy, heights,
    ):
        self.query = default_query()
        self.query.method, self.query.seed = method, seed
        self.query.seconds, self.query.iterations, self.query.memory = seconds, iterations, memory
        if policy is not None:
            if type(policy).__module__ != "numba.core.ccallback" or str(policy._sig) != POLICY_SIGNATURE:
                raise TypeError(f"the policy must be a cfunc of {POLICY_SIGNATURE}")
            self.policy, self.query.policy = policy, <Policy><size_t>policy.address
        if heights is not None:
            for index, height in zip(range(MAX_DIAMONDS), heights):
                self.heights[<int>index] = height
            self.query.heights = self.heights


cdef struct Call:
    const Digraph* graph
    Records nodes  # that join a position to the graph
    Records edges
    Query query
    int32_t target
    Route route
    Stop stop


def search(
    Adjacency adjacency not None, Settings settings not None, int32_t start, uint64_t taken, int32_t target,
    tuple links, Workspace workspace, bint effort,
):
    """Find a route, or with a `target` of 0 or more a path. `links` are the records that join a position, or None."""
    cdef Call call
    cdef Scratch own
    cdef Scratch* scratch = &own if workspace is None else &workspace.scratch
    cdef Py_buffer node_view, edge_view
    cdef bytearray counts = None
    call.graph, call.nodes, call.edges = &adjacency.graph, no_records(), no_records()
    call.query, call.target = settings.query, target
    call.query.start, call.query.taken = start, taken
    memset(&own, 0, sizeof(Scratch))
    memset(&node_view, 0, sizeof(Py_buffer))
    memset(&edge_view, 0, sizeof(Py_buffer))
    if not acquire(scratch):
        raise_for(BUSY)
    try:
        if links is not None:
            nodes, edges = links
            call.nodes = borrow_records(nodes, &node_view, sizeof(Node))
            call.edges = borrow_records(edges, &edge_view, sizeof(Edge))
        if effort:
            counts = bytearray((call.graph.n_nodes + call.nodes.count) * sizeof(int64_t))
            call.query.effort = <int64_t*><char*>counts
        with nogil:
            call.stop = run(call.graph, call.nodes, call.edges, &call.query, target, scratch, &call.route)
        return outcome(&call, counts)
    finally:
        release(scratch)
        release_scratch(&own)
        PyBuffer_Release(&node_view)
        PyBuffer_Release(&edge_view)


def search_many(tuple adjacencies not None, tuple settings not None, Workspace workspace not None):
    """Find a route through each graph, with its own settings, in one release of the GIL."""
    cdef Py_ssize_t i, count = min(len(adjacencies), len(settings)), done = 0
    cdef Call* calls = <Call*>PyMem_Malloc(count * sizeof(Call) + 1)
    if calls == NULL:
        raise MemoryError
    try:
        for i in range(count):
            if adjacencies[i] is None or settings[i] is None:
                raise TypeError("expected a graph and its settings, not None")
            calls[i].graph, calls[i].query = &(<Adjacency?>adjacencies[i]).graph, (<Settings?>settings[i]).query
        with nogil:
            while done < count and (done == 0 or calls[done - 1].stop < INTERRUPTED):
                run_and_keep(calls + done, &workspace.scratch)
                done += 1
        raise_pending()
        return [outcome(calls + i, None) for i in range(done)]
    finally:
        for i in range(done):
            free(<void*>calls[i].route.edges)
        PyMem_Free(calls)


cdef void run_and_keep(Call* call, Scratch* scratch) noexcept nogil:
    """Run a call, and give its route a copy of the edges, which the caller frees."""
    cdef void* copy = NULL
    call.stop = BUSY
    if acquire(scratch):
        call.stop = run(call.graph, no_records(), no_records(), &call.query, -1, scratch, &call.route)
        if call.stop < INTERRUPTED and call.route.n_edges:
            copy = malloc(call.route.n_edges * sizeof(int32_t))
            if copy == NULL:
                call.stop = BAD_QUERY
            else:
                memcpy(copy, call.route.edges, call.route.n_edges * sizeof(int32_t))
        release(scratch)
    call.route.edges = <int32_t*>copy


cdef int raise_pending() except -1:
    """Raise what a signal handler raised during the search."""
    return -1 if PyErr_Occurred() else 0


cdef int raise_for(Stop stop) except -1:
    if stop == INTERRUPTED:
        raise_pending()
        raise ValueError("the workspace was cancelled")
    if stop == BUSY:
        raise ValueError("the workspace is in use: give each thread its own")
    if stop == BAD_POLICY:
        raise ValueError("the policy must return an index from 0 to count - 1")
    raise ValueError("the method, the budgets, or the start and its edges are not valid for this graph")


cdef inline void put(tuple numbers, Py_ssize_t place, object number):
    Py_INCREF(number)
    PyTuple_SET_ITEM(numbers, place, number)


cdef int32_t target_of(const Call* call, int32_t index) noexcept:
    cdef Edge edge
    if index < call.graph.n_edges:
        return call.graph.edges[index].target
    memcpy(&edge, call.edges.data + (index - call.graph.n_edges) * call.edges.stride, sizeof(Edge))
    return edge.target


cdef tuple outcome(const Call* call, bytearray effort):
    if call.stop >= INTERRUPTED:
        raise_for(call.stop)
    cdef const Route* route = &call.route
    cdef tuple nodes = PyTuple_New(route.n_edges + 1), edges = PyTuple_New(route.n_edges)
    cdef tuple diamonds = PyTuple_New(route.n_diamonds)
    cdef int32_t i
    put(nodes, 0, route.start)
    for i in range(route.n_edges):
        put(edges, i, route.edges[i])
        put(nodes, i + 1, target_of(call, route.edges[i]))
    for i in range(route.n_diamonds):
        put(diamonds, i, route.diamonds[i])
    counters = (
        route.counters.expanded, route.counters.generated, route.counters.reopened, route.counters.iterations,
        route.counters.memory, route.counters.seconds,
    )
    return nodes, edges, diamonds, route.cost, route.optimal, route.lower_bound, <int>call.stop, counters, effort


@cython.final
cdef class Planner:
    """A graph, settings and a workspace behind a read-only buffer. An array over it keeps all three alive."""

    def __cinit__(self, Adjacency adjacency not None, Settings settings not None, Workspace workspace not None):
        self.adjacency, self.settings, self.workspace = adjacency, settings, workspace
        self.ticket = Ticket(
            seal=scramble(<size_t>&self.ticket), graph=&adjacency.graph, scratch=&workspace.scratch,
            query=settings.query,
        )

    def __getbuffer__(self, Py_buffer* view, int flags):
        if flags & PyBUF_WRITABLE:
            raise BufferError("a planner is read-only")
        PyBuffer_FillInfo(view, self, &self.ticket, sizeof(Ticket), True, flags)


cdef int32_t plan(
    const void* ticket, int64_t ticket_size, int64_t start, uint64_t taken, int32_t* steps, int64_t room,
    double* figures,
) noexcept nogil:
    cdef const Ticket* held = <const Ticket*>ticket
    cdef Route route
    if ticket_size != sizeof(Ticket) or held.seal != scramble(<size_t>ticket) or not -1 <= start < 1 << 30:
        return BAD_QUERY
    cdef Query query = held.query
    query.start, query.taken = start, taken
    if not acquire(<Scratch*>held.scratch):
        return BUSY
    cdef Stop stop = run(<Digraph*>held.graph, no_records(), no_records(), &query, -1, <Scratch*>held.scratch, &route)
    if stop < INTERRUPTED:
        write_route(<Digraph*>held.graph, &route, steps, room, figures)
    release(<Scratch*>held.scratch)
    if stop == INTERRUPTED:
        with gil:
            PyErr_Clear()  # Numba raises its own KeyboardInterrupt
    return stop


cdef void write_route(
    const Digraph* graph, const Route* route, int32_t* steps, int64_t room, double* figures,
) noexcept nogil:
    cdef int32_t i
    figures[0], figures[1], figures[2] = route.n_edges, route.n_diamonds, route.cost
    figures[3], figures[4] = route.lower_bound, route.optimal
    if route.n_edges <= room:
        steps[room] = route.start
        for i in range(route.n_edges):
            steps[i], steps[room + 1 + i] = route.edges[i], graph.edges[route.edges[i]].target
        memcpy(steps + 2 * room + 1, route.diamonds, route.n_diamonds * sizeof(int32_t))
