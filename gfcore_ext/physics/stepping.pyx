"""What Python calls to start, step and edit states. Sizes and ownership are checked here, and trusted below.

Other kernels call frame.advance, frame.play and batch.run_jobs instead.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport isfinite
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from gfcore_ext.core.constants cimport CIRCLE_RADIUS, MAX_RADIUS
from gfcore_ext.physics.batch cimport Job, Stepper, limit_vectors, new_stepper, run_jobs
from gfcore_ext.physics.editing cimport Placement, place, set_progress
from gfcore_ext.physics.frame cimport advance, play
from gfcore_ext.physics.states cimport CompiledBatch, CompiledState
from gfcore_ext.physics.types cimport CIRCLE, FLATTER, RECTANGLE, ROW_SIZE, RUNNING, State, World, write_row
from gfcore_ext.physics.validity cimport belongs
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    BRIEF = 4        # frames: fewer take less time than handing over the GIL may
    STRETCH = 8192   # frames between looks at Ctrl-C


def start(CompiledWorld world not None, CompiledState empty not None):
    empty.fill(world.first, world.world.state_size)


def check(CompiledWorld world not None, CompiledState state not None):
    state.open_in(&world.world)


def hold(CompiledWorld world not None, CompiledState state not None, int circle, int rectangle, int frames):
    """Returns the number of frames finished."""
    cdef State* data = state.open_in(&world.world)
    cdef int done = 0
    if not (0 <= circle <= FLATTER and 0 <= rectangle <= FLATTER and frames >= 0):
        raise ValueError("moves are from 0 to 8, and frames cannot be negative")
    if frames < BRIEF:
        return advance(&world.world, data, circle, rectangle, frames)
    while done < frames and state.open().status == RUNNING:
        state.busy = True
        with nogil:
            done += advance(&world.world, data, circle, rectangle, min(frames - done, <int>STRETCH))
        state.busy = False
        PyErr_CheckSignals()
    return done


def run(
    CompiledWorld world not None, CompiledState state not None,
    const uint8_t[::1] circle not None, const uint8_t[::1] rectangle not None, float[:, ::1] rows,
):
    """Returns the number of frames finished. `rows` may be None."""
    cdef State* data = state.open_in(&world.world)
    cdef Py_ssize_t done = 0, frames = circle.shape[0]
    cdef float* row
    if rectangle.shape[0] != frames or rows is not None and (rows.shape[0] < frames or rows.shape[1] != ROW_SIZE):
        raise ValueError("the moves and rows must have one entry a frame")
    while done < frames and state.open().status == RUNNING:
        row = NULL if rows is None else &rows[done, 0]
        state.busy = True
        with nogil:
            done += play(&world.world, data, &circle[done], &rectangle[done], min(frames - done, <int>STRETCH), row)
        state.busy = False
        PyErr_CheckSignals()
    return done


cdef void run_and_pad(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t index, frame
    run_jobs(world, stepper, jobs, count)
    for index in range(count):
        if jobs[index].rows != NULL:
            for frame in range(jobs[index].done, jobs[index].frames):
                write_row(jobs[index].state, jobs[index].rows + frame * ROW_SIZE)


def run_batch(
    CompiledWorld world not None, CompiledBatch batch not None, Py_ssize_t first, Py_ssize_t last,
    const uint8_t[:, ::1] circle not None, const uint8_t[:, ::1] rectangle not None, int frames,
    float[:, :, ::1] rows, int widest=16,
):
    """Step the states from `first` to before `last`. The moves have one column a frame, or one to hold throughout.

    No vector of more than `widest` floats is used, if there is a choice.
    """
    cdef Py_ssize_t index, count = last - first, columns = circle.shape[1]
    cdef Stepper* stepper = NULL
    cdef Job* jobs = NULL
    cdef Job* job
    if not (0 <= first <= last <= batch.count == circle.shape[0] == rectangle.shape[0] and frames >= 0):
        raise ValueError("the moves must have one row a state")
    if rectangle.shape[1] != columns or columns != 1 and columns != frames:
        raise ValueError("the moves must have one column, or one a frame")
    if rows is not None and (rows.shape[0] != batch.count or rows.shape[1] != frames or rows.shape[2] != ROW_SIZE):
        raise ValueError(f"the trace must have the shape ({batch.count}, {frames}, 16)")
    if count == 0 or frames == 0:
        return
    if not belongs(&world.world, batch.open(first)):
        raise ValueError("the states belong to another level")
    try:
        stepper, jobs = new_stepper(True), <Job*>malloc(count * sizeof(Job))
        if stepper == NULL or jobs == NULL:
            raise MemoryError
        limit_vectors(stepper, widest)
        for index in range(first, last):
            job = &jobs[index - first]
            job.state, job.frames, job.stride = batch.open(index), frames, columns > 1
            job.circle_moves, job.rectangle_moves = &circle[index, 0], &rectangle[index, 0]
            job.rows = NULL if rows is None else &rows[index, 0, 0]
        memset(batch.busy + first, True, count)
        with nogil:
            run_and_pad(&world.world, stepper, jobs, count)
        memset(batch.busy + first, False, count)
    finally:
        free(stepper)
        free(jobs)


def place_character(
    CompiledWorld world not None, CompiledState state not None, bint rectangle,
    float x, float y, float vx, float vy, float angle, float spin, float width, float height,
):
    cdef Placement placement = Placement(x, y, vx, vy, angle, spin, width, height)
    if not isfinite(x + y + vx + vy + angle + spin):
        raise ValueError("every number must be finite")
    if not (
        1 <= width <= 10000 and 1 <= height <= 10000 if rectangle
        else 2 * CIRCLE_RADIUS <= width == height <= 2 * MAX_RADIUS and width % 2 == 0
    ):
        raise ValueError("the character cannot have that size")
    place(&world.world, state.open_in(&world.world), RECTANGLE if rectangle else CIRCLE, &placement)


def place_progress(CompiledWorld world not None, CompiledState state not None, uint64_t taken, int frame):
    if frame < 0 or taken & ~world.world.all_diamonds:
        raise ValueError("no such frame or diamond")
    set_progress(&world.world, state.open_in(&world.world), taken, frame)
