"""Beam search over the orders of the targets, on the relaxed model."""

from libc.string cimport memcpy, memset

from gfcore_ext.control.problem cimport achieved
from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.budget cimport is_spent
from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_pop, heap_push
from gfcore_ext.core.random cimport random_unit, scramble
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body
from gfcore_ext.solver.count_table cimport entry as count_of
from gfcore_ext.solver.heuristic.cost_field cimport UNREACHED, Way, frames_from
from gfcore_ext.solver.heuristic.field_cache cimport CachedField, find_field
from gfcore_ext.solver.heuristic.lattice cimport NO_POINT, SPACING, point_at, x_of, y_of
from gfcore_ext.solver.heuristic.relaxed_model cimport MOUNTING, frames_to_lift

cdef enum:
    LEGS_WEIGHED = 5000    # bounds the work, whatever the number of targets
    ARRIVAL_SPEED = 150    # px/s: the most that a leg is taken to end with

cdef float FARTHEST_WEIGHT = 0.9  # under 1, so that a target that is out of reach in any order is put last
cdef double SPREAD = 0.1, LEAST_SPREAD = 20, WIDEST_SPREAD = 170  # the frames by which a likely order is slower


cdef float extend(const OrderSearch* search, Schedule* schedule, int target, int who) noexcept nogil:
    """Add a subgoal, and return the frames of its leg."""
    cdef Motion* motion = &schedule.motions[who]
    cdef Motion* helper = &schedule.motions[RECTANGLE]
    cdef const Way* way = &search.fields[who][target].ways[point_at(motion.x, motion.y)]
    cdef float frames = frames_from(&search.model.paces[who], way, motion.vx)
    schedule.achieved |= bit(target)
    schedule.clocks[who] += frames
    motion.vx = 0 if way.stops else max(min(way.run * SPACING, <int>ARRIVAL_SPEED), -ARRIVAL_SPEED)
    if way.end != NO_POINT:
        motion.x, motion.y = x_of(way.end), y_of(way.end)
    if who == CIRCLE and way.lift != NO_POINT:
        schedule.clocks[RECTANGLE] += frames_to_lift(search.model, way.lift, helper.x, helper.y, helper.vx)
        helper[0] = Motion(x=x_of(way.lift), y=y_of(way.lift), vx=0)
        schedule.clocks[CIRCLE] = max(schedule.clocks[CIRCLE], schedule.clocks[RECTANGLE] + frames / 2) + MOUNTING
        schedule.clocks[RECTANGLE] = schedule.clocks[CIRCLE]
    return frames


cdef float bound_of(const OrderSearch* search, const Schedule* schedule, uint64_t targets) noexcept nogil:
    """With the farthest target still to go, which shows at once if one has been left behind for good."""
    cdef uint64_t left = targets & ~schedule.achieved
    cdef const CostField* field
    cdef float nearer, farthest = 0
    cdef int points[2]
    cdef int who
    for who in range(2):
        points[who] = point_at(schedule.motions[who].x, schedule.motions[who].y)
    while left:
        nearer = UNREACHED
        for who in range(2):
            field = search.fields[who][lowest_bit(left)]
            if field != NULL:
                nearer = min(nearer, field.ways[points[who]].frames)
        farthest, left = max(farthest, nearer), left & (left - 1)
    return frames_of(schedule) + FARTHEST_WEIGHT * farthest


cdef void deepen(OrderSearch* search, uint64_t targets, int width) noexcept nogil:
    """Replace the orders by the best of those that are one subgoal longer."""
    cdef int index, choice, target, who, count = 0
    cdef Schedule schedule
    cdef HeapEntry entry
    cdef double last_bound = -1
    cdef Order* order
    heap_clear(&search.heap)
    for index in range(search.count):
        for choice in range(2 * MAX_DIAMONDS):
            target, who = choice >> 1, choice & 1
            if search.fields[who][target] != NULL and not search.orders[index].schedule.achieved & bit(target):
                schedule = search.orders[index].schedule
                extend(search, &schedule, target, who)
                heap_push(&search.heap, bound_of(search, &schedule, targets), index * 2 * MAX_DIAMONDS + choice)
    while search.heap.size and count < width:
        entry, order = heap_pop(&search.heap), &search.longer[count]
        choice, order[0] = entry.item % (2 * MAX_DIAMONDS), search.orders[entry.item // (2 * MAX_DIAMONDS)]
        target, who = choice >> 1, choice & 1
        order.subgoals[order.count] = Subgoal(target, who, extend(search, &order.schedule, target, who))
        order.count, order.key = order.count + 1, scramble(order.key + choice + 1)
        # Two characters' subgoals can be interleaved in many ways that come to the same.
        if entry.key != last_bound or order.schedule.achieved != search.longer[count - 1].schedule.achieved:
            count, last_bound = count + 1, entry.key
    if count == 0:  # memory ran out, so the best order stays incomplete
        search.orders[0].schedule.achieved = targets
    memcpy(search.orders, search.longer, count * sizeof(Order))
    search.count = max(count, 1)


cdef void begin_orders(OrderSearch* search, const Problem* problem, const State* start) noexcept nogil:
    cdef Order* order = &search.orders[0]
    cdef const Body* body
    cdef int who
    memset(search.fields, 0, sizeof(search.fields))
    search.count, order.count, order.key, order.schedule.achieved = 1, 0, 0, achieved(problem, start)
    for who in range(2):
        body = &start.characters[who].body
        order.schedule.motions[who], order.schedule.clocks[who] = Motion(x=body.x, y=body.y, vx=body.vx), 0


cdef bint continue_orders(
    OrderSearch* search, const Problem* problem, FieldCache* cache, int model, Budget* budget
) noexcept nogil:
    cdef uint64_t left = problem.targets & ~search.orders[0].schedule.achieved
    cdef const CachedField* cached
    cdef int target, who, width, choices = 0, depth = search.orders[0].count
    search.model = cache.models[model]
    for target in range(MAX_DIAMONDS):
        for who in range(2):
            if not left & bit(target) or not (
                who == problem.destination.who if problem.destination.wanted else problem.controls[who]
            ):
                continue
            choices += 1
            if search.fields[who][target] == NULL:
                cached = find_field(cache, problem, model, who, target, NULL, budget)
                if cached == NULL:
                    return False
                search.fields[who][target] = cached.field
    while search.orders[0].schedule.achieved != problem.targets:
        if is_spent(budget):
            return False
        budget.steps -= 1
        width = LEGS_WEIGHED // (choices * (popcount(left) + depth))
        deepen(search, problem.targets, max(min(width, <int>MAX_ORDERS), 1))
    return True


cdef const Order* draw_order(const OrderSearch* search, CountTable* tries, Random* random) noexcept nogil:
    cdef const Order* orders = &search.orders[0]
    cdef const Order* chosen = orders
    cdef double total = 0, weight
    cdef int index
    for index in range(search.count):
        if frames_of(&orders[index].schedule) < frames_of(&chosen.schedule):
            chosen = &orders[index]
    cdef double fastest = frames_of(&chosen.schedule), spread = min(SPREAD * fastest + LEAST_SPREAD, WIDEST_SPREAD)
    for index in range(search.count if random != NULL else 0):
        weight = (1 + (frames_of(&orders[index].schedule) - fastest) / spread) ** -2
        weight /= 1 + count_of(tries, orders[index].key)[0]
        total += weight
        if random_unit(random) * total < weight:
            chosen = &orders[index]
    count_of(tries, chosen.key)[0] += 1
    return chosen
