"""Builds the immutable data of a level: its fixed shapes, their bounds and grids, and the state it starts in."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport low_bits
from gfcore_ext.core.constants cimport (
    ARENA_HEIGHT, ARENA_WIDTH, CIRCLE_RADIUS, DIAMOND_ANGLE, DIAMOND_SIDE, ELEVATOR_MASS, JUMP_WINDOW, MAX_DIAMONDS,
    MAX_ELEVATORS, MAX_OBSTACLES, OBSTACLE_FRICTION, OBSTACLE_RESTITUTION, RECTANGLE_SIDE, WALL, WALL_FRICTION,
)
from gfcore_ext.core.random cimport scramble
from gfcore_ext.physics.characters cimport box_inertia, shape_circle, shape_rectangle
from gfcore_ext.physics.collision.broadphase cimport start_sweep
from gfcore_ext.physics.collision.endpoint_index cimport build_index, free_index
from gfcore_ext.physics.collision.sort_cache cimport new_sort_cache, sort_cache_bytes
from gfcore_ext.physics.geometry cimport Point, box_vertex, fabsf, slack_of, turn
from gfcore_ext.physics.grids cimport build_grids, circle_grids
from gfcore_ext.physics.shapes cimport fill_tables
from gfcore_ext.physics.substep cimport normalize
from gfcore_ext.physics.types cimport (
    BOX_VERTICES, CIRCLE, FIRST_DIAMOND, FIRST_WALL, GOING_DOWN, GOING_LEFT, GOING_RIGHT, GOING_UP, LAYOUT,
    NEVER_STARTS, ONE, RECTANGLE, TAU, ZERO, Elevator, ElevatorPath, Shape, Tables, bytes_of, elevators_of,
    first_elevator,
)

cdef enum:
    BOTH = 1 << CIRCLE | 1 << RECTANGLE
    MAX_FRAMES = 100000000
    FARTHEST = 10000000    # px
    WALL_CELL = 4          # px: the cells of the side walls' distance grids
    FLOOR_CELL = 20        # and of the floor's and the ceiling's

DIRECTIONS = {"down": GOING_DOWN, "up": GOING_UP, "left": GOING_LEFT, "right": GOING_RIGHT, None: NEVER_STARTS}

cdef Tables TABLES  # the same for every level, and constant after import
fill_tables(&TABLES)


cdef const Grid* circle_grid(int radius) noexcept nogil:
    return &circle_grids()[radius - CIRCLE_RADIUS]


cdef Shape fixed_box(float x, float y, float width, float height, int blocks, float cell) except *:
    cdef Shape shape
    if not (fabsf(x) <= FARTHEST and fabsf(y) <= FARTHEST and 1 <= width <= FARTHEST and 1 <= height <= FARTHEST):
        raise ValueError(f"a {width} x {height} shape at ({x}, {y}) is out of range")
    shape.x, shape.y, shape.cos, shape.sin, shape.width, shape.height = x, y, ONE, ZERO, width, height
    shape.slack = slack_of(&shape)
    shape.friction, shape.restitution = OBSTACLE_FRICTION, OBSTACLE_RESTITUTION
    shape.blocks = blocks & BOTH
    shape.grid.cell = cell
    return shape


cdef Shape diamond_at(float x, float y) except *:
    cdef Shape shape = fixed_box(x, y, DIAMOND_SIDE, DIAMOND_SIDE, BOTH, 0)
    cdef float angle = DIAMOND_ANGLE
    while angle > TAU:
        angle -= TAU
    turn(&TABLES, angle, &shape.cos, &shape.sin)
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


cdef uint64_t digest(uint64_t hashed, float value) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, &value, sizeof(float))
    return scramble(hashed + bits + 1)


cdef uint64_t fingerprint_of(const World* world) noexcept nogil:
    """Depends on the fixed shapes and the elevators alone, so a state outlives a change of time limit or start."""
    cdef uint64_t hashed = world.diamond_count
    cdef const ElevatorPath* path
    cdef const Shape* shape
    cdef int number
    for number in range(FIRST_DIAMOND, world.shape_count):
        shape = &world.shapes[number]
        hashed = digest(digest(digest(digest(hashed + shape.blocks, shape.x), shape.y), shape.width), shape.height)
    for number in range(world.elevator_count):
        path = &world.paths[number]
        hashed = digest(digest(hashed + path.direction, path.centres[1][0]), path.centres[1][1])
        hashed = scramble(hashed + 2 * <uint64_t>path.diamonds_needed + path.repeats)
    return hashed


cdef class CompiledWorld:
    """`obstacles` are (centre x, centre y, width, height, blocks), oldest first. Bit 0 of blocks is the circle.

    `elevators` are such a box, the centre at its far end, its direction, the diamonds needed and whether it repeats.
    """

    def __cinit__(self, circle, rectangle, diamonds, obstacles, int frame_limit, *, elevators=(), bint endless=False):
        cdef World* world = &self.world
        diamonds, obstacles, elevators = tuple(diamonds), tuple(obstacles), tuple(elevators)
        if len(diamonds) > MAX_DIAMONDS or len(obstacles) > MAX_OBSTACLES or not 0 < frame_limit <= MAX_FRAMES:
            raise ValueError("too many diamonds, obstacles or frames")
        if len(elevators) > MAX_ELEVATORS:
            raise ValueError("too many elevators")
        world.diamond_count, world.elevator_count = len(diamonds), len(elevators)
        world.shape_count = FIRST_DIAMOND + len(diamonds) + len(obstacles) + len(elevators)
        world.all_diamonds, world.frame_limit = low_bits(world.diamond_count), frame_limit
        world.endless = endless
        world.state_size = size_of_states(world)
        world.tables = TABLES
        memcpy(world.circle_grids, circle_grids(), sizeof(world.circle_grids))
        world.shapes = <Shape*>calloc(world.shape_count, sizeof(Shape))
        world.paths = <ElevatorPath*>calloc(world.elevator_count + 1, sizeof(ElevatorPath))
        world.ends[0] = <float*>calloc(4 * world.shape_count, sizeof(float))
        world.sort_cache = new_sort_cache(world.shape_count)
        self.first = <State*>calloc(1, world.state_size)
        if not (world.shapes and world.paths and world.ends[0] and world.sort_cache and self.first):
            raise MemoryError
        world.ends[1] = world.ends[0] + 2 * world.shape_count
        place_shapes(world, diamonds, obstacles)
        place_elevators(world, elevators)
        find_bounds(world)
        self.nbytes = sizeof(World) + world.shape_count * sizeof(Shape) + sort_cache_bytes(world.shape_count)
        self.nbytes += build_index(world, 0) + build_index(world, 1) + build_grids(world) * sizeof(float)
        world.fingerprint = fingerprint_of(world)
        place_characters(world, self.first, (circle, rectangle))
        start_elevators(world, self.first)

    def __dealloc__(self):
        free(self.world.shapes)
        free(self.world.paths)
        free(self.world.ends[0])
        free(self.world.sort_cache)
        free_index(&self.world.endpoints[0])
        free_index(&self.world.endpoints[1])
        free(self.world.nodes)
        free(self.first)

    @property
    def state_size(self):
        return self.world.state_size


cdef int size_of_states(const World* world) noexcept:
    cdef State head
    head.shape_count, head.elevator_count = world.shape_count, world.elevator_count
    return bytes_of(&head)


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


cdef int place_elevators(World* world, tuple elevators) except -1:
    cdef Shape* shape = world.shapes + first_elevator(world)
    cdef ElevatorPath* path = world.paths
    for (x, y, width, height, blocks), (end_x, end_y), direction, diamonds_needed, repeats in elevators:
        shape[0] = fixed_box(x, y, width, height, blocks, 0)
        shape.restitution = ZERO
        path.centres[0][0], path.centres[0][1], path.centres[1][0], path.centres[1][1] = x, y, end_x, end_y
        path.direction, path.diamonds_needed, path.repeats = direction, diamonds_needed, repeats
        shape, path = shape + 1, path + 1
    return 0


cdef void start_elevators(const World* world, State* state) noexcept:
    cdef const Shape* shape
    cdef Elevator* elevator
    cdef float mass = ELEVATOR_MASS
    cdef int index
    state.elevator_count = world.elevator_count
    for index in range(world.elevator_count):
        shape, elevator = &world.shapes[first_elevator(world) + index], &elevators_of(state)[index]
        elevator.body.x, elevator.body.y, elevator.direction = shape.x, shape.y, world.paths[index].direction
        elevator.body.inverse_mass = ONE / mass
        elevator.body.inverse_inertia = ONE / box_inertia(mass, shape.width, shape.height)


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
