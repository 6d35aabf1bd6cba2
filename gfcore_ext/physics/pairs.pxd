# The lasting list of pairs in contact.

from gfcore_ext.physics.types cimport Contacts, State, World

# Find this substep's contacts, and take the diamonds that are touched. May end the state as DIVERGED or OVERFLOWED.
cdef void update_pairs(const World* world, State* state, Contacts* contacts) noexcept nogil

# Turn the pairs of the characters whose bits are set into spare records.
cdef void drop_pairs(State* state, int characters) noexcept nogil
