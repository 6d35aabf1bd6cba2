"""The one growable array. It holds items of any one type, whose size each call is told."""

from libc.stdlib cimport free, realloc

from gfcore_ext.core.platform cimport ensure

cdef enum:
    FIRST_CAPACITY = 64
    MAX_ITEMS = 1 << 30


cdef struct Array:  # all zeros is an empty array; array_free releases it
    void* items     # moves when the array grows
    int count, capacity
    bint failed     # room was refused at some time, so a builder may add freely and check once at the end


cdef inline Array empty_array() noexcept nogil:
    return Array(NULL, 0, 0, False)


cdef inline void array_free(Array* array) noexcept nogil:
    free(array.items)
    array[0] = empty_array()


cdef inline bint array_reserve(Array* array, Py_ssize_t capacity, size_t item_size) noexcept nogil:
    """Make room for `capacity` items in all. False if memory ran out, which leaves the items as they were."""
    cdef void* items = NULL
    if capacity <= array.capacity:
        return True
    if capacity <= MAX_ITEMS:
        items = realloc(array.items, capacity * item_size)
    if items == NULL:
        array.failed = True
        return False
    array.items, array.capacity = items, <int>capacity
    return True


cdef inline void* array_extend(Array* array, int count, size_t item_size) noexcept nogil:
    """Add `count` items for the caller to fill in, and return the first. NULL if memory ran out."""
    cdef Py_ssize_t needed = <Py_ssize_t>array.count + count
    ensure(count >= 0)
    if needed >= array.capacity and not array_reserve(array, needed + array.count + FIRST_CAPACITY, item_size):
        return NULL
    array.count += count
    return <char*>array.items + (array.count - count) * item_size


cdef inline void* array_append(Array* array, size_t item_size) noexcept nogil:
    return array_extend(array, 1, item_size)
