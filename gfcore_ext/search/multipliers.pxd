"""Tightens the bounds, by the choice of their Lagrange multipliers."""

from gfcore_ext.search.bounds cimport Bounds
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.distance_table cimport DistanceTable

cdef enum:
    FEW_DIAMONDS = 10  # up to here, A* is too quick for much preparation to pay


# Tunes the multipliers for the start, towards a known route's cost. False if the search had to stop.
cdef bint prepare_bounds(Search* search, Bounds* bounds, const DistanceTable* table, double known_cost) noexcept nogil
