from gfcore_ext.graphs.cooperative.atlas cimport Atlas
from gfcore_ext.control.controllers cimport Plan, Verdict


cdef class Manoeuvre:
    cdef Atlas atlas
    cdef Plan plan
    cdef Verdict verdict
    cdef bint judged  # the verdict is for the frame that has yet to be steered
