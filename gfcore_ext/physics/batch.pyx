"""The frame loop for many states.

Each state gets a lane, and all go through a frame together. In the common case a state is seated: its whole substep
runs in vectors. Any other finds its contacts alone, and shares only the contact solver.
"""

from libc.string cimport memset

from gfcore_ext.core.bits cimport bit, low_bits, lowest_bit
from gfcore_ext.physics.characters cimport finish_frame
from gfcore_ext.physics.frame cimport play
from gfcore_ext.physics.islands cimport solve_island
from gfcore_ext.physics.lanes cimport LANE_CONTACTS, add_island, solve_block
from gfcore_ext.physics.seats cimport clear_seats, seat, sweep_seated, unseat
from gfcore_ext.physics.substep cimport end_substep, find_contacts, tidy
from gfcore_ext.physics.sweep cimport sweep
from gfcore_ext.physics.tracks cimport move_track, touch_boxes, watch_windows
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, ROW_SIZE, RUNNING, SUBSTEPS, write_row

cdef extern from "gfcore_ext/physics/lanes.h" nogil:
    int widest_vector "gf_vector_width" ()

cdef extern from "<stdlib.h>" nogil:
    int posix_memalign(void** memory, size_t alignment, size_t size)

cdef enum:
    FEWEST_JOBS = 3   # fewer are faster one at a time
    PAUSE = 2         # substeps before a state whose contacts the lanes did not cover is tried again


def vector_width():
    """How many floats the vectors hold that batches use on this processor."""
    return widest_vector()


cdef Stepper* new_stepper(bint wide_vectors) noexcept nogil:
    cdef Stepper* stepper = NULL
    if posix_memalign(<void**>&stepper, 64, sizeof(Stepper)):
        return NULL
    memset(stepper, 0, sizeof(Stepper) - sizeof(Contacts))
    stepper.blocks[True].joint = True
    limit_vectors(stepper, widest_vector() if wide_vectors else 0)
    return stepper


cdef void limit_vectors(Stepper* stepper, int widest) noexcept nogil:
    cdef int index, width = min(widest_vector(), 16 if widest >= 16 else 8 if widest >= 8 else 4)
    for index in range(2):
        stepper.seats.tracks[index].block.width = stepper.blocks[index].width = width


cdef inline int next_lane(uint64_t* lanes) noexcept nogil:
    cdef int lane = lowest_bit(lanes[0])
    lanes[0] &= lanes[0] - 1
    return lane


cdef inline State* state_at(Stepper* stepper, int lane, int substeps) noexcept nogil:
    """A lane's state with its clock set, since that stands still while it is seated."""
    stepper.states[lane].clock = stepper.clocks[lane] + substeps
    return stepper.states[lane]


cdef inline void sweep_lanes(const World* world, Stepper* stepper, int substep) noexcept nogil:
    cdef Seats* seats = &stepper.seats
    cdef uint64_t lanes = stepper.running & ~seats.seated
    cdef int lane
    while lanes:
        sweep(world, stepper.states[next_lane(&lanes)])
    if seats.seated:
        lanes = (watch_windows(&seats.tracks[CIRCLE]) | watch_windows(&seats.tracks[RECTANGLE])) & seats.seated
        while lanes:
            lane = next_lane(&lanes)
            sweep_seated(seats, lane, state_at(stepper, lane, substep))


cdef inline void touch_seated(Stepper* stepper, int substep) noexcept nogil:
    cdef Seats* seats = &stepper.seats
    cdef uint64_t fresh[2]
    cdef uint64_t lanes = 0
    cdef int who, lane
    for who in range(2):
        fresh[who] = 0
        if seats.tracks[who].boxed:
            lanes |= touch_boxes(&seats.tracks[who], &fresh[who])
    lanes = (lanes | fresh[CIRCLE] & fresh[RECTANGLE]) & seats.seated  # two new pairs need the order of the sweep
    while lanes:
        lane = next_lane(&lanes)
        unseat(seats, lane, state_at(stepper, lane, substep + 1))
        stepper.seat_at[lane] = substep + PAUSE


