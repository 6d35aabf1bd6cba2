"""The lanes cover a state whose characters are apart, and each near no more than two boxes."""

from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.platform cimport CACHE_LINE, ensure, static_assert
from gfcore_ext.physics.characters cimport make_moves, remake
from gfcore_ext.physics.collision.contact_cache cimport list_heirs, shorten_pairs, top_spare
from gfcore_ext.physics.contact_solver cimport is_tame
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, FIRST_DIAMOND, HALF, MAX_SHAPES, MIN_PAIRS, ONE, RECTANGLE, Character, Pair, Shape, near_of,
    pairs_of,
)
from gfcore_ext.physics.wide.lanes cimport gather, scatter
from gfcore_ext.physics.wide.solver cimport BODY_FLOATS
from gfcore_ext.physics.wide.tables cimport GROUNDED, MOST_PAIRS, NO_CONTACT, SLOTS, TORQUE, Boxes, Columns, Slot


cdef void reset_pack(Pack* pack, const Tables* tables, int count) noexcept nogil:
    cdef Wide* wide
    cdef int who, slot, lane
    static_assert(sizeof(Wide) % CACHE_LINE == 0)
    pack.packed = pack.watched = pack.substep = 0
    for who in range(2):
        wide = &pack.characters[who]
        wide.tables, wide.who, wide.block.used = tables, who, count
        for lane in range(LANES):
            pack.lanes[who][lane] = wide.columns.owner[lane] = lane
        for slot in range(SLOTS):
            wide.filled[slot] = 0
            memset(&wide.columns.slots[slot].boxes, 0, sizeof(Boxes))
            for lane in range(LANES):
                wide.nodes[slot][lane] = &tables.box_x[0]  # with no box, the first two floats are read and ignored
                empty_slot(&wide.columns.slots[slot], lane)


cdef inline void empty_slot(Slot* pair, int lane) noexcept nogil:
    pair.shape[lane] = pair.near[lane] = 0
    pair.feature_ids[0][lane] = pair.feature_ids[1][lane] = NO_CONTACT


