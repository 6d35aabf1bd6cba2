"""Public header: what a caller hands to a route search, and what comes back."""

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS

cdef enum:
    DEFAULT_SECONDS = 2
    DEFAULT_MEMORY = 200000000  # bytes
    MAX_FACTOR = 1000000000     # the largest weight or exploration constant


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
    BAD_HEURISTIC  # the heuristic returned a negative number or NaN
    NO_WAY_TO_END  # the start does not lead to Options.end


# Chooses one of the `count` edges that leave `node`. `gains` are their diamonds not yet taken; `random` is in [0, 1).
ctypedef int64_t (*Policy)(
    int64_t node, uint64_t taken, int64_t count, const int32_t* targets, const double* costs, const uint64_t* gains,
    double random,
) noexcept nogil


cdef enum Heuristic:
    TREE_HEURISTIC      # the way to the first diamond, and a spanning tree of them all
    FARTHEST_HEURISTIC  # the way to the farthest diamond
    NEAREST_HEURISTIC
    NO_HEURISTIC
    USER_HEURISTIC


# Estimates the cost of taking all the diamonds in the mask `needed` from `node`. `diamonds` lists the `count` of them,
# and `distances[diamond]` is the least cost of taking one.
ctypedef double (*UserHeuristic)(
    int64_t node, uint64_t needed, int64_t count, const int32_t* diamonds, const double* distances, void* tables,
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


cdef struct Options:  # more of a query; start from default_options(), since fields may be added
    int32_t end          # the node on which a route must end, or -1 for any
    bint interruptible   # poll for Ctrl-C, which takes the GIL every 50 ms
    bint traced          # fill Route.trace
    bint nearest         # where a path's target is out of reach, go as near to it as can be
    int32_t heuristic    # this and the next three are for SUBGOAL
    UserHeuristic user_heuristic
    bint admissible      # the user's heuristic never overestimates
    double weight        # of the heuristic
    double exploration   # MCTS's constant, against values that are scaled so that the best so far is 1


cdef struct Expansion:
    int32_t node
    int32_t parent     # the row of the expansion that generated it, or -1
    uint64_t diamonds  # taken by then
    double g           # the cost so far
    double h           # the estimate of the rest, without its weight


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
    const Expansion* trace  # owned like the edges
    int32_t n_expansions    # its length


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
    TRACE
    TRACE_INDEX
    TO_END
    PRUNED_GRAPH
    SITES
    SITE_LISTS
    SITE_DISTANCES
    SITE_WORK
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


cdef inline Options default_options() noexcept nogil:
    return Options(
        end=-1, interruptible=True, traced=False, nearest=False, heuristic=TREE_HEURISTIC, user_heuristic=NULL,
        admissible=False, weight=1, exploration=1,
    )
