# How long a state will take to finish, if the diamonds are taken in one chosen order.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.heuristic.relaxed_model cimport RelaxedModel
from gfcore_ext.solver.heuristic.cost_field cimport CostField

# A user's estimate of the seconds to go, from a row of a trace and the diamonds taken.
ctypedef double (*UserHeuristic)(const float* row, uint64_t taken) noexcept nogil

cdef struct Subgoal:
    int diamond, who
    float frames           # of this leg alone
    CostField* field           # to this diamond, and on through the character's later ones

cdef struct Estimate:
    float frames           # to go
    int headings[2]        # the way that each character should go: -1, 0 or 1
    int morph              # the move that would help the rectangle to fit, or NOTHING
    float x, y, vx         # of the circle, once it has landed
    uint64_t taken         # likewise


cdef class Heuristic:
    cdef RelaxedModel chart
    cdef Subgoal subgoals[64]
    cdef int count, built  # fields are built from the last subgoal back
    cdef uint64_t own[2]   # each character's diamonds
    cdef UserHeuristic heuristic

    cdef Estimate judge(self, const State* state) noexcept nogil
    cdef float tour(self, int who, uint64_t taken, float x, float y, float velocity, int* first) noexcept nogil
