"""Subgoal A*: best-first search over (node, diamonds taken)."""

from gfcore_ext.search.bounds cimport Bounds
from gfcore_ext.search.context cimport Search


cdef enum Steps:
    ALONG_EDGES
    BETWEEN_DIAMONDS  # only where each diamond lies on one node


# Tries to beat the search's best walk. With a weight of 1 it goes on until it has proved the best; with more, it trusts
# the estimate more than it should, and stops at the first better route.
cdef void subgoal_astar(Search* search, const Bounds* bounds, Steps steps, double weight) noexcept nogil
