# Where each character can rest. Lengths are pixels, and y grows downwards.

from libc.stdint cimport uint64_t, uint8_t

from gfcore_ext.core.constants cimport ARENA_WIDTH, FLAT_HEIGHT, RECTANGLE_AREA, RECTANGLE_SIDE
from gfcore_ext.graphs.circle.flight cimport Scene
from gfcore_ext.graphs.circle.platforms cimport Box

cdef enum:
    SHAPES = 8  # the rectangle's heights that places tell apart
    FLAT = 0
    SQUARE = 3
    TALL = 7
    COLUMN_WIDTH = 8
    COLUMNS = ARENA_WIDTH // COLUMN_WIDTH + 1
    NOWHERE = -1
    BLOCKED_MORPH_SECONDS = 3

cdef enum PlaceKind:
    PLATFORM  # the circle's own
    SEAT  # the circle's on top of the rectangle, as far as the rectangle can carry it by sliding and morphing
    LEDGE  # the rectangle's


cdef struct Place:
    PlaceKind kind
    int ledge  # the one under a seat
    double left, right  # the range of the centre
    double y  # the fixed surface beneath
    bint open_left, open_right  # the end is a drop
    uint8_t shapes[COLUMNS]  # for a seat or a ledge, the set of shapes that fit in each column


cdef struct Layout:
    const Scene* scene  # the circle's obstacles and platforms, and the diamonds
    const Box* boxes  # what blocks the rectangle, the frame included
    int box_count
    Place* places  # the scene's platforms in order, then the seats, then the ledges
    int first_seat, first_ledge, place_count


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    """Also turns NaN into `low`, so that the result is safe as an index."""
    return high if value > high else value if value > low else low


cdef inline double sign(double value) noexcept nogil:
    return -1 if value < 0 else 1


cdef inline double shape_height(int shape) noexcept nogil:
    """52, 62, 76, 100, 123, 146, 169 or 192: finest where the width changes fastest."""
    return FLAT_HEIGHT + shape * (8 + 2 * shape) if shape < SQUARE else RECTANGLE_SIDE + 23 * (shape - SQUARE)


cdef inline double half_width(double height) noexcept nogil:
    return RECTANGLE_AREA / 2.0 / height


cdef inline double middle(const Place* place) noexcept nogil:
    return (place.left + place.right) / 2


cdef inline int column_of(const Place* place, double x) noexcept nogil:
    """The place's column that is nearest to `x`."""
    return <int>(clamp(x, place.left, place.right) / COLUMN_WIDTH + 0.5)


cdef inline bint admits(const Place* place, double x, int shape) noexcept nogil:
    return place.shapes[column_of(place, x)] >> shape & 1


cdef inline double morph_risk(const Place* place, double x, int shape) noexcept nogil:
    """Seconds charged for a shape that fits at `x` but cannot be grown into there, as one on the way does not fit."""
    cdef int lower = place.shapes[column_of(place, x)] & ((2 << shape) - 1)
    return 0 if lower + (lower & -lower) == 2 << shape else BLOCKED_MORPH_SECONDS


# Fills in the layout's places, given its scene and boxes. The caller frees them. False if memory ran out.
cdef bint find_places(Layout* layout) noexcept nogil

# The first box that an upright rectangle centred at (x, y) overlaps, or NULL.
cdef const Box* obstruction(const Layout* layout, double x, double y, double height) noexcept nogil

# The diamonds that such a rectangle surely touches.
cdef uint64_t covered_diamonds(const Layout* layout, double x, double y, double height) noexcept nogil

# The highest platform, or ledge, that is under `x` and not above `y`, or NOWHERE.
cdef int place_below(const Layout* layout, PlaceKind kind, double x, double y) noexcept nogil

# The seat at `x` on a ledge, or NOWHERE.
cdef int seat_at(const Layout* layout, int ledge, double x) noexcept nogil
