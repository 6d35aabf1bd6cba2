"""The rectangle's graph, by the rules of Fischer's thesis (2015), chapter 3.

It is a visibility graph: ledges, the ground below them and diamonds are joined wherever one of three shapes fits along
the straight line between them.
"""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.object cimport PyObject
from libc.math cimport sqrt
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memmove, memset

from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport MAX_DIAMONDS, MIN_SIDE, RECTANGLE_SIDE
from gfcore_ext.graphs.adjacency cimport Records, borrow_records
from gfcore_ext.graphs.grid cimport (
    Band, Box, Grid, Line, OccupancyGrid, Span, band_at, box_is_free, is_free, landing, line_between, line_columns,
    pixel, run_from,
)

cdef enum:
    LOW_DIAMOND = 79     # one no higher than this above the ground is taken in passing
    WIDEST_GAP = 200
    GAP_FOOTING = 5      # an edge over a gap needs more ground than this
    HIGHEST_DIAMOND = 199
    HIGHEST_STEP = 75
    DIAGONAL_WIDTH = 99  # one less than the square, as in the author's program
    SHORT_DIAGONAL = 150


cdef struct Spot:  # a node while it is being linked
    int x
    int y
    uint64_t diamonds
    bint leads_to_fall
    bint cut_off
    bint has_way_in
    bint has_way_out


cdef struct Point:
    int x
    int y


@cython.final
cdef class GraphBuilder:
    """A graph under construction."""

    cdef OccupancyGrid occupancy
    cdef Spot* spots
    cdef int n_spots
    cdef Array edges  # of RectangleEdge
    cdef Point start
    cdef Point diamonds[MAX_DIAMONDS]
    cdef int n_diamonds

    def __cinit__(self, OccupancyGrid occupancy not None, Py_ssize_t other_spots):
        self.occupancy = occupancy
        self.spots = <Spot*>calloc(1 + 4 * occupancy.n_boxes + max(other_spots, 0), sizeof(Spot))
        if self.spots == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.spots)
        array_free(&self.edges)

    # Nodes

    cdef void add_spot(self, int x, int y, uint64_t diamonds) noexcept nogil:
        self.spots[self.n_spots] = Spot(
            x=x, y=y, diamonds=diamonds, leads_to_fall=False, cut_off=False, has_way_in=False, has_way_out=False
        )
        self.n_spots += 1

    cdef void add_spot_if_new(self, int x, int y) noexcept nogil:
        cdef int i
        for i in range(self.n_spots):
            if (self.spots[i].x == x) & (self.spots[i].y == y):
                return
        self.add_spot(x, y, 0)

    cdef void add_corner(self, int column, int outside, int top) noexcept nogil:
        """An obstacle's top corner is a ledge to fall from, the foot of a wall, or neither."""
        cdef const Grid* grid = &self.occupancy.grid
        cdef int free_beside = is_free(grid, outside, top - 1) + is_free(grid, outside, top)
        if not is_free(grid, column, top - 1):
            return
        if free_beside == 2:
            self.add_spot(outside, top - 1, 0)
            self.add_spot_if_new(outside, landing(grid, outside, top - 1))
        elif free_beside == 0:
            self.add_spot_if_new(column, top - 1)

    cdef void place_spots(self) noexcept nogil:
        cdef const Grid* grid = &self.occupancy.grid
        cdef int i, ground
        cdef Box box
        cdef Point diamond
        self.add_spot(self.start.x, landing(grid, self.start.x, self.start.y), 0)
        for box in self.occupancy.boxes[:self.occupancy.n_boxes]:
            self.add_corner(box.left, box.left - 1, box.top)
            self.add_corner(box.right, box.right + 1, box.top)
        for i in range(self.n_diamonds):
            diamond = self.diamonds[i]
            ground = landing(grid, diamond.x, diamond.y)
            if ground - diamond.y <= LOW_DIAMOND:
                self.add_spot(diamond.x, ground, bit(i))
            else:
                self.add_spot(diamond.x, diamond.y, bit(i))
                self.add_spot(diamond.x, ground, 0)

    cdef void mark_fall(self, Spot* spot) noexcept nogil:
        cdef Spot* below
        for below in self.spots[:self.n_spots]:
            if (below.x == spot.x) & (below.y > spot.y):
                if shape_in_column(&self.occupancy.grid, spot.x, spot.y, below.y - 1):
                    spot.leads_to_fall = True
                    return

    # Edges

    cdef void add_edge(self, int source, int target, int shape) noexcept nogil:
        cdef RectangleEdge* edge = <RectangleEdge*>array_append(&self.edges, sizeof(RectangleEdge))
        cdef int dx = self.spots[target].x - self.spots[source].x, dy = self.spots[target].y - self.spots[source].y
        if edge == NULL:
            return
        memset(edge, 0, sizeof(RectangleEdge))  # the padding too, so that equal graphs have equal bytes
        edge.source, edge.target, edge.cost = source, target, <int>sqrt(dx * dx + dy * dy)
        edge.shape, edge.direction = shape, direction_of(dx, dy)
        self.spots[source].has_way_out = self.spots[target].has_way_in = True

    cdef void link_from(self, int source) noexcept nogil:
        cdef const Grid* grid = &self.occupancy.grid
        cdef Spot a = self.spots[source]
        cdef const Spot* b
        cdef int shape
        cdef int target
        for target in range(self.n_spots):
            b = self.spots + target
            if b.y == a.y:
                shape = shape_along_row(grid, a.y, a.x, b.x)
            elif b.x == a.x:
                shape = shape_up_or_down(grid, &a, b)
            elif (b.y < a.y) | (a.diamonds != 0) | ((b.diamonds != 0) & (not b.cut_off)):
                continue
            elif a.leads_to_fall and b.leads_to_fall and not b.cut_off and is_short(&a, b):
                continue
            else:
                shape = shape_on_diagonal(grid, &a, b)
            if shape:
                self.add_edge(source, target, shape)

    cdef void link_if_diagonal(self, int source, int target) noexcept nogil:
        cdef const Spot* a = self.spots + source
        cdef const Spot* b = self.spots + target
        if a.x != b.x and a.y < b.y and shape_on_diagonal(&self.occupancy.grid, a, b):
            self.add_edge(source, target, SQUARE)

    cdef void link_cut_off_diamonds(self) noexcept nogil:
        """Diagonals avoid diamond nodes, except for one that would have no way in, or no way out."""
        cdef Py_ssize_t n_sorted = self.edges.count
        cdef int diamond, other
        cdef bint has_way_out
        for diamond in range(self.n_spots):
            if not self.spots[diamond].diamonds:
                continue
            self.spots[diamond].cut_off = not self.spots[diamond].has_way_in
            has_way_out = self.spots[diamond].has_way_out
            for other in range(self.n_spots if self.spots[diamond].cut_off or not has_way_out else 0):
                if self.spots[diamond].cut_off and not self.spots[other].diamonds:
                    self.link_if_diagonal(other, diamond)
                if not has_way_out and not self.spots[other].diamonds:
                    self.link_if_diagonal(diamond, other)
        if self.edges.count > n_sorted:
            insertion_sort(<RectangleEdge*>self.edges.items, n_sorted, self.edges.count)

    cdef void build(self) noexcept nogil:
        cdef int i
        self.place_spots()
        for i in range(self.n_spots):
            self.mark_fall(self.spots + i)
        for i in range(self.n_spots):
            self.link_from(i)
        self.link_cut_off_diamonds()

    cdef tuple records(self, int first_spot):
        if self.edges.failed:
            raise MemoryError
        cdef bytes nodes = PyBytes_FromStringAndSize(NULL, (self.n_spots - first_spot) * sizeof(RectangleNode))
        cdef RectangleNode* node = <RectangleNode*><char*>nodes
        cdef Spot* spot
        memset(node, 0, len(nodes))
        for spot in self.spots[first_spot:self.n_spots]:
            node.x, node.y, node.diamonds = spot.x, spot.y, spot.diamonds
            node.leads_to_fall, node.cut_off = spot.leads_to_fall, spot.cut_off
            node += 1
        return nodes, PyBytes_FromStringAndSize(<char*>self.edges.items, self.edges.count * sizeof(RectangleEdge))


