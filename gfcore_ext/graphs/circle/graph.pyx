"""Assembles a circle graph: the leaps that no other dominates, a node at each of their ends, and rolls in between."""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, fabs, hypot, rint
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from gfcore_ext.core.array cimport array_append, array_extend, array_free, array_reserve
from gfcore_ext.core.bits cimport bit
from gfcore_ext.graphs.adjacency cimport Records, borrow_records
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Landing, Motion, Point, Scene, rolled_diamonds, trace_flight
from gfcore_ext.graphs.circle.leaps cimport Departures, departures_of, fill_leaps, free_leaps, leap_at
from gfcore_ext.graphs.circle.moves cimport FALL, QUICK, ROLL, THOROUGH, Lattice, Leap
from gfcore_ext.graphs.circle.platforms cimport Platform

cdef enum:
    DIAMOND_REACH = 76  # no circle further than this from a diamond's centre touches it
    TOUCH_STEP = 4

# A leap must be able to save this many seconds, for each px of the lattice's spacing, over another with its outcome.
cdef double WORTH_KEEPING = 0.05


@cython.final
cdef class CircleGraph:
    """The graph of a circle that is dropped at `start`, which has no node yet: `join` makes one.

    The other arguments are those of a moves.Lattice.
    """

    def __cinit__(
        self, Terrain terrain not None, start, double spacing, int speeds, *, bint air_jumps=True,
        bint thorough=False, bint recoveries=False, int budget=INT_MAX,
    ):
        if not (1 <= spacing <= 1e6 and 1 <= speeds <= TOP_SPEED):
            raise ValueError("spacing or speeds is out of range")
        cdef Lattice lattice = Lattice(
            spacing=spacing,
            speeds=speeds,
            air_jumps=air_jumps,
            least_effort=THOROUGH if thorough else QUICK,
            budget=max(budget, 0),
            recoveries=recoveries,
        )
        cdef Point dropped = Point(start[0], start[1])
        cdef bint built
        self.terrain = terrain
        with nogil:
            built = (
                fill_leaps(&self.table, &terrain.scene, &lattice, dropped)
                and choose_leaps(self, WORTH_KEEPING * spacing)
                and place_nodes(self)
                and write_edges(self)
            )
        if not built:
            raise MemoryError

    def __dealloc__(self):
        free_leaps(&self.table)
        array_free(&self.nodes)
        array_free(&self.edges)
        array_free(&self.edge_leaps)
        array_free(&self.first_nodes)

    def records(self):
        """The bytes of the nodes and of the edges."""
        return (
            (<char*>self.nodes.items)[:self.nodes.count * sizeof(Node)],
            (<char*>self.edges.items)[:self.edges.count * sizeof(Edge)],
        )


# Leaps

cdef inline bint dominates(const Leap* one, const Leap* other, double slack) noexcept nogil:
    """Whether `one` achieves all that `other` does, about as cheaply even after rolling to and from its ends."""
    cdef const Landing* first = &one.flight.landing
    cdef const Landing* second = &other.flight.landing
    if first.platform != second.platform or second.diamonds & ~first.diamonds or one.cost > other.cost:
        return False
    cdef double detour = (fabs(one.start - other.start) + fabs(first.x - second.x)) / TOP_SPEED
    return one.cost + detour <= other.cost + slack


cdef inline int keep_unless_dominated(
    const LeapTable* table, int index, double slack, int32_t* kept, int count
) noexcept nogil:
    """Add a leap to those kept, in place of any that it dominates. Returns how many there are."""
    cdef int i, survivors = 0
    for i in range(count - 1, -1, -1):  # the latest is the nearest, and so the likeliest
        if dominates(leap_at(table, kept[i]), leap_at(table, index), slack):
            return count
    for i in range(count):
        if not dominates(leap_at(table, index), leap_at(table, kept[i]), slack):
            kept[survivors] = kept[i]
            survivors += 1
    kept[survivors] = index
    return survivors + 1


