# The solver's two searches, with each wave vetted by a RobustnessCheck.

from gfcore_ext.solver.robustness cimport RobustnessCheck
from gfcore_ext.solver.beam cimport Beam
from gfcore_ext.solver.explorer cimport Explorer


cdef class WaryExplorer(Explorer):
    cdef RobustnessCheck caution


cdef class WaryBeam(Beam):
    cdef RobustnessCheck caution
