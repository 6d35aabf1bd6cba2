"""Substeps in vector lanes. Every loop over lanes is free of branches, so that the compiler can vectorise it."""

from libc.string cimport memcpy

from gfcore_ext.core.bits cimport leading_zeros
from gfcore_ext.physics.characters cimport circle_push, rectangle_push
from gfcore_ext.physics.collision.narrowphase cimport Cell, cell_of, depth_in, normal_in, to_lattice
from gfcore_ext.physics.geometry cimport (
    BOTTOM, LEFT, RIGHT, TOP, Point, fabsf, heading_of, larger, reach_of, smaller, turn_by_series, vertex_before,
)
from gfcore_ext.physics.types cimport (
    CIRCLE, CIRCLE_VERTICES, HALF, INNER, ONE, OUTER, QUARTER, TAU, ZERO, Contact, Grid,
)
from gfcore_ext.physics.wide.solver cimport GIVEN_FLOATS, lanes_of, solve_tables, touching_lanes

cdef struct Search:
    int inside   # a bit for each of the rectangle's vertices that lies in the box
    int pierced  # a vertex of the box may lie in the rectangle

cdef extern from "gfcore_ext/physics/simd.h" nogil:
    """
    GF_DISPATCH(run_watch, watch_lanes)
    GF_DISPATCH(run_touch, touch_lanes)
    GF_DISPATCH(run_finish, finish_lanes)
    """
    void each_lane "gf_each_lane" (void (*step)(Wide*, int) noexcept nogil, Wide* wide, int count)
    void each_vertex "gf_each_vertex" (
        void (*step)(const Wide*, int, int, Search*) noexcept nogil, const Wide* wide, int lane, Search* search
    )
    void look_up_two "gf_look_up_two" (const float* table, int index, float* found)
    float keep "gf_keep" (float value, int name)
    void run_watch(void* wide, int width)
    void run_touch(void* wide, int width)
    void run_finish(void* wide, int width)
    uint64_t lane_bits "gf_lane_bits" (const int32_t* flags, int count)
    void scatter "gf_scatter" (void* rows, const void* source, int count, int lane)

cdef extern from *:
    const float THIRD_LOWEST "0.49607f"  # of the circle's width: only two vertices lie further below its centre

cdef struct Probe:
    float x, y, normal_x, normal_y, depth
    int name


cdef inline float turn_lane(Wide* wide, int lane) noexcept nogil:
    cdef float angle = wide.block.bodies[0][ANGLE][lane]
    wide.posed_angle[lane] = angle
    angle = keep(angle, ((ZERO <= angle) & (angle <= TAU)) - 1)
    turn_by_series(angle, &wide.cos[lane], &wide.sin[lane])
    return angle


cdef inline void pose_circle(Wide* wide, int lane) noexcept nogil:
    cdef int index, vertex = vertex_before(turn_lane(wide, lane), heading_of(BOTTOM))
    cdef float x, y
    cdef float xs[2]
    cdef float ys[2]
    wide.lowest[lane] = vertex
    look_up_two(wide.world.tables.circle_x, vertex, xs)
    look_up_two(wide.world.tables.circle_y, vertex, ys)
    for index in range(2):
        x, y = xs[index] * wide.width[lane], ys[index] * wide.width[lane]
        wide.offsets[index][0][lane] = x * wide.cos[lane] - y * wide.sin[lane]
        wide.offsets[index][1][lane] = x * wide.sin[lane] + y * wide.cos[lane]


cdef inline void pose_rectangle(Wide* wide, int lane) noexcept nogil:
    cdef Point reach
    turn_lane(wide, lane)
    reach = reach_of(wide.width[lane], wide.height[lane], wide.cos[lane], wide.sin[lane])
    wide.offsets[0][0][lane], wide.offsets[0][1][lane] = reach.x, reach.y


cdef inline int stays(const Wide* wide, int lane, int end, float low, float high) noexcept nogil:
    return (wide.window_low[end][lane] < low) & (high < wide.window_high[end][lane])


