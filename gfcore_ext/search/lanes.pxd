"""Four doubles at a time."""


cdef extern from "gfcore_ext/search/lanes.h" nogil:
    ctypedef struct Quad:
        pass

    Quad quad_of(double value)
    Quad quad_load(const double* source)
    void quad_store(double* target, Quad quad)
    Quad quad_relax(Quad best, const double* source, double cost)  # the least of best and source + cost
    bint quad_differs(Quad a, Quad b)
