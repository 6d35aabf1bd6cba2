# The records of a circle graph, laid out like the dtypes in gfcore.graphs.circle.

from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef struct Node:  # a place on a platform; sorted by platform, then by x
    double x, y
    uint64_t diamonds
    int32_t platform


cdef struct Edge:
    int32_t source, target
    double cost
    uint64_t diamonds
    double takeoff_x, speed, rim  # as in a moves.Leap; 0 for a roll
    uint8_t kind  # ROLL, JUMP or FALL
    uint8_t bounces
