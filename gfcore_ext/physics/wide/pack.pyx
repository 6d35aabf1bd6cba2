"""Decides which states can be stepped wholly in vector lanes, and copies them in and out."""

from libc.stdint cimport uint16_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.collision.broadphase cimport sweep
from gfcore_ext.physics.collision.contact_cache cimport shorten_pairs, top_spare
from gfcore_ext.physics.geometry cimport Point, fabsf, reach_of
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, FIRST_DIAMOND, HALF, MAX_SHAPES, MIN_PAIRS, ONE, RECTANGLE, Body, Character, Pair, Shape,
    is_diamond, near_of, pairs_of,
)
from gfcore_ext.physics.wide.solver cimport BODY_FLOATS
from gfcore_ext.physics.wide.step cimport ANGLE, NO_CONTACT, TORQUE, X, Y, Boxes

cdef extern from "gfcore_ext/physics/simd.h" nogil:
    void gather "gf_gather" (void* target, const void* rows, int count, int lane)
    void scatter "gf_scatter" (void* rows, const void* source, int count, int lane)

cdef struct Neighbours:
    # For each character, the one box that it may touch (0 for none), and whether their bounds meet.
    int shapes[2]
    bint near[2]


cdef void clear_pack(Pack* packed, const World* world) noexcept nogil:
    cdef int who
    packed.lanes = 0
    memset(packed.shapes, 0, sizeof(packed.shapes))
    for who in range(2):
        packed.characters[who].world, packed.characters[who].who, packed.characters[who].boxed = world, who, 0
        memset(&packed.characters[who].boxes, 0, sizeof(Boxes))


cdef inline bint is_box(const World* world, int shape) noexcept nogil:
    return shape != CIRCLE and not is_diamond(world, shape)


cdef inline bint look_around(
    const World* world, const State* state, int records, Neighbours* neighbours
) noexcept nogil:
    """Add the shapes nearby to an neighbours that holds the listed pairs. False if the lanes do not cover them."""
    cdef const uint16_t* near = near_of(state)
    cdef int index, who, shape, pairs = state.near_count
    for index in range(state.near_count):
        who, shape = near[index] & 1, near[index] >> 1
        if not is_box(world, shape):
            return False
        if world.shapes[shape].blocks >> who & 1:
            if neighbours.shapes[who] and neighbours.shapes[who] != shape:
                return False
            neighbours.shapes[who], neighbours.near[who] = shape, True
    for who in range(2):
        pairs += neighbours.shapes[who] != 0 and not neighbours.near[who]
    return pairs <= records  # or else a new pair would inherit from a spare record


cdef inline void load_box(Boxes* boxes, int lane, const Shape* box, const Shape* own) noexcept nogil:
    boxes.x[lane], boxes.y[lane], boxes.width[lane], boxes.height[lane] = box.x, box.y, box.width, box.height
    boxes.slack[lane] = box.slack + own.slack
    boxes.friction[lane] = (own.friction + box.friction) * HALF
    boxes.restitution[lane] = (own.restitution + box.restitution) * HALF
    boxes.max_x[lane], boxes.max_y[lane] = box.grid.max_x, box.grid.max_y
    boxes.cell[lane], boxes.per_cell[lane] = box.grid.cell, box.grid.per_cell
    boxes.first_node[lane], boxes.columns[lane] = box.grid.first_node, box.grid.columns


cdef inline void load_neighbours(
    Pack* packed, int lane, const State* state, const Neighbours* neighbours
) noexcept nogil:
    cdef const Character* character
    cdef Wide* wide
    cdef int who, shape
    for who in range(2):
        character = &state.characters[who]
        wide, shape = &packed.characters[who], neighbours.shapes[who]
        wide.near[lane] = -neighbours.near[who]
        wide.boxed = wide.boxed & ~bit(lane) | <uint64_t>(shape != 0) << lane
        if shape:
            wide.first_id[lane] = 0 if character.remade or shape < FIRST_DIAMOND else BOX_VERTICES
            if shape != packed.shapes[who][lane]:
                packed.shapes[who][lane] = shape
                load_box(&wide.boxes, lane, &wide.world.shapes[shape], &character.shape)


cdef inline void load_windows(Pack* packed, int lane, const State* state) noexcept nogil:
    cdef int who
    for who in range(2):
        scatter(packed.characters[who].window_low, state.characters[who].window_low, 4, lane)
        scatter(packed.characters[who].window_high, state.characters[who].window_high, 4, lane)


cdef inline bint is_tame(const Body* body) noexcept nogil:
    """A missing contact does nothing only while its products stay finite."""
    return fabsf(body.x) + fabsf(body.y) + fabsf(body.vx) + fabsf(body.vy) + fabsf(body.spin) < <float>1e15


