"""Decides which states can be stepped wholly in vector lanes, and copies them in and out."""

from libc.stdint cimport uint16_t
from libc.string cimport memset

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.geometry cimport Point, fabsf, reach_of
from gfcore_ext.physics.lanes cimport BODY_FLOATS
from gfcore_ext.physics.pairs cimport shorten_pairs, top_spare
from gfcore_ext.physics.sweep cimport sweep
from gfcore_ext.physics.tracks cimport ANGLE, NO_CONTACT, TORQUE, X, Y, Boxes
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, FIRST_DIAMOND, HALF, MAX_SHAPES, MIN_PAIRS, ONE, RECTANGLE,
    Body, Character, Pair, Shape, is_diamond, near_of, pairs_of,
)

cdef extern from "gfcore_ext/physics/lanes.h" nogil:
    void gather "gf_gather" (void* target, const void* rows, int count, int lane)
    void scatter "gf_scatter" (void* rows, const void* source, int count, int lane)

cdef struct Outlook:
    # For each character, the one box that it may touch (0 for none), and whether their bounds meet.
    int shapes[2]
    bint near[2]


cdef void clear_seats(Seats* seats, const World* world) noexcept nogil:
    cdef int who
    seats.seated = 0
    memset(seats.shapes, 0, sizeof(seats.shapes))
    for who in range(2):
        seats.tracks[who].world, seats.tracks[who].who, seats.tracks[who].boxed = world, who, 0
        memset(&seats.tracks[who].boxes, 0, sizeof(Boxes))


cdef inline bint is_box(const World* world, int shape) noexcept nogil:
    return shape != CIRCLE and not is_diamond(world, shape)


cdef inline bint look_around(const World* world, const State* state, int records, Outlook* outlook) noexcept nogil:
    """Add the shapes nearby to an outlook that holds the listed pairs. False if the lanes do not cover them."""
    cdef const uint16_t* near = near_of(state)
    cdef int index, who, shape, pairs = state.near_count
    for index in range(state.near_count):
        who, shape = near[index] & 1, near[index] >> 1
        if not is_box(world, shape):
            return False
        if world.shapes[shape].blocks >> who & 1:
            if outlook.shapes[who] and outlook.shapes[who] != shape:
                return False
            outlook.shapes[who], outlook.near[who] = shape, True
    for who in range(2):
        pairs += outlook.shapes[who] != 0 and not outlook.near[who]
    return pairs <= records  # or else a new pair would inherit from a spare record


cdef inline void load_box(Boxes* boxes, int lane, const Shape* box, const Shape* own) noexcept nogil:
    boxes.x[lane], boxes.y[lane], boxes.width[lane], boxes.height[lane] = box.x, box.y, box.width, box.height
    boxes.slack[lane] = box.slack + own.slack
    boxes.friction[lane], boxes.bounce[lane] = (own.friction + box.friction) * HALF, (own.bounce + box.bounce) * HALF
    boxes.max_x[lane], boxes.max_y[lane] = box.grid.max_x, box.grid.max_y
    boxes.cell[lane], boxes.per_cell[lane] = box.grid.cell, box.grid.per_cell
    boxes.first_node[lane], boxes.columns[lane] = box.grid.first_node, box.grid.columns


cdef inline void load_outlook(Seats* seats, int lane, const State* state, const Outlook* outlook) noexcept nogil:
    cdef const Character* character
    cdef Track* track
    cdef int who, shape
    for who in range(2):
        character = &state.characters[who]
        track, shape = &seats.tracks[who], outlook.shapes[who]
        track.near[lane] = -outlook.near[who]
        track.boxed = track.boxed & ~bit(lane) | <uint64_t>(shape != 0) << lane
        if shape:
            track.first_name[lane] = 0 if character.remade or shape < FIRST_DIAMOND else BOX_VERTICES
            if shape != seats.shapes[who][lane]:
                seats.shapes[who][lane] = shape
                load_box(&track.boxes, lane, &track.world.shapes[shape], &character.shape)


cdef inline void load_windows(Seats* seats, int lane, const State* state) noexcept nogil:
    cdef int who
    for who in range(2):
        scatter(seats.tracks[who].window_low, state.characters[who].window_low, 4, lane)
        scatter(seats.tracks[who].window_high, state.characters[who].window_high, 4, lane)


cdef inline bint is_tame(const Body* body) noexcept nogil:
    """A missing contact does nothing only while its products stay finite."""
    return fabsf(body.x) + fabsf(body.y) + fabsf(body.vx) + fabsf(body.vy) + fabsf(body.spin) < <float>1e15


