# The broad phase for packed states.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.wide.pack cimport Pack

# Begin a substep. Returns the states that must leave the lanes, for what is now near them.
cdef uint64_t sweep_packed(Pack* pack) noexcept nogil
