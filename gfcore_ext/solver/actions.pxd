# What the searches branch on: macro-actions, each a short stretch of moves for one character.

from libc.stdint cimport uint8_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.constants cimport JUMP_WINDOW, MIN_SIDE, MORPH_STEP
from gfcore_ext.core.random cimport Random, random_below
from gfcore_ext.physics.types cimport (
    CIRCLE, FLATTER, GROW, JUMP, NOTHING, RECTANGLE, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER, Shape,
    State,
)
from gfcore_ext.solver.heuristic.estimate cimport Estimate
from gfcore_ext.solver.policy cimport Policy, chance

cdef enum:
    STRIDE = 12    # frames of a macro-action

cdef struct MacroAction:
    # `held` on every frame but those from `first` to before `last`, which have `inset`.
    uint8_t held, inset, first, last

cdef struct Action:
    MacroAction macros[2]


cdef inline int move_in_slot(MacroAction macro, int slot, int slots) noexcept nogil:
    """The move for one of the equal parts of a stride. A part that the inset touches is given over to it."""
    cdef bint touched = max(macro.first * slots, slot * STRIDE) < min(macro.last * slots, (slot + 1) * STRIDE)
    return macro.inset if touched else macro.held


cdef inline int direction(Random* random, const Policy* policy, int heading, int left, int right) noexcept nogil:
    if heading and chance(random, policy.guided):
        return left if heading < 0 else right
    return NOTHING if chance(random, policy.coast) else left if random_below(random, 2) else right


cdef inline MacroAction circle_macro(
    Random* random, const Policy* policy, const State* state, MacroAction before, int heading
) noexcept nogil:
    cdef int frame = random_below(random, STRIDE), held = before.held
    if not chance(random, policy.keep_rolling):
        held = direction(random, policy, heading, ROLL_LEFT, ROLL_RIGHT)
    if state.airtime >= JUMP_WINDOW:
        if state.characters[CIRCLE].body.vy > 0 and chance(random, policy.rebound):
            return MacroAction(held, JUMP, 0, STRIDE)
    elif chance(random, policy.jump):
        return MacroAction(held, JUMP, frame, frame + 1)
    if chance(random, policy.keep_growing if before.inset == GROW else policy.grow):
        return MacroAction(held, GROW, 0, frame + 1)
    if chance(random, policy.feather):
        return MacroAction(held, direction(random, policy, 0, ROLL_LEFT, ROLL_RIGHT), 0, frame)
    return MacroAction(held, held, 0, 0)


cdef inline MacroAction rectangle_macro(
    Random* random, const Policy* policy, const State* state, MacroAction before, int heading, int hint
) noexcept nogil:
    cdef const Shape* shape = &state.characters[RECTANGLE].shape
    cdef int frame = random_below(random, STRIDE), held = before.held, morph = TALLER + random_below(random, 2)
    cdef bint morphing = before.inset >= TALLER and before.last == STRIDE
    if not chance(random, policy.keep_sliding):
        held = direction(random, policy, heading, SLIDE_LEFT, SLIDE_RIGHT)
    if morphing and chance(random, policy.same_morph):
        morph = before.inset
    if hint != NOTHING and chance(random, policy.fit):
        return MacroAction(held, hint, 0, STRIDE)
    if chance(random, policy.keep_morphing if morphing else policy.morph):
        # A morph at its limit does nothing, unless the rectangle lies on its side.
        if (shape.width if morph == TALLER else shape.height) < MIN_SIDE + MORPH_STEP and random_below(random, 3):
            morph = TALLER + FLATTER - morph
        if chance(random, policy.whole_morph):
            return MacroAction(held, morph, 0, STRIDE)
        return MacroAction(held, morph, frame, frame + 1 + random_below(random, STRIDE - frame))
    if chance(random, policy.feather):
        return MacroAction(held, direction(random, policy, 0, SLIDE_LEFT, SLIDE_RIGHT), 0, frame)
    return MacroAction(held, held, 0, 0)


cdef inline Action steadied(Action action) noexcept nogil:
    action.macros[CIRCLE].last = action.macros[RECTANGLE].last = 0
    return action


cdef inline Action draw_action(
    Random* random, const Policy* policy, const Problem* problem, const State* state, Action before,
    const Estimate* estimate,
) noexcept nogil:
    """A random action that tends to go on as `before` did, and the way that the heuristic points."""
    cdef MacroAction* macros = before.macros
    if problem.controls[CIRCLE]:
        macros[CIRCLE] = circle_macro(random, policy, state, macros[CIRCLE], estimate.headings[CIRCLE])
    if problem.controls[RECTANGLE]:
        macros[RECTANGLE] = rectangle_macro(
            random, policy, state, macros[RECTANGLE], estimate.headings[RECTANGLE], estimate.morph
        )
    return before
