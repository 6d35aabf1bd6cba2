"""States as Python objects: one, or a batch side by side in memory."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memmove

from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, ROW_SIZE, Body, Character, bytes_of, elevators_of, write_row
from gfcore_ext.physics.validity cimport belongs, is_valid, same_level

cdef enum:
    MOST_ROOM = 1 << 14  # bytes: more than any state takes

MAX_STATE_BYTES = MOST_ROOM


cdef int check_same_level(const State* first, const State* second) except -1:
    if not same_level(first, second):
        raise ValueError("the states belong to different levels")
    return 0


cdef class CompiledState:
    Error = ValueError  # for a state that cannot be read. A subclass may name its own

    def __dealloc__(self):
        free(self.data)

    cdef int fill(self, const State* source, int size) except -1:
        if self.data != NULL:
            raise ValueError("the state is already filled")
        self.data = <State*>malloc(size)
        if self.data == NULL:
            raise MemoryError
        memcpy(self.data, source, size)
        self.size = size
        return 0

    cdef State* open(self) except NULL:
        if self.data == NULL:
            raise self.Error("the state is empty: get one from Simulator.start")
        if self.busy:
            raise self.Error("the state is being stepped by another thread")
        return self.data

    cdef State* open_in(self, const World* world) except NULL:
        if not belongs(world, self.open()):
            raise ValueError("the state belongs to another level")
        return self.data

    def load(self, bytes data not None):
        """Fill an empty state from what `to_bytes` gave."""
        if not is_valid(<const State*><const char*>data, len(data)):
            raise ValueError("these bytes are not a state of this version of gfcore")
        self.fill(<const State*><const char*>data, len(data))

    def to_bytes(self):
        return PyBytes_FromStringAndSize(<char*>self.open(), self.size)

    def copy(self):
        cdef CompiledState twin = type(self).__new__(type(self))
        twin.fill(self.open(), self.size)
        return twin

    def overwrite(self, CompiledState source not None):
        check_same_level(self.open(), source.open())
        memmove(self.data, source.data, self.size)

    def write_row(self, float[::1] row not None):
        if row.shape[0] != ROW_SIZE:
            raise ValueError("a row has 16 floats")
        write_row(self.open(), &row[0])

    def character(self, bint rectangle):
        """x, y, vx, vy, angle, spin, width, height."""
        cdef const Character* it = &self.open().characters[RECTANGLE if rectangle else CIRCLE]
        cdef const Body* body = &it.body
        return body.x, body.y, body.vx, body.vy, body.angle, body.spin, it.shape.width, it.shape.height

    def elevator_motions(self):
        """x, y, vx, vy, angle and spin of each."""
        cdef const State* state = self.open()
        cdef const Body* body
        motions = []
        for index in range(state.elevator_count):
            body = &elevators_of(state)[index].body
            motions.append((body.x, body.y, body.vx, body.vy, body.angle, body.spin))
        return motions

    @property
    def frame(self):
        return self.open().frame

    @property
    def taken(self):
        return self.open().taken

    @property
    def status_code(self):
        return self.open().status

    @property
    def done(self):
        return self.open().status != 0

    @property
    def airtime(self):
        return self.open().airtime

    @property
    def wedged(self):
        return self.open().wedged != 0

    @property
    def nbytes(self):
        return self.size


cdef class CompiledBatch:
    Error = ValueError  # as for a state

    def __dealloc__(self):
        free(self.data)
        free(self.busy)

    def fill(self, CompiledState state not None, Py_ssize_t count, int room=0):
        """Fill an empty batch with copies of one state, with at least `room` bytes for each."""
        cdef const State* source = state.open()
        cdef Py_ssize_t index
        if self.data != NULL or self.busy != NULL or count < 1 or room > MOST_ROOM:
            raise ValueError("a batch is filled once, with at least one state")
        room = (max(room, state.size) + <Py_ssize_t>15) // 16 * 16
        self.data, self.busy = <char*>calloc(count, room), <char*>calloc(count, 1)
        if self.data == NULL or self.busy == NULL:
            raise MemoryError
        self.count, self.size = count, room
        for index in range(count):
            memcpy(self.data + index * self.size, source, state.size)

    cdef State* open(self, Py_ssize_t index) except NULL:
        if not 0 <= index < self.count:
            raise IndexError(f"there is no state {index} in a batch of {self.count}")
        if self.busy[index]:
            raise self.Error("the batch is being stepped by another thread")
        return <State*>(self.data + index * self.size)

    def __len__(self):
        return self.count

    @property
    def room(self):
        """The bytes of the largest state that fits."""
        return self.size

    def read(self, Py_ssize_t index, CompiledState empty not None):
        empty.fill(self.open(index), bytes_of(self.open(index)))

    def write(self, Py_ssize_t index, CompiledState state not None):
        if state.size > self.size:
            raise ValueError(f"it takes {state.size} bytes, but the batch has room for {self.size}")
        memcpy(self.open(index), state.open(), state.size)

    def overwrite(self, CompiledBatch source not None):
        cdef Py_ssize_t index
        if source.count != self.count:
            raise ValueError(f"cannot copy a batch of {source.count} into one of {self.count}")
        for index in range(self.count):
            check_same_level(self.open(index), source.open(index))
        for index in range(self.count):
            memmove(self.open(index), source.open(index), bytes_of(source.open(index)))

    def write_rows(self, float[:, ::1] rows not None):
        cdef Py_ssize_t index
        if rows.shape[0] != self.count or rows.shape[1] != ROW_SIZE:
            raise ValueError(f"the rows must have the shape ({self.count}, 16)")
        for index in range(self.count):
            write_row(self.open(index), &rows[index, 0])

    def write_progress(
        self, uint64_t[::1] taken not None, int32_t[::1] frames not None, uint8_t[::1] statuses not None
    ):
        cdef Py_ssize_t index
        cdef const State* state
        if not taken.shape[0] == frames.shape[0] == statuses.shape[0] == self.count:
            raise ValueError("each array must have one entry a state")
        for index in range(self.count):
            state = self.open(index)
            taken[index], frames[index], statuses[index] = state.taken, state.frame, state.status
