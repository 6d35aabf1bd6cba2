"""The lanes find the states in which an end may have left its window. Those then take the one-state sweep in stages.

Each stage is a loop over the states that need it, and picks out those that need the next with no branch. So the
processor works on several states at once, where one state alone would keep it waiting on wrong guesses.
"""

from libc.stdint cimport uint16_t, uint32_t

from gfcore_ext.physics.collision.broadphase cimport catch_up, keeps_order, list_near, reorder
from gfcore_ext.physics.collision.windows cimport (
    Poses, Quad, characters_meet, fixed_shapes_met, marks_of, open_windows, stays,
)
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, MOVING_ENDS, RECTANGLE, Character, State, World, mask_words
from gfcore_ext.physics.wide.lanes cimport LANES, lane_bits, scatter, take_lowest
from gfcore_ext.physics.wide.pack cimport clock_of, load_near, owners, unpack_state
from gfcore_ext.physics.wide.step cimport watch_windows
from gfcore_ext.physics.wide.tables cimport ANGLE, X, Columns, Wide

cdef struct Crossing:
    Quad marks
    uint16_t places[MOVING_ENDS]
    bint clear


cdef inline Quad find_marks(const Pack* pack, int number, int axis) noexcept nogil:
    cdef const Wide* circles = &pack.characters[CIRCLE]
    cdef const Wide* rectangles = &pack.characters[RECTANGLE]
    cdef int lane = pack.lanes[CIRCLE][number], other = pack.lanes[RECTANGLE][number]
    cdef Poses poses = Poses(
        circles.block.bodies[0][X + axis][lane], circles.block.bodies[0][ANGLE][lane], circles.columns.cos[lane],
        circles.columns.sin[lane], circles.columns.boxes.width[lane],
        rectangles.block.bodies[0][X + axis][other], rectangles.columns.reach[axis][other],
    )
    return marks_of(circles.tables, poses, axis)


cdef inline void load_windows(Pack* pack, int number, int axis) noexcept nogil:
    cdef const Character* character
    cdef Columns* own
    cdef int who
    for who in range(2):
        own = &pack.characters[who].columns
        character = &pack.states[number].characters[who]
        scatter(own.window_low[2 * axis], &character.window_low[2 * axis], 2, pack.lanes[who][number])
        scatter(own.window_high[2 * axis], &character.window_high[2 * axis], 2, pack.lanes[who][number])


cdef inline uint64_t crossed_states(const Pack* pack, int axis) noexcept nogil:
    cdef int count = pack.characters[CIRCLE].block.used
    return (
        owners(pack, CIRCLE, lane_bits(pack.characters[CIRCLE].crossed[axis], count))
        | owners(pack, RECTANGLE, lane_bits(pack.characters[RECTANGLE].crossed[axis], count))
    )


cdef inline uint64_t sweep_along(Pack* pack, int axis, uint64_t among) noexcept nogil:
    """Returns the states whose order has changed."""
    cdef Crossing crossings[LANES]
    cdef uint64_t crossed = among & crossed_states(pack, axis), states = 0, reordered = 0, owing = 0
    cdef Crossing* crossing
    cdef State* state
    cdef int number
    while crossed:
        number = take_lowest(&crossed)
        crossings[number].marks = find_marks(pack, number, axis)
        states |= <uint64_t>(not stays(pack.states[number], axis, crossings[number].marks)) << number
    while states:
        number = take_lowest(&states)
        state, crossing = pack.states[number], &crossings[number]
        state.clock = clock_of(pack, number)
        crossing.clear = open_windows(pack.worlds[number], state, axis, crossing.marks, crossing.places)
        load_windows(pack, number, axis)
        reordered |= <uint64_t>(not keeps_order(&state.axes[axis], crossing.places, crossing.clear)) << number
        owing |= <uint64_t>(state.axes[axis].sorted_at != state.clock - <uint32_t>1) << number
    states = owing & reordered
    while states:
        number = take_lowest(&states)
        state = pack.states[number]
        catch_up(pack.worlds[number], state, axis, state.clock - 1, state.taken)
    states = reordered
    while states:
        number = take_lowest(&states)
        state = pack.states[number]
        reorder(pack.worlds[number], state, axis, crossings[number].places, crossings[number].clear)
    return reordered


cdef inline bint may_meet_others(const Pack* pack, int number) noexcept nogil:
    """False if the shapes that are near are sure to be those in the list."""
    cdef const World* world = pack.worlds[number]
    cdef const State* state = pack.states[number]
    cdef uint64_t gone = state.taken << FIRST_DIAMOND
    if mask_words(world) > 1:
        return True
    cdef uint64_t circle = fixed_shapes_met(world, state, CIRCLE, 0) & ~gone
    cdef uint64_t rectangle = fixed_shapes_met(world, state, RECTANGLE, 0) & ~gone | characters_meet(state) << CIRCLE
    return (circle != pack.near[number][CIRCLE]) | (rectangle != pack.near[number][RECTANGLE])


cdef void sweep_packed(Pack* pack, uint64_t states) noexcept nogil:
    cdef uint64_t changed = 0
    cdef int who, number
    for who in range(2):
        watch_windows(&pack.characters[who])
    states = sweep_along(pack, 0, states) | sweep_along(pack, 1, states)
    while states:
        number = take_lowest(&states)
        changed |= <uint64_t>may_meet_others(pack, number) << number
    while changed:
        number = take_lowest(&changed)
        list_near(pack.worlds[number], pack.states[number])
        if not load_near(pack, number):
            unpack_state(pack, number)
