"""A map prepared for jump-point search: from any cell, how far one can go straight before there is a choice to make.

Going straight stops at a solid cell, or at a jump point: the first cell past the end of a wall on either side. For
each direction the cells are laid out in the order of travel, two bits each, so one count of zeros finds the next stop.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.graphs.maps.common cimport Cell

cdef enum:
    SOLID_BIT = 1
    JUMP_BIT = 2
    CELLS_PER_READ = 28  # the whole bytes that are left of a word after it is shifted to any cell


cdef struct Lane:  # the map as seen when travelling in one direction
    uint8_t* stops
    Py_ssize_t origin  # cell (x, y) is number origin + x * per_x + y * per_y
    Py_ssize_t per_x
    Py_ssize_t per_y


cdef struct Map:  # a solid border surrounds it, so x and y may be from -1 to the width and the height
    int32_t width
    int32_t height
    uint8_t* solid  # 0 or 1; points at cell (0, 0), in rows of width + 2
    Lane lanes[4]   # by lane_of


cdef struct Jump:
    int32_t length  # to the last free cell
    bint turns      # that cell is a jump point, and not a dead end


cdef class JumpTable:
    cdef Map map
    cdef uint8_t* memory

    cdef Cell free_cell(self, cell) except *


cdef inline int lane_of(int dx, int dy) noexcept nogil:
    return (dx < 0) if dx else 2 + (dy < 0)


cdef inline bint is_solid(const Map* map, int32_t x, int32_t y) noexcept nogil:
    return map.solid[<Py_ssize_t>y * (map.width + 2) + x]


cdef inline Jump jump_from(const Map* map, Cell cell, int dx, int dy) noexcept nogil:
    """Go straight from a free cell. One of dx and dy is 0."""
    cdef const Lane* lane = &map.lanes[lane_of(dx, dy)]
    cdef size_t first = lane.origin + cell.x * lane.per_x + cell.y * lane.per_y + 1
    cdef int32_t passed = 0
    cdef uint64_t word
    while True:
        memcpy(&word, lane.stops + (first + passed) // 4, sizeof(word))  # every supported processor is little-endian
        word >>= 2 * (first % 4)
        if word:
            return Jump(length=passed + (lowest_bit(word) + 1) // 2, turns=lowest_bit(word) & 1)
        passed += CELLS_PER_READ
