"""The best tour of sites: Held and Karp's dynamic programme, generalised, and pruned by the bounds.

A label is a way to have taken a set of diamonds and stand at a terminal. All the labels of a set are expanded together,
which finds the cheapest way on to every terminal in one pass of vector sums, with no queue and no hashing.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.search.bounds cimport Estimate, estimate_from, is_dominated
from gfcore_ext.search.context cimport claim, halt, spend, taken_at_start
from gfcore_ext.search.lanes cimport LANES, relax_row
from gfcore_ext.search.sites cimport END_TERMINAL, START_TERMINAL, Site, Tour, costs_from, costs_to, offer_tour
from gfcore_ext.search.types cimport FINISHED, INDEX, OUT_OF_ITERATIONS, OUT_OF_MEMORY, SITE_WORK, STATES

cdef enum:
    NONE = -1
    FIRST_CAPACITY = 256


cdef struct Label:
    double cost
    int32_t terminal
    int32_t site    # the last on the way
    int32_t parent
    int32_t next    # of the same set


cdef struct Programme:
    Search* search
    const Sites* sites
    const Bounds* bounds
    int32_t* heads       # each set's first label; a set is a mask with the unwanted diamonds squeezed out
    uint32_t* site_sets
    Label* labels
    int32_t n_labels, capacity
    double* arrivals     # for the set being expanded, the least cost of going on to each terminal
    int best_count
    double best_cost
    int32_t best_label   # or NONE for the search's best walk


cdef void site_dp(Search* search, const Sites* sites, const Bounds* bounds) noexcept nogil:
    cdef Programme programme
    cdef uint32_t members
    if not begin(&programme, search, sites, bounds):
        return
    for members in range(bit(popcount(sites.table.wanted))):  # each set comes after all its subsets
        if programme.heads[members] != NONE and not expand(&programme, members):
            break
    search.optimal = search.stop == FINISHED
    if programme.best_label != NONE:
        offer_best(&programme)


cdef bint begin(Programme* programme, Search* search, const Sites* sites, const Bounds* bounds) noexcept nogil:
    cdef size_t head_bytes = bit(popcount(sites.table.wanted)) * sizeof(int32_t)
    cdef size_t work_bytes = sites.stride * sizeof(double) + sites.count * sizeof(uint32_t)
    cdef int32_t i
    memset(programme, 0, sizeof(Programme))
    programme.search, programme.sites, programme.bounds = search, sites, bounds
    programme.best_count, programme.best_cost = popcount(search.best.taken), search.best.cost
    programme.best_label = NONE
    programme.heads = <int32_t*>claim(search, INDEX, head_bytes)
    programme.arrivals = <double*>claim(search, SITE_WORK, work_bytes)
    if search.stop != FINISHED:
        return False
    memset(programme.heads, NONE, head_bytes)
    programme.site_sets = <uint32_t*>(programme.arrivals + sites.stride)
    for i in range(sites.count):
        programme.site_sets[i] = squeezed(sites.all[i].diamonds, sites.table.wanted)
    return add_label(programme, 0, Label(cost=0, terminal=START_TERMINAL, site=NONE, parent=NONE, next=NONE), NONE)


cdef inline uint32_t squeezed(uint64_t diamonds, uint64_t wanted) noexcept nogil:
    cdef uint32_t members = 0
    while diamonds:
        members |= bit(popcount(wanted & (bit(lowest_bit(diamonds)) - 1)))
        diamonds &= diamonds - 1
    return members


cdef inline uint64_t unsqueezed(uint32_t members, uint64_t wanted) noexcept nogil:
    cdef uint64_t diamonds = 0
    while members:
        diamonds |= <uint64_t>(members & 1) << lowest_bit(wanted)
        members, wanted = members >> 1, wanted & (wanted - 1)
    return diamonds


cdef bint expand(Programme* programme, uint32_t members) noexcept nogil:
    cdef Search* search = programme.search
    cdef const Sites* sites = programme.sites
    cdef uint64_t taken = taken_at_start(search) | unsqueezed(members, sites.table.wanted)
    cdef int32_t i
    cdef const Label* label
    cdef const Site* site
    if search.counters.expanded >= search.expansion_limit:
        return not halt(search, OUT_OF_ITERATIONS)
    search.counters.expanded += 1
    for i in range(sites.stride):
        programme.arrivals[i] = INFINITY
    i = programme.heads[members]
    while i != NONE:
        label = programme.labels + i
        relax_row(programme.arrivals, costs_from(sites, label.terminal), label.cost, sites.stride)
        search.work_left -= sites.stride // LANES
        i = label.next
    if not is_dominated(popcount(taken), programme.arrivals[END_TERMINAL], programme.best_count, programme.best_cost):
        programme.best_count, programme.best_cost = popcount(taken), programme.arrivals[END_TERMINAL]
        programme.best_label = label_towards(programme, members, END_TERMINAL)
    for i in range(sites.count):
        site = sites.all + i
        if site.diamonds & ~taken and programme.arrivals[site.entry] < INFINITY:
            visit(programme, members, taken | site.diamonds, i)
    return not spend(search, sites.count)


cdef inline void visit(Programme* programme, uint32_t members, uint64_t taken, int32_t index) noexcept nogil:
    """Go on from a set to a site, unless the bounds or a known label rule it out."""
    cdef const Site* site = programme.sites.all + index
    cdef uint32_t after = members | programme.site_sets[index]
    cdef double cost = programme.arrivals[site.entry] + site.cost
    # Many edges may lead to one node with the same diamonds. A node's own site seldom has a rival.
    cdef int32_t rival = label_at(programme, after, site.exit) if site.edge >= 0 else NONE
    programme.search.counters.generated += 1
    if rival != NONE and programme.labels[rival].cost <= cost:
        return
    cdef Estimate estimate = estimate_from(programme.search, programme.bounds, programme.sites.nodes[site.exit], taken)
    programme.search.work_left -= 2 * estimate.count
    if is_dominated(popcount(taken) + estimate.count, cost + estimate.cost, programme.best_count, programme.best_cost):
        return
    cdef int32_t parent = label_towards(programme, members, site.entry)
    add_label(programme, after, Label(cost=cost, terminal=site.exit, site=index, parent=parent, next=NONE), rival)


cdef inline int32_t label_at(const Programme* programme, uint32_t members, int32_t terminal) noexcept nogil:
    cdef int32_t label = programme.heads[members]
    while label != NONE and programme.labels[label].terminal != terminal:
        label = programme.labels[label].next
    return label


cdef inline int32_t label_towards(const Programme* programme, uint32_t members, int32_t terminal) noexcept nogil:
    """Of the set being expanded, the label from which a terminal is reached most cheaply."""
    cdef const double* costs = costs_to(programme.sites, terminal)
    cdef int32_t label = programme.heads[members], best = label
    cdef double cost, least = INFINITY
    while label != NONE:
        cost = programme.labels[label].cost + costs[programme.labels[label].terminal]
        if cost < least:
            least, best = cost, label
        label = programme.labels[label].next
    return best


cdef bint add_label(Programme* programme, uint32_t members, Label label, int32_t replaced) noexcept nogil:
    cdef size_t capacity = 2 * <size_t>programme.capacity + FIRST_CAPACITY
    cdef void* memory
    if replaced != NONE:
        label.next = programme.labels[replaced].next
        programme.labels[replaced] = label
        return True
    if programme.n_labels == programme.capacity:
        memory = claim(programme.search, STATES, capacity * sizeof(Label)) if capacity < INT32_MAX else NULL
        if memory == NULL:
            return not halt(programme.search, OUT_OF_MEMORY)
        programme.labels, programme.capacity = <Label*>memory, capacity
    label.next, programme.heads[members] = programme.heads[members], programme.n_labels
    programme.labels[programme.n_labels] = label
    programme.n_labels += 1
    return True


cdef void offer_best(Programme* programme) noexcept nogil:
    cdef const Label* label = programme.labels + programme.best_label
    cdef Tour tour
    cdef int i
    tour.length = 0
    while label.parent != NONE:
        tour.sites[tour.length] = label.site
        tour.length += 1
        label = programme.labels + label.parent
    for i in range(tour.length // 2):
        tour.sites[i], tour.sites[tour.length - 1 - i] = tour.sites[tour.length - 1 - i], tour.sites[i]
    offer_tour(programme.search, programme.sites, &tour)