cdef bint choose_leaps(CircleGraph graph, double slack) noexcept nogil:
    cdef const Departures* departures
    cdef int platform, i, count
    if not array_reserve(&graph.edge_leaps, graph.table.leaps.count + 1, sizeof(int32_t)):
        return False
    for platform in range(graph.terrain.scene.platform_count):
        count, departures = 0, departures_of(&graph.table, platform)
        for i in range(departures.first, departures.end):
            count = keep_unless_dominated(
                &graph.table, i, slack, <int32_t*>graph.edge_leaps.items + graph.edge_leaps.count, count
            )
        graph.edge_leaps.count += count
    return True


cdef inline const Leap* edge_leap(CircleGraph graph, int edge) noexcept nogil:
    return leap_at(&graph.table, leap_of_edge(graph, edge))


# Nodes

cdef int compare(const void* first, const void* second) noexcept nogil:
    cdef const Node* a = <const Node*>first
    cdef const Node* b = <const Node*>second
    return a.platform - b.platform if a.platform != b.platform else (a.x > b.x) - (a.x < b.x)


cdef inline double snapped(const Platform* platform, double x) noexcept nogil:
    return min(max(rint(x), platform.left), platform.right)


cdef inline void add_node(CircleGraph graph, int index, double x) noexcept nogil:
    cdef const Platform* platform = &graph.terrain.scene.platforms[index]
    cdef Node* node = <Node*>array_append(&graph.nodes, sizeof(Node))
    if node != NULL:
        memset(node, 0, sizeof(Node))  # the padding too, so that equal graphs have equal bytes
        node.x, node.y, node.platform = snapped(platform, x), platform.y, index