cdef inline bint is_short(const Spot* a, const Spot* b) noexcept nogil:
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y) < SHORT_DIAGONAL * SHORT_DIAGONAL


cdef inline Direction direction_of(int dx, int dy) noexcept nogil:
    if dy == 0:
        return RIGHT if dx > 0 else LEFT
    if dx == 0:
        return DOWN if dy > 0 else UP
    return DOWN_RIGHT if dx > 0 else DOWN_LEFT


cdef int widest_gap(const Grid* grid, int y, int left, int right) noexcept nogil:
    cdef const Span* run = run_from(grid, band_at(grid, y), left)
    cdef int widest = 0
    while run.left <= right:
        widest = max(widest, min(<int>run.right, right) - max(<int>run.left, left) + 1)
        run += 1
    return widest


cdef int shape_along_row(const Grid* grid, int y, int from_x, int to_x) noexcept nogil:
    cdef int left = min(from_x, to_x + 1), right = max(from_x, to_x - 1), gap
    if from_x == to_x or not box_is_free(grid, Box(left, y - MIN_SIDE + 1, right, y)):
        return NO_SHAPE
    gap = widest_gap(grid, y + 1, left, right)
    if gap > WIDEST_GAP or (gap > 0 and gap + GAP_FOOTING >= abs(to_x - from_x)):
        return NO_SHAPE
    return SQUARE if box_is_free(grid, Box(left, y - RECTANGLE_SIDE + 1, right, y - MIN_SIDE)) else FLAT


cdef int shape_in_column(const Grid* grid, int x, int top, int bottom) noexcept nogil:
    """The widest shape that fits these rows with one of its sides on column x."""
    cdef const Band* band = band_at(grid, top)
    cdef const Span* run = run_from(grid, band, x)
    cdef int left = run.left, right = run.right, width
    while left <= min(x, right) and band.bottom < bottom:
        band += 1
        run = run_from(grid, band, x)
        left, right = max(left, <int>run.left), min(right, <int>run.right)
    width = max(x - left, right - x) + 1 if left <= x <= right else 0
    return SQUARE if width >= RECTANGLE_SIDE else TALL if width >= MIN_SIDE else NO_SHAPE


