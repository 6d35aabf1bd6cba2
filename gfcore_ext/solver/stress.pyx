"""Plays a run's moves, with no feedback, from starts that are off by up to the margin.

The robustness check sees one stride at a time, and errors that are harmless in each can still add up.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from gfcore_ext.control.problem cimport is_reached, move_of
from gfcore_ext.core.budget cimport is_spent
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, RUNNING
from gfcore_ext.solver.hazards cimport disturb

cdef enum:
    GRACE = 20   # frames by which a twin may be late


cdef bint stress(
    StressTest* test, const Problem* problem, const State* root, const Array* moves, State* scratch, Budget* budget
) noexcept nogil:
    cdef uint8_t both
    while test.twin < STRESS_TWINS and not is_spent(budget):
        if test.frame == 0:
            memcpy(scratch, root, problem.world.state_size)
            disturb(problem.world, scratch, problem.margin * (2 * test.twin / (STRESS_TWINS - 1.0) - 1))
        both = (<uint8_t*>moves.items)[test.frame] if test.frame < moves.count else 0
        advance(problem.world, scratch, move_of(both, CIRCLE), move_of(both, RECTANGLE), 1)
        test.frame, budget.frames = test.frame + 1, budget.frames - 1
        if is_reached(problem, scratch) or scratch.status != RUNNING or test.frame == moves.count + GRACE:
            test.twin, test.frame, test.failures = test.twin + 1, 0, test.failures + (not is_reached(problem, scratch))
    return test.twin == STRESS_TWINS
