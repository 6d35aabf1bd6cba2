"""Assembles the extended rectangle graph: nodes where moves begin and end or diamonds are, and slides between."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport MAX_DIAMONDS, RECTANGLE_AREA
from gfcore_ext.graphs.grid cimport Box, Grid, Span, band_at, box_is_free, pixel, run_from
from gfcore_ext.graphs.rectangle.flight cimport Diamonds
from gfcore_ext.graphs.rectangle.footing cimport (
    COLUMNS, FLAT, PITCH, SHAPES, SQUARE, TALL, Footing, Stretch, half_width, height_of, squarest, touches,
)
from gfcore_ext.graphs.rectangle.moves cimport SLIDE, Move, Moves, find_drops, find_leaps, find_tip

cpdef enum:
    SLIDING_SPEED = 200  # px/s: a mean, for costs

cdef enum:
    GAP_CLEARANCE = 4
    DEEPEST_START = 48  # a start inside the floor or a wall is pushed out of it


@cython.final
cdef class GraphBuilder:
    """A graph under construction."""

    cdef Footing footing
    cdef Diamonds diamonds
    cdef int32_t* node_of_place  # 0, which is the start's number, where there is none
    cdef ExtendedNode* nodes
    cdef int n_nodes
    cdef Array edges  # of ExtendedEdge

    def __cinit__(self, Footing footing not None):
        cdef int i, n_standing = 0
        self.footing = footing
        for i in range(footing.n_stretches):
            n_standing += footing.stretches[i].last - footing.stretches[i].first + 1
        self.node_of_place = <int32_t*>calloc(footing.field.grid.n_bands * COLUMNS, sizeof(int32_t))
        self.nodes = <ExtendedNode*>calloc(1 + n_standing, sizeof(ExtendedNode))
        if self.node_of_place == NULL or self.nodes == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.node_of_place)
        free(self.nodes)
        array_free(&self.edges)

    cdef int32_t* row_of(self, int stretch) noexcept nogil:
        return self.node_of_place + (self.footing.stretches[stretch].places - self.footing.places)

    cdef int node_at(self, int stretch, int column) noexcept nogil:
        cdef int32_t* number = self.row_of(stretch) + column
        cdef ExtendedNode* node
        if not number[0]:
            number[0], node = self.n_nodes, self.nodes + self.n_nodes
            node.x, node.y, node.stretch = column * PITCH, self.footing.stretches[stretch].ground - 1, stretch
            self.n_nodes += 1
        return number[0]

    cdef void add_edge(self, int source, Move move) noexcept nogil:
        cdef ExtendedEdge* edge = <ExtendedEdge*>array_append(&self.edges, sizeof(ExtendedEdge))
        if edge == NULL:
            return
        memset(edge, 0, sizeof(ExtendedEdge))  # the padding too, so that equal graphs have equal bytes
        edge.source, edge.target = source, self.node_at(move.target, move.target_column)
        edge.cost, edge.diamonds = move.seconds, move.diamonds
        edge.speed, edge.kind, edge.height = move.speed, move.kind, height_of(move.shape)

    cdef void flush(self, int stretch, Moves* moves) noexcept nogil:
        cdef Move move
        for move in moves.items[:moves.count]:
            self.add_edge(self.node_at(stretch, move.column) if stretch >= 0 else 0, move)
        moves.count = 0

    cdef void add_start(self, int x, int y) noexcept nogil:
        cdef int bottom = y + height_of(SQUARE) // 2, depth, way, dx, dy
        cdef Moves moves
        moves.count = 0
        self.nodes[0].x, self.nodes[0].y, self.nodes[0].stretch = x, bottom - 1, -1
        self.n_nodes = 1
        for depth in range(DEEPEST_START // PITCH + 1):
            for way in range(9):
                dx, dy = ((way + 1) % 3 - 1) * depth * PITCH, (way // 3 - 1) * depth * PITCH
                if not moves.count:
                    find_drops(self.footing, &self.diamonds, SQUARE, x + dx, bottom + dy, &moves)
        self.flush(-1, &moves)

    cdef void add_diamond(self, int stretch, int diamond) noexcept nogil:
        """Put it on the stretch's nearest place from which some shape touches it."""
        cdef const Stretch* span = self.footing.stretches + stretch
        cdef double x = self.diamonds.x[diamond], y = self.diamonds.y[diamond]
        cdef int nearest = min(max(pixel(x / PITCH + 0.5), span.first), span.last), offset, column, shape, shapes
        cdef ExtendedNode* node
        if not touches(TALL, x, span.ground, x, y):
            return
        for offset in range(4 * (half_width(FLAT) // PITCH + 8)):
            column = nearest + (offset // 2 if offset & 1 else -(offset // 2))
            if not span.first <= column <= span.last:
                continue
            shapes = 0
            for shape in range(SHAPES):
                shapes |= touches(shape, column * PITCH, span.ground, x, y) << shape
            shapes &= span.places[column].shapes
            if shapes:
                node = self.nodes + self.node_at(stretch, column)
                node.diamonds |= bit(diamond)
                node.height = max(node.height, height_of(squarest(shapes)))
                return

    cdef void add_gap_drops(self, int stretch) noexcept nogil:
        """Through each gap that the stretch bridges, in the widest shape that passes."""
        cdef const Grid* grid = &self.footing.field.grid
        cdef const Stretch* span = self.footing.stretches + stretch
        cdef const Span* gap = run_from(grid, band_at(grid, span.ground), span.first * PITCH)
        cdef int shape, middle, width, top
        cdef Box room
        cdef Moves moves
        moves.count = 0
        while gap.left <= span.last * PITCH:
            middle = (gap.left + gap.right + 1) // 2
            width = gap.right - gap.left + 1
            # It must be narrow enough to sink before the roof stops it, and can finish morphing after that.
            top = span.ground - RECTANGLE_AREA // width + PITCH
            room = Box(gap.left - PITCH, top, gap.right + PITCH, span.ground - 1)
            if span.first * PITCH <= middle <= span.last * PITCH and box_is_free(grid, room):
                for shape in range(SQUARE, SHAPES):
                    if 2 * half_width(shape) + GAP_CLEARANCE <= width:
                        find_drops(self.footing, &self.diamonds, shape, middle, span.ground + 48, &moves)
                self.flush(stretch, &moves)
            gap += 1

    cdef void add_moves(self, int stretch) noexcept nogil:
        cdef int side, other
        cdef Moves moves
        moves.count = 0
        for side in range(-1, 2, 2):
            for other in range(self.footing.n_stretches):
                find_tip(self.footing, stretch, other, side, &moves)
            find_leaps(self.footing, &self.diamonds, stretch, side, &moves)
            self.flush(stretch, &moves)
        self.add_gap_drops(stretch)

    cdef void add_slides(self, int stretch) noexcept nogil:
        """Join neighbouring nodes, after adding one wherever no single shape would pass between two."""
        cdef const Stretch* span = self.footing.stretches + stretch
        cdef const int32_t* row = self.row_of(stretch)
        cdef int previous = span.first, column, shapes = span.places[span.first].shapes
        cdef Move move = Move(SLIDE, 0, 0, 0, stretch, 0, 0, 0)
        self.node_at(stretch, span.first)
        for column in range(span.first + 1, span.last + 1):
            shapes &= span.places[column].shapes
            if row[column] or column == span.last or not shapes & span.places[column + 1].shapes:
                move.shape, move.seconds = squarest(shapes), <double>(column - previous) * PITCH / SLIDING_SPEED
                move.target_column = column
                self.add_edge(row[previous], move)
                move.target_column = previous
                self.add_edge(row[column], move)
                previous, shapes = column, span.places[column].shapes

    cdef void build(self, int x, int y) noexcept nogil:
        cdef int stretch, diamond
        self.add_start(x, y)
        for stretch in range(self.footing.n_stretches):
            for diamond in range(self.diamonds.count):
                self.add_diamond(stretch, diamond)
            self.add_moves(stretch)
        for stretch in range(self.footing.n_stretches):
            self.add_slides(stretch)


def build(Footing footing not None, start, diamonds):
    """The node and edge records of a level. Node 0 is the start."""
    cdef GraphBuilder builder = GraphBuilder.__new__(GraphBuilder, footing)
    cdef double x, y
    for x, y in diamonds:
        if builder.diamonds.count == MAX_DIAMONDS:
            raise ValueError(f"a graph holds at most {MAX_DIAMONDS} diamonds")
        builder.diamonds.x[builder.diamonds.count], builder.diamonds.y[builder.diamonds.count] = pixel(x), pixel(y)
        builder.diamonds.count += 1
    x, y = start
    with nogil:
        builder.build(pixel(x), pixel(y))
    if builder.edges.failed:
        raise MemoryError
    return (
        PyBytes_FromStringAndSize(<char*>builder.nodes, builder.n_nodes * sizeof(ExtendedNode)),
        PyBytes_FromStringAndSize(<char*>builder.edges.items, builder.edges.count * sizeof(ExtendedEdge)),
    )