cdef int shape_up_or_down(const Grid* grid, const Spot* a, const Spot* b) noexcept nogil:
    cdef int rise = a.y - b.y
    if rise < 0:
        return shape_in_column(grid, a.x, a.y, b.y - 1)
    if rise > (HIGHEST_DIAMOND if b.diamonds else HIGHEST_STEP):
        return NO_SHAPE
    cdef int shape = shape_in_column(grid, a.x, b.y + 1, a.y)
    return TALL if shape and rise > RECTANGLE_SIDE else shape


cdef inline bint is_wide_around(const Grid* grid, const Band* band, Span columns) noexcept nogil:
    cdef const Span* run = run_from(grid, band, columns.right)
    return (run.left <= columns.left) & (run.right - run.left + 1 >= DIAGONAL_WIDTH)


cdef inline int shape_on_diagonal(const Grid* grid, const Spot* a, const Spot* b) noexcept nogil:
    """Within a band the line's pixels fill a span of columns, so one look-up a band stands for them all."""
    cdef Line line = line_between(a.x, a.y, b.x, b.y)
    cdef const Band* band = band_at(grid, a.y)
    cdef int first = 0, last
    while True:
        last = min(max(band.bottom - a.y, first), line.dy)
        if not is_wide_around(grid, band, line_columns(line, first, last)):
            return NO_SHAPE
        if last == line.dy:
            return SQUARE
        first = last + 1
        band += 1


cdef void insertion_sort(RectangleEdge* edges, Py_ssize_t n_sorted, Py_ssize_t count) noexcept nogil:
    """Move the few edges after the first `n_sorted` to their places by source, then target."""
    cdef RectangleEdge edge
    cdef Py_ssize_t i, place
    for i in range(n_sorted, count):
        memcpy(&edge, edges + i, sizeof(RectangleEdge))
        place = i
        while place > 0 and (edges[place - 1].source - edge.source or edges[place - 1].target - edge.target) > 0:
            place -= 1
        memmove(edges + place + 1, edges + place, (i - place) * sizeof(RectangleEdge))
        memcpy(edges + place, &edge, sizeof(RectangleEdge))


def build(list levels not None):
    """The node and edge records for each (grid, start, diamonds), all built in one release of the GIL."""
    cdef GraphBuilder builder
    cdef list builders = [read_level(occupancy, start, tuple(diamonds)) for occupancy, start, diamonds in levels]
    cdef Py_ssize_t i, count = len(builders)
    cdef PyObject** items = <PyObject**>calloc(count + 1, sizeof(PyObject*))  # borrowed from the list
    if items == NULL:
        raise MemoryError
    for i in range(count):
        items[i] = <PyObject*>builders[i]
    with nogil:
        for i in range(count):
            (<GraphBuilder>items[i]).build()
    free(items)
    return [builder.records(0) for builder in builders]


cdef GraphBuilder read_level(OccupancyGrid occupancy, start, tuple diamonds):
    cdef double x, y
    if len(diamonds) > MAX_DIAMONDS:
        raise ValueError(f"a graph holds at most {MAX_DIAMONDS} diamonds")
    cdef GraphBuilder builder = GraphBuilder.__new__(GraphBuilder, occupancy, 2 * len(diamonds))
    x, y = start
    builder.start = Point(pixel(x), pixel(y))
    for x, y in diamonds:
        builder.diamonds[builder.n_diamonds] = Point(pixel(x), pixel(y))
        builder.n_diamonds += 1
    return builder


def join(OccupancyGrid occupancy not None, nodes, double x, double y):
    """The records of a start on the ground below (x, y), and of its edges to the graph with these `nodes`."""
    cdef Py_buffer view
    cdef Records records = borrow_records(nodes, &view, sizeof(RectangleNode))
    cdef RectangleNode node
    cdef GraphBuilder builder
    cdef Py_ssize_t i
    cdef int column = pixel(x), ground = landing(&occupancy.grid, column, pixel(y))
    cdef uint64_t underfoot = 0
    try:
        builder = GraphBuilder.__new__(GraphBuilder, occupancy, records.count)
        for i in range(records.count):
            memcpy(&node, records.data + i * records.stride, sizeof(RectangleNode))
            builder.add_spot(pixel(node.x), pixel(node.y), node.diamonds)
            builder.spots[i].leads_to_fall, builder.spots[i].cut_off = node.leads_to_fall != 0, node.cut_off != 0
            if node.x == column and node.y == ground:
                underfoot |= node.diamonds
    finally:
        PyBuffer_Release(&view)
    builder.add_spot(column, ground, 0)
    builder.link_from(records.count)
    builder.spots[records.count].diamonds = underfoot  # no edge joins two nodes on one spot
    return builder.records(records.count)
