"""What the exact searches learn first: how far each node is from each diamond, and which diamond can follow which.

The diamonds fall into strongly connected components, in topological order.
"""

from libc.stdint cimport int32_t, uint64_t, uint8_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.search.context cimport Search


cdef struct Component:  # strongly connected: diamonds that can all be reached from each other
    uint64_t members
    uint64_t onward  # the diamonds that can be reached from it, its own included


cdef struct DistanceTable:
    uint64_t wanted    # the diamonds that are left and can be reached from the start
    bint on_one_node   # each of them lies on one node and nowhere else, so `between` is exact
    int stride         # of the rows below, which have a column for each diamond's index
    double* distances  # a row for each node: the least cost of taking each diamond from there
    double* between    # a row for each diamond: the same, from the best place to have taken that one

    double finishing[MAX_DIAMONDS]      # the least cost from having taken each to the end; 0 if that is anywhere
    int32_t node_of[MAX_DIAMONDS]
    const int32_t* reached              # the nodes that the start reaches; may be NULL if `on_one_node`
    int32_t n_reached
    Component components[MAX_DIAMONDS]  # each comes before all that it can reach
    int n_components


cdef struct Order:
    int length
    uint8_t diamonds[MAX_DIAMONDS]
    double cost  # by the table's distances


cdef bint build_table(Search* search, DistanceTable* table) noexcept nogil  # False if the search had to stop

cdef Order first_order(const Search* search, const DistanceTable* table) noexcept nogil  # by nearest neighbours

# Offers the walk that takes the diamonds in this order, each by the cheapest leg.
cdef void offer_order(Search* search, const DistanceTable* table, const Order* order) noexcept nogil


cdef inline const double* from_node(const DistanceTable* table, Py_ssize_t node) noexcept nogil:
    return table.distances + node * table.stride


cdef inline const double* from_diamond(const DistanceTable* table, int diamond) noexcept nogil:
    return table.between + diamond * table.stride
