"""Substeps in vector lanes. Every loop over lanes is free of branches, so that the compiler can vectorise it."""

from libc.string cimport memcpy

from gfcore_ext.physics.characters cimport circle_push, rectangle_push
from gfcore_ext.physics.contacts cimport Cell, cell_of, depth_in, normal_in, to_lattice
from gfcore_ext.physics.geometry cimport (
    BOTTOM, LEFT, RIGHT, TOP, Point, fabsf, heading_of, larger, reach_of, smaller, turn_by_series, vertex_before,
)
from gfcore_ext.physics.lanes cimport lanes_of, solve_tables, touching_lanes
from gfcore_ext.physics.types cimport (
    CIRCLE, CIRCLE_VERTICES, HALF, INNER, ONE, OUTER, QUARTER, TAU, ZERO, Contact, Grid,
)

cdef struct Search:
    int inside   # a bit for each of the rectangle's vertices that lies in the box
    int pierced  # a vertex of the box may lie in the rectangle

cdef extern from "gfcore_ext/physics/lanes.h" nogil:
    """
    GF_DISPATCH(run_watch, watch_lanes)
    GF_DISPATCH(run_touch, touch_lanes)
    GF_DISPATCH(run_finish, finish_lanes)
    """
    void each_lane "gf_each_lane" (void (*step)(Track*, int) noexcept nogil, Track* track, int count)
    void each_vertex "gf_each_vertex" (
        void (*step)(const Track*, int, int, Search*) noexcept nogil, const Track* track, int lane, Search* search
    )
    void look_up_two "gf_look_up_two" (const float* table, int index, float* found)
    float keep "gf_keep" (float value, int name)
    void run_watch(void* track, int width)
    void run_touch(void* track, int width)
    void run_finish(void* track, int width)
    uint64_t lane_bits "gf_lane_bits" (const int32_t* flags, int count)
    void scatter "gf_scatter" (void* rows, const void* source, int count, int lane)

cdef extern from *:
    int leading_zeros "__builtin_clzll" (uint64_t bits) noexcept nogil
    const float THIRD_LOWEST "0.49607f"  # of the circle's width: only two vertices lie further below its centre

cdef enum:
    GIVEN_FLOATS = 10  # of a Contact

cdef struct Probe:
    float x, y, normal_x, normal_y, depth
    int name


cdef inline float turn_lane(Track* track, int lane) noexcept nogil:
    cdef float angle = track.block.bodies[0][ANGLE][lane]
    track.posed_angle[lane] = angle
    angle = keep(angle, ((ZERO <= angle) & (angle <= TAU)) - 1)
    turn_by_series(angle, &track.cos[lane], &track.sin[lane])
    return angle


cdef inline void pose_circle(Track* track, int lane) noexcept nogil:
    cdef int index, vertex = vertex_before(turn_lane(track, lane), heading_of(BOTTOM))
    cdef float x, y
    cdef float xs[2]
    cdef float ys[2]
    track.lowest[lane] = vertex
    look_up_two(track.world.tables.circle_x, vertex, xs)
    look_up_two(track.world.tables.circle_y, vertex, ys)
    for index in range(2):
        x, y = xs[index] * track.width[lane], ys[index] * track.width[lane]
        track.offsets[index][0][lane] = x * track.cos[lane] - y * track.sin[lane]
        track.offsets[index][1][lane] = x * track.sin[lane] + y * track.cos[lane]


cdef inline void pose_rectangle(Track* track, int lane) noexcept nogil:
    cdef Point reach
    turn_lane(track, lane)
    reach = reach_of(track.width[lane], track.height[lane], track.cos[lane], track.sin[lane])
    track.offsets[0][0][lane], track.offsets[0][1][lane] = reach.x, reach.y


cdef inline int stays(const Track* track, int lane, int end, float low, float high) noexcept nogil:
    return (track.window_low[end][lane] < low) & (high < track.window_high[end][lane])


