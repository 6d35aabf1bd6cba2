"""The pair list: which contacts last from one substep to the next, what they inherit, and what they set off."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from gfcore_ext.physics.contacts cimport Touch, Touches, find_touches
from gfcore_ext.physics.geometry cimport box_vertex, fabsf
from gfcore_ext.physics.shapes cimport middle_of
from gfcore_ext.physics.sweep cimport order_pairs, remove_diamonds
from gfcore_ext.physics.types cimport (
    CIRCLE, DIVERGED, FIRST_DIAMOND, HALF, MAX_PAIRS, MAX_SHAPES, ONE, OVERFLOWED, RECTANGLE, ZERO,
    Contact, Pair, Shape, is_diamond, near_of, radius_of,
)


cdef inline void take_record(State* state, Pair* pair) noexcept nogil:
    """Give a new pair the top spare record. Blank ones are only counted."""
    cdef Pair* spare = top_spare(state)
    cdef uint16_t key = pair.key
    if state.spare_count == 0:
        return
    if spare.blanks:
        spare.blanks -= 1
    else:
        pair[0] = spare[0]
        pair.key = key
        memset(spare, 0, sizeof(Pair))
        state.spare_count -= 1


cdef void drop_pairs(State* state, int characters) noexcept nogil:
    cdef Pair dropped[MAX_PAIRS]
    cdef Pair* pairs = pairs_of(state)
    cdef int index, kept = 0, count = 0
    for index in range(state.pair_count):
        if pairs[index].key == BETWEEN_CHARACTERS or characters >> (pairs[index].key & 1) & 1:
            dropped[count] = pairs[index]
            count += 1
        else:
            pairs[kept] = pairs[index]
            kept += 1
    shorten_pairs(state, kept)
    for index in range(count):
        state.spare_count += 1
        top_spare(state)[0] = dropped[index]


cdef inline float middle_near(const World* world, const Shape* shape, bint round, float y) noexcept nogil:
    """The game's `middle`, or the centre where that compares alike with `y`: on screen they are within 1 px."""
    if fabsf(y - shape.y) > <float>2 and fabsf(shape.x) < <float>1400 and fabsf(shape.y) < <float>900:
        return shape.y
    return middle_of(&world.tables, shape, round)


cdef inline void note_circle_contacts(const World* world, State* state, const Touches* touches) noexcept nogil:
    cdef const Shape* circle = &state.characters[CIRCLE].shape
    cdef float below = <float>(radius_of(state) >> 2)
    cdef float lowest = max(touches.points[0].y, touches.points[touches.count - 1].y)
    if lowest > middle_near(world, circle, True, lowest - below) + below:
        state.grounded, state.airtime = True, 0
    elif touches.count == 2:
        state.wedged = True


cdef inline void note_rectangle_contacts(const World* world, State* state, const Touches* touches) noexcept nogil:
    cdef const Shape* rectangle = &state.characters[RECTANGLE].shape
    cdef const Touch* touch
    cdef int index
    for index in range(touches.count):
        touch = &touches.points[index]
        if not state.blocked and touch.y < middle_near(world, rectangle, False, touch.y):
            state.blocked = (
                touch.x > box_vertex(&world.tables, rectangle, 0).x
                or touch.x < box_vertex(&world.tables, rectangle, 12).x
            )


cdef inline bint collide(const World* world, State* state, int key, Touches* touches) noexcept nogil:
    """Test a pair and do what its contacts set off. True if they are to be solved."""
    cdef int who = key & 1, other = key >> 1
    if not world.shapes[other].blocks >> who & 1:
        return False
    find_touches(world, state, who, other, touches)
    if touches.count == 0:
        return False
    if is_diamond(world, other):
        state.taken |= <uint64_t>1 << (other - FIRST_DIAMOND)
        if who == RECTANGLE and not state.characters[RECTANGLE].remade:
            note_rectangle_contacts(world, state, touches)
        return False
    if who == CIRCLE or other == CIRCLE:
        note_circle_contacts(world, state, touches)
    else:
        note_rectangle_contacts(world, state, touches)
    return True


cdef inline void inherit(Pair* pair, const Touches* touches) noexcept nogil:
    """Make `touches` the pair's contacts. One that has the name of an earlier one keeps its impulses."""
    cdef float impulses[3][2]  # the earlier contacts', after those of a new one
    cdef int index, name, source
    cdef int first = pair.names[0] if pair.count > 0 else -1, second = pair.names[1] if pair.count > 1 else -1
    impulses[0][0] = impulses[0][1] = ZERO
    for index in range(2):
        impulses[index + 1][0], impulses[index + 1][1] = pair.impulses[index][0], pair.impulses[index][1]
    pair.count, pair.names[1], pair.impulses[1][0], pair.impulses[1][1] = touches.count, 0, ZERO, ZERO
    for index in range(touches.count):
        pair.names[index] = name = touches.points[index ^ touches.deeper].name
        source = (name == first) + 2 * ((name == second) & (name != first))
        pair.impulses[index][0], pair.impulses[index][1] = impulses[source][0], impulses[source][1]


