"""One step of many environments: the batch simulator, and then each one's observation."""

from cpython.sequence cimport PySequence_GetItem
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free, malloc

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.physics.batch cimport Job, Stepper, new_stepper, run_mixed_jobs
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, FLATTER, NOTHING, ROW_SIZE, World, write_row
from gfcore_ext.rl.observation cimport Moment, Observer, observe

COLUMNS = {"diamonds": DIAMONDS_TAKEN, "frame": FRAME, "status": STATUS}  # of `progress`


cdef void run_tasks(
    Task* tasks, Job* jobs, const World** worlds, Py_ssize_t count, Stepper* stepper, int frames,
) noexcept nogil:
    cdef uint8_t idle = NOTHING
    cdef float row[ROW_SIZE]
    cdef Py_ssize_t index
    cdef Task* task
    cdef Job* job
    for index in range(count):
        task, job = &tasks[index], &jobs[index]
        job.state, job.frames, job.stride, job.rows = task.state, frames, 0, NULL
        job.circle_moves = &task.move if task.view.who == CIRCLE else &idle
        job.rectangle_moves = &idle if task.view.who == CIRCLE else &task.move
        worlds[index] = task.view.world
    run_mixed_jobs(worlds, stepper, jobs, count)
    for index in range(count):
        task = &tasks[index]
        write_row(task.state, row)
        observe(task.view, Moment(&row[0], task.state.taken, task.state.frame), task.observation)
        task.progress[DIAMONDS_TAKEN] = popcount(task.state.taken)
        task.progress[FRAME], task.progress[STATUS] = task.state.frame, task.state.status


def step(
    list observers not None, list states not None, const Py_ssize_t[:] chosen not None,
    const uint8_t[::1] moves not None, int frames, uint8_t[:, ::1] observations not None,
    int64_t[:, ::1] progress not None,
):
    """Hold each chosen environment's move for `frames`, which may be 0, and fill its rows of the last two arrays.

    Threads may work on different environments at once.
    """
    cdef Py_ssize_t index, slot, count = chosen.shape[0], total = moves.shape[0]
    cdef Observer observer
    cdef CompiledState state
    cdef list held_observers = [], held_states = []  # the caller's lists may change while the GIL is released
    if frames < 0 or not total == observations.shape[0] == progress.shape[0] or progress.shape[1] != PROGRESS_SIZE:
        raise ValueError("each array must have one row an environment, and frames cannot be negative")
    cdef Stepper* stepper = new_stepper(True)
    cdef Task* tasks = <Task*>malloc((count + 1) * sizeof(Task))
    cdef Job* jobs = <Job*>malloc((count + 1) * sizeof(Job))
    cdef const World** worlds = <const World**>malloc((count + 1) * sizeof(World*))
    try:
        if stepper == NULL or tasks == NULL or jobs == NULL or worlds == NULL:
            raise MemoryError
        for index in range(count):
            slot = chosen[index]
            if not 0 <= slot < min(total, len(observers), len(states)):
                raise ValueError(f"there is no environment {slot}")
            # Cython's own indexing borrows the item, which another thread could free first.
            observer, state = PySequence_GetItem(observers, slot), PySequence_GetItem(states, slot)
            if observer is None or state is None or observer.view.size != observations.shape[1]:
                raise ValueError(f"environment {slot} needs a state, and an observer of this size")
            tasks[index] = Task(
                view=&observer.view, state=NULL, move=moves[slot], observation=&observations[slot, 0],
                progress=&progress[slot, 0],
            )
            if tasks[index].move > FLATTER:
                raise ValueError("moves are from 0 to 8")
            held_observers.append(observer)
            tasks[index].state = state.claim(observer.view.world)
            held_states.append(state)
        with nogil:
            run_tasks(tasks, jobs, worlds, count, stepper, frames)
    finally:
        for state in held_states:
            state.release()
        free(stepper)
        free(tasks)
        free(jobs)
        free(worlds)
