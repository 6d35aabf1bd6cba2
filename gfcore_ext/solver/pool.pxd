# The best runs found so far: see pool.pyx.

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.core.array cimport Array

cdef enum:
    MAX_SOLUTIONS = 12

cdef struct Merit:
    int progress       # targets achieved
    int cost           # the last frame, with any charges for risk
    int fragility      # the part of those that is for failing a stress test
    uint64_t family    # names the first search that it descends from
    int polish         # searches that have tried to improve its family
    uint64_t taken     # the diamonds that are gone at its end

cdef struct Solution:
    Merit merit
    Array moves        # a byte a frame, from the start of the problem

cdef struct ElitePool:  # all zeros is an empty one; release it with free_pool
    Solution solutions[MAX_SOLUTIONS]  # the best first. All achieve as many targets.
    int count
    Array committed    # moves that are played or promised. Every solution agrees with them, as far as it goes.
    int changes


cdef void free_pool(ElitePool* pool) noexcept nogil
cdef void clear_pool(ElitePool* pool) noexcept nogil
cdef void offer(ElitePool* pool, const uint8_t* moves, int count, Merit merit) noexcept nogil
cdef void merge(ElitePool* pool, const ElitePool* other) noexcept nogil
cdef void commit(ElitePool* pool, const uint8_t* moves, int count) noexcept nogil  # after those that are committed
cdef bint agrees(const ElitePool* pool, const Array* moves) noexcept nogil


cdef inline uint8_t* bytes_of(const Array* moves) noexcept nogil:
    return <uint8_t*>moves.items


cdef inline int best_progress(const ElitePool* pool) noexcept nogil:
    return pool.solutions[0].merit.progress if pool.count else -1


cdef bint copy_moves(Array* moves, const uint8_t* source, int count) noexcept nogil  # in place of those that it holds
cdef bint add_moves(Array* moves, const uint8_t* source, int count) noexcept nogil   # these are False if memory ran out
