"""The frame loop for many states.

Each state gets a lane, and all go through a frame together. In the common case a state is packed: its whole substep
runs in vectors. Any other finds its contacts alone, and shares only the contact solver.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport malloc
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, low_bits, lowest_bit
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, SUBSTEPS
from gfcore_ext.core.platform cimport static_assert, widest_vector
from gfcore_ext.physics.characters cimport finish_frame
from gfcore_ext.physics.collision.broadphase cimport sweep
from gfcore_ext.physics.contact_solver cimport solve_island
from gfcore_ext.physics.frame cimport play
from gfcore_ext.physics.substep cimport end_substep, find_contacts, normalize
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, ROW_SIZE, RUNNING, Contacts, write_row
from gfcore_ext.physics.wide.pack cimport Pack, clear_pack, pack, sweep_packed, unpack
from gfcore_ext.physics.wide.solver cimport CACHE_LINE, LANES, LANE_CONTACTS, Block, add_island, solve_block
from gfcore_ext.physics.wide.step cimport Wide, move_wide, touch_boxes, watch_windows

cdef enum:
    FEWEST_JOBS = 3   # fewer are faster one at a time
    PAUSE = 2         # substeps before a state whose contacts the lanes did not cover is tried again

cdef struct Scratch:
    Block blocks[2]                  # for the islands of states that are not packed, by whether they are joint
    Pack packed
    Job* jobs[LANES]
    State* states[LANES]
    uint32_t clocks[LANES]           # at the start of the frame
    int pack_at[LANES]               # the substep after which a state may next be packed
    uint64_t running                 # a bit for each lane
    Contacts contacts

cdef int WIDEST = widest_vector()


def vector_width():
    """How many floats the vectors hold that batches use on this processor."""
    return WIDEST


cdef inline Scratch* scratch_of(Stepper* stepper) noexcept nogil:
    return <Scratch*>((<size_t>(stepper + 1) + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE)


cdef Stepper* new_stepper(bint wide_vectors) noexcept nogil:
    cdef Stepper* stepper = <Stepper*>malloc(sizeof(Stepper) + CACHE_LINE + sizeof(Scratch))
    static_assert(sizeof(Wide) % CACHE_LINE == 0)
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
        scratch.packed.characters[index].block.width = scratch.blocks[index].width = stepper.width


cdef inline int next_lane(uint64_t* lanes) noexcept nogil:
    cdef int lane = lowest_bit(lanes[0])
    lanes[0] &= lanes[0] - 1
    return lane


cdef inline State* state_at(Scratch* scratch, int lane, int substeps) noexcept nogil:
    """A lane's state with its clock set, since that stands still while it is packed."""
    scratch.states[lane].clock = scratch.clocks[lane] + substeps
    return scratch.states[lane]


cdef inline void sweep_lanes(const World* world, Scratch* scratch, int substep) noexcept nogil:
    cdef Pack* packed = &scratch.packed
    cdef uint64_t lanes = scratch.running & ~packed.lanes
    cdef int lane
    while lanes:
        sweep(world, scratch.states[next_lane(&lanes)])
    if packed.lanes:
        lanes = watch_windows(&packed.characters[CIRCLE]) | watch_windows(&packed.characters[RECTANGLE])
        lanes &= packed.lanes
        while lanes:
            lane = next_lane(&lanes)
            sweep_packed(packed, lane, state_at(scratch, lane, substep))


cdef inline void collide_packed(Scratch* scratch, int substep) noexcept nogil:
    cdef Pack* packed = &scratch.packed
    cdef uint64_t fresh[2]
    cdef uint64_t lanes = 0
    cdef int who, lane
    for who in range(2):
        fresh[who] = 0
        if packed.characters[who].boxed:
            lanes |= touch_boxes(&packed.characters[who], &fresh[who])
    lanes = (lanes | fresh[CIRCLE] & fresh[RECTANGLE]) & packed.lanes  # two new pairs need the order of the sweep
    while lanes:
        lane = next_lane(&lanes)
        unpack(packed, lane, state_at(scratch, lane, substep + 1))
        scratch.pack_at[lane] = substep + PAUSE


cdef inline void solve_unpacked(const World* world, Scratch* scratch, uint64_t lanes) noexcept nogil:
    cdef Contacts* contacts = &scratch.contacts
    cdef State* state
    cdef int who, count
    while lanes:
        state = scratch.states[next_lane(&lanes)]
        find_contacts(world, state, contacts)
        for who in range(2):
            count = contacts.counts[who]
            if count > LANE_CONTACTS:
                solve_island(state, contacts, who)
            elif count:
                add_island(&scratch.blocks[contacts.joint], state, contacts, who)
    solve_block(&scratch.blocks[False])
    solve_block(&scratch.blocks[True])


