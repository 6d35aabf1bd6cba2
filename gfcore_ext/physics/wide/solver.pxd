# The contact solver for many islands at once, one to a SIMD lane.

from gfcore_ext.physics.types cimport Body, Contacts, State
from gfcore_ext.physics.wide.lanes cimport LANES

cdef enum:
    LANE_CONTACTS = 6    # an island with more is solved alone
    MOST_BLOCKS = 2      # that are solved together
    BODY_FLOATS = 11
    MOTION_FLOATS = 8
    CONTACT_FLOATS = 21
    GIVEN_FLOATS = 10    # of a Contact, those that come before its signs

cdef struct Block:
    # Islands of one kind. A lane that lacks a contact holds one with no normal, which does nothing.
    float bodies[2][BODY_FLOATS][LANES]
    float motions[2][MOTION_FLOATS][LANES]
    float contacts[LANE_CONTACTS][CONTACT_FLOATS][LANES]
    Body* homes[LANES][2]
    float* impulse_homes[LANES][LANE_CONTACTS]
    int counts[LANES]
    int extents[LANE_CONTACTS]  # for each contact, no lane from this one on has it; they never increase
    int used
    int width                   # of the vectors to use, in floats
    bint joint
    char padding[28]            # to a whole number of cache lines


# Put the island of character `who` in the next lane, and solve the block if that fills it.
cdef void add_island(Block* block, State* state, const Contacts* contacts, int who) noexcept nogil

# Accelerate, solve and move the bodies in the tables of blocks of one kind, leaving the results there.
cdef void solve_tables(Block** items, int count) noexcept nogil

# Solve the islands in the block, write the results to their states, and empty it.
cdef void solve_block(Block* block) noexcept nogil
