"""Sets of up to 64 things, held in one word."""

from libc.stdint cimport uint64_t

from gfcore_ext.core.platform cimport ensure


cdef extern from "gfcore_ext/core/platform.h" nogil:
    int lowest_bit "gf_lowest_bit" (uint64_t mask)  # the index of the first member; the set must not be empty
    int leading_zeros "gf_leading_zeros" (uint64_t mask)  # likewise undefined for an empty set


cdef inline uint64_t bit(int index) noexcept nogil:
    ensure(0 <= index < 64)
    return (<uint64_t>1) << index


cdef inline uint64_t low_bits(int count) noexcept nogil:
    """The set {0, ..., count - 1}, for a count from 0 to 64."""
    return bit(count) - 1 if count < 64 else ~(<uint64_t>0)


cdef inline int popcount(uint64_t mask) noexcept nogil:
    # A portable build turns the builtin into a library call, which is slower than these shifts.
    mask -= (mask >> 1) & 0x5555555555555555ULL
    mask = (mask & 0x3333333333333333ULL) + ((mask >> 2) & 0x3333333333333333ULL)
    return <int>((((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56)
