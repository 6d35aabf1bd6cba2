"""States as Python objects: one, or a batch side by side in memory."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from gfcore_ext.physics.sharing cimport (
    MOST_ROOM, StateBuffer, begin_change, begin_reading, copy_between, copy_out, end_change, end_reading, peek_byte,
)
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, ROW_SIZE, Body, Character, bytes_of, elevators_of, write_row
from gfcore_ext.physics.validity cimport BUSY, OTHER_LEVEL, TOO_LARGE, belongs, is_valid, same_level

cdef extern from "gfcore_ext/core/platform.h" nogil:
    State* read_pointer "gf_load" (State** pointer)
    void write_pointer "gf_store" (State** pointer, State* value)
    void write_length "gf_store" (Py_ssize_t* length, Py_ssize_t value)

cdef struct Progress:
    uint64_t taken
    int32_t frame, status, airtime
    bint wedged

MAX_STATE_BYTES = MOST_ROOM
cdef str STATE_IS_BUSY = "the state is being stepped by another thread"
cdef str BATCH_IS_BUSY = "the batch is being stepped by another thread"
cdef str LEVELS_DIFFER = "the states belong to different levels"


cdef inline SharedState shared_of(CompiledState state) except *:
    """Refuses an empty state, and a busy one."""
    cdef State* data = read_pointer(&state.data)
    if data == NULL:
        raise state.Error("the state is empty: get one from Simulator.start")
    if peek_byte(&state.busy):
        raise state.Error(STATE_IS_BUSY)
    return SharedState(data, state.size, &state.busy, &state.changes)


cdef inline int check_reading(CompiledState state, SharedState shared, uint32_t begun) except -1:
    if not end_reading(shared, begun):
        raise state.Error(STATE_IS_BUSY)
    return 0


cdef inline Progress progress_of(CompiledState state) except *:
    cdef SharedState shared = shared_of(state)
    cdef uint32_t begun = begin_reading(shared)
    cdef const State* data = shared.data
    cdef Progress progress = Progress(data.taken, data.frame, data.status, data.airtime, data.wedged != 0)
    check_reading(state, shared, begun)
    return progress


cdef class CompiledState:
    Error = ValueError  # for a state that cannot be read. A subclass may name its own

    def __dealloc__(self):
        free(self.data)

    cdef int fill(self, const State* source, int size) except -1:
        cdef void* memory = malloc(size)
        if memory == NULL:
            raise MemoryError
        return self.adopt(<State*>memcpy(memory, source, size), size)

    cdef int adopt(self, State* memory, int size) except -1:
        with cython.critical_section(self):
            if self.data == NULL:
                self.size = size
                write_pointer(&self.data, memory)
                return 0
        free(memory)
        raise ValueError("the state is already filled")

    cdef State* open(self) except NULL:
        return shared_of(self).data

    cdef State* open_in(self, const World* world) except NULL:
        if not belongs(world, shared_of(self).data):
            raise ValueError("the state belongs to another level")
        return self.data

    cdef State* claim(self, const World* world) except NULL:
        cdef State* data = CompiledState.open_in(self, world)
        if not begin_change(SharedState(data, self.size, &self.busy, &self.changes)):
            raise self.Error(STATE_IS_BUSY)
        return data

    cdef void release(self) noexcept nogil:
        end_change(SharedState(self.data, self.size, &self.busy, &self.changes))

    cdef CompiledState twin(self):
        cdef SharedState shared = shared_of(self)
        cdef CompiledState twin = type(self).__new__(type(self))
        cdef void* memory = malloc(shared.room)
        if memory == NULL:
            raise MemoryError
        if not copy_out(shared, memory):
            free(memory)
            raise self.Error(STATE_IS_BUSY)
        twin.adopt(<State*>memory, shared.room)
        return twin

    def load(self, bytes data not None):
        """Fill an empty state from what `to_bytes` gave."""
        if not is_valid(<const State*><const char*>data, len(data)):
            raise ValueError("these bytes are not a state of this version of gfcore")
        self.fill(<const State*><const char*>data, len(data))

    def to_bytes(self):
        cdef SharedState shared = shared_of(self)
        cdef uint32_t begun = begin_reading(shared)
        data = PyBytes_FromStringAndSize(<char*>shared.data, shared.room)
        check_reading(self, shared, begun)
        return data

    def copy(self):
        return self.twin()

    def overwrite(self, CompiledState source not None):
        cdef SharedState mine = shared_of(self), theirs = shared_of(source)
        if not same_level(mine.data, theirs.data):
            raise ValueError(LEVELS_DIFFER)
        if copy_between(mine, theirs):
            raise self.Error(STATE_IS_BUSY)

    def write_row(self, float[::1] row not None):
        if row.shape[0] != ROW_SIZE:
            raise ValueError("a row has 16 floats")
        cdef SharedState shared = shared_of(self)
        cdef uint32_t begun = begin_reading(shared)
        write_row(shared.data, &row[0])
        check_reading(self, shared, begun)

    def character(self, bint rectangle):
        """x, y, vx, vy, angle, spin, width, height."""
        cdef SharedState shared = shared_of(self)
        cdef uint32_t begun = begin_reading(shared)
        cdef const Character* it = &shared.data.characters[RECTANGLE if rectangle else CIRCLE]
        cdef const Body* body = &it.body
        numbers = body.x, body.y, body.vx, body.vy, body.angle, body.spin, it.shape.width, it.shape.height
        check_reading(self, shared, begun)
        return numbers

    def elevator_motions(self):
        """x, y, vx, vy, angle and spin of each."""
        cdef SharedState shared = shared_of(self)
        cdef uint32_t begun = begin_reading(shared)
        cdef const Body* body
        motions = []
        for index in range(shared.data.elevator_count):
            body = &elevators_of(shared.data)[index].body
            motions.append((body.x, body.y, body.vx, body.vy, body.angle, body.spin))
        check_reading(self, shared, begun)
        return motions

    @property
    def frame(self):
        return progress_of(self).frame

    @property
    def taken(self):
        return progress_of(self).taken

    @property
    def status_code(self):
        return progress_of(self).status

    @property
    def done(self):
        return progress_of(self).status != 0

    @property
    def airtime(self):
        return progress_of(self).airtime

    @property
    def wedged(self):
        return progress_of(self).wedged

    @property
    def nbytes(self):
        return self.size


cdef int read_rows(void* batch, Py_ssize_t count, float* rows) noexcept nogil:
    cdef SharedState shared
    cdef Py_ssize_t index
    cdef uint32_t begun
    for index in range(count):
        shared = shared_at(batch, index)
        begun = begin_reading(shared)
        write_row(shared.data, rows + index * ROW_SIZE)
        if not end_reading(shared, begun):
            return BUSY
    return 0


cdef int read_progress(
    void* batch, Py_ssize_t count, uint64_t* taken, int32_t* frames, uint8_t* statuses
) noexcept nogil:
    cdef SharedState shared
    cdef Py_ssize_t index
    cdef uint32_t begun
    for index in range(count):
        shared = shared_at(batch, index)
        begun = begin_reading(shared)
        taken[index], frames[index], statuses[index] = shared.data.taken, shared.data.frame, shared.data.status
        if not end_reading(shared, begun):
            return BUSY
    return 0


cdef int copy_batch(void* batch, void* source, Py_ssize_t count) noexcept nogil:
    cdef SharedState mine, theirs
    cdef Py_ssize_t index
    cdef int refusal = 0
    for index in range(count):
        mine, theirs = shared_at(batch, index), shared_at(source, index)
        if peek_byte(mine.busy) or peek_byte(theirs.busy):
            return BUSY
        if not same_level(mine.data, theirs.data):
            return OTHER_LEVEL
    for index in range(count):
        refusal = refusal or copy_between(shared_at(batch, index), shared_at(source, index))
    return refusal


cdef int check_refusal(CompiledBatch batch, int refusal) except -1:
    if refusal == BUSY:
        raise batch.Error(BATCH_IS_BUSY)
    if refusal:
        raise ValueError(LEVELS_DIFFER)
    return 0


cdef class CompiledBatch:
    Error = ValueError  # as for a state

    def __dealloc__(self):
        free(self.data)
        free(self.busy)
        free(self.changes)

    def fill(self, CompiledState state not None, Py_ssize_t count, int room=0):
        """Fill an empty batch with copies of one state, with at least `room` bytes for each."""
        cdef CompiledState source = state.twin()
        cdef Py_ssize_t index
        with cython.critical_section(self):
            if self.size or count < 1 or room > MOST_ROOM:
                raise ValueError("a batch is filled once, with at least one state")
            self.size = (max(room, source.size) + <Py_ssize_t>15) // 16 * 16
        self.data, self.busy = <char*>calloc(count, self.size), <char*>calloc(count, 1)
        self.changes = <uint32_t*>calloc(count, sizeof(uint32_t))
        if self.data == NULL or self.busy == NULL or self.changes == NULL:
            raise MemoryError
        for index in range(count):
            memcpy(self.data + index * self.size, source.data, source.size)
        write_length(&self.count, count)

    cdef State* open(self, Py_ssize_t index) except NULL:
        if not 0 <= index < length_of(<void*>self):
            raise IndexError(f"there is no state {index} in a batch of {self.count}")
        if peek_byte(self.busy + index):
            raise self.Error(BATCH_IS_BUSY)
        return <State*>(self.data + index * self.size)

    def __len__(self):
        return length_of(<void*>self)

    @property
    def room(self):
        """The bytes of the largest state that fits."""
        return self.size

    def read(self, Py_ssize_t index, CompiledState empty not None):
        cdef StateBuffer snapshot
        self.open(index)
        if not copy_out(shared_at(<void*>self, index), &snapshot):
            raise self.Error(BATCH_IS_BUSY)
        empty.fill(<State*>&snapshot, bytes_of(<State*>&snapshot))

    def write(self, Py_ssize_t index, CompiledState state not None):
        self.open(index)
        cdef int refusal = copy_between(shared_at(<void*>self, index), shared_of(state))
        if refusal == TOO_LARGE:
            raise ValueError(f"it takes {state.size} bytes, but the batch has room for {self.size}")
        if refusal:
            raise self.Error("the state or the batch is being stepped by another thread")

    def overwrite(self, CompiledBatch source not None):
        cdef Py_ssize_t count = length_of(<void*>self)
        if length_of(<void*>source) != count:
            raise ValueError(f"cannot copy a batch of {source.count} into one of {count}")
        check_refusal(self, copy_batch(<void*>self, <void*>source, count))

    def write_rows(self, float[:, ::1] rows not None):
        cdef Py_ssize_t count = length_of(<void*>self)
        if rows.shape[0] != count or rows.shape[1] != ROW_SIZE:
            raise ValueError(f"the rows must have the shape ({count}, 16)")
        if count:
            check_refusal(self, read_rows(<void*>self, count, &rows[0, 0]))

    def write_progress(
        self, uint64_t[::1] taken not None, int32_t[::1] frames not None, uint8_t[::1] statuses not None
    ):
        cdef Py_ssize_t count = length_of(<void*>self)
        if not taken.shape[0] == frames.shape[0] == statuses.shape[0] == count:
            raise ValueError("each array must have one entry a state")
        if count:
            check_refusal(self, read_progress(<void*>self, count, &taken[0], &frames[0], &statuses[0]))
