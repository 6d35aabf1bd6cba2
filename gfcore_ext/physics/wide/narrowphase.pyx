# distutils: define_macros = GF_LANE_KERNEL
"""Finds the two vertices that may touch, fetches the cells that they lie in, and measures them there."""

from libc.string cimport memcpy

from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.flags cimport is_clear_of_middle
from gfcore_ext.physics.collision.narrowphase cimport (
    Cell, ManifoldPoint, cell_of, depth_in, has_normal, normal_in, to_lattice,
)
from gfcore_ext.physics.geometry cimport Point, fabsf, larger, smaller, to_turned_local
from gfcore_ext.physics.shapes cimport RIM
from gfcore_ext.physics.types cimport BOX_VERTICES, CIRCLE, CIRCLE_VERTICES, HALF, ONE, QUARTER, ZERO, Contact, Grid
from gfcore_ext.physics.wide.lanes cimport each_lane, keep, lane_bits, scatter, unrolled
from gfcore_ext.physics.wide.solver cimport GIVEN_FLOATS
from gfcore_ext.physics.wide.tables cimport ANGLE, NO_CONTACT, SLOTS, X, Y, Boxes, Columns, Slot, filled_lanes

cdef extern from * nogil:
    """
    GF_DISPATCH(run_collide, collide_lanes)
    """
    void run_collide(void* wide, int width)
    const float THIRD_LOWEST "0.49607f"  # of the circle's width: only two vertices lie further below its centre

cdef struct Search:
    int inside   # a bit for each of the rectangle's vertices that lies in the box
    int pierced  # a vertex of the box lies in the rectangle


cdef inline int is_open(const Slot* pair, int lane) noexcept nogil:
    """Whether the game tests this pair."""
    return (pair.near[lane] != 0) | (pair.feature_ids[0][lane] != NO_CONTACT)


cdef inline int in_grid(const Boxes* boxes, int lane, Point point) noexcept nogil:
    return (
        (fabsf(point.x - boxes.x[lane]) < boxes.max_x[lane]) & (fabsf(point.y - boxes.y[lane]) < boxes.max_y[lane])
    )


cdef inline Cell cell_at(const Boxes* boxes, int lane, Point point, int feature_id) noexcept nogil:
    """The middle one, if there is no contact."""
    cdef Grid grid
    grid.low_x, grid.low_y = -boxes.width[lane] * HALF, -boxes.height[lane] * HALF
    grid.cell, grid.per_cell = boxes.cell[lane], boxes.per_cell[lane]
    return cell_of(&grid, Point(keep(point.x - boxes.x[lane], feature_id), keep(point.y - boxes.y[lane], feature_id)))


cdef inline void note_vertex(Wide* wide, int slot, int lane, int index, Point vertex, int number) noexcept nogil:
    """`number` is negative if there is none."""
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef int feature_id = (pair.first_id[lane] + number) | number >> 31 | is_open(pair, lane) - 1
    cdef Cell cell = cell_at(&pair.boxes, lane, vertex, feature_id)
    wide.vertices[index][0][lane], wide.vertices[index][1][lane] = vertex.x, vertex.y
    wide.found[2 * slot + index][lane] = feature_id
    wide.first_nodes[index][lane] = cell.row * pair.boxes.columns[lane] + cell.column


cdef inline void note_circle_vertex(Wide* wide, int slot, int shallow, int lane, int index) noexcept nogil:
    cdef const Columns* own = &wide.columns
    cdef Point vertex = Point(
        own.offsets[index][0][lane] + wide.block.bodies[0][X][lane],
        own.offsets[index][1][lane] + wide.block.bodies[0][Y][lane],
    )
    cdef int number = own.lowest[lane] + index
    number = 0 if number == CIRCLE_VERTICES else number
    number |= (shallow & in_grid(&own.slots[slot].boxes, lane, vertex)) - 1
    note_vertex(wide, slot, lane, index, vertex, number)


