# The contact cache: the pairs in contact, whose impulses warm start the next substep. See step 2 of "A substep" and
# "Spare records" in docs/physics.md.

from libc.stdint cimport uint16_t
from libc.string cimport memset

from gfcore_ext.physics.collision.narrowphase cimport Manifold, ManifoldPoint, has_normal
from gfcore_ext.physics.types cimport (
    CIRCLE, DIVERGED, HALF, RECTANGLE, Contact, Contacts, Pair, Shape, State, World, pair_capacity, pairs_of,
)

cdef enum:
    BETWEEN_CHARACTERS = 2 * CIRCLE + RECTANGLE  # the key of their pair

# Find this substep's contacts, and take the diamonds that are touched. May end the state as DIVERGED or OVERFLOWED.
cdef void update_pairs(const World* world, State* state, Contacts* contacts) noexcept nogil

# The part of that which a level with elevators shares: test the listed pairs and then the `fresh` ones, which have
# their records, and list those that touch, each with its manifold. `passing` more pairs took a record and leave.
cdef void keep_touching_pairs(
    const World* world, State* state, const Shape* elevators, Pair* fresh, int fresh_count, int passing,
    Manifold* manifolds,
) noexcept nogil

# Between the sweep and update_pairs, whose result it does not change: if a new pair is to inherit from a spare record,
# list all the new pairs now, each with at least one earlier contact.
cdef void list_heirs(const World* world, State* state) noexcept nogil

# Turn the pairs of the characters whose bits are set into spare records.
cdef void drop_pairs(State* state, int characters) noexcept nogil


cdef inline Pair* top_spare(const State* state) noexcept nogil:
    return pairs_of(state) + pair_capacity(state.shape_count) - state.spare_count


cdef inline void shorten_pairs(State* state, int count) noexcept nogil:
    """Unused records are zeroed, so that equal states have equal bytes however they were reached."""
    cdef int index
    for index in range(count, state.pair_count):
        memset(pairs_of(state) + index, 0, sizeof(Pair))
    state.pair_count = count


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


cdef inline bint is_listed(const State* state, int key) noexcept nogil:
    cdef int index
    for index in range(state.pair_count):
        if pairs_of(state)[index].key == key:
            return True
    return False


cdef inline void describe_contact(
    const World* world, State* state, const Pair* pair, const Manifold* manifold, int index, Contact* contact
) noexcept nogil:
    """Fill in what the solver needs of a pair's contact, up to its signs. May end the state as DIVERGED."""
    cdef const ManifoldPoint* point = &manifold.points[index ^ manifold.deeper]
    cdef const Shape* own = &state.characters[pair.key & 1].shape
    cdef const Shape* other = &world.shapes[pair.key >> 1]
    if pair.key == BETWEEN_CHARACTERS:
        other = &state.characters[CIRCLE].shape
    contact.normal_impulse, contact.tangent_impulse = pair.impulses[index][0], pair.impulses[index][1]
    contact.x, contact.y, contact.depth = point.x, point.y, point.depth
    contact.normal_x, contact.normal_y = point.normal_x, point.normal_y
    contact.friction = (own.friction + other.friction) * HALF
    contact.restitution = (own.restitution + other.restitution) * HALF
    if not has_normal(point):
        state.status = DIVERGED
