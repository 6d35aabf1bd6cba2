"""The exact searches, and the choice among their parts that `auto` makes."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.clock cimport now
from gfcore_ext.core.random cimport Random
from gfcore_ext.search.bounds cimport Bounds, estimate_from, is_hopeless, prepare_bounds
from gfcore_ext.search.context cimport fits, offer_draft, taken_at_start
from gfcore_ext.search.held_karp cimport held_karp, held_karp_bytes
from gfcore_ext.search.legs cimport Goal, add_leg, greedy
from gfcore_ext.search.orders cimport anneal, first_order
from gfcore_ext.search.permutation cimport permutation
from gfcore_ext.search.subgoal cimport ALONG_EDGES, BETWEEN_DIAMONDS, Steps, subgoal_astar
from gfcore_ext.search.survey cimport Order, Survey, from_node, offer_order, survey_graph
from gfcore_ext.search.types cimport AUTO, FINISHED, OUT_OF_ITERATIONS, OUT_OF_MEMORY, STATES, SUBGOAL

cdef enum:
    SMALL_TABLE = 1 << 20     # bytes of Held-Karp table that are filled sooner than bounds are tuned
    FEW_DIAMONDS = 10         # up to here, A* is too quick for a better first route to pay
    HASTY_EXPANSIONS = 20000  # for each weighted search


cdef void search_exactly(Search* search) noexcept nogil:
    cdef Survey survey
    cdef Bounds bounds
    if not survey_graph(search, &survey):
        if search.stop == OUT_OF_MEMORY:  # the greedy search needs no table
            search.stop = FINISHED
            greedy(search)
            search.stop = search.stop or OUT_OF_MEMORY
        return
    if not survey.wanted:
        search.optimal = True
    elif search.query.method == AUTO:
        choose_and_search(search, &survey)
        if not search.optimal:
            offer_nearest_first(search, &survey)
    elif prepare_bounds(search, &bounds, &survey, first_order(search, &survey).cost, rounds_for(&survey)):
        if search.query.method == SUBGOAL:
            subgoal_astar(search, &bounds, ALONG_EDGES, 1)
        else:
            permutation(search, &bounds)
    if not search.optimal:
        search.lower_bound = max(search.lower_bound, distance_to_count(search, &survey))


cdef inline int rounds_for(const Survey* survey) noexcept nogil:
    cdef int count = popcount(survey.wanted)
    return 3 * count if count <= FEW_DIAMONDS else 24 * count


cdef void choose_and_search(Search* search, const Survey* survey) noexcept nogil:
    cdef double table_bytes = held_karp_bytes(survey) if survey.on_one_node else INFINITY
    cdef Bounds bounds
    cdef Order order
    if table_bytes <= SMALL_TABLE and fits(search, STATES, table_bytes):
        held_karp(search, survey)
        if search.optimal:
            return
    order = first_order(search, survey)
    if popcount(survey.wanted) <= FEW_DIAMONDS:
        offer_order(search, survey, &order)
        if not prepare_bounds(search, &bounds, survey, order.cost, rounds_for(survey)):
            return
    elif not find_good_route(search, survey, &bounds, &order):
        return
    if not survey.on_one_node:
        subgoal_astar(search, &bounds, ALONG_EDGES, 1)
    elif not fits(search, STATES, table_bytes):
        subgoal_astar(search, &bounds, BETWEEN_DIAMONDS, 1)
    else:
        # Bounds nearly always finish far sooner than the table, but only the table's time is certain.
        try_for(search, &bounds, BETWEEN_DIAMONDS, 1, <int64_t>table_bytes >> 13)
        if search.stop == FINISHED and not search.optimal:
            held_karp(search, survey)


cdef void try_for(Search* search, const Bounds* bounds, Steps steps, double weight, int64_t expansions) noexcept nogil:
    """Run A* for a while. Using up this allowance does not stop the search as a whole."""
    search.expansion_limit = min(search.query.iterations, search.counters.expanded + expansions)
    subgoal_astar(search, bounds, steps, weight)
    if search.stop == OUT_OF_ITERATIONS and search.expansion_limit < search.query.iterations:
        search.stop = FINISHED
    search.expansion_limit = search.query.iterations


cdef inline bint has_time(const Search* search, double share) noexcept nogil:
    """Whether less than this share of the budget is gone."""
    return search.stop == FINISHED and now() - search.deadline.started < share * search.query.seconds


cdef bint find_good_route(Search* search, const Survey* survey, Bounds* bounds, Order* order) noexcept nogil:
    """Anneal for longer and longer, and tune the bounds. The better the route, the more can be ruled out."""
    cdef Random random = Random(search.query.seed)
    cdef int64_t count = order.length, steps = 8 * count * count
    cdef double bound, weight = 5
    offer_order(search, survey, order)
    anneal(search, survey, order, steps, &random)
    offer_order(search, survey, order)
    if not prepare_bounds(search, bounds, survey, order.cost, rounds_for(survey)):
        return False
    bound = estimate_from(search, bounds, search.query.start, taken_at_start(search)).cost
    while steps < count ** 4 // 8 and has_time(search, 0.15) and not is_hopeless(0, bound, 0, order.cost):
        steps *= 3
        anneal(search, survey, order, steps, &random)
        offer_order(search, survey, order)
    # Where a diamond can be taken in many ways, the nearest way is not always the best, and may even be a trap.
    while not survey.on_one_node and weight > 1.2 and (weight == 5 or has_time(search, 0.6)):
        try_for(search, bounds, ALONG_EDGES, weight, HASTY_EXPANSIONS)
        weight = (1 + weight) / 2
    return True


cdef inline int nearest_of(const double* distances, uint64_t diamonds) noexcept nogil:
    cdef int nearest = lowest_bit(diamonds)
    while diamonds:
        nearest = lowest_bit(diamonds) if distances[lowest_bit(diamonds)] < distances[nearest] else nearest
        diamonds &= diamonds - 1
    return nearest


cdef void offer_nearest_first(Search* search, const Survey* survey) noexcept nogil:
    """The greedy route, read off the survey, so that a search that was cut short never does worse."""
    cdef uint64_t left = survey.wanted
    cdef int diamond
    while left:
        diamond = nearest_of(from_node(survey, search.draft.node), left)
        if not add_leg(search, Goal(-1, bit(diamond), survey.distances + diamond, survey.stride)):
            break
        left &= ~search.draft.taken
    offer_draft(search)


cdef double distance_to_count(const Search* search, const Survey* survey) noexcept nogil:
    """A bound that always holds: to take n diamonds, a route must go at least as far as the nth nearest."""
    cdef const double* distances = from_node(survey, search.query.start)
    cdef int count = popcount(search.best.taken & survey.wanted), nearest
    cdef uint64_t left = survey.wanted
    cdef double distance = 0
    for _ in range(count):
        nearest = nearest_of(distances, left)
        distance, left = distances[nearest], left & ~bit(nearest)
    return distance
