# The contact solver for many islands at once, one to a SIMD lane.

from gfcore_ext.physics.types cimport Body, Contacts, State

cdef enum:
    LANES = 64           # several vectors, since one alone would wait on its own results
    LANE_CONTACTS = 6    # an island with more is solved alone
    BODY_FLOATS = 11
    MOTION_FLOATS = 8
    CONTACT_FLOATS = 21
    GIVEN_FLOATS = 10    # of a Contact, those that come before its signs
    CACHE_LINE = 64      # bytes

cdef struct Block:
    # Islands of one kind. Each struct is laid out with a row for each of its floats and a column for each lane.
    float bodies[2][BODY_FLOATS][LANES]
    float motions[2][MOTION_FLOATS][LANES]
    float contacts[LANE_CONTACTS][CONTACT_FLOATS][LANES]
    Body* homes[LANES][2]
    float* impulse_homes[LANES][LANE_CONTACTS]
    int counts[LANES]
    int used, most_contacts
    int touching         # no lane from this one on has a contact
    int width            # of the vectors to use, in floats
    bint joint
    char padding[44]     # to a whole number of cache lines


# Put the island of character `who` in the next lane, and solve the block if that fills it.
cdef void add_island(Block* block, State* state, const Contacts* contacts, int who) noexcept nogil

# Accelerate, solve and move the bodies in the block's tables, leaving the results there.
cdef void solve_tables(Block* block) noexcept nogil

# Solve the islands in the block, write the results to their states, and empty it.
cdef void solve_block(Block* block) noexcept nogil


cdef inline int lanes_of(const Block* block) noexcept nogil:
    """The lanes in use, rounded up to whole vectors."""
    return (block.used + block.width - 1) & -block.width


cdef inline int touching_lanes(const Block* block) noexcept nogil:
    return (block.touching + block.width - 1) & -block.width
