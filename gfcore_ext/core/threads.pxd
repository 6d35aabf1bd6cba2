"""Locks and signals for threads that do not hold the GIL. They are Python's own, which every platform has."""

from gfcore_ext.core.platform cimport swap_flag, write_flag

cdef extern from "pythread.h" nogil:
    ctypedef void* Lock "PyThread_type_lock"
    Lock new_lock "PyThread_allocate_lock" ()  # NULL if memory ran out
    void PyThread_free_lock(Lock lock)
    int PyThread_acquire_lock(Lock lock, int wait)
    int PyThread_acquire_lock_timed(Lock lock, long long microseconds, int interruptible)
    void release "PyThread_release_lock" (Lock lock)

cdef struct Signal:  # wakes one waiter, now or when it next waits
    Lock lock        # held for as long as the signal is not raised
    int raised


cdef inline void acquire(Lock lock) noexcept nogil:
    PyThread_acquire_lock(lock, True)


cdef inline void free_lock(Lock lock) noexcept nogil:
    if lock != NULL:
        PyThread_free_lock(lock)


cdef inline Signal new_signal() noexcept nogil:
    """Its lock is NULL if memory ran out."""
    cdef Signal signal = Signal(new_lock(), False)
    if signal.lock != NULL:
        acquire(signal.lock)
    return signal


cdef inline void raise_signal(Signal* signal) noexcept nogil:
    if not swap_flag(&signal.raised, True):
        release(signal.lock)


cdef inline void wait_for(Signal* signal, double seconds) noexcept nogil:
    if seconds > 0 and PyThread_acquire_lock_timed(signal.lock, <long long>(1e6 * min(seconds, 1.0)), False):
        write_flag(&signal.raised, False)


cdef inline void free_signal(Signal* signal) noexcept nogil:
    if signal.lock != NULL:
        raise_signal(signal)
    free_lock(signal.lock)
