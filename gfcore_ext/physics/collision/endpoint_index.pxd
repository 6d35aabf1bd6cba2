# The ends of the fixed shapes' bounds along each axis, sorted once for the broad phase.

from gfcore_ext.physics.types cimport EndpointIndex, World

# Fill world.endpoints[axis] from world.ends[axis], and return its bytes. It must be freed even after an error.
cdef int build_index(World* world, int axis) except -1
cdef void free_index(EndpointIndex* fixed) noexcept
