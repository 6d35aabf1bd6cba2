# The broad phase: sweep and prune, which finds the shapes whose bounds meet and the order in which the game pairs
# them. This is step 1 of "A substep" in docs/physics.md.

from libc.stdint cimport uint16_t, uint64_t

from gfcore_ext.physics.geometry cimport LEFT, TOP, exact_end, orient
from gfcore_ext.physics.types cimport (
    CIRCLE, INNER, MOVING_ENDS, OUTER, RECTANGLE, Character, Pair, State, World, ends_of,
)

# Put the lists as they are before a level's first substep, without the diamonds that are taken.
cdef void start_sweep(const World* world, State* state) noexcept nogil

# Do this substep's sort, on the axes whose bits are set, since an end has left its window.
# True if the list of shapes whose bounds meet has changed.
cdef bint resweep(const World* world, State* state, int axes) noexcept nogil

cdef void send_to_back(const World* world, State* state, int who) noexcept nogil

# Take the ends of these diamonds, whose bits in `state.taken` have just been set, out of the lists.
cdef void remove_diamonds(const World* world, State* state, uint64_t diamonds) noexcept nogil

# The axis that the game sweeps along, which is the less crowded.
cdef int sweep_axis(const State* state) noexcept nogil

# Sort pairs into the order in which this substep's sweep meets them.
cdef void order_pairs(const World* world, State* state, Pair* pairs, int count) noexcept nogil


cdef inline bint in_window(const Character* character, int end, float low, float high) noexcept nogil:
    return character.window_low[end] < low and high < character.window_high[end]


cdef inline bint circle_end_stays(const World* world, Character* circle, int end, float centre) noexcept nogil:
    """Mostly this is settled without the angle."""
    cdef float inner = circle.shape.width * INNER, outer = circle.shape.width * OUTER, exact
    if in_window(circle, end, centre + (inner if end & 1 else -outer), centre + (outer if end & 1 else -inner)):
        return True
    exact = exact_end(&world.tables, circle, CIRCLE, end)
    return in_window(circle, end, exact, exact)


cdef inline bint circle_stays(const World* world, Character* circle, int low_end, float centre) noexcept nogil:
    return circle_end_stays(world, circle, low_end, centre) and circle_end_stays(world, circle, low_end + 1, centre)


cdef inline bint rectangle_stays(const Character* rectangle, int low_end, float centre) noexcept nogil:
    cdef float low = centre - rectangle.reach[low_end >> 1], high = centre + rectangle.reach[low_end >> 1]
    return in_window(rectangle, low_end, low, low) and in_window(rectangle, low_end + 1, high, high)


cdef inline bint sweep(const World* world, State* state) noexcept nogil:
    """Begin a substep, and bring the list of shapes whose bounds meet up to date. False if it is as it was."""
    cdef Character* circle = &state.characters[CIRCLE]
    cdef Character* rectangle = &state.characters[RECTANGLE]
    cdef int axes = 0
    state.clock += 1
    orient(&world.tables, rectangle)
    if not (circle_stays(world, circle, LEFT, circle.body.x) and rectangle_stays(rectangle, LEFT, rectangle.body.x)):
        axes = 1
    if not (circle_stays(world, circle, TOP, circle.body.y) and rectangle_stays(rectangle, TOP, rectangle.body.y)):
        axes |= 2
    return axes and resweep(world, state, axes)


cdef inline void find_slots(State* state, int axis) noexcept nogil:
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot
    for slot in range(state.end_count):
        if ends[slot] < MOVING_ENDS:
            state.axes[axis].slots[ends[slot]] = slot
