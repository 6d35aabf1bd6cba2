# distutils: define_macros = GF_ALWAYS_INLINE
"""The permutations of a level's sorts, which its threads share.

Play keeps coming back to the same few arrangements, above all when a character trembles on a floor.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport malloc
from libc.string cimport memcmp, memcpy, memset

from gfcore_ext.core.platform cimport (
    CACHE_LINE, begin_read, begin_write, end_read, end_write, ensure, read_flag, try_lock, unlock, write_flag,
)
from gfcore_ext.physics.collision.permutation cimport (
    CHUNK, Permutation, Transfer, find_permutation, permutation_size, permute, permute_often,
)
from gfcore_ext.physics.types cimport ends_of

cdef extern from *:
    const uint64_t GOLDEN "0x9E3779B97F4A7C15ULL"  # odd numbers whose bits have no pattern
    const uint64_t SILVER "0x6A09E667F3BCC909ULL"

cdef enum:
    FIRST_ENTRIES = 64  # a level that is played little then touches little memory
    MOST_ENTRIES = 4096
    MOST_BYTES = 5 << 20

cdef struct Arrangement:
    uint64_t gone
    uint64_t places
    uint64_t slots   # with the axis and `unsorted` in spare bits

cdef struct Cache:
    # Room for `capacity` entries follows. The part in use doubles whenever it has missed twice for each of its entries.
    int capacity
    int entries
    int misses
    int lock     # of `misses`, and of growing

cdef struct Entry:
    Arrangement arrangement
    uint32_t lock
    Permutation permutation      # cut short


cdef inline size_t entry_size(int shape_count) noexcept nogil:
    cdef size_t size = sizeof(Entry) - sizeof(Permutation) + permutation_size(2 * shape_count + CHUNK)
    return (size + CACHE_LINE - 1) & -CACHE_LINE


cdef inline char* entries_of(Cache* cache) noexcept nogil:
    return <char*>((<size_t>(cache + 1) + CACHE_LINE - 1) & -CACHE_LINE)


cdef inline int capacity_for(int shape_count) noexcept nogil:
    cdef int entries = MOST_ENTRIES
    while entries * entry_size(shape_count) > MOST_BYTES:
        entries //= 2
    return entries


cdef size_t sort_cache_bytes(int shape_count) noexcept nogil:
    return sizeof(Cache) + CACHE_LINE + capacity_for(shape_count) * entry_size(shape_count)


cdef char* new_sort_cache(int shape_count) noexcept nogil:
    cdef Cache* cache = <Cache*>malloc(sort_cache_bytes(shape_count))
    if cache != NULL:
        memset(cache, 0, sizeof(Cache) + CACHE_LINE + FIRST_ENTRIES * entry_size(shape_count))
        cache.capacity, cache.entries = capacity_for(shape_count), FIRST_ENTRIES
    return <char*>cache


cdef void count_miss(Cache* cache, size_t size) noexcept nogil:
    if not try_lock(&cache.lock):
        return
    cache.misses += 1
    if cache.misses >= 2 * cache.entries and cache.entries < cache.capacity:
        memset(entries_of(cache) + cache.entries * size, 0, cache.entries * size)
        write_flag(&cache.entries, 2 * cache.entries)
    cache.misses %= 2 * MOST_ENTRIES
    unlock(&cache.lock)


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
            memcpy(found.transfers + first, entry.permutation.transfers + first, CHUNK * sizeof(Transfer))
            first += CHUNK
        if end_read(&entry.lock, seen):
            return
    find_permutation(world, state, axis, gone, found)
    count_miss(cache, size)
    if begin_write(&entry.lock):
        entry.arrangement = key
        memcpy(&entry.permutation, found, permutation_size(found.count + CHUNK))
        end_write(&entry.lock)


cdef inline void apply_sorts(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil:
    cdef Permutation permutation
    cdef int odd = -<int>(times & 1)
    cdef uint64_t slots, moved
    recall(world, state, axis, gone, &permutation)
    ensure(permutation.count <= state.end_count)
    if (times > 1) & (permutation.is_involution == 0):
        permute_often(state, axis, &permutation, times)
        return
    if permutation.count <= CHUNK:
        permute(ends_of(state, axis), permutation.transfers, CHUNK, odd)
    else:
        permute(ends_of(state, axis), permutation.transfers, permutation.count, odd)
    memcpy(&slots, state.axes[axis].slots, sizeof(slots))
    memcpy(&moved, permutation.slots, sizeof(moved))
    slots ^= (slots ^ moved) & <int64_t>odd
    memcpy(state.axes[axis].slots, &slots, sizeof(slots))


cdef void sort_once(const World* world, State* state, int axis) noexcept nogil:
    apply_sorts(world, state, axis, state.taken, 1)


cdef void sort_again(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil:
    apply_sorts(world, state, axis, gone, times)
