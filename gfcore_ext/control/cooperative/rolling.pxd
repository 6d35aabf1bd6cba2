from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport Intent, Zone
from gfcore_ext.control.cooperative.plan cimport Plan
from gfcore_ext.control.cooperative.situation cimport Situation

cdef enum:
    ROLL_BRAKING = 115     # px/s², with some to spare
    WAITING_BRAKING = 200  # the rectangle's


# The circle's move while it is on a platform or is to come down on one. Writes what the rectangle wants, unless that
# is busy with a task of its own.
cdef int roll_on(const Situation* now, Plan* plan, uint64_t wanted, Intent* intent) noexcept nogil

# Where the rectangle should head instead of `post`, so as to keep out of a zone. `side` is 0 if it may choose one.
cdef double give_way(const Situation* now, double post, Zone zone, int side) noexcept nogil
