"""The index turns a coordinate into a small whole number, which gives the order of ends and the shapes nearby."""

from libc.math cimport ceil
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport ARENA_WIDTH
from gfcore_ext.physics.types cimport FAR, FIRST_WALL, MOVING_ENDS, NOTCH, mask_words


cdef void mark_ends(EndpointIndex* fixed, const float* ends, int count) noexcept nogil:
    cdef int number, rank, first_equal = 0
    fixed.values[0], fixed.values[count + 1] = -FAR, FAR
    for number in range(MOVING_ENDS, MOVING_ENDS + count):
        rank = number - MOVING_ENDS
        # Of equal ends, the low ones come first.
        while rank and (fixed.values[rank] > ends[number] or fixed.values[rank] == ends[number] and not number & 1):
            fixed.values[rank + 1], fixed.numbers[rank] = fixed.values[rank], fixed.numbers[rank - 1]
            rank -= 1
        fixed.values[rank + 1], fixed.numbers[rank] = ends[number], number
    for rank in range(count):
        if fixed.values[rank + 1] != fixed.values[rank]:
            first_equal = rank
        fixed.places[fixed.numbers[rank]] = (2 * first_equal + 1) * NOTCH


cdef void mark_pixels(EndpointIndex* fixed, int count) noexcept nogil:
    cdef int rank, pixel, last, first = 0
    for rank in range(count + 1):
        last = <int>min(max(ceil(fixed.values[rank + 1]), 0), ARENA_WIDTH + 1)
        for pixel in range(first, last):
            fixed.pixel_ranks[pixel] = rank
        first = last


cdef void mark_shapes(EndpointIndex* fixed, int shape_count, int notches, int words) noexcept nogil:
    cdef int shape, notch
    for shape in range(FIRST_WALL, shape_count):
        for notch in range(fixed.places[2 * shape] // NOTCH, notches):
            fixed.begun[notch * words + shape // 64] |= bit(shape % 64)
        for notch in range(fixed.places[2 * shape + 1] // NOTCH + 1):
            fixed.unfinished[notch * words + shape // 64] |= bit(shape % 64)


cdef int build_index(World* world, int axis) except -1:
    cdef EndpointIndex* fixed = &world.endpoints[axis]
    cdef int count = 2 * world.shape_count - MOVING_ENDS, notches = 2 * count + 2, words = mask_words(world)
    cdef int numbers = 2 * count + MOVING_ENDS + ARENA_WIDTH + 1
    fixed.values = <float*>calloc(count + 2, sizeof(float))
    fixed.numbers = <uint16_t*>calloc(numbers, sizeof(uint16_t))
    fixed.begun = <uint64_t*>calloc(2 * notches * words, sizeof(uint64_t))
    if fixed.values == NULL or fixed.numbers == NULL or fixed.begun == NULL:
        raise MemoryError
    fixed.places, fixed.unfinished = fixed.numbers + count, fixed.begun + notches * words
    fixed.pixel_ranks = fixed.places + count + MOVING_ENDS
    mark_ends(fixed, world.ends[axis], count)
    mark_pixels(fixed, count)
    mark_shapes(fixed, world.shape_count, notches, words)
    return count * sizeof(float) + numbers * sizeof(uint16_t) + 2 * notches * words * sizeof(uint64_t)


cdef void free_index(EndpointIndex* fixed) noexcept:
    free(fixed.values)
    free(fixed.numbers)
    free(fixed.begun)
