# Makes the solver's searches wary: see caution.pyx.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport State, World
from gfcore_ext.physics.world cimport CompiledWorld
from gfcore_ext.control.trajectory cimport Trajectory
from gfcore_ext.control.distance cimport Snapshot
from gfcore_ext.solver.search cimport MAX_WAVE

cdef struct Probe:
    # One stride under test.
    State* twins[3]      # disturbed one way, the other way, and not at all
    Snapshot start
    bint tested
    double risk          # in frames


cdef class RobustnessCheck:
    cdef CompiledWorld owner
    cdef const World* world
    cdef double margin
    cdef Trajectory course               # to rejoin; may be None
    cdef int barred, allowed
    cdef bint taken                  # by a search
    cdef char* memory
    cdef Stepper* stepper            # the search's own, during a wave
    cdef Probe probes[MAX_WAVE]
    cdef Job queue[3 * MAX_WAVE]
    cdef int queued
    cdef uint8_t no_move
    cdef int frames                  # simulated for this wave's twins

    cdef void note_start(self, int index, const State* state) noexcept nogil
    # Charge, refuse or finish the strides that the jobs have just played. Returns the frames that this took.
    cdef int vet(self, Stepper* stepper, const Job* jobs, int count, int bound) noexcept nogil
    cdef void test_strides(self, const Job* jobs, int count) noexcept nogil
    cdef void test_jumps(self, const Job* jobs, int count) noexcept nogil
    cdef void queue_idle(self, State* state, int frames) noexcept nogil
    cdef bint play_queue(self) noexcept nogil
    cdef void rejoin(self, State* state, int bound) noexcept nogil
