"""Finds the rectangle's ledges, and the seats that it offers the circle along them."""

from libc.math cimport ceil, fabs, floor
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport ARENA_BOTTOM, ARENA_TOP, CIRCLE_RADIUS
from gfcore_ext.graphs.circle.platforms cimport MAX_SPANS, Platform, clear_spans

cdef double SEAM = 2  # tops this near in height are one surface
cdef double CRACK = 16  # and so are tops this near sideways
cdef double SURE_REACH = 27  # a diamond's corners are 35 px from its centre
cdef double HEADROOM = 3  # a morph may overshoot the wanted height
cdef double WALL_SLACK = 16  # between a place's last column and where a wall stops the character


cdef const Box* obstruction(const Layout* layout, double x, double y, double height) noexcept nogil:
    cdef double across = half_width(height) - 0.5, up = height / 2 - 0.5
    cdef const Box* box
    cdef int i
    for i in range(layout.box_count):
        box = &layout.boxes[i]
        if box.top < y + up - SEAM and box.bottom > y - up and box.left < x + across and box.right > x - across:
            return box
    return NULL


cdef uint64_t covered_diamonds(const Layout* layout, double x, double y, double height) noexcept nogil:
    cdef double across = half_width(height), dx, dy
    cdef uint64_t covered = 0
    cdef int i
    for i in range(layout.scene.diamond_count):
        dx = max(fabs(layout.scene.diamonds[i].x - x) - across, 0.0)
        dy = max(fabs(layout.scene.diamonds[i].y - y) - height / 2, 0.0)
        if dx + dy < SURE_REACH:
            covered |= bit(i)
    return covered


cdef int place_below(const Layout* layout, PlaceKind kind, double x, double y) noexcept nogil:
    cdef int i, highest = NOWHERE
    cdef const Place* place
    for i in range(
        layout.first_ledge if kind == LEDGE else 0, layout.place_count if kind == LEDGE else layout.first_seat
    ):
        place = &layout.places[i]
        if (
            place.y >= y
            and x >= place.left - (2 if place.open_left else WALL_SLACK)
            and x <= place.right + (2 if place.open_right else WALL_SLACK)
            and (highest == NOWHERE or place.y < layout.places[highest].y)
        ):
            highest = i
    return highest


cdef int seat_at(const Layout* layout, int ledge, double x) noexcept nogil:
    cdef int i, nearest = NOWHERE
    cdef double miss, least = 64  # the circle need not be over the rectangle's centre
    for i in range(layout.first_seat, layout.first_ledge):
        miss = max(layout.places[i].left - x, x - layout.places[i].right)
        if layout.places[i].ledge == ledge and miss < least:
            nearest, least = i, miss
    return nearest


cdef void add_runs(Array* places, const Place* whole) noexcept nogil:
    """Cut `whole` wherever no shape can slide from one column to the next."""
    cdef int first = column_of(whole, whole.left), last = column_of(whole, whole.right), start = first, column
    cdef Place* run
    for column in range(first, last + 1):
        if column < last and whole.shapes[column] & whole.shapes[column + 1]:
            continue
        run = <Place*>array_append(places, sizeof(Place)) if whole.shapes[column] else NULL
        if run:
            run[0] = whole[0]
            run.left, run.right = start * COLUMN_WIDTH, column * COLUMN_WIDTH
            run.open_left, run.open_right = whole.open_left and start == first, whole.open_right and column == last
        start = column + 1


cdef bint widen(const Layout* layout, int index, Box* surface) noexcept nogil:
    """The whole surface that a box's top is part of. False if an earlier box has given that surface already."""
    cdef const Box* box
    cdef int i = 0
    surface[0] = layout.boxes[index]
    while i < layout.box_count:
        box = &layout.boxes[i]
        i += 1
        if fabs(box.top - surface.top) > SEAM or box.left > surface.right + CRACK or box.right < surface.left - CRACK:
            continue
        if i - 1 < index and box.top == surface.top:
            return False
        if box.left < surface.left or box.right > surface.right:
            surface.left, surface.right = min(surface.left, box.left), max(surface.right, box.right)
            i = 0
    return True


cdef void add_ledges(const Layout* layout, Array* ledges, const Box* surface) noexcept nogil:
    cdef Place whole
    cdef double height, headroom
    cdef int column, shape
    memset(&whole, 0, sizeof(Place))
    whole.kind, whole.ledge, whole.y, whole.open_left, whole.open_right = LEDGE, NOWHERE, surface.top, True, True
    whole.left = clamp(ceil(surface.left / COLUMN_WIDTH), 0, COLUMNS - 1) * COLUMN_WIDTH
    whole.right = clamp(floor(surface.right / COLUMN_WIDTH), 0, COLUMNS - 1) * COLUMN_WIDTH
    if whole.left > whole.right:
        return
    for column in range(column_of(&whole, whole.left), column_of(&whole, whole.right) + 1):
        for shape in range(SHAPES):
            height = shape_height(shape)
            headroom = 0 if shape == FLAT else HEADROOM
            if not obstruction(layout, column * COLUMN_WIDTH, whole.y - height / 2 - headroom, height):
                whole.shapes[column] |= 1 << shape
    add_runs(ledges, &whole)


cdef void add_seats(const Layout* layout, Array* seats, const Place* ledge, int index) noexcept nogil:
    cdef Platform clear[MAX_SPANS]
    cdef Place whole = ledge[0]
    cdef double top
    cdef int shape, i, column
    whole.kind, whole.ledge = SEAT, index
    memset(whole.shapes, 0, COLUMNS)
    for shape in range(SHAPES):
        top = ledge.y - shape_height(shape)
        for i in range(
            clear_spans(layout.scene.boxes, layout.scene.box_count, ledge.left, ledge.right, top, False, clear)
        ):
            for column in range(<int>ceil(clear[i].left / COLUMN_WIDTH), <int>(clear[i].right / COLUMN_WIDTH) + 1):
                whole.shapes[column] |= ledge.shapes[column] & 1 << shape
    add_runs(seats, &whole)


cdef void add_platform(Array* places, const Platform* platform) noexcept nogil:
    cdef Place* place = <Place*>array_append(places, sizeof(Place))
    if place:
        memset(place, 0, sizeof(Place))
        place.kind, place.ledge = PLATFORM, NOWHERE
        place.left, place.right, place.y = platform.left, platform.right, platform.y + CIRCLE_RADIUS
        place.open_left, place.open_right = platform.open_left, platform.open_right


cdef bint find_places(Layout* layout) noexcept nogil:
    cdef Array places = empty_array(), ledges = empty_array()
    cdef Place* place
    cdef Box surface
    cdef int i
    for i in range(layout.box_count):
        if ARENA_TOP < layout.boxes[i].top <= ARENA_BOTTOM and widen(layout, i, &surface):
            add_ledges(layout, &ledges, &surface)
    for i in range(layout.scene.platform_count):
        add_platform(&places, &layout.scene.platforms[i])
    layout.first_seat = places.count
    for i in range(ledges.count):
        add_seats(layout, &places, <Place*>ledges.items + i, i)
    layout.first_ledge = places.count
    for i in range(ledges.count):
        place = <Place*>array_append(&places, sizeof(Place))
        if place:
            place[0] = (<Place*>ledges.items)[i]
    free(ledges.items)
    layout.places, layout.place_count = <Place*>places.items, places.count
    for i in range(layout.first_seat, layout.first_ledge):
        layout.places[i].ledge += layout.first_ledge
    return not (places.failed or ledges.failed)
