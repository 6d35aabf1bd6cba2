# Public header: stepping one state, by "A frame" in docs/physics.md.
#
# The state must belong to the world. Each call stops when the state is no longer RUNNING, and returns the number of
# frames that it finished.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.types cimport State, World

# Hold one move for each character.
cdef int advance(const World* world, State* state, int circle_move, int rectangle_move, int frames) noexcept nogil

# Play one move a frame. Unless `rows` is NULL, it gets ROW_SIZE floats for each frame finished.
cdef int play(
    const World* world, State* state, const uint8_t* circle_moves, const uint8_t* rectangle_moves, int frames,
    float* rows,
) noexcept nogil
