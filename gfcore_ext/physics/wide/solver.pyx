# distutils: define_macros = GF_ALWAYS_INLINE
"""Each kernel gathers structs from its column, runs the one-state solver's arithmetic, and scatters the result."""

from libc.string cimport memset

from gfcore_ext.core.constants cimport SOLVER_ROUNDS
from gfcore_ext.core.platform cimport CACHE_LINE, ensure, static_assert
from gfcore_ext.physics.contact_solver cimport Motion, accelerate, fly, move, prepare, resolve_overlap, resolve_velocity
from gfcore_ext.physics.geometry cimport Point
from gfcore_ext.physics.types cimport ONE, ZERO, Contact
from gfcore_ext.physics.wide.lanes cimport each_lane, gather, scatter, whole_vectors

cdef extern from * nogil:
    """
    GF_DISPATCH(run_solver, solve_lanes)
    """
    void run_solver(void* block, int width)

cdef enum:
    MOST_STRIPS = MOST_BLOCKS * LANE_CONTACTS * LANES >> 2  # with the narrowest vectors
    MOVED_FLOATS = 6     # of a Body, those that a substep changes
    VELOCITY_FLOATS = 6  # of a Motion
    IMPULSE_FLOATS = 3   # of a Contact
    JOINT_FLOATS = 13    # of a Contact, those that are given when the island is joint

cdef struct Blocks:
    Block** items
    int count

cdef struct Strip:
    # One contact of one vector of lanes: where that vector begins in the first row of each table.
    float* bodies
    float* motions
    float* contact


cdef inline void fly_lane(Block* block, int side, int lane) noexcept nogil:
    cdef Body body
    gather(&body, block.bodies[side], BODY_FLOATS, lane)
    fly(&body)
    scatter(block.bodies[side], &body, MOVED_FLOATS, lane)


cdef inline void accelerate_lane(Block* block, int side, int lane) noexcept nogil:
    cdef Body body
    cdef Motion motion
    gather(&body, block.bodies[side], BODY_FLOATS, lane)
    accelerate(&body, &motion)
    scatter(block.motions[side], &motion, MOTION_FLOATS, lane)


cdef inline void contact_lane(Strip strip, bint joint, bint preparing, int lane) noexcept nogil:
    """Prepare one contact, or resolve it once."""
    cdef Contact contact
    cdef Motion motions[2]
    cdef Point centres[2]
    gather(&contact, strip.contact, CONTACT_FLOATS, lane)
    gather(&motions[0], strip.motions, MOTION_FLOATS, lane)
    gather(&motions[1], strip.motions + MOTION_FLOATS * LANES, MOTION_FLOATS, lane)
    if preparing:
        gather(&centres[0], strip.bodies, 2, lane)
        gather(&centres[1], strip.bodies + BODY_FLOATS * LANES, 2, lane)
        prepare(&contact, centres, motions, joint)
        scatter(strip.contact, &contact, CONTACT_FLOATS, lane)
    else:
        resolve_velocity(&contact, motions, joint, False)
        resolve_overlap(&contact, motions, joint)
        scatter(strip.contact, &contact, IMPULSE_FLOATS, lane)
    scatter(strip.motions, &motions[0], VELOCITY_FLOATS, lane)
    if joint:
        scatter(strip.motions + MOTION_FLOATS * LANES, &motions[1], VELOCITY_FLOATS, lane)


cdef inline void move_lane(Block* block, int side, int lane) noexcept nogil:
    cdef Body body
    cdef Motion motion
    gather(&body, block.bodies[side], MOVED_FLOATS, lane)
    gather(&motion, block.motions[side], VELOCITY_FLOATS, lane)
    move(&body, &motion)
    scatter(block.bodies[side], &body, MOVED_FLOATS, lane)


cdef inline int extent_of(const Block* block, int contact) noexcept nogil:
    return whole_vectors(block.extents[contact], block.width)


