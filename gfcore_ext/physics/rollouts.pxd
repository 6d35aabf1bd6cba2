# Steps the states of a CompiledBatch for Python and for Numba, with every check that needs no GIL.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.pacing cimport Pace
from gfcore_ext.physics.types cimport World

cdef struct Rollout:
    # Each array has an entry or a row for every state of the batch.
    const World** worlds
    int world_stride               # 1, or 0 if the first is for all
    const uint8_t* circle_moves
    const uint8_t* rectangle_moves
    int columns                    # in a row of moves: `frames`, or 1 to hold it
    int frames
    float* rows                    # NULL, or ROW_SIZE floats a frame. A state that has ended repeats its last
    int widest                     # vector to use, in floats
    Pace* pace                     # NULL to ignore Ctrl-C
    const char* stop               # NULL, or a flag that another thread may set to stop the work


cdef class CompiledWorlds:
    cdef tuple owners
    cdef const World** worlds
    cdef Py_ssize_t count


# Step the states from `first` to before `last`. Returns 0, or one of validity.pxd's refusals, which changes nothing.
cdef int roll_out(void* batch, Py_ssize_t first, Py_ssize_t last, const Rollout* rollout) noexcept nogil
