"""Sorts as permutations, remembered for the whole level.

A sort sees only how ends compare, never which shapes they belong to. Fixed ends stay in order, so its permutation
follows from which diamonds are gone, where the characters' four ends stand in the list, and their places in the index.
Play keeps coming back to the same few arrangements, above all when a character trembles on a floor.
"""

from libc.stdint cimport uint16_t
from libc.stdlib cimport malloc
from libc.string cimport memcmp, memcpy, memset

from gfcore_ext.core.platform cimport begin_read, begin_write, end_read, end_write, ensure, peek, try_lock, unlock
from gfcore_ext.physics.collision.dotnet_sort cimport HIGH_END, End, pack_end, sort_ends, tag_of
from gfcore_ext.physics.types cimport MAX_SHAPES, MOVING_ENDS, Axis, EndpointIndex, ends_of, is_among, shape_of_age

cdef extern from *:
    """
    #define gf_publish(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
    """
    void publish "gf_publish" (int* word, int value) noexcept nogil  # after all earlier writes
    const uint64_t GOLDEN "0x9E3779B97F4A7C15ULL"

cdef enum:
    FIRST_ENTRIES = 64  # a level that is played little then touches little memory
    MOST_ENTRIES = 4096
    CHUNK = 16       # slots are copied this many at a time
    LAST = 1 << 15   # marks the slot that ends a cycle

cdef struct Arrangement:
    uint64_t gone
    uint64_t places
    uint64_t slots   # with the axis and `unsorted` in spare bits

cdef struct Cache:
    # Room for MOST_ENTRIES follows. The part in use doubles whenever it has missed twice for each of its entries.
    int entries
    int misses
    int lock     # of `misses`, and of growing
    int padding

cdef struct Entry:
    # The slots that the sort changes follow, cycle by cycle: each takes the end that is in the next.
    Arrangement arrangement
    uint32_t lock
    uint32_t length


cdef inline size_t entry_size(int shape_count) noexcept nogil:
    return sizeof(Entry) + (2 * <size_t>shape_count + CHUNK - 1) // CHUNK * CHUNK * sizeof(uint16_t)


cdef size_t sort_cache_bytes(int shape_count) noexcept nogil:
    return sizeof(Cache) + MOST_ENTRIES * entry_size(shape_count)


cdef char* new_sort_cache(int shape_count) noexcept nogil:
    cdef Cache* cache = <Cache*>malloc(sort_cache_bytes(shape_count))
    if cache != NULL:
        memset(cache, 0, sizeof(Cache) + FIRST_ENTRIES * entry_size(shape_count))
        cache.entries = FIRST_ENTRIES
    return <char*>cache


cdef void count_miss(Cache* cache, size_t size) noexcept nogil:
    if not try_lock(&cache.lock):
        return
    cache.misses += 1
    if cache.misses >= 2 * cache.entries and cache.entries < MOST_ENTRIES:
        memset(<char*>(cache + 1) + cache.entries * size, 0, cache.entries * size)
        publish(&cache.entries, 2 * cache.entries)
    cache.misses %= 2 * MOST_ENTRIES
    unlock(&cache.lock)


cdef inline bint is_moving(const Axis* line, int slot) noexcept nogil:
    return slot in (line.slots[0], line.slots[1], line.slots[2], line.slots[3])


cdef inline void line_up(const World* world, const Axis* line, int axis, uint64_t gone, End* ends) noexcept nogil:
    """Rebuild the list from the arrangement alone, so that no forged state can spoil the cache for others."""
    cdef const EndpointIndex* fixed = &world.endpoints[axis]
    cdef int index, number, slot = 0
    for index in range(2 * world.shape_count if line.unsorted else 2 * world.shape_count - MOVING_ENDS):
        number = 2 * shape_of_age(index >> 1) + (index & 1) if line.unsorted else fixed.numbers[index]
        if number < MOVING_ENDS or is_among(world, number >> 1, gone):
            continue
        while is_moving(line, slot):
            slot += 1
        ends[slot] = pack_end(fixed.places[number], number, slot)
        slot += 1
    for number in range(MOVING_ENDS):
        ends[line.slots[number]] = pack_end(line.places[number], number, line.slots[number])


