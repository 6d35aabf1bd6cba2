# The simulator for callers that hold no GIL and cannot be trusted with a bare State*. gfcore.physics.jit wraps these.
# A state travels with its `busy` flag, which is set while any thread writes to it.

from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.physics.types cimport State, World

cpdef enum:  # refusals
    BUSY = -1
    OTHER_LEVEL = -2
    BAD_MOVE = -3
    BAD_FRAMES = -4

# With the GIL: between Python objects and pointers, which last as long as the object. `fields` receives two pointers.
cdef int open_world(void* world, void** fields) except -1  # the World, and its first state
cdef int open_state(void* state, void** fields) except -1  # the State, and its flag
cdef int fill_state(void* empty, void* state, void* busy) except -1

# These change nothing if they return a refusal. Otherwise `step` returns the frames played, and the others 0.
cdef int step(
    const World* world, State* state, int* busy, int64_t circle_move, int64_t rectangle_move, int64_t frames
) noexcept nogil
cdef int restore(State* state, int* busy, const State* source, const int* source_busy) noexcept nogil

# Copies into `size_of(source)` bytes that are no state yet. `source_busy` may be NULL for a state that never changes.
cdef int duplicate(void* memory, const State* source, const int* source_busy) noexcept nogil

cdef int size_of(const State* state) noexcept nogil
cdef int frame_of(const State* state) noexcept nogil
cdef int status_of(const State* state) noexcept nogil
cdef uint64_t taken_of(const State* state) noexcept nogil
cdef float column_of(const State* state, int column) noexcept nogil  # of its row; 0 past the end
cdef void row_of(const State* state, float* row) noexcept nogil
