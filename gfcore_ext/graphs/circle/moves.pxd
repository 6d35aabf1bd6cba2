# The jumps and falls that can be made from a platform, and what they risk.

from libc.stdint cimport uint64_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.flight cimport Flight, Landing, Motion, Scene

cpdef enum:  # the kinds of move
    ROLL
    JUMP
    FALL
    DOUBLE_JUMP  # a jump, and another soon after it
    LATE_JUMP    # a fall, and a jump soon after it
    BOUNCE_JUMP  # a jump on to a corner or a platform, and another as it bounces, which keeps its speed

cpdef enum:
    LATE_JUMP_FRAMES = 5  # after an edge or a bounce; a fast circle skips, and so has used much of the time allowed
    SECOND_JUMP_FRAMES = 17  # after the first; the game allows 18, which leaves one for a move that is lost

cdef enum:
    ANY_CORNERS = 99  # as a limit

cdef enum Effort:
    QUICK     # flights that touch no corner, sampled coarsely wherever the outcome does not change
    CAREFUL   # also narrow chances beside a corner, and slow double jumps
    THOROUGH  # also flights off corners, more spins, and fast double jumps
    LAST_RESORT  # also jumps from bounces


cdef struct Lattice:  # the take-offs that may be tried
    double spacing  # between places, at most; 1 or more
    int speeds  # in each direction, evenly up to TOP_SPEED; 1 or more
    bint air_jumps  # the kinds with a jump in the air may be used
    Effort least_effort  # for every platform
    int budget  # for searching again with more: the searches, times the boxes that each must look at
    bint recoveries  # search harder from any platform that would strand a diamond, even one that no route visits


cdef struct Risk:  # in seconds that are likely to be lost
    double of_flight  # whatever the leap is for
    double of_landing  # to miss the platform or overrun it
    double of_fringe  # to miss one of the diamonds in `fringe`
    uint64_t fringe


cdef struct Leap:
    int kind
    int source  # the platform that it leaves
    int move  # shared by the leaps from one platform that achieve the same in the same way; set by the graph
    double start  # where a run-up from rest begins
    double x, vx  # at take-off
    Flight flight
    Risk risk
    double cost  # seconds from `start` to settling, with all the risks


# Appends the leaps from platform `source` that reach another one, or a diamond that cannot be taken on foot.
# `scratch` is working memory. If memory runs out, one of the arrays says so.
cdef void find_leaps(
    const Scene* scene, int source, const Lattice* lattice, Effort effort, Array* scratch, Array* leaps
) noexcept nogil

# Traces a leap of this kind from its first moment in the air. False if it does not land.
cdef bint trace_leap(
    const Scene* scene, int kind, Motion motion, double rim, int max_corners, Flight* out
) noexcept nogil

# Moves the circle on to the jump that a leap of this kind makes in the air, and writes the flight so far. False if
# there is none; `out` is then undefined.
cdef bint trace_to_second_jump(const Scene* scene, int kind, Motion* motion, double rim, Flight* out) noexcept nogil

# The risks that a traced flight has in itself, with none for coming close to another outcome.
cdef Risk own_risk(const Scene* scene, const Landing* landing) noexcept nogil

# All the risks of a leap that is on no lattice, found by tracing it again with errors.
cdef Risk probe_risk(const Scene* scene, int kind, Motion motion, const Flight* flight) noexcept nogil

# The seconds from the start of a flight until the circle can roll on.
cdef double seconds_to_settle(const Landing* landing) noexcept nogil


cdef inline bint begins_with_fall(int kind) noexcept nogil:
    return kind == FALL or kind == LATE_JUMP


cdef inline double risk_for(const Risk* risk, uint64_t diamonds, bint must_land) noexcept nogil:
    return risk.of_flight + (risk.of_landing if must_land else 0) + (risk.of_fringe if risk.fringe & diamonds else 0)
