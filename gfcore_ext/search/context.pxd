"""One search in progress: its budgets, its memory, its queue and its best walk so far."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.clock cimport Deadline, deadline_after, deadline_passed, now
from gfcore_ext.core.heap cimport Heap, HeapEntry, heap_push_ranked
from gfcore_ext.graphs.adjacency cimport Digraph, Edge
from gfcore_ext.search.types cimport (
    BEST_WALK, DRAFT_WALK, FINISHED, HEAP, INTERRUPTED, N_SLOTS, OUT_OF_ITERATIONS, OUT_OF_MEMORY, OUT_OF_TIME, Buffer,
    Counters, Expansion, Options, Query, Scratch, Slot, Stop,
)


cdef enum:
    WORK_PER_POLL = 16384  # a unit of work is about one look at an arc, so the clock is read some 20,000 times a second
    WORK_PER_EXPANSION = 4


cdef struct Walk:
    int32_t* edges
    int32_t length
    int32_t capacity
    Slot slot
    int32_t node     # where it ends
    uint64_t taken   # with those that were gone before it began
    double cost


cdef struct Trace:
    Expansion* rows
    int64_t n_rows, capacity
    int32_t* row_of  # the latest row of each of the search's own states
    int64_t n_states


cdef struct Limits:  # the budgets, as they stood before they were lifted
    double end
    int64_t expansions_left, work
    Stop stop


cdef struct Search:
    const Digraph* graph
    Query query
    Options options
    Scratch* scratch
    Deadline deadline
    int64_t work_left  # until the clock is next read
    int64_t work       # done by the last reading
    int64_t work_limit
    int64_t expansion_limit
    Stop stop          # FINISHED until something goes wrong or runs out
    Counters counters
    Heap heap
    Walk best
    Walk draft
    bint optimal
    double lower_bound
    const double* to_end         # NULL if the route may end anywhere; else each node's least cost to the end,
    const int32_t* edge_to_end   # and the first edge of that way
    bint sweeps_failed           # to settle this graph, so later distances go straight to Dijkstra's algorithm
    Trace trace


cdef inline void begin_search(
    Search* search, const Digraph* graph, const Query* query, const Options* options, Scratch* scratch,
) noexcept nogil:
    cdef int slot
    memset(search, 0, sizeof(Search))
    search.graph, search.query, search.options, search.scratch = graph, query[0], options[0], scratch
    search.deadline = deadline_after(query.seconds)
    if not options.interruptible:
        search.deadline.next_poll = INFINITY
    search.work_left, search.work_limit, search.expansion_limit = WORK_PER_POLL, INT64_MAX, query.iterations
    search.best.slot, search.draft.slot = BEST_WALK, DRAFT_WALK
    for slot in range(<int>N_SLOTS):
        scratch.buffers[slot].claimed = 0


cdef inline void release_scratch(Scratch* scratch) noexcept nogil:
    cdef int slot
    for slot in range(<int>N_SLOTS):
        free(scratch.buffers[slot].data)
        scratch.buffers[slot] = Buffer(NULL, 0, 0)


# Budgets

cdef inline bint halt(Search* search, Stop reason) noexcept nogil:
    if search.stop == FINISHED or reason >= INTERRUPTED:
        search.stop = reason
    return True


cdef inline bint spend(Search* search, int64_t work) noexcept nogil:
    """Account for work done. True if the search must stop."""
    search.work_left -= work
    if search.work_left < 0:
        search.work += WORK_PER_POLL - search.work_left
        search.work_left = WORK_PER_POLL
        if deadline_passed(&search.deadline) or search.scratch.cancelled:
            halt(search, INTERRUPTED if search.deadline.interrupted or search.scratch.cancelled else OUT_OF_TIME)
        if search.work > search.work_limit:
            halt(search, OUT_OF_ITERATIONS)
    return search.stop != FINISHED


cdef inline Limits present_limits(const Search* search) noexcept nogil:
    return Limits(
        end=search.deadline.end, expansions_left=max(search.expansion_limit - search.counters.expanded, 0),
        work=search.work_limit, stop=search.stop,
    )


cdef inline Limits lift_limits(Search* search) noexcept nogil:
    """Let a step run whatever the budgets, and use up no iterations. An interruption still stops it."""
    cdef Limits limits = present_limits(search)
    search.deadline.end, search.expansion_limit, search.work_limit = INFINITY, INT64_MAX, INT64_MAX
    if search.stop < INTERRUPTED:
        search.stop = FINISHED
    return limits


cdef inline void restore_limits(Search* search, Limits limits) noexcept nogil:
    search.deadline.end, search.work_limit = limits.end, limits.work
    cdef int64_t expanded = search.counters.expanded
    search.expansion_limit = expanded + min(limits.expansions_left, INT64_MAX - expanded)
    if search.stop == FINISHED:
        search.stop = limits.stop


cdef inline void begin_stage(Search* search, double share, int64_t work) noexcept nogil:
    """Stop once this share of the time is gone, or after this much more work. Stages do not nest."""
    search.deadline.end = search.deadline.started + share * search.query.seconds
    search.work_limit = search.work + WORK_PER_POLL - search.work_left + work


cdef inline bint end_stage(Search* search) noexcept nogil:
    """Forget whatever stopped a stage, unless the whole search is over. True if it goes on."""
    search.deadline.end, search.work_limit = search.deadline.started + search.query.seconds, INT64_MAX
    if (search.stop == OUT_OF_TIME and now() >= search.deadline.end) or search.stop >= INTERRUPTED:
        return False
    search.stop = FINISHED
    return not search.optimal


cdef inline void count_expansion(Search* search, int32_t node, int64_t successors) noexcept nogil:
    search.counters.expanded += 1
    search.counters.generated += successors
    if search.query.effort != NULL:
        search.query.effort[node] += 1


cdef inline bint may_expand(Search* search, int32_t node, int64_t successors) noexcept nogil:
    """Count an expansion of `node`, unless the search must stop."""
    if search.counters.expanded >= search.expansion_limit:
        halt(search, OUT_OF_ITERATIONS)
    if spend(search, successors + WORK_PER_EXPANSION):
        return False
    count_expansion(search, node, successors)
    return True


# Memory

cdef inline bint fits(const Search* search, Slot slot, double size) noexcept nogil:
    cdef size_t claimed = search.scratch.buffers[<int>slot].claimed
    return size <= claimed or search.counters.memory + size - claimed <= search.query.memory


cdef inline void* demand(Search* search, Slot slot, size_t size) noexcept nogil:
    """At least `size` bytes, whatever the budget, keeping what the slot held. NULL, and a halt, if there are none."""
    cdef Buffer* buffer = &search.scratch.buffers[<int>slot]
    cdef void* data
    if size > buffer.capacity or buffer.data == NULL:
        data = realloc(buffer.data, size + 1)
        if data == NULL:
            halt(search, OUT_OF_MEMORY)
            return NULL
        buffer.data, buffer.capacity = data, size
        search.scratch.allocations += 1
    if size > buffer.claimed:
        search.counters.memory += size - buffer.claimed
        buffer.claimed = size
    return buffer.data


cdef inline void* claim(Search* search, Slot slot, size_t size) noexcept nogil:
    """Like `demand`, but within the memory budget."""
    if not fits(search, slot, size):
        halt(search, OUT_OF_MEMORY)
        return NULL
    return demand(search, slot, size)


cdef inline bint enqueue(Search* search, double key, uint32_t rank, int32_t item) noexcept nogil:
    """Push onto the search's heap, which may always hold an entry for each node and edge. False if memory ran out."""
    cdef Py_ssize_t capacity = 2 * search.heap.capacity + 64
    cdef void* entries
    if search.heap.size == search.heap.capacity:
        if search.heap.size <= <Py_ssize_t>search.graph.n_nodes + search.graph.n_edges:
            entries = demand(search, HEAP, capacity * sizeof(HeapEntry))
        else:
            entries = claim(search, HEAP, capacity * sizeof(HeapEntry))
        if entries == NULL:
            return False
        search.heap.entries, search.heap.capacity = <HeapEntry*>entries, capacity
    return heap_push_ranked(&search.heap, key, rank, item)


