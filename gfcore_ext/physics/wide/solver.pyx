"""The contact solver in vector lanes.

Each loop over lanes gathers a struct from its column, runs the same arithmetic as the one-state solver, and scatters
the result. The compiler turns that into whole-vector operations, which round exactly as single ones do.
"""

from gfcore_ext.core.constants cimport SOLVER_ROUNDS
from gfcore_ext.core.platform cimport ensure, static_assert
from gfcore_ext.physics.contact_solver cimport Motion, accelerate, move, prepare, resolve
from gfcore_ext.physics.geometry cimport Point
from gfcore_ext.physics.types cimport ONE, ZERO, Contact

cdef extern from "gfcore_ext/physics/simd.h" nogil:
    """
    GF_DISPATCH(run_lanes, solve_lanes)
    """
    ctypedef void* Table "gf_table"
    void run_lanes(void* block, int width)
    void gather "gf_gather" (void* target, const void* rows, int count, int lane)
    void scatter "gf_scatter" (void* rows, const void* source, int count, int lane)

cdef enum:
    MOVED_FLOATS = 6     # of a Body, those that a substep changes
    VELOCITY_FLOATS = 6  # of a Motion
    IMPULSE_FLOATS = 3   # of a Contact
    JOINT_FLOATS = 13


cdef inline void accelerate_lanes(Block* block, int side, int lanes) noexcept nogil:
    cdef Body body
    cdef Motion motion
    cdef int lane
    for lane in range(lanes):
        gather(&body, block.bodies[side], BODY_FLOATS, lane)
        accelerate(&body, &motion)
        scatter(block.motions[side], &motion, MOTION_FLOATS, lane)


cdef inline void contact_lanes(
    Table contacts, Table first, Table second, const Block* block, int lanes, bint joint, bint preparing
) noexcept nogil:
    """Prepare or resolve one contact in every lane. `first` and `second` are the tables of motions."""
    cdef Contact contact
    cdef Motion motions[2]
    cdef Point centres[2]
    cdef int lane
    for lane in range(lanes):
        gather(&contact, contacts, CONTACT_FLOATS, lane)
        gather(&motions[0], first, MOTION_FLOATS, lane)
        gather(&motions[1], second, MOTION_FLOATS, lane)
        if preparing:
            gather(&centres[0], block.bodies[0], 2, lane)
            gather(&centres[1], block.bodies[1], 2, lane)
            prepare(&contact, centres, motions, joint)
            scatter(contacts, &contact, CONTACT_FLOATS, lane)
        else:
            resolve(&contact, motions, joint, False)
            scatter(contacts, &contact, IMPULSE_FLOATS, lane)
        scatter(first, &motions[0], VELOCITY_FLOATS, lane)
        if joint:
            scatter(second, &motions[1], VELOCITY_FLOATS, lane)


cdef inline void move_lanes(Block* block, int side, int lanes) noexcept nogil:
    cdef Body body
    cdef Motion motion
    cdef int lane
    for lane in range(lanes):
        gather(&body, block.bodies[side], MOVED_FLOATS, lane)
        gather(&motion, block.motions[side], VELOCITY_FLOATS, lane)
        move(&body, &motion)
        scatter(block.bodies[side], &body, MOVED_FLOATS, lane)


cdef inline void solve_kind(Block* block, bint joint) noexcept nogil:
    cdef int side, index, lanes = lanes_of(block), touching = touching_lanes(block), count = block.most_contacts
    for side in range(1 + joint):
        accelerate_lanes(block, side, lanes)
    for index in range(count):
        contact_lanes(block.contacts[index], block.motions[0], block.motions[1], block, touching, joint, True)
    for _ in range(SOLVER_ROUNDS):
        for index in range(count):
            contact_lanes(block.contacts[index], block.motions[0], block.motions[1], block, touching, joint, False)
    for side in range(1 + joint):
        move_lanes(block, side, lanes)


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
    run_lanes(block, block.width)


cdef inline void pad(Block* block, int lane) noexcept nogil:
    """Fill a lane's unused places with contacts that do nothing, since they have no normal."""
    cdef int index, field
    for index in range(block.counts[lane], block.most_contacts):
        for field in range(JOINT_FLOATS):
            block.contacts[index][field][lane] = ONE if field == GIVEN_FLOATS else ZERO


cdef void solve_block(Block* block) noexcept nogil:
    cdef int lane, index
    if block.used == 0:
        return
    for lane in range(block.used):
        pad(block, lane)
    block.touching = block.used
    solve_tables(block)
    for lane in range(block.used):
        gather(block.homes[lane][0], block.bodies[0], MOVED_FLOATS, lane)
        if block.joint:
            gather(block.homes[lane][1], block.bodies[1], MOVED_FLOATS, lane)
        for index in range(block.counts[lane]):
            gather(block.impulse_homes[lane][index], block.contacts[index], 2, lane)
    block.used = block.most_contacts = 0


cdef void add_island(Block* block, State* state, const Contacts* contacts, int who) noexcept nogil:
    cdef int side, index, lane = block.used, count = contacts.counts[who]
    ensure(lane < LANES and count <= LANE_CONTACTS)
    for side in range(1 + block.joint):
        block.homes[lane][side] = &state.characters[who + side].body
        scatter(block.bodies[side], block.homes[lane][side], BODY_FLOATS, lane)
    for index in range(count):
        block.impulse_homes[lane][index] = <float*>contacts.homes[who][index]
        if block.joint:
            scatter(block.contacts[index], &contacts.points[who][index], JOINT_FLOATS, lane)
        else:
            scatter(block.contacts[index], &contacts.points[who][index], GIVEN_FLOATS, lane)
    block.counts[lane], block.most_contacts = count, max(block.most_contacts, count)
    block.used += 1
    if block.used == LANES:
        solve_block(block)
