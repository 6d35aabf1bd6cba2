"""Lists the circle's platforms and the rectangle's ledges, and finds the seats that it offers the circle along them."""

from libc.math cimport ceil
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.constants cimport CIRCLE_RADIUS
from gfcore_ext.graphs.circle.flight cimport Scene
from gfcore_ext.graphs.circle.platforms cimport MAX_SPANS, Platform, clear_spans
from gfcore_ext.graphs.rectangle.dynamics cimport clamp
from gfcore_ext.graphs.rectangle.footing cimport COLUMNS, NOWHERE, PITCH, SHAPES, Footing, Stretch, height_of

cdef enum:
    DROP_SLACK = 2     # px past an open end at which a centre still counts as over a place
    WALL_SLACK = 16    # between a place's last column and where a wall stops the character
    SEAT_SLACK = 64    # the circle need not be over the rectangle's centre
    CATCH_MARGIN = 36  # px from the rectangle's corner, within which no catch is planned


cdef int place_below(const Layout* layout, PlaceKind kind, double x, double y) noexcept nogil:
    cdef int first = layout.first_ledge if kind == LEDGE else 0
    cdef int i, highest = NOWHERE
    cdef const Place* place
    for i in range(first, layout.place_count if kind == LEDGE else layout.first_seat):
        place = &layout.places[i]
        if (
            place.y >= y
            and x >= place.left - (DROP_SLACK if place.open_left else WALL_SLACK)
            and x <= place.right + (DROP_SLACK if place.open_right else WALL_SLACK)
            and (highest == NOWHERE or place.y < layout.places[highest].y)
        ):
            highest = i
    return highest


cdef int seat_at(const Layout* layout, int ledge, double x) noexcept nogil:
    cdef int i, nearest = NOWHERE
    cdef double miss, least = SEAT_SLACK
    for i in range(layout.first_seat, layout.first_ledge):
        miss = max(layout.places[i].left - x, x - layout.places[i].right)
        if layout.places[i].ledge == ledge and miss < least:
            nearest, least = i, miss
    return nearest


cdef Stance catching_stance(const Place* seat, double x) noexcept nogil:
    cdef int column = column_of(seat, x), lowest = lowest_bit(seat.shapes[column]), shape, offset, side
    for shape in range(lowest):
        for offset in range(1, (<int>half_width(height_of(shape)) - CATCH_MARGIN) // PITCH + 1):
            for side in range(-1, 2, 2):
                if shapes_at(seat, x + side * offset * PITCH) >> shape & 1:
                    return Stance(clamp(x + side * offset * PITCH, seat.left, seat.right), shape)
    return Stance(clamp(x, seat.left, seat.right), lowest)


cdef void add_place(Array* places, const Place* place) noexcept nogil:
    cdef Place* slot = <Place*>array_append(places, sizeof(Place))
    if slot:
        slot[0] = place[0]


cdef void read_platform(const Platform* platform, Place* place) noexcept nogil:
    memset(place, 0, sizeof(Place))
    place.kind, place.ledge = PLATFORM, NOWHERE
    place.left, place.right, place.y = platform.left, platform.right, platform.y + CIRCLE_RADIUS
    place.open_left, place.open_right = platform.open_left, platform.open_right


cdef void read_stretch(const Stretch* stretch, Place* place) noexcept nogil:
    cdef int column
    memset(place, 0, sizeof(Place))
    place.kind, place.ledge = LEDGE, NOWHERE
    place.left, place.right, place.y = stretch.first * PITCH, stretch.last * PITCH, stretch.ground
    place.open_left, place.open_right = stretch.is_open[0], stretch.is_open[1]
    for column in range(stretch.first, stretch.last + 1):
        place.shapes[column] = stretch.places[column].shapes


cdef void add_seats(const Scene* scene, Array* seats, const Place* ledge, int stretch) noexcept nogil:
    """Keep the shapes on which the circle fits, and cut the ledge wherever none slides on to the next column."""
    cdef Platform clear[MAX_SPANS]
    cdef Place seat = ledge[0]
    cdef int first = column_of(ledge, ledge.left), last = column_of(ledge, ledge.right), start = first
    cdef int shape, i, column
    seat.kind, seat.ledge = SEAT, stretch
    memset(seat.shapes, 0, COLUMNS)
    for shape in range(SHAPES):
        for i in range(
            clear_spans(scene.boxes, scene.box_count, ledge.left, ledge.right, ledge.y - height_of(shape), False, clear)
        ):
            for column in range(<int>ceil(clear[i].left / PITCH), <int>(clear[i].right / PITCH) + 1):
                seat.shapes[column] |= ledge.shapes[column] & 1 << shape
    for column in range(first, last + 1):
        if column < last and seat.shapes[column] & seat.shapes[column + 1]:
            continue
        if seat.shapes[column]:
            seat.left, seat.right = start * PITCH, column * PITCH
            seat.open_left, seat.open_right = ledge.open_left and start == first, ledge.open_right and column == last
            add_place(seats, &seat)
        start = column + 1


cdef bint find_places(Layout* layout, Footing footing) noexcept nogil:
    cdef Array places = empty_array()
    cdef Place place
    cdef int i
    for i in range(layout.scene.platform_count):
        read_platform(&layout.scene.platforms[i], &place)
        add_place(&places, &place)
    layout.first_seat = places.count
    for i in range(footing.n_stretches):
        read_stretch(&footing.stretches[i], &place)
        add_seats(layout.scene, &places, &place, i)
    layout.first_ledge = places.count
    for i in range(footing.n_stretches):
        read_stretch(&footing.stretches[i], &place)
        add_place(&places, &place)
    layout.places, layout.place_count = <Place*>places.items, places.count
    for i in range(layout.first_seat, layout.first_ledge):
        layout.places[i].ledge += layout.first_ledge
    return not places.failed
