"""The records of the extended rectangle graph."""

from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef struct ExtendedNode:
    double x  # the centre
    double y  # the lowest free row, as in the thesis's graph
    uint64_t diamonds
    int32_t stretch  # -1 for the start
    uint8_t height   # of the shape that takes the diamonds; 0 if there are none


cdef struct ExtendedEdge:
    int32_t source
    int32_t target
    double cost  # seconds
    uint64_t diamonds
    float speed      # needed at the source, signed
    uint8_t kind     # a moves.Kind
    uint8_t height   # of the shape to make it in
