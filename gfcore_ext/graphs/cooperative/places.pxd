# Where each character can rest. Lengths are pixels, and y grows downwards.

from libc.stdint cimport uint8_t

from gfcore_ext.graphs.circle.flight cimport Scene
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, width_at
from gfcore_ext.graphs.rectangle.footing cimport COLUMNS, PITCH, Footing

cdef enum PlaceKind:
    PLATFORM  # the circle's own
    SEAT      # the circle's on top of the rectangle, as far as the rectangle can carry it by sliding and morphing
    LEDGE     # the rectangle's: one of its model's stretches


cdef struct Place:
    PlaceKind kind
    int ledge                   # the one under a seat
    double left, right          # the range of the centre
    double y                    # the fixed surface beneath
    bint open_left, open_right  # the end is a drop
    uint8_t shapes[<int>COLUMNS]  # for a seat or a ledge, the set of shapes that fit in each column


cdef struct Layout:
    const Scene* scene  # the circle's obstacles and platforms, and the diamonds
    Place* places       # the scene's platforms in order, then the seats, then the stretches in order
    int first_seat, first_ledge, place_count


cdef struct Stance:  # of the rectangle
    double x
    int shape


cdef inline double half_width(double height) noexcept nogil:
    return width_at(height) / 2


cdef inline double middle(const Place* place) noexcept nogil:
    return (place.left + place.right) / 2


cdef inline double end_of(const Place* place, int side) noexcept nogil:
    return place.right if side > 0 else place.left


cdef inline bint is_open(const Place* place, int side) noexcept nogil:
    return place.open_right if side > 0 else place.open_left


cdef inline double inside(const Place* place, double x, double margin) noexcept nogil:
    """The point of a place that is nearest to `x` and, as far as there is room, `margin` from its drops."""
    margin = min(margin, (place.right - place.left) / 2)
    return clamp(x, place.left + margin * place.open_left, place.right - margin * place.open_right)


cdef inline int column_of(const Place* place, double x) noexcept nogil:
    """The place's column that is nearest to `x`."""
    return <int>(clamp(x, place.left, place.right) * (1.0 / PITCH) + 0.5)


cdef inline int shapes_at(const Place* place, double x) noexcept nogil:
    return place.shapes[column_of(place, x)]


cdef inline bint is_seat(const Layout* layout, int place) noexcept nogil:
    return layout.first_seat <= place < layout.first_ledge


# Fills in the layout's places, given its scene. The caller frees them. False if memory ran out.
cdef bint find_places(Layout* layout, Footing footing) noexcept nogil

# The highest platform, or ledge, that is under `x` and not above `y`, or NOWHERE.
cdef int place_below(const Layout* layout, PlaceKind kind, double x, double y) noexcept nogil

# The seat at `x` on a ledge, or NOWHERE.
cdef int seat_at(const Layout* layout, int ledge, double x) noexcept nogil

# Where the rectangle stands to catch a circle that comes down at `x`: as flat as it can, if need be off to one side.
cdef Stance catching_stance(const Place* seat, double x) noexcept nogil