# Walks

cdef inline uint64_t taken_at_start(const Search* search) noexcept nogil:
    return search.query.taken | search.graph.nodes[search.query.start].diamonds


cdef inline void restart_walk(const Search* search, Walk* walk) noexcept nogil:
    walk.length, walk.node, walk.taken, walk.cost = 0, search.query.start, taken_at_start(search), 0


cdef inline bint stack_edge(Search* search, int32_t edge) noexcept nogil:
    """Note an edge of a stretch that is being traced from its end. `add_stacked` then adds the stretch to the draft."""
    cdef Walk* walk = &search.draft
    cdef int32_t capacity
    cdef void* edges
    if walk.length == walk.capacity:
        if walk.capacity >= 1 << 29:
            return not halt(search, OUT_OF_MEMORY)
        capacity = 2 * walk.capacity + 64
        edges = demand(search, walk.slot, capacity * sizeof(int32_t))
        if edges == NULL:
            return False
        walk.edges, walk.capacity = <int32_t*>edges, capacity
    walk.edges[walk.length] = edge
    walk.length += 1
    return True


cdef inline void add_stacked(Search* search, int32_t first) noexcept nogil:
    cdef Walk* walk = &search.draft
    cdef int32_t i, last = walk.length - 1
    cdef const Edge* edge
    for i in range((walk.length - first) // 2):
        walk.edges[first + i], walk.edges[last - i] = walk.edges[last - i], walk.edges[first + i]
    for i in range(first, walk.length):
        edge = search.graph.edges + walk.edges[i]
        walk.node = edge.target
        walk.cost += edge.cost
        walk.taken |= edge.diamonds | search.graph.nodes[edge.target].diamonds


cdef inline bint beats(const Walk* walk, int count, double cost) noexcept nogil:
    """Whether `count` diamonds for `cost` would be better than this walk."""
    return count > popcount(walk.taken) or (count == popcount(walk.taken) and cost < walk.cost)


cdef inline bint add_edge(Search* search, int32_t edge) noexcept nogil:
    if not stack_edge(search, edge):
        return False
    add_stacked(search, search.draft.length - 1)
    return True


cdef inline double cost_to_end(const Search* search, int32_t node) noexcept nogil:
    return search.to_end[node] if search.to_end != NULL else 0


cdef inline void offer_draft(Search* search) noexcept nogil:
    """Lead the draft to the end, if there is one. Keep it if it is the best walk so far, and begin a new one."""
    cdef bint whole = True
    while whole and search.to_end != NULL and search.draft.node != search.options.end:
        whole = add_edge(search, search.edge_to_end[search.draft.node])
    if whole and beats(&search.best, popcount(search.draft.taken), search.draft.cost):
        search.best, search.draft = search.draft, search.best
    restart_walk(search, &search.draft)
