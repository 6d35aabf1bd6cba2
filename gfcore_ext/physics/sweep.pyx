"""The game's sweep over sorted bounds, done lazily.

The game sorts the ends of all bounds on every substep, and each sort shuffles the ties. While no character's end
passes or ties with another end, every sort is the same permutation. So each end gets a window to move in, the sorts
are only counted, and the permutation's power is applied when an end leaves its window or the order is needed.
"""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memset

from gfcore_ext.physics.sorting cimport End, number_of, pack_end, sort_ends, tag_of
from gfcore_ext.physics.types cimport (
    FIRST_DIAMOND, FIRST_WALL, HALF, MAX_SHAPES, Axis, ends_of, is_diamond, near_of,
)

cdef extern from *:
    const float FAR "3e38f"

cdef enum:
    MOVING_ENDS = 4  # the ends numbered below this are the characters'


cdef inline bint is_among(const World* world, int shape, uint64_t diamonds) noexcept nogil:
    return is_diamond(world, shape) and diamonds >> (shape - FIRST_DIAMOND) & 1


cdef void disturb(State* state) noexcept nogil:
    """Note that the lists were edited."""
    cdef const uint16_t* ends
    cdef int axis, slot
    for axis in range(2):
        ends = ends_of(state, axis)
        for slot in range(state.end_count):
            if ends[slot] < MOVING_ENDS:
                state.axes[axis].slots[ends[slot]] = slot
        state.axes[axis].disturbed = True
        state.characters[RECTANGLE].window_low[2 * axis] = FAR


cdef void start_sweep(const World* world, State* state) noexcept nogil:
    cdef int axis, age, shape, count = 0
    for age in range(world.shape_count):
        shape = age + FIRST_WALL if age < 4 else age - 4 if age < FIRST_DIAMOND else age
        if not is_among(world, shape, state.taken):
            for axis in range(2):
                ends_of(state, axis)[count], ends_of(state, axis)[count + 1] = 2 * shape, 2 * shape + 1
            count += 2
    state.end_count = count
    state.axes[0].sorted_at = state.axes[1].sorted_at = state.clock
    disturb(state)


cdef inline void sort_copy(const World* world, const State* state, int axis, End* result) noexcept nogil:
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef const End* packed = world.packed_ends[axis]
    cdef const Axis* line = &state.axes[axis]
    cdef int slot, end
    for slot in range(state.end_count):
        result[slot] = packed[ends[slot]] + slot
    for end in range(MOVING_ENDS):
        result[line.slots[end]] = pack_end(line.marks[end], end) + line.slots[end]
    sort_ends(result, state.end_count)


cdef void catch_up(const World* world, State* state, int axis, uint32_t clock) noexcept nogil:
    """Apply the sorts that are owed up to substep `clock`."""
    cdef End once[2 * MAX_SHAPES]
    cdef uint16_t cycle[2 * MAX_SHAPES]
    cdef uint16_t* ends = ends_of(state, axis)
    cdef uint32_t owed = clock - state.axes[axis].sorted_at
    cdef int first, slot, length, index, source
    if owed == 0:
        return
    state.axes[axis].sorted_at = clock
    sort_copy(world, state, axis, once)
    for first in range(state.end_count):
        slot = tag_of(once[first])
        if slot <= first:
            continue
        if tag_of(once[slot]) == first:  # nearly every cycle is a swap
            if owed & 1:
                ends[first], ends[slot] = ends[slot], ends[first]
            continue
        slot, length = first, 0
        while length == 0 or slot != first:
            cycle[length], source = slot, tag_of(once[slot])
            once[slot] -= source  # a tag of 0 marks it as done
            length, slot = length + 1, source
        source = (owed - 1) % <uint32_t>length
        for index in range(length):
            ends[cycle[index]] = number_of(once[cycle[source]])
            source = source + 1 if source + 1 < length else 0


cdef inline void sort_axis(const World* world, State* state, int axis) noexcept nogil:
    cdef End result[2 * MAX_SHAPES]
    cdef uint16_t* ends = ends_of(state, axis)
    cdef int slot
    sort_copy(world, state, axis, result)
    for slot in range(state.end_count):
        ends[slot] = number_of(result[slot])
        if ends[slot] < MOVING_ENDS:
            state.axes[axis].slots[ends[slot]] = slot
    state.axes[axis].sorted_at, state.axes[axis].disturbed = state.clock, False


cdef inline float fence(const World* world, const State* state, int axis, const float* marks, int end, int step) noexcept nogil:
    """How far an end may go towards its neighbour in the list. Two that both move share the gap between them."""
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot = state.axes[axis].slots[end] + step
    if 0 <= slot < state.end_count and ends[slot] == end ^ 1:
        slot += step
    if not 0 <= slot < state.end_count:
        return FAR * <float>step
    return (marks[end] + marks[ends[slot]]) * HALF if ends[slot] < MOVING_ENDS else world.ends[axis][ends[slot]]


