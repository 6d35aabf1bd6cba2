"""The choice of heuristic for Subgoal A*, and what a user's heuristic may read."""

from libc.math cimport INFINITY, NAN

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.search.bounds cimport Tail, tail_from
from gfcore_ext.search.context cimport cost_to_end, halt, spend
from gfcore_ext.search.distance_table cimport from_diamond, from_node
from gfcore_ext.search.types cimport BAD_HEURISTIC, FARTHEST_HEURISTIC, NEAREST_HEURISTIC, USER_HEURISTIC

cdef enum:
    WORK_PER_CALL = 128  # a user's heuristic may be slow, so the clock is read after every hundred or so

cdef double LARGEST_ESTIMATE = 1e200  # stands for infinity, which a weight of 0 would turn into NaN


cdef struct Tables:
    Search* search
    const Bounds* bounds


cdef Estimate other_estimate(Search* search, const Bounds* bounds, int32_t node, uint64_t taken) noexcept nogil:
    cdef const Tail* tail = tail_from(search, bounds, node, taken)
    cdef const double* distances = from_node(bounds.table, node)
    cdef Estimate estimate = Estimate(count=tail.count, cost=0)
    if search.options.heuristic == USER_HEURISTIC:
        estimate.cost = ask_user(search, bounds, node, tail.needed)
    elif search.options.heuristic == FARTHEST_HEURISTIC:
        estimate.cost = max(farthest(distances, tail.needed), cost_to_end(search, node))
    elif search.options.heuristic == NEAREST_HEURISTIC:
        estimate.cost = max(nearest(distances, tail.needed), cost_to_end(search, node))
    return estimate


cdef inline double farthest(const double* distances, uint64_t diamonds) noexcept nogil:
    cdef double most = 0
    while diamonds:
        most = max(most, distances[lowest_bit(diamonds)])
        diamonds &= diamonds - 1
    return most


cdef inline double nearest(const double* distances, uint64_t diamonds) noexcept nogil:
    cdef double least = INFINITY if diamonds else 0
    while diamonds:
        least = min(least, distances[lowest_bit(diamonds)])
        diamonds &= diamonds - 1
    return least


cdef inline double ask_user(Search* search, const Bounds* bounds, int32_t node, uint64_t needed) noexcept nogil:
    cdef Tables tables = Tables(search=search, bounds=bounds)
    cdef int32_t diamonds[MAX_DIAMONDS]
    cdef uint64_t left = needed
    cdef int count = 0
    if spend(search, WORK_PER_CALL):
        return 0
    while left:
        diamonds[count] = lowest_bit(left)
        count += 1
        left &= left - 1
    cdef double cost = search.options.user_heuristic(
        node, needed, count, diamonds, from_node(bounds.table, node), &tables,
    )
    if not cost >= 0:
        halt(search, BAD_HEURISTIC)
        return 0
    return min(cost, LARGEST_ESTIMATE)


cdef inline bint has_node(const Tables* tables, int64_t node) noexcept nogil:
    return 0 <= node < tables.search.graph.n_nodes


cdef inline bint has_diamond(const Tables* tables, int64_t diamond) noexcept nogil:
    return 0 <= diamond < tables.bounds.table.stride


cdef double distance(void* tables, int64_t node, int64_t diamond) noexcept nogil:
    cdef const Tables* known = <Tables*>tables
    if not (has_node(known, node) and has_diamond(known, diamond)):
        return INFINITY
    return from_node(known.bounds.table, node)[diamond]


cdef double between(void* tables, int64_t first, int64_t second) noexcept nogil:
    cdef const Tables* known = <Tables*>tables
    if not (has_diamond(known, first) and has_diamond(known, second)):
        return INFINITY
    return from_diamond(known.bounds.table, first)[second]


cdef double to_end(void* tables, int64_t node) noexcept nogil:
    cdef const Tables* known = <Tables*>tables
    return cost_to_end(known.search, node) if has_node(known, node) else INFINITY


cdef double tree_bound(void* tables, int64_t node, uint64_t diamonds) noexcept nogil:
    cdef const Tables* known = <Tables*>tables
    return estimate_from(known.search, known.bounds, node, ~diamonds).cost if has_node(known, node) else INFINITY


cdef double node_x(void* tables, int64_t node) noexcept nogil:
    cdef const Tables* known = <Tables*>tables
    return known.search.graph.nodes[node].x if has_node(known, node) else NAN


cdef double node_y(void* tables, int64_t node) noexcept nogil:
    cdef const Tables* known = <Tables*>tables
    return known.search.graph.nodes[node].y if has_node(known, node) else NAN
