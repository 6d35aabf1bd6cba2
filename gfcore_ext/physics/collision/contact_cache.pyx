"""Runs the narrow phase on each pair, warm starts the contacts that last, and sets the flags that they cause."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.broadphase cimport order_pairs, remove_diamonds
from gfcore_ext.physics.collision.flags cimport note_circle_contacts, note_rectangle_contacts
from gfcore_ext.physics.collision.narrowphase cimport Manifold, ManifoldPoint, find_manifold, has_normal
from gfcore_ext.physics.types cimport (
    CIRCLE, DIVERGED, FIRST_DIAMOND, HALF, MAX_PAIRS, MAX_SHAPES, ONE, OVERFLOWED, RECTANGLE, ZERO, Contact, Pair,
    Shape, is_diamond, near_of,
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
    ensure(kept + count + state.spare_count <= pair_capacity(state.shape_count))
    for index in range(count):
        state.spare_count += 1
        top_spare(state)[0] = dropped[index]


cdef inline bint collide(const World* world, State* state, int key, Manifold* manifold) noexcept nogil:
    """Test a pair and do what its contacts set off. True if they are to be solved."""
    cdef int who = key & 1, other = key >> 1
    if not world.shapes[other].blocks >> who & 1:
        return False
    find_manifold(world, state, who, other, &world.shapes[other], manifold)
    if manifold.count == 0:
        return False
    if is_diamond(world, other):
        state.taken |= <uint64_t>1 << (other - FIRST_DIAMOND)
        if who == RECTANGLE and not state.characters[RECTANGLE].remade:
            note_rectangle_contacts(world, state, manifold)
        return False
    if who == CIRCLE or other == CIRCLE:
        note_circle_contacts(world, state, manifold)
    else:
        note_rectangle_contacts(world, state, manifold)
    return True


cdef inline void warm_start(Pair* pair, const Manifold* manifold) noexcept nogil:
    """Make `manifold` the pair's contacts. One that has the feature id of an earlier one keeps its impulses."""
    cdef float impulses[3][2]  # the earlier contacts', after those of a new one
    cdef int index, feature_id, source
    cdef int first = pair.feature_ids[0] if pair.count > 0 else -1
    cdef int second = pair.feature_ids[1] if pair.count > 1 else -1
    impulses[0][0] = impulses[0][1] = ZERO
    for index in range(2):
        impulses[index + 1][0], impulses[index + 1][1] = pair.impulses[index][0], pair.impulses[index][1]
    pair.count, pair.feature_ids[1], pair.impulses[1][0], pair.impulses[1][1] = manifold.count, 0, ZERO, ZERO
    for index in range(manifold.count):
        pair.feature_ids[index] = feature_id = manifold.points[index ^ manifold.deeper].feature_id
        source = (feature_id == first) + 2 * ((feature_id == second) & (feature_id != first))
        pair.impulses[index][0], pair.impulses[index][1] = impulses[source][0], impulses[source][1]


cdef inline void list_contacts(
    const World* world, State* state, Pair* pair, const Manifold* manifold, Contacts* contacts
) noexcept nogil:
    cdef int who = pair.key & 1, other = pair.key >> 1, index
    cdef int island = CIRCLE if contacts.joint else who
    cdef const Shape* own = &state.characters[who].shape
    cdef const Shape* others = &state.characters[CIRCLE].shape if other == CIRCLE else &world.shapes[other]
    cdef const ManifoldPoint* point
    cdef Contact* contact
    for index in range(manifold.count):
        point = &manifold.points[index ^ manifold.deeper]
        contact = &contacts.points[island][contacts.counts[island]]
        contacts.homes[island][contacts.counts[island]] = pair.impulses[index]
        contacts.counts[island] += 1
        contact.normal_impulse, contact.tangent_impulse = pair.impulses[index][0], pair.impulses[index][1]
        contact.x, contact.y, contact.depth = point.x, point.y, point.depth
        contact.normal_x, contact.normal_y = point.normal_x, point.normal_y
        contact.friction = (own.friction + others.friction) * HALF
        contact.restitution = (own.restitution + others.restitution) * HALF
        if contacts.joint:
            contact.signs[CIRCLE] = -ONE if other == CIRCLE else <float>(who == CIRCLE)
            contact.signs[RECTANGLE] = <float>who
            contact.circle_is_older = <float>(not state.circle_is_younger)
        if not has_normal(point):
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
    cdef Manifold manifold[MAX_PAIRS + 1]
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
        if not collide(world, state, pair.key, &manifold[kept]):
            continue
        if kept + state.spare_count == pair_capacity(state.shape_count):
            state.status = OVERFLOWED
            break
        if pair != &pairs[kept]:
            pairs[kept] = pair[0]
        warm_start(&pairs[kept], &manifold[kept])
        contacts.joint |= pair.key == BETWEEN_CHARACTERS
        kept += 1
    shorten_pairs(state, kept)
    if state.spare_count:
        top_spare(state).blanks += old_count + fresh_count - kept
    for index in range(kept):
        list_contacts(world, state, &pairs[index], &manifold[index], contacts)
    if state.taken != taken:
        remove_diamonds(world, state, state.taken & ~taken)


cdef bint order_matters(const World* world, State* state, const Pair* fresh, int count) noexcept nogil:
    """Most new pairs leave at once, with blank records. Then the costly order of the sweep is not needed."""
    cdef Manifold manifold
    cdef int index, who, other, solid = 0
    if state.spare_count and top_spare(state).blanks < count:
        return True
    for index in range(count):
        who, other = fresh[index].key & 1, fresh[index].key >> 1
        if world.shapes[other].blocks >> who & 1 and not is_diamond(world, other):
            if solid == 0 and index == count - 1:
                return False
            find_manifold(world, state, who, other, &world.shapes[other], &manifold)
            solid += manifold.count > 0
    return solid > 1