cdef inline bint open_windows(const World* world, State* state, int axis, const float* marks) noexcept nogil:
    """Set the windows around `marks`. False if the list does not hold them strictly in order."""
    cdef Character* character
    cdef bint in_order = True
    cdef int end, side
    for end in range(MOVING_ENDS):
        character, side = &state.characters[end >> 1], 2 * axis + (end & 1)
        character.window_low[side] = fence(world, state, axis, marks, end, -1)
        character.window_high[side] = fence(world, state, axis, marks, end, 1)
        in_order &= in_window(character, side, marks[end], marks[end])
    return in_order


cdef inline void list_near(const World* world, State* state) noexcept nogil:
    cdef uint16_t* near = near_of(state)
    cdef const float* xs = state.axes[0].marks
    cdef const float* ys = state.axes[1].marks
    cdef const float* other_xs = world.ends[0]
    cdef const float* other_ys = world.ends[1]
    cdef int who, low, count = 0
    cdef float left, right, top, bottom
    if xs[0] <= xs[3] and xs[2] <= xs[1] and ys[0] <= ys[3] and ys[2] <= ys[1]:
        near[0], count = 2 * CIRCLE + RECTANGLE, 1
    for who in range(2):
        left, right, top, bottom = xs[2 * who], xs[2 * who + 1], ys[2 * who], ys[2 * who + 1]
        if right < other_xs[0] or other_ys[1] < top:
            continue
        for low in range(2 * FIRST_WALL, 2 * world.shape_count, 2):
            if (
                (top <= other_ys[low + 1]) & (other_ys[low] <= bottom)
                & (left <= other_xs[low + 1]) & (other_xs[low] <= right)
            ) and not is_among(world, low >> 1, state.taken):
                near[count] = low + who
                count += 1
    state.near_count = count


cdef void resweep(const World* world, State* state, int axes) noexcept nogil:
    cdef float marks[4]
    cdef Axis* line
    cdef int axis, end
    cdef bint reordered, any_reordered = False
    for axis in range(2):
        if not axes >> axis & 1:
            continue
        line = &state.axes[axis]
        for end in range(MOVING_ENDS):
            marks[end] = exact_end(&world.tables, &state.characters[end >> 1], end >> 1, 2 * axis + (end & 1))
        reordered = line.disturbed or not open_windows(world, state, axis, marks)
        if reordered:
            catch_up(world, state, axis, state.clock - 1)
        line.marks = marks
        if reordered:
            sort_axis(world, state, axis)
            # After a tie, even an end that moves clear changes what the next sort does.
            if not open_windows(world, state, axis, marks):
                line.disturbed, state.characters[RECTANGLE].window_low[2 * axis] = True, FAR
        any_reordered |= reordered
    if any_reordered:
        list_near(world, state)


cdef void send_to_back(const World* world, State* state, int who) noexcept nogil:
    cdef uint16_t* ends
    cdef int axis, slot, kept
    for axis in range(2):
        catch_up(world, state, axis, state.clock)
        ends, kept = ends_of(state, axis), 0
        for slot in range(state.end_count):
            ends[kept] = ends[slot]
            kept += ends[slot] >> 1 != who
        ends[kept], ends[kept + 1] = 2 * who, 2 * who + 1
    disturb(state)


cdef void remove_diamonds(const World* world, State* state, uint64_t diamonds) noexcept nogil:
    cdef uint16_t* ends
    cdef int axis, slot, kept = 0
    for axis in range(2):
        catch_up(world, state, axis, state.clock)
        ends, kept = ends_of(state, axis), 0
        for slot in range(state.end_count):
            ends[kept] = ends[slot]
            kept += not is_among(world, ends[slot] >> 1, diamonds)
    state.end_count = kept
    disturb(state)


cdef inline int crowding(const State* state, int axis) noexcept nogil:
    """The number of shapes that are open at each low end, added up. Ties do not change it."""
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot, high, opened = 0, total = 0
    for slot in range(state.end_count):
        high = ends[slot] & 1
        total += 0 if high else opened
        opened += 1 - 2 * high
    return total


cdef inline int sweep_rank(const uint16_t* low_slots, int key) noexcept nogil:
    cdef int first = low_slots[key >> 1], second = low_slots[key & 1]
    return max(first, second) << 16 | min(first, second)


cdef void order_pairs(const World* world, State* state, Pair* pairs, int count) noexcept nogil:
    cdef uint16_t low_slots[MAX_SHAPES]
    cdef int axis = 0 if crowding(state, 0) < crowding(state, 1) else 1
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot, index
    cdef Pair pair
    catch_up(world, state, axis, state.clock)
    memset(low_slots, 0, world.shape_count * sizeof(uint16_t))
    for slot in range(state.end_count - 1, -1, -1):  # backwards, so that the low end is written last
        low_slots[ends[slot] >> 1] = slot
    for index in range(1, count):
        pair, slot = pairs[index], index
        while slot > 0 and sweep_rank(low_slots, pair.key) < sweep_rank(low_slots, pairs[slot - 1].key):
            pairs[slot] = pairs[slot - 1]
            slot -= 1
        pairs[slot] = pair
