"""Good orders of diamonds, found quickly and without proof: nearest neighbour, then simulated annealing."""

from libc.math cimport INFINITY, exp, pow
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.random cimport random_below, random_unit
from gfcore_ext.search.context cimport spend
from gfcore_ext.search.distance_table cimport from_diamond, from_node

cdef double HOTTEST = 0.5, COLDEST = 0.01  # as shares of the mean leg
cdef double MAX_UPHILL = 12  # temperatures: a worse change is accepted too seldom to draw for


cdef struct Tour:
    const DistanceTable* table
    const double* from_start
    Order order


cdef void rank_by_prospects(const DistanceTable* table, int* prospects) noexcept nogil:
    """For each diamond, how many can be taken from its component on."""
    cdef int component, most
    cdef uint64_t left
    for component in reversed(range(table.n_components)):
        most, left = 0, table.components[component].onward & ~table.components[component].members
        while left:
            most = max(most, prospects[lowest_bit(left)])
            left &= left - 1
        left = table.components[component].members
        while left:
            prospects[lowest_bit(left)] = most + popcount(table.components[component].members)
            left &= left - 1


cdef Order first_order(const Search* search, const DistanceTable* table) noexcept nogil:
    """Always the nearest of the diamonds that leave the most within reach."""
    cdef int prospects[MAX_DIAMONDS]
    cdef const double* distances = from_node(table, search.query.start)
    cdef uint64_t left = table.wanted, candidates
    cdef int best, diamond
    cdef Order order
    rank_by_prospects(table, prospects)
    order.length, order.cost = 0, 0
    while True:
        best, candidates = -1, left
        while candidates:
            diamond = lowest_bit(candidates)
            candidates &= candidates - 1
            if distances[diamond] < INFINITY and (
                best < 0
                or prospects[diamond] > prospects[best]
                or (prospects[diamond] == prospects[best] and distances[diamond] < distances[best])
            ):
                best = diamond
        if best < 0:
            order.cost += table.finishing[order.diamonds[order.length - 1]]
            return order
        order.diamonds[order.length] = best
        order.length += 1
        order.cost += distances[best]
        left, distances = left & ~bit(best), from_diamond(table, best)


cdef inline double leg(const Tour* tour, int source, int target) noexcept nogil:
    """The cost between two places in the order. Before the first is the start, and after the last the end."""
    if target == tour.order.length:
        return tour.table.finishing[tour.order.diamonds[source]]
    if source < 0:
        return tour.from_start[tour.order.diamonds[target]]
    return from_diamond(tour.table, tour.order.diamonds[source])[tour.order.diamonds[target]]


cdef inline double cost_of_reversing(const Tour* tour, int first, int end) noexcept nogil:
    cdef double change = 0
    cdef int i
    for i in range(first + 1, end):
        change += leg(tour, i, i - 1) - leg(tour, i - 1, i)
    return change


cdef inline bint accepts(double change, double temperature, Random* random) noexcept nogil:
    return change <= 0 or (change < MAX_UPHILL * temperature and random_unit(random) < exp(-change / temperature))


cdef inline bint try_reversal(Tour* tour, int first, int end, double temperature, Random* random) noexcept nogil:
    cdef uint8_t* diamonds = tour.order.diamonds
    cdef int i
    cdef double change = (
        leg(tour, first - 1, end - 1) + leg(tour, first, end) - leg(tour, first - 1, first) - leg(tour, end - 1, end)
    )
    if change > MAX_UPHILL * temperature:  # the inside seldom makes up for such bad ends, and it is dearer to add up
        return False
    if not accepts(change + cost_of_reversing(tour, first, end), temperature, random):
        return False
    for i in range((end - first) // 2):
        diamonds[first + i], diamonds[end - 1 - i] = diamonds[end - 1 - i], diamonds[first + i]
    return True


cdef inline bint try_swap(
    Tour* tour, int first, int middle, int end, double temperature, Random* random,
) noexcept nogil:
    """Exchange two neighbouring stretches, which keeps the direction of both."""
    cdef uint8_t copy[MAX_DIAMONDS]
    cdef double added = leg(tour, first - 1, middle) + leg(tour, end - 1, first) + leg(tour, middle - 1, end)
    cdef double removed = leg(tour, first - 1, first) + leg(tour, middle - 1, middle) + leg(tour, end - 1, end)
    if not accepts(added - removed, temperature, random):
        return False
    memcpy(copy, tour.order.diamonds, MAX_DIAMONDS)
    memcpy(tour.order.diamonds + first, copy + middle, end - middle)
    memcpy(tour.order.diamonds + first + end - middle, copy + first, middle - first)
    return True


cdef inline bint try_change(Tour* tour, double temperature, Random* random) noexcept nogil:
    cdef int a = random_below(random, tour.order.length + 1), b = random_below(random, tour.order.length + 1)
    cdef int first = min(a, b), end = max(a, b), kind = random_below(random, 8), middle
    if end - first < 2:
        return False
    if kind < 2:
        return try_reversal(tour, first, end, temperature, random)
    if kind < 4:
        middle = first + 1 + random_below(random, end - first - 1)
    else:  # moving one diamond succeeds far more often than moving many
        middle = first + 1 if kind < 6 else end - 1
    return try_swap(tour, first, middle, end, temperature, random)


cdef void anneal(Search* search, const DistanceTable* table, Order* best, int64_t steps, Random* random) noexcept nogil:
    """Improve `best` by simulated annealing. It keeps the same diamonds."""
    cdef Tour tour
    cdef double temperature = HOTTEST * best.cost / max(best.length, 1), cooling = pow(COLDEST / HOTTEST, 1.0 / steps)
    cdef int i
    tour.table, tour.from_start, tour.order = table, from_node(table, search.query.start), best[0]
    for _ in range(steps):
        if spend(search, 8):
            return
        search.counters.iterations += 1
        temperature *= cooling
        if try_change(&tour, temperature, random):
            tour.order.cost = 0
            for i in range(tour.order.length + 1):
                tour.order.cost += leg(&tour, i - 1, i)
            if tour.order.cost < best.cost:
                best[0] = tour.order
