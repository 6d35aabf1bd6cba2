"""The admissible heuristic: at most how many more diamonds can be taken, and at least what that many would cost."""

from libc.math cimport fabs
from libc.stdint cimport uint8_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.search.context cimport demand
from gfcore_ext.search.distance_table cimport from_diamond
from gfcore_ext.search.types cimport MATRICES, TAILS

cdef enum:
    MIN_CACHE_BITS = 4
    MAX_CACHE_BITS = 14
    CACHE_SHARE = 8  # the cache takes at most one part in this many of the memory budget


cdef struct Tree:
    int size
    uint8_t members[MAX_DIAMONDS]
    uint8_t parents[MAX_DIAMONDS]  # of each member but the last, which is the root
    int last                       # the diamond that is cheapest to finish on


cdef bint open_bounds(Search* search, Bounds* bounds, const DistanceTable* table) noexcept nogil:
    cdef int bits = min(popcount(table.wanted), MAX_CACHE_BITS)
    while bits > MIN_CACHE_BITS and bit(bits) * sizeof(Tail) > <uint64_t>search.query.memory // CACHE_SHARE:
        bits -= 1
    bounds.table, bounds.tail_mask = table, bit(bits) - 1
    bounds.links = <double*>demand(search, MATRICES, table.stride * table.stride * sizeof(double))
    bounds.tails = <Tail*>demand(search, TAILS, bit(bits) * sizeof(Tail))
    if bounds.links == NULL or bounds.tails == NULL:
        return False
    memset(bounds.tails, 0, bit(bits) * sizeof(Tail))
    memset(bounds.entering, 0, sizeof(bounds.entering))
    memset(bounds.leaving, 0, sizeof(bounds.leaving))
    return True


cdef void compute_tail(Search* search, const Bounds* bounds, uint64_t diamonds, Tail* tail) noexcept nogil:
    cdef Tree tree
    find_chain(bounds.table, diamonds, tail)
    tail.cost = span(bounds, tail.needed, &tree) if tail.needed else 0
    if tail.cost == INFINITY:  # the chain was too hopeful, which the search will find out
        tail.needed = 0
    search.work_left -= tail.count * tail.count


cdef inline void keep_longer(int* count, uint64_t* needed, int other_count, uint64_t other_needed) noexcept nogil:
    if other_count > count[0]:
        count[0], needed[0] = other_count, other_needed
    elif other_count == count[0]:
        needed[0] &= other_needed


cdef void find_chain(const DistanceTable* table, uint64_t diamonds, Tail* tail) noexcept nogil:
    cdef Tail chains[MAX_DIAMONDS]  # the longest from each component that holds any of the diamonds
    cdef Tail* chain
    cdef int component, later, n_chains = 0
    tail[0] = Tail(diamonds=diamonds, needed=0, cost=0, count=0)
    for component in reversed(range(table.n_components)):
        if not table.components[component].members & diamonds:
            continue
        chain = &chains[n_chains]
        chain[0] = Tail(diamonds=table.components[component].members & diamonds, needed=0, cost=0, count=0)
        for later in range(n_chains):
            if table.components[component].onward & chains[later].diamonds:
                keep_longer(&chain.count, &chain.needed, chains[later].count, chains[later].needed)
        chain.count += popcount(chain.diamonds)
        chain.needed |= chain.diamonds
        keep_longer(&tail.count, &tail.needed, chain.count, chain.needed)
        n_chains += 1


cdef inline double priced(const Bounds* bounds, int source, int target) noexcept nogil:
    return from_diamond(bounds.table, source)[target] + bounds.leaving[source] + bounds.entering[target]


cdef inline double priced_finish(const Bounds* bounds, int diamond) noexcept nogil:
    return bounds.table.finishing[diamond] + bounds.leaving[diamond]


cdef void price_links(Bounds* bounds) noexcept nogil:
    cdef int a, b, stride = bounds.table.stride
    for a in range(stride):
        for b in range(a):
            bounds.links[a * stride + b] = min(priced(bounds, a, b), priced(bounds, b, a))
            bounds.links[b * stride + a] = bounds.links[a * stride + b]


cdef double span(const Bounds* bounds, uint64_t diamonds, Tree* tree) noexcept nogil:
    """A lower bound on any path through these diamonds, by Prim's algorithm. A path is one of their spanning trees."""
    cdef double nearest[MAX_DIAMONDS]
    cdef double total = 0, magnitude = 0, link, least
    cdef const double* links
    cdef int i, best, newest, outside
    tree.size, tree.last = 0, lowest_bit(diamonds)
    while diamonds:
        i = lowest_bit(diamonds)
        diamonds &= diamonds - 1
        tree.members[tree.size], nearest[tree.size] = i, INFINITY
        tree.size += 1
        total -= bounds.entering[i] + bounds.leaving[i]
        magnitude += fabs(bounds.entering[i]) + fabs(bounds.leaving[i])
        if priced_finish(bounds, i) < priced_finish(bounds, tree.last):
            tree.last = i
    for outside in reversed(range(1, tree.size)):
        newest, best, least = tree.members[outside], 0, INFINITY
        links = bounds.links + newest * bounds.table.stride
        for i in range(outside):
            link = links[tree.members[i]]
            tree.parents[i] = newest if link <= nearest[i] else tree.parents[i]
            nearest[i] = min(link, nearest[i])
            best = i if nearest[i] < least else best
            least = min(least, nearest[i])
        total += least
        i = outside - 1
        nearest[best] = nearest[i]
        tree.members[best], tree.members[i] = tree.members[i], tree.members[best]
        tree.parents[best], tree.parents[i] = tree.parents[i], tree.parents[best]
    return total + priced_finish(bounds, tree.last) - 1e-14 * magnitude  # what rounding may have added


cdef double measure(Search* search, Bounds* bounds, uint64_t needed, double* entries, double* exits) noexcept nogil:
    cdef const double* distances = from_node(bounds.table, search.query.start)
    cdef Tree tree
    cdef int i, a, b, first = lowest_bit(needed)
    price_links(bounds)
    cdef double bound = span(bounds, needed, &tree)
    for i in range(tree.size):
        a = tree.members[i]
        entries[a] = exits[a] = -1
        if distances[a] + bounds.entering[a] < distances[first] + bounds.entering[first]:
            first = a
    for i in range(tree.size - 1):
        a, b = tree.parents[i], tree.members[i]
        if priced(bounds, b, a) < priced(bounds, a, b):
            a, b = b, a
        exits[a] += 1
        entries[b] += 1
    entries[first] += 1
    exits[tree.last] += 1
    return bound + distances[first] + bounds.entering[first]
