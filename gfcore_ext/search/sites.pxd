"""The route problem as a generalised travelling salesman's: the sites where diamonds are taken, and the ways between.

A site is a node or an edge. The nodes where sites begin and end are the terminals. Any route is a sequence of sites
joined by shortest paths, so the best sequence is the best route.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.search.context cimport Search
from gfcore_ext.search.distance_table cimport DistanceTable

cdef enum:
    START_TERMINAL = 0
    END_TERMINAL = 1  # Options.end, or else a place that every terminal reaches for nothing


cdef struct Site:
    uint64_t diamonds
    double cost
    int32_t entry, exit  # terminals
    int32_t edge         # -1 for a node


cdef enum Coverage:
    EVERY_SITE
    SOME_SITES    # a sample, since the distances between all would take too long
    DIAMONDS_ONLY  # a site for each diamond, with the table's distances: exact only if each lies on one node


cdef struct Sites:
    const DistanceTable* table
    Coverage coverage
    Site* all
    int32_t count
    bint overlap                      # some site has several diamonds
    int32_t* holders                  # diamond d's sites are holders[first_holder[d]:first_holder[d + 1]]
    int32_t first_holder[MAX_DIAMONDS + 1]
    int32_t* nodes                    # of the terminals
    int32_t n_terminals
    int32_t stride                    # of the next two: n_terminals, in whole quads
    double* leaving                   # at [a * stride + b], the least cost from terminal a to terminal b
    double* arriving                  # and from b to a


cdef struct Tour:
    int length
    int32_t sites[MAX_DIAMONDS]
    uint64_t diamonds
    double cost


# Takes as many sites as about this much work and the memory budget allow. False if the search had to stop.
cdef bint find_sites(Search* search, const DistanceTable* table, Sites* sites, int64_t work) noexcept nogil

# Offers the walk through a tour's sites, whatever the budget.
cdef void offer_tour(Search* search, const Sites* sites, const Tour* tour) noexcept nogil


cdef inline const double* costs_from(const Sites* sites, Py_ssize_t terminal) noexcept nogil:
    return sites.leaving + terminal * sites.stride


cdef inline const double* costs_to(const Sites* sites, Py_ssize_t terminal) noexcept nogil:
    return sites.arriving + terminal * sites.stride
