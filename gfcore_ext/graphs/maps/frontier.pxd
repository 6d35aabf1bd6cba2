"""A priority queue for keys that never fall, and never run far ahead of the least: a ring of buckets before a heap.

Only the first bucket is kept in order, so the heap stays small. Keys equal to the least skip even that, on a stack.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport bit, lowest_bit
from gfcore_ext.core.heap cimport Heap, HeapEntry, heap_free, heap_pop, heap_push_ranked

cdef extern from *:
    """
    #define GFCORE_KEY_ROUNDING (1 + 1e-14)
    """
    const double ROUNDING "GFCORE_KEY_ROUNDING"  # sums within this ratio differ only by the order of their terms

cdef enum:
    BUCKETS = 64  # a bit of a word for each
    EMPTY = -1


cdef struct Frontier:
    double least_key  # that of the item last taken
    double buckets_per_key
    int64_t first     # the number of the bucket that is in the heap
    uint64_t filled   # bit i is set if bucket first + i holds anything
    uint32_t rank     # counts down, so that the newest of equal keys leaves first
    bint failed       # memory ran out
    Array ties
    Heap heap
    Array ring[BUCKETS]


cdef inline void frontier_begin(Frontier* frontier, double least_key, double lead) noexcept nogil:
    """No key that is pushed may exceed the least by more than `lead`."""
    memset(frontier, 0, sizeof(Frontier))
    frontier.least_key = least_key
    if lead > 0 and BUCKETS / lead < INFINITY:
        frontier.buckets_per_key = (BUCKETS - 2) / lead
    frontier.first = <int64_t>(least_key * frontier.buckets_per_key)


cdef inline void frontier_free(Frontier* frontier) noexcept nogil:
    cdef int index
    array_free(&frontier.ties)
    heap_free(&frontier.heap)
    for index in range(BUCKETS):
        array_free(&frontier.ring[index])


cdef inline size_t frontier_bytes(const Frontier* frontier) noexcept nogil:
    cdef size_t entries = frontier.heap.capacity
    cdef int index
    for index in range(BUCKETS):
        entries += frontier.ring[index].capacity
    return (entries + frontier.ties.capacity) * sizeof(HeapEntry)


cdef inline void frontier_push(Frontier* frontier, double key, int32_t item) noexcept nogil:
    cdef int64_t ahead = min(<int64_t>(key * frontier.buckets_per_key) - frontier.first, BUCKETS - 1)
    cdef Array* entries = &frontier.ties
    frontier.rank -= 1
    if key > frontier.least_key * ROUNDING:
        if ahead <= 0:
            frontier.failed |= not heap_push_ranked(&frontier.heap, key, frontier.rank, item)
            return
        entries = &frontier.ring[(frontier.first + ahead) & (BUCKETS - 1)]
        frontier.filled |= bit(ahead)
    cdef HeapEntry* entry = <HeapEntry*>array_append(entries, sizeof(HeapEntry))
    if entry == NULL:
        frontier.failed = True
    else:
        entry[0] = HeapEntry(key=key, rank=frontier.rank, item=item)


cdef inline int32_t frontier_pop(Frontier* frontier, const uint8_t* marks, uint8_t done) noexcept nogil:
    """Remove an item with the least key. EMPTY if there is none, or if memory has run out.

    Items whose mark has the bit `done` may be dropped unseen.
    """
    cdef Array* bucket
    cdef const HeapEntry* waiting
    cdef int ahead
    if frontier.ties.count:
        frontier.ties.count -= 1
        return (<HeapEntry*>frontier.ties.items)[frontier.ties.count].item
    while not frontier.heap.size and frontier.filled:
        ahead = lowest_bit(frontier.filled)
        frontier.first, frontier.filled = frontier.first + ahead, (frontier.filled >> ahead) - 1
        bucket = &frontier.ring[frontier.first & (BUCKETS - 1)]
        for waiting in (<HeapEntry*>bucket.items)[:bucket.count]:
            if not marks[waiting.item] & done:
                frontier.failed |= not heap_push_ranked(&frontier.heap, waiting.key, waiting.rank, waiting.item)
        bucket.count = 0
    if frontier.failed or not frontier.heap.size:
        return EMPTY
    cdef HeapEntry entry = heap_pop(&frontier.heap)
    frontier.least_key = entry.key
    return entry.item
