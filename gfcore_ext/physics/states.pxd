# Public header: the Python objects that own states. Their memory always holds a valid state, or nothing.
# sharing.pxd has the rules by which threads share them.

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from gfcore_ext.physics.sharing cimport SharedState
from gfcore_ext.physics.types cimport State, World


cdef class CompiledState:
    cdef State* data       # NULL until filled
    cdef int size
    cdef char busy
    cdef uint32_t changes

    cdef int fill(self, const State* source, int size) except -1
    cdef int adopt(self, State* memory, int size) except -1      # likewise, with memory that it will free

    # These refuse a state that is empty, busy or of another level. They are for one that no other thread will change.
    cdef State* open(self) except NULL
    cdef State* open_in(self, const World* world) except NULL

    cdef State* claim(self, const World* world) except NULL      # `open_in`, and keep other threads out
    cdef void release(self) noexcept nogil                       # until this
    cdef CompiledState twin(self)                                # a copy, which no other thread has


cdef class CompiledBatch:
    cdef char* data        # `count` states, side by side
    cdef char* busy        # for each
    cdef uint32_t* changes
    cdef Py_ssize_t count  # 0 until filled
    cdef int size          # from one to the next: that of the largest

    cdef State* open(self, Py_ssize_t index) except NULL


cdef extern from "gfcore_ext/core/platform.h" nogil:
    Py_ssize_t read_length "gf_load" (const Py_ssize_t* length)


cdef inline Py_ssize_t length_of(void* batch) noexcept nogil:
    """Ask once, since another thread may be filling the batch."""
    return read_length(&(<CompiledBatch>batch).count)


cdef inline SharedState shared_at(void* batch, Py_ssize_t index) noexcept nogil:
    return SharedState(
        data=<State*>((<CompiledBatch>batch).data + index * (<CompiledBatch>batch).size),
        room=(<CompiledBatch>batch).size,
        busy=(<CompiledBatch>batch).busy + index,
        changes=(<CompiledBatch>batch).changes + index,
    )


# For each state of a batch. These return 0, or one of validity.pxd's refusals.
cdef int read_rows(void* batch, Py_ssize_t count, float* rows) noexcept nogil
cdef int read_progress(
    void* batch, Py_ssize_t count, uint64_t* taken, int32_t* frames, uint8_t* statuses
) noexcept nogil
cdef int copy_batch(void* batch, void* source, Py_ssize_t count) noexcept nogil
