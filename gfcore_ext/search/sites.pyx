"""The sites where diamonds are taken, and the distances between their terminals.

The distances come from Floyd and Warshall's algorithm on a dense graph, and else as the distance table's do.
"""

from libc.math cimport INFINITY, sqrt
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.graphs.adjacency cimport Arc, Digraph, Edge
from gfcore_ext.search.context cimport (
    Limits, add_edge, cost_to_end, demand, fits, lift_limits, offer_draft, restore_limits, spend,
)
from gfcore_ext.search.distance_table cimport Order, from_diamond, from_node, offer_order
from gfcore_ext.search.lanes cimport LANES, relax_row, whole_quads
from gfcore_ext.search.legs cimport add_leg, node_goal
from gfcore_ext.search.sweeps cimport SETTLED_AT_ONCE, settle
from gfcore_ext.search.types cimport FINISHED, SITES, SITE_DISTANCES, SITE_LISTS, SITE_WORK

cdef enum:
    MAX_TERMINALS = 1024
    MAX_SITES = 1 << 16
    MEMORY_SHARE = 2    # the distances take at most one part in this many of the memory that is left
    USUAL_SWEEPS = 8    # by which the work of finding distances is foreseen


cdef struct Collector:
    Sites* sites
    int32_t* terminal_of  # each node's, or -1
    int32_t max_terminals
    int32_t capacity
    int64_t quota                  # of sites for each diamond, in a sample
    int64_t total[MAX_DIAMONDS]    # how many each has
    int64_t passed[MAX_DIAMONDS]   # and how many of those have been considered


ctypedef void (*Visitor)(Collector* collector, Site site) noexcept nogil  # the site's ends are still nodes


cdef bint find_sites(Search* search, const DistanceTable* table, Sites* sites, int64_t work) noexcept nogil:
    cdef int max_terminals = affordable_terminals(search, work)
    memset(sites, 0, sizeof(Sites))
    sites.table = table
    if table.on_one_node or max_terminals < 2 * popcount(table.wanted) + 2:
        return take_diamonds(search, sites) and list_holders(search, sites)
    return collect(search, sites, max_terminals) and list_holders(search, sites) and measure(search, sites)


cdef inline double floyd_warshall_work(const Digraph* graph) noexcept nogil:
    cdef double n_nodes = graph.n_nodes
    return n_nodes * n_nodes * n_nodes / (2 * LANES) if n_nodes <= MAX_TERMINALS else INFINITY


cdef inline double work_per_terminal(const Digraph* graph) noexcept nogil:
    return (<double>graph.n_nodes + graph.n_edges) * USUAL_SWEEPS / LANES


cdef int affordable_terminals(const Search* search, int64_t work) noexcept nogil:
    cdef double memory = max(search.query.memory - search.counters.memory, 0) // MEMORY_SHARE
    cdef double most = min(sqrt(memory / (2 * sizeof(double))), MAX_TERMINALS)
    if search.graph.n_nodes <= most and floyd_warshall_work(search.graph) <= work:
        return <int>most
    return <int>min(most, work / work_per_terminal(search.graph))


cdef bint allocate_distances(Search* search, Sites* sites) noexcept nogil:
    sites.stride = whole_quads(sites.n_terminals)
    cdef size_t cell, cells = sites.stride * sites.stride
    sites.leaving = <double*>demand(search, SITE_DISTANCES, 2 * cells * sizeof(double))
    if sites.leaving == NULL:
        return False
    sites.arriving = sites.leaving + cells
    for cell in range(2 * cells):
        sites.leaving[cell] = INFINITY
    return True


cdef inline void set_distance(Sites* sites, int source, int target, double cost) noexcept nogil:
    sites.leaving[source * sites.stride + target] = sites.arriving[target * sites.stride + source] = cost


cdef bint take_diamonds(Search* search, Sites* sites) noexcept nogil:
    cdef const DistanceTable* table = sites.table
    cdef uint64_t left = table.wanted
    cdef const Site* site
    cdef const Site* other
    cdef int diamond
    sites.coverage, sites.n_terminals = DIAMONDS_ONLY, END_TERMINAL + 1
    sites.all = <Site*>demand(search, SITES, MAX_DIAMONDS * sizeof(Site))
    if sites.all == NULL:
        return False
    while left:
        sites.all[sites.count] = Site(
            diamonds=bit(lowest_bit(left)), cost=0, entry=sites.n_terminals, exit=sites.n_terminals, edge=-1,
        )
        sites.count += 1
        sites.n_terminals += 1
        left &= left - 1
    if not allocate_distances(search, sites):
        return False
    set_distance(sites, START_TERMINAL, END_TERMINAL, cost_to_end(search, search.query.start))
    for site in sites.all[:sites.count]:
        diamond = lowest_bit(site.diamonds)
        set_distance(sites, START_TERMINAL, site.entry, from_node(table, search.query.start)[diamond])
        set_distance(sites, site.exit, END_TERMINAL, table.finishing[diamond])
        for other in sites.all[:sites.count]:
            set_distance(sites, site.exit, other.entry, from_diamond(table, diamond)[lowest_bit(other.diamonds)])
    return True


