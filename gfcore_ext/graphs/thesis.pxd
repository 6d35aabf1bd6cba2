"""The rectangle's graph, by the rules of Fischer's thesis (2015), chapter 3."""

from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef enum:
    NO_SHAPE = 0


cpdef enum Shape:
    """The values of an edge's `shape` field."""
    SQUARE = 1  # 100 x 100
    FLAT = 2    # 200 x 50
    TALL = 3    # 50 x 200


cpdef enum Direction:
    """The values of an edge's `direction` field."""
    RIGHT = 0
    DOWN_RIGHT = 1
    DOWN = 2
    DOWN_LEFT = 3
    LEFT = 4
    UP = 6


cdef struct RectangleNode:
    double x
    double y
    uint64_t diamonds
    uint8_t leads_to_fall  # an edge goes straight down from it
    uint8_t cut_off        # a diamond that only a diagonal reaches


cdef struct RectangleEdge:
    int32_t source
    int32_t target
    double cost  # the length, rounded down
    uint64_t diamonds
    uint8_t shape
    uint8_t direction