cdef inline void watch_kind(Track* track, bint round) noexcept nogil:
    cdef int lane, turned = False, lanes = lanes_of(&track.block)
    cdef float x, y, inner_x, inner_y, outer_x, outer_y, bottom
    for lane in range(lanes):
        turned |= track.posed_angle[lane] != track.block.bodies[0][ANGLE][lane]
    if turned and round:  # a parked character never turns
        each_lane(pose_circle, track, lanes)
    elif turned:
        each_lane(pose_rectangle, track, lanes)
    for lane in range(lanes):
        x, y = track.block.bodies[0][X][lane], track.block.bodies[0][Y][lane]
        if round:
            inner_x = inner_y = track.width[lane] * INNER
            outer_x = outer_y = track.width[lane] * OUTER
            bottom = larger(track.offsets[0][1][lane], track.offsets[1][1][lane]) + y
        else:
            inner_x = outer_x = track.offsets[0][0][lane]
            inner_y = outer_y = track.offsets[0][1][lane]
            bottom = y + outer_y
        track.alarms[lane] = (
            stays(track, lane, LEFT, x - outer_x, x - inner_x) & stays(track, lane, RIGHT, x + inner_x, x + outer_x)
            & stays(track, lane, TOP, y - outer_y, y - inner_y) & stays(track, lane, BOTTOM, bottom, bottom)
        ) - 1


cdef inline void watch_lanes "watch_lanes" (void* track) noexcept nogil:
    if (<Track*>track).who == CIRCLE:
        watch_kind(<Track*>track, True)
    else:
        watch_kind(<Track*>track, False)


cdef uint64_t watch_windows(Track* track) noexcept nogil:
    run_watch(track, track.block.width)
    return lane_bits(track.alarms, lanes_of(&track.block))


cdef inline int is_open(const Track* track, int lane) noexcept nogil:
    """Whether the game tests this pair."""
    return (track.near[lane] != 0) | (track.names[0][lane] != NO_CONTACT)


cdef inline int in_grid(const Track* track, int lane, float x, float y) noexcept nogil:
    return (
        (fabsf(x - track.boxes.x[lane]) < track.boxes.max_x[lane])
        & (fabsf(y - track.boxes.y[lane]) < track.boxes.max_y[lane])
    )


cdef inline void find_circle_vertices(Track* track, int lanes) noexcept nogil:
    """Covers a circle so little into the top of a box that only its two lowest vertices can be in it."""
    cdef int lane, index, vertex
    cdef float x, y, gap_x, gap_y, reach
    for lane in range(lanes):
        for index in range(2):
            track.vertices[index][0][lane] = x = track.offsets[index][0][lane] + track.block.bodies[0][X][lane]
            track.vertices[index][1][lane] = y = track.offsets[index][1][lane] + track.block.bodies[0][Y][lane]
            vertex = track.lowest[lane] + index
            vertex = track.first_name[lane] + (0 if vertex == CIRCLE_VERTICES else vertex)
            track.found[index][lane] = vertex | (is_open(track, lane) & in_grid(track, lane, x, y)) - 1
        x = track.block.bodies[0][X][lane] - track.boxes.x[lane]
        y = track.block.bodies[0][Y][lane] - track.boxes.y[lane]
        gap_x, gap_y = to_lattice(x, track.boxes.width[lane]), -y - track.boxes.height[lane] * HALF
        reach = track.width[lane] * HALF + track.boxes.slack[lane]
        track.alarms[lane] = -(is_open(track, lane) & (
            (gap_y < track.width[lane] * THIRD_LOWEST + track.boxes.slack[lane])
            | (gap_x * gap_x + gap_y * gap_y <= reach * reach)
        ))


cdef inline Point unit_vertex(int index) noexcept nogil:
    """Of a box, as in but with no look-up."""
    return Point(
        smaller(larger(ONE - fabsf(<float>(index - 10)) * QUARTER, -HALF), HALF),
        smaller(larger(ONE - fabsf(<float>(index - 6)) * QUARTER, -HALF), HALF),
    )


cdef inline Point rectangle_vertex(const Track* track, int lane, Point unit) noexcept nogil:
    cdef float x = unit.x * track.width[lane], y = unit.y * track.height[lane]
    return Point(
        (x * track.cos[lane] - y * track.sin[lane]) + track.block.bodies[0][X][lane],
        (x * track.sin[lane] + y * track.cos[lane]) + track.block.bodies[0][Y][lane],
    )


