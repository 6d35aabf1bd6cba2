"""The one way into every route search: checks the query, runs its method and reports."""

cimport cython
from libc.stdint cimport INT64_MAX, uint64_t

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.platform cimport write_flag
from gfcore_ext.graphs.adjacency cimport Edge, digraph_bytes, extend
from gfcore_ext.search.context cimport (
    WORK_PER_POLL, Search, begin_search, demand, release_scratch, restart_walk, taken_at_start,
)
from gfcore_ext.search.ending cimport prepare_end
from gfcore_ext.search.exact cimport search_exactly
from gfcore_ext.search.legs cimport add_leg, greedy, node_goal, straighten, y_order
from gfcore_ext.search.mcts cimport mcts
from gfcore_ext.search.types cimport (
    AUTO, BAD_QUERY, BUSY, FINISHED, GREEDY, INTERRUPTED, JOINED_GRAPH, MAX_FACTOR, MCTS, MCTS_ASTAR, N_SLOTS, SUBGOAL,
    TREE_HEURISTIC, USER_HEURISTIC, Y_ORDER, default_options,
)

cdef double MCTS_SHARE = 0.95  # of the time of MCTS then A*


@cython.final
cdef class Workspace:
    """Memory that searches reuse, so that steady replanning allocates nothing. It serves one search at a time."""

    def __dealloc__(self):
        release_scratch(&self.scratch)

    def __reduce__(self):
        return Workspace, ()

    @property
    def allocations(self):
        """How many times it has had to grow."""
        return self.scratch.allocations

    @property
    def size(self):
        """The bytes it holds."""
        return sum([self.scratch.buffers[slot].capacity for slot in range(<int>N_SLOTS)])

    def cancel(self):
        """From another thread, cut short the search that is using it, and any long one after."""
        write_flag(<int*>&self.scratch.cancelled, True)


cdef Stop find_route(const Digraph* graph, const Query* query, Scratch* scratch, Route* route) noexcept nogil:
    cdef Options options = default_options()
    return run_alone(graph, query, &options, -1, scratch, route)


cdef Stop find_route_with(
    const Digraph* graph, const Query* query, const Options* options, Scratch* scratch, Route* route,
) noexcept nogil:
    return run_alone(graph, query, options, -1, scratch, route)


cdef Stop find_path(
    const Digraph* graph, const Query* query, int32_t target, Scratch* scratch, Route* route,
) noexcept nogil:
    cdef Options options = default_options()
    return run_alone(graph, query, &options, target, scratch, route) if target >= 0 else BAD_QUERY


cdef Stop run_alone(
    const Digraph* graph, const Query* query, const Options* options, int32_t target, Scratch* scratch, Route* route,
) noexcept nogil:
    if not acquire(scratch):
        return BUSY
    cdef Stop stop = run_with(graph, no_records(), no_records(), query, options, target, scratch, route)
    release(scratch)
    return stop


cdef Stop run(
    const Digraph* graph, Records nodes, Records edges, const Query* query, int32_t target, Scratch* scratch,
    Route* route,
) noexcept nogil:
    cdef Options options = default_options()
    return run_with(graph, nodes, edges, query, &options, target, scratch, route)


cdef Stop run_with(
    const Digraph* graph, Records nodes, Records edges, const Query* query, const Options* options, int32_t target,
    Scratch* scratch, Route* route,
) noexcept nogil:
    cdef Search search
    cdef Digraph joined, pruned
    cdef void* memory
    if not is_valid(query, options):
        return BAD_QUERY
    begin_search(&search, graph, query, options, scratch)
    if nodes.count:
        memory = demand(&search, JOINED_GRAPH, digraph_bytes(graph.n_nodes + nodes.count, graph.n_edges + edges.count))
        if memory == NULL or not extend(&joined, memory, graph, nodes, edges):
            return BAD_QUERY
        search.graph = &joined
    if query.start == -1:
        search.query.start = search.graph.start
    if search.query.start < 0 or max(search.query.start, target, options.end) >= search.graph.n_nodes:
        return BAD_QUERY
    restart_walk(&search, &search.best)
    restart_walk(&search, &search.draft)
    if target >= 0:
        search.optimal = add_leg(&search, node_goal(target))
        search.best = search.draft
    elif options.end < 0 or prepare_end(&search, &pruned):
        apply_method(&search)
    else:
        return search.stop if search.stop >= INTERRUPTED else BAD_QUERY
    report(&search, route)
    return search.stop


cdef inline bint is_valid(const Query* query, const Options* options) noexcept nogil:
    cdef bint guided = options.heuristic != TREE_HEURISTIC or options.weight != 1
    return (
        AUTO <= query.method <= MCTS_ASTAR and query.seconds >= 0 and query.iterations >= 0 and query.memory >= 0
        and TREE_HEURISTIC <= options.heuristic <= USER_HEURISTIC and (query.method == SUBGOAL or not guided)
        and (options.heuristic != USER_HEURISTIC or options.user_heuristic != NULL)
        and 0 <= options.weight <= MAX_FACTOR and 0 <= options.exploration <= MAX_FACTOR
    )


cdef void apply_method(Search* search) noexcept nogil:
    if search.query.method == GREEDY:
        greedy(search)
    elif search.query.method == Y_ORDER:
        y_order(search)
    elif search.query.method == MCTS:
        mcts(search)
    elif search.query.method == MCTS_ASTAR:
        mcts_then_astar(search)
    else:
        search_exactly(search)


cdef void mcts_then_astar(Search* search) noexcept nogil:
    cdef double end = search.deadline.end
    search.deadline.end = search.deadline.started + MCTS_SHARE * search.query.seconds
    mcts(search)
    cdef Stop stop = search.stop
    if stop < INTERRUPTED:
        search.stop, search.deadline.end, search.work_left = FINISHED, end, WORK_PER_POLL
        search.expansion_limit = INT64_MAX  # the iterations were those of MCTS
        restart_walk(search, &search.draft)
        straighten(search)
        search.stop = search.stop or stop


cdef void report(const Search* search, Route* route) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef uint64_t taken = taken_at_start(search), gain
    cdef const Edge* edge
    cdef int32_t index
    route.start, route.edges, route.n_edges = search.query.start, search.best.edges, search.best.length
    route.cost, route.optimal = search.best.cost, search.optimal and search.stop == FINISHED
    route.lower_bound = route.cost if route.optimal else min(search.lower_bound, route.cost)
    route.n_diamonds = 0
    list_diamonds(route, taken & ~search.query.taken)
    for index in route.edges[:route.n_edges]:
        edge = graph.edges + index
        gain = (edge.diamonds | graph.nodes[edge.target].diamonds) & ~taken
        list_diamonds(route, gain & edge.diamonds)
        list_diamonds(route, gain & ~edge.diamonds)
        taken |= gain
    route.trace, route.n_expansions = search.trace.rows, search.trace.n_rows
    route.counters = search.counters
    route.counters.seconds = now() - search.deadline.started


cdef inline void list_diamonds(Route* route, uint64_t diamonds) noexcept nogil:
    while diamonds:
        route.diamonds[route.n_diamonds] = lowest_bit(diamonds)
        route.n_diamonds += 1
        diamonds &= diamonds - 1
