"""Shortest distances to many targets at once."""

from gfcore_ext.search.context cimport Search
from gfcore_ext.search.lanes cimport LANES

cdef enum:
    QUADS_AT_ONCE = 4
    SETTLED_AT_ONCE = QUADS_AT_ONCE * LANES


# Lowers `width` columns of costs, whose rows are `stride` apart, to each node's cheapest way to any node's cost.
# The width is in whole quads, and at most SETTLED_AT_ONCE.
cdef bint settle(Search* search, double* columns, Py_ssize_t stride, int width) noexcept nogil