cdef inline void list_contacts(
    const World* world, State* state, Pair* pair, const Touches* touches, Contacts* contacts
) noexcept nogil:
    cdef int who = pair.key & 1, other = pair.key >> 1, index
    cdef int island = CIRCLE if contacts.joint else who
    cdef const Shape* own = &state.characters[who].shape
    cdef const Shape* others = &state.characters[CIRCLE].shape if other == CIRCLE else &world.shapes[other]
    cdef const Touch* touch
    cdef Contact* contact
    for index in range(touches.count):
        touch = &touches.points[index ^ touches.deeper]
        contact = &contacts.points[island][contacts.counts[island]]
        contacts.homes[island][contacts.counts[island]] = pair.impulses[index]
        contacts.counts[island] += 1
        contact.normal_impulse, contact.tangent_impulse = pair.impulses[index][0], pair.impulses[index][1]
        contact.x, contact.y, contact.depth = touch.x, touch.y, touch.depth
        contact.normal_x, contact.normal_y = touch.normal_x, touch.normal_y
        contact.friction, contact.bounce = (own.friction + others.friction) * HALF, (own.bounce + others.bounce) * HALF
        if contacts.joint:
            contact.signs[CIRCLE] = -ONE if other == CIRCLE else <float>(who == CIRCLE)
            contact.signs[RECTANGLE] = <float>who
            contact.circle_is_older = <float>(not state.circle_is_younger)
        if not fabsf(touch.normal_x) <= <float>2:  # on a ridge of the grid, where the game divides 0 by 0
            state.status = DIVERGED


cdef inline int list_new_pairs(const State* state, Pair* fresh) noexcept nogil:
    cdef const uint16_t* near = near_of(state)
    cdef const Pair* pairs = pairs_of(state)
    cdef int index, listed, count = 0
    for index in range(state.near_count):
        for listed in range(state.pair_count):
            if pairs[listed].key == near[index]:
                break
        else:
            memset(&fresh[count], 0, sizeof(Pair))
            fresh[count].key = near[index]
            count += 1
    return count


cdef void update_pairs(const World* world, State* state, Contacts* contacts) noexcept nogil:
    cdef Pair fresh[2 * MAX_SHAPES]
    cdef Touches touches[MAX_PAIRS + 1]
    cdef Pair* pairs = pairs_of(state)
    cdef Pair* pair
    cdef uint64_t taken = state.taken
    cdef int index, kept = 0, old_count = state.pair_count, fresh_count = list_new_pairs(state, fresh)
    if fresh_count:
        if fresh_count > 1 and order_matters(world, state, fresh, fresh_count):
            order_pairs(world, state, fresh, fresh_count)
        for index in range(fresh_count):
            take_record(state, &fresh[index])
    contacts.joint = False
    for index in range(old_count + fresh_count):
        pair = &pairs[index] if index < old_count else &fresh[index - old_count]
        if not collide(world, state, pair.key, &touches[kept]):
            continue
        if kept + state.spare_count == pair_capacity(state.shape_count):
            state.status = OVERFLOWED
            break
        if pair != &pairs[kept]:
            pairs[kept] = pair[0]
        inherit(&pairs[kept], &touches[kept])
        contacts.joint |= pair.key == BETWEEN_CHARACTERS
        kept += 1
    shorten_pairs(state, kept)
    if state.spare_count:
        top_spare(state).blanks += old_count + fresh_count - kept
    for index in range(kept):
        list_contacts(world, state, &pairs[index], &touches[index], contacts)
    if state.taken != taken:
        remove_diamonds(world, state, state.taken & ~taken)


cdef bint order_matters(const World* world, State* state, const Pair* fresh, int count) noexcept nogil:
    """Most new pairs leave at once, with blank records. Then the costly order of the sweep is not needed."""
    cdef Touches touches
    cdef int index, who, other, solid = 0
    if state.spare_count and top_spare(state).blanks < count:
        return True
    for index in range(count):
        who, other = fresh[index].key & 1, fresh[index].key >> 1
        if world.shapes[other].blocks >> who & 1 and not is_diamond(world, other):
            if solid == 0 and index == count - 1:
                return False
            find_touches(world, state, who, other, &touches)
            solid += touches.count > 0
    return solid > 1
