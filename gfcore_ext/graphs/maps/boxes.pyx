"""Point, box and sweep queries on a map, by a summed-area table: any box takes four look-ups."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport floor
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free

from gfcore_ext.graphs.maps.common cimport MAX_CELLS, require_size


cdef inline int64_t cell_of(double coordinate) noexcept nogil:
    """The cell that holds a coordinate. One that is far beyond every map is brought nearer, but stays beyond."""
    if not coordinate > -MAX_CELLS:
        return -MAX_CELLS
    return <int64_t>floor(coordinate) if coordinate < MAX_CELLS else MAX_CELLS


cdef int64_t extent_of(double size) except -1:
    if not size >= 1:
        raise ValueError("a box must be at least one cell wide and high")
    return cell_of(size)


@cython.final
cdef class AreaTable:
    """Answers as OccupancyGrid does, for an array that is not zero where solid. All beyond it is solid."""

    cdef int64_t width, height
    cdef int32_t* sums  # at y * (width + 1) + x, how many solid cells lie both above y and left of x

    def __cinit__(self, const uint8_t[:, ::1] solid not None):
        cdef int64_t x, y
        cdef int32_t in_row
        cdef int32_t* row
        self.height, self.width = solid.shape[0], solid.shape[1]
        require_size(self.width, self.height)
        self.sums = <int32_t*>calloc((self.width + 1) * (self.height + 1), sizeof(int32_t))
        if self.sums == NULL:
            raise MemoryError
        for y in range(self.height):
            PyErr_CheckSignals()
            row, in_row = self.sums + (y + 1) * (self.width + 1) + 1, 0
            for x in range(self.width):
                in_row += solid[y, x] != 0
                row[x] = row[x - self.width - 1] + in_row

    def __dealloc__(self):
        free(self.sums)

    cdef inline bint fits(self, int64_t left, int64_t top, int64_t width, int64_t height) noexcept nogil:
        if left < 0 or top < 0 or left + width > self.width or top + height > self.height:
            return False
        cdef const int32_t* above = self.sums + top * (self.width + 1) + left
        cdef const int32_t* below = above + height * (self.width + 1)
        return below[width] - below[0] == above[width] - above[0]

    def is_free(self, double x, double y):
        return self.fits(cell_of(x), cell_of(y), 1, 1)

    def landing(self, double x, double y):
        cdef int64_t column = cell_of(x), top = cell_of(y), depth = 1
        while self.fits(column, top, 1, depth + 1):
            depth += 1
        return top + depth - 1

    def box_is_free(self, double left, double top, double width, double height):
        return self.fits(cell_of(left), cell_of(top), extent_of(width), extent_of(height))

    def sweep_is_free(self, double x0, double y0, double x1, double y1, double width, double height):
        cdef int64_t wide = extent_of(width), high = extent_of(height)
        cdef int64_t left = cell_of(x0) - wide // 2, top = cell_of(y0) - high // 2
        cdef int64_t dx = cell_of(x1) - cell_of(x0), dy = cell_of(y1) - cell_of(y0)
        cdef int64_t step, steps = max(dx, -dx, dy, -dy, 1)
        for step in range(steps + 1):
            if not self.fits(left + share(dx, step, steps), top + share(dy, step, steps), wide, high):
                return False
        return True

    def mark_blocked(self, double width, double height, uint8_t[:, ::1] blocked not None):
        """Mark each cell on which a box of this size cannot be centred."""
        cdef int64_t x, y, wide = extent_of(width), high = extent_of(height)
        for y in range(blocked.shape[0]):
            PyErr_CheckSignals()
            for x in range(blocked.shape[1]):
                blocked[y, x] = not self.fits(x - wide // 2, y - high // 2, wide, high)


cdef inline int64_t share(int64_t offset, int64_t step, int64_t steps) noexcept nogil:
    """How much of `offset` Bresenham's line has covered after `step` of its steps. Halves round towards the source."""
    cdef int64_t covered = (2 * step * max(offset, -offset) + steps - 1) // (2 * steps)
    return covered if offset >= 0 else -covered
