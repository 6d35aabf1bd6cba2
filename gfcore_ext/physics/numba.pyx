"""Steps, copies and reads states for Numba, with the checks that Python callers get."""

from libc.limits cimport INT_MAX
from libc.string cimport memcmp, memcpy

from gfcore_ext.core.platform cimport alloca, peek, try_lock, unlock
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.rollouts cimport (
    CompiledWorlds, Rollout, peek_byte, roll_out, state_at, try_lock_byte, unlock_byte,
)
from gfcore_ext.physics.states cimport CompiledBatch, CompiledState
from gfcore_ext.physics.types cimport FLATTER, ROW_SIZE, bytes_of, elevators_of, write_row
from gfcore_ext.physics.validity cimport (
    BAD_FRAMES, BAD_MOVE, BUSY, OTHER_COUNT, OTHER_LEVEL, TOO_LARGE, belongs, same_level,
)
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    ELEVATOR_COLUMNS = 6  # the first floats of a Body


cdef int open_world(void* world, void** fields) except -1:
    cdef CompiledWorld compiled = <CompiledWorld?><object>world
    fields[0], fields[1] = &compiled.world, compiled.first
    return 0


cdef int open_state(void* state, void** fields) except -1:
    cdef CompiledState compiled = <CompiledState?><object>state
    fields[0], fields[1] = compiled.open(), &compiled.busy
    return 0


cdef int open_worlds(void* worlds, void** fields) except -1:
    cdef CompiledWorlds compiled = <CompiledWorlds?><object>worlds
    fields[0] = <void*>compiled
    return 0


cdef int open_batch(void* batch, void** fields) except -1:
    cdef CompiledBatch compiled = <CompiledBatch?><object>batch
    fields[0] = <void*>compiled
    return 0


cdef int fill_state(void* empty, void* state, void* busy) except -1:
    cdef int size = size_of(<State*>state)
    cdef void* snapshot = alloca(size)
    if duplicate(snapshot, <State*>state, <int*>busy):
        raise (<object>empty).Error("the state is being stepped by another thread")
    return (<CompiledState?><object>empty).fill(<State*>snapshot, size)


cdef int step(
    const World* world, State* state, int* busy, int64_t circle_move, int64_t rectangle_move, int64_t frames
) noexcept nogil:
    if not belongs(world, state):
        return OTHER_LEVEL
    if not (0 <= circle_move <= FLATTER and 0 <= rectangle_move <= FLATTER):
        return BAD_MOVE
    if frames < 0:
        return BAD_FRAMES
    if not try_lock(busy):
        return BUSY
    cdef int played = advance(world, state, circle_move, rectangle_move, min(frames, <int64_t>INT_MAX))
    unlock(busy)
    return played


cdef int duplicate(void* memory, const State* source, const int* source_busy) noexcept nogil:
    # Any number of threads may copy one state, so they take no lock: they check that no step overlapped the copy.
    cdef const int* clock = <const int*>&source.clock
    cdef int before = peek(clock)
    if source_busy != NULL and peek(source_busy):
        return BUSY
    memcpy(memory, source, size_of(source))
    return BUSY if source_busy != NULL and (peek(source_busy) or peek(clock) != before) else 0


cdef int restore(State* state, int* busy, const State* source, const int* source_busy) noexcept nogil:
    if not same_level(state, source):
        return OTHER_LEVEL
    cdef void* snapshot = alloca(size_of(source))
    if duplicate(snapshot, source, source_busy) or not try_lock(busy):
        return BUSY
    memcpy(state, snapshot, size_of(source))
    unlock(busy)
    return 0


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


cdef inline bint is_busy(void* batch, Py_ssize_t index) noexcept nogil:
    return peek_byte((<CompiledBatch>batch).busy + index)


cdef int read_state(void* batch, Py_ssize_t index, void* memory) noexcept nogil:
    cdef const State* source = state_at(batch, index)
    if is_busy(batch, index):
        return BUSY
    memcpy(memory, source, room_of(batch))
    return BUSY if is_busy(batch, index) or memcmp(memory, source, room_of(batch)) else 0


cdef inline int put(void* batch, Py_ssize_t index, const State* snapshot) noexcept nogil:
    cdef char* busy = (<CompiledBatch>batch).busy + index
    if size_of(snapshot) > room_of(batch):
        return TOO_LARGE
    if not try_lock_byte(busy):
        return BUSY
    memcpy(state_at(batch, index), snapshot, size_of(snapshot))
    unlock_byte(busy)
    return 0


cdef int write_state(void* batch, Py_ssize_t index, const State* source, const int* source_busy) noexcept nogil:
    cdef void* snapshot = alloca(size_of(source))
    return duplicate(snapshot, source, source_busy) or put(batch, index, <State*>snapshot)


cdef int restore_batch(void* batch, void* source) noexcept nogil:
    cdef void* snapshot = alloca(room_of(source))
    cdef Py_ssize_t index
    cdef int refusal = 0
    if count_of(batch) != count_of(source):
        return OTHER_COUNT
    for index in range(count_of(batch)):
        if not same_level(state_at(batch, index), state_at(source, index)):
            return OTHER_LEVEL
    for index in range(count_of(batch)):
        refusal = refusal or read_state(source, index, snapshot) or put(batch, index, <State*>snapshot)
    return refusal


cdef int rows_of(void* batch, float* rows) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(count_of(batch)):
        if is_busy(batch, index):
            return BUSY
        write_row(state_at(batch, index), rows + index * ROW_SIZE)
    return 0


cdef int progress_of(void* batch, uint64_t* taken, int32_t* frames, uint8_t* statuses) noexcept nogil:
    cdef const State* state
    cdef Py_ssize_t index
    for index in range(count_of(batch)):
        if is_busy(batch, index):
            return BUSY
        state = state_at(batch, index)
        taken[index], frames[index], statuses[index] = state.taken, state.frame, state.status
    return 0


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
