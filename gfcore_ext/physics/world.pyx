"""Builds the immutable data of a level: its fixed shapes, their bounds and grids, and the state it starts in."""

from libc.math cimport cos, sin
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport low_bits
from gfcore_ext.core.constants cimport (
    ARENA_HEIGHT, ARENA_WIDTH, CIRCLE_RADIUS, DIAMOND_ANGLE, DIAMOND_SIDE, JUMP_WINDOW, MAX_DIAMONDS, MAX_OBSTACLES,
    MAX_RADIUS, OBSTACLE_FRICTION, OBSTACLE_RESTITUTION, RECTANGLE_SIDE, WALL, WALL_FRICTION,
)
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.core.random cimport scramble
from gfcore_ext.physics.characters cimport shape_circle, shape_rectangle
from gfcore_ext.physics.collision.broadphase cimport start_sweep
from gfcore_ext.physics.collision.endpoint_index cimport build_index, free_index
from gfcore_ext.physics.collision.sort_cache cimport new_sort_cache
from gfcore_ext.physics.geometry cimport Point, box_vertex, fabsf
from gfcore_ext.physics.shapes cimport fill_box_grid, fill_circle_grid, fill_tables, lay_box_grid, lay_circle_grid
from gfcore_ext.physics.substep cimport normalize
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, FIRST_DIAMOND, FIRST_WALL, LAYOUT, ONE, RADII, RECTANGLE, TAU, ZERO, Shape, Tables,
    state_size,
)

cdef enum:
    BOTH = 1 << CIRCLE | 1 << RECTANGLE
    MAX_NODES = 1 << 26
    CIRCLE_NODES = 4096
    MAX_FRAMES = 100000000
    FARTHEST = 10000000    # px
    WALL_CELL = 4          # px: the cells of the side walls' distance grids
    FLOOR_CELL = 20        # and of the floor's and the ceiling's

# The same for every level, so worked out once. Constant after import.
cdef Tables TABLES
cdef Grid CIRCLE_GRIDS[RADII]
cdef float CIRCLE_DISTANCES[CIRCLE_NODES]


cdef void fill_constants() noexcept nogil:
    cdef int radius, count, first = 0
    cdef Grid* grid
    fill_tables(&TABLES)
    for radius in range(CIRCLE_RADIUS, MAX_RADIUS + 1):
        grid = &CIRCLE_GRIDS[radius - CIRCLE_RADIUS]
        count = lay_circle_grid(&TABLES, grid, radius)
        grid.first_node = first
        fill_circle_grid(&TABLES, grid, radius, count, &CIRCLE_DISTANCES[first])
        first += count
    ensure(first <= CIRCLE_NODES)


fill_constants()


cdef const Grid* circle_grid(int radius) noexcept nogil:
    return &CIRCLE_GRIDS[radius - CIRCLE_RADIUS]


cdef Shape fixed_box(float x, float y, float width, float height, int blocks, float cell) except *:
    cdef Shape shape
    if not (fabsf(x) <= FARTHEST and fabsf(y) <= FARTHEST and 1 <= width <= FARTHEST and 1 <= height <= FARTHEST):
        raise ValueError(f"a {width} x {height} shape at ({x}, {y}) is out of range")
    shape.x, shape.y, shape.cos, shape.sin, shape.width, shape.height = x, y, ONE, ZERO, width, height
    shape.slack = (fabsf(x) + fabsf(y) + width + height) * <float>1e-6
    shape.friction, shape.restitution = OBSTACLE_FRICTION, OBSTACLE_RESTITUTION
    shape.blocks = blocks & BOTH
    shape.grid.cell = cell
    return shape


cdef Shape diamond_at(float x, float y) except *:
    cdef Shape shape = fixed_box(x, y, DIAMOND_SIDE, DIAMOND_SIDE, BOTH, 0)
    cdef float angle = DIAMOND_ANGLE
    while angle > TAU:
        angle -= TAU
    shape.cos, shape.sin = cos(angle), sin(angle)
    return shape


cdef void find_bounds(World* world) noexcept nogil:
    cdef int number, index, axis
    cdef Point vertex
    cdef float* ends
    cdef float value
    for axis in range(2):
        ends = world.ends[axis]
        for number in range(FIRST_WALL, world.shape_count):
            ends[2 * number], ends[2 * number + 1] = 1e30, -1e30
            for index in range(BOX_VERTICES):
                vertex = box_vertex(&world.tables, &world.shapes[number], index)
                value = vertex.y if axis else vertex.x
                ends[2 * number], ends[2 * number + 1] = min(ends[2 * number], value), max(ends[2 * number + 1], value)


cdef int fill_grids(World* world) except -1:
    cdef long long total = CIRCLE_NODES, count
    cdef Shape* shape
    cdef int number
    for number in range(FIRST_WALL, world.shape_count):
        shape = &world.shapes[number]
        shape.grid.first_node = total
        total += lay_box_grid(&shape.grid, shape.width, shape.height, shape.grid.cell)
        if total > MAX_NODES:
            raise ValueError("its obstacles are too long and thin: the game's distance grids would take over 256 MB")
    world.nodes = <float*>calloc(total, sizeof(float))
    if world.nodes == NULL:
        raise MemoryError
    memcpy(world.nodes, CIRCLE_DISTANCES, sizeof(CIRCLE_DISTANCES))
    with nogil:
        for number in range(FIRST_WALL, world.shape_count):
            shape = &world.shapes[number]
            count = lay_box_grid(&shape.grid, shape.width, shape.height, shape.grid.cell)
            fill_box_grid(shape, count, world.nodes + shape.grid.first_node)
    return 0


