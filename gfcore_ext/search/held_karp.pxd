"""The best order of diamonds that each lie on one node: Held and Karp's dynamic programme, a group at a time."""

from gfcore_ext.search.context cimport Search
from gfcore_ext.search.survey cimport Survey


cdef double held_karp_bytes(const Survey* survey) noexcept nogil
cdef void held_karp(Search* search, const Survey* survey) noexcept nogil