cdef void pack(Pack* packed, int lane, const State* state) noexcept nogil:
    cdef const World* world = packed.characters[CIRCLE].world
    cdef const Character* character
    cdef const Pair* pair
    cdef Neighbours neighbours = Neighbours([0, 0], [False, False])
    cdef Wide* wide
    cdef int index, who, shape
    cdef int records = state.pair_count + top_spare(state).blanks if state.spare_count else 2 * MAX_SHAPES
    for index in range(state.pair_count):
        who, shape = pairs_of(state)[index].key & 1, pairs_of(state)[index].key >> 1
        if neighbours.shapes[who] or not is_box(world, shape):
            return
        neighbours.shapes[who] = shape
    if state.spare_count > MIN_PAIRS - 2 or not look_around(world, state, records, &neighbours):
        return
    if not (is_tame(&state.characters[CIRCLE].body) and is_tame(&state.characters[RECTANGLE].body)):
        return
    packed.lanes |= bit(lane)
    packed.records[lane] = records
    load_neighbours(packed, lane, state, &neighbours)
    load_windows(packed, lane, state)
    for who in range(2):
        wide = &packed.characters[who]
        character = &state.characters[who]
        scatter(wide.block.bodies[0], &character.body, BODY_FLOATS, lane)
        if wide.width[lane] != character.shape.width or wide.height[lane] != character.shape.height:
            wide.width[lane], wide.height[lane] = character.shape.width, character.shape.height
            wide.posed_angle[lane] = -ONE
        wide.held[lane], wide.touched[lane] = character.held, 0
        wide.feature_ids[0][lane] = wide.feature_ids[1][lane] = NO_CONTACT
    for index in range(state.pair_count):
        pair = pairs_of(state) + index
        wide = &packed.characters[pair.key & 1]
        wide.feature_ids[0][lane] = pair.feature_ids[0]
        wide.feature_ids[1][lane] = pair.feature_ids[1] if pair.count > 1 else NO_CONTACT
        wide.listed_at[lane] = index - 2
        scatter(wide.impulses[0], pair.impulses, 4, lane)


cdef inline void store_pair(const Wide* wide, int lane, int key, Pair* pair) noexcept nogil:
    cdef bint both = wide.feature_ids[1][lane] != NO_CONTACT
    cdef int first = wide.feature_ids[0][lane], second = wide.feature_ids[1][lane] if both else 0
    pair[0] = Pair(key=key, blanks=0, count=1 + both, feature_ids=[first, second], impulses=[[0, 0], [0, 0]])
    gather(pair.impulses[0], wide.impulses[0], 2, lane)
    if both:
        gather(pair.impulses[1], wide.impulses[1], 2, lane)


cdef void unpack(Pack* packed, int lane, State* state) noexcept nogil:
    cdef int turn, who, count = 0
    cdef int oldest = packed.characters[RECTANGLE].listed_at[lane] < packed.characters[CIRCLE].listed_at[lane]
    cdef Wide* wide
    packed.lanes &= ~bit(lane)
    for turn in range(2):
        who = oldest ^ turn
        wide = &packed.characters[who]
        gather(&state.characters[who].body, wide.block.bodies[0], TORQUE + 1, lane)
        if wide.feature_ids[0][lane] != NO_CONTACT:
            store_pair(wide, lane, 2 * packed.shapes[who][lane] + who, pairs_of(state) + count)
            count += 1
        wide.boxed &= ~bit(lane)
        wide.near[lane], wide.feature_ids[0][lane] = 0, NO_CONTACT
    shorten_pairs(state, count)
    if state.spare_count:
        top_spare(state).blanks = packed.records[lane] - count
    if packed.characters[CIRCLE].touched[lane] < 0:
        state.grounded, state.airtime = True, 0


cdef inline void store_pose(const Wide* wide, int lane, Character* character) noexcept nogil:
    """All that the sweep reads."""
    cdef Point reach
    character.body.x, character.body.y = wide.block.bodies[0][X][lane], wide.block.bodies[0][Y][lane]
    character.body.angle = character.posed_angle = wide.block.bodies[0][ANGLE][lane]
    character.shape.cos, character.shape.sin = wide.cos[lane], wide.sin[lane]
    reach = reach_of(character.shape.width, character.shape.height, wide.cos[lane], wide.sin[lane])
    character.reach[0], character.reach[1] = reach.x, reach.y


cdef void sweep_packed(Pack* packed, int lane, State* state) noexcept nogil:
    cdef const World* world = packed.characters[CIRCLE].world
    cdef const Wide* wide
    cdef Neighbours neighbours
    cdef int who
    cdef bint reordered
    for who in range(2):
        wide = &packed.characters[who]
        store_pose(wide, lane, &state.characters[who])
        neighbours.shapes[who] = 0 if wide.feature_ids[0][lane] == NO_CONTACT else packed.shapes[who][lane]
        neighbours.near[who] = False
    reordered = sweep(world, state)
    load_windows(packed, lane, state)
    if not reordered:
        return
    if look_around(world, state, packed.records[lane], &neighbours):
        load_neighbours(packed, lane, state, &neighbours)
    else:
        unpack(packed, lane, state)
