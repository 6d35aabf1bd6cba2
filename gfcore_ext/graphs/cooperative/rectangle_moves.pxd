from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.places cimport List, Site


# Appends every move of the rectangle from a ledge.
cdef void add_rectangle_moves(const Site* site, int source, List* moves) noexcept nogil

# Appends the rides from a seat across the gaps at its ends.
cdef void add_rides_across(const Site* site, int source, List* moves) noexcept nogil

# Lets the rectangle fall from (x, y) in the move's shape and at its speed, and fills in the move's target, landing,
# seconds and diamonds. False if it comes down on no ledge.
cdef bint trace_fall(const Site* site, double x, double y, double vy, Move* move) noexcept nogil
