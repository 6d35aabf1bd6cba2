"""What Python calls to start, step and edit states. Sizes and ownership are checked here, and trusted below.

Other kernels call frame.advance, frame.play and batch.run_jobs instead.
"""

from libc.math cimport isfinite
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gfcore_ext.core.clock cimport raise_if_interrupted
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, MAX_RADIUS
from gfcore_ext.physics.editing cimport Placement, place, set_progress
from gfcore_ext.physics.frame cimport advance, play
from gfcore_ext.physics.pacing cimport Pace, end_slice, start_pace
from gfcore_ext.physics.rollouts cimport CompiledWorlds, Rollout, roll_out
from gfcore_ext.physics.sharing cimport read_count
from gfcore_ext.physics.states cimport CompiledBatch, CompiledState, length_of
from gfcore_ext.physics.types cimport CIRCLE, FLATTER, RECTANGLE, ROW_SIZE, RUNNING, State, World
from gfcore_ext.physics.validity cimport BUSY, NO_MEMORY, OTHER_LEVEL, belongs
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    BRIEF = 4        # frames: fewer take less time than handing over the GIL may


def start(CompiledWorld world not None, CompiledState empty not None):
    empty.fill(world.first, world.world.state_size)


def check(CompiledWorld world not None, CompiledState state not None):
    state.open_in(&world.world)


def hold(CompiledWorld world not None, CompiledState state not None, int circle, int rectangle, int frames):
    """Returns the number of frames finished."""
    cdef int played, done = 0
    cdef Pace pace
    if not (0 <= circle <= FLATTER and 0 <= rectangle <= FLATTER and frames >= 0):
        raise ValueError("moves are from 0 to 8, and frames cannot be negative")
    cdef State* data = state.claim(&world.world)
    if frames < BRIEF:
        done = advance(&world.world, data, circle, rectangle, frames)
        state.release()
        return done
    with nogil:
        pace = start_pace()
        while done < frames and data.status == RUNNING:
            played = advance(&world.world, data, circle, rectangle, min(frames - done, pace.frames))
            done += played
            if done < frames and end_slice(&pace, played):
                break
        state.release()
    raise_if_interrupted(&pace.deadline)
    return done


def run(
    CompiledWorld world not None, CompiledState state not None,
    const uint8_t[::1] circle not None, const uint8_t[::1] rectangle not None, float[:, ::1] rows,
):
    """Returns the number of frames finished. `rows` may be None."""
    cdef Py_ssize_t played, done = 0, frames = circle.shape[0]
    cdef Pace pace = start_pace()
    cdef float* row
    if rectangle.shape[0] != frames or rows is not None and (rows.shape[0] < frames or rows.shape[1] != ROW_SIZE):
        raise ValueError("the moves and rows must have one entry a frame")
    cdef State* data = state.claim(&world.world)
    with nogil:
        while done < frames and data.status == RUNNING:
            row = NULL if rows is None else &rows[done, 0]
            played = play(&world.world, data, &circle[done], &rectangle[done], min(frames - done, pace.frames), row)
            done += played
            if done < frames and end_slice(&pace, played):
                break
        state.release()
    raise_if_interrupted(&pace.deadline)
    return done


cdef int choose_worlds(worlds, Py_ssize_t count, const World** only, Rollout* rollout) except -1:
    """`worlds` is a CompiledWorld for all the states, which is kept in `only`, or CompiledWorlds."""
    if isinstance(worlds, CompiledWorld):
        only[0] = &(<CompiledWorld>worlds).world
        rollout.worlds, rollout.world_stride = only, 0
    elif isinstance(worlds, CompiledWorlds) and (<CompiledWorlds>worlds).count == count:
        rollout.worlds, rollout.world_stride = (<CompiledWorlds>worlds).worlds, 1
    else:
        raise ValueError(f"there must be a level for each of its {count} states")
    return 0


cdef int raise_refusal(int refusal) except -1:
    if refusal == NO_MEMORY:
        raise MemoryError
    if refusal:
        raise ValueError("it is being stepped by another thread" if refusal == BUSY else "a state is of another level")
    return 0


def check_batch(worlds, CompiledBatch batch not None):
    cdef const World* only
    cdef Rollout rollout
    cdef Py_ssize_t index, count = length_of(<void*>batch)
    choose_worlds(worlds, count, &only, &rollout)
    for index in range(count):
        if not belongs(rollout.worlds[index * rollout.world_stride], batch.open(index)):
            raise_refusal(OTHER_LEVEL)


def run_batch(
    worlds, CompiledBatch batch not None, Py_ssize_t first, Py_ssize_t last,
    const uint8_t[:, ::1] circle not None, const uint8_t[:, ::1] rectangle not None, int frames,
    float[:, :, ::1] rows, int widest=16, const uint8_t[::1] stop=None,
):
    """Step the states from `first` to before `last`. The moves have one column a frame, or one to hold throughout.

    No vector of more than `widest` floats is used, if there is a choice. Setting `stop[0]` ends the call early.
    """
    cdef Py_ssize_t columns = circle.shape[1], count = length_of(<void*>batch)
    cdef Pace pace = start_pace()
    cdef const World* only
    cdef Rollout rollout
    cdef int refusal
    if not (0 <= first <= last <= count == circle.shape[0] == rectangle.shape[0] and frames >= 0):
        raise ValueError("the moves must have one row a state")
    if rectangle.shape[1] != columns or columns != 1 and columns != frames:
        raise ValueError("the moves must have one column, or one a frame")
    if rows is not None and (rows.shape[0] != count or rows.shape[1] != frames or rows.shape[2] != ROW_SIZE):
        raise ValueError(f"the trace must have the shape ({count}, {frames}, 16)")
    choose_worlds(worlds, count, &only, &rollout)
    if first == last or frames == 0:
        return
    rollout.circle_moves, rollout.rectangle_moves = &circle[0, 0], &rectangle[0, 0]
    rollout.columns, rollout.frames, rollout.widest, rollout.pace = columns, frames, widest, &pace
    rollout.rows = NULL if rows is None else &rows[0, 0, 0]
    rollout.stop = NULL if stop is None or stop.shape[0] == 0 else <char*>&stop[0]
    with nogil:
        refusal = roll_out(<void*>batch, first, last, &rollout)
    raise_if_interrupted(&pace.deadline)
    raise_refusal(refusal)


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
    place(&world.world, state.claim(&world.world), RECTANGLE if rectangle else CIRCLE, &placement)
    state.release()


def place_progress(CompiledWorld world not None, CompiledState state not None, uint64_t taken, int frame):
    if frame < 0 or taken & ~world.world.all_diamonds:
        raise ValueError("no such frame or diamond")
    set_progress(&world.world, state.claim(&world.world), taken, frame)
    state.release()


def changes_of(CompiledState state not None):
    return read_count(&state.changes)


def store(CompiledWorld world not None, CompiledState state not None, CompiledState draft not None, uint32_t changes):
    """Overwrite a state with an edited copy, unless it has changed since `changes_of` gave this count."""
    draft = draft.twin()
    cdef const State* edited = draft.open_in(&world.world)
    cdef State* data = state.claim(&world.world)
    cdef bint is_unchanged = state.changes == changes
    if is_unchanged:
        memcpy(data, edited, state.size)
    state.release()
    if not is_unchanged:
        raise state.Error("the state is being stepped by another thread")
