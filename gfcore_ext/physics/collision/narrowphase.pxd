# The narrow phase: the manifold of two shapes, from each one's vertices tested on the other's signed distance grid.
# This is step 2 of "A substep" in docs/physics.md. Vertices that cannot be inside are culled first, with some slack.

from libc.stdint cimport uint64_t

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.constants cimport DIAMOND_ANGLE
from gfcore_ext.core.platform cimport ensure, keep_branch
from gfcore_ext.physics.geometry cimport (
    Point, box_vertex, circle_vertex, fabsf, pose, smaller, sqrtf, to_local, vertex_before,
)
from gfcore_ext.physics.shapes cimport RIM, box_cell
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, CIRCLE_VERTICES, FIRST_DIAMOND, HALF, ONE, RECTANGLE, TAU, ZERO, Character, Grid, Shape,
    State, World, elevators_of, first_elevator, is_diamond,
)

cdef extern from "gfcore_ext/physics/simd.h" nogil:
    uint64_t points_within "gf_points_within" (
        const float* xs, const float* ys, int count, const float* matrix, float half_width, float half_height
    )
    uint64_t place_vertices "gf_place_vertices" (
        const float* unit_xs, const float* unit_ys, const float* pose, const float* centre, const float* half_sizes,
        float* xs, float* ys,
    )

cdef struct ManifoldPoint:
    float x, y, normal_x, normal_y, depth
    int feature_id                       # its place in the game's sequence of tests

cdef struct Manifold:
    int count
    int deeper                           # which point comes first. An index, since a swap is hard to foresee
    ManifoldPoint points[2]

cdef struct Cell:
    int column, row
    float u, v                           # how far across it and down it a point lies, from 0 to 1

cdef struct Transform:
    # One shape in the frame of another, near enough for culling.
    float x, y, cos, sin


cdef inline float mix(float start, float end, float share) noexcept nogil:
    return start + (end - start) * share


cdef inline Cell cell_of(const Grid* grid, Point local) noexcept nogil:
    cdef int column = <int>((local.x - grid.low_x) * grid.per_cell), row = <int>((local.y - grid.low_y) * grid.per_cell)
    return Cell(
        column, row,
        (local.x - (grid.cell * <float>column + grid.low_x)) * grid.per_cell,
        (local.y - (grid.cell * <float>row + grid.low_y)) * grid.per_cell,
    )


cdef inline float depth_in(Cell cell, const float* nodes) noexcept nogil:
    return mix(mix(nodes[0], nodes[1], cell.u), mix(nodes[2], nodes[3], cell.u), cell.v)


cdef inline Point normal_in(Cell cell, const float* nodes, float sign) noexcept nogil:
    cdef float across = mix(nodes[1], nodes[3], cell.v) - mix(nodes[0], nodes[2], cell.v)
    cdef float down = mix(nodes[2], nodes[3], cell.u) - mix(nodes[0], nodes[1], cell.u)
    cdef float scale = sign / sqrtf(across * across + down * down)
    return Point(across * scale, down * scale)


cdef inline bint faces_up(const float* nodes) noexcept nogil:
    """Whether the normal is exactly (0, -1) all over a cell, as in most of a floor."""
    cdef float rise = nodes[0] - nodes[2]
    return nodes[0] == nodes[1] and nodes[2] == nodes[3] and rise > RIM and rise * (ONE / rise) == ONE


cdef inline bint measure(
    const World* world, const Shape* shape, Point point, Point local, float sign, ManifoldPoint* found
) noexcept nogil:
    """Whether a point within the shape's grid touches it. The normal points out of the shape, times `sign`."""
    cdef const Grid* grid = &shape.grid
    cdef Cell cell = cell_of(grid, local)
    cdef const float* stored
    cdef float nodes[4]
    cdef Point normal
    if grid.first_node < 0:
        box_cell(world, shape, cell.column, cell.row, nodes)
    else:
        ensure(0 <= cell.column < grid.columns - 1)
        ensure(cell.row >= 0)
        stored = world.nodes + grid.first_node + cell.row * grid.columns + cell.column
        nodes[0], nodes[1], nodes[2], nodes[3] = stored[0], stored[1], stored[grid.columns], stored[grid.columns + 1]
    found.x, found.y = point.x, point.y
    if sign == ONE and shape.sin == ZERO and faces_up(nodes):
        keep_branch()  # the solver can then begin before the normal is known
        found.normal_x, found.normal_y, found.depth = ZERO, -ONE, mix(nodes[0], nodes[2], cell.v)
        return found.depth < ZERO
    found.depth = depth_in(cell, nodes)
    if not found.depth < ZERO:
        return False
    normal = normal_in(cell, nodes, sign)
    found.normal_x = normal.x * shape.cos - normal.y * shape.sin
    found.normal_y = normal.x * shape.sin + normal.y * shape.cos
    return True


