# One character of each of many states, as tables. See lanes.pxd.
#
# A lane has SLOTS for the fixed, unturned boxes that its character may touch. A lane that holds no state holds
# leftovers, which are harmless: a grid is read only at a point that lies within it.

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.bits cimport leading_zeros
from gfcore_ext.physics.types cimport Tables
from gfcore_ext.physics.wide.lanes cimport LANES, whole_vectors
from gfcore_ext.physics.wide.solver cimport Block

cdef enum:
    SLOTS = 2
    NO_CONTACT = -1   # in place of a feature id
    MAYBE_CROSSED = 4  # an end of the circle that is known only roughly is near the edge of its window

cdef enum:            # the rows of a table of bodies
    X, Y, VX, VY, ANGLE, SPIN, FORCE, TORQUE

cdef struct Boxes:
    float x[LANES]
    float y[LANES]
    float width[LANES]
    float height[LANES]
    float slack[LANES]              # this and the next two allow for the character too
    float friction[LANES]
    float restitution[LANES]
    float max_x[LANES]              # the rest is its grid
    float max_y[LANES]
    float cell[LANES]
    float per_cell[LANES]
    int32_t columns[LANES]

cdef struct Slot:
    # A box, and its pair with the character.
    Boxes boxes
    int32_t shape[LANES]            # its number, or 0 for none
    int32_t near[LANES]             # flag: their bounds meet
    int32_t first_id[LANES]         # of the character's vertices
    int32_t feature_ids[2][LANES]   # of the pair's contacts
    float impulses[2][2][LANES]
    int32_t listed_at[LANES]        # the substep of this frame in which the pair joined the list

cdef struct Columns:
    # With the body and the nodes, all that a lane keeps from one substep to the next.
    int32_t owner[LANES]            # the number of its state
    float width[LANES]
    float height[LANES]
    int32_t held[LANES]
    int32_t flagged[LANES]          # flag: the circle is grounded, or the rectangle blocked
    float window_low[4][LANES]
    float window_high[4][LANES]
    int32_t crossed[LANES]          # a bit for each axis on which an end has left its window, and MAYBE_CROSSED
    float posed_angle[LANES]
    float cos[LANES]
    float sin[LANES]
    float offsets[2][2][LANES]      # x and y of the circle's two lowest vertices from its centre; the rectangle's reach
    int32_t lowest[LANES]           # the first of those vertices
    Slot slots[SLOTS]

cdef struct Wide:
    Columns columns
    const float* nodes[SLOTS][LANES]  # of each box's grid

    # These last for part of one substep.
    float vertices[2][2][LANES]     # x and y of the two vertices that may touch a box
    int32_t first_nodes[2][LANES]   # of the cells that they lie in
    float cells[2][2][LANES][2]     # the nodes of those cells, row by row
    int32_t found[2 * SLOTS][LANES]  # the feature ids of the block's contacts
    int32_t fresh[SLOTS][LANES]     # flag: the pair joins the list
    int32_t swapped[LANES]          # flag: the second slot's contacts come first in the block
    int32_t fallback[SLOTS][LANES]  # flag: the lanes do not cover this case

    Block block                     # the body, and this substep's contacts
    uint64_t filled[SLOTS]          # a bit for each lane that has a box there
    const Tables* tables
    int who, substep
    char padding[32]                # to a whole number of cache lines


cdef inline int used_lanes(const Wide* wide) noexcept nogil:
    return whole_vectors(wide.block.used, wide.block.width)


cdef inline int filled_lanes(const Wide* wide, int slot) noexcept nogil:
    """No lane from this one on has a box in the slot. Those that have one are kept near the front."""
    return whole_vectors(LANES - leading_zeros(wide.filled[slot]), wide.block.width) if wide.filled[slot] else 0