cdef inline void watch_kind(Wide* wide, bint round) noexcept nogil:
    cdef int lane, turned = False, lanes = lanes_of(&wide.block)
    cdef float x, y, inner_x, inner_y, outer_x, outer_y, bottom
    for lane in range(lanes):
        turned |= wide.posed_angle[lane] != wide.block.bodies[0][ANGLE][lane]
    if turned and round:  # a parked character never turns
        each_lane(pose_circle, wide, lanes)
    elif turned:
        each_lane(pose_rectangle, wide, lanes)
    for lane in range(lanes):
        x, y = wide.block.bodies[0][X][lane], wide.block.bodies[0][Y][lane]
        if round:
            inner_x = inner_y = wide.width[lane] * INNER
            outer_x = outer_y = wide.width[lane] * OUTER
            bottom = larger(wide.offsets[0][1][lane], wide.offsets[1][1][lane]) + y
        else:
            inner_x = outer_x = wide.offsets[0][0][lane]
            inner_y = outer_y = wide.offsets[0][1][lane]
            bottom = y + outer_y
        wide.fallback[lane] = (
            stays(wide, lane, LEFT, x - outer_x, x - inner_x) & stays(wide, lane, RIGHT, x + inner_x, x + outer_x)
            & stays(wide, lane, TOP, y - outer_y, y - inner_y) & stays(wide, lane, BOTTOM, bottom, bottom)
        ) - 1


cdef inline void watch_lanes "watch_lanes" (void* wide) noexcept nogil:
    if (<Wide*>wide).who == CIRCLE:
        watch_kind(<Wide*>wide, True)
    else:
        watch_kind(<Wide*>wide, False)


cdef uint64_t watch_windows(Wide* wide) noexcept nogil:
    run_watch(wide, wide.block.width)
    return lane_bits(wide.fallback, lanes_of(&wide.block))


cdef inline int is_open(const Wide* wide, int lane) noexcept nogil:
    """Whether the game tests this pair."""
    return (wide.near[lane] != 0) | (wide.feature_ids[0][lane] != NO_CONTACT)


cdef inline int in_grid(const Wide* wide, int lane, float x, float y) noexcept nogil:
    return (
        (fabsf(x - wide.boxes.x[lane]) < wide.boxes.max_x[lane])
        & (fabsf(y - wide.boxes.y[lane]) < wide.boxes.max_y[lane])
    )


cdef inline void find_circle_vertices(Wide* wide, int lanes) noexcept nogil:
    """Covers a circle so little into the top of a box that only its two lowest vertices can be in it."""
    cdef int lane, index, vertex
    cdef float x, y, gap_x, gap_y, reach
    for lane in range(lanes):
        for index in range(2):
            wide.vertices[index][0][lane] = x = wide.offsets[index][0][lane] + wide.block.bodies[0][X][lane]
            wide.vertices[index][1][lane] = y = wide.offsets[index][1][lane] + wide.block.bodies[0][Y][lane]
            vertex = wide.lowest[lane] + index
            vertex = wide.first_id[lane] + (0 if vertex == CIRCLE_VERTICES else vertex)
            wide.found[index][lane] = vertex | (is_open(wide, lane) & in_grid(wide, lane, x, y)) - 1
        x = wide.block.bodies[0][X][lane] - wide.boxes.x[lane]
        y = wide.block.bodies[0][Y][lane] - wide.boxes.y[lane]
        gap_x, gap_y = to_lattice(x, wide.boxes.width[lane]), -y - wide.boxes.height[lane] * HALF
        reach = wide.width[lane] * HALF + wide.boxes.slack[lane]
        wide.fallback[lane] = -(is_open(wide, lane) & (
            (gap_y < wide.width[lane] * THIRD_LOWEST + wide.boxes.slack[lane])
            | (gap_x * gap_x + gap_y * gap_y <= reach * reach)
        ))


cdef inline Point unit_vertex(int index) noexcept nogil:
    """Of a box, as in Tables but with no look-up."""
    return Point(
        smaller(larger(ONE - fabsf(<float>(index - 10)) * QUARTER, -HALF), HALF),
        smaller(larger(ONE - fabsf(<float>(index - 6)) * QUARTER, -HALF), HALF),
    )


cdef inline Point rectangle_vertex(const Wide* wide, int lane, Point unit) noexcept nogil:
    cdef float x = unit.x * wide.width[lane], y = unit.y * wide.height[lane]
    return Point(
        (x * wide.cos[lane] - y * wide.sin[lane]) + wide.block.bodies[0][X][lane],
        (x * wide.sin[lane] + y * wide.cos[lane]) + wide.block.bodies[0][Y][lane],
    )


