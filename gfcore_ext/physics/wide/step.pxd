# The beginning and the end of a substep in SIMD lanes. Between them come sweep.pxd, contacts.pxd and solver.pxd.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.wide.tables cimport Wide

# Pose the character, and set `crossed`.
cdef void watch_windows(Wide* wide) noexcept nogil

# Put the block's contacts in the order of the pair list.
# Nothing that lasts has changed so far, so a state may still leave the lanes and do this substep alone.
cdef void order_contacts(Wide* wide) noexcept nogil

# After the solver: keep the impulses, wrap and push.
# Returns the lanes whose angle is too far out to wrap, and is left as it was.
cdef uint64_t finish_substep(Wide* wide) noexcept nogil
