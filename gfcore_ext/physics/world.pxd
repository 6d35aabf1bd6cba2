# A level, ready to simulate.

from gfcore_ext.physics.types cimport Grid, State, World

# The layout of the grid of a circle whose radius is from MIN_RADIUS to MAX_RADIUS.
cdef const Grid* circle_grid(int radius) noexcept nogil


cdef class CompiledWorld:
    cdef World world
    cdef State* first    # the state at the start of the level
