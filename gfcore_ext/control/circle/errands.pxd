# What the circle does on one platform, and the choice of the take-off with which it leaves.

from libc.stdint cimport uint64_t

from gfcore_ext.control.circle.rolling cimport Mark, Roll
from gfcore_ext.control.navigator cimport NO_MOVE
from gfcore_ext.graphs.circle.flight cimport Flight, Landing
from gfcore_ext.graphs.circle.graph cimport CircleGraph
from gfcore_ext.graphs.circle.moves cimport ROLL, Leap, Risk

cdef enum:
    NOWHERE = -1        # as a platform: there is no such errand, or it has no leap
    ANYWHERE = -2       # as a target: the route ends with the leap's diamonds
    NO_LEAP = -1


cdef struct Aim:
    # A take-off, or for a ROLL the place to stop.
    int kind
    int leap            # its index in the graph's table, or NO_LEAP
    double x, vx, start, rim
    double risk         # in seconds
    double tail         # seconds from the take-off onwards, with risks


cdef struct Errand:
    # Roll out to `via` for the diamonds on the way, and then leap to `target` for the others.
    int platform, target
    int move            # the one to prefer
    int side            # on which `via` lies: -1 or 1
    double via
    double onward       # where the route heads for on the target
    uint64_t on_foot, in_flight
    Aim aim


cdef struct Taste:
    # How take-offs are judged.
    const float* penalties   # may be NULL
    double caution      # the weight of risks
    int seed            # of the noise that makes a variant choose differently; 0 for none
    int shunned         # a leap that has just been missed, or NO_LEAP


# The seconds that a take-off is likely to lose. If a miss might strand a diamond, that is more than its own risk.
cdef double risk_in(
    CircleGraph graph, const Errand* errand, const Aim* aim, const Landing* landing, const Risk* risk, uint64_t taken
) noexcept nogil

# The mark to steer for now: the errand's aim, unless the circle must first turn at its diamonds.
cdef Mark next_mark(const Errand* errand, const Aim* aim, uint64_t taken) noexcept nogil

# Seconds from `roll` until the take-off.
cdef double seconds_until(
    CircleGraph graph, const Errand* errand, const Aim* aim, const Roll* roll, uint64_t taken
) noexcept nogil

# The speed with which to leave the next touch, so as to go on with the errand without hopping off the platform.
cdef double landing_speed(CircleGraph graph, const Errand* errand, const Roll* roll, uint64_t taken) noexcept nogil

# Seconds from the start of a flight until the take-off of the `following` errand, without risks.
cdef double seconds_after(
    CircleGraph graph, const Errand* errand, const Errand* following, const Flight* flight
) noexcept nogil

# Sets the errand's aim to the quickest of the table's leaps that do its job, and returns the seconds up to the next
# take-off. An errand with no leap, or with none in the table, keeps its aim.
cdef double choose_aim(
    CircleGraph graph, Errand* errand, const Errand* following, const Roll* roll, uint64_t taken, const Taste* taste
) noexcept nogil

# The same for two errands together, so that the first one's landing suits the second one's take-off.
cdef void choose_aims(
    CircleGraph graph, Errand* errand, Errand* following, const Roll* roll, uint64_t taken, const Taste* taste
) noexcept nogil


cdef inline Aim aim_at(const Leap* leap, int index) noexcept nogil:
    return Aim(kind=leap.kind, leap=index, x=leap.x, vx=leap.vx, start=leap.start, rim=leap.flight.rim, risk=0, tail=0)


cdef inline Aim stop_at(double x) noexcept nogil:
    return Aim(kind=ROLL, leap=NO_LEAP, x=x, vx=0, start=x, rim=0, risk=0, tail=0)


cdef inline Errand no_errand() noexcept nogil:
    cdef Errand errand
    errand.platform, errand.target, errand.move, errand.side = NOWHERE, NOWHERE, NO_MOVE, 1
    errand.via, errand.onward, errand.on_foot, errand.in_flight = 0, 0, 0, 0
    errand.aim = stop_at(0)
    return errand


cdef inline Taste plain_taste(const float* penalties) noexcept nogil:
    return Taste(penalties=penalties, caution=1, seed=0, shunned=NO_LEAP)


cdef inline double penalty_of(const float* penalties, int move) noexcept nogil:
    return penalties[move] if penalties != NULL and move != NO_MOVE else 0


cdef inline bint fulfils(const Errand* errand, const Landing* landing, uint64_t missing) noexcept nogil:
    return not missing & ~landing.diamonds and errand.target in (ANYWHERE, landing.platform)
