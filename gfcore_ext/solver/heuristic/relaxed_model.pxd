# A relaxation of how the characters move: a lattice for each, and the places where the rectangle can lift the circle.

from libc.stdint cimport uint8_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.heuristic.cost_field cimport CostField, Pace, Wavefront
from gfcore_ext.solver.heuristic.lattice cimport POINTS, Lattice

cdef enum:
    MAX_LEDGES = 24
    MOUNTING = 250    # frames for the circle to get onto the rectangle

cdef struct RelaxedModel:  # all zeros is one that is not begun; free `ledges` when done with it
    Lattice lattices[2]
    Pace paces[2]
    uint8_t ledge_of[POINTS]    # for a point where the rectangle can lift the circle
    CostField* ledges           # the rectangle's way to each stretch of such points; NULL if it cannot be sent there
    int ledge_count
    int steps_done              # of `build_model`
    int ledge_first, ledge_last  # the points of the ledge that is being looked at


# Do one step towards a model, and return whether it is complete. `reach_scale`, near 1, scales how high and how far the
# characters are thought to get. `front` must be left alone between the steps.
cdef bint build_model(
    RelaxedModel* model, const Problem* problem, const State* start, float reach_scale, Wavefront* front
) noexcept nogil

# Clear a field but for the points from which a character achieves a target. Their ways go on along `onward`, if any.
cdef void mark_target(
    const RelaxedModel* model, const Problem* problem, int who, int target, const CostField* onward, CostField* field
) noexcept nogil

# The rectangle's frames from a place to standing still at a lift.
cdef float frames_to_lift(const RelaxedModel* model, int lift, float x, float y, float velocity) noexcept nogil