cdef inline int list_strips(Blocks blocks, int width, Strip* strips) noexcept nogil:
    """An impulse waits for its island's last, so the other vectors' work is put between the two."""
    cdef int index, number, lane, before = -1, count = 0
    cdef Block* block
    for index in range(LANE_CONTACTS):
        if count == before:
            break
        before = count
        for number in range(blocks.count):
            block, lane = blocks.items[number], 0
            while lane < block.extents[index]:
                strips[count] = Strip(
                    &block.bodies[0][0][lane], &block.motions[0][0][lane], &block.contacts[index][0][lane]
                )
                count, lane = count + 1, lane + width
    return count


cdef inline void solve_kind(Blocks blocks, int width, bint joint) noexcept nogil:
    cdef Strip strips[MOST_STRIPS]
    cdef int number, side, touching, count = list_strips(blocks, width, strips)
    cdef Strip strip
    cdef Block* block
    for number in range(blocks.count):
        block = blocks.items[number]
        touching = whole_vectors(block.extents[0], width)
        for side in range(1 + joint):
            each_lane(width, 0, touching, accelerate_lane, block, side)
            each_lane(width, touching, block.used, fly_lane, block, side)
    for strip in strips[:count]:
        each_lane(width, 0, width, contact_lane, strip, joint, <bint>True)
    for _ in range(SOLVER_ROUNDS):
        for strip in strips[:count]:
            each_lane(width, 0, width, contact_lane, strip, joint, <bint>False)
    for number in range(blocks.count):
        block = blocks.items[number]
        for side in range(1 + joint):
            each_lane(width, 0, block.extents[0], move_lane, block, side)


cdef inline void solve_lanes "solve_lanes" (void* blocks, int width) noexcept nogil:
    if (<Blocks*>blocks).items[0].joint:
        solve_kind((<Blocks*>blocks)[0], width, True)
    else:
        solve_kind((<Blocks*>blocks)[0], width, False)


cdef void solve_tables(Block** items, int count) noexcept nogil:
    cdef Blocks blocks = Blocks(items, count)
    static_assert(sizeof(Body) == BODY_FLOATS * sizeof(float))
    static_assert(sizeof(Motion) == MOTION_FLOATS * sizeof(float))
    static_assert(sizeof(Contact) == CONTACT_FLOATS * sizeof(float))
    static_assert(sizeof(Block) % CACHE_LINE == 0)
    ensure(count <= MOST_BLOCKS)
    run_solver(&blocks, items[0].width)


cdef inline void pad(Block* block, int lane) noexcept nogil:
    """Fill a lane's unused places with contacts that do nothing."""
    cdef int index, field
    for index in range(block.counts[lane], LANE_CONTACTS):
        if lane >= extent_of(block, index):
            return
        for field in range(JOINT_FLOATS):
            block.contacts[index][field][lane] = ONE if field == GIVEN_FLOATS else ZERO


cdef void solve_block(Block* block) noexcept nogil:
    cdef int lane, index
    if block.used == 0:
        return
    for lane in range(block.used):
        pad(block, lane)
    solve_tables(&block, 1)
    for lane in range(block.used):
        gather(block.homes[lane][0], block.bodies[0], MOVED_FLOATS, lane)
        if block.joint:
            gather(block.homes[lane][1], block.bodies[1], MOVED_FLOATS, lane)
        for index in range(block.counts[lane]):
            gather(block.impulse_homes[lane][index], block.contacts[index], 2, lane)
    block.used = 0
    memset(block.extents, 0, sizeof(block.extents))


cdef void add_island(Block* block, State* state, const Contacts* contacts, int who) noexcept nogil:
    cdef int side, index, lane = block.used, count = contacts.counts[who]
    ensure(lane < LANES and count <= LANE_CONTACTS)
    for side in range(1 + block.joint):
        block.homes[lane][side] = &state.characters[who + side].body
        scatter(block.bodies[side], block.homes[lane][side], BODY_FLOATS, lane)
    for index in range(count):
        block.impulse_homes[lane][index], block.extents[index] = <float*>contacts.homes[who][index], lane + 1
        if block.joint:
            scatter(block.contacts[index], &contacts.points[who][index], JOINT_FLOATS, lane)
        else:
            scatter(block.contacts[index], &contacts.points[who][index], GIVEN_FLOATS, lane)
    block.counts[lane] = count
    block.used += 1
    if block.used == LANES:
        solve_block(block)
