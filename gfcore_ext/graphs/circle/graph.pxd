# A circle graph. Its records are laid out like the dtypes in gfcore.graphs.circle.

from libc.stdint cimport int32_t, uint8_t, uint64_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.leaps cimport LeapTable
from gfcore_ext.graphs.circle.terrain cimport Terrain

cpdef enum:
    IN_THE_AIR = -1  # as a node's platform


cdef struct Node:  # a place on a platform; sorted by platform, then by x
    double x, y
    uint64_t diamonds
    int32_t platform


cdef struct Edge:
    int32_t source, target
    double cost
    uint64_t diamonds
    double takeoff_x, speed, rim  # as in a moves.Leap; 0 for a roll
    uint8_t kind  # one of those in moves.pxd
    uint8_t bounces


cdef class CircleGraph:  # never changes once built
    cdef readonly Terrain terrain
    cdef LeapTable table
    cdef Array nodes, edges  # the leaps' edges come first, then the rolls
    cdef Array edge_leaps  # int32: for each edge that is a leap, its index in the table
    cdef Array first_nodes  # int32: for each platform, and one for the end


cdef inline const Node* node_at(CircleGraph graph, int index) noexcept nogil:
    return <const Node*>graph.nodes.items + index


cdef inline int leap_of_edge(CircleGraph graph, int edge) noexcept nogil:
    return (<const int32_t*>graph.edge_leaps.items)[edge]


cdef inline int first_node(CircleGraph graph, int platform) noexcept nogil:
    return (<const int32_t*>graph.first_nodes.items)[platform]


cdef inline int nearest_node(CircleGraph graph, int platform, double x) noexcept nogil:
    cdef int low = first_node(graph, platform), high = first_node(graph, platform + 1) - 1, middle
    while high - low > 1:
        middle = (low + high) >> 1
        if node_at(graph, middle).x < x:
            low = middle
        else:
            high = middle
    return low if x - node_at(graph, low).x <= node_at(graph, high).x - x else high
