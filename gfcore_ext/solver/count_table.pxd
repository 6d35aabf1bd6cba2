# A table from hashes to numbers, of a fixed size. When it is crowded, hashes share a slot, which only blurs a count.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport calloc
from libc.string cimport memset

from gfcore_ext.core.random cimport scramble

cdef struct Slot:
    uint32_t check
    int32_t value

cdef struct CountTable:
    Slot* slots    # release with free()
    size_t mask


cdef inline CountTable new_count_table(size_t entries) noexcept nogil:
    """Its slots are NULL if memory ran out."""
    cdef size_t size = 64
    while size < 2 * entries:
        size *= 2
    return CountTable(<Slot*>calloc(size, sizeof(Slot)), size - 1)


cdef inline void clear_count_table(CountTable* tally) noexcept nogil:
    memset(tally.slots, 0, (tally.mask + 1) * sizeof(Slot))


cdef inline int32_t* entry(CountTable* tally, uint64_t key) noexcept nogil:
    """The number for a key, which starts at 0."""
    cdef uint64_t hashed = scramble(key)
    cdef uint32_t check = <uint32_t>(hashed >> 32) | 1
    cdef Slot* slot
    cdef int step
    for step in range(16):
        slot = &tally.slots[(hashed + step) & tally.mask]
        if slot.check == 0:
            slot.check = check
        if slot.check == check:
            break
    return &slot.value
