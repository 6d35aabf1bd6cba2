# What a plan is for: the goal, who may be moved, and on what terms.
#
# A goal is a set of targets, each a bit: the wanted diamonds by their numbers, or bit 0 for a destination.
# A frame's moves travel in one byte, the circle's in the low four bits.

from libc.math cimport fabs, hypot
from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.control.navigator cimport Destination
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport JUMP_WINDOW
from gfcore_ext.physics.types cimport CIRCLE, NOTHING, RECTANGLE, Character, State, World
from gfcore_ext.physics.world cimport CompiledWorld

cpdef enum:
    MAX_FRAME_SKIP = 64

cdef enum:
    PASSING_SPEED = 50   # px/s: a destination that allows more is a place to pass, and need not be one to stay in

cdef struct Problem:
    const World* world
    uint64_t targets
    Destination destination
    float within, speed      # how near to the destination, and how slowly
    bint controls[2]
    uint8_t partner_move     # expected of a character that plays but is not controlled,
    int partner_until        # before this frame; from then on it is expected to do nothing
    int frame_skip           # moves change only every so many frames, counted from the start of the plan
    double margin            # px of error that a plan should survive; above 0 it also uses no quirk of the contacts
    bint window              # a plan should also hold in the official game with its window open
    bint compares_routes     # it is for feedback: other routes are rehearsed, and the run that is found is not polished
    uint64_t route           # the seed of the one that is being followed; see `jitter_of`


cdef class CompiledProblem:
    cdef CompiledWorld owner
    cdef Problem problem


cdef inline uint8_t pack(int circle, int rectangle) noexcept nogil:
    return circle | rectangle << 4


cdef inline int move_of(uint8_t moves, int who) noexcept nogil:
    return moves >> 4 * who & 15


cdef inline uint8_t with_partner(const Problem* problem, uint8_t moves, int frame) noexcept nogil:
    """The moves, with what is expected of a character that is not controlled."""
    cdef uint8_t own = pack(15 * problem.controls[CIRCLE], 15 * problem.controls[RECTANGLE])
    cdef int expected = problem.partner_move if frame < problem.partner_until else <int>NOTHING
    return moves & own | pack(expected, expected) & ~own


cdef inline bint has_arrived(const Problem* problem, const State* state) noexcept nogil:
    cdef const Character* character = &state.characters[problem.destination.who]
    if not (
        hypot(character.body.x - problem.destination.x, character.body.y - problem.destination.y) <= problem.within
        and hypot(character.body.vx, character.body.vy) <= problem.speed
    ):
        return False
    # The top of a jump and the turn of a skid are slow too, but they are no stop.
    return problem.speed > PASSING_SPEED or (
        fabs(character.body.spin) * character.shape.height / 2 <= 2 * problem.speed + 1
        and (problem.destination.who != CIRCLE or state.airtime < JUMP_WINDOW)
    )


cdef inline uint64_t achieved(const Problem* problem, const State* state) noexcept nogil:
    return has_arrived(problem, state) if problem.destination.wanted else state.taken & problem.targets


cdef inline int progress_of(const Problem* problem, const State* state) noexcept nogil:
    return popcount(achieved(problem, state))


cdef inline bint is_reached(const Problem* problem, const State* state) noexcept nogil:
    return achieved(problem, state) == problem.targets


cdef inline bint ends_level(const Problem* problem) noexcept nogil:
    """Whether the simulator itself stops at the goal."""
    return not (problem.world.endless or problem.destination.wanted) and problem.targets == problem.world.all_diamonds
