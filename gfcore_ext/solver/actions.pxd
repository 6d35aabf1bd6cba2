# What the searches branch on: a short stretch of moves for each character.

from libc.stdint cimport uint8_t

from gfcore_ext.core.random cimport Random, random_below
from gfcore_ext.physics.types cimport (
    CIRCLE, FLATTER, GROW, JUMP, NOTHING, RECTANGLE, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER, State, World,
)
from gfcore_ext.solver.knobs cimport K

cdef enum:
    STRIDE = 12    # frames

cdef struct Gesture:
    # `held` on every frame but those from `first` to before `last`, which have `inset`.
    uint8_t held, inset, first, last

cdef struct Action:
    Gesture gestures[2]


cdef inline void spell(Gesture gesture, uint8_t* moves) noexcept nogil:
    cdef int frame
    for frame in range(STRIDE):
        moves[frame] = gesture.inset if gesture.first <= frame < gesture.last else gesture.held


cdef inline bint chance(Random* random, float percent) noexcept nogil:
    return random_below(random, 1000) < percent * 10


cdef inline int draw_direction(Random* random, int heading, int left, int right) noexcept nogil:
    if heading and chance(random, K(20, 35)):
        return left if heading < 0 else right
    return NOTHING if chance(random, 10) else left if chance(random, 50) else right


cdef inline Gesture circle_gesture(Random* random, const State* state, Gesture before, int heading) noexcept nogil:
    cdef int held = before.held if chance(random, K(21, 45)) else draw_direction(random, heading, ROLL_LEFT, ROLL_RIGHT)
    cdef int frame = random_below(random, STRIDE)
    if state.airtime >= 200:
        if state.characters[CIRCLE].body.vy > 0 and chance(random, K(22, 25)):
            return Gesture(held, JUMP, 0, STRIDE)  # to be off again the moment it lands
    elif chance(random, K(23, 30)):
        return Gesture(held, JUMP, frame, frame + 1)
    if chance(random, 30 if before.inset == GROW else K(24, 0.3)):
        return Gesture(held, GROW, 0, frame + 1)
    if chance(random, 12):
        return Gesture(held, draw_direction(random, 0, ROLL_LEFT, ROLL_RIGHT), 0, frame)
    return Gesture(held, held, 0, 0)


cdef inline Gesture rectangle_gesture(Random* random, const State* state, Gesture before, int heading) noexcept nogil:
    cdef int held = before.held if chance(random, K(25, 40)) else draw_direction(random, heading, SLIDE_LEFT, SLIDE_RIGHT)
    cdef int frame = random_below(random, STRIDE), morph = TALLER if chance(random, 50) else FLATTER
    cdef bint morphing = before.inset >= TALLER and before.last == STRIDE
    if morphing and chance(random, 80):
        morph = before.inset
    if chance(random, K(26, 50) if morphing else K(27, 28)):
        if morph == TALLER and state.characters[RECTANGLE].shape.width < 53 and chance(random, 70):
            morph = FLATTER
        elif morph == FLATTER and state.characters[RECTANGLE].shape.height < 53 and chance(random, 70):
            morph = TALLER
        if chance(random, K(28, 55)):
            return Gesture(held, morph, 0, STRIDE)
        return Gesture(held, morph, frame, frame + 1 + random_below(random, STRIDE - frame))
    if chance(random, 12):
        return Gesture(held, draw_direction(random, 0, SLIDE_LEFT, SLIDE_RIGHT), 0, frame)
    return Gesture(held, held, 0, 0)


cdef inline Action draw_action(
    Random* random, const World* world, const State* state, Action before, const int* headings
) noexcept nogil:
    """A random action that tends to go on as `before` did, and the way that the guide points."""
    if world.plays[CIRCLE]:
        before.gestures[CIRCLE] = circle_gesture(random, state, before.gestures[CIRCLE], headings[CIRCLE])
    if world.plays[RECTANGLE]:
        before.gestures[RECTANGLE] = rectangle_gesture(random, state, before.gestures[RECTANGLE], headings[RECTANGLE])
    return before
