# distutils: define_macros = GF_LANE_KERNEL
"""Each kernel gathers structs from its column, runs the one-state solver's arithmetic, and scatters the result."""

from libc.string cimport memset

from gfcore_ext.core.constants cimport SOLVER_ROUNDS
from gfcore_ext.core.platform cimport CACHE_LINE, ensure, static_assert
from gfcore_ext.physics.contact_solver cimport Motion, accelerate, fly, move, prepare, resolve_overlap, resolve_normal, resolve_tangent
from gfcore_ext.physics.geometry cimport Point
from gfcore_ext.physics.types cimport ONE, ZERO, Contact
from gfcore_ext.physics.wide.lanes cimport each_lane, gather, scatter, whole_vectors

cdef extern from * nogil:
    """
    GF_DISPATCH(run_solver, solve_lanes)
    """
    void run_solver(void* block, int width)

cdef enum:
    PREPARING, STOPPING, RUBBING

cdef enum:
    MOVED_FLOATS = 6     # of a Body, those that a substep changes
    VELOCITY_FLOATS = 6  # of a Motion
    IMPULSE_FLOATS = 3   # of a Contact
    JOINT_FLOATS = 13    # of a Contact, those that are given when the island is joint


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


cdef inline void contact_lane(Block* block, void* contacts, bint joint, int stage, int lane) noexcept nogil:
    cdef Contact contact
    cdef Motion motions[2]
    cdef Point centres[2]
    gather(&contact, contacts, CONTACT_FLOATS, lane)
    gather(&motions[0], block.motions[0], MOTION_FLOATS, lane)
    gather(&motions[1], block.motions[1], MOTION_FLOATS, lane)
    if stage == PREPARING:
        gather(&centres[0], block.bodies[0], 2, lane)
        gather(&centres[1], block.bodies[1], 2, lane)
        prepare(&contact, centres, motions, joint)
        scatter(contacts, &contact, CONTACT_FLOATS, lane)
    elif stage == STOPPING:
        resolve_normal(&contact, motions, joint, False)
        resolve_overlap(&contact, motions, joint)
        scatter(contacts, &contact, IMPULSE_FLOATS, lane)
    else:
        resolve_tangent(&contact, motions, joint, False)
        scatter(contacts, &contact, IMPULSE_FLOATS, lane)
    scatter(block.motions[0], &motions[0], VELOCITY_FLOATS, lane)
    if joint:
        scatter(block.motions[1], &motions[1], VELOCITY_FLOATS, lane)


cdef inline void move_lane(Block* block, int side, int lane) noexcept nogil:
    cdef Body body
    cdef Motion motion
    gather(&body, block.bodies[side], MOVED_FLOATS, lane)
    gather(&motion, block.motions[side], VELOCITY_FLOATS, lane)
    move(&body, &motion)
    scatter(block.bodies[side], &body, MOVED_FLOATS, lane)


cdef inline int extent_of(const Block* block, int contact) noexcept nogil:
    return whole_vectors(block.extents[contact], block.width)


cdef inline void solve_kind(Block* block, bint joint) noexcept nogil:
    cdef int side, index, count = 0, touching = extent_of(block, 0)
    while count < LANE_CONTACTS and block.extents[count]:
        count += 1
    for side in range(1 + joint):
        each_lane(0, touching, accelerate_lane, block, side)
        each_lane(touching, whole_vectors(block.used, block.width), fly_lane, block, side)
    for index in range(count):
        each_lane(0, extent_of(block, index), contact_lane, block, block.contacts[index], joint, PREPARING)
    for _ in range(SOLVER_ROUNDS):
        for index in range(count):
            each_lane(0, extent_of(block, index), contact_lane, block, block.contacts[index], joint, STOPPING)
            each_lane(0, extent_of(block, index), contact_lane, block, block.contacts[index], joint, RUBBING)
    for side in range(1 + joint):
        each_lane(0, touching, move_lane, block, side)


cdef inline void solve_lanes "solve_lanes" (void* block) noexcept nogil:
    if (<Block*>block).joint:
        solve_kind(<Block*>block, True)
    else:
        solve_kind(<Block*>block, False)


cdef void solve_tables(Block* block) noexcept nogil:
    static_assert(sizeof(Body) == BODY_FLOATS * sizeof(float))
    static_assert(sizeof(Motion) == MOTION_FLOATS * sizeof(float))
    static_assert(sizeof(Contact) == CONTACT_FLOATS * sizeof(float))
    static_assert(sizeof(Block) % CACHE_LINE == 0)
    run_solver(block, block.width)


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
    solve_tables(block)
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
