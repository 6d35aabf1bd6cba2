from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport Intent
from gfcore_ext.control.cooperative.plan cimport Plan
from gfcore_ext.control.cooperative.situation cimport Situation


# The circle's move while it is on the rectangle or is to come down on it. Writes what the rectangle wants.
cdef int ride(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil
