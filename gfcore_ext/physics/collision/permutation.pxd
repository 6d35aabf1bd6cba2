# What one of the game's sorts does to a list of ends, as a list of the slots that it changes.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from gfcore_ext.physics.types cimport MAX_SHAPES, MOVING_ENDS, State, World, ends_of

cdef enum:
    CHUNK = 8  # transfers are copied and made so many at a time. Five sorts in six have no more

cdef struct Transfer:
    uint16_t slot, source

cdef struct Permutation:
    uint16_t slots[MOVING_ENDS]  # where it leaves the characters' ends
    uint16_t count               # of its transfers
    uint16_t is_involution       # done twice, it changes nothing
    Transfer transfers[2 * MAX_SHAPES + CHUNK]  # cycle by cycle. A chunk of copies of the last one follows


# Run the sort of an axis's list, which lacks the diamonds `gone`.
cdef void find_permutation(
    const World* world, const State* state, int axis, uint64_t gone, Permutation* found
) noexcept nogil

# Apply it any number of times. permute is faster, where it will do.
cdef void permute_often(State* state, int axis, const Permutation* permutation, uint32_t times) noexcept nogil


cdef inline size_t permutation_size(size_t transfers) noexcept nogil:
    return sizeof(Permutation) - (2 * MAX_SHAPES + CHUNK - transfers) * sizeof(Transfer)


cdef inline void permute(uint16_t* ends, const Transfer* transfers, int count, int mask) noexcept nogil:
    """A `mask` of 0 changes nothing, with no branch."""
    cdef uint16_t moved[2 * MAX_SHAPES]
    cdef int index
    for index in range(count):
        moved[index] = ends[transfers[index].source & mask]
    for index in range(count):
        ends[transfers[index].slot & mask] = moved[index]


cdef inline void find_slots(State* state, int axis) noexcept nogil:
    cdef const uint16_t* ends = ends_of(state, axis)
    cdef int slot
    for slot in range(state.end_count):
        if ends[slot] < MOVING_ENDS:
            state.axes[axis].slots[ends[slot]] = slot
