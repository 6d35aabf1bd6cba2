"""The characters' sizes and moves, and the rules that end a frame."""

from gfcore_ext.core.constants cimport (
    AIRTIME_PER_FRAME, CHARACTER_RESTITUTION, CIRCLE_FRICTION, CIRCLE_MASS, CIRCLE_RADIUS, GRAVITY, JUMP_IMPULSE,
    JUMP_WINDOW, MAX_RADIUS, MIN_SIDE, MORPH_STEP, RECTANGLE_FRICTION, RECTANGLE_MASS, SPENT_AIRTIME,
)
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.collision.broadphase cimport send_to_back
from gfcore_ext.physics.collision.contact_cache cimport drop_pairs
from gfcore_ext.physics.geometry cimport Point, box_vertex, fabsf, pose
from gfcore_ext.physics.shapes cimport NO_MARKS, lay_box_grid
from gfcore_ext.physics.types cimport (
    COMPLETE, DIVERGED, FLATTER, GROW, HALF, JUMP, ONE, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER, TIME_UP,
    Character, Shape, radius_of,
)

cdef extern from *:
    const float CHARACTER_SLACK "0.002f"  # see Shape.slack
    # Headings are compared by their tangents, since the C library's arctangent differs between systems.
    const double TAN_4 "0.06992681194351041"
    const double TAN_5 "0.08748866352592401"
    const double TAN_40 "0.8390996311772799"


cdef inline void shape_character(
    Character* character, float width, float height, float mass, float inertia, float friction
) noexcept nogil:
    cdef Body* body = &character.body
    cdef Shape* shape = &character.shape
    body.angle = body.force = body.torque = ZERO
    body.weight, body.inverse_mass, body.inverse_inertia = <float>GRAVITY * mass, ONE / mass, ONE / inertia
    shape.width, shape.height, shape.slack = width, height, CHARACTER_SLACK
    shape.friction, shape.restitution = friction, CHARACTER_RESTITUTION
    character.posed_angle, shape.cos, shape.sin = ZERO, ONE, ZERO
    character.reach[0], character.reach[1] = width * HALF, height * HALF


cdef void shape_circle(const World* world, State* state, int radius) noexcept nogil:
    cdef float mass = <float>(CIRCLE_MASS + radius - CIRCLE_RADIUS), size = <float>(2 * radius)
    cdef float inertia = HALF * mass * <float>(radius * radius)
    ensure(CIRCLE_RADIUS <= radius <= MAX_RADIUS)
    shape_character(&state.characters[CIRCLE], size, size, mass, inertia, CIRCLE_FRICTION)
    state.characters[CIRCLE].shape.grid = world.circle_grids[radius - CIRCLE_RADIUS]


cdef void shape_rectangle(State* state, float width, float height) noexcept nogil:
    cdef Character* rectangle = &state.characters[RECTANGLE]
    cdef float mass = RECTANGLE_MASS, inertia = box_inertia(mass, width, height)
    shape_character(rectangle, width, height, mass, inertia, RECTANGLE_FRICTION)
    lay_box_grid(&rectangle.shape.grid, width, height, ZERO)
    rectangle.shape.grid.first_node = NO_MARKS
    rectangle.body.spin = ZERO


cdef void remake(const World* world, State* state, int characters) noexcept nogil:
    cdef int who
    for who in range(2):
        if characters >> who & 1:
            state.characters[who].remade, state.circle_is_younger = True, who == CIRCLE
            send_to_back(world, state, who)
    drop_pairs(state, characters)


