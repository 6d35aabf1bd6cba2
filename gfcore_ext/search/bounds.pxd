"""The admissible heuristic: at most how many more diamonds can be taken, and at least what that many would cost.

The count is that of the longest chain of components. The cost is the way to the first diamond plus a spanning tree of
the diamonds that every such chain holds, tightened by Lagrange multipliers on entering and leaving each diamond.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.random cimport scramble
from gfcore_ext.search.context cimport Search, cost_to_end
from gfcore_ext.search.distance_table cimport DistanceTable, from_node


cdef struct Tail:  # what is known of a set of diamonds, wherever the walker stands
    uint64_t diamonds
    uint64_t needed  # by any route that takes `count` of them
    double cost      # of taking the needed ones, and going to the end, less the way to the first
    int count


cdef struct Bounds:
    const DistanceTable* table
    double entering[MAX_DIAMONDS]  # the multipliers; any values give a valid bound
    double leaving[MAX_DIAMONDS]
    double* links        # the cheaper way between two diamonds, multipliers included, in rows like the table's
    Tail* tails          # a cache, in which a newcomer evicts what it collides with
    uint64_t tail_mask


cdef struct Estimate:
    int count
    double cost


# With multipliers of 0, and the links not yet priced. False if memory ran out.
cdef bint open_bounds(Search* search, Bounds* bounds, const DistanceTable* table) noexcept nogil
cdef void price_links(Bounds* bounds) noexcept nogil

# The bound from the start, and how many times too often its tree enters and leaves each diamond. It prices the links.
cdef double measure(Search* search, Bounds* bounds, uint64_t needed, double* entries, double* exits) noexcept nogil

cdef void find_chain(const DistanceTable* table, uint64_t diamonds, Tail* tail) noexcept nogil  # all but the cost
cdef void compute_tail(Search* search, const Bounds* bounds, uint64_t diamonds, Tail* tail) noexcept nogil


cdef inline const Tail* tail_from(Search* search, const Bounds* bounds, int32_t node, uint64_t taken) noexcept nogil:
    """What is known of the diamonds that are left and within reach. It is good until the next call."""
    cdef const double* distances = from_node(bounds.table, node)
    cdef uint64_t left = bounds.table.wanted & ~taken, in_reach = 0
    while left:
        in_reach |= <uint64_t>(distances[lowest_bit(left)] < INFINITY) << lowest_bit(left)
        left &= left - 1
    cdef Tail* tail = bounds.tails + (scramble(in_reach) & bounds.tail_mask)
    if tail.diamonds != in_reach:
        compute_tail(search, bounds, in_reach, tail)
    return tail


cdef inline Estimate estimate_from(Search* search, const Bounds* bounds, int32_t node, uint64_t taken) noexcept nogil:
    cdef const Tail* tail = tail_from(search, bounds, node, taken)
    cdef const double* distances = from_node(bounds.table, node)
    cdef uint64_t left = tail.needed
    cdef double first = INFINITY, farthest = cost_to_end(search, node)
    while left:
        first = min(first, distances[lowest_bit(left)] + bounds.entering[lowest_bit(left)])
        farthest = max(farthest, distances[lowest_bit(left)] + bounds.table.finishing[lowest_bit(left)])
        left &= left - 1
    return Estimate(count=tail.count, cost=max(first + tail.cost, farthest) if tail.needed else farthest)


cdef inline bint is_dominated(int count, double cost, int best_count, double best_cost) noexcept nogil:
    """Whether bounds on a route show it to be no better than the best. Rounding must not hide a tie."""
    return count < best_count or (count == best_count and cost >= best_cost * (1 - 1e-12))
