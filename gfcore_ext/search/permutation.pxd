"""Permutation A*: every order of the diamonds, depth first, less those that the bounds rule out."""

from gfcore_ext.search.bounds cimport Bounds
from gfcore_ext.search.context cimport Search


cdef void permutation(Search* search, const Bounds* bounds) noexcept nogil
