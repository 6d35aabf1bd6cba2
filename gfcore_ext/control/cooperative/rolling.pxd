from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport Intent
from gfcore_ext.control.cooperative.plan cimport Plan
from gfcore_ext.control.cooperative.situation cimport Situation


# The circle's move while it is on a platform or is to come down on one. Writes what the rectangle wants, unless that
# is busy with a task of its own.
cdef int roll_on(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil
