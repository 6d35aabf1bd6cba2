# distutils: define_macros = GF_ALWAYS_INLINE
"""Finds the two vertices that may touch, fetches the cells that they lie in, and measures them there."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.flags cimport is_clear_of_middle
from gfcore_ext.physics.collision.narrowphase cimport (
    Cell, ManifoldPoint, cell_of, depth_in, has_normal, normal_in, to_lattice,
)
from gfcore_ext.physics.geometry cimport (
    BOTTOM, LEFT, RIGHT, TOP, Point, fabsf, heading_of, larger, smaller, to_turned_local,
)
from gfcore_ext.physics.shapes cimport RIM, cell_nodes
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, CIRCLE_VERTICES, HALF, ONE, QUARTER, ZERO, Contact, Grid, Tables,
)
from gfcore_ext.physics.wide.lanes cimport LANES, bits_of, each_lane, keep, lane_bits, pick, scatter, take_lowest, unrolled
from gfcore_ext.physics.wide.solver cimport GIVEN_FLOATS
from gfcore_ext.physics.wide.tables cimport (
    BLOCKED, GROUNDED, NO_CONTACT, SLOTS, WEDGED, X, Y, Boxes, Columns, KnownCell, Slot, filled_lanes,
    flanking_vertices, turned,
)

cdef extern from * nogil:
    """
    GF_DISPATCH(run_collide, collide_lanes)
    """
    void run_collide(void* wide, int width)
    const float THIRD_FURTHEST "0.49607f"  # of the circle's width: only two vertices lie further out in any direction

cdef struct Inside:
    uint32_t own      # a bit for each of the rectangle's vertices that lies in the box's grid
    uint32_t foreign  # and for each of the box's that lies in the rectangle's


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


cdef inline void try_vertex(const Wide* wide, const Slot* pair, int lane, Inside* inside, int number) noexcept nogil:
    cdef Point own = to_box(pair, lane, own_vertex(wide, lane, number))
    cdef Point foreign = to_rectangle(wide, lane, foreign_vertex(pair, lane, number))
    inside.own |= in_grid(&pair.boxes, lane, own) >> 31 & 1 << number
    inside.foreign |= in_grid(&wide.columns.boxes, lane, foreign) >> 31 & 1 << number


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


cdef inline void find_rectangle_vertices(Wide* wide, int slot, int lane) noexcept nogil:
    """The first two, in the game's sequence of tests, that lie in the other shape's grid."""
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Inside inside = Inside(own=0, foreign=0)
    unrolled(BOX_VERTICES, try_vertex, wide, pair, lane, &inside)
    cdef uint32_t own_first = inside.own | inside.foreign << BOX_VERTICES
    cdef uint32_t foreign_first = inside.foreign | inside.own << BOX_VERTICES
    cdef uint32_t features = foreign_first if pair.first_id[lane] else own_first
    note_box_vertex(wide, slot, lane, 0, first_bit(features))
    features &= features - 1
    note_box_vertex(wide, slot, lane, 1, first_bit(features))
    wide.more[lane], wide.fallback[slot][lane] = -(is_open(pair, lane) & (features & (features - 1) != 0)), 0


cdef inline void fetch_cells(Wide* wide, int slot, int lanes) noexcept nogil:
    """One lane at a time, since each may be in a level of its own. Vectors would gather no faster."""
    cdef const float* nodes
    cdef Py_ssize_t lane, index, columns
    for lane in range(lanes):
        columns = wide.columns.slots[slot].boxes.columns[lane]
        for index in range(2):
            ensure(wide.first_nodes[index][lane] >= 0)
            nodes = wide.nodes[slot][lane] + wide.first_nodes[index][lane]
            memcpy(wide.cells[index][0][lane], nodes, 2 * sizeof(float))
            memcpy(wide.cells[index][1][lane], nodes + columns, 2 * sizeof(float))


cdef inline void fetch_rectangle_cells(Wide* wide, int slot, int index, uint64_t lanes) noexcept nogil:
    cdef const Boxes* own = &wide.columns.boxes
    cdef KnownCell* known
    cdef int lane, first_node
    cdef Grid grid
    while lanes:
        lane = take_lowest(&lanes)
        known = &wide.known[wide.columns.owner[lane]][slot][wide.found[2 * slot + index][lane] & 1]
        first_node, grid = wide.own_nodes[index][lane], grid_at(own, lane)
        if (known.first_node != first_node) | (known.width != own.width[lane]) | (known.height != own.height[lane]):
            known.first_node, known.width, known.height = first_node, own.width[lane], own.height[lane]
            cell_nodes(
                known.width, known.height, Point(grid.low_x, grid.low_y), grid.cell, first_node % grid.columns,
                first_node // grid.columns, known.nodes,
            )
        memcpy(wide.cells[index][0][lane], &known.nodes[0], 2 * sizeof(float))
        memcpy(wide.cells[index][1][lane], &known.nodes[2], 2 * sizeof(float))


cdef inline ManifoldPoint measure_vertex(const Wide* wide, int slot, bint round, int lane, int index) noexcept nogil:
    """A missing contact is all zeros, and so does nothing."""
    cdef int feature_id = wide.found[2 * slot + index][lane]
    cdef Cell cell = Cell(0, 0, wide.shares[index][0][lane], wide.shares[index][1][lane])
    cdef float nodes[4]
    nodes[0], nodes[1] = wide.cells[index][0][lane][0], wide.cells[index][0][lane][1]
    nodes[2], nodes[3] = wide.cells[index][1][lane][0], wide.cells[index][1][lane][1]
    cdef Point normal = normal_in(cell, nodes, ONE)
    cdef float depth = depth_in(cell, nodes)
    feature_id |= (depth < ZERO) - 1
    if not round:
        normal = pick_point(wide.foreign[index][lane], turned(&wide.columns, -normal.x, -normal.y, lane), normal)
    return ManifoldPoint(
        x=keep(wide.vertices[index][0][lane], feature_id), y=keep(wide.vertices[index][1][lane], feature_id),
        normal_x=keep(normal.x, feature_id), normal_y=keep(normal.y, feature_id),
        depth=keep(depth, feature_id), feature_id=feature_id,
    )


cdef inline int cannot_block(const Wide* wide, int lane, ManifoldPoint point) noexcept nogil:
    """Whether it is missing, too low, or too late."""
    cdef Point centre = centre_at(wide, lane)
    return (
        (point.feature_id < 0) | is_clear_of_middle(centre.x, centre.y, point.y - centre.y)
        | (wide.columns.flags[lane] & BLOCKED != 0)
    )


cdef inline int flag_circle(Wide* wide, int lane, ManifoldPoint first, ManifoldPoint second, int sound) noexcept nogil:
    """As note_circle_contacts, if the contacts are sound. False if it takes the circle's `middle` to decide."""
    cdef Point centre = centre_at(wide, lane)
    cdef int both = second.feature_id >= 0, any = first.feature_id >= 0
    cdef float lowest = larger(first.y, pick(second.feature_id, first.y, second.y))
    cdef float drop = lowest - <float>(<int>wide.columns.boxes.width[lane] >> 3) - centre.y
    cdef int decided = is_clear_of_middle(centre.x, centre.y, fabsf(drop))
    wide.columns.flags[lane] |= (GROUNDED if drop > ZERO else WEDGED * both) & -(sound & any & decided)
    return decided | (1 - any)


