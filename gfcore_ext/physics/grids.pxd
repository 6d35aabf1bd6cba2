# The signed distance grids of a level's boxes: see "Shapes" in docs/physics.md.

from gfcore_ext.physics.types cimport Grid, World

# The layout of the grid of a circle of each radius, from CIRCLE_RADIUS on. Every world's nodes begin with theirs.
cdef const Grid* circle_grids() noexcept nogil

# Lay each box's grid, whose `cell` is set or 0, and fill in world.nodes. Returns how many floats that holds.
cdef Py_ssize_t build_grids(World* world) except -1