cdef inline int may_be_pierced(const Track* track, int lane, Point unit) noexcept nogil:
    """Whether this vertex of the box may lie in the rectangle."""
    cdef float x = unit.x * track.boxes.width[lane] + (track.boxes.x[lane] - track.block.bodies[0][X][lane])
    cdef float y = unit.y * track.boxes.height[lane] + (track.boxes.y[lane] - track.block.bodies[0][Y][lane])
    return larger(
        fabsf(x * track.cos[lane] + y * track.sin[lane]) - track.width[lane] * HALF,
        fabsf(y * track.cos[lane] - x * track.sin[lane]) - track.height[lane] * HALF,
    ) < track.boxes.slack[lane]


cdef inline void try_vertex(const Track* track, int lane, int index, Search* search) noexcept nogil:
    cdef Point vertex = rectangle_vertex(track, lane, unit_vertex(index))
    search.inside |= in_grid(track, lane, vertex.x, vertex.y) << index
    search.pierced |= may_be_pierced(track, lane, unit_vertex(index))


cdef inline int first_bit(int bits) noexcept nogil:
    """Negative if there is none. Vectors cannot count zeros, but a float's exponent does."""
    cdef float power = <float>(bits & -bits)
    memcpy(&bits, &power, sizeof(float))
    return (bits >> 23) - 127


cdef inline void note_vertex(Track* track, int lane, int index, int number) noexcept nogil:
    cdef Point vertex = rectangle_vertex(track, lane, unit_vertex(number))
    track.vertices[index][0][lane], track.vertices[index][1][lane] = vertex.x, vertex.y
    track.found[index][lane] = (track.first_name[lane] + number) | number >> 31 | is_open(track, lane) - 1


cdef inline void find_rectangle_vertices(Track* track, int lane) noexcept nogil:
    """Covers a rectangle unless a vertex of the box may lie in it, and the game would get as far as testing that."""
    cdef Search search = Search(0, False)
    cdef int later
    each_vertex(try_vertex, track, lane, &search)
    later = search.inside & (search.inside - 1)
    track.alarms[lane] = -(is_open(track, lane) & search.pierced & ((later == 0) | (track.first_name[lane] != 0)))
    note_vertex(track, lane, 0, first_bit(search.inside))
    note_vertex(track, lane, 1, first_bit(later))


cdef inline Probe probe_lane(const Track* track, int lane, int index) noexcept nogil:
    cdef float x = track.vertices[index][0][lane], y = track.vertices[index][1][lane]
    cdef int first, name = track.found[index][lane], columns = track.boxes.columns[lane]
    cdef const float* all_nodes = track.world.nodes
    cdef float nodes[4]
    cdef Point normal
    cdef Grid grid
    cdef Cell cell
    grid.low_x, grid.low_y = -track.boxes.width[lane] * HALF, -track.boxes.height[lane] * HALF
    grid.cell, grid.per_cell = track.boxes.cell[lane], track.boxes.per_cell[lane]
    cell = cell_of(&grid, Point(keep(x - track.boxes.x[lane], name), keep(y - track.boxes.y[lane], name)))
    first = track.boxes.first_node[lane] + cell.row * columns + cell.column
    look_up_two(all_nodes, first, &nodes[0])
    look_up_two(all_nodes, first + columns, &nodes[2])
    normal = normal_in(cell, nodes, ONE)
    return Probe(  # a missing contact is all zeros, and so does nothing
        keep(x, name), keep(y, name), keep(normal.x, name), keep(normal.y, name), keep(depth_in(cell, nodes), name),
        name,
    )


cdef inline int is_ordinary(const Track* track, int lane, Probe probe) noexcept nogil:
    """Whether it is missing, or touches with a normal, and so low that `middle` need not be worked out."""
    cdef float x = track.block.bodies[0][X][lane], y = track.block.bodies[0][Y][lane]
    return (probe.name < 0) | (
        (probe.depth < ZERO) & (fabsf(probe.normal_x) <= <float>2)
        & (probe.y - y > <float>2) & (fabsf(x) < <float>1400) & (fabsf(y) < <float>900)
    )


cdef inline float inherited(const Track* track, int lane, int name, int kind) noexcept nogil:
    cdef float first = track.impulses[0][kind][lane], second = track.impulses[1][kind][lane]
    cdef int first_name = track.names[0][lane]
    second = keep(second, (name == track.names[1][lane]) - 1)
    return keep(first if name == first_name else second, name)


