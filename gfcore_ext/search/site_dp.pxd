"""The best tour of sites, by dynamic programming over the sets of diamonds."""

from gfcore_ext.search.bounds cimport Bounds
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.sites cimport Sites

cdef enum:
    MAX_DP_DIAMONDS = 22


# Beats the search's best walk, or proves it the best. It needs EVERY_SITE, and at most MAX_DP_DIAMONDS.
cdef void site_dp(Search* search, const Sites* sites, const Bounds* bounds) noexcept nogil
