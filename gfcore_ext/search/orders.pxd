"""Good orders of diamonds, found quickly and without proof."""

from libc.stdint cimport int64_t

from gfcore_ext.core.random cimport Random
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.distance_table cimport DistanceTable, Order


cdef Order first_order(const Search* search, const DistanceTable* table) noexcept nogil
cdef void anneal(Search* search, const DistanceTable* table, Order* best, int64_t steps, Random* random) noexcept nogil
