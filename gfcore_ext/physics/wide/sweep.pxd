# The broad phase for packed states.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.wide.pack cimport Pack

# Pose all the packed states, and sweep these. Returns those that must leave the lanes, for what is now near them.
cdef uint64_t sweep_packed(Pack* pack, uint64_t states) noexcept nogil
