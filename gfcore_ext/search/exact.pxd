"""The exact searches, and the choice among their parts that `auto` makes."""

from gfcore_ext.search.context cimport Search


cdef void search_exactly(Search* search) noexcept nogil  # by the query's method: AUTO, SUBGOAL or PERMUTATION
