"""Solves all contacts as one island. Bodies are numbered as the characters are, and then come the elevators."""

from libc.string cimport memcpy

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport ELEVATOR_SPEED, ELEVATOR_TURN_GAP, MAX_ELEVATORS, SOLVER_ROUNDS, SUBSTEPS
from gfcore_ext.physics.collision.contact_cache cimport describe_contact, keep_touching_pairs
from gfcore_ext.physics.collision.narrowphase cimport Manifold
from gfcore_ext.physics.collision.windows cimport find_marks, store_pairs
from gfcore_ext.physics.contact_solver cimport Motion, accelerate, move, prepare, resolve_overlap, resolve_velocity
from gfcore_ext.physics.elevators.sweep cimport NewPairs, Sweep, find_new_pairs
from gfcore_ext.physics.geometry cimport Point, fabsf, orient, reach_of, slack_of, turn
from gfcore_ext.physics.substep cimport end_substep, wrap
from gfcore_ext.physics.types cimport (
    CIRCLE, GOING_LEFT, GOING_UP, MAX_PAIRS, NEVER_STARTS, ONE, RECTANGLE, RUNNING, ZERO, Body, Contact, Elevator,
    ElevatorPath, Pair, Shape, elevators_of, first_elevator, pairs_of,
)

cdef enum:
    CHARACTERS = 2
    MAX_BODIES = CHARACTERS + MAX_ELEVATORS
    FIXED = -1  # in place of a body's number

cdef struct Link:
    # A contact of a character. If the other body moves, that is the contact's first side and the character its second.
    Contact contact
    int who, other
    float* impulses  # in the state

cdef struct Island:
    Motion motions[MAX_BODIES]
    Point centres[MAX_BODIES]
    Link links[2 * MAX_PAIRS]
    int link_count


cdef inline Body* body_of(State* state, int number) noexcept nogil:
    return &state.characters[number].body if number < CHARACTERS else &elevators_of(state)[number - CHARACTERS].body


cdef inline void place_shapes(const World* world, State* state, Shape* elevators, Sweep* sweep) noexcept nogil:
    """Pose all that moves, and find its bounds."""
    cdef const Body* body
    cdef Shape* shape
    cdef Point reach
    cdef int axis, index, low
    orient(&world.tables, &state.characters[RECTANGLE])
    for axis in range(2):
        store_pairs(find_marks(&world.tables, state, axis), &sweep.ends[axis][0], &sweep.ends[axis][2])
    for index in range(world.elevator_count):
        body, shape, low = &elevators_of(state)[index].body, &elevators[index], 2 * (first_elevator(world) + index)
        shape.x, shape.y = body.x, body.y
        shape.slack = slack_of(shape)
        turn(&world.tables, body.angle, &shape.cos, &shape.sin)
        reach = reach_of(shape.width, shape.height, shape.cos, shape.sin)
        sweep.ends[0][low], sweep.ends[0][low + 1] = body.x - reach.x, body.x + reach.x
        sweep.ends[1][low], sweep.ends[1][low + 1] = body.y - reach.y, body.y + reach.y


cdef inline void link_pair(
    const World* world, State* state, Pair* pair, const Manifold* manifold, Island* island
) noexcept nogil:
    cdef int index, who = pair.key & 1, shape = pair.key >> 1
    cdef bint other_is_older = not state.circle_is_younger if shape == CIRCLE else state.characters[who].remade
    cdef Link* link
    for index in range(manifold.count):
        link = &island.links[island.link_count]
        island.link_count += 1
        describe_contact(world, state, pair, manifold, index, &link.contact)
        link.contact.signs[0], link.contact.signs[1], link.contact.circle_is_older = -ONE, ONE, other_is_older != 0
        link.who, link.impulses = who, pair.impulses[index]
        link.other = CIRCLE if shape == CIRCLE else FIXED
        if shape >= first_elevator(world):
            link.other = CHARACTERS + shape - first_elevator(world)


