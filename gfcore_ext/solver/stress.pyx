"""Plays a run's moves, with no feedback, on twins of its start.

For a margin, the twins are off by up to that margin. The robustness check sees one stride at a time, and errors that
are harmless in each can still add up.

For the game's window, the twins' parked circle falls differently. The game puts it back at each redraw, which changes
how its broad phase breaks ties, and so the order in which the rectangle's simultaneous contacts are solved.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from gfcore_ext.control.problem cimport is_reached, move_of
from gfcore_ext.core.budget cimport is_spent
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, RUNNING
from gfcore_ext.solver.hazards cimport disturb

cdef enum:
    MARGIN_TWINS = 4
    WINDOW_TWINS = 2     # they follow the others: in the first the parked circle hovers, and in the second it is slow
    TWINS = MARGIN_TWINS + WINDOW_TWINS
    GRACE = 20           # frames by which a twin may be late

cdef double MARGIN_FRAGILITY = 0.15, WINDOW_FRAGILITY = 1


cdef inline double fragility_of(const Problem* problem, int twin) noexcept nogil:
    if twin < MARGIN_TWINS:
        return MARGIN_FRAGILITY * (problem.margin > 0)
    return WINDOW_FRAGILITY * (problem.window and not problem.world.plays[CIRCLE])


cdef double worst_fragility(const Problem* problem) noexcept nogil:
    return MARGIN_TWINS * fragility_of(problem, 0) + WINDOW_TWINS * fragility_of(problem, MARGIN_TWINS)


cdef inline void make_twin(const Problem* problem, int twin, State* state) noexcept nogil:
    if twin < MARGIN_TWINS:
        disturb(problem.world, state, problem.margin * (2 * twin / (MARGIN_TWINS - 1.0) - 1))
    else:
        state.characters[CIRCLE].body.weight *= (twin - MARGIN_TWINS) / <double>WINDOW_TWINS


cdef bint stress(
    StressTest* test, const Problem* problem, const State* root, const Array* moves, State* scratch, Budget* budget
) noexcept nogil:
    cdef uint8_t both
    cdef bint reached
    while test.twin < TWINS and not is_spent(budget):
        if fragility_of(problem, test.twin) == 0:
            test.twin += 1
            continue
        if test.frame == 0:
            memcpy(scratch, root, problem.world.state_size)
            make_twin(problem, test.twin, scratch)
        both = (<uint8_t*>moves.items)[test.frame] if test.frame < moves.count else 0
        advance(problem.world, scratch, move_of(both, CIRCLE), move_of(both, RECTANGLE), 1)
        test.frame, budget.frames, reached = test.frame + 1, budget.frames - 1, is_reached(problem, scratch)
        if reached or scratch.status != RUNNING or test.frame == moves.count + GRACE:
            reached &= test.twin < MARGIN_TWINS or test.frame == moves.count
            test.fragility += 0 if reached else fragility_of(problem, test.twin)
            test.twin, test.frame = test.twin + 1, 0
    return test.twin == TWINS
