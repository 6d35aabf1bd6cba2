# Public header: stepping many states at once in SIMD lanes, with the same bits as stepping each alone.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.types cimport State, World

cdef struct Job:
    State* state                     # stepped in place; no two jobs may share one
    const uint8_t* circle_moves
    const uint8_t* rectangle_moves
    int stride                       # between one frame's move and the next: 1, or 0 to hold the first
    int frames
    float* rows                      # NULL, or room for ROW_SIZE floats a frame
    int done                         # out: frames finished

cdef struct Stepper:
    int width                        # of its vectors, in floats. One thread's scratch memory follows


cdef Stepper* new_stepper(bint wide_vectors) noexcept nogil   # NULL if out of memory; release it with free()
cdef void limit_vectors(Stepper* stepper, int widest) noexcept nogil   # in floats; the results are the same
cdef void run_jobs(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil

# Likewise for states of different levels: jobs[i] is played in worlds[i].
cdef void run_mixed_jobs(const World** worlds, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil
