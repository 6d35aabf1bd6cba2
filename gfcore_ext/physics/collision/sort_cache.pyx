"""Sorts as permutations, remembered for the whole level.

A sort sees only how ends compare, never which shapes they belong to. Fixed ends stay in order, so its permutation
follows from which diamonds are gone, where the characters' four ends stand in the list, and their places in the index.
Play keeps coming back to the same few arrangements, above all when a character trembles on a floor.
"""

from libc.stdint cimport int64_t, uint16_t
from libc.stdlib cimport malloc
from libc.string cimport memcmp, memcpy, memset

from gfcore_ext.core.platform cimport (
    CACHE_LINE, begin_read, begin_write, end_read, end_write, ensure, read_flag, try_lock, unlock, write_flag,
)
from gfcore_ext.physics.collision.dotnet_sort cimport HIGH_END, End, pack_end, sort_ends, tag_of
from gfcore_ext.physics.types cimport MAX_SHAPES, Axis, EndpointIndex, is_among, shape_of_age

cdef extern from *:
    const uint64_t GOLDEN "0x9E3779B97F4A7C15ULL"  # odd numbers whose bits have no pattern
    const uint64_t SILVER "0x6A09E667F3BCC909ULL"

cdef enum:
    FIRST_ENTRIES = 64  # a level that is played little then touches little memory
    MOST_ENTRIES = 4096
    CHUNK = 4           # swaps are copied and made so many at a time. Nine sorts in ten have no more

cdef struct Arrangement:
    uint64_t gone
    uint64_t places
    uint64_t slots   # with the axis and `unsorted` in spare bits

cdef struct Cache:
    # Room for MOST_ENTRIES follows. The part in use doubles whenever it has missed twice for each of its entries.
    int entries
    int misses
    int lock     # of `misses`, and of growing

cdef struct Swap:
    uint16_t first, second       # slots. In a cycle, each swap's second is the next one's first

cdef struct Permutation:
    uint16_t slots[MOVING_ENDS]  # where it leaves the characters' ends
    uint16_t count               # of its swaps. Ones that change nothing fill up the last chunk
    uint16_t is_involution       # done twice, it changes nothing
    Swap swaps[2 * MAX_SHAPES + CHUNK]

cdef struct Entry:
    Arrangement arrangement
    uint32_t lock
    Permutation permutation      # cut short


cdef inline size_t permutation_size(size_t swaps) noexcept nogil:
    return sizeof(Permutation) - (2 * MAX_SHAPES + CHUNK - swaps) * sizeof(Swap)


cdef inline size_t entry_size(int shape_count) noexcept nogil:
    return (sizeof(Entry) - sizeof(Permutation) + permutation_size(2 * shape_count + CHUNK) + CACHE_LINE - 1) & -CACHE_LINE


cdef inline char* entries_of(Cache* cache) noexcept nogil:
    return <char*>((<size_t>(cache + 1) + CACHE_LINE - 1) & -CACHE_LINE)


cdef size_t sort_cache_bytes(int shape_count) noexcept nogil:
    return sizeof(Cache) + CACHE_LINE + MOST_ENTRIES * entry_size(shape_count)


cdef char* new_sort_cache(int shape_count) noexcept nogil:
    cdef Cache* cache = <Cache*>malloc(sort_cache_bytes(shape_count))
    if cache != NULL:
        memset(cache, 0, sizeof(Cache) + CACHE_LINE + FIRST_ENTRIES * entry_size(shape_count))
        cache.entries = FIRST_ENTRIES
    return <char*>cache


cdef void count_miss(Cache* cache, size_t size) noexcept nogil:
    if not try_lock(&cache.lock):
        return
    cache.misses += 1
    if cache.misses >= 2 * cache.entries and cache.entries < MOST_ENTRIES:
        memset(entries_of(cache) + cache.entries * size, 0, cache.entries * size)
        write_flag(&cache.entries, 2 * cache.entries)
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


