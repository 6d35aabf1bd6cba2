from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport Layout
from gfcore_ext.graphs.rectangle.footing cimport Footing
from gfcore_ext.graphs.rectangle.model cimport RectangleModel
from gfcore_ext.graphs.rectangle.moves cimport Move as SoloMove


# One of the model's moves, in the terms of this graph. `origin` is its index there, if it has one.
cdef Move adopt(const Layout* layout, const SoloMove* solo, int origin) noexcept nogil

# Appends every move of the rectangle from a ledge or, if that is NOWHERE, from its start.
cdef void add_rectangle_moves(const Layout* layout, RectangleModel model, int source, Array* moves) noexcept nogil

# Appends the rides from a seat across the gaps at its ends.
cdef void add_rides_across(const Layout* layout, Footing footing, int source, Array* moves) noexcept nogil
