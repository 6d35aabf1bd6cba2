# The fixed ends of a level along each axis, sorted once.

from gfcore_ext.physics.types cimport Ruler, World

# Fill world.rulers[axis] from world.ends[axis]. It must be freed even after an error.
cdef int make_ruler(World* world, int axis) except -1
cdef void free_ruler(Ruler* ruler) noexcept
