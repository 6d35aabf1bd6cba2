"""The best order of diamonds that each lie on one node: Held and Karp's dynamic programme, a group at a time.

A route that enters a group may as well take all of it, and once it leaves it cannot return. So the work is exponential
only in the largest group.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.search.context cimport claim, halt, spend
from gfcore_ext.search.lanes cimport Quad, quad_of, quad_relax, quad_store
from gfcore_ext.search.survey cimport Order, from_diamond, from_node, offer_order
from gfcore_ext.search.types cimport MAX_DIAMONDS, OUT_OF_ITERATIONS, STATES

cdef enum:
    MAX_GROUP = 28
    START = -1


cdef struct Table:
    int size
    int width         # the size, rounded up to whole quads
    uint8_t members[MAX_GROUP]
    double* arrivals  # at [set * width + j], the least cost of taking that set of members and then going to member j


cdef struct Finish:  # the best way to finish a diamond's group on that diamond
    int count
    double cost
    int table


cdef struct Plan:
    Table tables[MAX_DIAMONDS]
    Finish finishes[MAX_DIAMONDS]
    int8_t entered_from[MAX_DIAMONDS]  # the diamond before this one, if this one is the first of its group
    uint64_t finished


cdef inline int padded(int size) noexcept nogil:
    return (size + 3) & ~3


cdef double held_karp_bytes(const Survey* survey) noexcept nogil:
    cdef double total = 0
    cdef int group, size
    for group in range(survey.n_groups):
        size = popcount(survey.groups[group].members)
        total += bit(size) * padded(size) * sizeof(double) if size <= MAX_GROUP else INFINITY
    return total


cdef void held_karp(Search* search, const Survey* survey) noexcept nogil:
    cdef double* memory = <double*>claim(search, STATES, <size_t>held_karp_bytes(survey))
    cdef Plan plan
    cdef Table* table
    cdef Order order
    cdef int group, i, count
    cdef uint32_t everything
    if memory == NULL:
        return
    plan.finished = 0
    for group in range(survey.n_groups):
        table = &plan.tables[group]
        open_table(table, survey.groups[group].members, memory)
        memory += bit(table.size) * table.width
        count = enter(search, survey, &plan, table) + table.size
        if not fill(search, survey, table):
            return
        everything = bit(table.size) - 1
        for i in range(table.size):
            plan.finishes[table.members[i]] = Finish(count, taking(table, everything, i), group)
        plan.finished |= survey.groups[group].members
    trace(survey, &plan, &order)
    offer_order(search, survey, &order)
    search.optimal = True


cdef void open_table(Table* table, uint64_t members, double* memory) noexcept nogil:
    table.size, table.arrivals = 0, memory
    while members:
        table.members[table.size] = lowest_bit(members)
        table.size += 1
        members &= members - 1
    table.width = padded(table.size)


cdef inline double taking(const Table* table, uint32_t taken, int last) noexcept nogil:
    """The least cost of taking a set of members, ending on `last`."""
    return table.arrivals[(taken ^ bit(last)) * table.width + last]


cdef int enter(const Search* search, const Survey* survey, Plan* plan, Table* table) noexcept nogil:
    """Find the best way to each member from the groups before. Returns how many diamonds are taken by then."""
    cdef int i, diamond, earlier, count = 0
    cdef uint64_t left
    cdef double cost
    for i in range(table.size):
        diamond, count, left = table.members[i], 0, plan.finished
        table.arrivals[i], plan.entered_from[diamond] = from_node(survey, search.query.start)[diamond], START
        while left:
            earlier = lowest_bit(left)
            left &= left - 1
            cost = plan.finishes[earlier].cost + from_diamond(survey, earlier)[diamond]
            if cost < INFINITY and is_better(plan.finishes[earlier].count, cost, count, table.arrivals[i]):
                count, table.arrivals[i], plan.entered_from[diamond] = plan.finishes[earlier].count, cost, earlier
    return count


cdef inline bint is_better(int count, double cost, int other_count, double other_cost) noexcept nogil:
    return count > other_count or (count == other_count and cost < other_cost)


cdef bint fill(Search* search, const Survey* survey, Table* table) noexcept nogil:
    cdef double between[MAX_GROUP][MAX_GROUP]
    cdef double costs[MAX_GROUP]
    cdef const double* rows[MAX_GROUP]
    cdef uint32_t taken, left
    cdef int i, j, count
    cdef Quad best
    for i in range(table.size):
        for j in range(table.width):
            between[i][j] = from_diamond(survey, table.members[i])[table.members[j]] if j < table.size else 0
    for taken in range(1, bit(table.size) - 1):
        count, left = 0, taken
        while left:
            costs[count], rows[count] = taking(table, taken, lowest_bit(left)), between[lowest_bit(left)]
            count += 1
            left &= left - 1
        for j in range(0, table.width, 4):
            best = quad_of(INFINITY)
            for i in range(count):
                best = quad_relax(best, rows[i] + j, costs[i])
            quad_store(table.arrivals + <size_t>taken * table.width + j, best)
        if search.counters.expanded >= search.expansion_limit:
            halt(search, OUT_OF_ITERATIONS)
        if spend(search, table.size):
            return False
        search.counters.expanded += 1
        search.counters.generated += table.size - count
    return True


cdef void trace(const Survey* survey, const Plan* plan, Order* order) noexcept nogil:
    cdef uint64_t left = plan.finished
    cdef Finish best = Finish(0, INFINITY, 0)
    cdef int diamond = START, place
    cdef const Finish* finish
    cdef const Table* table
    cdef uint32_t taken
    while left:
        finish = &plan.finishes[lowest_bit(left)]
        if is_better(finish.count, finish.cost, best.count, best.cost):
            diamond, best = lowest_bit(left), finish[0]
        left &= left - 1
    place = order.length = best.count
    while diamond != START:
        table = &plan.tables[plan.finishes[diamond].table]
        taken = bit(table.size) - 1
        while taken:
            place -= 1
            order.diamonds[place] = diamond
            taken ^= bit(popcount(survey.groups[plan.finishes[diamond].table].members & (bit(diamond) - 1)))
            diamond = best_before(survey, table, taken, diamond) if taken else plan.entered_from[diamond]


cdef int best_before(const Survey* survey, const Table* table, uint32_t taken, int diamond) noexcept nogil:
    cdef uint32_t left = taken
    cdef double cost, least = INFINITY
    cdef int best = lowest_bit(taken), i
    while left:
        i = lowest_bit(left)
        left &= left - 1
        cost = taking(table, taken, i) + from_diamond(survey, table.members[i])[diamond]
        if cost < least:
            least, best = cost, i
    return table.members[best]
