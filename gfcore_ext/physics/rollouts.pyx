"""Claims the states, and plays them a group at a time, in slices."""

from libc.stdlib cimport calloc, free

from gfcore_ext.physics.batch cimport Job, Stepper, limit_vectors, new_stepper, run_mixed_jobs
from gfcore_ext.physics.pacing cimport end_slice
from gfcore_ext.physics.sharing cimport begin_change, end_change, peek_byte
from gfcore_ext.physics.states cimport shared_at
from gfcore_ext.physics.types cimport ROW_SIZE, RUNNING, write_row
from gfcore_ext.physics.validity cimport BUSY, NO_MEMORY, OTHER_LEVEL, belongs
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    GROUP = 128  # states: enough to refill the lanes of those that end, and few enough to stay in the cache


cdef class CompiledWorlds:
    """A world for each state of a batch."""

    def __cinit__(self, worlds):
        cdef CompiledWorld world
        self.owners = tuple(worlds)
        self.worlds = <const World**>calloc(len(self.owners) + 1, sizeof(World*))
        if self.worlds == NULL:
            raise MemoryError
        for world in self.owners:
            if world is None:
                raise TypeError("expected a CompiledWorld, not None")
            self.worlds[self.count] = &world.world
            self.count += 1

    def __dealloc__(self):
        free(self.worlds)


cdef inline void release(void* batch, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(first, last):
        end_change(shared_at(batch, index))


cdef inline int claim(void* batch, Py_ssize_t first, Py_ssize_t last, const Rollout* rollout) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(first, last):
        if not begin_change(shared_at(batch, index)):
            release(batch, first, index)
            return BUSY
        if not belongs(rollout.worlds[index * rollout.world_stride], shared_at(batch, index).data):
            release(batch, first, index + 1)
            return OTHER_LEVEL
    return 0


cdef inline Job job_for(void* batch, Py_ssize_t index, const Rollout* rollout, int frame, int frames) noexcept nogil:
    cdef int stride = rollout.columns > 1
    cdef Py_ssize_t move = index * rollout.columns + frame * stride
    cdef float* rows = rollout.rows
    if rows != NULL:
        rows += (index * rollout.frames + frame) * ROW_SIZE
    return Job(
        state=shared_at(batch, index).data, circle_moves=rollout.circle_moves + move,
        rectangle_moves=rollout.rectangle_moves + move, stride=stride, frames=frames, rows=rows, done=0,
    )


cdef inline bint finish_slice(const Job* jobs, int count) noexcept nogil:
    """Pad the rows of the states that have ended. False if nothing is left to do for any of them."""
    cdef bint more = False
    cdef int number, frame
    for number in range(count):
        more |= jobs[number].state.status == RUNNING or jobs[number].rows != NULL
        if jobs[number].rows != NULL:
            for frame in range(jobs[number].done, jobs[number].frames):
                write_row(jobs[number].state, jobs[number].rows + <size_t>frame * ROW_SIZE)
    return more


cdef bint play_group(void* batch, Py_ssize_t first, int count, const Rollout* rollout, Stepper* stepper) noexcept nogil:
    """False if it was told to stop."""
    cdef Job jobs[GROUP]
    cdef const World* worlds[GROUP]
    cdef int number, frames, frame = 0
    cdef bint more = True
    while more and frame < rollout.frames:
        frames = rollout.frames - frame
        if rollout.pace != NULL:
            frames = min(frames, 1 + rollout.pace.frames // count)
        for number in range(count):
            jobs[number] = job_for(batch, first + number, rollout, frame, frames)
            worlds[number] = rollout.worlds[(first + number) * rollout.world_stride]
        run_mixed_jobs(worlds, stepper, jobs, count)
        more, frame = finish_slice(jobs, count), frame + frames
        if rollout.pace != NULL and end_slice(rollout.pace, <Py_ssize_t>frames * count):
            return False
        if rollout.stop != NULL and peek_byte(rollout.stop):
            return False
    return True


cdef int roll_out(void* batch, Py_ssize_t first, Py_ssize_t last, const Rollout* rollout) noexcept nogil:
    cdef Stepper* stepper = new_stepper(True)
    cdef int refusal = NO_MEMORY if stepper == NULL else claim(batch, first, last, rollout)
    cdef Py_ssize_t start = first
    if not refusal:
        limit_vectors(stepper, rollout.widest)
        while start < last and play_group(batch, start, min(last - start, <Py_ssize_t>GROUP), rollout, stepper):
            start += GROUP
        release(batch, first, last)
    free(stepper)
    return refusal
