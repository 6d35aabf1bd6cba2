# The first part of the narrow phase in SIMD lanes: the two vertices that may touch, and the cells that they lie in.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from gfcore_ext.physics.collision.narrowphase cimport Cell, cell_of, to_lattice
from gfcore_ext.physics.geometry cimport (
    BOTTOM, LEFT, RIGHT, TOP, Point, bits_of, fabsf, heading_of, larger, smaller, to_turned_local,
)
from gfcore_ext.physics.shapes cimport RIM
from gfcore_ext.physics.types cimport BOX_VERTICES, CIRCLE_VERTICES, HALF, ONE, QUARTER, ZERO, Grid, Tables
from gfcore_ext.physics.wide.lanes cimport LANES, each_lane, keep, lane_bits, pick, take_lowest, unrolled
from gfcore_ext.physics.wide.tables cimport NO_CONTACT, X, Y, Boxes, Slot, Wide, flanking_vertices, turned

cdef extern from *:
    const float THIRD_FURTHEST "0.49607f"  # of the circle's width: only two vertices lie further out in any direction


cdef inline int is_open(const Slot* pair, int lane) noexcept nogil:
    """Whether the game tests this pair."""
    return (pair.near[lane] != 0) | (pair.feature_ids[0][lane] != NO_CONTACT)


cdef inline Point centre_at(const Wide* wide, int lane) noexcept nogil:
    return Point(wide.block.bodies[0][X][lane], wide.block.bodies[0][Y][lane])


cdef inline Point to_box(const Slot* pair, int lane, Point point) noexcept nogil:
    return Point(point.x - pair.x[lane], point.y - pair.y[lane])


cdef inline Point to_rectangle(const Wide* wide, int lane, Point point) noexcept nogil:
    return to_turned_local(centre_at(wide, lane), wide.columns.cos[lane], wide.columns.sin[lane], point)


cdef inline Point from_centre(const Wide* wide, int lane, Point offset) noexcept nogil:
    return Point(offset.x + centre_at(wide, lane).x, offset.y + centre_at(wide, lane).y)


cdef inline int in_grid(const Boxes* boxes, int lane, Point local) noexcept nogil:
    """A flag. The signs of differences cost vectors less than comparisons do."""
    return (
        bits_of(fabsf(local.x) - (boxes.width[lane] * HALF - RIM))
        & bits_of(fabsf(local.y) - (boxes.height[lane] * HALF - RIM))
    )


cdef inline Grid grid_at(const Boxes* boxes, int lane) noexcept nogil:
    cdef Grid grid
    grid.low_x, grid.low_y = -boxes.width[lane] * HALF, -boxes.height[lane] * HALF
    grid.cell, grid.per_cell, grid.columns = boxes.cell[lane], boxes.per_cell[lane], boxes.columns[lane]
    return grid


cdef inline int first_bit(uint32_t bits) noexcept nogil:
    """Negative if there is none. Vectors cannot count zeros, but a float's exponent does."""
    return (bits_of(<float><int>(bits & -bits)) >> 23 & 255) - 127


cdef inline void note_vertex(
    Wide* wide, int slot, int lane, int index, int feature_id, Point vertex, Point local, Grid grid
) noexcept nogil:
    """`feature_id` is negative if there is none, and then the cell is the grid's middle one."""
    feature_id |= feature_id >> 31 | is_open(&wide.columns.slots[slot], lane) - 1
    cdef Cell cell = cell_of(&grid, Point(keep(local.x, feature_id), keep(local.y, feature_id)))
    wide.vertices[index][0][lane], wide.vertices[index][1][lane] = vertex.x, vertex.y
    wide.shares[index][0][lane], wide.shares[index][1][lane] = cell.u, cell.v
    wide.found[2 * slot + index][lane] = feature_id
    wide.first_nodes[index][lane] = cell.row * grid.columns + cell.column


cdef inline void note_circle_vertex(Wide* wide, int slot, int lane, int index, int number, Point offset) noexcept nogil:
    """`number` is negative if there is none."""
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Point vertex = from_centre(wide, lane, offset), local = to_box(pair, lane, vertex)
    cdef int feature_id = (pair.first_id[lane] + number) | (number | ~in_grid(&pair.boxes, lane, local)) >> 31
    note_vertex(wide, slot, lane, index, feature_id, vertex, local, grid_at(&pair.boxes, lane))


