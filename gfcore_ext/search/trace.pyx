"""The record of a search's expansions."""

from libc.stdint cimport INT32_MAX, int32_t
from libc.string cimport memset

from gfcore_ext.search.context cimport claim, halt
from gfcore_ext.search.types cimport OUT_OF_MEMORY, TRACE, TRACE_INDEX

cdef enum:
    FIRST_CAPACITY = 256


cdef void record_expansion(Search* search, Expansion row, int64_t state, int64_t parent) noexcept nogil:
    if not (has_room_for_row(search) and has_room_for_state(search, state)):
        halt(search, OUT_OF_MEMORY)
        return
    row.parent = search.trace.row_of[parent] if 0 <= parent < search.trace.n_states else -1
    search.trace.row_of[state] = search.trace.n_rows
    search.trace.rows[search.trace.n_rows] = row
    search.trace.n_rows += 1


cdef bint has_room_for_row(Search* search) noexcept nogil:
    cdef int64_t capacity = 2 * search.trace.capacity + FIRST_CAPACITY
    if search.trace.n_rows < search.trace.capacity:
        return True
    cdef void* rows = claim(search, TRACE, capacity * sizeof(Expansion)) if capacity < INT32_MAX else NULL
    if rows != NULL:
        search.trace.rows, search.trace.capacity = <Expansion*>rows, capacity
    return rows != NULL


cdef bint has_room_for_state(Search* search, int64_t state) noexcept nogil:
    cdef int64_t known = search.trace.n_states, needed = 2 * state + FIRST_CAPACITY
    if state < known:
        return True
    cdef int32_t* row_of = <int32_t*>claim(search, TRACE_INDEX, needed * sizeof(int32_t))
    if row_of != NULL:
        memset(row_of + known, -1, (needed - known) * sizeof(int32_t))
        search.trace.row_of, search.trace.n_states = row_of, needed
    return row_of != NULL
