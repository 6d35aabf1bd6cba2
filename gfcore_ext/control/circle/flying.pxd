# Steering in the air.

from libc.stdint cimport uint8_t

from gfcore_ext.control.circle.plan cimport Moment, Plan
from gfcore_ext.control.navigator cimport LegStatus
from gfcore_ext.graphs.circle.graph cimport CircleGraph


# Whether the spin should be decided again, as it is every few frames and after any surprise. Notes that it has been.
cdef bint begin_review(Plan* plan, const Moment* now) noexcept nogil

# For a circle in the air that may still jump: whether a jump does the errand's job, and waiting would not improve it.
cdef bint jumps_best_now(CircleGraph graph, Plan* plan, const Moment* now) noexcept nogil

cdef LegStatus steer_flight(CircleGraph graph, Plan* plan, const Moment* now, uint8_t* move) noexcept nogil
