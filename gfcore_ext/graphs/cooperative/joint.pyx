"""The product of the two characters' graphs: a breadth-first walk over pairs of places, by compatible moves."""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FLAT_HEIGHT
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable, Span
from gfcore_ext.graphs.cooperative.moves cimport MAX_RECORDS, Move, move_cost, usual_cost
from gfcore_ext.graphs.cooperative.places cimport SEAT, Layout, Place, middle
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE

cdef enum:
    WAITS = -1
    # Moving together saves time and reaches nothing new, so a crowded graph can do without it.
    MAX_PAIRS = 400
    MAX_EDGES_WITH_PAIRS = 100000

cdef double OVERLAP = 0.3  # the share of the shorter of two simultaneous moves that is charged, as they may interfere


cdef struct Search:
    const Layout* layout
    const Move* moves
    const int* leaders
    const Span* spans
    bint at_start  # node 0 has the rectangle where the level starts it, so it can steer its first fall
    uint64_t wanted  # the diamonds that are still there
    double* costs  # of each group; infinite if it is not worth making
    int* numbers  # for each pair of places, its node; 0, which is the start's number, if it has none yet
    Array nodes, edges


cdef inline const Move* leader(const Search* search, int group) noexcept nogil:
    return &search.moves[search.leaders[group]]


cdef void drop_dominated(Search* search, int place) noexcept nogil:
    cdef int first = search.spans[place].group, last = search.spans[place + 1].group, group, other
    cdef const Move* move
    cdef const Move* rival
    for group in range(first, last):
        move = leader(search, group)
        if move.target == place and not move.diamonds & search.wanted:
            search.costs[group] = INFINITY
            continue
        for other in range(first, last):
            rival = leader(search, other)
            if (
                other != group
                and search.costs[other] <= search.costs[group]
                and rival.target == move.target
                and rival.helper in (NOWHERE, move.helper)
                and not move.diamonds & search.wanted & ~rival.diamonds
            ):
                search.costs[group] = INFINITY
                break


cdef void price_from(Search* search, int place, const JointNode* start, const double* penalties) noexcept nogil:
    """Price a place's groups from where the characters really are or, with no `start`, from its middle."""
    cdef const Move* move
    cdef int i
    for i in range(search.spans[place].group, search.spans[place + 1].group):
        search.costs[i] = INFINITY if start else usual_cost(search.layout, leader(search, i))
        search.costs[i] += penalties[search.leaders[i]]
    if start:
        for i in range(search.spans[place].move, search.spans[place + 1].move):
            move = &search.moves[i]
            search.costs[move.group] = min(
                search.costs[move.group], move_cost(search.layout, move, start.x, start.rectangle_x) + penalties[i]
            )
    drop_dominated(search, place)


cdef JointNode* add_node(Search* search, int circle, int rectangle) noexcept nogil:
    cdef JointNode* node = <JointNode*>array_append(&search.nodes, sizeof(JointNode))
    if node:
        memset(node, 0, sizeof(JointNode))
        node.circle_place, node.rectangle_place = circle, rectangle
        node.riding = circle >= search.layout.first_seat
    return node


cdef int node_for(Search* search, int circle, int rectangle) noexcept nogil:
    cdef const Layout* layout = search.layout
    cdef const Place* place = &layout.places[circle]
    cdef const Place* ledge = &layout.places[rectangle]
    cdef int* number = &search.numbers[<Py_ssize_t>(rectangle - layout.first_ledge) * layout.first_ledge + circle]
    cdef JointNode* node = NULL if number[0] else add_node(search, circle, rectangle)
    if node:
        number[0] = search.nodes.count - 1
        node.x, node.y = middle(place), place.y - CIRCLE_RADIUS - node.riding * FLAT_HEIGHT
        node.rectangle_x, node.rectangle_y = middle(place if node.riding else ledge), ledge.y - FLAT_HEIGHT / 2
    return number[0]


cdef void add_edge(Search* search, int source, int circle_group, int rectangle_group) noexcept nogil:
    cdef JointNode node = (<JointNode*>search.nodes.items)[source]
    cdef JointEdge edge = JointEdge(
        source=source, target=0, cost=0, diamonds=0, circle_move=WAITS, rectangle_move=WAITS
    )
    cdef const Move* move
    cdef double cost
    if circle_group != WAITS:
        move = leader(search, circle_group)
        node.circle_place = move.target
        if search.layout.places[move.target].kind == SEAT:
            node.rectangle_place = search.layout.places[move.target].ledge
        edge.circle_move, edge.diamonds = search.leaders[circle_group], move.diamonds
        edge.cost = search.costs[circle_group]
    if rectangle_group != WAITS:
        move, cost = leader(search, rectangle_group), search.costs[rectangle_group]
        node.rectangle_place = move.target
        edge.rectangle_move, edge.diamonds = search.leaders[rectangle_group], edge.diamonds | move.diamonds
        edge.cost = max(edge.cost, cost) + OVERLAP * min(edge.cost, cost)
    edge.diamonds &= search.wanted
    edge.target = node_for(search, node.circle_place, node.rectangle_place)
    cdef JointEdge* slot = <JointEdge*>array_append(&search.edges, sizeof(JointEdge))
    if slot:
        slot[0] = edge
    search.edges.failed |= search.edges.count > MAX_RECORDS


