# The circle's flights when the rectangle may catch it. The graph and the controllers judge them by the same rules.

from libc.math cimport fabs, sqrt

from gfcore_ext.core.constants cimport GRAVITY
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, Scene
from gfcore_ext.graphs.cooperative.places cimport Layout
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION as SLIDE_ACCELERATION,
    side_of,
    slide_seconds,
    speed_after,
)

cdef enum:
    MAX_LANDINGS = 16       # of one flight
    MAX_CATCH_SPEED = 150   # px/s sideways; backspin cannot stop a faster circle on the rectangle
    SECOND_JUMP_FRAMES = 18  # after the first. The game allows one more, which is kept for a key press that is lost
    PASSING_MARGIN = 12     # px between the two, when one passes the other
    DODGING_RATE = 100      # px/s² at which the rectangle can be counted on to get out of the way
    CATCHING_SPEED = 40     # px/s at which the rectangle may still be sliding in at a catch

cdef extern from *:
    const double CATCH_SPAN "0.33"   # the share of the rectangle's width by which a catch may be off centre
    const double CATCH_SLACK "0.12"  # seconds that it must have to spare


cdef struct Top:  # says whose top a platform that is not solid is
    int seat, shape


cdef struct CatchScene:  # the circle's scene, plus the rectangle's top wherever it can stand to catch
    Scene scene
    Top* tops  # one for each of the scene's platforms


# False if memory ran out. Either way, close_catch_scene must follow.
cdef bint open_catch_scene(const Layout* layout, CatchScene* catches) noexcept nogil
cdef void close_catch_scene(CatchScene* catches) noexcept nogil

# Turn the start of a jump into the start of its second half. False if something is in the way before then.
cdef bint jump_again(const Scene* scene, Motion* motion) noexcept nogil

# The px that a landing on a platform has to spare, before the edge or beyond where the circle stops.
cdef double spare_room(const Scene* scene, const Landing* landing) noexcept nogil


cdef inline double rising_seconds(double vy, double rise) noexcept nogil:
    """Until the circle is so much higher, or else at the top of its flight."""
    return max(-vy - sqrt(max(vy * vy - 2 * GRAVITY * max(rise, 0.0), 0.0)), 0.0) / GRAVITY


cdef inline double sliding_seconds(double x, double vx, double catch) noexcept nogil:
    """Until the rectangle is at a catch, and slow enough for it."""
    cdef double speed = min(speed_after(0, SLIDE_ACCELERATION, fabs(catch - x)), <double>CATCHING_SPEED)
    return min(slide_seconds(x, vx, catch, side_of(catch - x) * speed), slide_seconds(x, vx, catch, 0))