# Collecting

cdef bint collect(Search* search, Sites* sites, int max_terminals) noexcept nogil:
    """Take every site if they fit, and else the best walk's and an even sample of each diamond's."""
    cdef Collector collector
    memset(&collector, 0, sizeof(Collector))
    collector.sites, collector.max_terminals = sites, max_terminals
    visit_sites(search, &collector, count_site)
    collector.terminal_of = <int32_t*>demand(search, SITE_WORK, search.graph.n_nodes * sizeof(int32_t))
    sites.all = <Site*>demand(search, SITES, collector.capacity * sizeof(Site) + max_terminals * sizeof(int32_t))
    if search.stop != FINISHED:
        return False
    sites.nodes = <int32_t*>(sites.all + collector.capacity)
    start_collecting(search, &collector, EVERY_SITE)
    visit_sites(search, &collector, add_site)
    if sites.coverage != EVERY_SITE:
        start_collecting(search, &collector, SOME_SITES)
        add_sites_of_best_walk(search, &collector)
        collector.quota = max((max_terminals - sites.n_terminals) // (2 * popcount(sites.table.wanted)), 1)
        visit_sites(search, &collector, sample_site)
        visit_sites(search, &collector, add_site_of_known_terminals)
    return search.stop == FINISHED


cdef void start_collecting(const Search* search, Collector* collector, Coverage coverage) noexcept nogil:
    cdef Sites* sites = collector.sites
    memset(collector.terminal_of, -1, search.graph.n_nodes * sizeof(int32_t))
    collector.terminal_of[search.query.start] = START_TERMINAL
    sites.nodes[START_TERMINAL] = sites.nodes[END_TERMINAL] = search.query.start
    sites.coverage, sites.count, sites.n_terminals = coverage, 0, END_TERMINAL + 1


cdef inline Site node_site(const Digraph* graph, int32_t node, uint64_t wanted) noexcept nogil:
    return Site(diamonds=graph.nodes[node].diamonds & wanted, cost=0, entry=node, exit=node, edge=-1)


cdef inline Site edge_site(const Digraph* graph, int32_t index, uint64_t wanted) noexcept nogil:
    cdef const Edge* edge = graph.edges + index
    cdef uint64_t gain = (edge.diamonds | graph.nodes[edge.target].diamonds) & wanted
    return Site(diamonds=gain, cost=edge.cost, entry=edge.source, exit=edge.target, edge=index)


cdef void visit_sites(Search* search, Collector* collector, Visitor visit) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef const DistanceTable* table = collector.sites.table
    cdef const Arc* arc
    cdef int32_t node
    for node in table.reached[:table.n_reached]:
        if graph.nodes[node].diamonds & table.wanted:
            visit(collector, node_site(graph, node, table.wanted))
        if graph.edge_diamonds & table.wanted:
            for arc in graph.out[graph.first_out[node]:graph.first_out[node + 1]]:
                if arc.gain & table.wanted and graph.edges[arc.edge].diamonds & table.wanted:
                    visit(collector, edge_site(graph, arc.edge, table.wanted))
        if spend(search, 1 + graph.first_out[node + 1] - graph.first_out[node]):
            return


cdef void count_site(Collector* collector, Site site) noexcept nogil:
    collector.total[lowest_bit(site.diamonds)] += 1
    collector.capacity += collector.capacity < MAX_SITES


cdef void add_site(Collector* collector, Site site) noexcept nogil:
    cdef Sites* sites = collector.sites
    cdef int new = collector.terminal_of[site.entry] < 0
    new += site.exit != site.entry and collector.terminal_of[site.exit] < 0
    if sites.count == collector.capacity or sites.n_terminals + new > collector.max_terminals:
        sites.coverage = SOME_SITES
        return
    site.entry, site.exit = terminal_for(collector, site.entry), terminal_for(collector, site.exit)
    sites.all[sites.count] = site
    sites.count += 1


cdef inline int32_t terminal_for(Collector* collector, int32_t node) noexcept nogil:
    cdef Sites* sites = collector.sites
    if collector.terminal_of[node] < 0:
        collector.terminal_of[node], sites.nodes[sites.n_terminals] = sites.n_terminals, node
        sites.n_terminals += 1
    return collector.terminal_of[node]


cdef void sample_site(Collector* collector, Site site) noexcept nogil:
    cdef int diamond = lowest_bit(site.diamonds)
    if collector.passed[diamond] * collector.quota % collector.total[diamond] < collector.quota:
        add_site(collector, site)
    collector.passed[diamond] += 1


cdef void add_site_of_known_terminals(Collector* collector, Site site) noexcept nogil:
    """These cost no more distances. Those of the sample come twice, which does no harm."""
    if collector.terminal_of[site.entry] >= 0 and collector.terminal_of[site.exit] >= 0:
        add_site(collector, site)


cdef void add_sites_of_best_walk(const Search* search, Collector* collector) noexcept nogil:
    cdef uint64_t wanted = collector.sites.table.wanted, left = wanted
    cdef Site site
    cdef int32_t edge
    for edge in search.best.edges[:search.best.length]:
        site = edge_site(search.graph, edge, wanted)
        if site.diamonds & left:
            if not search.graph.edges[edge].diamonds & left:
                site = node_site(search.graph, site.exit, wanted)
            add_site(collector, site)
            left &= ~site.diamonds


cdef bint list_holders(Search* search, Sites* sites) noexcept nogil:
    cdef int32_t filled[MAX_DIAMONDS]
    cdef int32_t i
    cdef uint64_t left
    memset(filled, 0, sizeof(filled))
    for i in range(sites.count):
        left = sites.all[i].diamonds
        sites.overlap |= left & (left - 1) != 0
        while left:
            filled[lowest_bit(left)] += 1
            left &= left - 1
    for i in range(MAX_DIAMONDS):
        sites.first_holder[i + 1], filled[i] = sites.first_holder[i] + filled[i], sites.first_holder[i]
    sites.holders = <int32_t*>demand(search, SITE_LISTS, sites.first_holder[MAX_DIAMONDS] * sizeof(int32_t))
    if sites.holders == NULL:
        return False
    for i in range(sites.count):
        left = sites.all[i].diamonds
        while left:
            sites.holders[filled[lowest_bit(left)]] = i
            filled[lowest_bit(left)] += 1
            left &= left - 1
    return True


# Distances

cdef bint measure(Search* search, Sites* sites) noexcept nogil:
    cdef int terminal
    cdef double memory = sizeof(double) * <double>search.graph.n_nodes * search.graph.n_nodes
    if not allocate_distances(search, sites):
        return False
    if (
        floyd_warshall_work(search.graph) < sites.n_terminals * work_per_terminal(search.graph)
        and fits(search, SITE_WORK, memory)
    ):
        measure_all_pairs(search, sites)
    else:
        measure_by_sweeps(search, sites)
    for terminal in range(sites.n_terminals):
        set_distance(sites, terminal, END_TERMINAL, cost_to_end(search, sites.nodes[terminal]))
    return search.stop == FINISHED


cdef void measure_by_sweeps(Search* search, Sites* sites) noexcept nogil:
    cdef size_t cell, width = SETTLED_AT_ONCE, cells = search.graph.n_nodes * width
    cdef double* costs = <double*>demand(search, SITE_WORK, cells * sizeof(double))
    cdef int lane, source, count, first = 0
    while costs != NULL and first < sites.n_terminals:
        count = min(<int>width, sites.n_terminals - first)
        for cell in range(cells):
            costs[cell] = INFINITY
        for lane in range(count):
            costs[sites.nodes[first + lane] * width + lane] = 0
        if not settle(search, costs, width, whole_quads(count)):
            return
        for source in range(sites.n_terminals):
            for lane in range(count):
                set_distance(sites, source, first + lane, costs[sites.nodes[source] * width + lane])
        first += count


cdef void measure_all_pairs(Search* search, Sites* sites) noexcept nogil:
    cdef const Digraph* graph = search.graph
    cdef int a, b, via, stride = whole_quads(graph.n_nodes)
    cdef double* costs = <double*>demand(search, SITE_WORK, graph.n_nodes * stride * sizeof(double))
    cdef double* row
    cdef const Arc* arc
    if costs == NULL:
        return
    for a in range(graph.n_nodes):
        row = costs + a * stride
        for b in range(stride):
            row[b] = 0 if a == b else INFINITY
        for arc in graph.out[graph.first_out[a]:graph.first_out[a + 1]]:
            row[arc.node] = min(row[arc.node], arc.cost)
    for via in range(graph.n_nodes):
        for a in range(graph.n_nodes):
            relax_row(costs + a * stride, costs + via * stride, costs[a * stride + via], stride)
        if spend(search, graph.n_nodes * stride // (2 * LANES)):
            return
    for a in range(sites.n_terminals):
        for b in range(sites.n_terminals):
            set_distance(sites, a, b, costs[sites.nodes[a] * stride + sites.nodes[b]])


cdef void offer_tour(Search* search, const Sites* sites, const Tour* tour) noexcept nogil:
    cdef Limits limits = lift_limits(search)
    cdef const Site* site
    cdef Order order
    cdef int i
    if sites.coverage == DIAMONDS_ONLY:
        order.length = tour.length
        for i in range(tour.length):
            order.diamonds[i] = lowest_bit(sites.all[tour.sites[i]].diamonds)
        offer_order(search, sites.table, &order)
    else:
        for i in range(tour.length):
            site = sites.all + tour.sites[i]
            if site.diamonds & ~search.draft.taken and add_leg(search, node_goal(sites.nodes[site.entry])):
                if site.edge >= 0 and site.diamonds & ~search.draft.taken:
                    add_edge(search, site.edge)
        offer_draft(search)
    restore_limits(search, limits)