cdef inline void swap_columns(void* table, size_t size, int first, int second) noexcept nogil:
    cdef char* row = <char*>table
    cdef uint32_t one, other
    for _ in range(size // (LANES * sizeof(float))):
        memcpy(&one, row + first * sizeof(float), sizeof(float))
        memcpy(&other, row + second * sizeof(float), sizeof(float))
        memcpy(row + first * sizeof(float), &other, sizeof(float))
        memcpy(row + second * sizeof(float), &one, sizeof(float))
        row += LANES * sizeof(float)


cdef void swap_lanes(Pack* pack, int who, int first, int second) noexcept nogil:
    cdef Wide* wide = &pack.characters[who]
    cdef int slot
    swap_columns(&wide.columns, sizeof(Columns), first, second)
    swap_columns(wide.block.bodies[0], sizeof(wide.block.bodies[0]), first, second)
    for slot in range(SLOTS):
        wide.nodes[slot][first], wide.nodes[slot][second] = wide.nodes[slot][second], wide.nodes[slot][first]
        if (wide.filled[slot] >> first ^ wide.filled[slot] >> second) & 1:
            wide.filled[slot] ^= bit(first) | bit(second)
    pack.lanes[who][wide.columns.owner[first]], pack.lanes[who][wide.columns.owner[second]] = first, second


cdef inline void load_box(Boxes* boxes, int lane, const Shape* box) noexcept nogil:
    boxes.width[lane], boxes.height[lane] = box.width, box.height
    boxes.cell[lane], boxes.per_cell[lane], boxes.columns[lane] = box.grid.cell, box.grid.per_cell, box.grid.columns


cdef inline int move_forward(Pack* pack, int who, int slot, int lane) noexcept nogil:
    """Move a character that uses a slot to an earlier vector, if it can, so that fewer use it. Returns its lane."""
    cdef int hole = lowest_bit(~pack.characters[who].filled[slot] | bit(lane))
    if hole >= lane & -pack.characters[who].block.width:
        return lane
    swap_lanes(pack, who, lane, hole)
    return hole


cdef inline bint is_idle(const Slot* pair, int lane) noexcept nogil:
    return (pair.near[lane] == 0) & (pair.feature_ids[0][lane] == NO_CONTACT)


cdef inline void tidy_slots(Pack* pack, int number, int who) noexcept nogil:
    """Give up the last slots if they are idle."""
    cdef Wide* wide = &pack.characters[who]
    cdef int slot, lane = pack.lanes[who][number]
    for slot in range(SLOTS - 1, -1, -1):
        if not is_idle(&wide.columns.slots[slot], lane):
            move_forward(pack, who, slot, lane)
            return
        wide.columns.slots[slot].shape[lane] = 0
        wide.filled[slot] &= ~bit(lane)


cdef void fill_slot(Pack* pack, int number, int who, int slot, int shape) noexcept nogil:
    cdef Wide* wide = &pack.characters[who]
    cdef Slot* pair = &wide.columns.slots[slot]
    cdef const Character* character = &pack.states[number].characters[who]
    cdef const Shape* box = &pack.worlds[number].shapes[shape]
    cdef int lane = move_forward(pack, who, slot, pack.lanes[who][number])
    wide.filled[slot] |= bit(lane)
    wide.nodes[slot][lane] = pack.worlds[number].nodes + box.grid.first_node
    pair.shape[lane], pair.first_id[lane] = shape, 0 if character.remade or shape < FIRST_DIAMOND else BOX_VERTICES
    load_box(&pair.boxes, lane, box)
    pair.x[lane], pair.y[lane], pair.slack[lane] = box.x, box.y, box.slack + character.shape.slack
    pair.friction[lane] = (character.shape.friction + box.friction) * HALF
    pair.restitution[lane] = (character.shape.restitution + box.restitution) * HALF


cdef inline int slot_for(Pack* pack, int number, int who, int shape) noexcept nogil:
    """The slot that holds a box, which is put in an idle one if need be. Negative if that cannot be done."""
    cdef const Slot* slots = pack.characters[who].columns.slots
    cdef int slot, lane = pack.lanes[who][number]
    for slot in range(SLOTS):
        if slots[slot].shape[lane] == shape:
            return slot
    if pack.worlds[number].shapes[shape].grid.first_node >= 0:
        for slot in range(SLOTS):
            if is_idle(&slots[slot], lane):
                fill_slot(pack, number, who, slot, shape)
                return slot
    return -1


cdef bint load_near(Pack* pack, int number) noexcept nogil:
    cdef const World* world = pack.worlds[number]
    cdef const State* state = pack.states[number]
    cdef const Slot* pair
    cdef int index, who, shape, slot, lane, tested = state.near_count
    pack.watched &= ~bit(number)
    for who in range(2):
        pack.near[number][who] = 0
        for slot in range(SLOTS):
            pack.characters[who].columns.slots[slot].near[pack.lanes[who][number]] = 0
    for index in range(state.near_count):
        who, shape = near_of(state)[index] & 1, near_of(state)[index] >> 1
        pack.near[number][who] |= bit(shape % 64)
        if not is_box(world, shape):
            pack.watched |= bit(number)
        elif world.shapes[shape].blocks >> who & 1:
            slot = slot_for(pack, number, who, shape)
            if slot < 0:
                return False
            pack.characters[who].columns.slots[slot].near[pack.lanes[who][number]] = -1
    if tested + MOST_PAIRS <= pack.records[number]:
        return True
    for who in range(2):
        for slot in range(SLOTS):
            pair, lane = &pack.characters[who].columns.slots[slot], pack.lanes[who][number]
            tested += (pair.near[lane] == 0) & (pair.feature_ids[0][lane] != NO_CONTACT)
    return tested <= pack.records[number]  # or else a new pair would inherit from a spare record


cdef inline bint load_pairs(Pack* pack, int number) noexcept nogil:
    cdef const State* state = pack.states[number]
    cdef const Pair* listed
    cdef Slot* pair
    cdef int index, who, slot, lane
    for who in range(2):
        for slot in range(SLOTS):
            empty_slot(&pack.characters[who].columns.slots[slot], pack.lanes[who][number])
            pack.characters[who].filled[slot] &= ~bit(pack.lanes[who][number])
    for index in range(state.pair_count):
        listed = pairs_of(state) + index
        who = listed.key & 1
        slot = slot_for(pack, number, who, listed.key >> 1)
        if slot < 0:
            return False
        pair, lane = &pack.characters[who].columns.slots[slot], pack.lanes[who][number]
        pair.feature_ids[0][lane] = listed.feature_ids[0]
        pair.feature_ids[1][lane] = listed.feature_ids[1] if listed.count > 1 else NO_CONTACT
        pair.listed_at[lane] = (pack.substep - 1) * MOST_PAIRS + index
        scatter(pair.impulses, listed.impulses, 4, lane)
    return True


cdef inline void load_motion(Pack* pack, int number, int who) noexcept nogil:
    """All that a move can change, short of the character's size."""
    cdef Wide* wide = &pack.characters[who]
    cdef const State* state = pack.states[number]
    cdef int lane = pack.lanes[who][number]
    scatter(wide.block.bodies[0], &state.characters[who].body, TORQUE + 1, lane)
    wide.columns.held[lane], wide.columns.flags[lane] = state.characters[who].held, flags_of(state)


cdef inline void load_character(Pack* pack, int number, int who) noexcept nogil:
    cdef Wide* wide = &pack.characters[who]
    cdef const Character* character = &pack.states[number].characters[who]
    cdef int lane = pack.lanes[who][number]
    cdef bint resized = (wide.columns.boxes.width[lane] != character.shape.width) | (
        wide.columns.boxes.height[lane] != character.shape.height
    )
    load_motion(pack, number, who)
    scatter(wide.block.bodies[0][TORQUE + 1], &character.body.weight, BODY_FLOATS - (TORQUE + 1), lane)
    scatter(wide.columns.window_low, character.window_low, 4, lane)
    scatter(wide.columns.window_high, character.window_high, 4, lane)
    load_box(&wide.columns.boxes, lane, &character.shape)
    if resized:
        wide.columns.posed_angle[lane] = -ONE  # so that its reach is worked out again


cdef inline bint is_solid(const World* world, int key) noexcept nogil:
    """Whether this is a pair of a character and a box that blocks it."""
    return is_box(world, key >> 1) & world.shapes[key >> 1].blocks >> (key & 1) & 1


cdef inline bint are_tame(const State* state) noexcept nogil:
    return is_tame(&state.characters[CIRCLE].body) and is_tame(&state.characters[RECTANGLE].body)


cdef void pack_state(Pack* pack, int number) noexcept nogil:
    cdef const World* world = pack.worlds[number]
    cdef State* state = pack.states[number]
    cdef int index, who
    cdef int boxes[2]
    for index in range(state.pair_count):
        if not is_solid(world, pairs_of(state)[index].key):
            return
    boxes[CIRCLE] = boxes[RECTANGLE] = 0
    for index in range(state.near_count):
        boxes[near_of(state)[index] & 1] += is_solid(world, near_of(state)[index])
    if max(boxes[CIRCLE], boxes[RECTANGLE]) > SLOTS:
        return
    if state.spare_count > MIN_PAIRS - MOST_PAIRS or not are_tame(state):
        return
    if state.spare_count and boxes[CIRCLE] + boxes[RECTANGLE] == state.near_count:
        list_heirs(world, state)
    pack.records[number] = state.pair_count + top_spare(state).blanks if state.spare_count else 4 * MAX_SHAPES
    if load_pairs(pack, number) and load_near(pack, number):
        pack.packed |= bit(number)
        pack.clocks[number] = state.clock - pack.substep
        for who in range(2):
            load_character(pack, number, who)


cdef inline void store_pair(const Slot* pair, int lane, int who, Pair* listed) noexcept nogil:
    cdef bint both = pair.feature_ids[1][lane] != NO_CONTACT
    memset(listed, 0, sizeof(Pair))
    listed.key, listed.count = 2 * pair.shape[lane] + who, 1 + both
    listed.feature_ids[0] = pair.feature_ids[0][lane]
    gather(listed.impulses[0], pair.impulses[0], 2, lane)
    if both:
        listed.feature_ids[1] = pair.feature_ids[1][lane]
        gather(listed.impulses[1], pair.impulses[1], 2, lane)


cdef inline void store_motion(Pack* pack, int number) noexcept nogil:
    cdef State* state = pack.states[number]
    cdef int who, flags = pack.characters[CIRCLE].columns.flags[pack.lanes[CIRCLE][number]]
    for who in range(2):
        gather(&state.characters[who].body, pack.characters[who].block.bodies[0], TORQUE + 1, pack.lanes[who][number])
    state.grounded |= flags & GROUNDED != 0
    state.airtime = 0 if flags & GROUNDED else state.airtime
    state.wedged |= flags & WEDGED != 0


cdef void leave_lanes(Pack* pack, int number) noexcept nogil:
    """Write back the clock and the pairs."""
    cdef State* state = pack.states[number]
    cdef Pair* pairs = pairs_of(state)
    cdef int listed_at[MOST_PAIRS]
    cdef int who, slot, lane, place, count = 0
    cdef Slot* pair
    ensure(pack.packed >> number & 1)
    pack.packed &= ~bit(number)
    state.clock = clock_of(pack, number)
    for who in range(2):
        lane = pack.lanes[who][number]
        for slot in range(SLOTS):
            pair = &pack.characters[who].columns.slots[slot]
            if pair.feature_ids[0][lane] != NO_CONTACT:
                place, count = count, count + 1
                while place and listed_at[place - 1] > pair.listed_at[lane]:
                    pairs[place], listed_at[place] = pairs[place - 1], listed_at[place - 1]
                    place -= 1
                listed_at[place] = pair.listed_at[lane]
                store_pair(pair, lane, who, &pairs[place])
            empty_slot(pair, lane)
    shorten_pairs(state, count)
    if state.spare_count:
        top_spare(state).blanks = pack.records[number] - count


cdef void unpack_state(Pack* pack, int number) noexcept nogil:
    store_motion(pack, number)
    leave_lanes(pack, number)


cdef void finish_packed_frame(Pack* pack, int number, int circle_move, int rectangle_move) noexcept nogil:
    cdef State* state = pack.states[number]
    store_motion(pack, number)
    cdef int who, remade = make_moves(pack.worlds[number], state, circle_move, rectangle_move)
    if remade or not are_tame(state):
        leave_lanes(pack, number)
    else:
        for who in range(2):
            load_motion(pack, number, who)
            tidy_slots(pack, number, who)
    if remade:
        remake(pack.worlds[number], state, remade)
