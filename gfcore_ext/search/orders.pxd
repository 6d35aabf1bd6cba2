"""Good orders of diamonds, found quickly and without proof."""

from libc.stdint cimport int64_t

from gfcore_ext.core.random cimport Random
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.survey cimport Order, Survey


cdef Order first_order(const Search* search, const Survey* survey) noexcept nogil
cdef void anneal(Search* search, const Survey* survey, Order* best, int64_t steps, Random* random) noexcept nogil
