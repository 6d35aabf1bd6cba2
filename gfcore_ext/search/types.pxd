"""Public header: what a caller hands to a route search, and what comes back."""

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS

cdef enum:
    DEFAULT_SECONDS = 2
    DEFAULT_MEMORY = 200000000  # bytes


cdef enum Method:
    AUTO
    SUBGOAL
    PERMUTATION
    GREEDY
    Y_ORDER
    MCTS
    MCTS_ASTAR


cdef enum Stop:
    FINISHED
    OUT_OF_TIME
    OUT_OF_ITERATIONS
    OUT_OF_MEMORY
    # From here on there is no route.
    INTERRUPTED  # by Ctrl-C, whose exception is then pending on this thread, or by Workspace.cancel
    BAD_QUERY    # no such method or start, or a budget that is negative or not a number
    BAD_POLICY   # the policy chose an edge that it was not offered
    BUSY         # another thread is using the workspace


# Chooses one of the `count` edges that leave `node`. `gains` are their diamonds not yet taken; `random` is in [0, 1).
ctypedef int64_t (*Policy)(
    int64_t node, uint64_t taken, int64_t count, const int32_t* targets, const double* costs, const uint64_t* gains,
    double random,
) noexcept nogil


cdef struct Query:
    int32_t method
    int32_t start          # a node, or -1 for the graph's own start
    uint64_t taken         # the diamonds that are gone
    double seconds         # may be infinite
    int64_t iterations     # of MCTS; for any other search, expansions
    int64_t memory         # bytes
    uint64_t seed
    Policy policy          # for MCTS play-outs; NULL chooses at random
    const double* heights  # NULL, or each diamond's y, by which y-order sorts those that lie on edges
    int64_t* effort        # NULL, or a counter for each node, which its expansions are added to


cdef struct Counters:
    int64_t expanded
    int64_t generated
    int64_t reopened
    int64_t iterations
    int64_t memory  # bytes
    double seconds


cdef struct Route:
    double cost
    double lower_bound     # no route that takes as many diamonds costs less
    bint optimal
    int32_t start
    int32_t n_edges
    int32_t n_diamonds
    const int32_t* edges   # owned by the workspace, and good until its next search
    int32_t diamonds[MAX_DIAMONDS]  # in the order taken
    Counters counters


cdef struct Buffer:
    void* data
    size_t capacity  # what it holds, which only grows
    size_t claimed   # what the present search has asked for


cdef enum Slot:
    BEST_WALK
    DRAFT_WALK
    HEAP
    LABELS
    JOINED_GRAPH
    NODE_LIST
    NODE_MARKS
    DISTANCES
    MATRICES
    TAILS
    STATES
    INDEX
    N_SLOTS


cdef struct Scratch:  # the memory that searches work in, one at a time; all zeros is an empty one
    Buffer buffers[<int>N_SLOTS]
    uint32_t stamp  # labels with any other stamp are unset, so none is ever cleared
    bint busy
    bint cancelled
    int64_t allocations


cdef inline Query default_query() noexcept nogil:
    """The `auto` method from the graph's start, with the default budgets."""
    return Query(
        method=AUTO, start=-1, taken=0, seconds=DEFAULT_SECONDS, iterations=INT64_MAX, memory=DEFAULT_MEMORY, seed=0,
        policy=NULL, heights=NULL, effort=NULL,
    )
