"""The game's sweep over sorted bounds, done lazily.

The game sorts the ends of all bounds on every substep, and each sort shuffles the ties. While no character's end
passes or ties with another end, every sort is the same permutation. So each end gets a window to move in, the sorts
are only counted, and the permutation's power is applied when an end leaves its window or the order is needed.
"""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcmp, memmove, memset

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.physics.collision.sort_cache cimport apply_sorts
from gfcore_ext.physics.geometry cimport larger, smaller
from gfcore_ext.physics.types cimport (
    FAR, MAX_SHAPES, MOVING_ENDS, NOTCH, Axis, EndpointIndex, ends_of, is_among, mask_words, near_of, shape_of_age,
)

cdef extern from "gfcore_ext/physics/simd.h" nogil:
    bint share_gaps "gf_share_gaps" (const float* marks, float* lows, float* highs, int* below)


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


cdef inline void catch_up(const World* world, State* state, int axis, uint32_t clock, uint64_t gone) noexcept nogil:
    """Apply the sorts that are owed up to substep `clock`, to a list that lacks the diamonds `gone`."""
    cdef uint32_t owed = clock - state.axes[axis].sorted_at
    if owed:
        state.axes[axis].sorted_at = clock
        apply_sorts(world, state, axis, gone, owed)


cdef inline int rank_of(const float* values, float mark, int rank) noexcept nogil:
    """How many fixed ends lie below a mark, from a guess."""
    while values[rank + 1] < mark:
        rank += 1
    while values[rank] >= mark:
        rank -= 1
    return rank


cdef inline bint open_windows(const World* world, State* state, int axis, uint16_t* places) noexcept nogil:
    """Find the places of the characters' ends, and set the windows around them. False if one of them ties."""
    cdef const float* values = world.endpoints[axis].values
    cdef float marks[MOVING_ENDS]
    cdef float lows[MOVING_ENDS]
    cdef float highs[MOVING_ENDS]
    cdef int below[MOVING_ENDS]
    cdef int ranks[MOVING_ENDS]
    cdef Character* character
    cdef int end, side
    cdef bint clear
    for end in range(MOVING_ENDS):
        marks[end] = exact_end(&world.tables, &state.characters[end >> 1], end >> 1, 2 * axis + (end & 1))
        marks[end] = smaller(larger(marks[end], <float>-1e38), <float>1e38)
    for end in range(MOVING_ENDS):
        ranks[end] = rank_of(values, marks[end], state.axes[axis].places[end] // (2 * NOTCH))
        lows[end], highs[end], below[end] = values[ranks[end]], values[ranks[end] + 1], end & 1
    clear = share_gaps(marks, lows, highs, below)
    for end in range(MOVING_ENDS):
        character, side = &state.characters[end >> 1], 2 * axis + (end & 1)
        character.window_low[side], character.window_high[side] = lows[end], highs[end]
        places[end] = 2 * NOTCH * ranks[end] + max(NOTCH * (values[ranks[end] + 1] == marks[end]), below[end])
    return clear


cdef inline const uint64_t* mask_at(const World* world, const uint64_t* masks, int place) noexcept nogil:
    return masks + <unsigned int>place // NOTCH * mask_words(world)


cdef inline bint list_near(const World* world, State* state) noexcept nogil:
    """True if the list has changed."""
    cdef uint16_t* near = near_of(state)
    cdef const uint16_t* xs = state.axes[0].places
    cdef const uint16_t* ys = state.axes[1].places
    cdef const EndpointIndex* across = &world.endpoints[0]
    cdef const EndpointIndex* down = &world.endpoints[1]
    cdef int who, word, shape, count = 0, changes = 0
    cdef uint64_t meeting
    if (xs[0] <= xs[3]) & (xs[2] <= xs[1]) & (ys[0] <= ys[3]) & (ys[2] <= ys[1]):
        changes, near[0], count = near[0] ^ (2 * CIRCLE + RECTANGLE), 2 * CIRCLE + RECTANGLE, 1
    for word in range(mask_words(world)):
        for who in range(2):
            meeting = (
                mask_at(world, across.unfinished, xs[2 * who])[word]
                & mask_at(world, across.begun, xs[2 * who + 1])[word]
                & mask_at(world, down.unfinished, ys[2 * who])[word]
                & mask_at(world, down.begun, ys[2 * who + 1])[word]
            )
            while meeting:
                shape = 64 * word + lowest_bit(meeting)
                meeting &= meeting - 1
                if not is_among(world, shape, state.taken):
                    changes |= near[count] ^ (2 * shape + who)
                    near[count] = 2 * shape + who
                    count += 1
    changes |= state.near_count ^ count
    state.near_count = count
    return changes != 0


cdef inline bint resweep_axis(const World* world, State* state, int axis) noexcept nogil:
    """True if the order changed."""
    cdef Axis* line = &state.axes[axis]
    cdef uint16_t places[MOVING_ENDS]
    cdef bint clear = open_windows(world, state, axis, places)
    if clear and not line.disturbed and memcmp(places, line.places, sizeof(places)) == 0:
        return False
    catch_up(world, state, axis, state.clock - 1, state.taken)
    line.places = places
    catch_up(world, state, axis, state.clock, state.taken)
    line.disturbed = line.unsorted = False
    if not clear:  # after a tie, even an end that moves clear changes what the next sort does
        disturb(state, axis)
    return True


cdef bint resweep(const World* world, State* state, int axes) noexcept nogil:
    cdef bint reordered = axes & 1 != 0 and resweep_axis(world, state, 0)
    reordered |= axes & 2 != 0 and resweep_axis(world, state, 1)
    return reordered and list_near(world, state)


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


cdef inline int crowding(const State* state, int axis) noexcept nogil:
    """The number of shapes that are open at each low end, added up. Ties do not change it."""
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot, high, opened = 0, total = 0
    for slot in range(state.end_count):
        high = ends[slot] & 1
        total += 0 if high else opened
        opened += 1 - 2 * high
    return total


cdef int sweep_axis(const State* state) noexcept nogil:
    return 0 if crowding(state, 0) < crowding(state, 1) else 1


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
