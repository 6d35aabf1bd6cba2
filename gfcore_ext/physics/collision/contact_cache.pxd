# The contact cache: the pairs in contact, whose impulses warm start the next substep. See step 2 of "A substep" and
# "Spare records" in docs/physics.md.

from libc.string cimport memset

from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Contacts, Pair, State, World, pair_capacity, pairs_of

cdef enum:
    BETWEEN_CHARACTERS = 2 * CIRCLE + RECTANGLE  # the key of their pair

# Find this substep's contacts, and take the diamonds that are touched. May end the state as DIVERGED or OVERFLOWED.
cdef void update_pairs(const World* world, State* state, Contacts* contacts) noexcept nogil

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
