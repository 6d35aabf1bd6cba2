# Carries out one leg, frame by frame.

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.control.circle.plan cimport Plan
from gfcore_ext.control.navigator cimport LegStatus
from gfcore_ext.graphs.circle.graph cimport CircleGraph
from gfcore_ext.physics.types cimport State

cdef enum:
    VARIANTS = 12

cdef void vary_plan(Plan* plan, int variant) noexcept nogil

cdef LegStatus steer_plan(
    CircleGraph graph, Plan* plan, const State* state, uint64_t taken, uint8_t* move
) noexcept nogil
