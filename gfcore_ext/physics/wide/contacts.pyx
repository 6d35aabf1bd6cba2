"""Runs the narrow phase in the lanes, and does for a packed state what they cannot."""

from libc.stdint cimport uint16_t, uint64_t

from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.broadphase cimport order_pairs
from gfcore_ext.physics.collision.flags cimport note_circle_contacts, note_rectangle_contacts
from gfcore_ext.physics.collision.narrowphase cimport Manifold, find_manifold, has_normal
from gfcore_ext.physics.geometry cimport Point, reach_of
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Character, Pair, State, World, near_of
from gfcore_ext.physics.wide.lanes cimport take_lowest
from gfcore_ext.physics.wide.narrowphase cimport collide_slots, set_manifold
from gfcore_ext.physics.wide.pack cimport clock_of, flags_of, is_box, owners, unpack_state, unpack_states
from gfcore_ext.physics.wide.step cimport order_contacts
from gfcore_ext.physics.wide.tables cimport ANGLE, MOST_PAIRS, SLOTS, X, Y, Slot, Wide, fresh_lanes


cdef inline void store_pose(Pack* pack, int number, int who) noexcept nogil:
    """All that the one-state sweep and narrow phase read."""
    cdef const Wide* wide = &pack.characters[who]
    cdef Character* character = &pack.states[number].characters[who]
    cdef int lane = pack.lanes[who][number]
    cdef Point reach
    character.body.x, character.body.y = wide.block.bodies[0][X][lane], wide.block.bodies[0][Y][lane]
    character.body.angle = wide.block.bodies[0][ANGLE][lane]
    if character.posed_angle != character.body.angle == wide.columns.posed_angle[lane]:
        character.posed_angle = character.body.angle
        character.shape.cos, character.shape.sin = wide.columns.cos[lane], wide.columns.sin[lane]
        reach = reach_of(character.shape.width, character.shape.height, character.shape.cos, character.shape.sin)
        character.reach[0], character.reach[1] = reach.x, reach.y


cdef inline bint collide_alone(Pack* pack, int number, int who, int slot) noexcept nogil:
    """For a pair that the lanes do not cover. False if the state must leave them."""
    cdef const World* world = pack.worlds[number]
    cdef State* state = pack.states[number]
    cdef Wide* wide = &pack.characters[who]
    cdef int index, lane = pack.lanes[who][number], shape = wide.columns.slots[slot].shape[lane]
    cdef Manifold manifold
    ensure(is_box(world, shape))
    store_pose(pack, number, who)
    find_manifold(world, state, who, shape, &world.shapes[shape], &manifold)
    for index in range(manifold.count):
        if not has_normal(&manifold.points[index]):
            return False
    if manifold.count and who == CIRCLE:
        note_circle_contacts(world, state, &manifold)
    elif manifold.count:
        note_rectangle_contacts(world, state, &manifold)
        wide.columns.flags[lane] = flags_of(state)
    set_manifold(wide, slot, lane, &manifold)
    return True


cdef inline bint touches_only_boxes(Pack* pack, int number) noexcept nogil:
    cdef const World* world = pack.worlds[number]
    cdef State* state = pack.states[number]
    cdef const uint16_t* near = near_of(state)
    cdef Manifold manifold
    cdef int index, shape
    store_pose(pack, number, CIRCLE)
    store_pose(pack, number, RECTANGLE)
    for index in range(state.near_count):
        shape = near[index] >> 1
        if not is_box(world, shape):
            find_manifold(world, state, near[index] & 1, shape, &world.shapes[shape], &manifold)
            if manifold.count:
                return False
    return True


cdef void order_fresh_pairs(Pack* pack, int number) noexcept nogil:
    """Put those that join the list in the order of the sweep."""
    cdef Pair fresh[MOST_PAIRS]
    cdef int who, slot, lane, index, count = 0
    cdef Slot* pair
    for who in range(2):
        for slot in range(SLOTS):
            pair, lane = &pack.characters[who].columns.slots[slot], pack.lanes[who][number]
            if pair.shape[lane] and pair.feature_ids[0][lane] & ~pack.characters[who].found[2 * slot][lane] < 0:
                fresh[count].key = 2 * pair.shape[lane] + who
                count += 1
    pack.states[number].clock = clock_of(pack, number)
    order_pairs(pack.worlds[number], pack.states[number], fresh, count)
    for index in range(count):
        who = fresh[index].key & 1
        for slot in range(SLOTS):
            pair, lane = &pack.characters[who].columns.slots[slot], pack.lanes[who][number]
            pair.listed_at[lane] += index if pair.shape[lane] == fresh[index].key >> 1 else 0


cdef inline uint64_t collide_character(Pack* pack, int who) noexcept nogil:
    """Returns the states that must leave the lanes."""
    cdef uint64_t uncovered[SLOTS]
    cdef uint64_t states, leaving = 0
    cdef int slot, number
    pack.characters[who].now = pack.substep * MOST_PAIRS
    collide_slots(&pack.characters[who], uncovered)
    for slot in range(SLOTS):
        states = owners(pack, who, uncovered[slot])
        while states:
            number = take_lowest(&states)
            if not collide_alone(pack, number, who, slot):
                leaving |= bit(number)
    return leaving


cdef inline uint64_t gaining_two_pairs(const Pack* pack) noexcept nogil:
    cdef uint64_t states, one = 0, two = 0
    cdef int who, slot
    for who in range(2):
        for slot in range(SLOTS):
            states = owners(pack, who, fresh_lanes(&pack.characters[who], slot))
            one, two = one | states, two | one & states
    return two


cdef void collide_packed(Pack* pack) noexcept nogil:
    cdef uint64_t states = pack.watched & pack.packed, leaving = 0
    cdef int who, number
    while states:
        number = take_lowest(&states)
        if not touches_only_boxes(pack, number):
            unpack_state(pack, number)
    for who in range(2):
        if pack.characters[who].filled[0]:
            leaving |= collide_character(pack, who)
    unpack_states(pack, leaving)
    states = gaining_two_pairs(pack)
    while states:
        order_fresh_pairs(pack, take_lowest(&states))
    for who in range(2):
        order_contacts(&pack.characters[who])