cdef void find_permutation(
    const World* world, const State* state, int axis, uint64_t gone, Permutation* found
) noexcept nogil:
    """Run the sort."""
    cdef End ends[2 * MAX_SHAPES]
    cdef const Axis* line = &state.axes[axis]
    cdef int first, slot, source, start, end, count = 0
    cdef bint needed
    cdef End key
    line_up(world, line, axis, gone, ends)
    sort_ends(ends, state.end_count)
    memcpy(found.slots, line.slots, sizeof(found.slots))
    found.is_involution = True
    for first in range(state.end_count):
        if tag_of(ends[first]) == first:
            continue
        slot, start, key, needed = first, count, ends[first] - tag_of(ends[first]), False
        while tag_of(ends[slot]) != slot:
            source = tag_of(ends[slot])
            needed |= not ends[slot] & HIGH_END or ends[slot] - source != key
            for end in range(MOVING_ENDS):
                if line.slots[end] == source:
                    found.slots[end], needed = slot, True
            found.swaps[count], ends[slot] = Swap(slot, source), slot
            count, slot = count + 1, source
        # Only the order of low ends ever shows, so fixed high ends that tie may stay as they are.
        count = count - 1 if needed else start
        found.is_involution &= count - start <= 1
    found.count = count
    memset(found.swaps + count, 0, CHUNK * sizeof(Swap))


cdef inline void recall(
    const World* world, const State* state, int axis, uint64_t gone, Permutation* found
) noexcept nogil:
    """As find_permutation, from the cache if it is there."""
    cdef Cache* cache = <Cache*>world.sort_cache
    cdef size_t size = entry_size(world.shape_count)
    cdef Arrangement key
    cdef uint64_t hashed
    cdef Entry* entry
    cdef uint32_t seen
    cdef int first = CHUNK
    memcpy(&key.places, state.axes[axis].places, sizeof(uint64_t))
    memcpy(&key.slots, state.axes[axis].slots, sizeof(uint64_t))
    key.gone, key.slots = gone, key.slots | axis << 14 | (state.axes[axis].unsorted != 0) << 15
    hashed = (gone + key.slots * GOLDEN + key.places * SILVER) * GOLDEN
    entry = <Entry*>(entries_of(cache) + (hashed >> 52 & (read_flag(&cache.entries) - 1)) * size)
    seen = begin_read(&entry.lock)
    if memcmp(&entry.arrangement, &key, sizeof(Arrangement)) == 0:
        memcpy(found, &entry.permutation, permutation_size(CHUNK))
        while first < min(found.count, state.end_count):  # a count that is being written may be anything
            memcpy(found.swaps + first, entry.permutation.swaps + first, CHUNK * sizeof(Swap))
            first += CHUNK
        if end_read(&entry.lock, seen):
            return
    find_permutation(world, state, axis, gone, found)
    count_miss(cache, size)
    if begin_write(&entry.lock):
        entry.arrangement = key
        memcpy(&entry.permutation, found, permutation_size(found.count + CHUNK))
        end_write(&entry.lock)


cdef inline void make_swaps(uint16_t* ends, const Swap* swaps, int count, int mask) noexcept nogil:
    """A `mask` of 0 makes none, with no branch."""
    cdef int index, first, second
    for index in range(count):
        first, second = swaps[index].first & mask, swaps[index].second & mask
        ends[first], ends[second] = ends[second], ends[first]


cdef void repeat_cycles(State* state, int axis, const Permutation* permutation, uint32_t times) noexcept nogil:
    cdef const Swap* swaps = &permutation.swaps[0]
    cdef int last, first = 0
    for last in range(1, permutation.count + 1):
        if last == permutation.count or swaps[last].first != swaps[last - 1].second:
            for _ in range(times % <uint32_t>(last - first + 1)):
                make_swaps(ends_of(state, axis), swaps + first, last - first, -1)
            first = last
    find_slots(state, axis)


cdef inline void apply_sorts(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil:
    cdef Permutation permutation
    cdef uint16_t* ends = ends_of(state, axis)
    cdef int first = CHUNK, odd = -<int>(times & 1)
    cdef uint64_t slots, moved
    recall(world, state, axis, gone, &permutation)
    ensure(permutation.count < state.end_count)
    if (times > 1) & (permutation.is_involution == 0):
        repeat_cycles(state, axis, &permutation, times)
        return
    make_swaps(ends, permutation.swaps, CHUNK, odd)
    while first < permutation.count:
        make_swaps(ends, permutation.swaps + first, CHUNK, odd)
        first += CHUNK
    memcpy(&slots, state.axes[axis].slots, sizeof(slots))
    memcpy(&moved, permutation.slots, sizeof(moved))
    slots ^= (slots ^ moved) & <int64_t>odd
    memcpy(state.axes[axis].slots, &slots, sizeof(slots))


cdef void sort_once(const World* world, State* state, int axis) noexcept nogil:
    apply_sorts(world, state, axis, state.taken, 1)


cdef void sort_again(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil:
    apply_sorts(world, state, axis, gone, times)
