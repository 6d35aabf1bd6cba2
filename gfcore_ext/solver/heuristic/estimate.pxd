# How long a state will take to finish, if the targets are achieved in one chosen order.

from libc.stdint cimport uint64_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.control.trajectory cimport Trajectory
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.heuristic.cost_field cimport CostField
from gfcore_ext.solver.heuristic.field_cache cimport FieldCache
from gfcore_ext.solver.heuristic.orders cimport Order, Subgoal
from gfcore_ext.solver.heuristic.relaxed_model cimport RelaxedModel

# A user's estimate of the seconds to go, from a row of a trace and the diamonds taken.
ctypedef double (*UserHeuristic)(const float* row, uint64_t taken) noexcept nogil

cdef struct Estimate:
    float frames           # to go
    int headings[2]        # the way that each character should go: -1, 0 or 1
    int morph              # the move that would help the rectangle to fit, or NOTHING
    float x, y, vx         # of the circle, once it has landed
    uint64_t achieved      # likewise

cdef struct Heuristic:
    UserHeuristic user     # NULL, or it replaces Estimate.frames
    Subgoal subgoals[MAX_DIAMONDS]
    int count
    # The rest is set by `link_fields`, and is good until the cache is next used.
    const RelaxedModel* model
    const CostField* fields[MAX_DIAMONDS]  # to each subgoal, and on through its character's later ones
    uint64_t own[2]        # each character's targets


cdef void take_order(Heuristic* heuristic, const Order* order) noexcept nogil
cdef void take_order_of(Heuristic* heuristic, Trajectory trajectory, int first_frame) noexcept nogil

# Work until every subgoal has its field, and return True, or until the budget is spent. The model must be complete.
cdef bint link_fields(
    Heuristic* heuristic, const Problem* problem, FieldCache* cache, int model, Budget* budget
) noexcept nogil

cdef Estimate estimate_of(const Heuristic* heuristic, const Problem* problem, const State* state) noexcept nogil
