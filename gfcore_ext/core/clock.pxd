"""A monotonic clock, and deadlines that also notice Ctrl-C from code that has released the GIL."""

cdef extern from "gfcore_ext/core/platform.h" nogil:
    double now "gf_now" ()  # seconds since an arbitrary moment; a reading costs tens of nanoseconds


cdef extern from * nogil:
    """
    /* Runs Python's signal handlers. An exception that one raises stays pending on this thread. */
    static inline int gfcore_signal_raised(void) {
        PyGILState_STATE held = PyGILState_Ensure();
        int raised = PyErr_CheckSignals() < 0;
        PyGILState_Release(held);
        return raised;
    }
    #define GFCORE_POLL_SECONDS 0.05
    """
    bint signal_raised "gfcore_signal_raised" ()
    const double POLL_SECONDS "GFCORE_POLL_SECONDS"


cdef struct Deadline:
    double started    # on the clock of now()
    double end        # may be infinite
    double next_poll  # when to look for Ctrl-C next, which takes the GIL; infinite for never
    bint interrupted  # an exception is pending: call raise_if_interrupted before any other Python code


cdef inline Deadline deadline_after(double seconds) noexcept nogil:
    cdef Deadline deadline
    deadline.started = now()
    deadline.end = deadline.started + seconds
    deadline.next_poll = deadline.started + POLL_SECONDS
    deadline.interrupted = False
    return deadline


cdef inline bint deadline_passed(Deadline* deadline) noexcept nogil:
    """Whether to stop, because time is up or the user pressed Ctrl-C."""
    cdef double time = now()
    if time >= deadline.next_poll and not deadline.interrupted:
        deadline.next_poll = time + POLL_SECONDS
        deadline.interrupted = signal_raised()
    return deadline.interrupted or time >= deadline.end


cdef inline int raise_if_interrupted(const Deadline* deadline) except -1:
    return -1 if deadline.interrupted else 0
