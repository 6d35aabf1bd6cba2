from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.cooperative.flights cimport CatchScene
from gfcore_ext.graphs.cooperative.places cimport Layout


# Appends every move of the circle from a platform or a seat.
cdef void add_circle_moves(
    const Layout* layout, const CatchScene* catches, int source, bint thorough, Array* moves
) noexcept nogil
