# distutils: define_macros = GF_ALWAYS_INLINE
"""Runs the narrow phase on each pair, warm starts the contacts that last, and sets the flags that they cause."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.broadphase cimport order_pairs, remove_diamonds
from gfcore_ext.physics.collision.flags cimport note_circle_contacts, note_rectangle_contacts
from gfcore_ext.physics.collision.narrowphase cimport Manifold, find_manifold
from gfcore_ext.physics.types cimport (
    CIRCLE, FIRST_DIAMOND, MAX_PAIRS, MAX_SHAPES, ONE, OVERFLOWED, RECTANGLE, ZERO, Contact, Pair, Shape,
    first_elevator, is_diamond, near_of,
)

cdef enum:
    NO_FEATURE = 255  # an id that no contact has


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


cdef inline bint collide(
    const World* world, State* state, const Shape* elevators, int key, Manifold* manifold
) noexcept nogil:
    """Test a pair and do what its contacts set off. True if they are to be solved."""
    cdef int who = key & 1, other = key >> 1
    cdef const Shape* box = &world.shapes[other]
    if not box.blocks >> who & 1:
        return False
    if other >= first_elevator(world):
        box = &elevators[other - first_elevator(world)]
    find_manifold(world, state, who, other, box, manifold)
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
    cdef int index, feature_id, source, count = manifold.count
    cdef int first = pair.feature_ids[0] if pair.count > 0 else -1
    cdef int second = pair.feature_ids[1] if pair.count > 1 else -1
    impulses[0][0] = impulses[0][1] = ZERO
    for index in range(2):
        impulses[index + 1][0], impulses[index + 1][1] = pair.impulses[index][0], pair.impulses[index][1]
    pair.count, pair.feature_ids[1], pair.impulses[1][0], pair.impulses[1][1] = count, 0, ZERO, ZERO
    for index in range(1 + (count == 2)):
        pair.feature_ids[index] = feature_id = manifold.points[index ^ manifold.deeper].feature_id
        source = (feature_id == first) + 2 * ((feature_id == second) & (feature_id != first))
        pair.impulses[index][0], pair.impulses[index][1] = impulses[source][0], impulses[source][1]


cdef inline void list_contacts(
    const World* world, State* state, Pair* pair, const Manifold* manifold, Contacts* contacts
) noexcept nogil:
    cdef int who = pair.key & 1, other = pair.key >> 1, index
    cdef int island = CIRCLE if contacts.joint else who
    cdef Contact* contact
    cdef int first = contacts.counts[island], count = manifold.count
    contacts.counts[island] = first + count
    for index in range(1 + (count == 2)):
        contact = &contacts.points[island][first + index]
        contacts.homes[island][first + index] = pair.impulses[index]
        describe_contact(world, state, pair, manifold, index, contact)
        if contacts.joint:
            contact.signs[CIRCLE] = -ONE if other == CIRCLE else <float>(who == CIRCLE)
            contact.signs[RECTANGLE] = <float>who
            contact.circle_is_older = <float>(not state.circle_is_younger)


cdef inline int list_new_pairs(const State* state, Pair* fresh) noexcept nogil:
    cdef const uint16_t* near = near_of(state)
    cdef int index, count = 0
    for index in range(state.near_count):
        if not is_listed(state, near[index]):
            memset(&fresh[count], 0, sizeof(Pair))
            fresh[count].key = near[index]
            count += 1
    return count


cdef inline void test_pairs(
    const World* world, State* state, const Shape* elevators, Pair* fresh, int fresh_count, int passing,
    Manifold* manifolds,
) noexcept nogil:
    cdef Pair* pairs = pairs_of(state)
    cdef Pair* pair
    cdef uint64_t taken = state.taken
    cdef int index, kept = 0, old_count = state.pair_count
    for index in range(old_count + fresh_count):
        pair = &pairs[index] if index < old_count else &fresh[index - old_count]
        if not collide(world, state, elevators, pair.key, &manifolds[kept]):
            continue
        if kept + state.spare_count == pair_capacity(state.shape_count):
            state.status = OVERFLOWED
            break
        if pair != &pairs[kept]:
            pairs[kept] = pair[0]
        warm_start(&pairs[kept], &manifolds[kept])
        kept += 1
    shorten_pairs(state, kept)
    if state.spare_count:
        top_spare(state).blanks += old_count + fresh_count + passing - kept
    if state.taken != taken:
        remove_diamonds(world, state, state.taken & ~taken)


cdef void keep_touching_pairs(
    const World* world, State* state, const Shape* elevators, Pair* fresh, int fresh_count, int passing,
    Manifold* manifolds,
) noexcept nogil:
    test_pairs(world, state, elevators, fresh, fresh_count, passing, manifolds)


cdef inline void give_records(const World* world, State* state, Pair* fresh, int count) noexcept nogil:
    cdef int index
    if count > 1 and order_matters(world, state, fresh, count):
        order_pairs(world, state, fresh, count)
    for index in range(count):
        take_record(state, &fresh[index])


cdef void list_heirs(const World* world, State* state) noexcept nogil:
    cdef Pair fresh[2 * MAX_SHAPES]
    cdef int index, count = list_new_pairs(state, fresh)
    if state.spare_count == 0 or top_spare(state).blanks >= count:
        return
    if state.pair_count + state.spare_count + count > pair_capacity(state.shape_count):
        return
    give_records(world, state, fresh, count)
    for index in range(count):
        if fresh[index].count == 0:
            fresh[index].count, fresh[index].feature_ids[0] = 1, NO_FEATURE
        pairs_of(state)[state.pair_count + index] = fresh[index]
    state.pair_count += count


cdef void update_pairs(const World* world, State* state, Contacts* contacts) noexcept nogil:
    cdef Pair fresh[2 * MAX_SHAPES]
    cdef Manifold manifolds[MAX_PAIRS + 1]
    cdef int index, fresh_count = list_new_pairs(state, fresh)
    if fresh_count:
        give_records(world, state, fresh, fresh_count)
    test_pairs(world, state, NULL, fresh, fresh_count, 0, manifolds)
    contacts.joint = is_listed(state, BETWEEN_CHARACTERS)
    for index in range(state.pair_count):
        list_contacts(world, state, pairs_of(state) + index, &manifolds[index], contacts)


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
