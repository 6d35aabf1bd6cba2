"""Checks every number in a state that a kernel would use as an index."""

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcmp, memset

from gfcore_ext.core.bits cimport low_bits, popcount
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, MAX_DIAMONDS, MAX_ELEVATORS, MAX_RADIUS
from gfcore_ext.core.platform cimport static_assert
from gfcore_ext.physics.geometry cimport fabsf
from gfcore_ext.physics.shapes cimport NO_MARKS, lay_box_grid
from gfcore_ext.physics.types cimport (
    CIRCLE, FIRST_DIAMOND, FIRST_WALL, LAYOUT, MAX_SHAPES, MOVING_ENDS, NOTCH, OVERFLOWED, RECTANGLE, RUNNING, TAU,
    Body, Character, Elevator, Grid, Pair, bytes_of, elevators_of, ends_of, near_of, pair_capacity, pairs_of,
)
from gfcore_ext.physics.world cimport circle_grid


cdef inline bint is_key(const State* state, int key) noexcept nogil:
    return key == 2 * CIRCLE + RECTANGLE or 2 * FIRST_WALL <= key < 2 * state.shape_count


cdef bint has_valid_characters(const State* state) noexcept nogil:
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef Grid grid
    cdef int who
    if not (2 * CIRCLE_RADIUS <= circle.shape.width <= 2 * MAX_RADIUS):
        return False
    if not (1 <= rectangle.shape.width <= 10000 and 1 <= rectangle.shape.height <= 10000):
        return False
    lay_box_grid(&grid, rectangle.shape.width, rectangle.shape.height, 0)
    grid.first_node = NO_MARKS
    for who in range(2):
        if not 0 <= state.characters[who].body.angle <= TAU:
            return False
        if not (-1 <= state.characters[who].held <= 1 and fabsf(state.characters[who].shape.sin) <= 1):
            return False
    return (
        memcmp(&grid, &rectangle.shape.grid, sizeof(Grid)) == 0
        and memcmp(circle_grid(<int>circle.shape.width // 2), &circle.shape.grid, sizeof(Grid)) == 0
    )


cdef bint has_valid_elevators(const State* state) noexcept nogil:
    cdef int index
    for index in range(state.elevator_count):
        if not 0 <= elevators_of(state)[index].body.angle <= TAU:
            return False
    return True


cdef bint has_valid_pairs(const State* state) noexcept nogil:
    cdef int index
    if state.pair_count + state.spare_count > pair_capacity(state.shape_count):
        return False
    if state.near_count > 2 * state.shape_count:
        return False
    for index in range(state.pair_count):
        if not is_key(state, pairs_of(state)[index].key):
            return False
    for index in range(state.near_count):
        if not is_key(state, near_of(state)[index]):
            return False
    return True


cdef bint has_valid_ends(const State* state, int axis) noexcept nogil:
    """Each shape in the scene has both its ends in the list, once."""
    cdef uint8_t seen[2 * MAX_SHAPES]
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot, diamond, end, last_notch = 2 * (2 * state.shape_count - MOVING_ENDS)
    for end in range(MOVING_ENDS):
        if state.axes[axis].places[end] // NOTCH > last_notch:
            return False
    memset(seen, 0, 2 * state.shape_count)
    for slot in range(state.end_count):
        diamond = (ends[slot] >> 1) - FIRST_DIAMOND
        if ends[slot] >= 2 * state.shape_count or seen[ends[slot]]:
            return False
        if 0 <= diamond < state.diamond_count and state.taken >> diamond & 1:
            return False
        if ends[slot] < MOVING_ENDS and state.axes[axis].slots[ends[slot]] != slot:
            return False
        seen[ends[slot]] = True
    return True


cdef bint is_valid(const State* state, Py_ssize_t size) noexcept nogil:
    # Saved states hold these structs byte for byte.
    static_assert(sizeof(Body) == 44)
    static_assert(sizeof(Character) == 176)
    static_assert(sizeof(Elevator) == 52)
    static_assert(sizeof(Pair) == 24)
    static_assert(sizeof(State) == 456)
    return (
        size >= <Py_ssize_t>sizeof(State)
        and state.layout == LAYOUT
        and 0 <= state.diamond_count <= MAX_DIAMONDS
        and 0 <= state.elevator_count <= MAX_ELEVATORS
        and FIRST_DIAMOND + state.diamond_count + state.elevator_count <= state.shape_count <= MAX_SHAPES
        and size == bytes_of(state)
        and state.frame >= 0
        and RUNNING <= state.status <= OVERFLOWED
        and state.taken & ~low_bits(state.diamond_count) == 0
        and state.end_count == 2 * (state.shape_count - popcount(state.taken))
        and has_valid_characters(state)
        and has_valid_elevators(state)
        and has_valid_pairs(state)
        and has_valid_ends(state, 0)
        and has_valid_ends(state, 1)
    )
