"""Large-neighbourhood search over tours of sites, after GLNS (Smith and Imeson).

A step removes some sites, puts each missing diamond back where it adds least, and then chooses the best sites for the
order that results, by a shortest path through layers. Simulated annealing decides whether the step is kept, and
then tries a few exchanges of stretches.
"""

from libc.math cimport INFINITY, log, pow
from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.random cimport random_below, random_unit
from gfcore_ext.search.context cimport spend
from gfcore_ext.search.sites cimport END_TERMINAL, START_TERMINAL, Site, costs_from, costs_to

cdef enum:
    MOST_REMOVED = 20    # sites in a step
    MOST_TRIED = 256     # of a diamond's sites in one insertion; beyond that, a sample
    MAX_CHOICES = 32     # of sites for one place in the order
    WARM_UP_STEPS = 15   # that go uphill, and whose median rise sets the temperature
    PLACES_PER_TRY = 4   # of an exchange, in a step
    TOURNAMENT = 16      # random places, the nearest of which an exchange leads to
    WORK_PER_TRY = 8     # of a site, besides its detours
    WORK_PER_PLACE = 32  # in a step, besides insertions and choices

cdef enum:  # the kinds of removal
    ONE_STRETCH, TWO_STRETCHES, NEIGHBOURS, N_REMOVALS

cdef double HOTTEST = 0.2, COLDEST = 0.02  # as shares of the median rise


cdef struct Gaps:  # gap i comes before a tour's site i, and the last before its end
    int32_t source[MAX_DIAMONDS + 1]  # terminals
    int32_t target[MAX_DIAMONDS + 1]
    double cost[MAX_DIAMONDS + 1]


cdef struct Layer:  # the sites that could stand at one place in the order
    int count
    int32_t sites[MAX_CHOICES]
    int32_t exits[MAX_CHOICES]
    double costs[MAX_CHOICES]     # of the best way through each
    uint8_t parents[MAX_CHOICES]  # in the layer before