cdef inline void find_circle_vertices(Wide* wide, int slot, int lane) noexcept nogil:
    """Covers a circle that is clear of the box, or so little into its top that only two vertices can be in it."""
    cdef const Columns* own = &wide.columns
    cdef const Boxes* boxes = &own.slots[slot].boxes
    cdef float x = wide.block.bodies[0][X][lane] - boxes.x[lane], y = wide.block.bodies[0][Y][lane] - boxes.y[lane]
    cdef float reach = own.width[lane] * HALF + boxes.slack[lane]
    cdef float gap_x = larger(fabsf(x) - boxes.width[lane] * HALF, ZERO)
    cdef float gap_y = larger(fabsf(y) - boxes.height[lane] * HALF, ZERO)
    cdef float to_vertex = to_lattice(x, boxes.width[lane])
    cdef int clear = gap_x * gap_x + gap_y * gap_y > reach * reach
    cdef int shallow = (
        (y < ZERO) & (gap_y >= own.width[lane] * THIRD_LOWEST + boxes.slack[lane])
        & (to_vertex * to_vertex + gap_y * gap_y > reach * reach)
        & (own.posed_angle[lane] == wide.block.bodies[0][ANGLE][lane])
    )
    unrolled(2, note_circle_vertex, wide, slot, shallow, lane)
    wide.fallback[slot][lane] = -(is_open(&own.slots[slot], lane) & ~(clear | shallow))


cdef inline Point unit_vertex(int index) noexcept nogil:
    """Of a box, as in Tables but with no look-up."""
    return Point(
        smaller(larger(ONE - fabsf(<float>(index - 10)) * QUARTER, -HALF), HALF),
        smaller(larger(ONE - fabsf(<float>(index - 6)) * QUARTER, -HALF), HALF),
    )


cdef inline Point rectangle_vertex(const Wide* wide, int lane, int index) noexcept nogil:
    cdef const Columns* own = &wide.columns
    cdef float x = unit_vertex(index).x * own.width[lane], y = unit_vertex(index).y * own.height[lane]
    return Point(
        (x * own.cos[lane] - y * own.sin[lane]) + wide.block.bodies[0][X][lane],
        (x * own.sin[lane] + y * own.cos[lane]) + wide.block.bodies[0][Y][lane],
    )


cdef inline int is_pierced(const Wide* wide, const Boxes* boxes, int lane, int index) noexcept nogil:
    """Whether this vertex of the box lies in the rectangle's grid."""
    cdef const Columns* own = &wide.columns
    cdef Point unit = unit_vertex(index), centre = Point(wide.block.bodies[0][X][lane], wide.block.bodies[0][Y][lane])
    cdef Point vertex = Point(unit.x * boxes.width[lane] + boxes.x[lane], unit.y * boxes.height[lane] + boxes.y[lane])
    cdef Point local = to_turned_local(centre, own.cos[lane], own.sin[lane], vertex)
    return (fabsf(local.x) < own.width[lane] * HALF - RIM) & (fabsf(local.y) < own.height[lane] * HALF - RIM)


cdef inline void try_vertex(const Wide* wide, const Boxes* boxes, int lane, Search* search, int index) noexcept nogil:
    search.inside |= in_grid(boxes, lane, rectangle_vertex(wide, lane, index)) << index
    search.pierced |= is_pierced(wide, boxes, lane, index)


cdef inline int first_bit(int bits) noexcept nogil:
    """Negative if there is none. Vectors cannot count zeros, but a float's exponent does."""
    cdef float power = <float>(bits & -bits)
    memcpy(&bits, &power, sizeof(float))
    return (bits >> 23) - 127


cdef inline void find_rectangle_vertices(Wide* wide, int slot, int lane) noexcept nogil:
    """Covers a rectangle unless a vertex of the box lies in it, and the game would get as far as testing that."""
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Search search = Search(inside=0, pierced=False)
    cdef int first, second
    unrolled(BOX_VERTICES, try_vertex, wide, &pair.boxes, lane, &search)
    first, second = first_bit(search.inside), first_bit(search.inside & (search.inside - 1))
    wide.fallback[slot][lane] = -(is_open(pair, lane) & search.pierced & ((second < 0) | (pair.first_id[lane] != 0)))
    note_vertex(wide, slot, lane, 0, rectangle_vertex(wide, lane, first), first)
    note_vertex(wide, slot, lane, 1, rectangle_vertex(wide, lane, second), second)


cdef inline void fetch_cells(Wide* wide, int slot, int lanes) noexcept nogil:
    """One lane at a time, since each may be in a level of its own. Vectors would gather no faster."""
    cdef const float* nodes
    cdef int lane, index, columns
    for lane in range(lanes):
        columns = wide.columns.slots[slot].boxes.columns[lane]
        for index in range(2):
            ensure(wide.first_nodes[index][lane] >= 0)
            nodes = wide.nodes[slot][lane] + wide.first_nodes[index][lane]
            memcpy(wide.cells[index][0][lane], nodes, 2 * sizeof(float))
            memcpy(wide.cells[index][1][lane], nodes + columns, 2 * sizeof(float))


