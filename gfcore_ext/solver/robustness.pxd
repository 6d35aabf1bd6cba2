# Margin for the searches: see robustness.pyx.

from libc.stdint cimport uint8_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.control.snapshot cimport Snapshot
from gfcore_ext.core.array cimport Array
from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport State

cdef enum:
    MAX_WAVE = 128       # candidates stepped in one call

cdef struct Probe:
    # One stride under test.
    State* twins[3]      # disturbed one way, the other way, and not at all
    Snapshot start
    bint tested
    bint rejected
    double risk          # in frames


cdef class RobustnessCheck:
    cdef const Problem* problem
    cdef double margin               # the twins' offset, in pixels
    cdef double frames_per_frame     # about how many a search simulates for each of its own
    cdef Array states
    cdef Stepper* stepper            # the search's own, during a check
    cdef Probe probes[MAX_WAVE]
    cdef Job queue[3 * MAX_WAVE]
    cdef int queued
    cdef uint8_t no_move
    cdef int frames                  # simulated in this check

    cdef bint start(self, const Problem* problem, double margin) noexcept nogil  # False if memory ran out
    cdef void note_starts(self, const Job* jobs, int count) noexcept nogil
    # Fill in the probes of the jobs, which have been played since. Returns the frames that this took.
    cdef int check(self, Stepper* stepper, const Job* jobs, int count) noexcept nogil
    cdef void test_strides(self, const Job* jobs, int count) noexcept nogil
    cdef void test_jumps(self, const Job* jobs, int count) noexcept nogil
    cdef void queue_idle(self, State* state, int frames) noexcept nogil
    cdef bint play_queue(self) noexcept nogil
