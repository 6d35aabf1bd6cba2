"""Four doubles at a time."""

from libc.stdint cimport uint64_t

cdef enum:
    LANES = 4


cdef extern from "gfcore_ext/search/lanes.h" nogil:
    ctypedef struct Quad:
        pass

    Quad quad_of(double value)
    Quad quad_load(const double* source)
    void quad_store(double* target, Quad quad)
    Quad quad_relax(Quad best, Quad source, double cost)  # the least of best and source + cost
    uint64_t checksum_of(const Quad* quads, int count)  # falls whenever one of up to 16 costs does


cdef inline int whole_quads(int count) noexcept nogil:
    """A count of doubles, rounded up to a multiple of LANES."""
    return (count + LANES - 1) // LANES * LANES


cdef inline void relax_row(double* best, const double* source, double cost, int count) noexcept nogil:
    """Lower each of `best` to `source + cost`. `count` is in whole quads."""
    cdef int i
    for i in range(0, count, 4):
        quad_store(best + i, quad_relax(quad_load(best + i), quad_load(source + i), cost))
