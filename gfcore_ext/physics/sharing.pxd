"""How threads share a state, whether or not they hold a GIL.

A thread that changes a state claims it first, and a second is refused. Readers take no lock, so any number may copy
one state at once: each checks afterwards that no change overlapped its reading, and discards the result if one did.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from gfcore_ext.physics.types cimport State, bytes_of
from gfcore_ext.physics.validity cimport BUSY, TOO_LARGE

cdef extern from "gfcore_ext/core/platform.h" nogil:  # as in platform.pxd, for other types
    bint try_lock_byte "gf_try_lock" (char* flag)
    void unlock_byte "gf_unlock" (char* flag)
    char peek_byte "gf_peek" (const char* flag)
    uint32_t read_count "gf_load" (const uint32_t* count)
    void write_count "gf_store" (uint32_t* count, uint32_t value)
    void order_writes "gf_order_writes" ()  # no later write is seen before an earlier one

cdef enum:
    MOST_WORDS = 1 << 11
    MOST_ROOM = 8 * MOST_WORDS  # bytes: more than any state takes

cdef struct StateBuffer:  # room for any state, on the stack
    uint64_t words[MOST_WORDS]

cdef struct SharedState:
    State* data
    int room           # the bytes at `data`
    char* busy         # set during a change
    uint32_t* changes  # how many have ended


cdef inline bint begin_change(SharedState shared) noexcept nogil:
    """False if another thread is changing it."""
    cdef bint mine = try_lock_byte(shared.busy)
    order_writes()
    return mine


cdef inline void end_change(SharedState shared) noexcept nogil:
    write_count(shared.changes, shared.changes[0] + 1)
    unlock_byte(shared.busy)


cdef inline uint32_t begin_reading(SharedState shared) noexcept nogil:
    return read_count(shared.changes)


cdef inline bint end_reading(SharedState shared, uint32_t begun) noexcept nogil:
    """Whether all that was read since `begin_reading` is of one moment."""
    return not peek_byte(shared.busy) and read_count(shared.changes) == begun


cdef inline bint copy_out(SharedState source, void* memory) noexcept nogil:
    """Write at most `source.room` bytes, which are a state unless this returns False."""
    cdef uint32_t begun = begin_reading(source)
    memcpy(memory, source.data, min(bytes_of(source.data), source.room))  # in a batch, the size too may be changing
    return end_reading(source, begun)


cdef inline int copy_between(SharedState target, SharedState source) noexcept nogil:
    """Returns 0, or BUSY or TOO_LARGE, which change nothing."""
    cdef StateBuffer snapshot  # so that a change to the source cannot leave half of each in the target
    if not copy_out(source, &snapshot):
        return BUSY
    cdef int size = bytes_of(<State*>&snapshot)
    if size > target.room:
        return TOO_LARGE
    if not begin_change(target):
        return BUSY
    memcpy(target.data, &snapshot, size)
    end_change(target)
    return 0
