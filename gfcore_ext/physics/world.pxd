# Public header: a level, ready to simulate. `Simulator.world` is a CompiledWorld.

from gfcore_ext.physics.types cimport Grid, State, World

# The layout of the grid of a circle whose radius is from CIRCLE_RADIUS to MAX_RADIUS.
cdef const Grid* circle_grid(int radius) noexcept nogil


cdef class CompiledWorld:
    cdef World world
    cdef State* first    # the state at the start of the level
    cdef readonly Py_ssize_t nbytes
