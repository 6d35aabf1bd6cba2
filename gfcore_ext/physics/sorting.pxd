# The game's sort, whose handling of ties decides the order of pairs.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

# One end of a shape's bounds, packed so that one integer comparison orders two. From the top: 32 bits that rise with
# its value, HIGH_END, 15 bits for its number (2 * shape + 1 if it is the high end), and 16 that the caller may use.
ctypedef int64_t End

cdef extern from *:
    const End HIGH_END "0x80000000LL"


cdef void sort_ends(End* ends, int count) noexcept nogil


cdef inline End pack_end(float value, int number) noexcept nogil:
    cdef int32_t bits
    memcpy(&bits, &value, sizeof(float))
    return <End>(-(bits & 0x7FFFFFFF) if bits < 0 else bits) * 2 * HIGH_END + (number & 1) * HIGH_END + (number << 16)


cdef inline int number_of(End end) noexcept nogil:
    return end >> 16 & 0x7FFF


cdef inline int tag_of(End end) noexcept nogil:
    return end & 0xFFFF
