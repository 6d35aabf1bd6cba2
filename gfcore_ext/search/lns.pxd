"""Large-neighbourhood search over tours of sites, after GLNS (Smith and Imeson)."""

from libc.stdint cimport int64_t

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.random cimport Random
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.sites cimport Sites, Tour


# One run of annealing from nothing. Returns the best tour that it met, also if the search had to stop.
cdef Tour anneal_tour(Search* search, const Sites* sites, int64_t steps, Random* random) noexcept nogil


cdef inline bint is_better(const Tour* tour, const Tour* other, double margin) noexcept nogil:
    """Whether a tour has more diamonds than the other, or as many for less than its cost plus the margin."""
    cdef int lead = popcount(tour.diamonds) - popcount(other.diamonds)
    return lead > 0 or (lead == 0 and tour.cost < other.cost + margin)
