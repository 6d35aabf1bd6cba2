# Following a route on the simulator: see rehearsal.pyx.

from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.control.snapshot cimport Snapshot
from gfcore_ext.control.navigator cimport Leg, LegStatus, Navigator, Request
from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.random cimport Random, random_unit
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.effort cimport Effort

cdef enum RehearsalStatus:
    REHEARSING
    GOAL_REACHED
    LEGS_DONE       # as many as were asked for have worked
    ROUTE_ENDED     # the navigator knows no more to gain

cdef enum:
    NO_FRONTIER = -1
    ROUTE_JITTER = 3  # seconds

cdef struct Outlook:
    # What the navigator makes of one state.
    bint has_leg
    int progress    # targets achieved,
    int prospects   # and those with the ones that the route will add
    Leg leg


cdef class Rehearsal:
    cdef Navigator navigator
    cdef Problem problem
    cdef RehearsalStatus status
    cdef float* penalties        # for each of the navigator's moves; `start` leaves them as they are
    cdef int* next_variants      # for each move: how many of its variants have failed from this checkpoint
    cdef int tries               # variants of a leg before another route is looked for
    cdef int legs_wanted

    cdef State* checkpoint       # where the present leg began
    cdef Outlook outlook         # from there
    cdef int checkpoint_moves
    cdef int reroutes, recoveries, idle_legs
    cdef int variant, last_variant
    cdef State* state            # the present
    cdef Leg leg                 # in progress
    cdef Snapshot watched        # where the present stretch that is watched for quirks began
    cdef bint thrown             # the leg has used one

    cdef Array moves             # from the start to the present
    cdef int best_progress, best_moves   # the most targets achieved on the way, and after how many of those moves
    cdef uint64_t best_taken     # the diamonds gone by then
    cdef int frontier            # after how many moves a leg first had to be given up for good, or NO_FRONTIER
    cdef int prospects           # at the start
    cdef Leg first_leg           # the variant of the first leg that worked, not yet begun
    cdef bint resumed            # that is the leg that `start` was given
    cdef int legs, failures
    cdef int64_t frames          # simulated, over all starts
    cdef Effort* effort          # NULL, or where to count them

    # `current` is NULL, or a leg under way that is tried before any other.
    cdef void start(
        self, const Problem* problem, const State* state, const Leg* current, int legs, int tries
    ) noexcept nogil
    cdef RehearsalStatus advance(self, Budget* budget) noexcept nogil

    cdef void look(self, const Problem* problem, const State* state, Outlook* outlook) noexcept nogil
    cdef void begin_route(self) noexcept nogil
    cdef void begin_variant(self) noexcept nogil
    cdef LegStatus play(self, Budget* budget) noexcept nogil
    cdef void end_leg(self, LegStatus status) noexcept nogil
    cdef void go_on(self, const Outlook* outlook) noexcept nogil
    cdef void reroute(self, bint ban) noexcept nogil


cdef inline Request request_for(const Problem* problem, const State* state, const float* penalties) noexcept nogil:
    cdef Request request
    request.taken = problem.world.all_diamonds & (
        ~0ULL if problem.destination.wanted else state.taken | ~problem.targets
    )
    request.destination, request.penalties, request.frame_skip = problem.destination, penalties, problem.frame_skip
    return request


cdef inline float jitter_of(uint64_t route, int move) noexcept nogil:
    """Seconds to add to a move's cost, so that the navigator chooses the route with this seed. Its own has seed 0."""
    cdef Random random = Random(route)
    cdef double most = ROUTE_JITTER * random_unit(&random) if route else 0
    random.state += move * 0x632BE59BD9B4E019ULL
    return most * random_unit(&random)


cdef inline void penalise(float* penalties, const Leg* leg, float seconds) noexcept nogil:
    cdef int who
    for who in range(2):
        if leg.moves[who] >= 0:
            penalties[leg.moves[who]] += seconds
