"""The exact searches, and the choice among their parts that `auto` makes.

`auto` works in stages, each with a share of the budget: the cheap proofs first, then large-neighbourhood search for a
good route, then the dear proofs, which rule out more the better that route is.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.random cimport Random
from gfcore_ext.search.bounds cimport Bounds, estimate_from, is_dominated
from gfcore_ext.search.context cimport Limits, begin_stage, end_stage, fits, lift_limits, restore_limits, taken_at_start
from gfcore_ext.search.distance_table cimport DistanceTable, Order, build_table, first_order, from_node, offer_order
from gfcore_ext.search.held_karp cimport held_karp, held_karp_bytes
from gfcore_ext.search.layers cimport improve_places
from gfcore_ext.search.legs cimport greedy
from gfcore_ext.search.lns cimport anneal_tour, is_better
from gfcore_ext.search.multipliers cimport FEW_DIAMONDS, prepare_bounds
from gfcore_ext.search.permutation cimport permutation
from gfcore_ext.search.site_dp cimport MAX_DP_DIAMONDS, site_dp
from gfcore_ext.search.sites cimport EVERY_SITE, Sites, Tour, find_sites, offer_tour
from gfcore_ext.search.subgoal cimport ALONG_EDGES, BETWEEN_DIAMONDS, subgoal_astar
from gfcore_ext.search.types cimport AUTO, FINISHED, INTERRUPTED, OUT_OF_MEMORY, STATES, SUBGOAL

cdef enum:
    QUICK_GREEDY = 1 << 19  # edges times diamonds, below which greedy takes too little time to budget for
    SMALL_TABLE = 1 << 20   # bytes of Held-Karp table that are filled sooner than bounds are tuned
    BYTES_PER_WORK = 16     # A* may do a unit of work for each so many bytes of a larger table, before that is filled

    FIRST_RUN = 4     # steps of annealing for each diamond; each run is twice as long as the last, up to
    LONGEST_RUN = 64
    AGREEMENTS = 12   # longest runs in a row that find nothing better, after which no more are made
    ANY_RUN = 2 * LONGEST_RUN

    WORK_PER_SECOND = 500000000  # roughly
    WORK_PER_ITERATION = 2048    # what each stage may do for one of a budget of iterations
    QUICK_PROOF = 1 << 19        # the work that A* is allowed before anything dearer is prepared
    SITES_WORK = 1 << 23         # that any budget of iterations allows for finding sites, which gains the most

cdef double MOST_WORK = 1e18
cdef double MISJUDGEMENT = 4  # how many times its foreseen work finding the sites may take, before it is given up
# The shares of the time that may be gone by the end of each stage.
cdef double SITES_SHARE = 0.4, FIRST_TOURS_SHARE = 0.15, MORE_TOURS_SHARE = 0.5
cdef double DP_SHARE = 0.8, LAST_TOURS_SHARE = 0.9


cdef struct Annealer:
    Sites sites
    Random random
    Tour best
    int run_length  # steps for each diamond
    int agreements
    int64_t work_left
    double refined_cost  # of the last walk that was refined


cdef void search_exactly(Search* search) noexcept nogil:
    # `auto` is never worse than greedy. On a large graph that must come first, since nothing else may finish in time.
    cdef bint automatic = search.query.method == AUTO
    cdef int64_t size = <int64_t>search.graph.n_edges * popcount(search.graph.diamonds & ~search.query.taken)
    cdef DistanceTable table
    if automatic and size > QUICK_GREEDY:
        add_greedy_route(search, search.deadline.end)
    if search.stop == FINISHED and build_table(search, &table):
        search_with_table(search, &table)
    elif search.stop == OUT_OF_MEMORY and not automatic:  # the greedy search needs no table
        add_greedy_route(search, search.deadline.end)
    if automatic and size <= QUICK_GREEDY and not search.optimal:
        add_greedy_route(search, INFINITY)


cdef void add_greedy_route(Search* search, double end) noexcept nogil:
    """It has until `end`, and any number of iterations."""
    cdef Limits limits = lift_limits(search)
    search.deadline.end = end
    greedy(search)
    restore_limits(search, limits)


cdef void search_with_table(Search* search, const DistanceTable* table) noexcept nogil:
    cdef Bounds bounds
    if not table.wanted:
        search.optimal = True
    elif search.query.method == AUTO and table.on_one_node:
        search_orders(search, table)
    elif search.query.method == AUTO:
        search_sites(search, table)
    elif prepare_bounds(search, &bounds, table, first_order(search, table).cost):
        if search.query.method == SUBGOAL:
            subgoal_astar(search, &bounds, ALONG_EDGES)
        else:
            permutation(search, &bounds)
    if not search.optimal:
        search.lower_bound = max(search.lower_bound, distance_to_count(search, table))


cdef void search_orders(Search* search, const DistanceTable* table) noexcept nogil:
    """`auto`, where each diamond lies on one node."""
    cdef double size = held_karp_bytes(table)
    cdef Bounds bounds
    cdef Annealer annealer
    if size <= SMALL_TABLE and fits(search, STATES, size):
        held_karp(search, table)
        if search.optimal:
            return
    offer_first_order(search, table)
    if not (
        end_stage(search) and start_annealing(search, table, &annealer)
        and prepare_bounds(search, &bounds, table, annealer.best.cost)
    ):
        return
    cdef double bound = estimate_from(search, &bounds, search.query.start, taken_at_start(search)).cost
    cdef int64_t work = QUICK_PROOF // 4
    cdef int run_length = FIRST_RUN
    while run_length < LONGEST_RUN:  # in turns, since either the proof or the route may be what is lacking
        work, run_length = 4 * work, 2 * run_length
        if not (try_astar(search, &bounds, work) and anneal(search, &annealer, FIRST_TOURS_SHARE, run_length, bound)):
            return
    if fits(search, STATES, size):
        if try_astar(search, &bounds, <int64_t>size // BYTES_PER_WORK):
            held_karp(search, table)  # bounds nearly always finish far sooner, but only the table's time is certain
    elif anneal(search, &annealer, MORE_TOURS_SHARE, ANY_RUN, bound):
        subgoal_astar(search, &bounds, BETWEEN_DIAMONDS)


cdef void search_sites(Search* search, const DistanceTable* table) noexcept nogil:
    """`auto`, where a diamond may be taken in many places."""
    cdef int count = popcount(table.wanted)
    cdef Bounds bounds
    cdef Annealer annealer
    if not (
        prepare_bounds(search, &bounds, table, offer_first_order(search, table))
        and try_astar(search, &bounds, QUICK_PROOF) and start_annealing(search, table, &annealer)
    ):
        return
    if annealer.sites.coverage == EVERY_SITE and count <= MAX_DP_DIAMONDS:
        if count > FEW_DIAMONDS and not anneal(search, &annealer, FIRST_TOURS_SHARE, 2 * count, 0):
            return
        begin_stage(search, DP_SHARE, work_by_iterations(search))
        site_dp(search, &annealer.sites, &bounds)
        if not end_stage(search):
            return
    if not refine(search, &annealer):
        return
    if anneal(search, &annealer, LAST_TOURS_SHARE, ANY_RUN, 0) and refine(search, &annealer):
        if count > FEW_DIAMONDS:  # an expansion may then need a spanning tree for each of hundreds of edges
            begin_stage(search, 1, work_by_iterations(search))
        subgoal_astar(search, &bounds, ALONG_EDGES)


cdef double offer_first_order(Search* search, const DistanceTable* table) noexcept nogil:
    """Returns its cost by the table."""
    cdef Order order = first_order(search, table)
    offer_order(search, table, &order)
    return order.cost


cdef inline int64_t work_by_iterations(const Search* search) noexcept nogil:
    return <int64_t>min(<double>search.query.iterations * WORK_PER_ITERATION, MOST_WORK)


cdef bint try_astar(Search* search, const Bounds* bounds, int64_t work) noexcept nogil:
    """True if the search goes on."""
    cdef int64_t kept = (search.expansion_limit - search.counters.expanded) // 2  # for the stages that follow
    begin_stage(search, 1, work)
    search.expansion_limit -= kept
    subgoal_astar(search, bounds, BETWEEN_DIAMONDS if bounds.table.on_one_node else ALONG_EDGES)
    search.expansion_limit += kept
    return end_stage(search)


cdef bint refine(Search* search, Annealer* annealer) noexcept nogil:
    """If the tours knew only some of the sites, let the best walk choose from all. True if the search goes on."""
    if annealer.sites.coverage == EVERY_SITE or search.best.cost == annealer.refined_cost:
        return True
    begin_stage(search, 1, max(work_by_iterations(search), <int64_t>SITES_WORK))
    improve_places(search)
    annealer.refined_cost = search.best.cost
    return end_stage(search)


cdef bint start_annealing(Search* search, const DistanceTable* table, Annealer* annealer) noexcept nogil:
    """Find the sites, and make the first run. True if the search goes on."""
    cdef double work = max(work_by_iterations(search), <int64_t>SITES_WORK)
    annealer.random, annealer.run_length, annealer.agreements = Random(search.query.seed), FIRST_RUN, 0
    annealer.best.length, annealer.best.diamonds, annealer.best.cost = 0, 0, INFINITY
    annealer.work_left, annealer.refined_cost = work_by_iterations(search), INFINITY
    work = min(work, SITES_SHARE * search.query.seconds * WORK_PER_SECOND)
    begin_stage(search, DP_SHARE, <int64_t>(MISJUDGEMENT * work))
    cdef bint found = find_sites(search, table, &annealer.sites, <int64_t>work)
    if not (end_stage(search) and (found or find_sites(search, table, &annealer.sites, 0))):
        return False
    return anneal(search, annealer, 1, FIRST_RUN, 0)


cdef bint anneal(Search* search, Annealer* annealer, double share, int longest, double bound) noexcept nogil:
    """Make runs up to this length, unless the best tour meets the bound. True if the search goes on."""
    cdef int count = popcount(annealer.sites.table.wanted)
    cdef int64_t steps, work_before = search.work
    cdef bint improved = False
    cdef Tour tour
    begin_stage(search, share, annealer.work_left)
    while (
        search.stop == FINISHED and annealer.run_length <= longest and annealer.agreements < AGREEMENTS
        and not is_dominated(0, bound, 0, annealer.best.cost)
    ):
        steps = count * min(annealer.run_length, <int>LONGEST_RUN)
        tour = anneal_tour(search, &annealer.sites, steps, &annealer.random)
        if is_better(&tour, &annealer.best, -1e-12 * tour.cost):
            annealer.best, annealer.agreements, improved = tour, 0, True
        elif annealer.run_length >= LONGEST_RUN:
            annealer.agreements += 1
        annealer.run_length = min(2 * annealer.run_length, <int>ANY_RUN)
    annealer.work_left -= search.work - work_before
    if improved and search.stop < INTERRUPTED:
        offer_tour(search, &annealer.sites, &annealer.best)
    return end_stage(search)


cdef inline int nearest_of(const double* distances, uint64_t diamonds) noexcept nogil:
    cdef int nearest = lowest_bit(diamonds)
    while diamonds:
        nearest = lowest_bit(diamonds) if distances[lowest_bit(diamonds)] < distances[nearest] else nearest
        diamonds &= diamonds - 1
    return nearest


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
