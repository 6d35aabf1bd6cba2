# What a learner sees of a level. docs/reinforcement-learning.md gives the layouts.

from libc.stdint cimport uint64_t, uint8_t

from gfcore_ext.physics.types cimport World
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    BODY_SIZE = 9
    RAYS = 16
    NEAREST = 4  # diamonds
    VECTOR_SIZE = BODY_SIZE + 2 + 3 * NEAREST + RAYS  # a partner's body may follow

cdef enum:  # channels; the partner's is optional
    TERRAIN, DIAMONDS, SELF, PARTNER

cdef struct Moment:  # a state, from either engine
    const float* row  # of a trace
    uint64_t taken
    int frame

cdef struct View:  # a level, for one character
    const World* world
    int who  # CIRCLE or RECTANGLE
    bint paired  # the other character is shown too
    bint as_grid
    bint sensors_only  # angles and spins are taken to be 0, as the game hides them
    int cell, rows, columns  # of a grid: the side of a cell in pixels, and how many there are
    int size  # of one observation, in bytes
    float ray_slopes[2][RAYS]  # the reciprocals of each ray's x and y
    uint8_t* terrain  # a grid observation with nothing else on it


cdef class Observer:
    cdef CompiledWorld world  # keeps view.world alive
    cdef View view

    cdef paint_terrain(self)


cdef void observe(const View* view, Moment moment, uint8_t* out) noexcept nogil