cdef inline void solve_contact(
    Contact* contact, const Point* centres, Motion* motions, bint joint, bint preparing
) noexcept nogil:
    if preparing:
        prepare(contact, centres, motions, joint)
    else:
        resolve_velocity(contact, motions, joint, True)
        resolve_overlap(contact, motions, joint)


cdef inline void solve_link(Island* island, Link* link, bint preparing) noexcept nogil:
    cdef Motion motions[2]
    cdef Point centres[2]
    if link.other == FIXED:
        solve_contact(&link.contact, &island.centres[link.who], &island.motions[link.who], False, preparing)
        return
    motions[0], motions[1] = island.motions[link.other], island.motions[link.who]
    centres[0], centres[1] = island.centres[link.other], island.centres[link.who]
    solve_contact(&link.contact, centres, motions, True, preparing)
    island.motions[link.other], island.motions[link.who] = motions[0], motions[1]


cdef inline void solve(State* state, Island* island) noexcept nogil:
    cdef int number, index, bodies = CHARACTERS + state.elevator_count
    cdef Link* link
    for number in range(bodies):
        island.centres[number] = Point(body_of(state, number).x, body_of(state, number).y)
        accelerate(body_of(state, number), &island.motions[number])
    for index in range(island.link_count):
        solve_link(island, &island.links[index], True)
    for _ in range(SOLVER_ROUNDS):
        for index in range(island.link_count):
            solve_link(island, &island.links[index], False)
    for index in range(island.link_count):
        link = &island.links[index]
        link.impulses[0], link.impulses[1] = link.contact.normal_impulse, link.contact.tangent_impulse
    for number in range(bodies):
        move(body_of(state, number), &island.motions[number])


cdef inline void drive(Elevator* elevator, const ElevatorPath* path) noexcept nogil:
    """The game tries each direction in turn, so one that turns round may be driven twice."""
    cdef Body* body = &elevator.body
    cdef const float* goal
    cdef float speed, gap
    cdef int direction
    for direction in range(NEVER_STARTS):
        if elevator.direction != direction:
            continue
        goal = path.centres[not elevator.returning]
        speed = -ELEVATOR_SPEED if direction == GOING_UP or direction == GOING_LEFT else ELEVATOR_SPEED
        if direction < GOING_LEFT:
            body.vx, body.vy, gap = ZERO, speed, goal[1] - body.y
        else:
            body.vx, body.vy, gap = speed, ZERO, goal[0] - body.x
        if path.repeats and fabsf(gap) < <float>ELEVATOR_TURN_GAP:
            elevator.direction, elevator.returning = direction ^ 1, not elevator.returning


cdef void run_elevator_substeps(const World* world, State* state) noexcept nogil:
    cdef Shape elevators[MAX_ELEVATORS]
    cdef Manifold manifolds[MAX_PAIRS + 1]
    cdef NewPairs found
    cdef Island island
    cdef Sweep sweep
    cdef int index, axis
    memcpy(elevators, world.shapes + first_elevator(world), world.elevator_count * sizeof(Shape))
    for axis in range(2):
        memcpy(sweep.ends[axis], world.ends[axis], 2 * world.shape_count * sizeof(float))
        sweep.counts[axis] = 0
    for _ in range(SUBSTEPS):
        if state.status != RUNNING:
            return
        state.clock += 1
        place_shapes(world, state, elevators, &sweep)
        find_new_pairs(world, state, &sweep, &found)
        keep_touching_pairs(world, state, elevators, found.pairs, found.count, found.passing, manifolds)
        island.link_count = 0
        for index in range(state.pair_count):
            link_pair(world, state, pairs_of(state) + index, &manifolds[index], &island)
        solve(state, &island)
        end_substep(state)
        for index in range(world.elevator_count):
            wrap(state, &elevators_of(state)[index].body)
    for index in range(world.elevator_count):
        if popcount(state.taken) >= world.paths[index].diamonds_needed:
            drive(&elevators_of(state)[index], &world.paths[index])
