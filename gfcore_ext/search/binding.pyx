"""The searches as Python and Numba call them."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_FillInfo, PyBuffer_Release
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_Clear, PyErr_Occurred
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New
from libc.math cimport INFINITY
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from gfcore_ext.core.clock cimport Deadline, deadline_after, deadline_passed
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.adjacency cimport Digraph, Edge, Node, Records, borrow_records
from gfcore_ext.search.context cimport release_scratch
from gfcore_ext.search.routes cimport acquire, no_records, release, run_with
from gfcore_ext.search.types cimport (
    AUTO, BAD_HEURISTIC, BAD_POLICY, BAD_QUERY, BUSY, DEFAULT_MEMORY, DEFAULT_SECONDS, FARTHEST_HEURISTIC, FINISHED,
    GREEDY, INTERRUPTED, MAX_FACTOR, MCTS, MCTS_ASTAR, NEAREST_HEURISTIC, NO_HEURISTIC, NO_WAY_TO_END,
    OUT_OF_ITERATIONS, OUT_OF_MEMORY, OUT_OF_TIME, PERMUTATION, SUBGOAL, TREE_HEURISTIC, USER_HEURISTIC, Y_ORDER,
    Expansion, Options, Policy, Route, Scratch, Stop, UserHeuristic, default_query,
)

cdef extern from "Python.h":
    int set_item "PyTuple_SetItem" (object numbers, Py_ssize_t place, object number) except -1  # steals a reference

# The values of types.pxd, for Python.
METHOD_CODES = {
    "auto": AUTO, "subgoal": SUBGOAL, "permutation": PERMUTATION, "greedy": GREEDY, "y-order": Y_ORDER, "mcts": MCTS,
    "mcts-astar": MCTS_ASTAR,
}
STOP_CODES = {"finished": FINISHED, "time": OUT_OF_TIME, "iterations": OUT_OF_ITERATIONS, "memory": OUT_OF_MEMORY}
FAILURE_CODES = {
    "interrupted": INTERRUPTED, "bad policy": BAD_POLICY, "bad heuristic": BAD_HEURISTIC, "no way": NO_WAY_TO_END,
}
HEURISTIC_CODES = {
    "tree": TREE_HEURISTIC, "farthest": FARTHEST_HEURISTIC, "nearest": NEAREST_HEURISTIC, "none": NO_HEURISTIC,
}
DEFAULTS = {"seconds": DEFAULT_SECONDS, "memory": DEFAULT_MEMORY}
MAX_WEIGHT = MAX_FACTOR
FAILURES = {
    INTERRUPTED: "the workspace was cancelled",
    BAD_QUERY: "the method, the budgets, or the start and its edges are not valid for this graph",
    BAD_POLICY: "the policy must return an index from 0 to count - 1",
    BUSY: "the workspace is in use: give each thread its own",
    BAD_HEURISTIC: "the heuristic must return a number of at least 0",
    NO_WAY_TO_END: "there is no way from the start to the end",
}

cdef str POLICY_SIGNATURE = "(int64, uint64, int64, int32*, float64*, uint64*, float64) -> int64"
cdef str HEURISTIC_SIGNATURE = "(int64, uint64, int64, int32*, float64*, void*) -> float64"


@cython.final
cdef class Callback:
    """A Numba cfunc whose signature has been read. That takes longer than a search, so keep the result."""

    def __cinit__(self, cfunc):
        if type(cfunc).__module__ != "numba.core.ccallback":
            raise TypeError("expected a Numba cfunc")
        self.cfunc, self.address = cfunc, cfunc.address
        self.is_policy, self.is_heuristic = str(cfunc._sig) == POLICY_SIGNATURE, str(cfunc._sig) == HEURISTIC_SIGNATURE


@cython.final
cdef class Settings:
    """A method, its budgets and its options."""

    def __cinit__(
        self, int32_t method, double seconds, int64_t iterations, int64_t memory, uint64_t seed, Callback policy=None,
        heights=None, *, int32_t end=-1, bint traced=False, bint nearest=False, int32_t heuristic=TREE_HEURISTIC,
        Callback user_heuristic=None, bint admissible=False, double weight=1, double exploration=1,
    ):
        self.query = default_query()
        self.query.method, self.query.seed = method, seed
        self.query.seconds, self.query.iterations, self.query.memory = seconds, iterations, memory
        self.options = Options(
            end=end, interruptible=True, traced=traced, nearest=nearest, heuristic=heuristic, user_heuristic=NULL,
            admissible=admissible, weight=weight, exploration=exploration,
        )
        self.policy, self.user_heuristic = policy, user_heuristic
        if not ((policy is None or policy.is_policy) and (user_heuristic is None or user_heuristic.is_heuristic)):
            raise TypeError("a cfunc has the wrong signature")
        if policy is not None:
            self.query.policy = <Policy>policy.address
        if user_heuristic is not None:
            self.options.heuristic = USER_HEURISTIC
            self.options.user_heuristic = <UserHeuristic>user_heuristic.address
        if heights is not None:
            for index, height in zip(range(MAX_DIAMONDS), heights):
                self.heights[<int>index] = height
            self.query.heights = self.heights


cdef struct Call:
    const Digraph* graph
    Records nodes  # that join a position to the graph
    Records edges
    Query query
    const Options* options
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
    call.query, call.options = settings.query, &settings.options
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
            call.stop = run_with(
                call.graph, call.nodes, call.edges, &call.query, call.options, target, scratch, &call.route,
            )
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
    cdef Deadline polls = deadline_after(INFINITY)
    if calls == NULL:
        raise MemoryError
    try:
        for i in range(count):
            if adjacencies[i] is None or settings[i] is None:
                raise TypeError("expected a graph and its settings, not None")
            calls[i].graph, calls[i].query = &(<Adjacency?>adjacencies[i]).graph, (<Settings?>settings[i]).query
            calls[i].options = &(<Settings>settings[i]).options
            if calls[i].options.traced:
                raise ValueError("a batch keeps no traces")
        with nogil:
            # Searches that are each too short to look for Ctrl-C may add up to seconds.
            while done < count and (done == 0 or calls[done - 1].stop < INTERRUPTED) and not deadline_passed(&polls):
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
        call.stop = run_with(
            call.graph, no_records(), no_records(), &call.query, call.options, -1, scratch, &call.route,
        )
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
    raise_pending()
    raise ValueError(FAILURES[stop])


cdef inline int put(tuple numbers, Py_ssize_t place, object number) except -1:
    Py_INCREF(number)
    return set_item(numbers, place, number)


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
    trace = None
    if call.options.traced:
        trace = PyByteArray_FromStringAndSize(<char*>route.trace, route.n_expansions * sizeof(Expansion))
    return (
        nodes, edges, diamonds, route.cost, route.optimal, route.lower_bound, <int>call.stop, counters, effort, trace,
    )


@cython.final
cdef class Planner:
    """A graph, settings and a workspace behind a read-only buffer. An array over it keeps all three alive."""

    def __cinit__(self, Adjacency adjacency not None, Settings settings not None, Workspace workspace not None):
        self.adjacency, self.settings, self.workspace = adjacency, settings, workspace
        self.ticket = Ticket(
            seal=scramble(<size_t>&self.ticket), graph=&adjacency.graph, scratch=&workspace.scratch,
            query=settings.query, options=settings.options,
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
    # In a prange Numba would drop a refusal, so a thread that finds the workspace in use brings its own.
    cdef Scratch own
    cdef Scratch* scratch = <Scratch*>held.scratch
    if not acquire(scratch):
        scratch = <Scratch*>memset(&own, 0, sizeof(Scratch))
    cdef const Digraph* graph = <Digraph*>held.graph
    cdef Stop stop = run_with(graph, no_records(), no_records(), &query, &held.options, -1, scratch, &route)
    if stop < INTERRUPTED:
        write_route(graph, &route, steps, room, figures)
    if scratch == &own:
        release_scratch(scratch)
    else:
        release(scratch)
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
