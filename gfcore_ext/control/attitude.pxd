# Estimates the rectangle's angle and spin, which no sensor gives: see attitude.pyx.

from libc.stdint cimport uint8_t

from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport Character, State
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    PARTICLES = 24

cdef struct Particle:
    float angle, spin
    float error          # in the readings that it has predicted, the latest counting most

cdef struct Noise:
    float place, speed   # the typical error of a reading, in px and px/s; 0 for sensors that have none


cdef class AttitudeFilter:
    cdef CompiledWorld owner
    cdef Random random
    cdef Stepper* stepper
    cdef char* states
    cdef Job jobs[PARTICLES]
    cdef Particle particles[PARTICLES]   # the best first

    cdef void reset(self, const State* state) noexcept nogil   # to be sure of its angle and spin
    # Turn the rectangle in `after`, which agrees with a reading, to the best particle. The moves led to it from
    # `before`, the last state that was refined or reset to.
    cdef void refine(
        self, const State* before, const uint8_t* circle, const uint8_t* rectangle, int frames, State* after,
        Noise noise,
    ) noexcept nogil
    cdef double weigh(self, const Character* seen, Noise noise) noexcept nogil
    cdef void resample(self, const Character* seen, double surprise) noexcept nogil
