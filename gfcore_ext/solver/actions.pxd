# What the searches branch on: a short stretch of moves for each character.

from libc.stdint cimport uint8_t

from gfcore_ext.core.random cimport Random, random_below
from gfcore_ext.physics.types cimport (
    CIRCLE, FLATTER, GROW, JUMP, NOTHING, RECTANGLE, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER,
    State, World,
)
from gfcore_ext.solver.heuristic.estimate cimport Estimate

cdef enum:
    STRIDE = 12    # frames

cdef enum:         # chances, in percent
    GUIDED = 35    # a new direction is the one that the guide points in
    ROLL_ON = 45
    SLIDE_ON = 40
    JUMPING = 30
    REBOUNDING = 25
    MORPHING = 28
    MORPH_ON = 50
    FITTING = 20   # a morph that the guide asks for
    FEATHERING = 12  # part of a stride in another direction, for a finer choice of speed

cdef struct MacroAction:
    # `held` on every frame but those from `first` to before `last`, which have `inset`.
    uint8_t held, inset, first, last

cdef struct Action:
    MacroAction gestures[2]


cdef inline void spell(MacroAction gesture, uint8_t* moves) noexcept nogil:
    cdef int frame
    for frame in range(STRIDE):
        moves[frame] = gesture.inset if gesture.first <= frame < gesture.last else gesture.held


cdef inline bint chance(Random* random, float percent) noexcept nogil:
    return random_below(random, 1000) < percent * 10


cdef inline int direction(Random* random, int heading, int left, int right) noexcept nogil:
    if heading and chance(random, GUIDED):
        return left if heading < 0 else right
    return NOTHING if chance(random, 10) else left if chance(random, 50) else right


cdef inline MacroAction circle_gesture(
    Random* random, const State* state, MacroAction before, int heading
) noexcept nogil:
    cdef int held = before.held if chance(random, ROLL_ON) else direction(random, heading, ROLL_LEFT, ROLL_RIGHT)
    cdef int frame = random_below(random, STRIDE)
    if state.airtime >= 200:
        if state.characters[CIRCLE].body.vy > 0 and chance(random, REBOUNDING):
            return MacroAction(held, JUMP, 0, STRIDE)  # to be off again the moment it lands
    elif chance(random, JUMPING):
        return MacroAction(held, JUMP, frame, frame + 1)
    if chance(random, 30 if before.inset == GROW else 0.3):  # seldom begun, since it cannot be undone
        return MacroAction(held, GROW, 0, frame + 1)
    if chance(random, FEATHERING):
        return MacroAction(held, direction(random, 0, ROLL_LEFT, ROLL_RIGHT), 0, frame)
    return MacroAction(held, held, 0, 0)


cdef inline MacroAction rectangle_gesture(
    Random* random, const State* state, MacroAction before, int heading, int hint
) noexcept nogil:
    cdef int held = before.held if chance(random, SLIDE_ON) else direction(random, heading, SLIDE_LEFT, SLIDE_RIGHT)
    cdef int frame = random_below(random, STRIDE), morph = TALLER if chance(random, 50) else FLATTER
    cdef bint morphing = before.inset >= TALLER and before.last == STRIDE
    if morphing and chance(random, 80):
        morph = before.inset
    if hint != NOTHING and chance(random, FITTING):
        return MacroAction(held, hint, 0, STRIDE)
    if chance(random, MORPH_ON if morphing else MORPHING):
        if morph == TALLER and state.characters[RECTANGLE].shape.width < 53 and chance(random, 70):
            morph = FLATTER
        elif morph == FLATTER and state.characters[RECTANGLE].shape.height < 53 and chance(random, 70):
            morph = TALLER
        if chance(random, 55):
            return MacroAction(held, morph, 0, STRIDE)
        return MacroAction(held, morph, frame, frame + 1 + random_below(random, STRIDE - frame))
    if chance(random, FEATHERING):
        return MacroAction(held, direction(random, 0, SLIDE_LEFT, SLIDE_RIGHT), 0, frame)
    return MacroAction(held, held, 0, 0)


cdef inline Action steadied(Action action) noexcept nogil:
    action.gestures[CIRCLE].last = action.gestures[RECTANGLE].last = 0
    return action


cdef inline Action draw_action(
    Random* random, const World* world, const State* state, Action before, const Estimate* estimate
) noexcept nogil:
    """A random action that tends to go on as `before` did, and the way that the guide points."""
    cdef MacroAction* gestures = before.gestures
    if world.plays[CIRCLE]:
        gestures[CIRCLE] = circle_gesture(random, state, gestures[CIRCLE], estimate.headings[CIRCLE])
    if world.plays[RECTANGLE]:
        gestures[RECTANGLE] = rectangle_gesture(
            random, state, gestures[RECTANGLE], estimate.headings[RECTANGLE], estimate.morph
        )
    return before
