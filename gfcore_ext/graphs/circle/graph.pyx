"""Assembles a circle graph: a node wherever a move begins or ends, and rolls between neighbours."""

from libc.math cimport fabs, rint
from libc.stdlib cimport bsearch, qsort

from gfcore_ext.core.bits cimport bit
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Scene, rolled_diamonds
from gfcore_ext.graphs.circle.moves cimport ROLL, Lattice, Leap, find_leaps, leap_capacity
from gfcore_ext.graphs.circle.platforms cimport Platform
from gfcore_ext.graphs.circle.terrain cimport Terrain

cdef enum:
    DIAMOND_REACH = 76  # no circle further than this from a diamond's centre touches it
    TOUCH_STEP = 4


cdef struct Link:  # a leap, and the platform it leaves
    int source
    Leap leap


def build(Terrain terrain not None, double spacing, int speeds):
    """The bytes of the graph's nodes and of its edges."""
    if not (1 <= spacing <= 1e6 and 1 <= speeds <= TOP_SPEED):
        raise ValueError("spacing or speeds is out of range")
    cdef const Scene* scene = &terrain.scene
    cdef bytearray links = find_links(scene, Lattice(spacing=spacing, speeds=speeds))
    cdef const Link* link = <Link*><char*>links
    cdef Py_ssize_t link_count = len(links) // sizeof(Link), node_count, edge_count
    cdef Py_ssize_t most_nodes = 2 * (link_count + scene.platform_count * (1 + scene.diamond_count))
    cdef bytearray nodes = bytearray(most_nodes * sizeof(Node))
    cdef bytearray edges = bytearray((link_count + 2 * most_nodes) * sizeof(Edge))
    cdef Node* node = <Node*><char*>nodes
    cdef Edge* edge = <Edge*><char*>edges
    with nogil:
        node_count = place_nodes(scene, link, link_count, node)
        write_leaps(scene, link, link_count, node, node_count, edge)
        edge_count = link_count + write_rolls(node, node_count, edge + link_count)
    return (<char*>node)[:node_count * sizeof(Node)], (<char*>edge)[:edge_count * sizeof(Edge)]


cdef bytearray find_links(const Scene* scene, Lattice lattice):
    cdef int source, i, count, capacity = leap_capacity(lattice)
    cdef bytearray links = bytearray(), buffer = bytearray(2 * capacity * sizeof(Leap))
    cdef Leap* leaps = <Leap*><char*>buffer
    cdef Link link
    for source in range(scene.platform_count):
        with nogil:
            count = find_leaps(scene, source, lattice, leaps + capacity, leaps)
        for i in range(count):
            link.source = source
            link.leap = leaps[i]
            links += (<char*>&link)[:sizeof(Link)]
    return links


cdef int compare(const void* first, const void* second) noexcept nogil:
    cdef const Node* a = <const Node*>first
    cdef const Node* b = <const Node*>second
    return a.platform - b.platform if a.platform != b.platform else (a.x > b.x) - (a.x < b.x)


cdef inline Node* place(const Scene* scene, int index, double x, Node* node) noexcept nogil:
    """Fill in `node` field by field, which leaves its padding zero, and return the next."""
    cdef const Platform* platform = &scene.platforms[index]
    node.x, node.y, node.platform = min(max(rint(x), platform.left), platform.right), platform.y, index
    return node + 1


cdef Node* place_touches(const Scene* scene, int index, int diamond, Node* node) noexcept nogil:
    """Add the places where a circle rolling in from each side first touches the diamond."""
    cdef int side, step
    for side in range(-1, 2, 2):
        for step in range(2 * DIAMOND_REACH // TOUCH_STEP):
            place(scene, index, scene.diamonds[diamond].x + side * (DIAMOND_REACH - step * TOUCH_STEP), node)
            if rolled_diamonds(scene, node.y, node.x, node.x) & bit(diamond):
                node += 1
                break
    return node


cdef Py_ssize_t place_nodes(const Scene* scene, const Link* links, Py_ssize_t link_count, Node* nodes) noexcept nogil:
    cdef const Platform* platform
    cdef Node* end = nodes
    cdef uint64_t on_foot
    cdef Py_ssize_t i, count = 0
    cdef int index, diamond
    for index in range(scene.platform_count):
        platform = &scene.platforms[index]
        end = place(scene, index, platform.left, end)
        end = place(scene, index, platform.right, end)
        on_foot = rolled_diamonds(scene, platform.y, platform.left, platform.right)
        for diamond in range(scene.diamond_count):
            if on_foot & bit(diamond):
                end = place_touches(scene, index, diamond, end)
    for i in range(link_count):
        end = place(scene, links[i].source, links[i].leap.start, end)
        end = place(scene, links[i].leap.landing.platform, links[i].leap.landing.x, end)

    qsort(nodes, end - nodes, sizeof(Node), compare)
    for i in range(end - nodes):
        if count == 0 or compare(&nodes[i], &nodes[count - 1]):
            nodes[count] = nodes[i]
            nodes[count].diamonds = rolled_diamonds(scene, nodes[i].y, nodes[i].x, nodes[i].x)
            count += 1
    return count


cdef inline int node_at(const Scene* scene, int index, double x, const Node* nodes, Py_ssize_t count) noexcept nogil:
    cdef Node key
    place(scene, index, x, &key)
    return <const Node*>bsearch(&key, nodes, count, sizeof(Node), compare) - nodes


cdef void write_leaps(
    const Scene* scene, const Link* links, Py_ssize_t link_count, const Node* nodes, Py_ssize_t node_count, Edge* edges
) noexcept nogil:
    cdef const Leap* leap
    cdef Py_ssize_t i
    for i in range(link_count):
        leap = &links[i].leap
        edges[i].source = node_at(scene, links[i].source, leap.start, nodes, node_count)
        edges[i].target = node_at(scene, leap.landing.platform, leap.landing.x, nodes, node_count)
        edges[i].cost, edges[i].diamonds = leap.cost, leap.landing.diamonds
        edges[i].takeoff_x, edges[i].speed, edges[i].rim = leap.x, leap.vx, leap.rim
        edges[i].kind, edges[i].bounces = leap.kind, leap.landing.bounces


cdef Py_ssize_t write_rolls(const Node* nodes, Py_ssize_t node_count, Edge* edges) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    cdef int back
    for i in range(node_count - 1):
        if nodes[i].platform == nodes[i + 1].platform:
            for back in range(2):
                edges[count].source, edges[count].target = i + back, i + 1 - back
                edges[count].cost, edges[count].kind = fabs(nodes[i + 1].x - nodes[i].x) / TOP_SPEED, ROLL
                count += 1
    return count
