"""Seeded random numbers (SplitMix64): one word of state, and the same stream on every platform."""

from libc.stdint cimport uint32_t, uint64_t


cdef struct Random:
    uint64_t state  # any value is a good seed


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A one-to-one mix of a word's bits, which also serves as a hash."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline uint64_t random_bits(Random* random) noexcept nogil:
    random.state += 0x9E3779B97F4A7C15ULL
    return scramble(random.state)


cdef inline uint32_t random_below(Random* random, uint32_t limit) noexcept nogil:
    """A whole number from 0 to limit - 1."""
    return <uint32_t>(((random_bits(random) >> 32) * limit) >> 32)


cdef inline double random_unit(Random* random) noexcept nogil:
    """A number from 0 up to, but not including, 1."""
    return (random_bits(random) >> 11) * (1.0 / 9007199254740992.0)
