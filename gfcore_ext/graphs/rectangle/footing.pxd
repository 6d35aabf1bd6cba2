"""Where the rectangle can stand, and in which shapes. A `ground` is the first solid row under it."""

from libc.stdint cimport int32_t, uint8_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.constants cimport ARENA_WIDTH, FLAT_HEIGHT, RECTANGLE_SIDE, TALL_HEIGHT
from gfcore_ext.graphs.grid cimport Box, OccupancyGrid, pixel


cdef enum:
    PITCH = 4  # px between the columns at which the centre is tried
    COLUMNS = ARENA_WIDTH // PITCH
    NOWHERE = -1
    TOP_HEIGHT = 200     # px: taller than any shape
    ROOF_CLEARANCE = 6   # px that a sliding rectangle needs above it, since it trembles


cdef enum:  # the shapes that are tried, of equal area
    FLAT, LOW, SQUARE, HIGH, TALL, SHAPES


cdef enum:
    LOW_HEIGHT = 70
    HIGH_HEIGHT = 142


cdef struct Place:
    uint8_t shapes   # bit s is set if shape s fits here and has ground under both its halves
    uint8_t tallest  # the greatest height at which it slides through here with room to spare
    int32_t stretch  # NOWHERE if no shape fits


cdef struct Stretch:  # places in a row that the rectangle can slide along at any speed, over narrow gaps too
    int ground
    int first         # columns, both included
    int last
    bint is_open[2]   # the left and the right end: it is a ledge, and not a wall
    Place* places     # the whole row's, by column


cdef class Footing:
    cdef OccupancyGrid field
    cdef Place* places  # COLUMNS for each band of the grid, standing on its top row
    cdef Stretch* stretches  # from the top down, and then from left to right
    cdef int n_stretches
    cdef Array storage  # of the stretches

    cdef void survey_row(self, int band) noexcept nogil
    cdef void add_stretch(self, int ground, int first, int last, Place* row) noexcept nogil
    cdef int stretch_at(self, double x, int ground) noexcept nogil  # give or take a column, or NOWHERE
    cdef int stretch_below(self, double x, double y, double slack) noexcept nogil  # the highest within `slack` of x
    cdef int headroom(self, int left, int right, int ground) noexcept nogil  # the free rows above these columns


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


cdef inline int growable(int shapes) noexcept nogil:
    """Those of a place's shapes that the flattest can grow into. It cannot pass one that does not fit."""
    return shapes & ~(shapes + (shapes & -shapes))


cdef inline Box body(int shape, int x, int ground) noexcept nogil:
    return Box(x - half_width(shape), ground - height_of(shape), x + half_width(shape) - 1, ground - 1)


cdef inline int end_of(const Stretch* stretch, int side) noexcept nogil:
    """The x of a stretch's end. A `side` is -1 for left and 1 for right."""
    return (stretch.last if side > 0 else stretch.first) * PITCH


cdef inline int nearest_column(const Stretch* stretch, double x) noexcept nogil:
    return min(max(pixel(x / PITCH + 0.5), stretch.first), stretch.last)


cdef inline const Place* nearest_place(const Stretch* stretch, double x) noexcept nogil:
    return stretch.places + nearest_column(stretch, x)
