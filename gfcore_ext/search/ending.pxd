"""Routes that must end on a given node."""

from gfcore_ext.graphs.adjacency cimport Digraph
from gfcore_ext.search.context cimport Search


# Finds every node's way to the end, and makes the start's the best walk. If some nodes have none, the search goes on in
# `pruned`, which has no arc to them. It ignores the budgets, since nothing less is a route. False if there is no way.
cdef bint prepare_end(Search* search, Digraph* pruned) noexcept nogil
