# Changing a state by hand, to match what the game's sensors say. Every number must be finite.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.types cimport State, World

cdef struct Placement:
    float x, y, vx, vy, angle, spin
    float width, height    # of the circle, both are twice its radius


# The size must be one that the character can have. Contacts keep their impulses, as after a morph.
cdef void place(const World* world, State* state, int who, const Placement* placement) noexcept nogil

# Make exactly these diamonds the ones taken, and this the number of frames finished.
cdef void set_progress(const World* world, State* state, uint64_t taken, int frame) noexcept nogil