cdef inline uint64_t move_packed(Scratch* scratch, int substep) noexcept nogil:
    """Returns the lanes that it had to unpack before their substep's end."""
    cdef Pack* packed = &scratch.packed
    cdef uint64_t lanes, wild = 0
    cdef int who, lane
    for who in range(2):
        packed.characters[who].substep = substep
        wild |= move_wide(&packed.characters[who])
    lanes = wild = wild & packed.lanes
    while lanes:
        lane = next_lane(&lanes)
        unpack(packed, lane, state_at(scratch, lane, substep + 1))
    return wild


cdef inline void run_substep(const World* world, Scratch* scratch, int substep) noexcept nogil:
    cdef uint64_t lanes
    cdef State* state
    cdef int lane
    sweep_lanes(world, scratch, substep)
    collide_packed(scratch, substep)
    lanes = scratch.running & ~scratch.packed.lanes
    solve_unpacked(world, scratch, lanes)
    if scratch.packed.lanes:
        lanes |= move_packed(scratch, substep)
    while lanes:
        lane = next_lane(&lanes)
        state = scratch.states[lane]
        end_substep(state)
        if state.status != RUNNING:
            scratch.running &= ~bit(lane)
        elif scratch.pack_at[lane] <= substep < SUBSTEPS - 2:
            pack(&scratch.packed, lane, state)


cdef inline void put_flyers_last(const World* world, Job** jobs, int count) noexcept nogil:
    """Contacts are worked out only as far as the last lane that may have one."""
    cdef int lane, first_flyer = 0
    cdef const State* state
    for lane in range(count):
        state = jobs[lane].state
        if state.airtime <= AIRTIME_PER_FRAME or state.near_count > world.plays[RECTANGLE]:
            jobs[lane], jobs[first_flyer] = jobs[first_flyer], jobs[lane]
            first_flyer += 1


cdef inline void run_frame(const World* world, Scratch* scratch, int count) noexcept nogil:
    cdef int lane, substep
    cdef Job* job
    scratch.running = low_bits(count)
    scratch.packed.characters[CIRCLE].block.used = scratch.packed.characters[RECTANGLE].block.used = count
    for lane in range(count):
        scratch.states[lane] = scratch.jobs[lane].state
        scratch.clocks[lane], scratch.pack_at[lane] = scratch.states[lane].clock, 0
        pack(&scratch.packed, lane, scratch.states[lane])
    for substep in range(SUBSTEPS):
        run_substep(world, scratch, substep)
    for lane in range(count):
        job = scratch.jobs[lane]
        if scratch.packed.lanes >> lane & 1:
            unpack(&scratch.packed, lane, state_at(scratch, lane, SUBSTEPS))
        if job.state.status == RUNNING:
            finish_frame(
                world, job.state, job.circle_moves[job.done * job.stride], job.rectangle_moves[job.done * job.stride]
            )
            if job.rows != NULL:
                write_row(job.state, job.rows + <size_t>job.done * ROW_SIZE)
            job.done += 1


cdef inline bint is_over(const Job* job) noexcept nogil:
    return job.done >= job.frames or job.state.status != RUNNING


cdef void finish_alone(const World* world, Job* job) noexcept nogil:
    cdef const uint8_t* circle
    cdef const uint8_t* rectangle
    while not is_over(job):
        circle, rectangle = job.circle_moves + job.done * job.stride, job.rectangle_moves + job.done * job.stride
        job.done += play(
            world, job.state, circle, rectangle, 1, NULL if job.rows == NULL else job.rows + <size_t>job.done * ROW_SIZE
        )


cdef void run_jobs(const World* world, Stepper* stepper, Job* jobs, Py_ssize_t count) noexcept nogil:
    cdef Scratch* scratch = scratch_of(stepper)
    cdef Py_ssize_t started = 0
    cdef int lane, used = 0
    if count >= FEWEST_JOBS:
        clear_pack(&scratch.packed, world)
    while True:
        while used < LANES and started < count:
            jobs[started].done, scratch.jobs[used] = 0, &jobs[started]
            used += not is_over(&jobs[started])
            started += 1
        if used < FEWEST_JOBS:
            break
        if world.plays[CIRCLE]:
            put_flyers_last(world, scratch.jobs, used)
        run_frame(world, scratch, used)
        for lane in range(used - 1, -1, -1):
            if is_over(scratch.jobs[lane]):
                normalize(world, scratch.jobs[lane].state)
                used -= 1
                scratch.jobs[lane] = scratch.jobs[used]
    for lane in range(used):
        finish_alone(world, scratch.jobs[lane])