cdef int find_cycles(const World* world, const State* state, int axis, uint64_t gone, uint16_t* cycles) noexcept nogil:
    """Run the sort, and return the number of slots that it changes."""
    cdef End ends[2 * MAX_SHAPES]
    cdef int first, slot, source, start, length = 0
    cdef bint needed
    cdef End key
    line_up(world, &state.axes[axis], axis, gone, ends)
    sort_ends(ends, state.end_count)
    for first in range(state.end_count):
        if tag_of(ends[first]) == first:
            continue
        slot, start, key, needed = first, length, ends[first] - tag_of(ends[first]), False
        while tag_of(ends[slot]) != slot:
            source = tag_of(ends[slot])
            needed |= not ends[slot] & HIGH_END or ends[slot] - source != key or is_moving(&state.axes[axis], source)
            cycles[length], ends[slot] = slot, slot
            length, slot = length + 1, source
        cycles[length - 1] |= LAST
        if not needed:  # only the order of low ends ever shows, so fixed high ends that tie may stay as they are
            length = start
    return length


cdef inline int recall(
    const World* world, const State* state, int axis, uint64_t gone, uint16_t* cycles
) noexcept nogil:
    """As find_cycles, from the cache if it is there."""
    cdef Cache* cache = <Cache*>world.sort_cache
    cdef size_t size = entry_size(world.shape_count)
    cdef Arrangement key
    cdef uint64_t hashed
    cdef Entry* entry
    cdef uint32_t seen
    cdef int chunk, length
    memcpy(&key.places, state.axes[axis].places, sizeof(uint64_t))
    memcpy(&key.slots, state.axes[axis].slots, sizeof(uint64_t))
    key.gone, key.slots = gone, key.slots | axis << 14 | (state.axes[axis].unsorted != 0) << 15
    hashed = (gone * GOLDEN + key.places) * GOLDEN
    hashed = ((hashed ^ hashed >> 32) + key.slots) * GOLDEN
    entry = <Entry*>(<char*>(cache + 1) + (hashed >> 48 & (peek(&cache.entries) - 1)) * size)
    seen = begin_read(&entry.lock)
    if memcmp(&entry.arrangement, &key, sizeof(Arrangement)) == 0:
        length = entry.length
        for chunk in range((length + CHUNK - 1) // CHUNK):
            memcpy(cycles + chunk * CHUNK, <uint16_t*>(entry + 1) + chunk * CHUNK, CHUNK * sizeof(uint16_t))
        if end_read(&entry.lock, seen):
            return length
    length = find_cycles(world, state, axis, gone, cycles)
    count_miss(cache, size)
    if begin_write(&entry.lock):
        entry.arrangement, entry.length = key, length
        memcpy(entry + 1, cycles, length * sizeof(uint16_t))
        end_write(&entry.lock)
    return length


cdef inline void put(uint16_t* ends, uint16_t* slots, int slot, int end) noexcept nogil:
    ends[slot] = end
    slots[min(end, <int>MOVING_ENDS)] = slot  # a fixed end's goes to a spare place, which saves a branch


cdef inline void rotate(uint16_t* ends, uint16_t* slots, const uint16_t* cycle, int length, int steps) noexcept nogil:
    cdef uint16_t before[2 * MAX_SHAPES]
    cdef int index, source
    for index in range(length):
        before[index] = ends[cycle[index] & ~LAST]
    for index in range(length):
        source = index + steps
        put(ends, slots, cycle[index] & ~LAST, before[source - length * (source >= length)])


cdef void apply_sorts(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil:
    cdef uint16_t cycles[2 * MAX_SHAPES + CHUNK]
    cdef uint16_t slots[MOVING_ENDS + 1]
    cdef uint16_t* ends = ends_of(state, axis)
    cdef int first = 0, length, one, other, change, count = recall(world, state, axis, gone, cycles)
    ensure(count <= state.end_count)
    memcpy(slots, state.axes[axis].slots, MOVING_ENDS * sizeof(uint16_t))
    while first < count:
        length = 2
        if cycles[first + 1] & LAST:  # most cycles are swaps
            one, other = cycles[first], cycles[first + 1] & ~LAST
            change = (ends[one] ^ ends[other]) & -<int>(times & 1)
            put(ends, slots, one, ends[one] ^ change)
            put(ends, slots, other, ends[other] ^ change)
        else:
            while not cycles[first + length - 1] & LAST:
                length += 1
            rotate(ends, slots, cycles + first, length, times % <uint32_t>length)
        first += length
    for one in range(MOVING_ENDS):
        state.axes[axis].slots[one] = slots[one]
