# The broad phase: sweep and prune, which finds the shapes whose bounds meet and the order in which the game pairs
# them. This is step 1 of "A substep" in docs/physics.md.

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from gfcore_ext.physics.collision.sort_cache cimport sort_again, sort_once
from gfcore_ext.physics.collision.windows cimport Quad, find_marks, stays, unsure_sides
from gfcore_ext.physics.geometry cimport orient
from gfcore_ext.physics.types cimport RECTANGLE, Axis, Pair, State, World

# Put the lists as they are before a level's first substep, without the diamonds that are taken.
cdef void start_sweep(const World* world, State* state) noexcept nogil

# Do this substep's sort of an axis on which an end has left its window. False if it changes no order.
cdef bint resweep(const World* world, State* state, int axis, Quad marks) noexcept nogil

# List the shapes whose bounds meet, from the places of the characters' ends.
cdef void list_near(const World* world, State* state) noexcept nogil

cdef void send_to_back(const World* world, State* state, int who) noexcept nogil

# Take the ends of these diamonds, whose bits in `state.taken` have just been set, out of the lists.
cdef void remove_diamonds(const World* world, State* state, uint64_t diamonds) noexcept nogil

# The axis that the game sweeps along, which is the less crowded.
cdef int sweep_axis(const State* state) noexcept nogil

# Sort pairs into the order in which this substep's sweep meets them.
cdef void order_pairs(const World* world, State* state, Pair* pairs, int count) noexcept nogil


cdef inline void catch_up(const World* world, State* state, int axis, uint32_t clock, uint64_t gone) noexcept nogil:
    """Apply the sorts that are owed up to substep `clock`, to a list that lacks the diamonds `gone`."""
    cdef uint32_t owed = clock - state.axes[axis].sorted_at
    if owed:
        state.axes[axis].sorted_at = clock
        sort_again(world, state, axis, gone, owed)


cdef inline bint keeps_order(const Axis* line, const uint16_t* places, bint clear) noexcept nogil:
    """Whether this substep's sort is one more of those that are only counted."""
    return clear & (line.disturbed == 0) & (memcmp(places, line.places, sizeof(line.places)) == 0)


cdef inline void reorder(const World* world, State* state, int axis, const uint16_t* places, bint clear) noexcept nogil:
    """Do this substep's sort, with the characters' ends in new places. No earlier one may be owed."""
    cdef Axis* line = &state.axes[axis]
    memcpy(line.places, places, sizeof(line.places))
    sort_once(world, state, axis)
    line.sorted_at, line.unsorted, line.disturbed = state.clock, False, not clear


cdef inline bint resweep_if_crossed(const World* world, State* state, int axis, int sides) noexcept nogil:
    if not sides >> 2 * axis & 0b11:
        return False
    cdef Quad marks = find_marks(&world.tables, state, axis)
    return not stays(state, axis, marks) and resweep(world, state, axis, marks)


cdef inline void sweep(const World* world, State* state) noexcept nogil:
    """Begin a substep, and bring the list of shapes whose bounds meet up to date."""
    state.clock += 1
    orient(&world.tables, &state.characters[RECTANGLE])
    cdef int sides = unsure_sides(state)
    if sides and resweep_if_crossed(world, state, 0, sides) | resweep_if_crossed(world, state, 1, sides):
        list_near(world, state)
