"""Outlines, and the grids of signed distances that the game measures depth on."""

from libc.math cimport M_PI

from gfcore_ext.physics.geometry cimport box_vertex, circle_vertex, fabsf, sqrtf, turn
from gfcore_ext.physics.types cimport BOX_VERTICES, CIRCLE_VERTICES, FAR, HALF, ONE, QUARTER, TAU, ZERO


cdef double taylor_series(double angle, int first_power) noexcept nogil:
    """The cosine (from power 0) or the sine (from 1), up to a right angle. The C library's differ between systems."""
    cdef double total = 1
    cdef int power
    for power in range(first_power + 26, first_power, -2):
        total = 1 - total * angle * angle / (power * (power - 1))
    return total * angle if first_power else total


cdef void fill_tables(Tables* tables) noexcept nogil:
    cdef int index, side
    cdef float angle, along, x, y
    cdef double sine, cosine
    for index in range(258):
        # Built from the first quadrant, so that the zeros are exact.
        sine, cosine = taylor_series(index % 64 * M_PI / 128, 1), taylor_series(index % 64 * M_PI / 128, 0)
        for _ in range(index // 64):
            sine, cosine = cosine, -sine
        tables.turns[index][0], tables.turns[index][1] = sine, cosine
    for index in range(BOX_VERTICES):
        side, along = index // 4, <float>(index % 4) * QUARTER - HALF
        tables.box_x[index] = -HALF if side == 0 else along if side == 1 else HALF if side == 2 else -along
        tables.box_y[index] = along if side == 0 else HALF if side == 1 else -along if side == 2 else -HALF
    for index in range(64):
        angle = <float>(index % CIRCLE_VERTICES) * (TAU / <float>CIRCLE_VERTICES)
        turn(tables, angle, &x, &y)
        tables.circle_x[index], tables.circle_y[index] = x * HALF, -y * HALF


cdef long long lay_grid(Grid* grid, Point low, Point high, float cell) noexcept nogil:
    grid.cell = cell if cell > ZERO else <float>0.1 * min(high.x - low.x, high.y - low.y)
    grid.per_cell = ONE / grid.cell
    grid.low_x, grid.low_y = low.x, low.y
    grid.min_x, grid.min_y, grid.max_x, grid.max_y = low.x + RIM, low.y + RIM, high.x - RIM, high.y - RIM
    # These are the sums that find a point's cell, so no point can fall outside.
    grid.columns = <int>((high.x - low.x) * grid.per_cell) + 2
    return grid.columns * (<long long>((high.y - low.y) * grid.per_cell) + 2)


cdef long long lay_box_grid(Grid* grid, float width, float height, float cell) noexcept nogil:
    return lay_grid(grid, Point(-width * HALF, -height * HALF), Point(width * HALF, height * HALF), cell)


cdef long long lay_circle_grid(const Tables* tables, Grid* grid, int radius) noexcept nogil:
    cdef Point low = Point(ZERO, ZERO), high = Point(ZERO, ZERO), vertex
    cdef int index
    for index in range(CIRCLE_VERTICES):
        vertex = local_circle_vertex(tables, radius, index)
        low = Point(min(low.x, vertex.x), min(low.y, vertex.y))
        high = Point(max(high.x, vertex.x), max(high.y, vertex.y))
    return lay_grid(grid, low, high, ZERO)


cdef inline Point local_circle_vertex(const Tables* tables, int radius, int index) noexcept nogil:
    return Point(tables.circle_x[index] * <float>(2 * radius), tables.circle_y[index] * <float>(2 * radius))


cdef inline Point offset_from_edge(Point point, Point start, Point end) noexcept nogil:
    """From the nearest point of an edge to `point`."""
    cdef Point edge = Point(end.x - start.x, end.y - start.y)
    cdef float along = (point.x - start.x) * edge.x + (point.y - start.y) * edge.y
    cdef float length = edge.x * edge.x + edge.y * edge.y
    if along < ZERO:
        return Point(point.x - start.x, point.y - start.y)
    if length <= along:
        return Point(point.x - end.x, point.y - end.y)
    along = along / length
    return Point(point.x - (start.x + edge.x * along), point.y - (start.y + edge.y * along))


cdef inline float edge_start(float side, int edge) noexcept nogil:
    return (<float>edge * QUARTER - HALF) * side


cdef inline float miss_along_edge(float place, float side, int edge) noexcept nogil:
    cdef Point start = Point(edge_start(side, edge), ZERO), end = Point(edge_start(side, edge + 1), ZERO)
    return fabsf(offset_from_edge(Point(place, ZERO), start, end).x)


cdef inline float miss_along_side(float place, float side) noexcept nogil:
    """How far along a side the nearest point of its four edges lies from `place`: within the side, rounding alone.

    The edges run towards higher places, from -side / 2.
    """
    cdef int edge = (place > -QUARTER * side) + (place > ZERO) + (place > QUARTER * side)
    cdef float miss = miss_along_edge(place, side, edge)
    if edge > 0 and place < edge_start(side, edge) + ONE:
        miss = min(miss, miss_along_edge(place, side, edge - 1))
    if edge < 3 and place > edge_start(side, edge + 1) - ONE:
        miss = min(miss, miss_along_edge(place, side, edge + 1))
    return miss


cdef inline float distance_to_side(float across, float along, float side) noexcept nogil:
    cdef float miss
    if fabsf(along) < side * HALF and fabsf(across) > side * <float>0.002:
        return fabsf(across)  # the miss is too small to show beside it
    miss = miss_along_side(along, side)
    return sqrtf(across * across + miss * miss)


cdef inline float box_distance(float width, float height, float x, float y) noexcept nogil:
    cdef float half_width = width * HALF, half_height = height * HALF
    cdef float gap_x = fabsf(x) - half_width, gap_y = fabsf(y) - half_height, distance
    # The outline runs down the left side and rightwards along the bottom, and the other way on the other two.
    cdef float down = y if x < ZERO else -y, along = x if y > ZERO else -x
    cdef bint upright_is_nearer = fabsf(gap_x) < fabsf(gap_y)
    distance = distance_to_side(gap_x, down, height) if upright_is_nearer else distance_to_side(gap_y, along, width)
    if distance > max(fabsf(gap_x), fabsf(gap_y)):  # only near a corner can the other side matter
        distance = min(distance_to_side(gap_x, down, height), distance_to_side(gap_y, along, width))
    return -distance if gap_x < ZERO and gap_y < ZERO else distance


cdef float circle_distance(const Tables* tables, int radius, Point point) noexcept nogil:
    cdef float nearest = FAR, distance, side = ZERO
    cdef Point start, end, offset
    cdef int index
    for index in range(CIRCLE_VERTICES):
        start, end = local_circle_vertex(tables, radius, index), local_circle_vertex(tables, radius, index + 1)
        offset = offset_from_edge(point, start, end)
        distance = sqrtf(offset.x * offset.x + offset.y * offset.y)
        if distance < nearest:
            nearest, side = distance, offset.x * -(end.y - start.y) + offset.y * (end.x - start.x)
    return -nearest if side < ZERO else nearest


cdef void fill_box_grid(const Shape* box, long long count, float* nodes) noexcept nogil:
    cdef float x, y = box.grid.low_y
    cdef long long row, column
    for row in range(count // box.grid.columns):
        x = box.grid.low_x
        for column in range(box.grid.columns):
            nodes[row * box.grid.columns + column] = box_distance(box.width, box.height, x, y)
            x += box.grid.cell
        y += box.grid.cell


cdef void fill_circle_grid(
    const Tables* tables, const Grid* grid, int radius, long long count, float* nodes
) noexcept nogil:
    cdef Point point = Point(grid.low_x, grid.low_y)
    cdef long long node
    for node in range(count):
        nodes[node] = circle_distance(tables, radius, point)
        point.x += grid.cell
        if (node + 1) % grid.columns == 0:
            point = Point(grid.low_x, point.y + grid.cell)


cdef inline float* mark_lines(float place, float cell, long long lines, float* marks) noexcept nogil:
    """Returns where the marks end."""
    cdef long long mark, count = lines // LINES_PER_MARK + 1
    for mark in range(count):
        marks[mark] = place
        for _ in range(LINES_PER_MARK):
            place += cell
    return marks + count


cdef void fill_marks(const Grid* grid, long long count, float* marks) noexcept nogil:
    mark_lines(grid.low_y, grid.cell, count // grid.columns, mark_lines(grid.low_x, grid.cell, grid.columns, marks))


cdef void box_cell(const World* world, const Shape* box, int column, int row, float* nodes) noexcept nogil:
    cdef float x = box.grid.low_x, y = box.grid.low_y
    cdef const float* marks
    if box.grid.first_node != NO_MARKS:
        marks = world.nodes - box.grid.first_node
        x, y = marks[column // LINES_PER_MARK], marks[box.grid.columns // LINES_PER_MARK + 1 + row // LINES_PER_MARK]
        column, row = column % LINES_PER_MARK, row % LINES_PER_MARK
    cell_nodes(box.width, box.height, Point(x, y), box.grid.cell, column, row, nodes)


cdef void cell_nodes(
    float width, float height, Point origin, float cell, int column, int row, float* nodes
) noexcept nogil:
    cdef float x = origin.x, y = origin.y
    for _ in range(column):
        x += cell
    for _ in range(row):
        y += cell
    nodes[0] = box_distance(width, height, x, y)
    nodes[1] = box_distance(width, height, x + cell, y)
    nodes[2] = box_distance(width, height, x, y + cell)
    nodes[3] = box_distance(width, height, x + cell, y + cell)


cdef float middle_of(const Tables* tables, const Shape* shape, bint round) noexcept nogil:
    cdef int index, count = CIRCLE_VERTICES if round else BOX_VERTICES
    cdef float area = ZERO, total = ZERO
    cdef Point start, end = circle_vertex(tables, shape, 0) if round else box_vertex(tables, shape, 0)
    for index in range(1, count + 1):
        start = end
        end = circle_vertex(tables, shape, index) if round else box_vertex(tables, shape, index % BOX_VERTICES)
        area += start.x * end.y
        area -= start.y * end.x
        total += (start.y + end.y) * -(start.x * end.y - end.x * start.y)
    return total * (ONE / (fabsf(area * HALF) * <float>6))
