from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.flight cimport Scene
from gfcore_ext.graphs.cooperative.places cimport Layout


cdef struct Top:  # says whose top a platform that is not solid is
    int seat, shape


cdef struct CatchScene:  # the circle's scene, plus the rectangle's top in each basic shape on each seat
    Scene scene
    Top* tops  # one for each of the scene's platforms


# False if memory ran out. Either way, close_catch_scene must follow.
cdef bint open_catch_scene(const Layout* layout, CatchScene* catches) noexcept nogil

cdef void close_catch_scene(CatchScene* catches) noexcept nogil

# Appends every move of the circle from a platform or a seat.
cdef void add_circle_moves(const Layout* layout, const CatchScene* catches, int source, Array* moves) noexcept nogil
