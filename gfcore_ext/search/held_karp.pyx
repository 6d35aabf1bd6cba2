"""The best order of diamonds that each lie on one node: Held and Karp's dynamic programme, a component at a time.

A route that enters a component may as well take all of it, and once it leaves it cannot return. So the work is
exponential only in the largest component.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, uint32_t, uint64_t, uint8_t

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.search.context cimport claim, halt, spend
from gfcore_ext.search.distance_table cimport Order, from_diamond, from_node, offer_order
from gfcore_ext.search.lanes cimport Quad, quad_load, quad_of, quad_relax, quad_store, whole_quads
from gfcore_ext.search.types cimport OUT_OF_ITERATIONS, STATES

cdef enum:
    MAX_COMPONENT = 28
    START = -1


cdef struct Subsets:
    int size
    int width         # the size, rounded up to whole quads
    uint8_t members[MAX_COMPONENT]
    double* arrivals  # at [set * width + j], the least cost of taking that set of members and then going to member j


cdef struct Finish:  # the best way to finish a diamond's component on that diamond
    int count
    double cost
    int component


cdef struct Plan:
    Subsets subsets[MAX_DIAMONDS]
    Finish finishes[MAX_DIAMONDS]
    int8_t entered_from[MAX_DIAMONDS]  # the diamond before this one, if this one is the first of its component
    uint64_t finished


cdef double held_karp_bytes(const DistanceTable* table) noexcept nogil:
    cdef double total = 0
    cdef int component, size
    for component in range(table.n_components):
        size = popcount(table.components[component].members)
        total += bit(size) * whole_quads(size) * sizeof(double) if size <= MAX_COMPONENT else INFINITY
    return total


cdef void held_karp(Search* search, const DistanceTable* table) noexcept nogil:
    cdef double* memory = <double*>claim(search, STATES, <size_t>held_karp_bytes(table))
    cdef Plan plan
    cdef Subsets* subsets
    cdef Order order
    cdef int component, i, count
    cdef uint32_t everything
    if memory == NULL:
        return
    plan.finished = 0
    for component in range(table.n_components):
        subsets = &plan.subsets[component]
        open_subsets(subsets, table.components[component].members, memory)
        memory += bit(subsets.size) * subsets.width
        count = enter(search, table, &plan, subsets) + subsets.size
        if not fill(search, table, subsets):
            return
        everything = bit(subsets.size) - 1
        for i in range(subsets.size):
            plan.finishes[subsets.members[i]] = Finish(count, taking(subsets, everything, i), component)
        plan.finished |= table.components[component].members
    read_order(table, &plan, &order)
    offer_order(search, table, &order)
    search.optimal = True


cdef void open_subsets(Subsets* subsets, uint64_t members, double* memory) noexcept nogil:
    subsets.size, subsets.arrivals = 0, memory
    while members:
        subsets.members[subsets.size] = lowest_bit(members)
        subsets.size += 1
        members &= members - 1
    subsets.width = whole_quads(subsets.size)


cdef inline double taking(const Subsets* subsets, uint32_t taken, int last) noexcept nogil:
    """The least cost of taking a set of members, ending on `last`."""
    return subsets.arrivals[(taken ^ bit(last)) * subsets.width + last]


cdef int enter(const Search* search, const DistanceTable* table, Plan* plan, Subsets* subsets) noexcept nogil:
    """Find the best way to each member from the components before. Returns how many diamonds are taken by then."""
    cdef int i, diamond, earlier, count = 0
    cdef uint64_t left
    cdef double cost
    for i in range(subsets.size):
        diamond, count, left = subsets.members[i], 0, plan.finished
        subsets.arrivals[i], plan.entered_from[diamond] = from_node(table, search.query.start)[diamond], START
        while left:
            earlier = lowest_bit(left)
            left &= left - 1
            cost = plan.finishes[earlier].cost + from_diamond(table, earlier)[diamond]
            if cost < INFINITY and is_better(plan.finishes[earlier].count, cost, count, subsets.arrivals[i]):
                count, subsets.arrivals[i], plan.entered_from[diamond] = plan.finishes[earlier].count, cost, earlier
    return count


cdef inline bint is_better(int count, double cost, int other_count, double other_cost) noexcept nogil:
    return count > other_count or (count == other_count and cost < other_cost)


cdef bint fill(Search* search, const DistanceTable* table, Subsets* subsets) noexcept nogil:
    cdef double between[MAX_COMPONENT][MAX_COMPONENT]
    cdef double costs[MAX_COMPONENT]
    cdef const double* rows[MAX_COMPONENT]
    cdef uint32_t taken, left
    cdef int i, j, count
    cdef Quad best
    for i in range(subsets.size):
        for j in range(subsets.width):
            between[i][j] = from_diamond(table, subsets.members[i])[subsets.members[j]] if j < subsets.size else 0
    for taken in range(1, bit(subsets.size) - 1):
        count, left = 0, taken
        while left:
            costs[count], rows[count] = taking(subsets, taken, lowest_bit(left)), between[lowest_bit(left)]
            count += 1
            left &= left - 1
        for j in range(0, subsets.width, 4):
            best = quad_of(INFINITY)
            for i in range(count):
                best = quad_relax(best, quad_load(rows[i] + j), costs[i])
            quad_store(subsets.arrivals + <size_t>taken * subsets.width + j, best)
        if search.counters.expanded >= search.expansion_limit:
            halt(search, OUT_OF_ITERATIONS)
        if spend(search, subsets.size):
            return False
        search.counters.expanded += 1
        search.counters.generated += subsets.size - count
    return True


cdef void read_order(const DistanceTable* table, const Plan* plan, Order* order) noexcept nogil:
    cdef uint64_t left = plan.finished
    cdef Finish best = Finish(0, INFINITY, 0)
    cdef int diamond = START, place
    cdef const Finish* finish
    cdef double cost
    cdef const Subsets* subsets
    cdef uint32_t taken
    while left:
        finish = &plan.finishes[lowest_bit(left)]
        cost = finish.cost + table.finishing[lowest_bit(left)]
        if is_better(finish.count, cost, best.count, best.cost):
            diamond, best.count, best.cost = lowest_bit(left), finish.count, cost
        left &= left - 1
    place = order.length = best.count
    while diamond != START:
        subsets = &plan.subsets[plan.finishes[diamond].component]
        taken = bit(subsets.size) - 1
        while taken:
            place -= 1
            order.diamonds[place] = diamond
            taken ^= bit(popcount(table.components[plan.finishes[diamond].component].members & (bit(diamond) - 1)))
            diamond = best_before(table, subsets, taken, diamond) if taken else plan.entered_from[diamond]


cdef int best_before(const DistanceTable* table, const Subsets* subsets, uint32_t taken, int diamond) noexcept nogil:
    cdef uint32_t left = taken
    cdef double cost, least = INFINITY
    cdef int best = lowest_bit(taken), i
    while left:
        i = lowest_bit(left)
        left &= left - 1
        cost = taking(subsets, taken, i) + from_diamond(table, subsets.members[i])[diamond]
        if cost < least:
            least, best = cost, i
    return subsets.members[best]