cdef inline void solve_unseated(const World* world, Stepper* stepper, uint64_t lanes) noexcept nogil:
    cdef Contacts* contacts = &stepper.contacts
    cdef State* state
    cdef int who, count
    while lanes:
        state = stepper.states[next_lane(&lanes)]
        find_contacts(world, state, contacts)
        for who in range(2):
            count = contacts.counts[who]
            if count > LANE_CONTACTS:
                solve_island(state, contacts, who)
            elif count:
                add_island(&stepper.blocks[contacts.joint], state, contacts, who)
    solve_block(&stepper.blocks[False])
    solve_block(&stepper.blocks[True])


cdef inline uint64_t move_seated(Stepper* stepper, int substep) noexcept nogil:
    """Returns the lanes that it had to unseat before their substep's end."""
    cdef Seats* seats = &stepper.seats
    cdef uint64_t lanes, wild = 0
    cdef int who, lane
    for who in range(2):
        seats.tracks[who].substep = substep
        wild |= move_track(&seats.tracks[who])
    lanes = wild = wild & seats.seated
    while lanes:
        lane = next_lane(&lanes)
        unseat(seats, lane, state_at(stepper, lane, substep + 1))
    return wild


cdef inline void run_substep(const World* world, Stepper* stepper, int substep) noexcept nogil:
    cdef uint64_t lanes
    cdef State* state
    cdef int lane
    sweep_lanes(world, stepper, substep)
    touch_seated(stepper, substep)
    lanes = stepper.running & ~stepper.seats.seated
    solve_unseated(world, stepper, lanes)
    if stepper.seats.seated:
        lanes |= move_seated(stepper, substep)
    while lanes:
        lane = next_lane(&lanes)
        state = stepper.states[lane]
        end_substep(state)
        if state.status != RUNNING:
            stepper.running &= ~bit(lane)
        elif stepper.seat_at[lane] <= substep < SUBSTEPS - 2:
            seat(&stepper.seats, lane, state)


cdef inline void put_flyers_last(const World* world, Job** jobs, int count) noexcept nogil:
    """Contacts are worked out only as far as the last lane that may have one."""
    cdef int lane, first_flyer = 0
    cdef const State* state
    for lane in range(count):
        state = jobs[lane].state
        if state.airtime <= 10 or state.near_count > world.plays[RECTANGLE]:
            jobs[lane], jobs[first_flyer] = jobs[first_flyer], jobs[lane]
            first_flyer += 1


cdef inline void run_frame(const World* world, Stepper* stepper, int count) noexcept nogil:
    cdef int lane, substep
    cdef Job* job
    stepper.running = low_bits(count)
    stepper.seats.tracks[CIRCLE].block.used = stepper.seats.tracks[RECTANGLE].block.used = count
    for lane in range(count):
        stepper.states[lane] = stepper.jobs[lane].state
        stepper.clocks[lane], stepper.seat_at[lane] = stepper.states[lane].clock, 0
        seat(&stepper.seats, lane, stepper.states[lane])
    for substep in range(SUBSTEPS):
        run_substep(world, stepper, substep)
    for lane in range(count):
        job = stepper.jobs[lane]
        if stepper.seats.seated >> lane & 1:
            unseat(&stepper.seats, lane, state_at(stepper, lane, SUBSTEPS))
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
    cdef Py_ssize_t started = 0
    cdef int lane, used = 0
    if count >= FEWEST_JOBS:
        clear_seats(&stepper.seats, world)
    while True:
        while used < LANES and started < count:
            jobs[started].done, stepper.jobs[used] = 0, &jobs[started]
            used += not is_over(&jobs[started])
            started += 1
        if used < FEWEST_JOBS:
            break
        if world.plays[CIRCLE]:
            put_flyers_last(world, stepper.jobs, used)
        run_frame(world, stepper, used)
        for lane in range(used - 1, -1, -1):
            if is_over(stepper.jobs[lane]):
                tidy(world, stepper.jobs[lane].state)
                used -= 1
                stepper.jobs[lane] = stepper.jobs[used]
    for lane in range(used):
        finish_alone(world, stepper.jobs[lane])
