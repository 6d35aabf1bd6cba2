# The ways in which a route can begin from the circle's own state. Each is one of the router's links.

from libc.stdint cimport uint64_t

from gfcore_ext.control.circle.errands cimport Errand
from gfcore_ext.control.circle.plan cimport Phase
from gfcore_ext.control.circle.rolling cimport Roll
from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.graph cimport CircleGraph
from gfcore_ext.physics.types cimport State


cdef struct Opening:
    Phase phase
    int delay           # frames before a launch
    double x            # where the circle is when it joins the graph
    Errand errand       # with no target, it is a roll to the link's node, and the route says how it goes on


cdef struct Openings:
    uint64_t taken      # the diamonds that are not wanted,
    uint64_t wanted     # and those that are and lie on the graph
    const float* penalties
    Array links         # of router.Link
    Array openings      # one for each link


# Rolls to diamonds, and all the leaps from the platform that the circle is on or is coming down to.
cdef void open_from_platform(CircleGraph graph, Openings* out, int platform, const Roll* roll) noexcept nogil

# The landings that spin can lead to.
cdef void open_from_flight(CircleGraph graph, Openings* out, const State* state) noexcept nogil

# The jumps that can be made in the air for a short while after each touch. `platform` is where it would land, or -1.
cdef void open_with_launches(CircleGraph graph, Openings* out, int platform, const State* state) noexcept nogil
