"""The frame loop for many states.

States do not march in step. Each runs on alone until it has contacts to solve, and only then takes a vector lane,
beside other islands of its kind. So a character in flight wastes no lane, and few lanes wait for a busier one.
"""

from libc.string cimport memset

from gfcore_ext.physics.characters cimport finish_frame
from gfcore_ext.physics.islands cimport solve_island
from gfcore_ext.physics.lanes cimport LANE_CONTACTS, add_island, solve_block
from gfcore_ext.physics.substep cimport begin_substep, coast, end_substep
from gfcore_ext.physics.types cimport ROW_SIZE, RUNNING, SUBSTEPS, write_row

cdef extern from "gfcore_ext/physics/lanes.h" nogil:
    bint has_avx2 "gf_has_avx2" ()

cdef extern from "<stdlib.h>" nogil:
    int posix_memalign(void** memory, size_t alignment, size_t size)

cdef enum:
    JOINT_KIND = KINDS - 1


def uses_avx2():
    """Whether batches run in AVX2 lanes on this processor, and not in its baseline vectors."""
    return has_avx2()


cdef Stepper* new_stepper(bint allow_avx2) noexcept nogil:
    cdef Stepper* stepper = NULL
    cdef int kind
    if posix_memalign(<void**>&stepper, 64, sizeof(Stepper)):
        return NULL
    memset(stepper.blocks, 0, sizeof(stepper.blocks))
    for kind in range(KINDS):
        stepper.blocks[kind].joint, stepper.blocks[kind].wide = kind == JOINT_KIND, allow_avx2 and has_avx2()
    return stepper


cdef inline void queue_islands(Stepper* stepper, State* state) noexcept nogil:
    cdef Contacts* contacts = &stepper.contacts
    cdef int who, count
    for who in range(2):
        count = contacts.counts[who]
        if count > LANE_CONTACTS:
            solve_island(state, contacts, who)
        elif count:
            add_island(&stepper.blocks[JOINT_KIND if contacts.joint else min(count, 3) - 1], state, contacts, who)


cdef inline bint run_to_contact(const World* world, Stepper* stepper, Job* job) noexcept nogil:
    """Step until the state waits in a lane. False if the job is over instead."""
    cdef State* state = job.state
    while state.status == RUNNING:
        if job.substeps_left == 0:
            finish_frame(
                world, state, job.circle_moves[job.done * job.stride], job.rectangle_moves[job.done * job.stride]
            )
            if job.rows != NULL:
                write_row(state, job.rows + <size_t>job.done * ROW_SIZE)
            job.done += 1
            job.substeps_left = SUBSTEPS
            if job.done == job.frames or state.status != RUNNING:
                break
        job.substeps_left -= 1
        if not begin_substep(world, state, &stepper.contacts):
            end_substep(state)
            job.substeps_left -= coast(state, job.substeps_left)
        elif state.status == RUNNING:
            queue_islands(stepper, state)
            return True
    return False


cdef void run_jobs(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil:
    cdef Job* waiting[POOL]
    cdef Job* job
    cdef Py_ssize_t started = 0
    cdef int index, resumed, kept = 0
    while kept or started < count:
        resumed, kept = kept, 0
        for index in range(resumed):
            job = waiting[index]
            end_substep(job.state)
            if run_to_contact(world, stepper, job):
                waiting[kept] = job
                kept += 1
        while kept < POOL and started < count:
            job = &jobs[started]
            started += 1
            job.done, job.substeps_left = 0, SUBSTEPS
            if job.frames > 0 and run_to_contact(world, stepper, job):
                waiting[kept] = job
                kept += 1
        for index in range(KINDS):
            solve_block(&stepper.blocks[index])