cdef inline void list_lane(Track* track, int lane, int index, Probe probe, Probe other, bint swapped) noexcept nogil:
    cdef Contact contact
    cdef int name = other.name if swapped else probe.name
    contact.normal_impulse, contact.tangent_impulse = inherited(track, lane, name, 0), inherited(track, lane, name, 1)
    contact.x, contact.y = (other.x if swapped else probe.x), (other.y if swapped else probe.y)
    contact.normal_x = other.normal_x if swapped else probe.normal_x
    contact.normal_y = other.normal_y if swapped else probe.normal_y
    contact.depth, contact.bias_impulse = (other.depth if swapped else probe.depth), ZERO
    contact.friction, contact.bounce = track.boxes.friction[lane], track.boxes.bounce[lane]
    scatter(track.block.contacts[index], &contact, GIVEN_FLOATS, lane)
    track.found[index][lane] = name


cdef inline void probe_both(Track* track, int lane) noexcept nogil:
    cdef Probe first = probe_lane(track, lane, 0), second = probe_lane(track, lane, 1)
    cdef int swapped = (second.depth < first.depth) | (second.depth == first.depth) & (second.name < first.name)
    track.alarms[lane] |= (is_ordinary(track, lane, first) & is_ordinary(track, lane, second)) - 1
    list_lane(track, lane, 0, first, second, swapped)
    list_lane(track, lane, 1, second, first, swapped)
    track.fresh[lane] = track.names[0][lane] & ~track.found[0][lane]


cdef inline void touch_lanes "touch_lanes" (void* data) noexcept nogil:
    cdef Track* track = <Track*>data
    cdef int lane, firsts = 0, seconds = 0
    if track.who == CIRCLE:
        find_circle_vertices(track, touching_lanes(&track.block))
    else:
        each_lane(find_rectangle_vertices, track, touching_lanes(&track.block))
    each_lane(probe_both, track, touching_lanes(&track.block))
    for lane in range(touching_lanes(&track.block)):
        firsts |= ~track.found[0][lane]
        seconds |= ~track.found[1][lane]
    track.block.most_contacts = 2 if seconds < 0 else firsts < 0


cdef uint64_t touch_boxes(Track* track, uint64_t* fresh) noexcept nogil:
    track.block.touching = LANES - leading_zeros(track.boxed)
    run_touch(track, track.block.width)
    fresh[0] = lane_bits(track.fresh, touching_lanes(&track.block))
    return lane_bits(track.alarms, touching_lanes(&track.block))


cdef inline void finish_lanes "finish_lanes" (void* data) noexcept nogil:
    cdef Track* track = <Track*>data
    cdef int lane, index, wrapped, lanes = lanes_of(&track.block), substep = track.substep
    cdef float angle, turned
    if track.boxed:
        for lane in range(touching_lanes(&track.block)):
            track.listed_at[lane] += (substep - track.listed_at[lane]) & track.fresh[lane] >> 31
            track.touched[lane] |= ~track.found[0][lane]
            for index in range(2):
                track.names[index][lane] = track.found[index][lane]
                track.impulses[index][0][lane] = track.block.contacts[index][0][lane]
                track.impulses[index][1][lane] = track.block.contacts[index][1][lane]
    for lane in range(lanes):
        angle = track.block.bodies[0][ANGLE][lane]
        turned = angle - (TAU if angle > TAU else -TAU if angle <= ZERO else ZERO)
        wrapped = (ZERO < turned) & (turned <= TAU)
        track.block.bodies[0][ANGLE][lane], track.alarms[lane] = (turned if wrapped else angle), wrapped - 1
    if track.who == CIRCLE:
        for lane in range(lanes):
            track.block.bodies[0][TORQUE][lane] = circle_push(track.held[lane], track.block.bodies[0][SPIN][lane])
    else:
        for lane in range(lanes):
            track.block.bodies[0][FORCE][lane] = rectangle_push(track.held[lane])


cdef uint64_t move_track(Track* track) noexcept nogil:
    if not track.boxed:
        track.block.most_contacts = 0
    solve_tables(&track.block)
    run_finish(track, track.block.width)
    return lane_bits(track.alarms, lanes_of(&track.block))