cdef inline void find_shallow_vertices(
    Wide* wide, int slot, const float* unit_xs, const float* unit_ys, int lane
) noexcept nogil:
    """For a circle that is clear of the box, or so little into a side that only two vertices can be in it."""
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Point at = to_box(pair, lane, centre_at(wide, lane)), first, second
    cdef float width = wide.columns.boxes.width[lane], reach = width * HALF + pair.slack[lane]
    cdef float gap_x = larger(fabsf(at.x) - pair.boxes.width[lane] * HALF, ZERO)
    cdef float gap_y = larger(fabsf(at.y) - pair.boxes.height[lane] * HALF, ZERO)
    cdef float vertex_x = to_lattice(at.x, pair.boxes.width[lane]), vertex_y = to_lattice(at.y, pair.boxes.height[lane])
    cdef int meets = is_open(pair, lane) & (gap_x * gap_x + gap_y * gap_y <= reach * reach)
    cdef int pierced = meets & (vertex_x * vertex_x + vertex_y * vertex_y <= reach * reach)
    cdef float upright = heading_of(BOTTOM) if at.y < ZERO else heading_of(TOP)
    cdef float level = heading_of(RIGHT) if at.x < ZERO else heading_of(LEFT)
    cdef int number = flanking_vertices(
        wide, unit_xs, unit_ys, upright if gap_y > gap_x else level, &first, &second, lane
    )
    cdef int following = 0 if number == CIRCLE_VERTICES - 1 else number + 1
    note_circle_vertex(wide, slot, lane, 0, number | meets - 1, first)
    note_circle_vertex(wide, slot, lane, 1, following | meets - 1, second)
    wide.deep[lane] = -(meets & (larger(gap_x, gap_y) < width * THIRD_FURTHEST + pair.slack[lane]))
    # The lanes leave out the box's vertices, which may lie in the circle.
    wide.more[lane], wide.fallback[slot][lane] = -pierced, -(pierced & (pair.first_id[lane] != 0))


cdef inline Point circle_offset(const Wide* wide, int lane, const Tables* tables, int number) noexcept nogil:
    cdef float width = wide.columns.boxes.width[lane]
    return turned(&wide.columns, tables.circle_x[number] * width, tables.circle_y[number] * width, lane)


cdef inline void try_circle_vertex(
    const Wide* wide, int slot, int lane, const Tables* tables, int32_t* inside, int number
) noexcept nogil:
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Point vertex = from_centre(wide, lane, circle_offset(wide, lane, tables, number))
    inside[number] = in_grid(&pair.boxes, lane, to_box(pair, lane, vertex))


cdef inline void find_deep_vertices(Wide* wide, int width, int slot, int lane) noexcept nogil:
    """The first two of all the circle's that lie in the box's grid. Here it is the vertices that fill the vectors."""
    cdef const Tables* tables = wide.tables
    cdef int32_t flags[LANES]
    cdef int index, number
    each_lane(width, 0, LANES, try_circle_vertex, wide, slot, lane, tables, flags)
    cdef uint64_t inside = lane_bits(flags, CIRCLE_VERTICES)
    for index in range(2):
        number = take_lowest(&inside) if inside else NO_CONTACT
        note_circle_vertex(wide, slot, lane, index, number, circle_offset(wide, lane, tables, max(number, 0)))
    wide.more[lane] |= -(inside != 0)


cdef inline void find_circle_vertices(Wide* wide, int width, int slot, int lanes) noexcept nogil:
    cdef const float* unit_xs = &wide.tables.circle_x[0]
    cdef const float* unit_ys = &wide.tables.circle_y[0]
    each_lane(width, 0, lanes, find_shallow_vertices, wide, slot, unit_xs, unit_ys)
    cdef uint64_t deep = lane_bits(wide.deep, lanes)
    while deep:
        find_deep_vertices(wide, width, slot, take_lowest(&deep))


cdef inline Point box_offset(const Boxes* boxes, int lane, int number) noexcept nogil:
    """Of a vertex, as from Tables but with no look-up."""
    return Point(
        smaller(larger(ONE - fabsf(<float>(number - 10)) * QUARTER, -HALF), HALF) * boxes.width[lane],
        smaller(larger(ONE - fabsf(<float>(number - 6)) * QUARTER, -HALF), HALF) * boxes.height[lane],
    )


