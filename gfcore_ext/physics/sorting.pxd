# The game's sort, whose handling of ties decides the order of pairs.

from libc.stdint cimport uint16_t

cdef struct End:
    float value
    uint16_t number    # 2 * shape + (1 if it is the high end)
    uint16_t origin    # free for the caller


cdef void sort_ends(End* ends, int count) noexcept nogil
