# distutils: define_macros = GF_ALWAYS_INLINE
"""Fetches the cells that the vertices lie in, measures them there, and lists those that touch."""

from libc.string cimport memcpy

from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.flags cimport is_clear_of_middle
from gfcore_ext.physics.collision.narrowphase cimport Cell, ManifoldPoint, depth_in, has_normal, normal_in
from gfcore_ext.physics.geometry cimport Point, fabsf, larger
from gfcore_ext.physics.shapes cimport cell_nodes
from gfcore_ext.physics.types cimport CIRCLE, ONE, ZERO, Contact, Grid
from gfcore_ext.physics.wide.lanes cimport each_lane, keep, lane_bits, pick, scatter, take_lowest
from gfcore_ext.physics.wide.solver cimport GIVEN_FLOATS
from gfcore_ext.physics.wide.tables cimport (
    BLOCKED, GROUNDED, NO_CONTACT, SLOTS, WEDGED, Boxes, KnownCell, Slot, filled_lanes, turned,
)
from gfcore_ext.physics.wide.vertices cimport (
    centre_at, find_circle_vertices, find_rectangle_vertices, grid_at, pick_point,
)

cdef extern from * nogil:
    """
    GF_DISPATCH(run_collide, collide_lanes)
    """
    void run_collide(void* wide, int width)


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
    cdef int both = second.feature_id >= 0, touches = first.feature_id >= 0
    cdef float lowest = larger(first.y, pick(second.feature_id, first.y, second.y))
    cdef float quarter_radius = <float>(<int>wide.columns.boxes.width[lane] >> 3)
    cdef float drop = lowest - quarter_radius - centre.y
    cdef int decided = is_clear_of_middle(centre.x, centre.y, fabsf(drop))
    wide.columns.flags[lane] |= (GROUNDED if drop > ZERO else WEDGED * both) & -(sound & touches & decided)
    return decided | (1 - touches)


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
            find_rectangle_vertices(wide, width, slot, lanes)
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