cdef void seat(Seats* seats, int lane, const State* state) noexcept nogil:
    cdef const World* world = seats.tracks[CIRCLE].world
    cdef const Character* character
    cdef const Pair* pair
    cdef Outlook outlook = Outlook([0, 0], [False, False])
    cdef Track* track
    cdef int index, who, shape
    cdef int records = state.pair_count + top_spare(state).blanks if state.spare_count else 2 * MAX_SHAPES
    for index in range(state.pair_count):
        who, shape = pairs_of(state)[index].key & 1, pairs_of(state)[index].key >> 1
        if outlook.shapes[who] or not is_box(world, shape):
            return
        outlook.shapes[who] = shape
    if state.spare_count > MIN_PAIRS - 2 or not look_around(world, state, records, &outlook):
        return
    if not (is_tame(&state.characters[CIRCLE].body) and is_tame(&state.characters[RECTANGLE].body)):
        return
    seats.seated |= bit(lane)
    seats.records[lane] = records
    load_outlook(seats, lane, state, &outlook)
    load_windows(seats, lane, state)
    for who in range(2):
        track = &seats.tracks[who]
        character = &state.characters[who]
        scatter(track.block.bodies[0], &character.body, BODY_FLOATS, lane)
        if track.width[lane] != character.shape.width or track.height[lane] != character.shape.height:
            track.width[lane], track.height[lane] = character.shape.width, character.shape.height
            track.posed_angle[lane] = -ONE
        track.held[lane], track.touched[lane] = character.held, 0
        track.names[0][lane] = track.names[1][lane] = NO_CONTACT
    for index in range(state.pair_count):
        pair = pairs_of(state) + index
        track = &seats.tracks[pair.key & 1]
        track.names[0][lane], track.names[1][lane] = pair.names[0], pair.names[1] if pair.count > 1 else NO_CONTACT
        track.listed_at[lane] = index - 2
        scatter(track.impulses[0], pair.impulses, 4, lane)


cdef inline void store_pair(const Track* track, int lane, int key, Pair* pair) noexcept nogil:
    cdef bint both = track.names[1][lane] != NO_CONTACT
    pair[0] = Pair(key, 0, 1 + both, [track.names[0][lane], track.names[1][lane] if both else 0], [[0, 0], [0, 0]])
    gather(pair.impulses[0], track.impulses[0], 2, lane)
    if both:
        gather(pair.impulses[1], track.impulses[1], 2, lane)


cdef void unseat(Seats* seats, int lane, State* state) noexcept nogil:
    cdef int turn, who, count = 0
    cdef int oldest = seats.tracks[RECTANGLE].listed_at[lane] < seats.tracks[CIRCLE].listed_at[lane]
    cdef Track* track
    seats.seated &= ~bit(lane)
    for turn in range(2):
        who = oldest ^ turn
        track = &seats.tracks[who]
        gather(&state.characters[who].body, track.block.bodies[0], TORQUE + 1, lane)
        if track.names[0][lane] != NO_CONTACT:
            store_pair(track, lane, 2 * seats.shapes[who][lane] + who, pairs_of(state) + count)
            count += 1
        track.boxed &= ~bit(lane)
        track.near[lane], track.names[0][lane] = 0, NO_CONTACT
    shorten_pairs(state, count)
    if state.spare_count:
        top_spare(state).blanks = seats.records[lane] - count
    if seats.tracks[CIRCLE].touched[lane] < 0:
        state.grounded, state.airtime = True, 0


cdef inline void store_pose(const Track* track, int lane, Character* character) noexcept nogil:
    """All that the sweep reads."""
    cdef Point reach
    character.body.x, character.body.y = track.block.bodies[0][X][lane], track.block.bodies[0][Y][lane]
    character.body.angle = character.posed_angle = track.block.bodies[0][ANGLE][lane]
    character.shape.cos, character.shape.sin = track.cos[lane], track.sin[lane]
    reach = reach_of(character.shape.width, character.shape.height, track.cos[lane], track.sin[lane])
    character.reach[0], character.reach[1] = reach.x, reach.y


cdef void sweep_seated(Seats* seats, int lane, State* state) noexcept nogil:
    cdef const World* world = seats.tracks[CIRCLE].world
    cdef const Track* track
    cdef Outlook outlook
    cdef int who
    cdef bint reordered
    for who in range(2):
        track = &seats.tracks[who]
        store_pose(track, lane, &state.characters[who])
        outlook.shapes[who] = 0 if track.names[0][lane] == NO_CONTACT else seats.shapes[who][lane]
        outlook.near[who] = False
    reordered = sweep(world, state)
    load_windows(seats, lane, state)
    if not reordered:
        return
    if look_around(world, state, seats.records[lane], &outlook):
        load_outlook(seats, lane, state, &outlook)
    else:
        unseat(seats, lane, state)