cdef inline Point own_vertex(const Wide* wide, int lane, int number) noexcept nogil:
    cdef Point offset = box_offset(&wide.columns.boxes, lane, number)
    return from_centre(wide, lane, turned(&wide.columns, offset.x, offset.y, lane))


cdef inline Point foreign_vertex(const Slot* pair, int lane, int number) noexcept nogil:
    cdef Point offset = box_offset(&pair.boxes, lane, number)
    return Point(offset.x + pair.x[lane], offset.y + pair.y[lane])


cdef inline void try_vertex(
    const Wide* wide, const Slot* pair, int lane, bint is_foreign, uint32_t* inside, int number
) noexcept nogil:
    cdef Point own = to_box(pair, lane, own_vertex(wide, lane, number))
    cdef Point foreign = to_rectangle(wide, lane, foreign_vertex(pair, lane, number))
    cdef int flag = in_grid(&wide.columns.boxes, lane, foreign) if is_foreign else in_grid(&pair.boxes, lane, own)
    inside[0] |= flag >> 31 & 1 << number


cdef inline void try_vertices(Wide* wide, int slot, bint is_foreign, int lane) noexcept nogil:
    cdef uint32_t inside = 0
    unrolled(BOX_VERTICES, try_vertex, wide, &wide.columns.slots[slot], lane, is_foreign, &inside)
    wide.inside[is_foreign][lane] = inside


cdef inline Point pick_point(int flag, Point if_set, Point otherwise) noexcept nogil:
    return Point(pick(flag, if_set.x, otherwise.x), pick(flag, if_set.y, otherwise.y))


cdef inline Grid pick_grid(int flag, Grid if_set, Grid otherwise) noexcept nogil:
    cdef Grid grid
    grid.low_x, grid.low_y = pick(flag, if_set.low_x, otherwise.low_x), pick(flag, if_set.low_y, otherwise.low_y)
    grid.cell, grid.per_cell = pick(flag, if_set.cell, otherwise.cell), pick(flag, if_set.per_cell, otherwise.per_cell)
    grid.columns = if_set.columns if flag < 0 else otherwise.columns
    return grid


cdef inline void note_box_vertex(Wide* wide, int slot, int lane, int index, int feature_id) noexcept nogil:
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef int number = feature_id & (BOX_VERTICES - 1)
    cdef int is_foreign = -(is_open(pair, lane) & ((feature_id ^ pair.first_id[lane]) >= BOX_VERTICES))
    cdef Point own = own_vertex(wide, lane, number), foreign = foreign_vertex(pair, lane, number)
    note_vertex(
        wide, slot, lane, index, feature_id, pick_point(is_foreign, foreign, own),
        pick_point(is_foreign, to_rectangle(wide, lane, foreign), to_box(pair, lane, own)),
        pick_grid(is_foreign, grid_at(&wide.columns.boxes, lane), grid_at(&pair.boxes, lane)),
    )
    wide.own_nodes[index][lane] = wide.first_nodes[index][lane]
    wide.first_nodes[index][lane] &= ~is_foreign
    wide.foreign[index][lane] = is_foreign


cdef inline void choose_vertices(Wide* wide, int slot, int lane) noexcept nogil:
    """The first two, in the game's sequence of tests, that lie in the other shape's grid."""
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef uint32_t own = wide.inside[False][lane], foreign = wide.inside[True][lane]
    cdef uint32_t features = foreign | own << BOX_VERTICES if pair.first_id[lane] else own | foreign << BOX_VERTICES
    note_box_vertex(wide, slot, lane, 0, first_bit(features))
    features &= features - 1
    note_box_vertex(wide, slot, lane, 1, first_bit(features))
    wide.more[lane], wide.fallback[slot][lane] = -(is_open(pair, lane) & (features & (features - 1) != 0)), 0


cdef inline void find_rectangle_vertices(Wide* wide, int width, int slot, int lanes) noexcept nogil:
    """In three loops, since one would run out of registers."""
    each_lane(width, 0, lanes, try_vertices, wide, slot, <bint>False)
    each_lane(width, 0, lanes, try_vertices, wide, slot, <bint>True)
    each_lane(width, 0, lanes, choose_vertices, wide, slot)