cdef void add_touches(CircleGraph graph, int index, int diamond) noexcept nogil:
    """Add the places where a circle rolling in from each side first touches the diamond."""
    cdef const Platform* platform = &graph.terrain.scene.platforms[index]
    cdef Scene alone = graph.terrain.scene
    cdef int side, step
    cdef double x
    alone.diamonds, alone.diamond_count = alone.diamonds + diamond, 1
    for side in range(-1, 2, 2):
        for step in range(2 * DIAMOND_REACH // TOUCH_STEP):
            x = snapped(platform, alone.diamonds.x + side * (DIAMOND_REACH - step * TOUCH_STEP))
            if rolled_diamonds(&alone, platform.y, x, x):
                add_node(graph, index, x)
                break


cdef bint place_nodes(CircleGraph graph) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef int i, platform, diamond, count = 0
    for platform in range(scene.platform_count):
        add_node(graph, platform, scene.platforms[platform].left)
        add_node(graph, platform, scene.platforms[platform].right)
        for diamond in range(scene.diamond_count):
            if departures_of(&graph.table, platform).on_foot & bit(diamond):
                add_touches(graph, platform, diamond)
    for i in range(graph.edge_leaps.count):
        add_node(graph, edge_leap(graph, i).source, edge_leap(graph, i).start)
        add_node(graph, edge_leap(graph, i).flight.landing.platform, edge_leap(graph, i).flight.landing.x)
    cdef int32_t* firsts = <int32_t*>array_extend(&graph.first_nodes, scene.platform_count + 1, sizeof(int32_t))
    if graph.nodes.failed or firsts == NULL or not array_reserve(&graph.nodes, 1, sizeof(Node)):
        return False

    cdef Node* nodes = <Node*>graph.nodes.items
    qsort(nodes, graph.nodes.count, sizeof(Node), compare)
    firsts[0] = 0
    for i in range(graph.nodes.count):
        if count == 0 or compare(&nodes[i], &nodes[count - 1]):
            nodes[count] = nodes[i]
            if departures_of(&graph.table, nodes[i].platform).on_foot:
                nodes[count].diamonds = rolled_diamonds(scene, nodes[i].y, nodes[i].x, nodes[i].x)
            count += 1
            firsts[nodes[i].platform + 1] = count
    graph.nodes.count = count
    return True


# Edges

cdef inline void write_roll(Edge* edge, int source, int target, double distance) noexcept nogil:
    edge.source, edge.target, edge.cost, edge.kind = source, target, distance / TOP_SPEED, ROLL


cdef inline void write_flight(Edge* edge, int kind, double x, double vx, const Landing* landing) noexcept nogil:
    edge.kind, edge.takeoff_x, edge.speed, edge.bounces, edge.diamonds = kind, x, vx, landing.bounces, landing.diamonds


cdef bint write_edges(CircleGraph graph) noexcept nogil:
    cdef int i, count = graph.edge_leaps.count + 2 * (graph.nodes.count - graph.terrain.scene.platform_count)
    cdef Edge* edge = <Edge*>array_extend(&graph.edges, count, sizeof(Edge))
    cdef const Node* nodes = node_at(graph, 0)
    cdef const Leap* leap
    if edge == NULL:
        return False
    memset(edge, 0, count * sizeof(Edge))
    for i in range(graph.edge_leaps.count):
        leap = edge_leap(graph, i)
        edge.source = nearest_node(graph, leap.source, leap.start)
        edge.target = nearest_node(graph, leap.flight.landing.platform, leap.flight.landing.x)
        edge.cost, edge.rim = leap.cost, leap.flight.rim
        write_flight(edge, leap.kind, leap.x, leap.vx, &leap.flight.landing)
        edge += 1
    for i in range(graph.nodes.count - 1):
        if nodes[i].platform == nodes[i + 1].platform:
            write_roll(edge, i, i + 1, nodes[i + 1].x - nodes[i].x)
            write_roll(edge + 1, i + 1, i, nodes[i + 1].x - nodes[i].x)
            edge += 2
    return True


# Joining

def join(Terrain terrain not None, nodes, double x, double y, double vx, double vy):
    """The bytes of the nodes and edges that link a circle in the air to the place among `nodes` where it comes down."""
    cdef Py_buffer view
    cdef Records places = borrow_records(nodes, &view, sizeof(Node))
    cdef Node added[2]
    cdef Edge links[3]
    cdef Landing landing
    cdef int side, node_count = 1, link_count = 0
    memset(added, 0, sizeof(added))
    memset(links, 0, sizeof(links))
    added[0].x, added[0].y, added[0].platform = x, y, IN_THE_AIR
    if trace_flight(&terrain.scene, Motion(x=x, y=y, vx=vx, vy=vy, rim=vx), &landing, 1):
        added[1].x, added[1].y, added[1].platform = landing.x, terrain.found[landing.platform].y, landing.platform
        links.source, links.target, links.cost, links.rim = places.count, places.count + 1, landing.seconds, vx
        write_flight(links, FALL, x, vx, &landing)
        node_count, link_count = 2, 1
        for side in range(1, -2, -2):
            link_count += link_nearest(places, &added[1], places.count + 1, side, &links[link_count])
    else:  # lodged in a gap, from which it can hop out
        link_count = link_nearest(places, added, places.count, 0, links)
    PyBuffer_Release(&view)
    return (<char*>added)[:node_count * sizeof(Node)], (<char*>links)[:link_count * sizeof(Edge)]


cdef int link_nearest(Records places, const Node* node, int number, int side, Edge* edge) noexcept nogil:
    """Write a roll to the nearest place on that side of the node's platform, or for side 0 on any. Returns 1 or 0."""
    cdef double distance, least = INFINITY
    cdef Node place
    cdef int i
    for i in range(places.count):
        memcpy(&place, places.data + i * places.stride, sizeof(Node))
        if place.platform == IN_THE_AIR or (side and place.platform != node.platform):
            continue
        distance = side * (place.x - node.x) if side else hypot(place.x - node.x, place.y - node.y)
        if 0 <= distance < least:
            least = distance
            write_roll(edge, number, i, distance)
    return least < INFINITY
