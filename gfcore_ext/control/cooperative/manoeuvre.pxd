from gfcore_ext.control.cooperative.controllers cimport Plan, Verdict
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable


cdef class Manoeuvre:
    cdef MoveTable table
    cdef Plan plan
    cdef Verdict verdict
    cdef bint judged  # the verdict is for the frame that has yet to be steered
