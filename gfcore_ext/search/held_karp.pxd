"""The best order of diamonds that each lie on one node: Held and Karp's dynamic programme, a component at a time."""

from gfcore_ext.search.context cimport Search
from gfcore_ext.search.distance_table cimport DistanceTable


cdef double held_karp_bytes(const DistanceTable* table) noexcept nogil
cdef void held_karp(Search* search, const DistanceTable* table) noexcept nogil