cdef inline ManifoldPoint measure_vertex(const Wide* wide, int slot, int lane, int index) noexcept nogil:
    """A missing contact is all zeros, and so does nothing."""
    cdef Point vertex = Point(wide.vertices[index][0][lane], wide.vertices[index][1][lane]), normal
    cdef int feature_id = wide.found[2 * slot + index][lane]
    cdef Cell cell = cell_at(&wide.columns.slots[slot].boxes, lane, vertex, feature_id)
    cdef float nodes[4]
    nodes[0], nodes[1] = wide.cells[index][0][lane][0], wide.cells[index][0][lane][1]
    nodes[2], nodes[3] = wide.cells[index][1][lane][0], wide.cells[index][1][lane][1]
    normal = normal_in(cell, nodes, ONE)
    return ManifoldPoint(
        x=keep(vertex.x, feature_id), y=keep(vertex.y, feature_id),
        normal_x=keep(normal.x, feature_id), normal_y=keep(normal.y, feature_id),
        depth=keep(depth_in(cell, nodes), feature_id), feature_id=feature_id,
    )


cdef inline int is_ordinary(const Wide* wide, int lane, ManifoldPoint point) noexcept nogil:
    """Whether it is missing, or touches with a normal and is too low, or too late, to block the rectangle."""
    cdef float x = wide.block.bodies[0][X][lane], y = wide.block.bodies[0][Y][lane]
    return (point.feature_id < 0) | (
        (point.depth < ZERO) & has_normal(&point)
        & (is_clear_of_middle(x, y, point.y - y) | (wide.columns.flagged[lane] < 0))
    )


cdef inline float inherited(const Slot* pair, int lane, int feature_id, int kind) noexcept nogil:
    cdef float first = pair.impulses[0][kind][lane], second = pair.impulses[1][kind][lane]
    cdef int first_id = pair.feature_ids[0][lane]
    second = keep(second, (feature_id == pair.feature_ids[1][lane]) - 1)
    return keep(first if feature_id == first_id else second, feature_id)


cdef inline void list_contact(Wide* wide, int slot, int lane, int index, ManifoldPoint point) noexcept nogil:
    cdef const Slot* pair = &wide.columns.slots[slot]
    cdef Contact contact
    contact.normal_impulse = inherited(pair, lane, point.feature_id, 0)
    contact.tangent_impulse, contact.bias_impulse = inherited(pair, lane, point.feature_id, 1), ZERO
    contact.x, contact.y, contact.depth = point.x, point.y, point.depth
    contact.normal_x, contact.normal_y = point.normal_x, point.normal_y
    contact.friction, contact.restitution = pair.boxes.friction[lane], pair.boxes.restitution[lane]
    scatter(wide.block.contacts[2 * slot + index], &contact, GIVEN_FLOATS, lane)
    wide.found[2 * slot + index][lane] = point.feature_id


cdef inline ManifoldPoint either(ManifoldPoint first, ManifoldPoint second, bint is_second) noexcept nogil:
    return ManifoldPoint(
        x=second.x if is_second else first.x, y=second.y if is_second else first.y,
        normal_x=second.normal_x if is_second else first.normal_x,
        normal_y=second.normal_y if is_second else first.normal_y,
        depth=second.depth if is_second else first.depth,
        feature_id=second.feature_id if is_second else first.feature_id,
    )


cdef inline void measure_both(Wide* wide, int slot, int is_circle, int lane) noexcept nogil:
    cdef ManifoldPoint first = measure_vertex(wide, slot, lane, 0), second = measure_vertex(wide, slot, lane, 1)
    cdef int swapped = (
        (second.depth < first.depth) | (second.depth == first.depth) & (second.feature_id < first.feature_id)
    )
    cdef int fallback = wide.fallback[slot][lane]
    fallback |= (is_ordinary(wide, lane, first) & is_ordinary(wide, lane, second)) - 1
    wide.fallback[slot][lane] = fallback
    wide.columns.flagged[lane] |= -is_circle & ~fallback & ~(first.feature_id & second.feature_id)
    list_contact(wide, slot, lane, 0, either(first, second, swapped))
    list_contact(wide, slot, lane, 1, either(second, first, swapped))


cdef inline void collide_lanes "collide_lanes" (void* data) noexcept nogil:
    cdef Wide* wide = <Wide*>data
    cdef int slot, lanes, is_circle = wide.who == CIRCLE
    for slot in range(SLOTS):
        lanes = filled_lanes(wide, slot)
        if is_circle:
            each_lane(0, lanes, find_circle_vertices, wide, slot)
        else:
            each_lane(0, lanes, find_rectangle_vertices, wide, slot)
        fetch_cells(wide, slot, lanes)
        each_lane(0, lanes, measure_both, wide, slot, is_circle)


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
