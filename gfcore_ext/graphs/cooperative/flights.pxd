# The circle's flights when the rectangle may catch it. The graph and the controllers judge them by the same rules.

from gfcore_ext.graphs.circle.flight cimport Landing, Motion, Scene
from gfcore_ext.graphs.cooperative.places cimport Layout

cdef enum:
    MAX_LANDINGS = 16       # of one flight
    MAX_CATCH_SPEED = 150   # px/s sideways; backspin cannot stop a faster circle on the rectangle
    SECOND_JUMP_FRAMES = 18  # after the first. The game allows one more, which is kept for a key press that is lost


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
