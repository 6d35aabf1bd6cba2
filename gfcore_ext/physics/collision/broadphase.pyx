"""The game's sweep over sorted bounds, done lazily.

The game sorts the ends of all bounds on every substep, and each sort shuffles the ties. While no character's end
passes or ties with another end, every sort is the same permutation. So each end gets a window to move in, the sorts
are only counted, and the permutation's power is applied when an end leaves its window or the order is needed.
"""

from libc.string cimport memmove, memset

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.physics.collision.permutation cimport find_slots
from gfcore_ext.physics.collision.windows cimport characters_meet, fixed_shapes_met, open_windows
from gfcore_ext.physics.types cimport (
    CIRCLE, FAR, MAX_SHAPES, MOVING_ENDS, ends_of, is_among, mask_words, near_of, shape_of_age,
)


cdef inline void disturb(State* state, int axis) noexcept nogil:
    """Make the next substep sort this axis."""
    state.axes[axis].disturbed, state.characters[RECTANGLE].window_low[2 * axis] = True, FAR


cdef void start_sweep(const World* world, State* state) noexcept nogil:
    cdef int axis, age, shape, count = 0
    for age in range(world.shape_count):
        shape = shape_of_age(age)
        if not is_among(world, shape, state.taken):
            for axis in range(2):
                ends_of(state, axis)[count], ends_of(state, axis)[count + 1] = 2 * shape, 2 * shape + 1
            count += 2
    state.end_count = count
    for axis in range(2):
        state.axes[axis].sorted_at, state.axes[axis].unsorted = state.clock, True
        find_slots(state, axis)
        disturb(state, axis)


cdef void list_near(const World* world, State* state) noexcept nogil:
    cdef uint16_t* near = near_of(state)
    cdef int who, word, shape, count = 0
    cdef uint64_t met
    if characters_meet(state):
        near[0], count = 2 * CIRCLE + RECTANGLE, 1
    for word in range(mask_words(world)):
        for who in range(2):
            met = fixed_shapes_met(world, state, who, word)
            while met:
                shape = 64 * word + lowest_bit(met)
                met &= met - 1
                if not is_among(world, shape, state.taken):
                    near[count] = 2 * shape + who
                    count += 1
    state.near_count = count


cdef bint resweep(const World* world, State* state, int axis, Quad marks) noexcept nogil:
    cdef uint16_t places[MOVING_ENDS]
    cdef bint clear = open_windows(world, state, axis, marks, places)
    if keeps_order(&state.axes[axis], places, clear):
        return False
    catch_up(world, state, axis, state.clock - 1, state.taken)
    reorder(world, state, axis, places, clear)
    return True


cdef inline void move_to_back(State* state, int axis, int end) noexcept nogil:
    cdef uint16_t* ends = ends_of(state, axis)
    cdef uint16_t* slots = state.axes[axis].slots
    cdef int other, slot = slots[end], last = state.end_count - 1
    memmove(ends + slot, ends + slot + 1, (last - slot) * sizeof(uint16_t))
    for other in range(MOVING_ENDS):
        slots[other] -= slots[other] > slot
    ends[last], slots[end] = end, last


cdef void send_to_back(const World* world, State* state, int who) noexcept nogil:
    cdef int axis
    for axis in range(2):
        catch_up(world, state, axis, state.clock, state.taken)
        move_to_back(state, axis, 2 * who)
        move_to_back(state, axis, 2 * who + 1)
        disturb(state, axis)


cdef void remove_diamonds(const World* world, State* state, uint64_t diamonds) noexcept nogil:
    cdef uint16_t* ends
    cdef int axis, slot, kept = 0
    for axis in range(2):
        catch_up(world, state, axis, state.clock, state.taken & ~diamonds)
        ends, kept = ends_of(state, axis), 0
        for slot in range(state.end_count):
            ends[kept] = ends[slot]
            kept += not is_among(world, ends[slot] >> 1, diamonds)
    state.end_count = kept
    for axis in range(2):
        find_slots(state, axis)
        disturb(state, axis)


cdef inline int sum_low_slots(const State* state, int axis) noexcept nogil:
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot, total = 0
    for slot in range(state.end_count):
        total += slot & (ends[slot] & 1) - 1
    return total


cdef int sweep_axis(const State* state) noexcept nogil:
    """At low end number k, in slot s, 2k - s shapes are open. So the later the low ends, the less crowded the axis."""
    return 0 if sum_low_slots(state, 0) > sum_low_slots(state, 1) else 1


cdef inline int sweep_rank(const uint16_t* low_slots, int key) noexcept nogil:
    cdef int first = low_slots[key >> 1], second = low_slots[key & 1]
    return max(first, second) << 16 | min(first, second)


cdef void order_pairs(const World* world, State* state, Pair* pairs, int count) noexcept nogil:
    cdef uint16_t low_slots[MAX_SHAPES]
    cdef int axis = sweep_axis(state)
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot, index
    cdef Pair pair
    catch_up(world, state, axis, state.clock, state.taken)
    memset(low_slots, 0, world.shape_count * sizeof(uint16_t))
    for slot in range(state.end_count - 1, -1, -1):  # backwards, so that the low end is written last
        low_slots[ends[slot] >> 1] = slot
    for index in range(1, count):
        pair, slot = pairs[index], index
        while slot > 0 and sweep_rank(low_slots, pair.key) < sweep_rank(low_slots, pairs[slot - 1].key):
            pairs[slot] = pairs[slot - 1]
            slot -= 1
        pairs[slot] = pair
