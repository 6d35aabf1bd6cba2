"""The choice of heuristic for Subgoal A*, and what a user's heuristic may read.

How many diamonds can still be taken always comes from the bounds. A heuristic only estimates what they cost.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t

from gfcore_ext.search.bounds cimport Bounds, Estimate, estimate_from
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.types cimport TREE_HEURISTIC


cdef Estimate other_estimate(Search* search, const Bounds* bounds, int32_t node, uint64_t taken) noexcept nogil

# For Numba. `tables` is the pointer that the heuristic was given. What the search does not know is infinite, and the
# position of a node that does not exist is NaN.
cdef double distance(void* tables, int64_t node, int64_t diamond) noexcept nogil
cdef double between(void* tables, int64_t first, int64_t second) noexcept nogil
cdef double to_end(void* tables, int64_t node) noexcept nogil
cdef double tree_bound(void* tables, int64_t node, uint64_t diamonds) noexcept nogil
cdef double node_x(void* tables, int64_t node) noexcept nogil
cdef double node_y(void* tables, int64_t node) noexcept nogil


cdef inline Estimate chosen_estimate(Search* search, const Bounds* bounds, int32_t node, uint64_t taken) noexcept nogil:
    if search.options.heuristic == TREE_HEURISTIC:
        return estimate_from(search, bounds, node, taken)
    return other_estimate(search, bounds, node, taken)
