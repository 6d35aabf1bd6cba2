"""Decides which grids to store. A long, thin box has very many nodes, so its cells are worked out on demand."""

from libc.stdlib cimport malloc
from libc.string cimport memcpy

from gfcore_ext.core.constants cimport CIRCLE_RADIUS
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.shapes cimport (
    LINES_PER_MARK, fill_box_grid, fill_circle_grid, fill_marks, fill_tables, lay_box_grid, lay_circle_grid,
)
from gfcore_ext.physics.types cimport FIRST_WALL, MAX_SHAPES, RADII, Shape, Tables

cdef enum:
    CIRCLE_NODES = 4096
    MOST_BOX_NODES = 1 << 15    # stored for one box: enough for sides of 270 to 1
    MOST_STORED_NODES = 1 << 19  # for a level, which then takes a few milliseconds to build
    MOST_LINES = 1 << 26        # of the grids that are not stored

# The same for every level, so worked out once. Constant after import.
cdef Grid CIRCLE_GRIDS[RADII]
cdef float CIRCLE_DISTANCES[CIRCLE_NODES]


cdef void fill_circles() noexcept nogil:
    cdef int index, count, first = 0
    cdef Tables tables
    fill_tables(&tables)
    for index in range(RADII):
        count = lay_circle_grid(&tables, &CIRCLE_GRIDS[index], CIRCLE_RADIUS + index)
        CIRCLE_GRIDS[index].first_node = first
        ensure(first + count <= CIRCLE_NODES)
        fill_circle_grid(&tables, &CIRCLE_GRIDS[index], CIRCLE_RADIUS + index, count, &CIRCLE_DISTANCES[first])
        first += count


fill_circles()


cdef const Grid* circle_grids() noexcept nogil:
    return CIRCLE_GRIDS


cdef inline bint share_grid(World* world, int number) noexcept nogil:
    """Give a box the nodes of an earlier one of its size, if there is one."""
    cdef Shape* shape = &world.shapes[number]
    cdef const Shape* other
    cdef int earlier
    for earlier in range(FIRST_WALL, number):
        other = &world.shapes[earlier]
        if other.width == shape.width and other.height == shape.height and other.grid.cell == shape.grid.cell:
            shape.grid.first_node = other.grid.first_node
            return True
    return False


cdef Py_ssize_t build_grids(World* world) except -1:
    cdef long long counts[MAX_SHAPES]  # of each box's nodes; 0 if it shares them
    cdef long long lines, total = CIRCLE_NODES, all_lines = 0
    cdef Shape* shape
    cdef int number
    for number in range(FIRST_WALL, world.shape_count):
        shape = &world.shapes[number]
        counts[number] = lay_box_grid(&shape.grid, shape.width, shape.height, shape.grid.cell)
        lines = shape.grid.columns + counts[number] // shape.grid.columns
        if share_grid(world, number):
            counts[number] = 0
        elif counts[number] <= MOST_BOX_NODES and total + counts[number] <= MOST_STORED_NODES:
            shape.grid.first_node, total = total, total + counts[number]
        else:
            shape.grid.first_node, total, all_lines = -total, total + lines // LINES_PER_MARK + 2, all_lines + lines
        if all_lines > MOST_LINES:
            raise ValueError("its obstacles are too long and thin for the game's distance grids")
    world.nodes = <float*>malloc(total * sizeof(float))
    if world.nodes == NULL:
        raise MemoryError
    memcpy(world.nodes, CIRCLE_DISTANCES, sizeof(CIRCLE_DISTANCES))
    for number in range(FIRST_WALL, world.shape_count):
        shape = &world.shapes[number]
        if shape.grid.first_node >= 0:
            fill_box_grid(shape, counts[number], world.nodes + shape.grid.first_node)
        elif counts[number]:
            fill_marks(&shape.grid, counts[number], world.nodes - shape.grid.first_node)
    return total
