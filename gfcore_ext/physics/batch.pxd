# Stepping many states at once, with the same bits as stepping each alone.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from gfcore_ext.physics.lanes cimport LANES, Block
from gfcore_ext.physics.seats cimport Seats
from gfcore_ext.physics.types cimport Contacts, State, World

cdef struct Job:
    State* state                     # stepped in place; no two jobs may share one
    const uint8_t* circle_moves
    const uint8_t* rectangle_moves
    int stride                       # between one frame's move and the next: 1, or 0 to hold the first
    int frames
    float* rows                      # NULL, or room for ROW_SIZE floats a frame
    int done                         # out: frames finished

cdef struct Stepper:
    # One thread's scratch memory.
    Block blocks[2]                  # for the islands of states that are not seated, by whether they are joint
    Seats seats
    Job* jobs[LANES]
    State* states[LANES]
    uint32_t clocks[LANES]           # at the start of the frame
    int seat_at[LANES]               # the substep after which a state may next be seated
    uint64_t running                 # a bit for each lane
    Contacts contacts


cdef Stepper* new_stepper(bint wide_vectors) noexcept nogil   # NULL if out of memory; release it with free()
cdef void limit_vectors(Stepper* stepper, int widest) noexcept nogil   # in floats; the results are the same
cdef void run_jobs(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil
