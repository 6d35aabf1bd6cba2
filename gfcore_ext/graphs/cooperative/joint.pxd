from libc.stdint cimport int32_t, uint64_t, uint8_t


cdef struct JointNode:  # mirrored by gfcore.graphs.cooperative.NODE
    double x, y  # the circle's centre
    uint64_t diamonds
    double rectangle_x, rectangle_y
    int32_t circle_place, rectangle_place
    uint8_t riding


cdef struct JointEdge:  # mirrored by gfcore.graphs.cooperative.EDGE
    int32_t source, target
    double cost
    uint64_t diamonds
    int32_t circle_move, rectangle_move  # -1 for waiting or helping
