# The solver's two searches, with each wave vetted by a Caution.

from gfcore_ext.solver.robustness cimport Caution
from gfcore_ext.solver.beam cimport Beam
from gfcore_ext.solver.explorer cimport Explorer


cdef class WaryExplorer(Explorer):
    cdef Caution caution


cdef class WaryBeam(Beam):
    cdef Caution caution
