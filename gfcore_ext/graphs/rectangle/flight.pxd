"""The flights of a rectangle that stays level, as morphing keeps it.

A flight is a chain of arcs, each of constant thrust. A `risk` is in seconds, charged for what may go wrong.
"""

from libc.stdint cimport uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.rectangle.footing cimport Footing

cdef enum:
    MAX_WAYPOINTS = 6
    ANY_STRETCH = -1
    RISK_AVERSION = 2  # how many times its risk a controller charges a move, as a miss can seldom be undone


cdef struct Diamonds:
    int count
    uint64_t airborne  # those that cannot be taken from any stretch
    double x[MAX_DIAMONDS]
    double y[MAX_DIAMONDS]


cdef struct Pose:
    double x       # the centre
    double bottom  # the lower side
    double vx, vy
    double height


cdef struct Waypoint:  # where an arc ends
    float x, bottom, vx
    float thrust   # px/s² along the arc
    float height   # if it is not the last one's, the arc is spent on morphing


cdef struct Flight:
    Pose start, end
    double seconds, risk
    double stopping_risk  # of sliding off the far end, if it has to stop; infinite if it cannot
    uint64_t diamonds
    int target            # the stretch that it lands on
    int count
    Waypoint waypoints[MAX_WAYPOINTS]


ctypedef void (*Visitor)(void* context, const Flight* flight) noexcept nogil


cdef struct FlightSearch:
    const Diamonds* diamonds
    uint64_t wanted  # the diamonds to aim at and to count
    int target       # the stretch to land on, or ANY_STRETCH
    Visitor visit    # is shown each flight that lands there
    void* context
    uint64_t nearby  # the search's own: the few wanted diamonds that it has in view,
    int arcs_left    # and what it may still spend


# A bounded depth-first search of the flights from `start`. Without `may_morph` they keep their shape until a wall ends.
cdef void search_flights(Footing footing, FlightSearch* search, Pose start, bint may_morph) noexcept nogil
