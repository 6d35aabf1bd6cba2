# The broad phase for packed states.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.wide.pack cimport Pack

# Pose all the packed states, and sweep these. Any that come near what the lanes do not cover are unpacked.
cdef void sweep_packed(Pack* pack, uint64_t states) noexcept nogil