cdef uint64_t digest(uint64_t hashed, float value) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, &value, sizeof(float))
    return scramble(hashed + bits + 1)


cdef uint64_t fingerprint_of(const World* world) noexcept nogil:
    """Depends on the fixed shapes alone, so a state outlives a change of time limit or start."""
    cdef uint64_t hashed = world.diamond_count
    cdef const Shape* shape
    cdef int number
    for number in range(FIRST_DIAMOND, world.shape_count):
        shape = &world.shapes[number]
        hashed = digest(digest(digest(digest(hashed + shape.blocks, shape.x), shape.y), shape.width), shape.height)
    return hashed


cdef class CompiledWorld:
    """`obstacles` are (centre x, centre y, width, height, blocks), oldest first. Bit 0 of blocks is the circle."""

    def __cinit__(self, circle, rectangle, diamonds, obstacles, int frame_limit, *, bint endless=False):
        cdef World* world = &self.world
        diamonds, obstacles = tuple(diamonds), tuple(obstacles)
        if len(diamonds) > MAX_DIAMONDS or len(obstacles) > MAX_OBSTACLES or not 0 < frame_limit <= MAX_FRAMES:
            raise ValueError("too many diamonds, obstacles or frames")
        world.diamond_count, world.shape_count = len(diamonds), FIRST_DIAMOND + len(diamonds) + len(obstacles)
        world.all_diamonds, world.frame_limit = low_bits(world.diamond_count), frame_limit
        world.endless = endless
        world.state_size = state_size(world.shape_count)
        world.tables, world.circle_grids = TABLES, CIRCLE_GRIDS
        world.shapes = <Shape*>calloc(world.shape_count, sizeof(Shape))
        world.ends[0] = <float*>calloc(4 * world.shape_count, sizeof(float))
        world.sort_cache = new_sort_cache(world.shape_count)
        self.first = <State*>calloc(1, world.state_size)
        if world.shapes == NULL or world.ends[0] == NULL or world.sort_cache == NULL or self.first == NULL:
            raise MemoryError
        world.ends[1] = world.ends[0] + 2 * world.shape_count
        place_shapes(world, diamonds, obstacles)
        find_bounds(world)
        build_index(world, 0)
        build_index(world, 1)
        fill_grids(world)
        world.fingerprint = fingerprint_of(world)
        place_characters(world, self.first, (circle, rectangle))

    def __dealloc__(self):
        free(self.world.shapes)
        free(self.world.ends[0])
        free(self.world.sort_cache)
        free_index(&self.world.endpoints[0])
        free_index(&self.world.endpoints[1])
        free(self.world.nodes)
        free(self.first)

    @property
    def state_size(self):
        return self.world.state_size


cdef int place_shapes(World* world, tuple diamonds, tuple obstacles) except -1:
    cdef Shape* walls = world.shapes + FIRST_WALL
    cdef int index
    world.shapes[CIRCLE].blocks = BOTH
    for index in range(2):
        x, y = WALL // 2 + index * (ARENA_WIDTH - WALL), WALL // 2 + index * (ARENA_HEIGHT - WALL)
        walls[index] = fixed_box(x, ARENA_HEIGHT // 2, WALL, ARENA_HEIGHT, BOTH, WALL_CELL)
        walls[index].friction = WALL_FRICTION
        walls[2 + index] = fixed_box(ARENA_WIDTH // 2, y, ARENA_WIDTH, WALL, BOTH, FLOOR_CELL)
    for index, (x, y) in enumerate(diamonds):
        world.shapes[FIRST_DIAMOND + index] = diamond_at(x, y)
    for index, (x, y, width, height, blocks) in enumerate(obstacles):
        world.shapes[FIRST_DIAMOND + world.diamond_count + index] = fixed_box(x, y, width, height, blocks, 0)
    return 0


cdef int place_characters(World* world, State* state, tuple places) except -1:
    cdef int who
    cdef float x, y
    state.fingerprint = world.fingerprint
    state.shape_count, state.diamond_count = world.shape_count, world.diamond_count
    state.layout, state.airtime = LAYOUT, JUMP_WINDOW
    shape_circle(world, state, CIRCLE_RADIUS)
    shape_rectangle(state, RECTANGLE_SIDE, RECTANGLE_SIDE)
    for who in range(2):
        x, y = places[who]
        if not (fabsf(x) <= FARTHEST and fabsf(y) <= FARTHEST):
            raise ValueError(f"a character at ({x}, {y}) is out of range")
        state.characters[who].body.x, state.characters[who].body.y = x, y
        world.plays[who] = x > 0 and y > 0
    start_sweep(world, state)
    normalize(world, state)
    return 0
