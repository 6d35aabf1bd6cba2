# .NET's introsort, whose handling of ties decides the order of pairs: see "Order of new pairs" in docs/physics.md.

from libc.stdint cimport uint32_t

# One end of a shape's bounds, packed so that one integer comparison orders two. From the top: its place along the
# axis, HIGH_END, and a tag that is the caller's to use.
ctypedef uint32_t End

cdef enum:
    HIGH_END = 1 << 15


cdef void sort_ends(End* ends, int count) noexcept nogil


cdef inline End pack_end(int place, int number, int tag) noexcept nogil:
    return (2 * <End>place + (number & 1)) * HIGH_END + tag


cdef inline int tag_of(End end) noexcept nogil:
    return end & (HIGH_END - 1)
