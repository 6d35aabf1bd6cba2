"""Steps, copies and reads states for Numba, with the checks that Python callers get."""

from libc.limits cimport INT_MAX
from libc.string cimport memcpy

from gfcore_ext.core.platform cimport peek, try_lock, unlock
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport FLATTER, ROW_SIZE, state_size, write_row
from gfcore_ext.physics.validity cimport belongs, same_level
from gfcore_ext.physics.world cimport CompiledWorld

cdef extern from * nogil:
    void* alloca "__builtin_alloca" (size_t size)


cdef int open_world(void* world, void** fields) except -1:
    cdef CompiledWorld compiled = <CompiledWorld?><object>world
    fields[0], fields[1] = &compiled.world, compiled.first
    return 0


cdef int open_state(void* state, void** fields) except -1:
    cdef CompiledState compiled = <CompiledState?><object>state
    fields[0], fields[1] = compiled.open(), &compiled.busy
    return 0


cdef int fill_state(void* empty, void* state, void* busy) except -1:
    cdef int size = size_of(<State*>state)
    cdef void* snapshot = alloca(size)
    if duplicate(snapshot, <State*>state, <int*>busy):
        raise ValueError("the state is being stepped by another thread")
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
    return state_size(state.shape_count)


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
