"""The characters' sizes and moves, and the rules that end a frame."""

from libc.math cimport M_PI, atan2, fabs

from gfcore_ext.physics.geometry cimport Point, box_vertex, fabsf, pose
from gfcore_ext.physics.pairs cimport drop_pairs
from gfcore_ext.physics.shapes cimport lay_box_grid
from gfcore_ext.physics.sweep cimport send_to_back
from gfcore_ext.physics.types cimport (
    COMPLETE, DIVERGED, FLATTER, GROW, HALF, JUMP, MAX_RADIUS, MIN_RADIUS, ONE, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT,
    SLIDE_RIGHT, TALLER, TIME_UP, Character, Shape, radius_of,
)

cdef extern from *:
    const float GRAVITY "300.0f"
    const float MORPH_STEP "3.0f"
    const float THINNEST "50.0f"

cdef enum:
    LATE_JUMP = 200   # the airtime up to which the circle may still jump
    NO_JUMP = 400


cdef inline void shape_character(
    Character* character, float width, float height, float mass, float inertia, float friction
) noexcept nogil:
    cdef Body* body = &character.body
    cdef Shape* shape = &character.shape
    body.angle = body.force = body.torque = ZERO
    body.weight, body.inverse_mass, body.inverse_inertia = GRAVITY * mass, ONE / mass, ONE / inertia
    shape.width, shape.height, shape.friction, shape.bounce, shape.slack = width, height, friction, HALF, <float>0.002
    character.posed_angle, shape.cos, shape.sin = ZERO, ONE, ZERO
    character.reach[0], character.reach[1] = width * HALF, height * HALF


cdef void shape_circle(const World* world, State* state, int radius) noexcept nogil:
    cdef float mass = <float>(3 + radius - MIN_RADIUS), size = <float>(2 * radius)
    shape_character(&state.characters[CIRCLE], size, size, mass, HALF * mass * <float>(radius * radius), <float>0.8)
    state.characters[CIRCLE].shape.grid = world.circle_grids[radius - MIN_RADIUS]


cdef void shape_rectangle(State* state, float width, float height) noexcept nogil:
    cdef Character* rectangle = &state.characters[RECTANGLE]
    cdef float mass = 5
    shape_character(rectangle, width, height, mass, mass * (width * width + height * height) / <float>12, <float>0.2)
    lay_box_grid(&rectangle.shape.grid, width, height, ZERO)
    rectangle.shape.grid.first_node = -1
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
    elif move == JUMP and (state.grounded or state.airtime < LATE_JUMP):
        circle.body.vy = -<float>(17500 // radius)
        if not state.grounded:
            state.airtime = NO_JUMP
    elif move == GROW and radius < MAX_RADIUS and not state.wedged:
        shape_circle(world, state, radius + 1)
        return True
    return False


cdef inline double heading(const World* world, Character* rectangle, int vertex) noexcept nogil:
    """In degrees, from the first vertex to another, as the game reckons it."""
    cdef const Shape* shape = pose(&world.tables, rectangle)
    cdef Point first = box_vertex(&world.tables, shape, 0), other = box_vertex(&world.tables, shape, vertex)
    return atan2(-(first.y - other.y), ONE - (first.x - other.x)) * (180 / M_PI)


cdef inline bint is_upright(const World* world, Character* rectangle) noexcept nogil:
    """So nearly at angle 0 that neither heading needs working out."""
    cdef const Shape* shape = pose(&world.tables, rectangle)
    return shape.cos > ZERO and fabsf(shape.sin) < <float>0.05 and fabsf(shape.x) + fabsf(shape.y) < <float>1e5


cdef inline bint morph(const World* world, State* state, bint taller) noexcept nogil:
    """True if the rectangle was remade."""
    cdef Character* rectangle = &state.characters[RECTANGLE]
    cdef float width = rectangle.shape.width, height = rectangle.shape.height, gain
    cdef bint righted = False
    cdef double side
    if not is_upright(world, rectangle):
        side = heading(world, rectangle, 4)
        righted = fabs(side) < 5 or fabs(side) > 175 or fabs(side + 45) < 5
        if righted:
            width, height = height, width
            shape_rectangle(state, width, height)
        if not fabs(heading(world, rectangle, 12)) < 4:
            return righted
    if taller and width - MORPH_STEP > THINNEST and not state.blocked:
        gain = MORPH_STEP * height / (width - MORPH_STEP)
        rectangle.body.y -= gain * HALF
        shape_rectangle(state, width - MORPH_STEP, height + gain)
    elif not taller and height - MORPH_STEP > THINNEST:
        rectangle.body.y += MORPH_STEP
        shape_rectangle(state, width + MORPH_STEP * width / (height - MORPH_STEP), height - MORPH_STEP)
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


cdef void finish_frame(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil:
    cdef int remade = 0
    state.frame += 1
    state.characters[CIRCLE].held = state.characters[RECTANGLE].held = 0
    state.airtime = min(state.airtime + 10, <int>NO_JUMP)
    if not (is_finite(&state.characters[CIRCLE].body) and is_finite(&state.characters[RECTANGLE].body)):
        state.status = DIVERGED
    elif state.taken == world.all_diamonds:
        state.status = COMPLETE
    elif state.frame >= world.frame_limit:
        state.status = TIME_UP
    if world.plays[CIRCLE]:
        remade = move_circle(world, state, circle_move) << CIRCLE
    if world.plays[RECTANGLE]:
        remade |= move_rectangle(world, state, rectangle_move) << RECTANGLE
    if remade:
        remake(world, state, remade)
    state.grounded = state.blocked = False
