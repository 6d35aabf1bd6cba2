# What the controllers read of a state, and where the circle will come down.

from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, CIRCLE_RADIUS, RECTANGLE_SIDE
from gfcore_ext.graphs.circle.flight cimport Landing
from gfcore_ext.graphs.cooperative.flights cimport CatchScene
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport Layout, Place
from gfcore_ext.graphs.rectangle.footing cimport PITCH
from gfcore_ext.physics.types cimport State

cdef enum:
    TOUCHING = 2 * AIRTIME_PER_FRAME  # ms of airtime within which the circle is in contact


cdef struct Circle:
    double x, y, vx, vy
    double rim  # spin times radius
    int airtime


cdef struct Rectangle:
    double x, y, vx, vy, spin
    double width, height  # as it lies, whichever side is down
    double top
    double lean           # radians from lying on that side
    bint upside_down      # and so unable to morph


cdef struct Situation:
    const Layout* layout
    const CatchScene* catches
    const Move* moves
    Circle circle
    Rectangle rectangle
    int ledge         # that the rectangle is taken to be on, or NOWHERE
    bint airborne     # the circle's next contact is more than a hop
    bint aboard       # it is on the rectangle, or hopping on it
    int platform      # that it is on, or will land on if the rectangle is not in the way; or NOWHERE
    Landing ground    # there
    double room       # to spare there
    int seat          # on which the rectangle could catch it first, or has it; or NOWHERE
    Landing top       # there


# Read the two characters. The rest is left to `forecast`, once the ledge is known.
cdef void read_state(MoveTable table, const State* state, Situation* now) noexcept nogil
cdef void forecast(Situation* now, int ledge) noexcept nogil

# The seconds that the rectangle has to spare, if it sets off now to catch a circle that lands so on this seat.
cdef double catching_slack(const Situation* now, int seat, const Landing* landing) noexcept nogil

# Whether the circle will come down on the rectangle too soon for it to get out of the way.
cdef bint is_bound_to_board(const Situation* now) noexcept nogil


cdef inline double rolling_speed(const Circle* circle, double surface_speed) noexcept nogil:
    """The speed at which the circle rolls once friction has matched it with its spin, now or at the next bounce."""
    return (2 * circle.vx + circle.rim + surface_speed) / 3


cdef inline bint is_level_with(const Place* platform, const Place* ledge) noexcept nogil:
    """Whether a circle that rolls on the platform could run into a rectangle on the ledge."""
    return -RECTANGLE_SIDE < platform.y - ledge.y < 2 * CIRCLE_RADIUS - PITCH and (
        platform.left < ledge.right + RECTANGLE_SIDE and ledge.left < platform.right + RECTANGLE_SIDE
    )
