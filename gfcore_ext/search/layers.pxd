"""The cheapest walk that takes the diamonds in a given order, wherever in the graph they lie."""

from gfcore_ext.search.context cimport Search


cdef void improve_places(Search* search) noexcept nogil  # offers that walk, for the best walk's order
