"""A growing binary min-heap. Equal keys leave oldest first, so searches are deterministic."""

from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free, realloc

from gfcore_ext.core.platform cimport ensure


cdef struct HeapEntry:
    double key
    uint32_t rank  # breaks ties: the lower leaves first
    int32_t item


cdef struct Heap:  # all zeros is an empty heap; heap_free releases it
    HeapEntry* entries
    Py_ssize_t size
    Py_ssize_t capacity
    uint32_t pushed


cdef inline Heap empty_heap() noexcept nogil:
    return Heap(NULL, 0, 0, 0)


cdef inline void heap_clear(Heap* heap) noexcept nogil:
    heap.size = heap.pushed = 0


cdef inline void heap_free(Heap* heap) noexcept nogil:
    free(heap.entries)
    heap[0] = empty_heap()


cdef inline bint heap_reserve(Heap* heap, Py_ssize_t capacity) noexcept nogil:
    """Make room for `capacity` entries, so that pushing that many cannot fail. False if memory ran out."""
    if capacity <= heap.capacity:
        return True
    cdef HeapEntry* entries = <HeapEntry*>realloc(heap.entries, capacity * sizeof(HeapEntry))
    if entries == NULL:
        return False
    heap.entries, heap.capacity = entries, capacity
    return True


cdef inline bint precedes(HeapEntry a, HeapEntry b) noexcept nogil:
    return (a.key < b.key) | ((a.key == b.key) & (a.rank < b.rank))


cdef inline void heap_lift(Heap* heap, Py_ssize_t hole, HeapEntry entry) noexcept nogil:
    while hole > 0 and precedes(entry, heap.entries[(hole - 1) >> 1]):
        heap.entries[hole] = heap.entries[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap.entries[hole] = entry


cdef inline bint heap_push_ranked(Heap* heap, double key, uint32_t rank, int32_t item) noexcept nogil:
    """Push with the caller's own tie-break. False if memory ran out."""
    if heap.size == heap.capacity and not heap_reserve(heap, 2 * heap.capacity + 64):
        return False
    heap.size += 1
    heap_lift(heap, heap.size - 1, HeapEntry(key, rank, item))
    return True


cdef inline bint heap_push(Heap* heap, double key, int32_t item) noexcept nogil:
    """False if memory ran out."""
    heap.pushed += 1
    return heap_push_ranked(heap, key, heap.pushed, item)


cdef inline HeapEntry heap_pop(Heap* heap) noexcept nogil:
    """Remove the least entry. The heap must not be empty."""
    cdef HeapEntry* entries = heap.entries
    cdef HeapEntry least = entries[0]
    cdef Py_ssize_t hole = 0, child = 1
    ensure(heap.size > 0)
    heap.size -= 1
    # The last entry nearly always belongs near the bottom, so sink the hole all the way and lift the entry from there.
    while child < heap.size:
        child += precedes(entries[child + 1], entries[child])
        entries[hole] = entries[child]
        hole, child = child, 2 * child + 1
    heap_lift(heap, hole, entries[heap.size])
    return least