cdef void expand(Search* search, int source) noexcept nogil:
    """Add the compatible pairs. A move that needs help goes only with a partner that waits in the right place."""
    cdef JointNode node = (<JointNode*>search.nodes.items)[source]
    cdef const Span* circle = &search.spans[node.circle_place]
    cdef const Span* rectangle = &search.spans[node.rectangle_place]
    cdef const Place* target
    cdef int group, other, pairs = 0 if search.edges.count < MAX_EDGES_WITH_PAIRS else MAX_PAIRS
    for group in range(circle[0].group, circle[1].group):
        if search.costs[group] == INFINITY:
            continue
        target = &search.layout.places[leader(search, group).target]
        if node.riding or target.kind != SEAT or target.ledge == node.rectangle_place:
            add_edge(search, source, group, WAITS)
        if node.riding or target.kind == SEAT:
            continue
        for other in range(rectangle[0].group, rectangle[1].group):
            if pairs < MAX_PAIRS and search.costs[other] < INFINITY and leader(search, other).helper == NOWHERE:
                add_edge(search, source, group, other)
                pairs += 1
    if not node.riding:
        for other in range(rectangle[0].group, rectangle[1].group):
            if search.costs[other] < INFINITY and leader(search, other).helper in (NOWHERE, node.circle_place):
                add_edge(search, source, WAITS, other)


cdef void add_first_falls(Search* search, const double* penalties) noexcept nogil:
    cdef const Span* falls = &search.spans[search.layout.place_count]
    cdef int ledge = (<JointNode*>search.nodes.items)[0].rectangle_place, group
    cdef const Move* move
    price_from(search, search.layout.place_count, NULL, penalties)
    for group in range(falls[0].group, falls[1].group):
        move = leader(search, group)
        if search.costs[group] < INFINITY and (move.target != ledge or move.diamonds & search.wanted):
            add_edge(search, 0, WAITS, group)


cdef void explore(Search* search, const double* penalties) noexcept nogil:
    cdef JointNode start = (<JointNode*>search.nodes.items)[0]
    cdef int place, node = 1
    price_from(search, start.circle_place, &start, penalties)
    price_from(search, start.rectangle_place, &start, penalties)
    expand(search, 0)
    if search.at_start and not start.riding:
        add_first_falls(search, penalties)
    node_for(search, start.circle_place, start.rectangle_place)
    for place in range(search.layout.place_count):
        price_from(search, place, NULL, penalties)
    while node < search.nodes.count and not search.edges.failed:
        expand(search, node)
        node += 1


def joint_records(MoveTable table not None, centres, places, uint64_t taken, const double[::1] penalties not None):
    """The bytes of the nodes and of the edges that can be reached from node 0.

    That node has the circle's and the rectangle's `centres` (four numbers) and `places`; it has no edges if a place is
    -1. `penalties` are extra seconds for each of the table's moves.
    """
    cdef const Layout* layout = &table.layout
    cdef Span total = table.spans[layout.place_count + 1]
    cdef Search search = Search(
        layout=layout, moves=table.moves, leaders=table.leaders, spans=table.spans, wanted=~taken,
        at_start=False, costs=NULL, numbers=NULL, nodes=empty_array(), edges=empty_array(),
    )
    cdef JointNode* start
    cdef int circle, rectangle
    circle, rectangle = places
    cdef bint on_ledge = layout.first_ledge <= rectangle < layout.place_count
    if not (NOWHERE <= circle < layout.first_ledge and (on_ledge or rectangle == NOWHERE)):
        raise IndexError(f"no such places: {places}")
    if penalties.shape[0] != total.move:
        raise ValueError(f"expected {total.move} penalties")
    try:
        search.costs = <double*>calloc(total.group + 1, sizeof(double))
        search.numbers = <int*>calloc(
            <size_t>layout.first_ledge * (layout.place_count - layout.first_ledge) + 1, sizeof(int)
        )
        start = add_node(&search, circle, rectangle)
        if not (start and search.costs and search.numbers):
            raise MemoryError
        start.x, start.y, start.rectangle_x, start.rectangle_y = centres
        search.at_start = start.rectangle_x == table.model.start_x and start.rectangle_y == table.model.start_y
        if circle != NOWHERE and on_ledge:
            with nogil:
                explore(&search, &penalties[0])
        if search.nodes.failed or search.edges.failed:
            raise OverflowError("too many pairs of moves")
        return as_bytes(&search.nodes, sizeof(JointNode)), as_bytes(&search.edges, sizeof(JointEdge))
    finally:
        free(search.costs)
        free(search.numbers)
        free(search.nodes.items)
        free(search.edges.items)


cdef bytes as_bytes(const Array* entries, size_t size):
    return (<char*>entries.items)[:entries.count * size] if entries.count else b""