cdef inline float inherited(const Slot* pair, int lane, int feature_id, int kind) noexcept nogil:
    cdef float first = pair.impulses[0][kind][lane], second = pair.impulses[1][kind][lane]
    cdef int first_id = pair.feature_ids[0][lane]
    second = keep(second, (feature_id == pair.feature_ids[1][lane]) - 1)
    return keep(pick(-(feature_id == first_id), first, second), feature_id)


cdef inline void list_contact(Wide* wide, int slot, int lane, int index, ManifoldPoint point) noexcept nogil:
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Contact contact
    contact.normal_impulse = inherited(pair, lane, point.feature_id, 0)
    contact.tangent_impulse, contact.bias_impulse = inherited(pair, lane, point.feature_id, 1), ZERO
    contact.x, contact.y, contact.depth = point.x, point.y, point.depth
    contact.normal_x, contact.normal_y = point.normal_x, point.normal_y
    contact.friction, contact.restitution = pair.friction[lane], pair.restitution[lane]
    scatter(wide.block.contacts[2 * slot + index], &contact, GIVEN_FLOATS, lane)
    wide.found[2 * slot + index][lane] = point.feature_id


cdef inline ManifoldPoint pick_contact(int flag, ManifoldPoint if_set, ManifoldPoint otherwise) noexcept nogil:
    return ManifoldPoint(
        x=pick(flag, if_set.x, otherwise.x), y=pick(flag, if_set.y, otherwise.y),
        normal_x=pick(flag, if_set.normal_x, otherwise.normal_x),
        normal_y=pick(flag, if_set.normal_y, otherwise.normal_y), depth=pick(flag, if_set.depth, otherwise.depth),
        feature_id=otherwise.feature_id ^ (if_set.feature_id ^ otherwise.feature_id) & flag >> 31,
    )


