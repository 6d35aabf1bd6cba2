# Cuts long stepping into slices of time, so that Ctrl-C is noticed however dear a frame is.

from libc.math cimport INFINITY

from gfcore_ext.core.clock cimport Deadline, deadline_after, deadline_passed, now

cdef extern from *:
    const double SLICE_SECONDS "0.01"

cdef enum:
    FIRST_SLICE = 128  # frames
    LONGEST_SLICE = 6144  # since cheap frames in flight may be followed by dear ones

cdef struct Pace:
    int frames  # to play in the next slice
    double slice_started
    Deadline deadline


cdef inline Pace start_pace() noexcept nogil:
    cdef Pace pace
    pace.deadline = deadline_after(INFINITY)
    pace.frames, pace.slice_started = FIRST_SLICE, pace.deadline.started
    return pace


cdef inline bint end_slice(Pace* pace, Py_ssize_t frames) noexcept nogil:
    """Size the next slice from this one's frames. True after Ctrl-C, whose exception is then pending."""
    cdef double time = now(), rate = frames / (time - pace.slice_started + 1e-9)
    pace.frames, pace.slice_started = 1 + <int>min(rate * SLICE_SECONDS, <double>LONGEST_SLICE), time
    return deadline_passed(&pace.deadline)
