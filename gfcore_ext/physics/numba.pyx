"""Steps, copies and reads states for Numba, with the checks that Python callers get."""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.rollouts cimport CompiledWorlds, Rollout, roll_out
from gfcore_ext.physics.sharing cimport SharedState, StateBuffer, begin_change, copy_between, copy_out, end_change
from gfcore_ext.physics.states cimport (
    CompiledBatch, CompiledState, copy_batch, length_of, read_progress, read_rows, shared_at,
)
from gfcore_ext.physics.types cimport FLATTER, ROW_SIZE, bytes_of, elevators_of, write_row
from gfcore_ext.physics.validity cimport BAD_FRAMES, BAD_MOVE, BUSY, OTHER_COUNT, OTHER_LEVEL, belongs, same_level
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    ELEVATOR_COLUMNS = 6  # the first floats of a Body


cdef inline SharedState shared_of(const State* state, char* busy) noexcept nogil:
    return SharedState(<State*>state, bytes_of(state), busy, <uint32_t*>busy + 1)


cdef int open_world(void* world, void** fields) except -1:
    cdef CompiledWorld compiled = <CompiledWorld?><object>world
    fields[0], fields[1] = &compiled.world, compiled.first
    return 0


cdef int open_state(void* state, void** fields) except -1:
    cdef CompiledState compiled = <CompiledState?><object>state
    fields[0], fields[1] = compiled.open(), &compiled.busy
    ensure(shared_of(compiled.data, &compiled.busy).changes == &compiled.changes)
    return 0


cdef int open_worlds(void* worlds, void** fields) except -1:
    cdef CompiledWorlds compiled = <CompiledWorlds?><object>worlds
    fields[0] = <void*>compiled
    return 0


cdef int open_batch(void* batch, void** fields) except -1:
    cdef CompiledBatch compiled = <CompiledBatch?><object>batch
    if length_of(batch) == 0:
        raise compiled.Error("the batch is empty")
    fields[0] = <void*>compiled
    return 0


cdef int fill_state(void* empty, void* state, void* busy) except -1:
    cdef StateBuffer snapshot
    if duplicate(&snapshot, <State*>state, <char*>busy):
        raise (<object>empty).Error("the state is being stepped by another thread")
    return (<CompiledState?><object>empty).fill(<State*>&snapshot, size_of(<State*>state))


cdef int step(
    const World* world, State* state, char* busy, int64_t circle_move, int64_t rectangle_move, int64_t frames
) noexcept nogil:
    if not belongs(world, state):
        return OTHER_LEVEL
    if not (0 <= circle_move <= FLATTER and 0 <= rectangle_move <= FLATTER):
        return BAD_MOVE
    if frames < 0:
        return BAD_FRAMES
    cdef SharedState shared = shared_of(state, busy)
    if not begin_change(shared):
        return BUSY
    cdef int played = advance(world, state, circle_move, rectangle_move, min(frames, <int64_t>INT_MAX))
    end_change(shared)
    return played


cdef int duplicate(void* memory, const State* source, char* source_busy) noexcept nogil:
    if source_busy != NULL:
        return 0 if copy_out(shared_of(source, source_busy), memory) else BUSY
    memcpy(memory, source, size_of(source))
    return 0


cdef int restore(State* state, char* busy, const State* source, char* source_busy) noexcept nogil:
    if not same_level(state, source):
        return OTHER_LEVEL
    return copy_between(shared_of(state, busy), shared_of(source, source_busy))


cdef int size_of(const State* state) noexcept nogil:
    return bytes_of(state)


cdef int frame_of(const State* state) noexcept nogil:
    return state.frame


cdef int status_of(const State* state) noexcept nogil:
    return state.status


cdef uint64_t taken_of(const State* state) noexcept nogil:
    return state.taken


cdef float column_of(const State* state, int column) noexcept nogil:
    cdef float row[ROW_SIZE]
    write_row(state, row)
    return row[column] if 0 <= column < ROW_SIZE else 0


cdef void row_of(const State* state, float* row) noexcept nogil:
    write_row(state, row)


cdef int elevator_count_of(const State* state) noexcept nogil:
    return state.elevator_count


cdef void elevators_of_state(const State* state, float* rows) noexcept nogil:
    cdef int index
    for index in range(state.elevator_count):
        memcpy(rows + ELEVATOR_COLUMNS * index, &elevators_of(state)[index].body, ELEVATOR_COLUMNS * sizeof(float))


cdef Py_ssize_t count_of(void* batch) noexcept nogil:
    return (<CompiledBatch>batch).count


cdef int room_of(void* batch) noexcept nogil:
    return (<CompiledBatch>batch).size


cdef int read_state(void* batch, Py_ssize_t index, void* memory) noexcept nogil:
    return 0 if copy_out(shared_at(batch, index), memory) else BUSY


cdef int write_state(void* batch, Py_ssize_t index, const State* source, char* source_busy) noexcept nogil:
    return copy_between(shared_at(batch, index), shared_of(source, source_busy))


cdef int restore_batch(void* batch, void* source) noexcept nogil:
    return copy_batch(batch, source, count_of(batch)) if count_of(batch) == count_of(source) else OTHER_COUNT


cdef int rows_of(void* batch, float* rows) noexcept nogil:
    return read_rows(batch, count_of(batch), rows)


cdef int progress_of(void* batch, uint64_t* taken, int32_t* frames, uint8_t* statuses) noexcept nogil:
    return read_progress(batch, count_of(batch), taken, frames, statuses)


cdef int step_batch(
    const World* world, void* worlds, void* batch, const uint8_t* circle_moves, const uint8_t* rectangle_moves,
    int64_t columns, int64_t frames,
) noexcept nogil:
    cdef Rollout rollout = Rollout(
        worlds=&world, world_stride=0, circle_moves=circle_moves, rectangle_moves=rectangle_moves, columns=columns,
        frames=min(frames, <int64_t>INT_MAX), rows=NULL, widest=INT_MAX, pace=NULL, stop=NULL,
    )
    if frames < 0 or columns > INT_MAX:
        return BAD_FRAMES
    if world == NULL:
        if (<CompiledWorlds>worlds).count != count_of(batch):
            return OTHER_COUNT
        rollout.worlds, rollout.world_stride = (<CompiledWorlds>worlds).worlds, 1
    return roll_out(batch, 0, count_of(batch), &rollout)
