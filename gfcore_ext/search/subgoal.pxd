"""Subgoal A*: best-first search over (node, diamonds taken)."""

from gfcore_ext.search.bounds cimport Bounds
from gfcore_ext.search.context cimport Search


cdef enum Steps:
    ALONG_EDGES
    BETWEEN_DIAMONDS  # only where each diamond lies on one node


# Tries to beat the search's best walk, with the heuristic and weight of the options. The walk is then proved the best
# if the heuristic is admissible and the weight is at most 1.
cdef void subgoal_astar(Search* search, const Bounds* bounds, Steps steps) noexcept nogil
