"""Where the rectangle can stand, and in which shapes. A `ground` is the first solid row under it."""

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint8_t

from gfcore_ext.core.constants cimport ARENA_WIDTH, FLAT_HEIGHT, RECTANGLE_SIDE, TALL_HEIGHT
from gfcore_ext.graphs.grid cimport Box, OccupancyGrid


cdef enum:
    PITCH = 4  # pixels between the columns at which the centre is tried
    COLUMNS = ARENA_WIDTH // PITCH
    GRASP = 33  # a diamond reaches 35 px from its centre; the rest is a margin


cdef enum:  # the shapes, of equal area
    FLAT, LOW, SQUARE, HIGH, TALL, SHAPES


cdef enum:
    LOW_HEIGHT = 70
    HIGH_HEIGHT = 142


cdef struct Place:
    uint8_t shapes   # bit s is set if shape s fits here and has ground under both its halves
    int32_t stretch  # -1 if none does


cdef struct Stretch:  # places in a row that the rectangle can slide along at any speed, over narrow gaps too
    int ground
    int first  # columns, both included
    int last
    Place* places  # the whole row's, by column


cdef class Footing:
    cdef OccupancyGrid field
    cdef Place* places  # COLUMNS for each band of the grid, standing on its top row
    cdef Stretch* stretches
    cdef int n_stretches

    cdef void survey(self) noexcept nogil
    cdef void survey_row(self, int ground, Place* row) noexcept nogil
    cdef Place place_at(self, double x, int ground) noexcept nogil  # `ground` is the top row of a band


cdef inline int height_of(int shape) noexcept nogil:
    if shape < SQUARE:
        return FLAT_HEIGHT if shape == FLAT else LOW_HEIGHT
    return RECTANGLE_SIDE if shape == SQUARE else HIGH_HEIGHT if shape == HIGH else TALL_HEIGHT


cdef inline int half_width(int shape) noexcept nogil:
    return height_of(TALL - shape) // 2


cdef inline int squarest(int shapes) noexcept nogil:
    """The shape of a non-empty set that takes least morphing to reach."""
    cdef int distance
    for distance in range(SQUARE + 1):
        if shapes >> (SQUARE - distance) & 1:
            return SQUARE - distance
        if shapes >> (SQUARE + distance) & 1:
            return SQUARE + distance
    return SQUARE


cdef inline Box body(int shape, int x, int ground) noexcept nogil:
    return Box(x - half_width(shape), ground - height_of(shape), x + half_width(shape) - 1, ground - 1)


cdef inline bint touches(int shape, double x, double ground, double diamond_x, double diamond_y) noexcept nogil:
    cdef double half_height = 0.5 * height_of(shape)
    cdef double beside = fabs(diamond_x - x) - half_width(shape)
    cdef double beyond = fabs(diamond_y - (ground - half_height)) - half_height
    return max(beside, 0.0) + max(beyond, 0.0) < GRASP