cdef inline int may_be_pierced(const Wide* wide, int lane, Point unit) noexcept nogil:
    """Whether this vertex of the box may lie in the rectangle."""
    cdef float x = unit.x * wide.boxes.width[lane] + (wide.boxes.x[lane] - wide.block.bodies[0][X][lane])
    cdef float y = unit.y * wide.boxes.height[lane] + (wide.boxes.y[lane] - wide.block.bodies[0][Y][lane])
    return larger(
        fabsf(x * wide.cos[lane] + y * wide.sin[lane]) - wide.width[lane] * HALF,
        fabsf(y * wide.cos[lane] - x * wide.sin[lane]) - wide.height[lane] * HALF,
    ) < wide.boxes.slack[lane]


cdef inline void try_vertex(const Wide* wide, int lane, int index, Search* search) noexcept nogil:
    cdef Point vertex = rectangle_vertex(wide, lane, unit_vertex(index))
    search.inside |= in_grid(wide, lane, vertex.x, vertex.y) << index
    search.pierced |= may_be_pierced(wide, lane, unit_vertex(index))


cdef inline int first_bit(int bits) noexcept nogil:
    """Negative if there is none. Vectors cannot count zeros, but a float's exponent does."""
    cdef float power = <float>(bits & -bits)
    memcpy(&bits, &power, sizeof(float))
    return (bits >> 23) - 127


cdef inline void note_vertex(Wide* wide, int lane, int index, int number) noexcept nogil:
    cdef Point vertex = rectangle_vertex(wide, lane, unit_vertex(number))
    wide.vertices[index][0][lane], wide.vertices[index][1][lane] = vertex.x, vertex.y
    wide.found[index][lane] = (wide.first_id[lane] + number) | number >> 31 | is_open(wide, lane) - 1


cdef inline void find_rectangle_vertices(Wide* wide, int lane) noexcept nogil:
    """Covers a rectangle unless a vertex of the box may lie in it, and the game would get as far as testing that."""
    cdef Search search = Search(0, False)
    cdef int later
    each_vertex(try_vertex, wide, lane, &search)
    later = search.inside & (search.inside - 1)
    wide.fallback[lane] = -(is_open(wide, lane) & search.pierced & ((later == 0) | (wide.first_id[lane] != 0)))
    note_vertex(wide, lane, 0, first_bit(search.inside))
    note_vertex(wide, lane, 1, first_bit(later))


cdef inline Probe probe_lane(const Wide* wide, int lane, int index) noexcept nogil:
    cdef float x = wide.vertices[index][0][lane], y = wide.vertices[index][1][lane]
    cdef int first, name = wide.found[index][lane], columns = wide.boxes.columns[lane]
    cdef const float* all_nodes = wide.world.nodes
    cdef float nodes[4]
    cdef Point normal
    cdef Grid grid
    cdef Cell cell
    grid.low_x, grid.low_y = -wide.boxes.width[lane] * HALF, -wide.boxes.height[lane] * HALF
    grid.cell, grid.per_cell = wide.boxes.cell[lane], wide.boxes.per_cell[lane]
    cell = cell_of(&grid, Point(keep(x - wide.boxes.x[lane], name), keep(y - wide.boxes.y[lane], name)))
    first = wide.boxes.first_node[lane] + cell.row * columns + cell.column
    look_up_two(all_nodes, first, &nodes[0])
    look_up_two(all_nodes, first + columns, &nodes[2])
    normal = normal_in(cell, nodes, ONE)
    return Probe(  # a missing contact is all zeros, and so does nothing
        keep(x, name), keep(y, name), keep(normal.x, name), keep(normal.y, name), keep(depth_in(cell, nodes), name),
        name,
    )


cdef inline int is_ordinary(const Wide* wide, int lane, Probe probe) noexcept nogil:
    """Whether it is missing, or touches with a normal, and so low that `middle` need not be worked out."""
    cdef float x = wide.block.bodies[0][X][lane], y = wide.block.bodies[0][Y][lane]
    return (probe.name < 0) | (
        (probe.depth < ZERO) & (fabsf(probe.normal_x) <= <float>2)
        & (probe.y - y > <float>2) & (fabsf(x) < <float>1400) & (fabsf(y) < <float>900)
    )


cdef inline float inherited(const Wide* wide, int lane, int name, int kind) noexcept nogil:
    cdef float first = wide.impulses[0][kind][lane], second = wide.impulses[1][kind][lane]
    cdef int first_id = wide.feature_ids[0][lane]
    second = keep(second, (name == wide.feature_ids[1][lane]) - 1)
    return keep(first if name == first_id else second, name)


