"""Marks the solid cells and the jump points of a map, once for each direction of travel."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gfcore_ext.graphs.maps.common cimport require_size


cdef int mark_stops(
    uint8_t* stops, const uint8_t* corner, Py_ssize_t ahead, Py_ssize_t length, Py_ssize_t aside, Py_ssize_t lines
) except -1:
    """Fill a lane from the bordered map: `lines` lines of `length` cells, with these strides from its `corner`."""
    cdef Py_ssize_t line, step
    cdef size_t place
    cdef const uint8_t* cell
    cdef int wall_ends
    for line in range(1, lines - 1):
        PyErr_CheckSignals()
        for step in range(1, length):
            cell, place = corner + line * aside + step * ahead, line * length + step
            wall_ends = (cell[aside - ahead] > cell[aside]) | (cell[-aside - ahead] > cell[-aside])
            stops[place // 4] |= (cell[0] * SOLID_BIT | wall_ends * JUMP_BIT) << 2 * (place % 4)
    return 0


@cython.final
cdef class JumpTable:
    """The stops of an array that is not zero where solid."""

    def __cinit__(self, const uint8_t[:, ::1] solid not None):
        require_size(solid.shape[1], solid.shape[0])
        cdef Py_ssize_t x, y, wide = solid.shape[1] + 2, high = solid.shape[0] + 2, cells = wide * high
        cdef Py_ssize_t lane_bytes = cells // 4 + 2 * sizeof(uint64_t)  # a read may run past the last cell
        cdef Lane* lanes = self.map.lanes
        cdef uint8_t* row
        self.memory = <uint8_t*>calloc(cells + 4 * lane_bytes, 1)
        if self.memory == NULL:
            raise MemoryError
        self.map.width, self.map.height, self.map.solid = wide - 2, high - 2, self.memory + wide + 1
        memset(self.memory, True, cells)
        for y in range(high - 2):
            row = self.map.solid + y * wide
            for x in range(wide - 2):
                row[x] = solid[y, x] != 0

        cdef uint8_t* stops = self.memory + cells
        cdef const uint8_t* last = self.memory + cells - 1
        lanes[lane_of(1, 0)] = Lane(stops=stops, origin=wide + 1, per_x=1, per_y=wide)
        lanes[lane_of(-1, 0)] = Lane(stops=stops + lane_bytes, origin=cells - wide - 2, per_x=-1, per_y=-wide)
        lanes[lane_of(0, 1)] = Lane(stops=stops + 2 * lane_bytes, origin=high + 1, per_x=high, per_y=1)
        lanes[lane_of(0, -1)] = Lane(stops=stops + 3 * lane_bytes, origin=cells - high - 2, per_x=-high, per_y=-1)
        mark_stops(lanes[lane_of(1, 0)].stops, self.memory, 1, wide, wide, high)
        mark_stops(lanes[lane_of(-1, 0)].stops, last, -1, wide, -wide, high)
        mark_stops(lanes[lane_of(0, 1)].stops, self.memory, wide, high, 1, wide)
        mark_stops(lanes[lane_of(0, -1)].stops, last, -wide, high, -1, wide)

    def __dealloc__(self):
        free(self.memory)

    cdef Cell free_cell(self, cell) except *:
        cdef int32_t x, y
        x, y = cell
        if not (0 <= x < self.map.width and 0 <= y < self.map.height) or is_solid(&self.map, x, y):
            raise ValueError(f"the cell {cell} is not free")
        return Cell(x, y)
