# A table from hashes to numbers, of a fixed size. When it is crowded, hashes share a slot, which only blurs a count.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_reserve
from gfcore_ext.core.random cimport scramble

cdef enum:
    FEWEST_SLOTS = 64
    LONGEST_PROBE = 16

cdef struct Slot:
    uint32_t check
    int32_t value

cdef struct CountTable:  # reset it before use, and release `slots` with array_free
    Array slots


cdef inline bint reset_table(CountTable* table, Py_ssize_t entries) noexcept nogil:
    """Empty it, with room for so many keys. False if memory ran out."""
    cdef Py_ssize_t size = FEWEST_SLOTS
    while size < 2 * entries:
        size *= 2
    if not array_reserve(&table.slots, size, sizeof(Slot)):
        return False
    table.slots.count = size
    memset(table.slots.items, 0, size * sizeof(Slot))
    return True


cdef inline int32_t* entry(CountTable* table, uint64_t key) noexcept nogil:
    """The number for a key, which starts at 0."""
    cdef uint64_t hashed = scramble(key)
    cdef uint32_t check = <uint32_t>(hashed >> 32) | 1
    cdef Slot* slot
    cdef int step
    for step in range(LONGEST_PROBE):
        slot = <Slot*>table.slots.items + ((hashed + step) & (table.slots.count - 1))
        if slot.check == 0:
            slot.check = check
        if slot.check == check:
            break
    return &slot.value
