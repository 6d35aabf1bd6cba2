from gfcore_ext.control.cooperative.feedback cimport Intent, Setpoint
from gfcore_ext.control.cooperative.plan cimport Plan
from gfcore_ext.control.cooperative.situation cimport Situation
from gfcore_ext.core.constants cimport CIRCLE_RADIUS
from gfcore_ext.graphs.cooperative.flights cimport PASSING_MARGIN
from gfcore_ext.graphs.cooperative.places cimport Place


# What the rectangle wants while it has no task. `place` is the circle's platform, and `aim` where that is heading.
cdef Intent stand_by(const Situation* now, const Plan* plan, const Place* place, double aim) noexcept nogil

# Change what the rectangle wants, if it would run into a circle that is on its way up.
cdef void let_rise(const Situation* now, const Plan* plan, Intent* intent) noexcept nogil

# Keep the circle out of the way of the rectangle's task, both along its ledge and where it will come down.
cdef Setpoint stand_clear(const Situation* now, const Plan* plan, const Place* place, Setpoint setpoint) noexcept nogil

# The circle's move when the two are on one floor: it rolls, but hops over the rectangle or stays behind it.
cdef int share_floor(const Situation* now, Plan* plan, Setpoint setpoint, double partner_aim) noexcept nogil

# Whether the rectangle must brake for the circle, whatever its task.
cdef bint is_ramming(const Situation* now, const Plan* plan) noexcept nogil


cdef inline double clearance(const Situation* now) noexcept nogil:
    """Between the centres of two that pass each other."""
    return now.rectangle.width / 2 + CIRCLE_RADIUS + PASSING_MARGIN
