# Whole substeps in vector lanes, for a character that is in flight or on one fixed, unturned box.
#
# Each call works on every lane in use. Those that return a mask name the lanes whose case it does not cover. A lane
# that holds no state holds leftovers, which are harmless since every index is clamped.

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.physics.types cimport World
from gfcore_ext.physics.wide.solver cimport LANES, Block

cdef enum:
    NO_CONTACT = -1   # in place of a contact's name

cdef enum:            # the rows of a table of bodies
    X, Y, VX, VY, ANGLE, SPIN, FORCE, TORQUE

cdef struct Boxes:
    # For each lane, the fixed shape that the character may touch.
    float x[LANES]
    float y[LANES]
    float width[LANES]
    float height[LANES]
    float slack[LANES]          # this and the next two allow for the character too
    float friction[LANES]
    float restitution[LANES]
    float max_x[LANES]          # the rest is its grid
    float max_y[LANES]
    float cell[LANES]
    float per_cell[LANES]
    int32_t first_node[LANES]
    int32_t columns[LANES]

cdef struct Wide:
    # One character of each of many states. A flag is set if it is negative.
    float width[LANES]
    float height[LANES]
    int32_t held[LANES]
    float window_low[4][LANES]
    float window_high[4][LANES]

    float posed_angle[LANES]
    float cos[LANES]
    float sin[LANES]
    float offsets[2][2][LANES]  # x and y of the circle's two lowest vertices, from its centre; or the rectangle's reach
    int32_t lowest[LANES]       # the first of those vertices

    Boxes boxes
    int32_t near[LANES]         # flag: the bounds of the character and the box meet
    int32_t first_id[LANES]   # of the character's vertices, in this pair
    int32_t feature_ids[2][LANES]     # of the pair's contacts
    float impulses[2][2][LANES]
    int32_t listed_at[LANES]    # the substep of this frame in which the pair joined the list
    int32_t touched[LANES]      # flag: there has been a contact

    float vertices[2][2][LANES]  # scratch: x and y of the vertices that may touch
    int32_t found[2][LANES]     # scratch: their feature_ids
    int32_t fresh[LANES]        # flag: the pair joins the list in this substep
    int32_t fallback[LANES]       # scratch flag

    Block block                 # the body, and this substep's contacts
    uint64_t boxed              # a bit for each lane that has a box; while there is none, touch_boxes is left out
    const World* world
    int who, substep
    char padding[40]            # to a whole number of cache lines


# Pose the character. Returns the lanes in which an end of its bounds may have left its window.
cdef uint64_t watch_windows(Wide* wide) noexcept nogil

# Put the contacts with the box in the block, changing nothing that lasts. `fresh` gets the lanes with a new pair.
cdef uint64_t touch_boxes(Wide* wide, uint64_t* fresh) noexcept nogil

# Solve, move and push. Returns the lanes whose angle is too far out to wrap, and is left as it was.
cdef uint64_t move_wide(Wide* wide) noexcept nogil
