"""The frame loop for many states.

Up to LANES states go through a frame together. In the common case a state is packed, and its substep runs in vectors.
Any other finds its contacts alone, and shares only the contact solver.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport malloc
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, low_bits, popcount
from gfcore_ext.core.constants cimport SUBSTEPS
from gfcore_ext.core.platform cimport CACHE_LINE, ensure, widest_vector
from gfcore_ext.physics.characters cimport finish_frame
from gfcore_ext.physics.collision.broadphase cimport sweep
from gfcore_ext.physics.contact_solver cimport solve_island
from gfcore_ext.physics.frame cimport advance, play
from gfcore_ext.physics.substep cimport end_substep, find_contacts, normalize
from gfcore_ext.physics.types cimport ROW_SIZE, RUNNING, Contacts, write_row
from gfcore_ext.physics.validity cimport is_steppable
from gfcore_ext.physics.wide.contacts cimport collide_packed
from gfcore_ext.physics.wide.lanes cimport LANES, take_lowest
from gfcore_ext.physics.wide.pack cimport Pack, finish_packed_frame, owners, pack_state, reset_pack, unpack_states
from gfcore_ext.physics.wide.solver cimport LANE_CONTACTS, Block, add_island, solve_block, solve_tables
from gfcore_ext.physics.wide.step cimport finish_substep
from gfcore_ext.physics.wide.sweep cimport sweep_packed

cdef enum:
    FEWEST_JOBS = 3          # fewer are faster one at a time
    FEWEST_ISLANDS = 4       # likewise, of the states that are not packed
    MOST_SUBSTEPS = 1 << 20  # before the pack is reset, so that its counts cannot overflow

cdef struct Scratch:
    Block blocks[2]           # for the islands of states that are not packed, by whether they are joint
    Pack pack
    Job* jobs[LANES]          # these and the masks go by a state's number in the pack
    uint64_t running
    Contacts contacts

cdef int WIDEST = widest_vector()


def vector_width():
    """How many floats the vectors hold that batches use on this processor."""
    return WIDEST


cdef inline Scratch* scratch_of(Stepper* stepper) noexcept nogil:
    return <Scratch*>((<size_t>(stepper + 1) + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE)


cdef Stepper* new_stepper(bint wide_vectors) noexcept nogil:
    cdef Stepper* stepper = <Stepper*>malloc(sizeof(Stepper) + CACHE_LINE + sizeof(Scratch))
    if stepper != NULL:
        memset(scratch_of(stepper), 0, sizeof(Scratch) - sizeof(Contacts))
        scratch_of(stepper).blocks[True].joint = True
        limit_vectors(stepper, WIDEST if wide_vectors else 0)
    return stepper


cdef void limit_vectors(Stepper* stepper, int widest) noexcept nogil:
    cdef Scratch* scratch = scratch_of(stepper)
    cdef int index
    stepper.width = min(WIDEST, 16 if widest >= 16 else 8 if widest >= 8 else 4)
    for index in range(2):
        scratch.pack.characters[index].block.width = scratch.blocks[index].width = stepper.width


cdef inline void sweep_all(Scratch* scratch) noexcept nogil:
    cdef Pack* pack = &scratch.pack
    cdef uint64_t packed = pack.packed, states = scratch.running & ~packed
    cdef int number
    while states:
        number = take_lowest(&states)
        sweep(pack.worlds[number], pack.states[number])
        pack_state(pack, number)
    if pack.packed:
        sweep_packed(pack, packed)


cdef inline void solve_unpacked(Scratch* scratch, uint64_t states) noexcept nogil:
    cdef Contacts* contacts = &scratch.contacts
    cdef int who, number, most = LANE_CONTACTS if popcount(states) >= FEWEST_ISLANDS else 0
    cdef State* state
    while states:
        number = take_lowest(&states)
        state = scratch.pack.states[number]
        find_contacts(scratch.pack.worlds[number], state, contacts)
        for who in range(2):
            if contacts.counts[who] > most:
                solve_island(state, contacts, who)
            elif contacts.counts[who]:
                add_island(&scratch.blocks[contacts.joint], state, contacts, who)
    solve_block(&scratch.blocks[False])
    solve_block(&scratch.blocks[True])


cdef inline void move_packed(Scratch* scratch) noexcept nogil:
    cdef uint64_t spinning = 0
    cdef Block* blocks[2]
    cdef int who
    for who in range(2):
        blocks[who] = &scratch.pack.characters[who].block
    solve_tables(blocks, 2)
    for who in range(2):
        spinning |= owners(&scratch.pack, who, finish_substep(&scratch.pack.characters[who]))
    unpack_states(&scratch.pack, spinning)


cdef inline void run_substep(Scratch* scratch) noexcept nogil:
    cdef Pack* pack = &scratch.pack
    cdef uint64_t states
    cdef int number
    pack.substep += 1
    sweep_all(scratch)
    if pack.packed:
        collide_packed(pack)
    if scratch.running & ~pack.packed:
        solve_unpacked(scratch, scratch.running & ~pack.packed)
    if pack.packed:
        move_packed(scratch)
    states = scratch.running & ~pack.packed
    while states:
        number = take_lowest(&states)
        end_substep(pack.states[number])
        if pack.states[number].status != RUNNING:
            scratch.running &= ~bit(number)


cdef inline bint is_over(const Job* job) noexcept nogil:
    return job.done >= job.frames or job.state.status != RUNNING


cdef inline void finish_job_frame(Scratch* scratch, int number) noexcept nogil:
    cdef Job* job = scratch.jobs[number]
    cdef int circle = job.circle_moves[job.done * job.stride], rectangle = job.rectangle_moves[job.done * job.stride]
    if scratch.pack.packed >> number & 1:
        finish_packed_frame(&scratch.pack, number, circle, rectangle)
    else:
        finish_frame(scratch.pack.worlds[number], job.state, circle, rectangle)
    if job.rows != NULL:
        write_row(job.state, job.rows + <size_t>job.done * ROW_SIZE)
    job.done += 1


cdef inline void run_until_one_ends(Scratch* scratch, int count) noexcept nogil:
    cdef bint ended = False
    cdef int number
    reset_pack(&scratch.pack, &scratch.pack.worlds[0].tables, count)
    scratch.running = low_bits(count)
    for number in range(count):
        scratch.pack.states[number] = scratch.jobs[number].state
    while not ended and scratch.pack.substep < MOST_SUBSTEPS:
        for _ in range(SUBSTEPS):
            run_substep(scratch)
        for number in range(count):
            if scratch.running >> number & 1:
                finish_job_frame(scratch, number)
            ended |= is_over(scratch.jobs[number])
    unpack_states(&scratch.pack, scratch.pack.packed)


cdef void finish_alone(const World* world, Job* job) noexcept nogil:
    cdef const uint8_t* circle
    cdef const uint8_t* rectangle
    if job.stride == 0 and job.rows == NULL and not is_over(job):
        job.done += advance(world, job.state, job.circle_moves[0], job.rectangle_moves[0], job.frames - job.done)
    while not is_over(job):
        circle, rectangle = job.circle_moves + job.done * job.stride, job.rectangle_moves + job.done * job.stride
        job.done += play(
            world, job.state, circle, rectangle, 1, NULL if job.rows == NULL else job.rows + <size_t>job.done * ROW_SIZE
        )


cdef inline int retire_jobs(Scratch* scratch, int count) noexcept nogil:
    """Drop the jobs that are over, and return how many are left."""
    cdef int number
    for number in range(count - 1, -1, -1):
        if is_over(scratch.jobs[number]):
            normalize(scratch.pack.worlds[number], scratch.jobs[number].state)
            count -= 1
            scratch.jobs[number], scratch.pack.worlds[number] = scratch.jobs[count], scratch.pack.worlds[count]
    return count


cdef void run_all(const World** worlds, int world_stride, Scratch* scratch, Job* jobs, Py_ssize_t count) noexcept nogil:
    cdef const World* world
    cdef Py_ssize_t started = 0
    cdef int number, used = 0
    while True:
        while used < LANES and started < count:
            world, jobs[started].done = worlds[started * world_stride], 0
            ensure(is_steppable(world, jobs[started].state))
            if world.elevator_count:
                finish_alone(world, &jobs[started])
            scratch.jobs[used], scratch.pack.worlds[used] = &jobs[started], world
            used += not is_over(&jobs[started])
            started += 1
        if used < FEWEST_JOBS:
            break
        run_until_one_ends(scratch, used)
        used = retire_jobs(scratch, used)
    for number in range(used):
        finish_alone(scratch.pack.worlds[number], scratch.jobs[number])


cdef void run_jobs(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil:
    run_all(&world, 0, scratch_of(stepper), jobs, count)


cdef void run_mixed_jobs(const World** worlds, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil:
    run_all(worlds, 1, scratch_of(stepper), jobs, count)
