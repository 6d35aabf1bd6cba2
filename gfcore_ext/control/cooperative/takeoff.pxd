from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport Zone
from gfcore_ext.control.cooperative.plan cimport Plan
from gfcore_ext.control.cooperative.situation cimport Situation
from gfcore_ext.graphs.circle.flight cimport Motion


# Whether to jump on this frame for the plan's move. `arrived` says that the circle is at the planned take-off.
cdef bint should_jump(const Situation* now, Plan* plan, uint64_t wanted, bint arrived) noexcept nogil

# Whether the plan's jump would work after `seconds` at the circle's present speed, from a surface at `top`.
cdef bint would_work(const Situation* now, const Plan* plan, uint64_t wanted, double seconds, double top) noexcept nogil

# Switch to whichever of the plan's options is now the quickest from this place and speed.
cdef void reconsider(const Situation* now, Plan* plan, double x, double vx, double rate) noexcept nogil

# Find how far the take-offs of a narrow jump really go, since the graph tries only a few, and aim at their middle.
cdef void centre_takeoff(const Situation* now, Plan* plan) noexcept nogil

# Whether a jump now would clear the rectangle, and land safely on the same platform.
cdef bint can_hop(const Situation* now) noexcept nogil

# The x that a rising circle passes while it is level with the rectangle.
cdef Zone passing_zone(const Situation* now, Motion motion, bint jumps_again) noexcept nogil
cdef Zone rising_zone(const Situation* now, const Plan* plan) noexcept nogil  # of its present flight
