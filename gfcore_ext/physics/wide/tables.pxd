# One character of each of many states, as tables. See lanes.pxd.
#
# A lane has SLOTS for the fixed, unturned boxes that its character may touch. A lane that holds no state holds
# leftovers, which are harmless: a grid is read only at a point that lies within it.

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.bits cimport leading_zeros, low_bits
from gfcore_ext.physics.geometry cimport Point, vertex_before
from gfcore_ext.physics.types cimport Tables
from gfcore_ext.physics.wide.lanes cimport LANES, lane_bits, look_up_two, whole_vectors
from gfcore_ext.physics.wide.solver cimport Block

cdef enum:
    SLOTS = 2
    MOST_PAIRS = 2 * SLOTS
    NO_CONTACT = -1   # in place of a feature id

cdef enum:            # the rows of a table of bodies
    X, Y, VX, VY, ANGLE, SPIN, FORCE, TORQUE

cdef enum:            # bits of Columns.flags
    GROUNDED = 1
    WEDGED = 2
    BLOCKED = 4

cdef struct Boxes:
    float width[LANES]
    float height[LANES]
    float cell[LANES]               # these three are of its grid
    float per_cell[LANES]
    int32_t columns[LANES]

cdef struct Slot:
    # A box, and its pair with the character.
    Boxes boxes
    float x[LANES]
    float y[LANES]
    float slack[LANES]              # this and the next two allow for the character too
    float friction[LANES]
    float restitution[LANES]
    int32_t shape[LANES]            # its number, or 0 for none
    int32_t near[LANES]             # flag: their bounds meet
    int32_t first_id[LANES]         # of the character's vertices
    int32_t feature_ids[2][LANES]   # of the pair's contacts
    float impulses[2][2][LANES]
    int32_t listed_at[LANES]        # less for a pair that is earlier in the list

cdef struct Columns:
    # With the body and the nodes, all that a lane keeps from one substep to the next.
    int32_t owner[LANES]            # the number of its state
    Boxes boxes                     # the character's own size
    int32_t held[LANES]
    int32_t flags[LANES]
    float window_low[4][LANES]
    float window_high[4][LANES]
    float posed_angle[LANES]
    float cos[LANES]
    float sin[LANES]
    float reach[2][LANES]           # half the size of the rectangle's bounds; of the circle, how far down it reaches
    Slot slots[SLOTS]

cdef struct KnownCell:
    # A cell of the rectangle's grid. It is costly to work out, and a corner stays in it for many substeps.
    float width, height
    int32_t first_node
    float nodes[4]

cdef struct Wide:
    Columns columns
    const float* nodes[SLOTS][LANES]  # of each box's grid

    # These last for part of one substep.
    int32_t crossed[2][LANES]       # flag, for each axis: an end may have left its window
    int32_t inside[2][LANES]        # a bit for each of the rectangle's vertices in the box's grid; the other way round
    float vertices[2][2][LANES]     # x and y of the two vertices that may touch
    int32_t foreign[2][LANES]       # flag: the vertex is the box's, and lies in the rectangle's grid
    int32_t more[LANES]             # flag: the game would go on to others, if one of these did not touch
    int32_t deep[LANES]             # flag: the circle is so far into the box that any of its vertices may be
    float shares[2][2][LANES]       # how far across and down its cell each lies
    int32_t first_nodes[2][LANES]   # of those cells, in the box's grid
    int32_t own_nodes[2][LANES]     # or in the rectangle's
    float cells[2][2][LANES][2]     # the nodes of those cells, row by row
    int32_t found[2 * SLOTS][LANES]  # the feature ids of the block's contacts
    int32_t swapped[LANES]          # flag: the second slot's contacts come first in the block
    int32_t fallback[SLOTS][LANES]  # flag: the lanes do not cover this case

    Block block                     # the body, and this substep's contacts
    KnownCell known[LANES][SLOTS][2]  # by the number of the state, and the parity of the vertex
    uint64_t filled[SLOTS]          # a bit for each lane that has a box there
    const Tables* tables
    int who
    int now                         # the `listed_at` of a pair that joins the list in this substep
    char padding[32]                # to a whole number of cache lines


cdef inline int used_lanes(const Wide* wide) noexcept nogil:
    return whole_vectors(wide.block.used, wide.block.width)


cdef inline int filled_lanes(const Wide* wide, int slot) noexcept nogil:
    """No lane from this one on has a box in the slot. Those that have one are kept near the front."""
    return whole_vectors(LANES - leading_zeros(wide.filled[slot]), wide.block.width) if wide.filled[slot] else 0


cdef inline Point turned(const Columns* own, float x, float y, int lane) noexcept nogil:
    return Point(x * own.cos[lane] - y * own.sin[lane], x * own.sin[lane] + y * own.cos[lane])


cdef inline int flanking_vertices(
    const Wide* wide, const float* unit_xs, const float* unit_ys, float heading, Point* first, Point* second, int lane
) noexcept nogil:
    """The offsets from the circle's centre of its two vertices that flank a heading. Returns the first's number."""
    cdef int number = vertex_before(wide.block.bodies[0][ANGLE][lane], heading)
    cdef float width = wide.columns.boxes.width[lane]
    cdef float xs[2]
    cdef float ys[2]
    look_up_two(unit_xs, number, xs)
    look_up_two(unit_ys, number, ys)
    first[0] = turned(&wide.columns, xs[0] * width, ys[0] * width, lane)
    second[0] = turned(&wide.columns, xs[1] * width, ys[1] * width, lane)
    return number


cdef inline uint64_t touching_lanes(const Wide* wide, int contact) noexcept nogil:
    """Those that have this contact of the block."""
    cdef int lanes = filled_lanes(wide, contact // 2)
    return ~lane_bits(wide.found[contact], lanes) & low_bits(lanes) if lanes else 0


cdef inline uint64_t fresh_lanes(const Wide* wide, int slot) noexcept nogil:
    """Those whose pair in this slot joins the list."""
    cdef uint64_t touching = touching_lanes(wide, 2 * slot)
    return touching & lane_bits(wide.columns.slots[slot].feature_ids[0], LANES) if touching else 0
