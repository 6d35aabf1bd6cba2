# The simulator for callers that hold no GIL and cannot be trusted with a bare State*. gfcore.physics.jit wraps these.
# A state travels with a pointer to its `busy` flag, which its count of changes follows: see sharing.pxd.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gfcore_ext.physics.types cimport State, World

# With the GIL: between Python objects and pointers, which last as long as the object. `fields` receives two pointers.
cdef int open_world(void* world, void** fields) except -1  # the World, and its first state
cdef int open_state(void* state, void** fields) except -1  # the State, and its flag
cdef int open_worlds(void* worlds, void** fields) except -1  # one pointer: the CompiledWorlds itself
cdef int open_batch(void* batch, void** fields) except -1  # likewise
cdef int fill_state(void* empty, void* state, void* busy) except -1

# These change nothing if they return one of validity.pxd's refusals. Otherwise `step` returns the frames played.
cdef int step(
    const World* world, State* state, char* busy, int64_t circle_move, int64_t rectangle_move, int64_t frames
) noexcept nogil
cdef int restore(State* state, char* busy, const State* source, char* source_busy) noexcept nogil

# Copies into `size_of(source)` bytes that are no state yet. `source_busy` may be NULL for a state that never changes.
cdef int duplicate(void* memory, const State* source, char* source_busy) noexcept nogil

cdef int size_of(const State* state) noexcept nogil
cdef int frame_of(const State* state) noexcept nogil
cdef int status_of(const State* state) noexcept nogil
cdef uint64_t taken_of(const State* state) noexcept nogil
cdef float column_of(const State* state, int column) noexcept nogil  # of its row; 0 past the end
cdef void row_of(const State* state, float* row) noexcept nogil
cdef int elevator_count_of(const State* state) noexcept nogil
cdef void elevators_of_state(const State* state, float* rows) noexcept nogil  # x, y, vx, vy, angle, spin of each

# Of a CompiledBatch. An index must lie within it, and each array must have an entry or a row for each of its states.
cdef Py_ssize_t count_of(void* batch) noexcept nogil
cdef int room_of(void* batch) noexcept nogil  # the bytes that read_state may write
cdef int read_state(void* batch, Py_ssize_t index, void* memory) noexcept nogil
cdef int write_state(void* batch, Py_ssize_t index, const State* source, char* source_busy) noexcept nogil
cdef int restore_batch(void* batch, void* source) noexcept nogil
cdef int rows_of(void* batch, float* rows) noexcept nogil
cdef int progress_of(void* batch, uint64_t* taken, int32_t* frames, uint8_t* statuses) noexcept nogil

# In `world`, or if that is NULL in the CompiledWorlds `worlds`. See rollouts.Rollout for the rest.
cdef int step_batch(
    const World* world, void* worlds, void* batch, const uint8_t* circle_moves, const uint8_t* rectangle_moves,
    int64_t columns, int64_t frames,
) noexcept nogil
