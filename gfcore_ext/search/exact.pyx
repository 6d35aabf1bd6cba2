"""The exact searches, and the choice among their parts that `auto` makes."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.random cimport Random
from gfcore_ext.search.bounds cimport Bounds, estimate_from, is_dominated, prepare_bounds
from gfcore_ext.search.context cimport fits, offer_draft, taken_at_start
from gfcore_ext.search.distance_table cimport DistanceTable, Order, build_table, from_node, offer_order
from gfcore_ext.search.held_karp cimport held_karp, held_karp_bytes
from gfcore_ext.search.legs cimport Goal, add_leg, greedy
from gfcore_ext.search.orders cimport anneal, first_order
from gfcore_ext.search.permutation cimport permutation
from gfcore_ext.search.subgoal cimport ALONG_EDGES, BETWEEN_DIAMONDS, Steps, subgoal_astar
from gfcore_ext.search.types cimport AUTO, FINISHED, OUT_OF_ITERATIONS, OUT_OF_MEMORY, STATES, SUBGOAL

cdef enum:
    SMALL_TABLE = 1 << 20     # bytes of Held-Karp table that are filled sooner than bounds are tuned
    FEW_DIAMONDS = 10         # up to here, A* is too quick for a better first route to pay
    WEIGHTED_EXPANSIONS = 20000  # for each weighted search
    FEW_ROUNDS = 3            # of tuning the bounds, for each of a few diamonds
    MANY_ROUNDS = 24          # and for each of more
    BYTES_PER_EXPANSION = 8192  # of the Held-Karp table, for each expansion that A* is allowed first
    FIRST_WEIGHT = 5

cdef double LAST_WEIGHT = 1.2
cdef double ANNEALING_SHARE = 0.15, WEIGHTED_SHARE = 0.6  # of the time budget, by which each must have ended


cdef void search_exactly(Search* search) noexcept nogil:
    cdef DistanceTable table
    cdef Bounds bounds
    if not build_table(search, &table):
        if search.stop == OUT_OF_MEMORY:  # the greedy search needs no table
            search.stop = FINISHED
            greedy(search)
            search.stop = search.stop or OUT_OF_MEMORY
        return
    if not table.wanted:
        search.optimal = True
    elif search.query.method == AUTO:
        choose_and_search(search, &table)
        if not search.optimal:
            offer_nearest_first(search, &table)
    elif prepare_bounds(search, &bounds, &table, first_order(search, &table).cost, rounds_for(&table)):
        if search.query.method == SUBGOAL:
            subgoal_astar(search, &bounds, ALONG_EDGES)
        else:
            permutation(search, &bounds)
    if not search.optimal:
        search.lower_bound = max(search.lower_bound, distance_to_count(search, &table))


cdef inline int rounds_for(const DistanceTable* table) noexcept nogil:
    cdef int count = popcount(table.wanted)
    return count * (FEW_ROUNDS if count <= FEW_DIAMONDS else MANY_ROUNDS)


cdef void choose_and_search(Search* search, const DistanceTable* table) noexcept nogil:
    cdef double held_karp_size = held_karp_bytes(table) if table.on_one_node else INFINITY
    cdef Bounds bounds
    cdef Order order
    if held_karp_size <= SMALL_TABLE and fits(search, STATES, held_karp_size):
        held_karp(search, table)
        if search.optimal:
            return
    order = first_order(search, table)
    if popcount(table.wanted) <= FEW_DIAMONDS:
        offer_order(search, table, &order)
        if not prepare_bounds(search, &bounds, table, order.cost, rounds_for(table)):
            return
    elif not find_good_route(search, table, &bounds, &order):
        return
    if not table.on_one_node:
        subgoal_astar(search, &bounds, ALONG_EDGES)
    elif not fits(search, STATES, held_karp_size):
        subgoal_astar(search, &bounds, BETWEEN_DIAMONDS)
    else:
        # Bounds nearly always finish far sooner than the table, but only the table's time is certain.
        try_for(search, &bounds, BETWEEN_DIAMONDS, <int64_t>held_karp_size // BYTES_PER_EXPANSION)
        if search.stop == FINISHED and not search.optimal:
            held_karp(search, table)


cdef void try_for(Search* search, const Bounds* bounds, Steps steps, int64_t expansions) noexcept nogil:
    """Run A* for a while. Using up this allowance does not stop the search as a whole."""
    search.expansion_limit = min(search.query.iterations, search.counters.expanded + expansions)
    subgoal_astar(search, bounds, steps)
    if search.stop == OUT_OF_ITERATIONS and search.expansion_limit < search.query.iterations:
        search.stop = FINISHED
    search.expansion_limit = search.query.iterations


cdef inline bint has_time(const Search* search, double share) noexcept nogil:
    """Whether less than this share of the budget is gone."""
    return search.stop == FINISHED and now() - search.deadline.started < share * search.query.seconds


cdef bint find_good_route(Search* search, const DistanceTable* table, Bounds* bounds, Order* order) noexcept nogil:
    """Anneal for longer and longer, and tune the bounds. The better the route, the more can be ruled out."""
    cdef Random random = Random(search.query.seed)
    cdef int64_t count = order.length, steps = 8 * count * count
    cdef double bound
    offer_order(search, table, order)
    anneal(search, table, order, steps, &random)
    offer_order(search, table, order)
    if not prepare_bounds(search, bounds, table, order.cost, rounds_for(table)):
        return False
    bound = estimate_from(search, bounds, search.query.start, taken_at_start(search)).cost
    while steps < count ** 4 // 8 and has_time(search, ANNEALING_SHARE) and not is_dominated(0, bound, 0, order.cost):
        steps *= 3
        anneal(search, table, order, steps, &random)
        offer_order(search, table, order)
    return True


cdef inline int nearest_of(const double* distances, uint64_t diamonds) noexcept nogil:
    cdef int nearest = lowest_bit(diamonds)
    while diamonds:
        nearest = lowest_bit(diamonds) if distances[lowest_bit(diamonds)] < distances[nearest] else nearest
        diamonds &= diamonds - 1
    return nearest


cdef void offer_nearest_first(Search* search, const DistanceTable* table) noexcept nogil:
    """The greedy route, read off the table, so that a search that was cut short never does worse."""
    cdef uint64_t left = table.wanted
    cdef int diamond
    while left:
        diamond = nearest_of(from_node(table, search.draft.node), left)
        if not add_leg(search, Goal(-1, bit(diamond), table.distances + diamond, table.stride)):
            break
        left &= ~search.draft.taken
    offer_draft(search)


cdef double distance_to_count(const Search* search, const DistanceTable* table) noexcept nogil:
    """A bound that always holds: to take n diamonds, a route must go at least as far as the nth nearest."""
    cdef const double* distances = from_node(table, search.query.start)
    cdef int count = popcount(search.best.taken & table.wanted), nearest
    cdef uint64_t left = table.wanted
    cdef double distance = 0
    for _ in range(count):
        nearest = nearest_of(distances, left)
        distance, left = distances[nearest], left & ~bit(nearest)
    return distance
