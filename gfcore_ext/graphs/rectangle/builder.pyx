"""Lays the model out as the extended graph: nodes where moves begin and end or diamonds are, and slides between."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport RECTANGLE_SIDE
from gfcore_ext.graphs.rectangle.footing cimport (
    COLUMNS, NOWHERE, PITCH, Footing, Stretch, height_of, nearest_column, squarest,
)
from gfcore_ext.graphs.rectangle.model cimport Pickup, RectangleModel
from gfcore_ext.graphs.rectangle.moves cimport SLIDE, Move, usual_cost

cpdef enum:
    SLIDING_SPEED = 200  # px/s: a mean, for costs

cdef enum:
    LANDING_PITCH = 16  # px: flights that end this close together share a node


@cython.final
cdef class GraphBuilder:
    """A graph under construction."""

    cdef Footing footing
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

    cdef int node_at(self, int stretch, double x) noexcept nogil:
        cdef int column = nearest_column(self.footing.stretches + stretch, x)
        cdef int32_t* number = self.row_of(stretch) + column
        cdef ExtendedNode* node
        if not number[0]:
            number[0], node = self.n_nodes, self.nodes + self.n_nodes
            node.x, node.y, node.stretch = column * PITCH, self.footing.stretches[stretch].ground - 1, stretch
            self.n_nodes += 1
        return number[0]

    cdef void add_edge(self, int source, int target, const Move* move, double cost) noexcept nogil:
        cdef ExtendedEdge* edge = <ExtendedEdge*>array_append(&self.edges, sizeof(ExtendedEdge))
        if edge == NULL:
            return
        memset(edge, 0, sizeof(ExtendedEdge))  # the padding too, so that equal graphs have equal bytes
        edge.source, edge.target, edge.cost, edge.diamonds = source, target, cost, move.diamonds
        edge.speed, edge.kind, edge.height = move.speed, move.kind, <uint8_t>move.height

    cdef void add_move(self, const Move* move) noexcept nogil:
        cdef int source = 0 if move.source == NOWHERE else self.node_at(move.source, move.x)
        cdef int landing_x = <int>(move.landing_x / LANDING_PITCH + 0.5) * LANDING_PITCH
        self.add_edge(source, self.node_at(move.target, landing_x), move, usual_cost(move))

    cdef void add_pickup(self, const Pickup* pickup) noexcept nogil:
        cdef ExtendedNode* node = self.nodes + self.node_at(pickup.stretch, pickup.x)
        node.diamonds |= bit(pickup.diamond)
        node.height = max(node.height, <uint8_t>pickup.height)

    cdef void add_slides(self, int stretch) noexcept nogil:
        """Join neighbouring nodes, after adding one wherever no single shape would pass between two."""
        cdef const Stretch* span = self.footing.stretches + stretch
        cdef const int32_t* row = self.row_of(stretch)
        cdef int previous = span.first, column, shapes = span.places[span.first].shapes
        cdef double seconds
        cdef Move slide
        slide.kind, slide.speed, slide.diamonds = SLIDE, 0, 0
        self.node_at(stretch, span.first * PITCH)
        for column in range(span.first + 1, span.last + 1):
            shapes &= span.places[column].shapes
            if row[column] or column == span.last or not shapes & span.places[column + 1].shapes:
                slide.height, seconds = height_of(squarest(shapes)), <double>(column - previous) * PITCH / SLIDING_SPEED
                self.add_edge(row[previous], self.node_at(stretch, column * PITCH), &slide, seconds)
                self.add_edge(row[column], row[previous], &slide, seconds)
                previous, shapes = column, span.places[column].shapes

    cdef void build(self, RectangleModel model) noexcept nogil:
        cdef int index
        self.nodes[0].x, self.nodes[0].y = model.start_x, model.start_y + RECTANGLE_SIDE // 2 - 1
        self.nodes[0].stretch, self.n_nodes = NOWHERE, 1
        for index in range(model.n_moves):
            self.add_move(model.moves + index)
        for index in range(model.n_pickups):
            self.add_pickup(model.pickups + index)
        for index in range(self.footing.n_stretches):
            self.add_slides(index)


def build(RectangleModel model not None):
    """The node and edge records of a level. Node 0 is the start."""
    cdef GraphBuilder builder = GraphBuilder.__new__(GraphBuilder, model.footing)
    with nogil:
        builder.build(model)
    if builder.edges.failed:
        raise MemoryError
    return (
        PyBytes_FromStringAndSize(<char*>builder.nodes, builder.n_nodes * sizeof(ExtendedNode)),
        PyBytes_FromStringAndSize(<char*>builder.edges.items, builder.edges.count * sizeof(ExtendedEdge)),
    )
