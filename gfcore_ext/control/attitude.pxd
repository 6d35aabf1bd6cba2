# Estimates the rectangle's angle and spin, which no sensor gives: see attitude.pyx.

from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport Character
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    PARTICLES = 24

cdef struct Particle:
    float angle, spin
    float doubt          # how badly it has foretold the readings, the latest counting most


cdef class AttitudeFilter:
    cdef CompiledWorld owner
    cdef Random random
    cdef Stepper* stepper
    cdef char* states
    cdef Job jobs[PARTICLES]
    cdef Particle particles[PARTICLES]      # the best first

    cdef double weigh(self, const Character* seen, double noise) noexcept nogil
    cdef void renew(self, const Character* seen, double surprise) noexcept nogil
