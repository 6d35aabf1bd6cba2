"""The evaluation function of the write-up's bot."""

from gfcore_ext.territory.rules cimport Arena, Position


cdef int writeup_value(const Arena* arena, const Position* position, int player) noexcept nogil