cdef Tour anneal_tour(Search* search, const Sites* sites, int64_t steps, Random* random) noexcept nogil:
    cdef Tour current, best, changed
    cdef double rises[WARM_UP_STEPS]
    cdef double temperature = 0, cooling = pow(COLDEST / HOTTEST, 1.0 / steps)
    cdef int n_rises = 0
    current.length = 0
    rebuild(search, sites, &current, random)
    best = current
    for _ in range(steps):
        if spend(search, WORK_PER_PLACE * (current.length + 1)):
            break
        search.counters.iterations += 1
        changed = current
        ruin(sites, &changed, random)
        rebuild(search, sites, &changed, random)
        # A temperature that came from the costs themselves would be misled by a few huge ones, or a constant in all.
        if n_rises < WARM_UP_STEPS and changed.cost > current.cost * (1 + 1e-12):
            insert_sorted(rises, n_rises, changed.cost - current.cost)
            n_rises += 1
            temperature = HOTTEST * rises[n_rises // 2]
        temperature *= cooling
        if is_better(&changed, &current, -temperature * log(1 - random_unit(random))):
            current = changed
        if is_better(&current, &best, 0):
            best = current
        exchange_stretches(search, sites, &current, temperature, random)
        if is_better(&current, &best, 0):
            best = current
    return best


cdef inline void insert_sorted(double* values, int count, double value) noexcept nogil:
    while count and values[count - 1] > value:
        values[count] = values[count - 1]
        count -= 1
    values[count] = value


# Exchanges

cdef void exchange_stretches(
    Search* search, const Sites* sites, Tour* tour, double temperature, Random* random,
) noexcept nogil:
    """Cut three gaps, and swap the stretches between them (or-3opt). Asymmetric costs need this move above all."""
    cdef Gaps gaps
    cdef int _attempt, a, b, c, other, n_gaps = tour.length + 1
    cdef const double* onward
    cdef const double* back
    cdef double change, closing, least
    measure_gaps(sites, tour, &gaps)
    for _attempt in range(tour.length // PLACES_PER_TRY):
        a = b = random_below(random, n_gaps)
        onward, least = costs_from(sites, gaps.source[a]), INFINITY
        for _ in range(TOURNAMENT):
            other = random_below(random, n_gaps)
            if other != a and onward[gaps.target[other]] < least:
                b, least = other, onward[gaps.target[other]]
        change = least - gaps.cost[a] - gaps.cost[b]
        onward, back, least, c = costs_from(sites, gaps.source[b]), costs_to(sites, gaps.target[a]), INFINITY, a
        other = b + 1 if b + 1 < n_gaps else 0
        while other != a:
            closing = onward[gaps.target[other]] + back[gaps.source[other]] - gaps.cost[other]
            if closing < least:
                c, least = other, closing
            other = other + 1 if other + 1 < n_gaps else 0
        if change + least < -temperature * log(1 - random_unit(random)):
            rotate(tour, min(a, b, c), a + b + c - min(a, b, c) - max(a, b, c), max(a, b, c))
            measure_gaps(sites, tour, &gaps)
        search.work_left -= n_gaps + WORK_PER_TRY * TOURNAMENT // 2


cdef inline void rotate(Tour* tour, int first, int middle, int end) noexcept nogil:
    cdef Tour old = tour[0]
    memcpy(tour.sites + first, old.sites + middle, (end - middle) * sizeof(int32_t))
    memcpy(tour.sites + first + end - middle, old.sites + first, (middle - first) * sizeof(int32_t))


# Removal

cdef void ruin(const Sites* sites, Tour* tour, Random* random) noexcept nogil:
    if not tour.length:
        return
    cdef int count = 1 + random_below(random, min(tour.length, <int>MOST_REMOVED))
    cdef int kind = random_below(random, N_REMOVALS)
    cdef uint64_t places
    if kind == NEIGHBOURS:
        places = neighbours(sites, tour, count, random)
    elif kind == ONE_STRETCH:
        places = stretch(tour, count, random)
    else:
        places = stretch(tour, (count + 1) // 2, random)
        places |= stretch(tour, (count + 1) // 2, random)
    remove_places(tour, places)


cdef uint64_t stretch(const Tour* tour, int count, Random* random) noexcept nogil:
    """The mask of `count` places in a row, which may wrap round."""
    cdef int first = random_below(random, tour.length), i
    cdef uint64_t places = 0
    for i in range(first, first + count):
        places |= bit(i if i < tour.length else i - tour.length)
    return places


cdef uint64_t neighbours(const Sites* sites, const Tour* tour, int count, Random* random) noexcept nogil:
    """The mask of the `count` places whose sites are nearest to a random one of them, either way."""
    cdef const Site* centre = sites.all + tour.sites[random_below(random, tour.length)]
    cdef double gaps[MAX_DIAMONDS]
    cdef uint64_t places = 0
    cdef int i, j, nearer
    for i in range(tour.length):
        gaps[i] = min(
            costs_from(sites, centre.exit)[sites.all[tour.sites[i]].entry],
            costs_to(sites, centre.entry)[sites.all[tour.sites[i]].exit],
        )
    for i in range(tour.length):
        nearer = 0
        for j in range(tour.length):
            nearer += gaps[j] < gaps[i]
        places |= <uint64_t>(nearer < count) << i
    return places


cdef void remove_places(Tour* tour, uint64_t places) noexcept nogil:
    cdef int i, kept = 0
    for i in range(tour.length):
        tour.sites[kept] = tour.sites[i]
        kept += not places >> i & 1
    tour.length = kept


# Insertion

cdef void rebuild(Search* search, const Sites* sites, Tour* tour, Random* random) noexcept nogil:
    cdef Gaps gaps
    cdef int missing[MAX_DIAMONDS]
    cdef int count = 0, pick, diamond
    measure_gaps(sites, tour, &gaps)
    cdef uint64_t left = sites.table.wanted & ~tour.diamonds
    while left:
        missing[count] = lowest_bit(left)
        count += 1
        left &= left - 1
    while count:
        pick = random_below(random, count)
        count -= 1
        diamond, missing[pick] = missing[pick], missing[count]
        if not tour.diamonds & bit(diamond):
            insert_diamond(search, sites, tour, &gaps, diamond, random)
    if sites.overlap:
        remove_redundant(sites, tour)
    if sites.count > popcount(sites.table.wanted):
        choose_sites(search, sites, tour, random)
    measure_gaps(sites, tour, &gaps)


cdef void measure_gaps(const Sites* sites, Tour* tour, Gaps* gaps) noexcept nogil:
    """Also brings the tour's diamonds and cost up to date."""
    cdef const Site* site
    cdef int i
    tour.diamonds, tour.cost = 0, 0
    gaps.source[0], gaps.target[tour.length] = START_TERMINAL, END_TERMINAL
    for i in range(tour.length):
        site = sites.all + tour.sites[i]
        gaps.target[i], gaps.source[i + 1] = site.entry, site.exit
        tour.diamonds |= site.diamonds
        tour.cost += site.cost
    for i in range(tour.length + 1):
        gaps.cost[i] = costs_from(sites, gaps.source[i])[gaps.target[i]]
        tour.cost += gaps.cost[i]


cdef void insert_diamond(
    Search* search, const Sites* sites, Tour* tour, Gaps* gaps, int diamond, Random* random,
) noexcept nogil:
    """Insert the site that adds least for each new diamond, of those that hold this one, unless none has a place."""
    cdef const int32_t* holders = sites.holders + sites.first_holder[diamond]
    cdef int n_holders = sites.first_holder[diamond + 1] - sites.first_holder[diamond]
    cdef int step = 1 + n_holders // MOST_TRIED, i = random_below(random, step), best = -1, place = 0
    cdef double price, least = INFINITY
    cdef const Site* site
    while i < n_holders:
        site = sites.all + holders[i]
        price = site.cost + least_detour(sites, site, gaps, tour.length)
        if sites.overlap:
            price /= popcount(site.diamonds & ~tour.diamonds)
        if price < least:
            least, best = price, holders[i]
        i += step
    search.work_left -= (n_holders // step + 2) * (tour.length + WORK_PER_TRY)
    if best < 0:
        return
    site, least = sites.all + best, INFINITY
    for i in range(tour.length + 1):
        price = detour(sites, site, gaps, i)
        if price < least:
            least, place = price, i
    for i in reversed(range(place, tour.length)):
        tour.sites[i + 1] = tour.sites[i]
    for i in reversed(range(place, tour.length + 1)):
        gaps.source[i + 1], gaps.target[i + 1], gaps.cost[i + 1] = gaps.source[i], gaps.target[i], gaps.cost[i]
    tour.sites[place], gaps.target[place], gaps.source[place + 1] = best, site.entry, site.exit
    gaps.cost[place] = costs_to(sites, site.entry)[gaps.source[place]]
    gaps.cost[place + 1] = costs_from(sites, site.exit)[gaps.target[place + 1]]
    tour.length += 1
    tour.diamonds |= site.diamonds


cdef inline double detour(const Sites* sites, const Site* site, const Gaps* gaps, int gap) noexcept nogil:
    cdef double there = costs_to(sites, site.entry)[gaps.source[gap]]
    return there + costs_from(sites, site.exit)[gaps.target[gap]] - gaps.cost[gap]


cdef inline double least_detour(const Sites* sites, const Site* site, const Gaps* gaps, int last_gap) noexcept nogil:
    """Two minima at once, so that neither waits for the other."""
    cdef double even = detour(sites, site, gaps, last_gap), odd = INFINITY
    cdef int gap
    for gap in range(0, last_gap, 2):
        even = min(even, detour(sites, site, gaps, gap))
        odd = min(odd, detour(sites, site, gaps, gap + 1))
    return min(even, odd)


cdef void remove_redundant(const Sites* sites, Tour* tour) noexcept nogil:
    """Remove sites whose diamonds the others take too."""
    cdef uint64_t later[MAX_DIAMONDS + 1]
    cdef uint64_t earlier = 0, places = 0
    cdef int i
    later[tour.length] = 0
    for i in reversed(range(tour.length)):
        later[i] = later[i + 1] | sites.all[tour.sites[i]].diamonds
    for i in range(tour.length):
        if sites.all[tour.sites[i]].diamonds & ~(earlier | later[i + 1]):
            earlier |= sites.all[tour.sites[i]].diamonds
        else:
            places |= bit(i)
    remove_places(tour, places)


# The choice of sites for an order

cdef void choose_sites(Search* search, const Sites* sites, Tour* tour, Random* random) noexcept nogil:
    """Each place in the order must go on taking what it took first (or, at random, last), but at any site."""
    cdef Layer layers[MAX_DIAMONDS + 1]
    cdef Layer* layer
    cdef uint64_t left = sites.table.wanted, duty
    cdef bint backwards = sites.overlap and random_below(random, 2)
    cdef const Site* site
    cdef int i, j
    layers[0].count, layers[0].exits[0], layers[0].costs[0] = 1, START_TERMINAL, 0
    for j in range(tour.length):
        i = tour.length - 1 - j if backwards else j
        duty = sites.all[tour.sites[i]].diamonds & left
        list_choices(search, sites, &layers[i + 1], tour.sites[i], duty, random)
        left &= ~duty
    for i in range(tour.length):
        layer = &layers[i + 1]
        for j in range(layer.count):
            site = sites.all + layer.sites[j]
            layer.costs[j] = cheapest_way(sites, &layers[i], site.entry) + site.cost
        search.work_left -= layer.count * layers[i].count
    cdef int32_t terminal = END_TERMINAL
    for i in reversed(range(tour.length)):
        tour.sites[i] = layers[i + 1].sites[cheapest_choice(sites, &layers[i + 1], terminal)]
        terminal = sites.all[tour.sites[i]].entry


cdef inline void list_choices(
    Search* search, const Sites* sites, Layer* layer, int32_t present, uint64_t duty, Random* random,
) noexcept nogil:
    """The present site, and others that hold all of `duty`: a random stretch of them if there are too many."""
    cdef int diamond = lowest_bit(duty), first = sites.first_holder[diamond]
    cdef int count = sites.first_holder[diamond + 1] - first
    cdef int offset = random_below(random, count) if count > MAX_CHOICES else 0, i = 0
    cdef int32_t site
    layer.count, layer.sites[0], layer.exits[0] = 1, present, sites.all[present].exit
    while i < min(count, <int>MOST_TRIED) and layer.count < MAX_CHOICES:
        site = sites.holders[first + (offset + i if offset + i < count else offset + i - count)]
        layer.sites[layer.count], layer.exits[layer.count] = site, sites.all[site].exit
        layer.count += (site != present) & (not duty & ~sites.all[site].diamonds)
        i += 1
    search.work_left -= 2 * i


cdef inline double cheapest_way(const Sites* sites, const Layer* layer, int32_t terminal) noexcept nogil:
    cdef const double* costs = costs_to(sites, terminal)
    cdef double least = INFINITY
    cdef int i
    for i in range(layer.count):
        least = min(least, layer.costs[i] + costs[layer.exits[i]])
    return least


cdef inline int cheapest_choice(const Sites* sites, const Layer* layer, int32_t terminal) noexcept nogil:
    cdef const double* costs = costs_to(sites, terminal)
    cdef int i, best = 0
    for i in range(1, layer.count):
        if layer.costs[i] + costs[layer.exits[i]] < layer.costs[best] + costs[layer.exits[best]]:
            best = i
    return best