cdef inline bint probe(
    const World* world, const Shape* shape, Point point, float sign, ManifoldPoint* found
) noexcept nogil:
    cdef const Grid* grid = &shape.grid
    cdef Point local = to_local(shape, point)
    if not (grid.min_x < local.x < grid.max_x and grid.min_y < local.y < grid.max_y):
        return False
    return measure(world, shape, point, local, sign, found)


cdef inline Transform relative_transform(const Shape* shape, const Shape* frame) noexcept nogil:
    cdef float x = shape.x - frame.x, y = shape.y - frame.y
    if frame.sin == ZERO:
        return Transform(x, y, shape.cos, shape.sin)
    return Transform(
        x * frame.cos + y * frame.sin, y * frame.cos - x * frame.sin,
        shape.cos * frame.cos + shape.sin * frame.sin, shape.sin * frame.cos - shape.cos * frame.sin,
    )


cdef inline uint64_t vertices_within(
    const float* xs, const float* ys, int count, const Shape* shape, const Shape* box, float slack
) noexcept nogil:
    """A bit for each vertex of a unit outline, sized and placed as `shape`, that may lie in `box`."""
    cdef Transform at = relative_transform(shape, box)
    cdef float matrix[6]
    matrix[0], matrix[1], matrix[2] = at.cos * shape.width, -at.sin * shape.height, at.x
    matrix[3], matrix[4], matrix[5] = at.sin * shape.width, at.cos * shape.height, at.y
    return points_within(xs, ys, count, matrix, box.width * HALF + slack, box.height * HALF + slack)


cdef inline float to_lattice(float place, float side) noexcept nogil:
    """How far `place` is from the nearest of a box's vertex lines, which are a quarter of a side apart."""
    cdef float distance = fabsf(place)
    return smaller(distance, fabsf(fabsf(distance - side * <float>0.375) - side * <float>0.125))


cdef inline uint64_t box_candidates(
    const World* world, const Shape* box, const Shape* other, float slack
) noexcept nogil:
    return vertices_within(world.tables.box_x, world.tables.box_y, BOX_VERTICES, box, other, slack)


cdef inline uint64_t circle_candidates(
    const World* world, const Character* circle, const Shape* box, float box_turns, Transform at, float slack
) noexcept nogil:
    """The vertices of the circle that may lie in a box, in whose frame its centre is `at`."""
    cdef float shallow = circle.shape.width * HALF - ONE, heading
    cdef uint64_t candidates
    cdef int first
    if fabsf(at.y) - box.height * HALF > shallow:
        heading = <float>0.25 if at.y < ZERO else <float>0.75
    elif fabsf(at.x) - box.width * HALF > shallow:
        heading = ZERO if at.x < ZERO else HALF
    else:
        candidates = vertices_within(world.tables.circle_x, world.tables.circle_y, 52, &circle.shape, box, slack)
        return candidates & ((<uint64_t>1 << CIRCLE_VERTICES) - 1)
    # Less than a pixel into a side, only the four vertices nearest to it can be inside.
    first = vertex_before(circle.body.angle, heading + box_turns + ONE / <float>CIRCLE_VERTICES)
    candidates = vertices_within(
        world.tables.circle_x + first, world.tables.circle_y + first, 4, &circle.shape, box, slack
    ) << first
    return (candidates | candidates >> CIRCLE_VERTICES) & ((<uint64_t>1 << CIRCLE_VERTICES) - 1)


cdef inline void test_vertices(
    const World* world, const Shape* owner, bint round, uint64_t candidates, const Shape* other,
    int first_id, float sign, Manifold* manifold,
) noexcept nogil:
    cdef int index
    cdef Point vertex
    while candidates and manifold.count < 2:
        index = lowest_bit(candidates)
        candidates &= candidates - 1
        vertex = circle_vertex(&world.tables, owner, index) if round else box_vertex(&world.tables, owner, index)
        if probe(world, other, vertex, sign, &manifold.points[manifold.count]):
            manifold.points[manifold.count].feature_id = first_id + index
            manifold.count += 1


