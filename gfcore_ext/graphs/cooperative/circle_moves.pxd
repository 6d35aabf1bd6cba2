from gfcore_ext.graphs.circle.flight cimport Scene
from gfcore_ext.graphs.cooperative.places cimport List, Site


cdef struct Top:  # says whose top a platform that is not solid is
    int seat, shape


cdef struct Airspace:  # the circle's scene, plus the rectangle's top in each basic shape on each seat
    Scene scene
    Top* tops  # one for each of the scene's platforms


# False if memory ran out. Either way, close_airspace must follow.
cdef bint open_airspace(const Site* site, Airspace* airspace) noexcept nogil

cdef void close_airspace(Airspace* airspace) noexcept nogil

# Appends every move of the circle from a platform or a seat.
cdef void add_circle_moves(const Site* site, const Airspace* airspace, int source, List* moves) noexcept nogil
