"""Sorts the ends of all bounds, and walks along one axis with a list of the shapes that are open."""

from libc.stdint cimport uint16_t
from libc.string cimport memcmp, memcpy, memset

from gfcore_ext.physics.collision.broadphase cimport sweep_axis
from gfcore_ext.physics.collision.contact_cache cimport is_listed, take_record
from gfcore_ext.physics.collision.dotnet_sort cimport pack_end, sort_ends, tag_of
from gfcore_ext.physics.collision.permutation cimport find_slots
from gfcore_ext.physics.types cimport FIRST_WALL, ends_of, first_elevator


cdef inline void rank_ends(const uint16_t* numbers, int count, const float* values, End* ranked) noexcept nogil:
    """Pack each end with the rank of its value, and its slot as the tag. An insertion sort suits a list so orderly."""
    cdef float ordered[2 * MAX_SHAPES]
    cdef uint16_t slots[2 * MAX_SHAPES]
    cdef int slot, place, rank = 0
    cdef float value
    for slot in range(count):
        value, place = values[numbers[slot]], slot
        while place and ordered[place - 1] > value:
            ordered[place], slots[place] = ordered[place - 1], slots[place - 1]
            place -= 1
        ordered[place], slots[place] = value, slot
    for place in range(count):
        rank += place > 0 and ordered[place] != ordered[place - 1]
        ranked[slots[place]] = pack_end(rank, numbers[slots[place]], slots[place])


cdef void sort_axis(State* state, Sweep* sweep, int axis) noexcept nogil:
    cdef uint16_t* numbers = ends_of(state, axis)
    cdef uint16_t before[2 * MAX_SHAPES]
    cdef End ranked[2 * MAX_SHAPES]
    cdef int slot, count = state.end_count
    rank_ends(numbers, count, sweep.ends[axis], ranked)
    if count != sweep.counts[axis] or memcmp(ranked, sweep.unsorted[axis], count * sizeof(End)):
        sweep.counts[axis] = count
        memcpy(sweep.unsorted[axis], ranked, count * sizeof(End))
        memcpy(sweep.sorted[axis], ranked, count * sizeof(End))
        sort_ends(sweep.sorted[axis], count)
    memcpy(before, numbers, count * sizeof(uint16_t))
    for slot in range(count):
        numbers[slot] = before[tag_of(sweep.sorted[axis][slot])]
    find_slots(state, axis)
    state.axes[axis].sorted_at, state.axes[axis].unsorted = state.clock, False


cdef inline void add_pair(State* state, int first, int second, NewPairs* found) noexcept nogil:
    cdef int lower = min(first, second), higher = max(first, second)
    cdef int key = 2 * lower + higher if higher < FIRST_WALL else 2 * higher + lower
    cdef Pair passing
    if lower >= FIRST_WALL:
        passing.key = 0
        take_record(state, &passing)
        found.passing += 1
    elif not is_listed(state, key):
        memset(&found.pairs[found.count], 0, sizeof(Pair))
        found.pairs[found.count].key = key
        take_record(state, &found.pairs[found.count])
        found.count += 1


cdef inline bint moves(const World* world, int shape) noexcept nogil:
    return shape < FIRST_WALL or shape >= first_elevator(world)


cdef inline int close(uint16_t* opened, int count, int shape) noexcept nogil:
    """Take a shape out of a list, and return how many are left."""
    cdef int index, kept = 0
    for index in range(count):
        opened[kept] = opened[index]
        kept += opened[index] != shape
    return kept


cdef void find_new_pairs(const World* world, State* state, Sweep* sweep, NewPairs* found) noexcept nogil:
    cdef uint16_t opened[2][MAX_SHAPES]  # all the open shapes, and those of them that move
    cdef int counts[2]
    cdef const uint16_t* numbers
    cdef const float* across
    cdef int axis, slot, shape, index, other, kind
    cdef bint moving
    for axis in range(2):
        sort_axis(state, sweep, axis)
    axis = sweep_axis(state)
    numbers, across = ends_of(state, axis), sweep.ends[1 - axis]
    found.count = found.passing = counts[0] = counts[1] = 0
    for slot in range(state.end_count):
        shape = numbers[slot] >> 1
        moving = moves(world, shape)
        if numbers[slot] & 1:
            for kind in range(1 + moving):
                counts[kind] = close(opened[kind], counts[kind], shape)
            continue
        for index in range(counts[not moving]):
            other = opened[not moving][index]
            if across[2 * shape] <= across[2 * other + 1] and across[2 * other] <= across[2 * shape + 1]:
                add_pair(state, shape, other, found)
        for kind in range(1 + moving):
            opened[kind][counts[kind]] = shape
            counts[kind] += 1
