# Stepping many states at once, with the same bits as stepping each alone.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.lanes cimport Block
from gfcore_ext.physics.types cimport Contacts, State, World

cdef enum:
    POOL = 64    # states in flight
    KINDS = 4    # of island: one contact, two, more, and joint

cdef struct Job:
    State* state                     # stepped in place; no two jobs may share one
    const uint8_t* circle_moves
    const uint8_t* rectangle_moves
    int stride                       # between one frame's move and the next: 1, or 0 to hold the first
    int frames
    float* rows                      # NULL, or room for ROW_SIZE floats a frame
    int done                         # out: frames finished
    int substeps_left                # private

cdef struct Stepper:
    # One thread's scratch memory.
    Block blocks[KINDS]
    Contacts contacts


cdef Stepper* new_stepper(bint allow_avx2) noexcept nogil   # NULL if out of memory; release it with free()
cdef void run_jobs(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil
