"""The record of a search's expansions."""

from libc.stdint cimport int64_t

from gfcore_ext.search.context cimport Search
from gfcore_ext.search.types cimport Expansion


# Adds a row. `state` and `parent` are the search's own numbers for what is expanded and for what generated it (-1 for
# none); the row's parent becomes the latest row of that number. Halts the search if the trace outgrows its memory.
cdef void record_expansion(Search* search, Expansion row, int64_t state, int64_t parent) noexcept nogil