cdef inline void list_lane(Wide* wide, int lane, int index, Probe probe, Probe other, bint swapped) noexcept nogil:
    cdef Contact contact
    cdef int name = other.name if swapped else probe.name
    contact.normal_impulse, contact.tangent_impulse = inherited(wide, lane, name, 0), inherited(wide, lane, name, 1)
    contact.x, contact.y = (other.x if swapped else probe.x), (other.y if swapped else probe.y)
    contact.normal_x = other.normal_x if swapped else probe.normal_x
    contact.normal_y = other.normal_y if swapped else probe.normal_y
    contact.depth, contact.bias_impulse = (other.depth if swapped else probe.depth), ZERO
    contact.friction, contact.restitution = wide.boxes.friction[lane], wide.boxes.restitution[lane]
    scatter(wide.block.contacts[index], &contact, GIVEN_FLOATS, lane)
    wide.found[index][lane] = name


cdef inline void probe_both(Wide* wide, int lane) noexcept nogil:
    cdef Probe first = probe_lane(wide, lane, 0), second = probe_lane(wide, lane, 1)
    cdef int swapped = (second.depth < first.depth) | (second.depth == first.depth) & (second.name < first.name)
    wide.fallback[lane] |= (is_ordinary(wide, lane, first) & is_ordinary(wide, lane, second)) - 1
    list_lane(wide, lane, 0, first, second, swapped)
    list_lane(wide, lane, 1, second, first, swapped)
    wide.fresh[lane] = wide.feature_ids[0][lane] & ~wide.found[0][lane]


cdef inline void touch_lanes "touch_lanes" (void* data) noexcept nogil:
    cdef Wide* wide = <Wide*>data
    cdef int lane, firsts = 0, seconds = 0
    if wide.who == CIRCLE:
        find_circle_vertices(wide, touching_lanes(&wide.block))
    else:
        each_lane(find_rectangle_vertices, wide, touching_lanes(&wide.block))
    each_lane(probe_both, wide, touching_lanes(&wide.block))
    for lane in range(touching_lanes(&wide.block)):
        firsts |= ~wide.found[0][lane]
        seconds |= ~wide.found[1][lane]
    wide.block.most_contacts = 2 if seconds < 0 else firsts < 0


cdef uint64_t touch_boxes(Wide* wide, uint64_t* fresh) noexcept nogil:
    wide.block.touching = LANES - leading_zeros(wide.boxed)
    run_touch(wide, wide.block.width)
    fresh[0] = lane_bits(wide.fresh, touching_lanes(&wide.block))
    return lane_bits(wide.fallback, touching_lanes(&wide.block))


cdef inline void finish_lanes "finish_lanes" (void* data) noexcept nogil:
    cdef Wide* wide = <Wide*>data
    cdef int lane, index, wrapped, lanes = lanes_of(&wide.block), substep = wide.substep
    cdef float angle, turned
    if wide.boxed:
        for lane in range(touching_lanes(&wide.block)):
            wide.listed_at[lane] += (substep - wide.listed_at[lane]) & wide.fresh[lane] >> 31
            wide.touched[lane] |= ~wide.found[0][lane]
            for index in range(2):
                wide.feature_ids[index][lane] = wide.found[index][lane]
                wide.impulses[index][0][lane] = wide.block.contacts[index][0][lane]
                wide.impulses[index][1][lane] = wide.block.contacts[index][1][lane]
    for lane in range(lanes):
        angle = wide.block.bodies[0][ANGLE][lane]
        turned = angle - (TAU if angle > TAU else -TAU if angle <= ZERO else ZERO)
        wrapped = (ZERO < turned) & (turned <= TAU)
        wide.block.bodies[0][ANGLE][lane], wide.fallback[lane] = (turned if wrapped else angle), wrapped - 1
    if wide.who == CIRCLE:
        for lane in range(lanes):
            wide.block.bodies[0][TORQUE][lane] = circle_push(wide.held[lane], wide.block.bodies[0][SPIN][lane])
    else:
        for lane in range(lanes):
            wide.block.bodies[0][FORCE][lane] = rectangle_push(wide.held[lane])


cdef uint64_t move_wide(Wide* wide) noexcept nogil:
    if not wide.boxed:
        wide.block.most_contacts = 0
    solve_tables(&wide.block)
    run_finish(wide, wide.block.width)
    return lane_bits(wide.fallback, lanes_of(&wide.block))
