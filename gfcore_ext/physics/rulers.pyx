"""Rulers turn a coordinate into a small whole number, from which the order of ends and the shapes nearby follow."""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.types cimport FAR, FIRST_WALL, MOVING_ENDS, NOTCH, mask_words


cdef void mark_ends(Ruler* ruler, const float* ends, int count) noexcept nogil:
    cdef int number, rank, first_equal = 0
    ruler.values[0], ruler.values[count + 1] = -FAR, FAR
    for number in range(MOVING_ENDS, MOVING_ENDS + count):
        rank = number - MOVING_ENDS
        # Of equal ends, the low ones come first.
        while rank and (ruler.values[rank] > ends[number] or ruler.values[rank] == ends[number] and not number & 1):
            ruler.values[rank + 1], ruler.numbers[rank] = ruler.values[rank], ruler.numbers[rank - 1]
            rank -= 1
        ruler.values[rank + 1], ruler.numbers[rank] = ends[number], number
    for rank in range(count):
        if ruler.values[rank + 1] != ruler.values[rank]:
            first_equal = rank
        ruler.places[ruler.numbers[rank]] = (2 * first_equal + 1) * NOTCH


cdef void mark_shapes(Ruler* ruler, int shape_count, int notches, int words) noexcept nogil:
    cdef int shape, notch
    for shape in range(FIRST_WALL, shape_count):
        for notch in range(ruler.places[2 * shape] // NOTCH, notches):
            ruler.begun[notch * words + shape // 64] |= bit(shape % 64)
        for notch in range(ruler.places[2 * shape + 1] // NOTCH + 1):
            ruler.unfinished[notch * words + shape // 64] |= bit(shape % 64)


cdef int make_ruler(World* world, int axis) except -1:
    cdef Ruler* ruler = &world.rulers[axis]
    cdef int count = 2 * world.shape_count - MOVING_ENDS, notches = 2 * count + 2, words = mask_words(world)
    ruler.values = <float*>calloc(count + 2, sizeof(float))
    ruler.numbers = <uint16_t*>calloc(2 * count + MOVING_ENDS, sizeof(uint16_t))
    ruler.begun = <uint64_t*>calloc(2 * notches * words, sizeof(uint64_t))
    if ruler.values == NULL or ruler.numbers == NULL or ruler.begun == NULL:
        raise MemoryError
    ruler.places, ruler.unfinished = ruler.numbers + count, ruler.begun + notches * words
    mark_ends(ruler, world.ends[axis], count)
    mark_shapes(ruler, world.shape_count, notches, words)
    return 0


cdef void free_ruler(Ruler* ruler) noexcept:
    free(ruler.values)
    free(ruler.numbers)
    free(ruler.begun)
