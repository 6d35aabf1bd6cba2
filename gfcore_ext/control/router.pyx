"""Joins a start and a goal to a priced copy of a graph, and searches it with a receding horizon of diamonds."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from gfcore_ext.core.array cimport array_free, array_reserve
from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_free, heap_pop, heap_push, heap_reserve
from gfcore_ext.graphs.adjacency cimport Arc, Edge, Node, Records, digraph_bytes, extend
from gfcore_ext.search.routes cimport no_records, run_with
from gfcore_ext.search.types cimport INTERRUPTED, Options, Query, Route, default_options, default_query

cdef enum:
    HORIZON = 7                       # the most diamonds that one route covers
    SHORT_HORIZON = 3                 # and the fewest, if there are more than that and the graph is large
    HORIZON_ARCS = 1800               # which it is if the edges times the diamonds covered would exceed this
    SWEEPS = 2                        # expansions for each node and diamond, which pay for the table of distances
    SPARE_ARCS = 1200                 # that the search itself may look at, for each diamond
    NEW_NODES = 2                     # the start, and the goal of a path


cdef struct Label:
    double cost         # from the start
    uint64_t onward     # the diamonds that can be reached from here


@cython.final
cdef class Router:
    """Finds routes and paths through `adjacency` for compiled code. router.pxd explains the arguments."""

    def __cinit__(self, Adjacency adjacency not None, edge_moves=None, double cost_per_second=1):
        if not 0 < cost_per_second < INFINITY:
            raise ValueError("cost_per_second must be positive and finite")
        self.edge_moves = edge_moves
        if edge_moves is not None and self.edge_moves.shape[0] != adjacency.graph.n_edges:
            raise ValueError("edge_moves must have a row for each edge")
        self.adjacency, self.cost_per_second, self.workspace = adjacency, cost_per_second, Workspace()

    def __dealloc__(self):
        array_free(&self.memory)
        array_free(&self.priced_edges)
        array_free(&self.link_edges)
        array_free(&self.labels)
        heap_free(&self.heap)

    def spawn(self):
        """A router on the same graph, for another thread."""
        return Router(self.adjacency, None if self.edge_moves is None else self.edge_moves, self.cost_per_second)

    def find(self, entries, exits=None, uint64_t taken=0, const float[::1] penalties=None):
        """`route`, or with `exits` `path`, for Python. Links are (node, cost, diamonds).

        Returns the entry, the edges, the exit, the diamonds and the cost, or None.
        """
        cdef list links = [*entries]
        cdef int i, entry_count = len(links)
        links += exits or ()
        cdef bytearray buffer = bytearray(len(links) * sizeof(Link))
        cdef Link* link = <Link*><char*>buffer
        cdef const float* seconds = NULL
        cdef Itinerary way
        for i, (node, cost, diamonds) in enumerate(links):
            link[i] = Link(node=node, cost=cost, diamonds=diamonds)
        if penalties is not None and penalties.shape[0]:
            if penalties.shape[0] <= highest_move(self):
                raise ValueError("there must be a penalty for each move")
            seconds = &penalties[0]
        with cython.critical_section(self):
            if not (
                self.route(link, entry_count, taken, seconds, &way) if exits is None
                else self.path(link, entry_count, link + entry_count, len(links) - entry_count, seconds, &way)
            ):
                return None
            return way.entry, [way.edges[i] for i in range(way.edge_count)], way.exit, way.diamonds, way.cost

    cdef bint route(
        self, const Link* entries, int entry_count, uint64_t taken, const float* penalties, Itinerary* out
    ) noexcept nogil:
        cdef Route route
        cdef int diamond
        if not join(self, entries, entry_count, NULL, 0, penalties):
            return False
        cdef uint64_t wanted = self.joined.diamonds & ~taken, horizon = wanted
        if popcount(wanted) > HORIZON:
            horizon = choose_horizon(self, &wanted)
        cdef Query query = bounded_query(&self.joined, popcount(horizon))
        query.taken = ~horizon
        if not (search(self, &query, -1, &route) and route.n_diamonds):
            return False
        out[0] = Itinerary(
            entry=route.edges[0] - self.adjacency.graph.n_edges,
            exit=-1,
            edges=route.edges + 1,
            edge_count=route.n_edges - 1,
            diamonds=wanted & ~horizon,
            cost=route.cost * popcount(wanted) / popcount(horizon),
        )
        for diamond in route.diamonds[:route.n_diamonds]:
            out.diamonds |= bit(diamond)
        return True

    cdef bint path(
        self, const Link* entries, int entry_count, const Link* exits, int exit_count, const float* penalties,
        Itinerary* out,
    ) noexcept nogil:
        cdef Route route
        if not join(self, entries, entry_count, exits, exit_count, penalties):
            return False
        cdef Query query = bounded_query(&self.joined, 1)
        cdef int first_link = self.adjacency.graph.n_edges, goal = self.joined.start + 1
        if not (search(self, &query, goal, &route) and route.optimal):
            return False
        out[0] = Itinerary(
            entry=route.edges[0] - first_link,
            exit=route.edges[route.n_edges - 1] - first_link - entry_count,
            edges=route.edges + 1,
            edge_count=route.n_edges - 2,
            diamonds=0,
            cost=route.cost,
        )
        return True


cdef int highest_move(Router router):
    if router.edge_moves is None:
        return router.adjacency.graph.n_edges - 1
    return max([move for row in router.edge_moves for move in row], default=-1)


cdef inline Query bounded_query(const Digraph* graph, int diamonds) noexcept nogil:
    cdef Query query = default_query()
    cdef int64_t spare = SPARE_ARCS * <int64_t>graph.n_nodes // max(graph.n_edges, graph.n_nodes)
    query.seconds = INFINITY
    query.iterations = (diamonds + 1) * (SWEEPS * <int64_t>graph.n_nodes + spare)
    return query


cdef inline bint search(Router router, const Query* query, int target, Route* route) noexcept nogil:
    cdef Options options = default_options()
    options.interruptible = False  # looking for Ctrl-C would take the GIL
    return run_with(
        &router.joined, no_records(), no_records(), query, &options, target, &router.workspace.scratch, route
    ) < INTERRUPTED


cdef inline Edge edge_unless_banned(int source, int target, double cost, uint64_t diamonds, int idle) noexcept nogil:
    """A banned edge becomes a loop on the node `idle`, which nothing leaves, so that the others keep their indices."""
    if cost < INFINITY:
        return Edge(source=source, target=target, cost=max(cost, 0.0), diamonds=diamonds)
    return Edge(source=idle, target=idle, cost=0, diamonds=0)


cdef bint join(
    Router router, const Link* entries, int entry_count, const Link* exits, int exit_count, const float* penalties
) noexcept nogil:
    """Fill `router.joined`. False if there is no entry, a link names no node, or memory ran out."""
    cdef Digraph graph = router.adjacency.graph
    cdef int i, start = graph.n_nodes, goal = start + 1, link_count = entry_count + exit_count
    if not (
        entry_count > 0
        and array_reserve(&router.link_edges, link_count, sizeof(Edge))
        and array_reserve(&router.priced_edges, graph.n_edges, sizeof(Edge))
        and array_reserve(&router.memory, digraph_bytes(start + NEW_NODES, graph.n_edges + link_count), 1)
    ):
        return False
    cdef Edge* links = <Edge*>router.link_edges.items
    for i in range(entry_count):
        links[i] = edge_unless_banned(start, entries[i].node, entries[i].cost, entries[i].diamonds, goal)
    for i in range(exit_count):
        links[entry_count + i] = edge_unless_banned(exits[i].node, goal, exits[i].cost, exits[i].diamonds, goal)
    if penalties != NULL and graph.n_edges:
        graph.edges = <Edge*>memcpy(router.priced_edges.items, graph.edges, graph.n_edges * sizeof(Edge))
        add_penalties(router, graph.edges, graph.n_edges, penalties, goal)

    # The new nodes have no place of their own. Any place keeps the searches' straight-line bounds valid.
    cdef Node ends[NEW_NODES]
    ends[0] = ends[1] = Node(x=graph.nodes[0].x, y=graph.nodes[0].y, diamonds=0)
    return extend(
        &router.joined,
        router.memory.items,
        &graph,
        Records(<const char*>ends, NEW_NODES, sizeof(Node)),
        Records(<const char*>links, link_count, sizeof(Edge)),
    )


cdef void add_penalties(Router router, Edge* edges, int count, const float* penalties, int idle) noexcept nogil:
    cdef bint mapped = router.edge_moves is not None
    cdef int i, k, move
    cdef double seconds
    for i in range(count):
        seconds = 0
        for k in range(router.edge_moves.shape[1] if mapped else 1):
            move = router.edge_moves[i, k] if mapped else i
            if move >= 0:
                seconds += penalties[move]
        if seconds:
            edges[i] = edge_unless_banned(
                edges[i].source, edges[i].target, edges[i].cost + seconds * router.cost_per_second, edges[i].diamonds,
                idle,
            )


cdef uint64_t choose_horizon(Router router, uint64_t* wanted) noexcept nogil:
    """The diamonds to take first. Those that cannot be reached are dropped from `wanted`.

    A diamond that can be reached from fewer nodes lies upstream of a one-way edge, and so must not be put off.
    """
    cdef const Digraph* graph = &router.joined
    cdef double distances[MAX_DIAMONDS]
    cdef int sources[MAX_DIAMONDS]
    cdef uint64_t horizon = 0, rest
    cdef int node, diamond, best
    if not (
        array_reserve(&router.labels, graph.n_nodes, sizeof(Label))
        and heap_reserve(&router.heap, graph.n_nodes + graph.n_edges)
    ):
        return wanted[0]
    cdef Label* labels = <Label*>router.labels.items
    for diamond in range(MAX_DIAMONDS):
        distances[diamond], sources[diamond] = INFINITY, 0
    label_costs(graph, &router.heap, labels, distances, wanted[0])
    label_onward(graph, labels)
    wanted[0] &= labels[graph.start].onward
    for node in range(graph.start):
        rest = wanted[0] & ~labels[node].onward if labels[node].cost < INFINITY else 0
        while rest:  # counting the nodes that cannot reach it is quicker, as there are seldom any
            sources[lowest_bit(rest)] -= 1
            rest &= rest - 1

    if popcount(wanted[0]) <= HORIZON:
        return wanted[0]
    for _ in range(min(max(HORIZON_ARCS // graph.n_edges, <int>SHORT_HORIZON), <int>HORIZON)):
        rest = wanted[0] & ~horizon
        best = lowest_bit(rest)
        while rest:
            diamond = lowest_bit(rest)
            if sources[diamond] < sources[best] or (
                sources[diamond] == sources[best] and distances[diamond] < distances[best]
            ):
                best = diamond
            rest &= rest - 1
        horizon |= bit(best)
    return horizon


cdef void label_costs(
    const Digraph* graph, Heap* heap, Label* labels, double* distances, uint64_t wanted
) noexcept nogil:
    """Dijkstra's search from the start, which also notes the distance to each wanted diamond."""
    cdef const Arc* arc
    cdef HeapEntry entry
    cdef uint64_t gain
    cdef double cost
    cdef int node
    for node in range(graph.n_nodes):
        labels[node] = Label(cost=INFINITY, onward=0)
    labels[graph.start].cost = 0
    heap_clear(heap)
    heap_push(heap, 0, graph.start)
    while heap.size:
        entry = heap_pop(heap)
        if entry.key > labels[entry.item].cost:
            continue
        for arc in graph.out[graph.first_out[entry.item]:graph.first_out[entry.item + 1]]:
            cost, gain = entry.key + arc.cost, arc.gain & wanted
            labels[entry.item].onward |= gain
            while gain:
                distances[lowest_bit(gain)] = min(distances[lowest_bit(gain)], cost)
                gain &= gain - 1
            if cost < labels[arc.node].cost:
                labels[arc.node].cost = cost
                heap_push(heap, cost, arc.node)


cdef void label_onward(const Digraph* graph, Label* labels) noexcept nogil:
    """Spread the diamonds back along the arcs, sweeping the nodes up and down in turn until nothing changes."""
    cdef const Arc* arc
    cdef bint changed = True, upwards = True
    cdef int i, node
    while changed:
        changed, upwards = False, not upwards
        for i in range(graph.n_nodes):
            node = i if upwards else graph.n_nodes - 1 - i
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                if labels[arc.node].onward & ~labels[node].onward:
                    labels[node].onward |= labels[arc.node].onward
                    changed = True
