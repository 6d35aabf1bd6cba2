"""How much work may still be done. Work that honours a budget stops when it is spent, and resumes in the next call."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t

from gfcore_ext.core.clock cimport now
from gfcore_ext.core.platform cimport read_flag


cdef struct Budget:  # with no `end`, the work done is the same on every machine
    int64_t frames         # to simulate
    int64_t steps          # of other work, each some tenths of a millisecond at most
    double end             # on the clock of now(); may be infinite
    const int* cancelled   # NULL, or a flag that another thread may set


cdef inline Budget budget_of(int64_t frames, double seconds) noexcept nogil:
    return Budget(frames=frames, steps=INT64_MAX, end=now() + seconds, cancelled=NULL)


cdef inline double seconds_left(const Budget* budget) noexcept nogil:
    return INFINITY if budget.end == INFINITY else budget.end - now()


cdef inline bint is_spent(const Budget* budget) noexcept nogil:
    return (
        budget.frames <= 0 or budget.steps <= 0 or budget.cancelled != NULL and read_flag(budget.cancelled)
        or not seconds_left(budget) > 0
    )
