from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport Layout


# Appends every move of the rectangle from a ledge.
cdef void add_rectangle_moves(const Layout* layout, int source, Array* moves) noexcept nogil

# Appends the rides from a seat across the gaps at its ends.
cdef void add_rides_across(const Layout* layout, int source, Array* moves) noexcept nogil

# Lets the rectangle fall from (x, y) in the move's shape and at its speed, and fills in the move's target, landing,
# seconds and diamonds. False if it comes down on no ledge.
cdef bint trace_fall(const Layout* layout, double x, double y, double vy, Move* move) noexcept nogil