cdef inline void collide_circle(
    const World* world, Character* circle, const Shape* box, float box_turns, bint younger, float sign,
    Manifold* manifold
) noexcept nogil:
    """The younger shape's vertices are tested first. Normals point at the circle, times `sign`."""
    cdef float slack = box.slack + circle.shape.slack, reach = circle.shape.width * HALF + slack, gap_x, gap_y
    cdef uint64_t own, others = 0
    cdef Transform at
    circle.shape.x, circle.shape.y = circle.body.x, circle.body.y
    at = relative_transform(&circle.shape, box)
    gap_x, gap_y = max(fabsf(at.x) - box.width * HALF, ZERO), max(fabsf(at.y) - box.height * HALF, ZERO)
    if gap_x * gap_x + gap_y * gap_y > reach * reach:
        return
    pose(&world.tables, circle)
    own = circle_candidates(world, circle, box, box_turns, at, slack)
    gap_x, gap_y = to_lattice(at.x, box.width), to_lattice(at.y, box.height)
    if gap_x * gap_x + gap_y * gap_y <= reach * reach:
        others = box_candidates(world, box, &circle.shape, slack)
    if not younger:
        test_vertices(world, box, False, others, &circle.shape, 0, -sign, manifold)
    test_vertices(world, &circle.shape, True, own, box, 0 if younger else BOX_VERTICES, sign, manifold)
    if younger:
        test_vertices(world, box, False, others, &circle.shape, CIRCLE_VERTICES, -sign, manifold)


cdef inline void test_fixed_vertices(
    const World* world, const Character* rectangle, const Shape* box, int first_id, float slack, Manifold* manifold
) noexcept nogil:
    cdef const Shape* shape = &rectangle.shape
    if box.sin != ZERO or (
        to_lattice(shape.x - box.x, box.width) < rectangle.reach[0] + slack
        and to_lattice(shape.y - box.y, box.height) < rectangle.reach[1] + slack
    ):
        test_vertices(world, box, False, box_candidates(world, box, shape, slack), shape, first_id, -ONE, manifold)


cdef inline void test_own_vertices(
    const World* world, const Shape* rectangle, const Shape* box, int first_id, float slack, Manifold* manifold
) noexcept nogil:
    """A resting rectangle has a whole side within the slack of culling, so an unturned box gets an exact test."""
    cdef float xs[BOX_VERTICES]
    cdef float ys[BOX_VERTICES]
    cdef ManifoldPoint* found
    cdef uint64_t inside
    cdef int index
    if box.sin != ZERO:
        inside = box_candidates(world, rectangle, box, slack)
        test_vertices(world, rectangle, False, inside, box, first_id, ONE, manifold)
        return
    inside = place_vertices(world.tables.box_x, world.tables.box_y, &rectangle.x, &box.x, &box.grid.max_x, xs, ys)
    while inside and manifold.count < 2:
        index, found = lowest_bit(inside), &manifold.points[manifold.count]
        inside &= inside - 1
        if measure(world, box, Point(xs[index], ys[index]), Point(xs[index] - box.x, ys[index] - box.y), ONE, found):
            found.feature_id = first_id + index
            manifold.count += 1


cdef inline void collide_rectangle(
    const World* world, Character* rectangle, const Shape* box, bint younger, Manifold* manifold
) noexcept nogil:
    cdef const Shape* shape = pose(&world.tables, rectangle)
    cdef float slack = box.slack + shape.slack
    if not younger:
        test_fixed_vertices(world, rectangle, box, 0, slack, manifold)
    test_own_vertices(world, shape, box, 0 if younger else BOX_VERTICES, slack, manifold)
    if younger and manifold.count < 2:
        test_fixed_vertices(world, rectangle, box, BOX_VERTICES, slack, manifold)


cdef inline float turns_of(const World* world, const State* state, int shape) noexcept nogil:
    """The angle of a box other than the rectangle, in turns and near enough for culling."""
    if shape >= first_elevator(world):
        return elevators_of(state)[shape - first_elevator(world)].body.angle * (ONE / TAU)
    return <float>DIAMOND_ANGLE / TAU - <float><int>(<float>DIAMOND_ANGLE / TAU) if is_diamond(world, shape) else ZERO


cdef inline bint has_normal(const ManifoldPoint* point) noexcept nogil:
    """False on a ridge of the grid, where the game divides 0 by 0."""
    return fabsf(point.normal_x) <= <float>2


cdef inline void find_manifold(
    const World* world, State* state, int who, int other, const Shape* box, Manifold* manifold
) noexcept nogil:
    """Up to two contacts of character `who` with shape `other`, with normals that point at `who`.

    Unless that is the circle, it is `box`.
    """
    cdef Character* character = &state.characters[who]
    cdef bint younger = character.remade or other < FIRST_DIAMOND
    manifold.count = 0
    if other == CIRCLE:
        collide_circle(
            world, &state.characters[CIRCLE], pose(&world.tables, character), character.body.angle * (ONE / TAU),
            state.circle_is_younger, -ONE, manifold,
        )
    elif who == RECTANGLE:
        collide_rectangle(world, character, box, younger, manifold)
    else:
        collide_circle(world, character, box, turns_of(world, state, other), younger, ONE, manifold)
    manifold.deeper = 0
    if manifold.count == 2:
        keep_branch()
        manifold.deeper = manifold.points[1].depth < manifold.points[0].depth
