"""A sort sees only how ends compare, never which shapes they belong to.

Fixed ends stay in order, so its permutation follows from the list's arrangement: which diamonds are gone, where the
characters' four ends stand in the list, and their places in the index.
"""

from libc.string cimport memcpy

from gfcore_ext.physics.collision.dotnet_sort cimport HIGH_END, End, pack_end, sort_ends, tag_of
from gfcore_ext.physics.types cimport Axis, EndpointIndex, is_among, shape_of_age


cdef inline bint is_moving(const Axis* line, int slot) noexcept nogil:
    return slot in (line.slots[0], line.slots[1], line.slots[2], line.slots[3])


cdef inline void line_up(const World* world, const Axis* line, int axis, uint64_t gone, End* ends) noexcept nogil:
    """Rebuild the list from the arrangement alone, so that no forged state can spoil the cache for others."""
    cdef const EndpointIndex* fixed = &world.endpoints[axis]
    cdef int index, number, slot = 0
    for index in range(2 * world.shape_count if line.unsorted else 2 * world.shape_count - MOVING_ENDS):
        number = 2 * shape_of_age(index >> 1) + (index & 1) if line.unsorted else fixed.numbers[index]
        if number < MOVING_ENDS or is_among(world, number >> 1, gone):
            continue
        while is_moving(line, slot):
            slot += 1
        ends[slot] = pack_end(fixed.places[number], number, slot)
        slot += 1
    for number in range(MOVING_ENDS):
        ends[line.slots[number]] = pack_end(line.places[number], number, line.slots[number])


cdef void find_permutation(
    const World* world, const State* state, int axis, uint64_t gone, Permutation* found
) noexcept nogil:
    cdef End ends[2 * MAX_SHAPES]
    cdef const Axis* line = &state.axes[axis]
    cdef int first, slot, source, start, end, count = 0
    cdef bint needed
    cdef End key
    line_up(world, line, axis, gone, ends)
    sort_ends(ends, state.end_count)
    memcpy(found.slots, line.slots, sizeof(found.slots))
    found.is_involution = True
    for first in range(state.end_count):
        if tag_of(ends[first]) == first:
            continue
        slot, start, key, needed = first, count, ends[first] - tag_of(ends[first]), False
        while tag_of(ends[slot]) != slot:
            source = tag_of(ends[slot])
            needed |= not ends[slot] & HIGH_END or ends[slot] - source != key
            for end in range(MOVING_ENDS):
                if line.slots[end] == source:
                    found.slots[end], needed = slot, True
            found.transfers[count], ends[slot] = Transfer(slot, source), slot
            count, slot = count + 1, source
        if not needed:  # only the order of low ends ever shows, so fixed high ends that tie may stay as they are
            count = start
        found.is_involution &= count - start <= 2
    found.count = count
    for slot in range(count, count + CHUNK):
        found.transfers[slot] = found.transfers[count - 1] if count else Transfer(0, 0)


cdef void permute_often(State* state, int axis, const Permutation* permutation, uint32_t times) noexcept nogil:
    cdef const Transfer* cycle = &permutation.transfers[0]
    cdef int length = 0
    for _ in range(permutation.count):
        length += 1
        if cycle[length - 1].source == cycle[0].slot:
            for _ in range(times % <uint32_t>length):
                permute(ends_of(state, axis), cycle, length, -1)
            cycle, length = cycle + length, 0
    find_slots(state, axis)