cdef inline bint move_circle(const World* world, State* state, int move) noexcept nogil:
    """True if its size changed."""
    cdef Character* circle = &state.characters[CIRCLE]
    cdef int radius = radius_of(state)
    if move == ROLL_LEFT or move == ROLL_RIGHT:
        circle.held = -1 if move == ROLL_LEFT else 1
        circle.body.torque += circle_push(circle.held, circle.body.spin)
    elif move == JUMP and (state.grounded or state.airtime < JUMP_WINDOW):
        circle.body.vy = -<float>(JUMP_IMPULSE // radius)
        if not state.grounded:
            state.airtime = SPENT_AIRTIME
    elif move == GROW and radius < MAX_RADIUS and not state.wedged:
        shape_circle(world, state, radius + 1)
        return True
    return False


cdef inline Point heading(const World* world, Character* rectangle, int vertex) noexcept nogil:
    """From the first vertex to another, as the game reckons it."""
    cdef const Shape* shape = pose(&world.tables, rectangle)
    cdef Point first = box_vertex(&world.tables, shape, 0), other = box_vertex(&world.tables, shape, vertex)
    return Point(ONE - (first.x - other.x), other.y - first.y)


cdef inline bint is_lying(Point side) noexcept nogil:
    """Whether a heading is within 5° of 0, 180° or -45°."""
    return fabsf(side.y) <= fabsf(side.x) * TAN_5 or side.x * TAN_40 < -side.y < side.x / TAN_40


cdef inline bint is_level(Point top) noexcept nogil:
    """Whether a heading is within 4° of 0."""
    return fabsf(top.y) <= top.x * TAN_4


cdef inline bint is_upright(const World* world, Character* rectangle) noexcept nogil:
    """So nearly at angle 0 that neither heading needs working out."""
    cdef const Shape* shape = pose(&world.tables, rectangle)
    return shape.cos > ZERO and fabsf(shape.sin) < <float>0.05 and fabsf(shape.x) + fabsf(shape.y) < <float>1e5


cdef inline bint morph(const World* world, State* state, bint taller) noexcept nogil:
    """True if the rectangle was remade."""
    cdef Character* rectangle = &state.characters[RECTANGLE]
    cdef float width = rectangle.shape.width, height = rectangle.shape.height, step = MORPH_STEP, gain
    cdef bint righted = False
    if not is_upright(world, rectangle):
        righted = is_lying(heading(world, rectangle, 4))
        if righted:
            width, height = height, width
            shape_rectangle(state, width, height)
        if not is_level(heading(world, rectangle, 12)):
            return righted
    if taller and width - step > <float>MIN_SIDE and not state.blocked:
        gain = step * height / (width - step)
        rectangle.body.y -= gain * HALF
        shape_rectangle(state, width - step, height + gain)
    elif not taller and height - step > <float>MIN_SIDE:
        rectangle.body.y += step
        shape_rectangle(state, width + step * width / (height - step), height - step)
    else:
        return righted
    return True


cdef inline bint move_rectangle(const World* world, State* state, int move) noexcept nogil:
    """True if it was remade."""
    cdef Character* rectangle = &state.characters[RECTANGLE]
    if move == SLIDE_LEFT or move == SLIDE_RIGHT:
        rectangle.held = -1 if move == SLIDE_LEFT else 1
        rectangle.body.force += rectangle_push(rectangle.held)
    return (move == TALLER or move == FLATTER) and morph(world, state, move == TALLER)


cdef inline bint is_finite(const Body* body) noexcept nogil:
    return fabsf(body.x) + fabsf(body.y) + fabsf(body.vx) + fabsf(body.vy) + fabsf(body.spin) < <float>1e30


cdef int make_moves(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil:
    cdef int remade = 0
    state.frame += 1
    state.characters[CIRCLE].held = state.characters[RECTANGLE].held = 0
    state.airtime = min(state.airtime + AIRTIME_PER_FRAME, <int>SPENT_AIRTIME)
    if not (is_finite(&state.characters[CIRCLE].body) and is_finite(&state.characters[RECTANGLE].body)):
        state.status = DIVERGED
    elif state.taken == world.all_diamonds and not world.endless:
        state.status = COMPLETE
    elif state.frame >= world.frame_limit:
        state.status = TIME_UP
    if world.plays[CIRCLE]:
        remade = move_circle(world, state, circle_move) << CIRCLE
    if world.plays[RECTANGLE]:
        remade |= move_rectangle(world, state, rectangle_move) << RECTANGLE
    state.grounded = state.blocked = False
    return remade


cdef void finish_frame(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil:
    cdef int remade = make_moves(world, state, circle_move, rectangle_move)
    if remade:
        remake(world, state, remade)