cdef inline void measure_both(Wide* wide, int slot, bint round, int now, int lane) noexcept nogil:
    cdef Slot* pair = &wide.columns.slots[slot]
    cdef ManifoldPoint first = measure_vertex(wide, slot, round, lane, 0)
    cdef ManifoldPoint second = measure_vertex(wide, slot, round, lane, 1)
    cdef int swapped = -(
        (second.depth < first.depth) | (second.depth == first.depth) & (second.feature_id < first.feature_id)
    )
    cdef ManifoldPoint deeper = pick_contact(swapped, second, first), other = pick_contact(swapped, first, second)
    cdef int unfinished = wide.fallback[slot][lane] | wide.more[lane] & other.feature_id
    cdef int covered = has_normal(&first) & has_normal(&second) & (unfinished >= 0)
    if round:
        covered &= flag_circle(wide, lane, deeper, other, covered)
    else:
        covered &= cannot_block(wide, lane, first) & cannot_block(wide, lane, second)
    wide.fallback[slot][lane] = covered - 1
    pair.listed_at[lane] += (now - pair.listed_at[lane]) & pair.feature_ids[0][lane] >> 31
    list_contact(wide, slot, lane, 0, deeper)
    list_contact(wide, slot, lane, 1, other)


cdef inline void find_circle_vertices(Wide* wide, int width, int slot, int lanes) noexcept nogil:
    cdef const float* unit_xs = &wide.tables.circle_x[0]
    cdef const float* unit_ys = &wide.tables.circle_y[0]
    each_lane(width, 0, lanes, find_shallow_vertices, wide, slot, unit_xs, unit_ys)
    cdef uint64_t deep = lane_bits(wide.deep, lanes)
    while deep:
        find_deep_vertices(wide, width, slot, take_lowest(&deep))


cdef inline void collide_lanes "collide_lanes" (void* data, int width) noexcept nogil:
    cdef Wide* wide = <Wide*>data
    cdef int slot, index, lanes, now = wide.now
    for slot in range(SLOTS):
        lanes = filled_lanes(wide, slot)
        if wide.who == CIRCLE:
            find_circle_vertices(wide, width, slot, lanes)
            fetch_cells(wide, slot, lanes)
            each_lane(width, 0, lanes, measure_both, wide, slot, <bint>True, now)
        else:
            each_lane(width, 0, lanes, find_rectangle_vertices, wide, slot)
            fetch_cells(wide, slot, lanes)
            for index in range(2):
                fetch_rectangle_cells(wide, slot, index, lane_bits(wide.foreign[index], lanes))
            each_lane(width, 0, lanes, measure_both, wide, slot, <bint>False, now)


cdef void collide_slots(Wide* wide, uint64_t* uncovered) noexcept nogil:
    cdef int slot
    run_collide(wide, wide.block.width)
    for slot in range(SLOTS):
        uncovered[slot] = lane_bits(wide.fallback[slot], filled_lanes(wide, slot))


cdef void set_manifold(Wide* wide, int slot, int lane, const Manifold* manifold) noexcept nogil:
    cdef ManifoldPoint missing = ManifoldPoint(x=0, y=0, normal_x=0, normal_y=0, depth=0, feature_id=NO_CONTACT)
    cdef int index
    for index in range(2):
        if index < manifold.count:
            list_contact(wide, slot, lane, index, manifold.points[index ^ manifold.deeper])
        else:
            list_contact(wide, slot, lane, index, missing)
