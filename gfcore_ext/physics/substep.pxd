# The parts of "A substep" in docs/physics.md that surround the contact solver, shared by one state and batches.

from gfcore_ext.physics.characters cimport circle_push, push
from gfcore_ext.physics.collision.contact_cache cimport update_pairs
from gfcore_ext.physics.contact_solver cimport fly
from gfcore_ext.physics.geometry cimport fabsf, pose, smaller
from gfcore_ext.physics.types cimport (
    CIRCLE, DIVERGED, DT, HALF, INNER, OUTER, RECTANGLE, TAU, ZERO, Body, Character, Contacts, State, World,
)


cdef inline bint find_contacts(const World* world, State* state, Contacts* contacts) noexcept nogil:
    """After the sweep, find the contacts, and move each character that has none. True if any are left to solve."""
    contacts.counts[CIRCLE] = contacts.counts[RECTANGLE] = contacts.joint = 0
    if state.near_count or state.pair_count:
        update_pairs(world, state, contacts)
    if not contacts.counts[CIRCLE]:
        fly(&state.characters[CIRCLE].body)
    if not contacts.counts[RECTANGLE] and not contacts.joint:
        fly(&state.characters[RECTANGLE].body)
    return state.pair_count


cdef inline void wrap(State* state, Body* body) noexcept nogil:
    if ZERO < body.angle <= TAU:
        return
    if not fabsf(body.angle) < <float>1e4:
        state.status, body.angle = DIVERGED, TAU
    while body.angle > TAU:
        body.angle -= TAU
    while body.angle <= ZERO:
        body.angle += TAU


cdef inline void end_substep(State* state) noexcept nogil:
    wrap(state, &state.characters[CIRCLE].body)
    wrap(state, &state.characters[RECTANGLE].body)
    push(state)


cdef inline void normalize(const World* world, State* state) noexcept nogil:
    """Bring what is worked out lazily up to date, so that equal states have equal bytes however they were reached."""
    pose(&world.tables, &state.characters[CIRCLE])
    pose(&world.tables, &state.characters[RECTANGLE])


cdef inline float substeps_inside(
    const Character* character, int low_end, float centre, float speed, float inner, float outer
) noexcept nogil:
    """How long two opposite ends, each from `inner` to `outer` away from the centre, must stay in their windows."""
    cdef float room = smaller(
        smaller(centre - outer - character.window_low[low_end], character.window_high[low_end] - (centre - inner)),
        smaller(
            centre + inner - character.window_low[low_end + 1], character.window_high[low_end + 1] - (centre + outer)
        ),
    )
    # A frame's forces add less than 10 px/s. Rounding adds the last term.
    return room / ((speed + <float>10) * DT + fabsf(centre) * <float>4e-7)


cdef inline int calm_substeps(const State* state, int most) noexcept nogil:
    """How many of the next substeps are sure to pass with nothing near, just after one in which nothing was."""
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef float inner = circle.shape.width * INNER, outer = circle.shape.width * OUTER
    cdef float swing = fabsf(rectangle.body.spin) * (rectangle.shape.width + rectangle.shape.height) * HALF
    cdef float wide = rectangle.reach[0], tall = rectangle.reach[1]
    cdef float calm = smaller(
        smaller(
            substeps_inside(circle, 0, circle.body.x, fabsf(circle.body.vx), inner, outer),
            substeps_inside(circle, 2, circle.body.y, fabsf(circle.body.vy), inner, outer),
        ),
        smaller(
            substeps_inside(rectangle, 0, rectangle.body.x, fabsf(rectangle.body.vx) + swing, wide, wide),
            substeps_inside(rectangle, 2, rectangle.body.y, fabsf(rectangle.body.vy) + swing, tall, tall),
        ),
    )
    # Less one, since the reach is that of the substep just past.
    return <int>smaller(calm, <float>(most + 1)) - 1 if calm > <float>2 else 0


cdef inline int skip_calm_substeps(State* state, int most) noexcept nogil:
    """After a substep without contacts, fly through those that need no checks. Returns how many."""
    cdef Body circle, rectangle
    cdef bint tame = fabsf(state.characters[CIRCLE].body.spin) < <float>1e4  # so that its angle cannot diverge
    cdef int count = calm_substeps(state, most) if tame and not state.near_count else 0
    if count == 0:
        return 0
    circle, rectangle = state.characters[CIRCLE].body, state.characters[RECTANGLE].body
    for _ in range(count):
        fly(&circle)
        fly(&rectangle)
        wrap(state, &circle)
        wrap(state, &rectangle)
        circle.torque = circle_push(state.characters[CIRCLE].held, circle.spin)
    state.characters[CIRCLE].body, state.characters[RECTANGLE].body = circle, rectangle
    state.clock += count
    return count
